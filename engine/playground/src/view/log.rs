//! Steps as a console shows them.

use pelscope_redis::{Bytes, Protocol, Reply};

use super::{LogEntry, Printed, Window};
use crate::script::Action;
use crate::step::Step;
use crate::{Playground, actions};

const LINES_SHOWN: usize = 200;
const BYTES_SHOWN: usize = 20_000;

impl Playground {
    pub fn log(&mut self, window: Window) -> Vec<LogEntry> {
        let indexes = (window.offset..self.len()).take(window.limit);
        indexes.filter_map(|index| self.step(index).map(|step| entry(&step))).collect()
    }
}

fn entry(step: &Step<'_>) -> LogEntry {
    let (client, advanced, variants) = match step.action {
        Action::Command { client, ref words } => {
            let words: Vec<_> = words.clone().collect();
            (Some(client), None, actions::variants(step.catalogue, &words))
        }
        Action::Unsent { client, .. } | Action::Disconnect(client) => {
            (Some(client), None, Vec::new())
        }
        Action::Advance(ms) => (None, Some(ms as f64), Vec::new()),
    };
    let outcome = step.outcome;
    let woken = outcome.woken.iter().map(|w| answer(w.client.clone(), &w.reply, w.protocol));
    let asker = client.cloned().unwrap_or_default();
    LogEntry {
        position: step.world.position as u32,
        client: client.cloned(),
        line: step.action.line(),
        advanced,
        reply: match &outcome.reply {
            Some(reply) => answer(asker, reply, outcome.protocol),
            None => printed(asker, step.text(), false),
        },
        blocked: outcome.blocked,
        woken: woken.collect(),
        notes: step.notes(),
        variants,
    }
}

fn answer(client: Bytes, reply: &Reply, protocol: Protocol) -> Printed {
    // A line shows at most two items: a name and its value.
    let start = abridged(reply, &mut (2 * LINES_SHOWN + 2));
    printed(client, start.text(protocol), reply.is_error())
}

/// The reply with nil, which is quick to print, for all but its first items. Lists keep their
/// lengths, on which the indentation depends.
fn abridged(reply: &Reply, left: &mut usize) -> Reply {
    if *left == 0 {
        return Reply::Nil;
    }
    let mut list = |items: &[Reply]| items.iter().map(|item| abridged(item, left)).collect();
    match reply {
        Reply::Array(items) => Reply::Array(list(items)),
        Reply::Map(items) => Reply::Map(list(items)),
        Reply::Streams(items) => Reply::Streams(list(items)),
        item => {
            *left -= 1;
            item.clone()
        }
    }
}

fn printed(client: Bytes, mut text: String, error: bool) -> Printed {
    let breaks = text.match_indices('\n').map(|found| found.0);
    let end = breaks.take(LINES_SHOWN).nth(LINES_SHOWN - 1).unwrap_or(text.len());
    let end = (0..=end.min(BYTES_SHOWN)).rfind(|&at| text.is_char_boundary(at)).unwrap_or(0);
    let cut = end < text.len();
    text.truncate(end);
    Printed { client, text, cut, error }
}

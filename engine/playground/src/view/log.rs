//! Steps as a console shows them.

use pelscope_redis::{Bytes, Reply};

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
    let woken = outcome.woken.iter().map(|woken| {
        printed(woken.client.clone(), woken.reply.text(woken.protocol), Some(&woken.reply))
    });
    LogEntry {
        position: step.world.position as u32,
        client: client.cloned(),
        line: step.action.line(),
        advanced,
        reply: printed(client.cloned().unwrap_or_default(), step.text(), outcome.reply.as_ref()),
        blocked: outcome.blocked,
        woken: woken.collect(),
        notes: step.notes(),
        variants,
    }
}

fn printed(client: Bytes, mut text: String, reply: Option<&Reply>) -> Printed {
    let breaks = text.match_indices('\n').map(|found| found.0);
    let end = breaks.take(LINES_SHOWN).nth(LINES_SHOWN - 1).unwrap_or(text.len());
    let end = (0..=end.min(BYTES_SHOWN)).rfind(|&at| text.is_char_boundary(at)).unwrap_or(0);
    let cut = end < text.len();
    text.truncate(end);
    Printed { client, text, cut, error: reply.is_some_and(Reply::is_error) }
}

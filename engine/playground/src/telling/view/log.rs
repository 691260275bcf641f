//! Steps as a console shows them.

use pelscope_redis::cli::Printer;
use pelscope_redis::{Bytes, Protocol, Reply};

use super::{LogEntry, Printed, Window};
use crate::history::script::Action;
use crate::history::{Playground, Step};
use crate::telling::modes;

const LINES_SHOWN: usize = 200;
const BYTES_SHOWN: usize = 20_000;
const WOKEN_SHOWN: usize = 10;

impl Playground {
    /// Steps of the history, which may lie after the position.
    pub fn log(&mut self, window: Window) -> Vec<LogEntry> {
        let indexes = (window.offset..self.len()).take(window.limit);
        let read = |index| {
            let mut entry = entry(&self.step(index)?);
            if entry.blocked {
                entry.shown = self.shown_of(self.branch(), index);
            }
            Some(entry)
        };
        indexes.filter_map(read).collect()
    }
}

fn entry(step: &Step<'_>) -> LogEntry {
    let (client, advanced, variants) = match step.action {
        Action::Command { client, ref words } => {
            let words: Vec<_> = words.clone().collect();
            (Some(client), None, modes::variants(&words, step.server().release(), step.catalogue))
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
        source_line: step.source_line(),
        advanced,
        reply: match &outcome.reply {
            Some(reply) => answer(asker, reply, outcome.protocol),
            None => printed(asker, step.text(), false),
        },
        shown: step.shown(),
        blocked: outcome.blocked,
        woken: woken.take(WOKEN_SHOWN).collect(),
        woken_count: outcome.woken.len() as u32,
        notes: step.notes(),
        variants,
    }
}

fn answer(client: Bytes, reply: &Reply, protocol: Protocol) -> Printed {
    let mut printer = Printer::default();
    // Printing stops soon after there is more than a console shows.
    reply.walk(protocol, &mut |token| {
        printer.print(token);
        (printer.text().len() <= BYTES_SHOWN).then_some(())
    });
    printed(client, printer.finish(), reply.is_error())
}

fn printed(client: Bytes, mut text: String, error: bool) -> Printed {
    let breaks = text.match_indices('\n').map(|found| found.0);
    let end = breaks.take(LINES_SHOWN).nth(LINES_SHOWN - 1).unwrap_or(text.len());
    let end = (0..=end.min(BYTES_SHOWN)).rfind(|&at| text.is_char_boundary(at)).unwrap_or(0);
    let cut = end < text.len();
    text.truncate(end);
    Printed { client, text, cut, error }
}

//! The state at one position of a history.

use pelscope_redis::{Id, Outcome, Server, WordIter};

use crate::ledger::Ledger;
use crate::script::Action;
use crate::view::Standing;

/// Commands of up to this many words are run without an allocation.
const USUAL_WORDS: usize = 12;

/// Cloning it shares everything.
#[derive(Clone)]
pub struct World {
    pub server: Server,
    pub ledger: Ledger,
    pub position: usize,
    /// A measure of what it would cost to replay from the start to here.
    pub work: u64,
}

impl World {
    pub fn new(start: u64) -> Self {
        Self { server: Server::new(start), ledger: Ledger::default(), position: 0, work: 0 }
    }

    pub fn standing(&self, key: &[u8], group: &[u8], id: Id) -> Option<Standing> {
        let stream = self.ledger.stream(key)?;
        Some(stream.groups.get(group)?.standing(id, stream.rows.get(&id)?.is_live()))
    }

    /// Takes a step, and replaces `outcome` with what came of it.
    pub fn take(&mut self, action: &Action<'_>, outcome: &mut Outcome) {
        let now = self.server.now();
        match action {
            Action::Command { words, .. } if is_help(words.clone()) => {
                *outcome = Outcome::default()
            }
            Action::Command { client, words } => {
                self.work += words.packed().len() as u64 / 256;
                with_slice(words.clone(), |words| self.server.execute_into(client, words, outcome));
            }
            Action::Unsent { .. } => *outcome = Outcome::default(),
            Action::Advance(ms) => *outcome = self.server.advance(*ms),
            Action::Disconnect(client) => *outcome = self.server.disconnect(client),
        }
        self.position += 1;
        if !outcome.is_overrun() {
            self.ledger.record(self.position as u32, now, &outcome.events);
        }
        self.work += 1 + (outcome.events.len() as u64).max(outcome.size / 128);
    }
}

/// redis-cli answers `help` itself.
pub fn is_help(mut words: WordIter<'_>) -> bool {
    words.next().is_some_and(|name| name.eq_ignore_ascii_case(b"help"))
}

fn with_slice<T>(mut words: WordIter<'_>, run: impl FnOnce(&[&[u8]]) -> T) -> T {
    let mut usual: [&[u8]; USUAL_WORDS] = [&[]; USUAL_WORDS];
    for count in 0..USUAL_WORDS {
        match words.next() {
            Some(word) => usual[count] = word,
            None => return run(&usual[..count]),
        }
    }
    run(&usual.into_iter().chain(words).collect::<Vec<_>>())
}

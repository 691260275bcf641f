//! The state at one position of a history.

use pelscope_redis::tree::{NameMap, Tree};
use pelscope_redis::{Bytes, Event, Id, Outcome, Server, WordIter};

use super::ledger::{Ledger, Standing};
use super::script::Action;
use super::{Pasted, Start};

/// Commands of up to this many words are run without an allocation.
const USUAL_WORDS: usize = 12;
/// What counts as one unit of [`World::work`], beside a step and an event.
const BYTES_PER_WORK: u64 = 128;
const LOOKS_PER_WORK: u64 = 8;

/// Cloning it shares everything.
#[derive(Clone)]
pub struct World {
    pub server: Server,
    pub ledger: Ledger,
    /// For each stream, the IDs that pastes have shown, with the IDs of the same entries here.
    pub aliases: NameMap<Tree<Id, Id>>,
    /// The shell variables that pastes have set.
    pub variables: NameMap<Bytes>,
    /// In an embed: the position after the author's latest command, and that command's number.
    pub last_authored: (usize, usize),
    pub position: usize,
    /// The last step was a clock move in which nothing happened.
    pub is_after_quiet_move: bool,
    /// A measure of what it would cost to replay from the start to here.
    pub work: u64,
}

impl World {
    pub fn new(start: Start) -> Self {
        Self {
            server: Server::of_release(start.release, start.now),
            ledger: Ledger::default(),
            aliases: NameMap::default(),
            variables: NameMap::default(),
            last_authored: (0, 0),
            position: 0,
            is_after_quiet_move: false,
            work: 0,
        }
    }

    /// Where an entry stands in a group, if there is such a group and has been such an entry.
    pub fn standing(&self, key: &[u8], group: &[u8], id: Id) -> Option<Standing> {
        let stream = self.ledger.stream(key)?;
        Some(stream.groups.get(group)?.standing(id, stream.rows.get(&id)?))
    }

    /// Takes a step, and replaces `outcome` with what came of it.
    pub fn take(&mut self, action: &Action<'_>, outcome: &mut Outcome) {
        let now = self.server.now();
        match action {
            Action::Command { words, .. } if is_help(words.clone()) => {
                *outcome = Outcome::default()
            }
            Action::Command { client, words } => {
                self.work += words.packed().len() as u64 / BYTES_PER_WORK;
                with_slice(words.clone(), |words| self.server.execute_into(client, words, outcome));
            }
            Action::Unsent { .. } => *outcome = Outcome::default(),
            Action::Advance(ms) => *outcome = self.server.advance(*ms),
            Action::Disconnect(client) => *outcome = self.server.disconnect(client),
        }
        self.position += 1;
        self.is_after_quiet_move = matches!(outcome.events[..], [Event::Clock { .. }]);
        if !outcome.is_overrun() {
            self.ledger.record(self.position as u32, now, &outcome.events);
        }
        let output = (outcome.events.len() as u64).max(outcome.size / BYTES_PER_WORK);
        self.work += 1 + output + outcome.work / LOOKS_PER_WORK;
    }

    /// Takes in what a paste said about the last step.
    pub fn learn(&mut self, pasted: &Pasted) {
        for alias in &pasted.aliases {
            self.aliases.get_or_default(&alias.key).insert(alias.theirs, alias.ours);
        }
        match &pasted.variable {
            Some((name, Some(value))) => _ = self.variables.insert(name.clone(), value.clone()),
            Some((name, None)) => drop(self.variables.remove(name)),
            None => {}
        }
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

//! Crash points, named so that another run of the worker can find them again.
//!
//! A count of all commands would not do, since the number of empty polls differs from run to run.

use std::collections::BTreeMap;

use pelscope_redis::commands::{Reading, Role};
use pelscope_redis::{Words, commands};

/// Between two effects, this many different commands of one name are crash points. More would be
/// heartbeats, or polls with a changing argument.
const MOST_ALIKE: usize = 3;

/// One command of a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// The `nth` command of this name that changed a stream or delivered an entry.
    Effect { name: &'static str, nth: usize },
    /// The `nth` different command of this name that did neither, after `effects` that did.
    NoEffect { name: &'static str, effects: usize, nth: usize },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// The server never gets the command.
    Before,
    /// The command takes effect, and the worker never gets the reply.
    After,
}

#[derive(Clone, Debug)]
pub struct Point {
    pub place: Place,
    pub side: Side,
}

impl Point {
    /// Whether to crash at `place`.
    pub fn is_at(&self, place: Place) -> bool {
        match (self.place, place) {
            // A worker with several connections may have got further by then.
            (
                Place::NoEffect { name, effects, nth },
                Place::NoEffect { name: other, effects: so_far, nth: other_nth },
            ) => (name, nth) == (other, other_nth) && so_far >= effects,
            (own, other) => own == other,
        }
    }
}

/// Gives each command of a run its place.
#[derive(Default)]
pub struct Places {
    effects: BTreeMap<&'static str, usize>,
    /// The different commands since the last effect.
    since_effect: Vec<(&'static str, Words)>,
}

impl Places {
    pub fn effect(&mut self, name: &'static str) -> Place {
        self.since_effect.clear();
        let count = self.effects.entry(name).or_default();
        *count += 1;
        Place::Effect { name, nth: *count }
    }

    /// A command that only repeats an earlier one has no place of its own.
    pub fn no_effect(&mut self, name: &'static str, request: &Words) -> Option<Place> {
        let alike = || self.since_effect.iter().filter(|(other, _)| *other == name);
        let nth = alike().count() + 1;
        if nth > MOST_ALIKE || alike().any(|(_, earlier)| earlier == request) {
            return None;
        }
        self.since_effect.push((name, request.clone()));
        Some(Place::NoEffect { name, effects: self.effects.values().sum(), nth })
    }
}

/// The name of a command that is about data, and not about the connection or the server.
pub fn data_command(words: &[&[u8]]) -> Option<&'static str> {
    let name = commands::resolve(words.iter().copied())?.name;
    let has_key = || Reading::of(words).is_some_and(|it| it.position(Role::Key).is_some());
    (name == "EXEC" || has_key()).then_some(name)
}

//! The name under which a connection's commands stand in the history.
//!
//! A connection starts as `client-N`. It shows a better name only after its first commands, so the
//! history then gives those commands the new name too.

use pelscope_redis::commands::{Reading, Role};
use pelscope_redis::event::ClientReason;
use pelscope_redis::{Bytes, Event, Outcome, Words};

/// Renaming takes the steps again, so a connection whose first step is older keeps its name.
const MOST_STEPS_BACK: usize = 2_000;

/// Where a name comes from, the worst first.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Source {
    #[default]
    Number,
    Consumer,
    SetName,
}

#[derive(Default)]
pub struct Naming {
    source: Source,
    first_step: Option<usize>,
}

impl Naming {
    /// Looks at the connection's command in the step at `index`. If that shows a better name, it
    /// returns the name and the index of the connection's first step.
    pub fn learn(
        &mut self,
        index: usize,
        request: &Words,
        outcome: &Outcome,
    ) -> Option<(Bytes, usize)> {
        let first = *self.first_step.get_or_insert(index);
        if self.source == Source::SetName || index - first > MOST_STEPS_BACK {
            return None;
        }
        let (source, name) = match set_name(outcome) {
            Some(name) => (Source::SetName, name),
            None if self.source == Source::Number => (Source::Consumer, consumer(request)?),
            None => return None,
        };
        self.source = source;
        Some((name, first))
    }
}

fn set_name(outcome: &Outcome) -> Option<Bytes> {
    outcome.events.iter().find_map(|event| match event {
        Event::Client { reason: ClientReason::Named { name }, .. } => name.clone(),
        _ => None,
    })
}

/// The consumer that a request reads or claims as.
fn consumer(request: &Words) -> Option<Bytes> {
    let command = request.iter().next()?;
    let is = |name: &&str| command.eq_ignore_ascii_case(name.as_bytes());
    ["XREADGROUP", "XAUTOCLAIM", "XCLAIM"].into_iter().find(is)?;
    let words: Vec<_> = request.iter().collect();
    Reading::of(&words)?.value(Role::Consumer).filter(|name| !name.is_empty()).map(Bytes::from)
}

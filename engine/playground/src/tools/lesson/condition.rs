//! The vocabulary of goals and traps: facts about the state, and about the ledger's marks since
//! the set-up.

use pelscope_redis::event::PendingReason;
use pelscope_redis::{Bytes, Id};
use serde::Deserialize;

use crate::history::World;
use crate::history::ledger::{Cause, Mark, OtherCause, Standing};

/// Holds for an entry in a group if every part that is given holds.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Condition {
    /// Any of these. In a group that is gone, an entry has none.
    standing: Option<Vec<Standing>>,
    owner: Option<String>,
    /// Whether the entry is in the stream.
    stored: Option<bool>,
    /// Whether the entry lies after the group's last delivered ID.
    ahead: Option<bool>,
    last: Option<Last>,
    noted: Option<Noted>,
    /// The group exists, and has no such consumer.
    without_consumer: Option<String>,
}

/// One of `was` has happened to the entry since the set-up, and the latest of them fits the rest.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
struct Last {
    was: Vec<Verb>,
    /// The consumer that got the entry, or that held it until then.
    by: Option<String>,
    /// The count that it left is any of these. They are text, to pass through JavaScript whole.
    deliveries: Option<Vec<String>>,
}

/// At least `times` entries of another stream have `value` as a field's value.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
struct Noted {
    #[serde(rename = "in")]
    key: String,
    /// The default is the entry's ID.
    value: Option<String>,
    /// The default is 1.
    times: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Verb {
    Delivered,
    Reread,
    Claimed,
    Released,
    Acknowledged,
    NoAck,
    /// Its delivery count changed other than by one more delivery.
    Recounted,
    /// While a consumer held it, `>` delivered it again or another consumer claimed it.
    Overtaken,
}

impl Verb {
    /// Whether `mark`, which follows `earlier`, is this.
    pub(super) fn describes(self, mark: &Mark, earlier: Option<&Mark>) -> bool {
        use PendingReason::*;
        let is = |reasons: &[_]| matches!(&mark.cause, Cause::Record(own) if reasons.contains(own));
        match self {
            Self::Delivered => is(&[Delivered]),
            Self::Reread => is(&[Reread]),
            Self::Claimed => is(&[Claimed, ClaimedJustId]),
            Self::Released => is(&[Silent, Fail, Fatal, RetryCount]),
            Self::Acknowledged => is(&[Acknowledged]),
            Self::NoAck => mark.cause == Cause::Other(OtherCause::NoAck),
            Self::Recounted => earlier.is_some_and(|earlier| {
                mark.standing.is_in_pel() && mark.deliveries.wrapping_sub(earlier.deliveries) > 1
            }),
            Self::Overtaken => earlier.is_some_and(|earlier| {
                let changes_hands =
                    is(&[Claimed, ClaimedJustId]) && earlier.consumer != mark.consumer;
                let is_read = is(&[Delivered]) || Self::NoAck.describes(mark, None);
                earlier.standing == Standing::Pending && (is_read || changes_hands)
            }),
        }
    }
}

/// One entry in one group, at one position of a lesson.
#[derive(Clone, Copy)]
pub(super) struct Subject<'a> {
    pub world: &'a World,
    pub key: &'a [u8],
    pub group: &'a [u8],
    pub id: Id,
    /// How many steps are the lesson's set-up.
    pub setup_steps: usize,
}

impl<'a> Subject<'a> {
    /// Its marks, newest first, those of the set-up included.
    pub fn marks(self) -> impl Iterator<Item = &'a Mark> {
        let group = self.world.ledger.stream(self.key).and_then(|it| it.groups.get(self.group));
        group.into_iter().flat_map(move |group| group.marks_of(self.id))
    }

    pub fn is_after_setup(self, mark: &Mark) -> bool {
        mark.when.position.get() as usize > self.setup_steps
    }

    /// The latest mark since the set-up that is one of `verbs`.
    pub fn latest(self, verbs: &[Verb]) -> Option<&'a Mark> {
        let mut marks = self.marks().peekable();
        while let Some(mark) = marks.next_if(|mark| self.is_after_setup(mark)) {
            if verbs.iter().any(|verb| verb.describes(mark, marks.peek().copied())) {
                return Some(mark);
            }
        }
        None
    }
}

impl Condition {
    pub(super) fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub(super) fn is_about_entries(&self) -> bool {
        !Self { without_consumer: None, ..self.clone() }.is_empty()
    }

    /// Whether it asks for something to be done with the entry.
    pub(super) fn asks_for_handling(&self) -> bool {
        self.last.is_some()
    }

    /// Whether what it asks to be done with the entry has been done.
    pub(super) fn is_handled(&self, subject: Subject<'_>) -> bool {
        self.last
            .as_ref()
            .is_none_or(|last| subject.latest(&last.was).is_some_and(|it| last.fits(it)))
    }

    pub(super) fn holds(&self, subject: Subject<'_>) -> bool {
        let Subject { world, key, id, .. } = subject;
        let group = world.server.group(key, subject.group);
        let stands = |wanted: &Vec<Standing>| {
            world.standing(key, subject.group, id).is_some_and(|it| wanted.contains(&it))
        };
        let owns = |name: &String| {
            group.and_then(|group| group.record(id)).is_some_and(|it| is_named(&it.owner, name))
        };
        let stored = world.server.stream(key).is_some_and(|it| it.entries().get(&id).is_some());
        let ahead = group.is_some_and(|group| group.cursor() < id);
        let lacks = |name: &String| {
            group.is_some_and(|group| group.consumers().get(name.as_bytes()).is_none())
        };

        self.standing.as_ref().is_none_or(stands)
            && self.owner.as_ref().is_none_or(owns)
            && self.stored.is_none_or(|wanted| wanted == stored)
            && self.ahead.is_none_or(|wanted| wanted == ahead)
            && self.is_handled(subject)
            && self.noted.as_ref().is_none_or(|noted| noted.holds(world, id))
            && self.without_consumer.as_ref().is_none_or(lacks)
    }
}

impl Last {
    fn fits(&self, mark: &Mark) -> bool {
        self.by.as_ref().is_none_or(|name| is_named(&mark.consumer, name))
            && self.deliveries.as_ref().is_none_or(|any| any.contains(&mark.deliveries.to_string()))
    }
}

impl Noted {
    fn holds(&self, world: &World, id: Id) -> bool {
        let wanted = self.value.clone().unwrap_or_else(|| id.to_string());
        let stream = world.server.stream(self.key.as_bytes());
        let entries = stream.into_iter().flat_map(|stream| stream.entries().iter());
        let notes = entries
            .filter(|(_, fields)| fields.iter().skip(1).step_by(2).any(|v| v == wanted.as_bytes()));
        notes.count() >= self.times.unwrap_or(1)
    }
}

fn is_named(consumer: &Option<Bytes>, name: &str) -> bool {
    consumer.as_deref() == Some(name.as_bytes())
}

//! The vocabulary of goals and traps: facts about the state, and about events since the set-up.

use std::collections::BTreeMap;

use pelscope_redis::event::PendingReason;
use pelscope_redis::{Bytes, Event, Id};
use serde::Deserialize;

use crate::Playground;
use crate::telling::view::Standing;

/// Holds for an entry in a group if every part that is given holds.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Condition {
    /// Any of these. In a group that is gone, an entry has none.
    standing: Option<Vec<Standing>>,
    owner: Option<String>,
    /// Whether the entry is in the stream.
    stored: Option<bool>,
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
enum Verb {
    Delivered,
    Reread,
    Claimed,
    Released,
    Acknowledged,
    NoAck,
}

struct Happening {
    verb: Verb,
    by: Option<Bytes>,
    deliveries: Option<u64>,
}

/// What has happened to the entries of one stream, by group and ID, oldest first.
pub(super) struct Journal {
    key: Bytes,
    happenings: BTreeMap<(Bytes, Id), Vec<Happening>>,
}

impl Verb {
    /// The other reasons show in an entry's standing.
    fn of(reason: PendingReason) -> Option<Self> {
        use PendingReason::*;
        match reason {
            Delivered => Some(Self::Delivered),
            Reread => Some(Self::Reread),
            Claimed | ClaimedJustId => Some(Self::Claimed),
            Silent | Fail | Fatal | RetryCount => Some(Self::Released),
            Acknowledged => Some(Self::Acknowledged),
            Dangled | Restored | DroppedByDelref | DroppedWithConsumer | DroppedByClaim => None,
        }
    }
}

impl Journal {
    pub fn new(key: &str) -> Self {
        Self { key: key.into(), happenings: BTreeMap::new() }
    }

    pub fn record(&mut self, event: &Event) {
        let (key, group, id, happening) = match event {
            Event::Pending { key, group, id, before, after, reason, .. } => {
                let Some(verb) = Verb::of(*reason) else { return };
                let by = [after, before].into_iter().flatten().find_map(|r| r.owner.clone());
                let deliveries = after.as_ref().map(|record| record.deliveries);
                (key, group, id, Happening { verb, by, deliveries })
            }
            Event::NoAck { key, group, id, consumer } => {
                let by = Some(consumer.clone());
                (key, group, id, Happening { verb: Verb::NoAck, by, deliveries: None })
            }
            _ => return,
        };
        if *key == self.key {
            self.happenings.entry((group.clone(), *id)).or_default().push(happening);
        }
    }

    fn latest(&self, group: &str, id: Id, verbs: &[Verb]) -> Option<&Happening> {
        let happenings = self.happenings.get(&(group.into(), id))?;
        happenings.iter().rfind(|happening| verbs.contains(&happening.verb))
    }
}

impl Condition {
    pub(super) fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub(super) fn is_about_entries(&self) -> bool {
        !Self { without_consumer: None, ..self.clone() }.is_empty()
    }

    /// Whether it holds at the playground's position, up to which `journal` has been kept.
    pub(super) fn holds(
        &self,
        playground: &Playground,
        journal: &Journal,
        group_name: &str,
        id: Id,
    ) -> bool {
        let stream = playground.server().stream(&journal.key);
        let group = stream.and_then(|stream| stream.groups().get(group_name.as_bytes()));
        let stands = |wanted: &Vec<Standing>| {
            let standing = playground.standing(&journal.key, group_name.as_bytes(), id);
            standing.is_some_and(|standing| wanted.contains(&standing))
        };
        let owns = |name: &String| {
            let pending = group.and_then(|group| group.pending().get(&id));
            pending.is_some_and(|pending| is_named(pending.record().owner.as_ref(), name))
        };
        let stored = stream.is_some_and(|stream| stream.entries().get(&id).is_some());
        let happened =
            |last: &Last| journal.latest(group_name, id, &last.was).is_some_and(|h| last.fits(h));
        let lacks = |name: &String| {
            group.is_some_and(|group| group.consumers().get(name.as_bytes()).is_none())
        };

        self.standing.as_ref().is_none_or(stands)
            && self.owner.as_ref().is_none_or(owns)
            && self.stored.is_none_or(|wanted| wanted == stored)
            && self.last.as_ref().is_none_or(happened)
            && self.noted.as_ref().is_none_or(|noted| noted.holds(playground, id))
            && self.without_consumer.as_ref().is_none_or(lacks)
    }
}

impl Last {
    fn fits(&self, happening: &Happening) -> bool {
        let count = happening.deliveries.map(|count| count.to_string());
        self.by.as_ref().is_none_or(|name| is_named(happening.by.as_ref(), name))
            && self.deliveries.as_ref().is_none_or(|any| count.is_some_and(|n| any.contains(&n)))
    }
}

impl Noted {
    fn holds(&self, playground: &Playground, id: Id) -> bool {
        let wanted = self.value.clone().unwrap_or_else(|| id.to_string());
        let stream = playground.server().stream(self.key.as_bytes());
        let entries = stream.into_iter().flat_map(|stream| stream.entries().iter());
        let notes = entries
            .filter(|(_, fields)| fields.iter().skip(1).step_by(2).any(|v| v == wanted.as_bytes()));
        notes.count() >= self.times.unwrap_or(1)
    }
}

fn is_named(consumer: Option<&Bytes>, name: &str) -> bool {
    consumer.is_some_and(|consumer| **consumer == *name.as_bytes())
}

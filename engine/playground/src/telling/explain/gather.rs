//! Gathers the events that state the same fact, so that a large step is summarised.

use pelscope_redis::event::{Fault, Record, Why};
use pelscope_redis::{Bytes, Event, Id};

use super::fact::{Detail, Fact, Kind};
use crate::history::Step;

/// Up to this many IDs or names are spelt out. A list of names keeps one more, to tell that there
/// are others.
pub const NAMED: usize = 3;
/// A step is told in a few sentences, so more facts than this would only cost time.
const MOST_FACTS: usize = 64;

/// A step whose facts are being gathered.
pub struct Reading<'a> {
    pub step: &'a Step<'a>,
    /// No transaction ran and no client woke, so the state afterwards is the command's own result.
    pub has_one_command: bool,
    pub facts: Vec<Fact>,
}

/// The facts of a step, in the order of its events.
pub fn facts(step: &Step<'_>) -> Vec<Fact> {
    let has_one_command = step.outcome.woken.is_empty() && !step.is("EXEC");
    let mut reading = Reading { step, has_one_command, facts: Vec::new() };
    let mut now = step.server().now();
    for (index, event) in step.events().iter().enumerate() {
        if let Event::Clock { after, .. } = event {
            now = *after;
        }
        if let Some((kind, detail)) = reading.classify(index, now) {
            reading.add_event(kind, detail, event);
        }
    }
    reading.add_consequences();
    merge_groups(reading.facts)
}

/// What an event is about.
struct Subject<'a> {
    key: Option<&'a Bytes>,
    group: Option<&'a Bytes>,
    id: Option<Id>,
    actor: Option<&'a Bytes>,
}

impl<'a> Subject<'a> {
    fn of(event: &'a Event) -> Self {
        let (key, group, id, actor) = match event {
            Event::Entry { key, id, .. } => (Some(key), None, Some(*id), None),
            Event::Pending { key, group, id, before, after, .. } => {
                let receiver = after.as_ref().filter(|_| after != before || is_delivery(event));
                (
                    Some(key),
                    Some(group),
                    Some(*id),
                    receiver.and_then(|record| record.owner.as_ref()),
                )
            }
            Event::NoAck { key, group, id, consumer } => {
                (Some(key), Some(group), Some(*id), Some(consumer))
            }
            Event::Consumer { key, group, consumer, .. } => {
                (Some(key), Some(group), None, Some(consumer))
            }
            Event::Group { key, group, .. }
            | Event::Rejected {
                reason: Fault::NoGroup { key, group } | Fault::GroupExists { key, group },
            } => (Some(key), Some(group), None, None),
            Event::Key { key, .. }
            | Event::Idempotence { key, .. }
            | Event::Rejected {
                reason:
                    Fault::IdTooSmall { key, .. } | Fault::WrongType { key } | Fault::NoKey { key },
            } => (Some(key), None, None, None),
            Event::Inspected { key, group, .. } => (Some(key), group.as_ref(), None, None),
            Event::Unchanged {
                key,
                group,
                reason:
                    Why::NoConsumer { consumer }
                    | Why::ConsumerExists { consumer }
                    | Why::NoHistory { consumer },
                ..
            } => (Some(key), group.as_ref(), None, Some(consumer)),
            Event::Unchanged { key, group, id, .. } => (Some(key), group.as_ref(), *id, None),
            Event::Client { client, .. } => (None, None, None, Some(client)),
            Event::Clock { .. } | Event::Setting { .. } | Event::Rejected { .. } => {
                (None, None, None, None)
            }
        };
        Self { key, group, id, actor }
    }
}

/// The record's owner got the entry, even if that left the record as it was.
fn is_delivery(event: &Event) -> bool {
    use pelscope_redis::event::PendingReason::{Dangled, Restored};
    !matches!(event, Event::Pending { reason: Dangled | Restored, .. })
}

impl Reading<'_> {
    fn add_event(&mut self, kind: Kind, detail: Detail, event: &Event) {
        let Subject { key, group, id, actor } = Subject::of(event);
        // Waking many clients is one fact. Otherwise each consumer's entries are a fact of their own.
        let lists_actors = matches!(kind, Kind::Woken | Kind::TimedOut);
        let joins = |fact: &Fact| {
            fact.kind == kind
                && key.is_none_or(|key| *key == fact.key)
                && fact.groups.first() == group
                && (lists_actors || fact.actors.first() == actor)
                && match (&fact.detail, &detail) {
                    (Detail::Idle { needed, .. }, Detail::Idle { needed: also, .. }) => {
                        needed == also
                    }
                    (earlier, later) => earlier == later,
                }
        };
        let place = self.facts.iter().rposition(joins).unwrap_or(self.facts.len());
        if place == self.facts.len() {
            self.push(Fact::new(kind, &key.cloned().unwrap_or_default(), group, detail.clone()));
        }
        let Some(fact) = self.facts.get_mut(place) else { return };
        let is_new = id.is_none_or(|id| fact.ids.insert(id));
        if id == Some(fact.ids.first()) {
            // The sentence gives the idle time of the first entry that it names.
            fact.detail = detail;
        }
        add_name(&mut fact.actors, actor);
        if let Event::Pending { before, after, .. } = event {
            add_name(&mut fact.owners, before.as_ref().and_then(|record| record.owner.as_ref()));
            // One entry that is named again goes from its first count to its last.
            match is_new || fact.ids.len() > 1 {
                true => widen(&mut fact.before, before),
                false => fact.after = None,
            }
            widen(&mut fact.after, after);
        }
    }

    pub fn push(&mut self, fact: Fact) {
        if self.facts.len() < MOST_FACTS {
            self.facts.push(fact);
        }
    }
}

pub fn add_name(names: &mut Vec<Bytes>, name: Option<&Bytes>) {
    if let Some(name) = name.filter(|name| names.len() <= NAMED && !names.contains(name)) {
        names.push(name.clone());
    }
}

fn widen(span: &mut Option<(u64, u64)>, record: &Option<Record>) {
    if let Some(Record { deliveries, .. }) = *record {
        let (least, most) = span.unwrap_or((deliveries, deliveries));
        *span = Some((least.min(deliveries), most.max(deliveries)));
    }
}

/// Groups share a sentence only where the same thing happened to the very same entries in each.
fn merge_groups(facts: Vec<Fact>) -> Vec<Fact> {
    use Kind::*;
    let mut merged: Vec<Fact> = Vec::new();
    for fact in facts {
        let can_share = matches!(
            fact.kind,
            LeftDangling
                | DroppedByDelref
                | RemovedUnread
                | KeptForPending
                | KeptForUnread
                | KeptThoughAbsent
                | AddedBehindCursor
        );
        let is_alike = |other: &&mut Fact| {
            (other.kind, &other.key, &other.ids) == (fact.kind, &fact.key, &fact.ids)
        };
        match merged.iter_mut().filter(|_| can_share).find(is_alike) {
            Some(other) => add_name(&mut other.groups, fact.groups.first()),
            None => merged.push(fact),
        }
    }
    merged
}

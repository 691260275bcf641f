//! Gathers the events that call for the same sentence, so that a large step is summarised.

use pelscope_redis::event::{EntryReason, Fault, Record};
use pelscope_redis::{Bytes, Event, Id};

use super::classify::{Rank, classify};
use crate::step::Step;
use crate::view::Standing;

/// Up to this many IDs or names are spelt out.
pub const NAMED: usize = 3;
const MOST_FINDINGS: usize = 64;

pub struct Finding<'a> {
    pub sentence: &'static str,
    pub rank: Rank,
    /// The first of its events.
    pub event: &'a Event,
    pub key: &'a [u8],
    /// Of entries, where the events name any.
    pub count: usize,
    pub ids: Vec<Id>,
    pub last_id: Id,
    pub groups: Names<'a>,
    pub owners: Names<'a>,
    /// Consumers that were given something, or clients.
    pub actors: Names<'a>,
    pub before: Span,
    pub after: Span,
}

/// The first few different names: one more than are spelt out, to tell that there are others.
#[derive(Default)]
pub struct Names<'a>(pub Vec<&'a Bytes>);

/// The least and the greatest delivery count.
#[derive(Clone, Copy, Default)]
pub struct Span(pub Option<(u64, u64)>);

impl<'a> Names<'a> {
    fn add(&mut self, name: Option<&'a Bytes>) {
        if let Some(name) = name.filter(|name| self.0.len() <= NAMED && !self.0.contains(name)) {
            self.0.push(name);
        }
    }

    pub fn first(&self) -> &'a [u8] {
        self.0.first().map_or(&[], |name| name)
    }
}

impl Span {
    fn add(&mut self, record: &Option<Record>) {
        if let Some(Record { deliveries, .. }) = *record {
            let (least, most) = self.0.unwrap_or((deliveries, deliveries));
            self.0 = Some((least.min(deliveries), most.max(deliveries)));
        }
    }
}

pub fn gather<'a>(step: &Step<'a>) -> Vec<Finding<'a>> {
    let events = &step.outcome.events;
    let mut findings: Vec<Finding<'a>> = Vec::new();
    for (index, event) in events.iter().enumerate() {
        let (key, group, id) = subject(event);
        let own = classify(step, events, index).map(|class| (class, group));
        let unread =
            deprived_groups(step, event).map(|group| (("lost.unread", Rank::Warning), Some(group)));
        for ((sentence, rank), group) in own.into_iter().chain(unread) {
            // These are about one entry in several groups; any other sentence is about one group.
            let any_group = sentence.starts_with("why.held") || sentence.starts_with("lost.");
            let joins = |found: &Finding<'_>| {
                found.sentence == sentence
                    && found.key == key
                    && (any_group || group.is_none_or(|group| **group == *found.groups.first()))
            };
            let place = findings.iter().position(joins).unwrap_or(findings.len());
            if place == findings.len() && place < MOST_FINDINGS {
                findings.push(Finding::new(sentence, rank, event, key));
            }
            if let Some(finding) = findings.get_mut(place) {
                finding.add(event, group, id);
            }
        }
    }
    findings
}

/// The groups that an entry was deleted from under, before they had read it.
fn deprived_groups<'a>(step: &Step<'a>, event: &'a Event) -> impl Iterator<Item = &'a Bytes> {
    let (stream, id) = match event {
        Event::Entry { key, id, reason: EntryReason::Deleted | EntryReason::Trimmed } => {
            (step.world.ledger.stream(key), *id)
        }
        _ => (None, Id::MIN),
    };
    let groups = stream.into_iter().flat_map(|stream| stream.groups.iter());
    groups
        .filter(move |(_, group)| group.standing(id, false) == Standing::Missed)
        .map(|(name, _)| name)
}

fn subject(event: &Event) -> (&[u8], Option<&Bytes>, Option<Id>) {
    match event {
        Event::Entry { key, id, .. } => (key, None, Some(*id)),
        Event::Pending { key, group, id, .. } | Event::NoAck { key, group, id, .. } => {
            (key, Some(group), Some(*id))
        }
        Event::Group { key, group, .. }
        | Event::Consumer { key, group, .. }
        | Event::Rejected {
            reason: Fault::NoGroup { key, group } | Fault::GroupExists { key, group },
        } => (key, Some(group), None),
        Event::Key { key, .. }
        | Event::Rejected {
            reason: Fault::IdTooSmall { key, .. } | Fault::WrongType { key } | Fault::NoKey { key },
        } => (key, None, None),
        Event::Inspected { key, group, .. } => (key, group.as_ref(), None),
        Event::Unchanged { key, group, id, .. } => (key, group.as_ref(), *id),
        Event::Client { .. } | Event::Clock { .. } | Event::Rejected { .. } => (&[], None, None),
    }
}

impl<'a> Finding<'a> {
    fn new(sentence: &'static str, rank: Rank, event: &'a Event, key: &'a [u8]) -> Self {
        Self {
            sentence,
            rank,
            event,
            key,
            count: 0,
            ids: Vec::new(),
            last_id: Id::MIN,
            groups: Names::default(),
            owners: Names::default(),
            actors: Names::default(),
            before: Span::default(),
            after: Span::default(),
        }
    }

    fn add(&mut self, event: &'a Event, group: Option<&'a Bytes>, id: Option<Id>) {
        let repeat =
            id.is_some_and(|id| self.count > 0 && id == self.last_id || self.ids.contains(&id));
        if let Some(id) = id.filter(|_| !repeat) {
            self.count += 1;
            self.last_id = id;
            if self.ids.len() < NAMED {
                self.ids.push(id);
            }
        }
        self.groups.add(group);
        match event {
            Event::Pending { before, after, .. } => {
                self.owners.add(before.as_ref().and_then(|record| record.owner.as_ref()));
                self.actors.add(after.as_ref().and_then(|record| record.owner.as_ref()));
                // One entry named again goes from its first count to its last.
                if repeat && self.count == 1 {
                    self.after = Span::default();
                } else {
                    self.before.add(before);
                }
                self.after.add(after);
            }
            Event::NoAck { consumer: actor, .. }
            | Event::Consumer { consumer: actor, .. }
            | Event::Client { client: actor, .. } => self.actors.add(Some(actor)),
            _ => {}
        }
    }
}

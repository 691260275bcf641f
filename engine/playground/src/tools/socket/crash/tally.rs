//! What the worker owes, what it has done, and so what is lost, stuck or repeated.

use std::collections::{BTreeMap, BTreeSet};

use pelscope_redis::commands::{Reading, Role};
use pelscope_redis::event::{EntryReason, Inspection, KeyReason, PendingReason};
use pelscope_redis::{Bytes, Event, Id, Server};

use super::CrashFindingKind;

/// A stream that the worker reads, and the group that it reads as. XREAD has none.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    pub key: Bytes,
    pub group: Option<Bytes>,
}

impl Source {
    /// The entries that can still be delivered: those that are pending with their data, or unread.
    fn open_entries(&self, server: &Server) -> Vec<Id> {
        let Some(stream) = server.stream(&self.key) else { return Vec::new() };
        let group = self.group.as_ref().and_then(|name| stream.groups().get(name));
        let is_open =
            |id: &Id| group.is_none_or(|group| *id > group.cursor() || group.record(*id).is_some());
        stream.entries().iter().map(|(id, _)| *id).filter(is_open).collect()
    }
}

/// Something that is wrong with one entry.
pub struct Flaw<'a> {
    pub kind: CrashFindingKind,
    pub id: Id,
    pub source: &'a Source,
}

pub struct Tally {
    /// The server at the end of the set-up.
    start: Server,
    pub sources: Vec<Source>,
    /// How many times the worker has printed `done` for each ID.
    pub done: BTreeMap<Id, usize>,
    /// The entries that the running worker has been given.
    held: BTreeSet<Id>,
    /// How many deliveries the running worker has had.
    pub deliveries: usize,
    /// Entries that were acknowledged in one transaction with their result, just before the crash.
    /// Their work has taken effect, although the worker had no chance to say so.
    committed: BTreeSet<Id>,
}

impl Tally {
    pub fn new(start: &Server, sources: Vec<Source>) -> Self {
        Self {
            start: start.clone(),
            sources,
            done: BTreeMap::new(),
            held: BTreeSet::new(),
            deliveries: 0,
            committed: BTreeSet::new(),
        }
    }

    /// Notes the streams that a command reads.
    pub fn note_sources(&mut self, reading: &Reading<'_>) {
        if !matches!(reading.command.name, "XREADGROUP" | "XAUTOCLAIM" | "XCLAIM" | "XREAD") {
            return;
        }
        for key in reading.values(Role::Key) {
            let source =
                Source { key: key.into(), group: reading.value(Role::Group).map(Bytes::from) };
            if !self.sources.contains(&source) {
                self.sources.push(source);
            }
        }
    }

    /// Notes a step's deliveries, and says whether it changed a stream or delivered an entry.
    pub fn note_events(&mut self, events: &[Event], is_xread: bool) -> bool {
        let mut has_effect = false;
        for event in events {
            match event {
                Event::Pending { id, after: Some(_), reason, .. }
                    if *reason != PendingReason::Dangled =>
                {
                    self.note_delivery(*id)
                }
                Event::NoAck { id, .. } => self.note_delivery(*id),
                Event::Inspected { reason: Inspection::Entries, count: 1.., .. } if is_xread => {}
                Event::Entry { key, .. } if !self.reads(key) && !self.is_busy() => continue,
                Event::Pending { .. } | Event::Entry { .. } | Event::Group { .. } => {}
                _ => continue,
            }
            has_effect = true;
        }
        has_effect
    }

    fn note_delivery(&mut self, id: Id) {
        self.held.insert(id);
        self.deliveries += 1;
    }

    fn reads(&self, key: &Bytes) -> bool {
        self.sources.iter().any(|source| source.key == *key)
    }

    /// Whether the running worker has an entry that it has not called done.
    fn is_busy(&self) -> bool {
        self.held.iter().any(|id| !self.done.contains_key(id))
    }

    /// Notes the events of a transaction whose reply the crash swallows.
    pub fn note_commit(&mut self, events: &[Event]) {
        let is_result = |event: &Event| match event {
            Event::Entry { key, reason: EntryReason::Added, .. } => !self.reads(key),
            Event::Key { reason: KeyReason::StringSet { .. }, .. } => true,
            _ => false,
        };
        if events.iter().any(is_result) {
            self.committed.extend(events.iter().filter_map(|event| match event {
                Event::Pending { id, reason: PendingReason::Acknowledged, .. } => Some(*id),
                _ => None,
            }));
        }
    }

    /// The worker's memory is gone.
    pub fn restart(&mut self) {
        self.held.clear();
        self.deliveries = 0;
    }

    /// A worker that reads as a group may use XREAD for something else, such as a control stream.
    fn work_sources(&self) -> impl Iterator<Item = &Source> {
        let has_group = self.sources.iter().any(|source| source.group.is_some());
        self.sources.iter().filter(move |source| source.group.is_some() == has_group)
    }

    /// How many entries the worker has to do.
    pub fn owed(&self) -> usize {
        self.work_sources().map(|source| source.open_entries(&self.start).len()).sum()
    }

    /// Whether the running worker may still be at work on the entry of this flaw.
    pub fn is_held(&self, flaw: &Flaw<'_>) -> bool {
        flaw.kind != CrashFindingKind::Repeated
            && (self.held.contains(&flaw.id) || flaw.source.group.is_none())
    }

    /// What would be wrong if nothing more happened.
    pub fn flaws(&self, server: &Server) -> Vec<Flaw<'_>> {
        // Two streams can have the same ID, and `done` does not say which is meant.
        let mut owed = BTreeMap::<Id, Vec<&Source>>::new();
        let mut flaws = Vec::new();
        for source in self.work_sources() {
            let still_open: BTreeSet<Id> = match source.group {
                Some(_) => source.open_entries(server).into_iter().collect(),
                None => BTreeSet::new(),
            };
            flaws.extend(still_open.iter().map(|&id| Flaw {
                kind: CrashFindingKind::Stuck,
                id,
                source,
            }));
            for id in source.open_entries(&self.start) {
                owed.entry(id).or_default().push(source);
            }
        }
        let mut stuck = BTreeMap::<Id, usize>::new();
        flaws.iter().for_each(|flaw| *stuck.entry(flaw.id).or_default() += 1);
        for (id, sources) in owed {
            let done = self.done.get(&id).copied().unwrap_or(0);
            let excused =
                stuck.get(&id).copied().unwrap_or(0) + usize::from(self.committed.contains(&id));
            if done > sources.len() {
                flaws.push(Flaw { kind: CrashFindingKind::Repeated, id, source: sources[0] });
            } else if done + excused < sources.len() {
                flaws.push(Flaw { kind: CrashFindingKind::Lost, id, source: sources[0] });
            }
        }
        flaws
    }
}

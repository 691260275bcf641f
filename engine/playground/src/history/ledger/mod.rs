//! What Redis forgets: which entries there have been, and what became of each in each group.
//! It is built from events.

mod group;

use std::num::NonZeroU32;

pub use group::{Cause, GroupLedger, Mark, OtherCause, Standing};
use pelscope_redis::event::{EntryReason, GroupReason, KeyReason, PendingReason, Record};
use pelscope_redis::tree::{NameMap, Tree};
use pelscope_redis::{Bytes, Event, Id, Server, Stream};

/// When something happened.
#[derive(Clone, Copy)]
pub struct When {
    /// The position after the step.
    pub position: NonZeroU32,
    /// How many times a cursor of the stream had jumped by then.
    pub jumps: u32,
    /// The clock.
    pub at: u64,
}

#[derive(Clone, Default)]
pub struct Ledger {
    streams: NameMap<StreamLedger>,
    /// The first stream of the last step that was about any.
    focus: Option<Bytes>,
}

#[derive(Clone, Default)]
pub struct StreamLedger {
    /// Every entry that there has been.
    pub rows: Tree<Id, Row>,
    pub groups: NameMap<GroupLedger>,
    jumps: u32,
}

#[derive(Clone, Copy)]
pub struct Row {
    pub added: When,
    pub gone: Option<When>,
}

/// The standing that a record gives its entry.
pub fn standing_of(record: &Record, dangling: bool) -> Standing {
    match record.owner {
        _ if dangling => Standing::Dangling,
        Some(_) => Standing::Pending,
        None => Standing::Released,
    }
}

/// The standing that an [`Event::Pending`] leaves its entry in.
pub fn standing_after(after: Option<&Record>, dangling: bool, reason: PendingReason) -> Standing {
    match after {
        Some(record) => standing_of(record, dangling),
        None if reason == PendingReason::Acknowledged => Standing::Acknowledged,
        None => Standing::Dropped,
    }
}

impl Ledger {
    /// A ledger that knows only the state that a load has rebuilt by `position`.
    pub fn of_loaded(server: &Server, position: u32) -> Self {
        let when = When { position: nonzero(position), jumps: 0, at: server.now() };
        let mut ledger = Self::default();
        for stream in server.keys().iter().filter_map(|(_, key)| key.stream()) {
            ledger.streams.insert(stream.key().clone(), StreamLedger::of_loaded(stream, when));
        }
        ledger
    }

    pub fn stream(&self, key: &[u8]) -> Option<&StreamLedger> {
        self.streams.get(key)
    }

    /// The stream that the latest steps were about.
    pub fn focus(&self) -> Option<&Bytes> {
        self.focus.as_ref()
    }

    /// Records the events of the step that led to `position`, and began at the time `now`.
    pub fn record(&mut self, position: u32, mut now: u64, events: &[Event]) {
        let mut has_focus = false;
        for event in events {
            let key = match event {
                Event::Clock { after, .. } => {
                    now = *after;
                    continue;
                }
                Event::Key { key, reason } => self.record_key(key, reason),
                Event::Entry { key, .. }
                | Event::Pending { key, .. }
                | Event::NoAck { key, .. }
                | Event::Group { key, .. }
                | Event::Consumer { key, .. }
                | Event::Inspected { key, .. }
                | Event::Unchanged { key, .. } => key,
                Event::Idempotence { .. }
                | Event::Setting { .. }
                | Event::Client { .. }
                | Event::Rejected { .. } => continue,
            };
            let Some(stream) = self.streams.get_mut(key) else { continue };
            stream
                .record(event, When { position: nonzero(position), jumps: stream.jumps, at: now });
            if !std::mem::replace(&mut has_focus, true) {
                self.focus = Some(key.clone());
            }
        }
    }

    /// Returns the key's name afterwards.
    fn record_key<'a>(&mut self, key: &'a Bytes, reason: &'a KeyReason) -> &'a Bytes {
        let (name, stream) = match reason {
            KeyReason::StreamCreated => (key, Some(StreamLedger::default())),
            KeyReason::Renamed { to } => (to, self.streams.remove(key)),
            KeyReason::Removed { .. } => (key, self.streams.remove(key).and(None)),
            _ => (key, None),
        };
        if let Some(stream) = stream {
            self.streams.insert(name.clone(), stream);
        }
        name
    }
}

fn nonzero(position: u32) -> NonZeroU32 {
    NonZeroU32::new(position).unwrap_or(NonZeroU32::MIN)
}

impl StreamLedger {
    fn of_loaded(stream: &Stream, when: When) -> Self {
        let mut ledger = Self::default();
        for (id, _) in stream.entries().iter() {
            ledger.rows.insert(*id, Row { added: when, gone: None });
        }
        for (name, group) in stream.groups().iter() {
            let mut own = GroupLedger::default();
            own.jump(group.cursor(), 0);
            for (id, _) in group.dangling_queue() {
                ledger.rows.insert(id, Row { added: when, gone: Some(when) });
            }
            for (id, pending) in group.pending().iter() {
                let record = pending.record();
                let dangling = group.dangling() > 0 && stream.entries().get(id).is_none();
                let (cause, standing) =
                    (Cause::Other(OtherCause::Loaded), standing_of(record, dangling));
                let (consumer, deliveries) = (record.owner.clone(), record.deliveries);
                own.mark(*id, Mark { when, cause, standing, consumer, deliveries });
            }
            ledger.groups.insert(name.clone(), own);
        }
        ledger
    }

    fn record(&mut self, event: &Event, when: When) {
        match event {
            Event::Entry { id, reason: EntryReason::Added, .. } => {
                self.rows.insert(*id, Row { added: when, gone: None });
            }
            Event::Entry { id, .. } => {
                self.rows.get_mut(id).into_iter().for_each(|row| row.gone = Some(when))
            }
            Event::Pending { group, id, before, after, dangling, reason, .. } => {
                let mut records = after.iter().chain(before);
                let mark = Mark {
                    when,
                    cause: Cause::Record(*reason),
                    standing: standing_after(after.as_ref(), *dangling, *reason),
                    consumer: records.clone().find_map(|record| record.owner.clone()),
                    deliveries: records.next().map_or(0, |record| record.deliveries),
                };
                self.mark(group, *id, mark);
            }
            Event::NoAck { group, id, consumer, .. } => {
                let (cause, consumer) = (Cause::Other(OtherCause::NoAck), Some(consumer.clone()));
                self.mark(
                    group,
                    *id,
                    Mark { when, cause, standing: Standing::NoAck, consumer, deliveries: 0 },
                );
            }
            Event::Group { group, after: None, .. } => drop(self.groups.remove(group)),
            Event::Group { group, after: Some(cursor), reason: GroupReason::Read, .. } => {
                self.groups.get_mut(group).into_iter().for_each(|group| group.cursor = *cursor);
            }
            Event::Group { group, after: Some(cursor), .. } => self.jump(group, *cursor),
            // Entries can now be added behind a cursor, which skips them as a jump would.
            Event::Key { reason: KeyReason::LastId { before, after, .. }, .. }
                if after < before =>
            {
                for (name, group) in self.groups.clone().iter() {
                    self.jump(name, group.cursor);
                }
            }
            _ => {}
        }
    }

    fn jump(&mut self, name: &Bytes, cursor: Id) {
        self.jumps += 1;
        let mut group = self.groups.remove(name).unwrap_or_default();
        group.jump(cursor, self.jumps);
        self.groups.insert(name.clone(), group);
    }

    fn mark(&mut self, group: &[u8], id: Id, mark: Mark) {
        if let Some(group) = self.groups.get_mut(group) {
            group.mark(id, mark);
        }
    }
}

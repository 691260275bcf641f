//! What Redis forgets: which entries there have been, and what became of each in each group.
//! It is built from events alone.

mod group;

pub use group::{GroupLedger, Mark};
use pelscope_redis::event::{EntryReason, KeyReason, PendingReason, Why};
use pelscope_redis::tree::Tree;
use pelscope_redis::{Bytes, Event, Id};

use crate::view::{Cause, OtherCause, Standing};

/// The step, by the position after it, and the clock.
#[derive(Clone, Copy, Default)]
pub struct When {
    pub position: u32,
    pub at: u64,
}

#[derive(Clone, Default)]
pub struct Ledger {
    streams: Tree<Bytes, StreamLedger>,
    lit: u32,
    /// The streams that the lit step was about, or else those of the last step that had any.
    touched: Vec<Bytes>,
}

#[derive(Clone, Default)]
pub struct StreamLedger {
    pub rows: Tree<Id, Row>,
    pub groups: Tree<Bytes, GroupLedger>,
    activity: Activity,
}

#[derive(Clone, Copy)]
pub struct Row {
    pub added: When,
    /// Its position is 0 while the entry lives.
    pub gone: When,
}

/// What one step did to a stream.
#[derive(Clone, Default)]
pub struct Activity {
    position: u32,
    pub first: Option<Id>,
    /// The first ID and the count.
    pub added: Option<(Id, u32)>,
    pub deleted: u32,
    pub kept: u32,
    last_kept: Id,
}

/// Enough for any diagram, and it bounds the search for a repeat.
const STREAMS_LIT: usize = 8;

impl Row {
    pub fn is_live(&self) -> bool {
        self.gone.position == 0
    }
}

impl Ledger {
    pub fn stream(&self, key: &[u8]) -> Option<&StreamLedger> {
        self.streams.get(key)
    }

    /// The position after the last step that was more than a quiet clock move.
    pub fn lit(&self) -> u32 {
        self.lit
    }

    pub fn touched(&self) -> &[Bytes] {
        &self.touched
    }

    pub fn record(&mut self, position: u32, now: u64, events: &[Event]) {
        if !matches!(events, [Event::Clock { .. }]) {
            self.lit = position;
        }
        let mut when = When { position, at: now };
        let mut streams_lit = 0;
        for event in events {
            let key = match event {
                Event::Clock { after, .. } => {
                    when.at = *after;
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
                Event::Client { .. } | Event::Rejected { .. } => continue,
            };
            let Some(stream) = self.streams.get_mut(&**key) else { continue };
            if stream.activity.position != position {
                stream.activity = Activity { position, ..Activity::default() };
                if streams_lit < STREAMS_LIT {
                    self.touched.truncate(streams_lit);
                    self.touched.push(key.clone());
                    streams_lit += 1;
                }
            }
            stream.record(event, when);
        }
    }

    /// Returns the key's name afterwards.
    fn record_key<'a>(&mut self, key: &'a Bytes, reason: &'a KeyReason) -> &'a Bytes {
        let (name, stream) = match reason {
            KeyReason::StreamCreated => (key, Some(StreamLedger::default())),
            KeyReason::Renamed { to } => (to, self.streams.remove(&**key)),
            KeyReason::Removed { .. } => (key, self.streams.remove(&**key).and(None)),
            _ => (key, None),
        };
        if let Some(stream) = stream {
            self.streams.insert(name.clone(), stream);
        }
        name
    }
}

impl StreamLedger {
    pub fn activity(&self, position: u32) -> Option<&Activity> {
        Some(&self.activity).filter(|activity| activity.position == position)
    }

    fn record(&mut self, event: &Event, when: When) {
        match event {
            Event::Entry { id, reason: EntryReason::Added, .. } => self.add(*id, when),
            Event::Entry { id, .. } => self.delete(*id, when),
            Event::Pending { group, id, before, after, dangling, reason, .. } => {
                let standing = match after {
                    None if *reason == PendingReason::Acknowledged => Standing::Acknowledged,
                    None => Standing::Dropped,
                    Some(_) if *dangling => Standing::Dangling,
                    Some(record) if record.owner.is_some() => Standing::Pending,
                    Some(_) => Standing::Released,
                };
                let Some(record) = after.as_ref().or(before.as_ref()) else { return };
                let mut mark = Mark::new(when, Cause::Record(*reason), standing);
                (mark.consumer, mark.deliveries) = (record.owner.clone(), record.deliveries);
                self.mark(group, *id, mark);
                if standing == Standing::Acknowledged && !dangling {
                    self.keep(*id);
                }
            }
            Event::NoAck { group, id, consumer, .. } => {
                let mut mark = Mark::new(when, Cause::Other(OtherCause::NoAck), Standing::NoAck);
                mark.consumer = Some(consumer.clone());
                self.mark(group, *id, mark);
            }
            Event::Group { group, after: None, .. } => drop(self.groups.remove(&**group)),
            Event::Group { group, after: Some(cursor), .. } => {
                match self.groups.get_mut(&**group) {
                    Some(group) => group.cursor = *cursor,
                    None => drop(self.groups.insert(group.clone(), GroupLedger::at(*cursor))),
                }
            }
            Event::Unchanged {
                group: Some(group),
                id: Some(id),
                reason: Why::HeldPending | Why::HeldUnread,
                ..
            } if self.rows.get(id).is_some_and(Row::is_live) => {
                self.keep(*id);
                if let Some(group) = self.groups.get_mut(&**group) {
                    group.held_at = when.position;
                }
            }
            _ => {}
        }
    }

    fn mark(&mut self, group: &[u8], id: Id, mark: Mark) {
        self.activity.first.get_or_insert(id);
        if let Some(group) = self.groups.get_mut(group) {
            group.mark(id, mark);
        }
    }

    fn keep(&mut self, id: Id) {
        self.activity.first.get_or_insert(id);
        if std::mem::replace(&mut self.activity.last_kept, id) != id {
            self.activity.kept += 1;
        }
    }

    fn add(&mut self, id: Id, when: When) {
        self.activity.first.get_or_insert(id);
        self.activity.added.get_or_insert((id, 0)).1 += 1;
        // After a trim and XSETID an ID can come back, and its records then point at data again.
        if self.rows.insert(id, Row { added: when, gone: When::default() }).is_some() {
            self.mark_groups(id, &|group| {
                let last =
                    group.last_mark(id).filter(|mark| mark.standing == Standing::Dangling)?;
                let standing =
                    if last.consumer.is_some() { Standing::Pending } else { Standing::Released };
                Some(Mark {
                    when,
                    cause: Cause::Other(OtherCause::Added),
                    standing,
                    ..last.clone()
                })
            });
        }
    }

    fn delete(&mut self, id: Id, when: When) {
        self.activity.first.get_or_insert(id);
        self.activity.deleted += 1;
        if let Some(row) = self.rows.get_mut(&id) {
            row.gone = when;
        }
        let just_acknowledged = |(_, group): &(Bytes, GroupLedger)| {
            group.last_mark(id).is_some_and(|mark| {
                mark.standing == Standing::Acknowledged && mark.when.position == when.position
            })
        };
        if self.activity.kept > 0 && self.groups.iter().any(just_acknowledged) {
            self.activity.kept -= 1;
        }
        self.mark_groups(id, &|group| {
            let unread = id > group.cursor && group.last_mark(id).is_none();
            unread.then(|| Mark::new(when, Cause::Other(OtherCause::Deleted), Standing::Missed))
        });
    }

    fn mark_groups(&mut self, id: Id, mark_for: &dyn Fn(&GroupLedger) -> Option<Mark>) {
        for rank in 0..self.groups.len() {
            if let Some((name, group)) = self.groups.at(rank)
                && let Some(mark) = mark_for(group)
            {
                self.mark(&name.clone(), id, mark);
            }
        }
    }
}

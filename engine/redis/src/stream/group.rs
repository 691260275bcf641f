//! A consumer group. Every change to its Pending Entries List goes through [`OpenGroup::put`].

use super::Log;
use crate::event::{ConsumerReason, GroupReason, MAX_DELIVERIES, PendingReason, Record, Why};
use crate::tree::Tree;
use crate::{Bytes, Event, Id};

#[derive(Clone, Debug)]
pub struct Group {
    name: Bytes,
    cursor: Id,
    pub(crate) entries_read: Option<i64>,
    pending: Tree<Id, Pending>,
    /// The order in which XREADGROUP CLAIM takes the pending entries.
    line: Tree<Place, Id>,
    turns: u64,
    consumers: Tree<Bytes, Consumer>,
}

/// Zero if released and otherwise the delivery time plus one; then the turn.
type Place = (u64, u64);

#[derive(Clone, Debug)]
pub struct Pending {
    record: Record,
    /// Of two entries with one delivery time, the one touched last comes last.
    turn: u64,
}

#[derive(Clone, Debug)]
pub struct Consumer {
    pending: Tree<Id, ()>,
    seen_at: u64,
    active_at: Option<u64>,
}

impl Pending {
    pub fn record(&self) -> &Record {
        &self.record
    }

    fn place(&self) -> Place {
        (
            self.record.owner.as_ref().map_or(0, |_| self.record.delivered_at.saturating_add(1)),
            self.turn,
        )
    }
}

impl Record {
    pub(crate) fn idle(&self, now: u64) -> u64 {
        now.saturating_sub(self.delivered_at)
    }

    /// Counting stops at the largest value.
    pub(crate) fn next_count(&self) -> u64 {
        (self.deliveries + 1).min(MAX_DELIVERIES)
    }

    pub(crate) fn owned(owner: &Bytes, delivered_at: u64, deliveries: u64) -> Option<Self> {
        Some(Self { owner: Some(owner.clone()), delivered_at, deliveries })
    }
}

impl Consumer {
    pub fn pending(&self) -> &Tree<Id, ()> {
        &self.pending
    }

    /// When it last tried to read or claim.
    pub fn seen_at(&self) -> u64 {
        self.seen_at
    }

    /// When it was last given an entry.
    pub fn active_at(&self) -> Option<u64> {
        self.active_at
    }
}

impl Group {
    pub(crate) fn new(name: Bytes, cursor: Id, entries_read: Option<i64>) -> Self {
        let (pending, line, consumers) = Default::default();
        Self { name, cursor, entries_read, pending, line, turns: 0, consumers }
    }

    pub fn name(&self) -> &Bytes {
        &self.name
    }

    /// The last delivered ID.
    pub fn cursor(&self) -> Id {
        self.cursor
    }

    pub fn entries_read(&self) -> Option<i64> {
        self.entries_read
    }

    pub fn pending(&self) -> &Tree<Id, Pending> {
        &self.pending
    }

    pub fn consumers(&self) -> &Tree<Bytes, Consumer> {
        &self.consumers
    }

    /// How many pending entries XNACK has released.
    pub fn released(&self) -> usize {
        self.line.count_below(&(1, 0))
    }

    /// How many released entries are ahead of this one, if it is released.
    pub fn place_in_line(&self, id: Id) -> Option<usize> {
        let pending = self.pending.get(&id).filter(|pending| pending.record.owner.is_none())?;
        self.line.rank(&pending.place()).ok()
    }

    pub(crate) fn record(&self, id: Id) -> Option<&Record> {
        self.pending.get(&id).map(Pending::record)
    }

    /// Each pending ID with its delivery time: the released first, and then the oldest.
    pub(crate) fn line(&self) -> impl Iterator<Item = (Id, u64)> {
        self.line.iter().map(|((time, _), id)| (*id, time.saturating_sub(1)))
    }
}

/// A group that is being changed, with what it needs to report the changes.
pub struct OpenGroup<'a> {
    pub log: &'a Log,
    pub group: &'a mut Group,
    pub events: &'a mut Vec<Event>,
}

impl OpenGroup<'_> {
    /// Sets or removes the record of `id`, and says whether there was one before.
    pub fn put(&mut self, id: Id, after: Option<Record>, reason: PendingReason) -> bool {
        let group = &mut *self.group;
        group.turns += 1;
        let new = after.clone().map(|record| Pending { record, turn: group.turns });
        let new_place = new.as_ref().map(Pending::place);
        let old = match new {
            Some(new) => group.pending.insert(id, new),
            None => group.pending.remove(&id),
        };
        if let Some(old) = &old {
            group.line.remove(&old.place());
        }
        if let Some(place) = new_place {
            group.line.insert(place, id);
        }

        let before = old.map(|old| old.record);
        if let Some(Record { owner: Some(owner), .. }) = &before
            && let Some(owner) = group.consumers.get_mut(&**owner)
        {
            owner.pending.remove(&id);
        }
        if let Some(Record { owner: Some(owner), .. }) = &after
            && let Some(owner) = group.consumers.get_mut(&**owner)
        {
            owner.pending.insert(id, ());
        }
        let existed = before.is_some();
        if existed || after.is_some() {
            self.report(id, before, after, reason);
        }
        existed
    }

    pub fn report_dangling(&mut self, id: Id) {
        let record = self.group.record(id).cloned();
        self.report(id, record.clone(), record, PendingReason::Dangled);
    }

    fn report(
        &mut self,
        id: Id,
        before: Option<Record>,
        after: Option<Record>,
        reason: PendingReason,
    ) {
        let (key, group) = (self.log.key.clone(), self.group.name.clone());
        let dangling = reason != PendingReason::Delivered && !self.log.has(id);
        self.events.push(Event::Pending { key, group, id, before, after, dangling, reason });
    }

    pub fn unchanged(&mut self, id: Option<Id>, reason: Why) {
        self.events.push(self.log.unchanged(Some(&self.group.name), id, reason));
    }

    pub fn report_not_pending(&mut self, id: Id) {
        self.unchanged(Some(id), if self.log.has(id) { Why::NotPending } else { Why::NoEntry });
    }

    /// Moves the last delivered ID past `count` entries.
    pub fn set_cursor(&mut self, after: Id, count: usize, reason: GroupReason) {
        let before = Some(std::mem::replace(&mut self.group.cursor, after));
        let (key, group) = (self.log.key.clone(), self.group.name.clone());
        self.events.push(Event::Group {
            key,
            group,
            before,
            after: Some(after),
            count: count as u64,
            reason,
        });
    }

    pub fn jump_to(&mut self, id: Id) {
        let [from, to] = [self.group.cursor, id].map(|id| self.log.entries().count_through(&id));
        self.set_cursor(id, from.abs_diff(to), GroupReason::Moved);
    }

    /// Notes that a consumer was seen, creating it if need be, and returns its shared name.
    pub fn greet(&mut self, name: &[u8], now: u64) -> Bytes {
        if let Some((name, consumer)) = self.group.consumers.item_mut(name) {
            consumer.seen_at = now;
            return name.clone();
        }
        let name = Bytes::from(name);
        let consumer = Consumer { pending: Tree::default(), seen_at: now, active_at: None };
        self.group.consumers.insert(name.clone(), consumer);
        self.report_consumer(name.clone(), ConsumerReason::Created);
        name
    }

    /// Notes that a consumer was given an entry.
    pub fn activate(&mut self, name: &[u8], now: u64) {
        if let Some(consumer) = self.group.consumers.get_mut(name) {
            consumer.active_at = Some(now);
        }
    }

    /// Returns how many pending entries went with the consumer, if there was one.
    pub fn remove_consumer(&mut self, name: &[u8]) -> Option<usize> {
        let consumer = self.group.consumers.remove(name)?;
        for (id, ()) in consumer.pending.iter() {
            self.put(*id, None, PendingReason::DroppedWithConsumer);
        }
        self.report_consumer(name.into(), ConsumerReason::Deleted);
        Some(consumer.pending.len())
    }

    fn report_consumer(&mut self, consumer: Bytes, reason: ConsumerReason) {
        let (key, group) = (self.log.key.clone(), self.group.name.clone());
        self.events.push(Event::Consumer { key, group, consumer, reason });
    }
}

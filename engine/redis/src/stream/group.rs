//! A consumer group. Every change to its Pending Entries List goes through [`OpenGroup::put`].

use super::Log;
use crate::event::{ConsumerReason, GroupReason, MAX_DELIVERIES, PendingReason, Record, Why};
use crate::tree::{NameMap, Tree};
use crate::{Bytes, Capability, Event, Id, Release};

/// A consumer group.
#[derive(Clone, Debug)]
pub struct Group {
    name: Bytes,
    cursor: Id,
    pub(crate) entries_read: Option<i64>,
    pending: Tree<Id, Pending>,
    /// The pending entries that have data, in the order that XREADGROUP CLAIM takes them.
    claim_queue: Tree<QueuePlace, Id>,
    /// The dangling ones, in the same order. They are apart so that no read has to scan them.
    dangling_queue: Tree<QueuePlace, Id>,
    /// How many times a record has been written.
    writes: u64,
    consumers: NameMap<Consumer>,
}

/// Released entries come first, since they have no delivery time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct QueuePlace {
    delivered_at: Option<u64>,
    sequence: u64,
}

impl QueuePlace {
    /// It lies after every released entry, and before every other.
    const FIRST_OWNED: Self = Self { delivered_at: Some(0), sequence: 0 };
}

/// One entry of a Pending Entries List.
#[derive(Clone, Debug)]
pub struct Pending {
    record: Record,
    /// Orders records with the same delivery time: the one written last comes last.
    sequence: u64,
}

/// A consumer of a group.
#[derive(Clone, Debug)]
pub struct Consumer {
    pending: Tree<Id, ()>,
    seen_at: u64,
    active_at: Option<u64>,
}

impl Pending {
    /// Its owner, delivery time and delivery count.
    pub fn record(&self) -> &Record {
        &self.record
    }

    fn place(&self) -> QueuePlace {
        let delivered_at = self.record.owner.as_ref().map(|_| self.record.delivered_at);
        QueuePlace { delivered_at, sequence: self.sequence }
    }
}

impl Record {
    /// The time since its last delivery.
    pub fn idle(&self, now: u64) -> u64 {
        now.saturating_sub(self.delivered_at)
    }

    /// Its count after one more delivery. Redis prints one above [`MAX_DELIVERIES`] as negative.
    pub(crate) fn next_count(&self, release: Release) -> u64 {
        let stops = self.deliveries == MAX_DELIVERIES && release.has(Capability::CountStopsAtMost);
        self.deliveries + u64::from(!stops)
    }

    pub(crate) fn owned(owner: &Bytes, delivered_at: u64, deliveries: u64) -> Option<Self> {
        Some(Self { owner: Some(owner.clone()), delivered_at, deliveries })
    }
}

impl Consumer {
    /// The IDs that it owns.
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
        let (pending, claim_queue, dangling_queue, consumers) = Default::default();
        Self {
            name,
            cursor,
            entries_read,
            pending,
            claim_queue,
            dangling_queue,
            writes: 0,
            consumers,
        }
    }

    /// The group's name.
    pub fn name(&self) -> &Bytes {
        &self.name
    }

    /// The last delivered ID.
    pub fn cursor(&self) -> Id {
        self.cursor
    }

    /// How many entries it has read, where Redis can tell.
    pub fn entries_read(&self) -> Option<i64> {
        self.entries_read
    }

    /// The Pending Entries List.
    pub fn pending(&self) -> &Tree<Id, Pending> {
        &self.pending
    }

    /// The consumers, by name.
    pub fn consumers(&self) -> &NameMap<Consumer> {
        &self.consumers
    }

    /// How many pending entries XNACK has released.
    pub fn released(&self) -> usize {
        self.count_before(QueuePlace::FIRST_OWNED)
    }

    /// How many of the released entries are still in the stream, so that a claim can deliver them.
    pub fn released_with_data(&self) -> usize {
        self.claim_queue.count_below(&QueuePlace::FIRST_OWNED)
    }

    /// How many released entries are ahead of this one, if it is released.
    pub fn released_before(&self, id: Id) -> Option<usize> {
        let pending = self.pending.get(&id).filter(|pending| pending.record.owner.is_none())?;
        Some(self.count_before(pending.place()))
    }

    fn count_before(&self, place: QueuePlace) -> usize {
        self.claim_queue.count_below(&place) + self.dangling_queue.count_below(&place)
    }

    /// How many pending entries are gone from the stream.
    pub fn dangling(&self) -> usize {
        self.dangling_queue.len()
    }

    /// The record of `id`, if it is pending.
    pub fn record(&self, id: Id) -> Option<&Record> {
        self.pending.get(&id).map(Pending::record)
    }

    /// Each pending ID that has data, with its delivery time: the released first, in the order of
    /// their release and with the time 0, and then the others, oldest first.
    pub fn claim_queue(&self) -> impl Iterator<Item = (Id, u64)> {
        in_order(&self.claim_queue)
    }

    /// Like [`Group::claim_queue`], for the dangling IDs.
    pub fn dangling_queue(&self) -> impl Iterator<Item = (Id, u64)> {
        in_order(&self.dangling_queue)
    }

    /// Whether it has an ID from `first` to `last` pending or, if `or_unread`, has not read that far.
    pub(super) fn needs(&self, first: Id, last: Id, or_unread: bool) -> bool {
        let next_pending = || self.pending.at(self.pending.count_below(&first));
        or_unread && self.cursor < last || next_pending().is_some_and(|(id, _)| *id <= last)
    }

    fn queue(&mut self, dangling: bool) -> &mut Tree<QueuePlace, Id> {
        if dangling { &mut self.dangling_queue } else { &mut self.claim_queue }
    }
}

fn in_order(queue: &Tree<QueuePlace, Id>) -> impl Iterator<Item = (Id, u64)> {
    queue.iter().map(|(place, id)| (*id, place.delivered_at.unwrap_or(0)))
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
        group.writes += 1;
        let new = after.clone().map(|record| Pending { record, sequence: group.writes });
        let new_place = new.as_ref().map(Pending::place);
        let old = match new {
            Some(new) => group.pending.insert(id, new),
            None => group.pending.remove(&id),
        };
        let dangling = match &old {
            Some(old) if group.claim_queue.remove(&old.place()).is_some() => false,
            Some(old) => group.dangling_queue.remove(&old.place()).is_some(),
            None => false,
        };
        if let Some(place) = new_place {
            group.queue(dangling).insert(place, id);
        }

        let before = old.map(|old| old.record);
        if let Some(Record { owner: Some(owner), .. }) = &before
            && let Some(owner) = group.consumers.get_mut(owner)
        {
            owner.pending.remove(&id);
        }
        if let Some(Record { owner: Some(owner), .. }) = &after
            && let Some(owner) = group.consumers.get_mut(owner)
        {
            owner.pending.insert(id, ());
        }
        let existed = before.is_some();
        if existed || after.is_some() {
            // DELREF has removed the entry just before its records.
            self.report(
                id,
                before,
                after,
                dangling || reason == PendingReason::DroppedByDelref,
                reason,
            );
        }
        existed
    }

    /// Notes that the entry of a pending `id` has left the stream, or has come back.
    pub fn set_dangling(&mut self, id: Id, dangling: bool) {
        let Some(pending) = self.group.pending.get(&id).cloned() else { return };
        self.group.queue(!dangling).remove(&pending.place());
        self.group.queue(dangling).insert(pending.place(), id);
        let reason = if dangling { PendingReason::Dangled } else { PendingReason::Restored };
        self.report(id, Some(pending.record.clone()), Some(pending.record), dangling, reason);
    }

    fn report(
        &mut self,
        id: Id,
        before: Option<Record>,
        after: Option<Record>,
        dangling: bool,
        reason: PendingReason,
    ) {
        let (key, group) = (self.log.key.clone(), self.group.name.clone());
        self.events.push(Event::Pending { key, group, id, before, after, dangling, reason });
    }

    pub fn unchanged(&mut self, id: Option<Id>, reason: Why) {
        self.events.push(self.log.unchanged(Some(&self.group.name), id, reason));
    }

    pub fn report_not_pending(&mut self, id: Id) {
        self.unchanged(Some(id), if self.log.has(id) { Why::NotPending } else { Why::NoEntry });
    }

    /// Whether `>` has an entry to deliver.
    pub fn has_unread(&self) -> bool {
        self.log.entries().last().is_some_and(|(id, _)| *id > self.group.cursor)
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
            entries_read: self.group.entries_read,
            reason,
        });
    }

    pub fn jump_to(&mut self, id: Id) {
        let [from, to] = [self.group.cursor, id].map(|id| self.log.entries().count_through(&id));
        self.set_cursor(id, from.abs_diff(to), GroupReason::Moved);
    }

    /// Notes a read or a claim that may find nothing, and returns the consumer's name.
    pub fn note_attempt(&mut self, name: &[u8], now: u64) -> Bytes {
        match self.log.release.has(Capability::SeenOnAttempt) {
            true => self.touch_consumer(name, now),
            false => name.into(),
        }
    }

    /// Notes that a consumer was seen, creating it if need be, and returns its shared name.
    pub fn touch_consumer(&mut self, name: &[u8], now: u64) -> Bytes {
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
    pub fn mark_active(&mut self, name: &[u8], now: u64) {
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

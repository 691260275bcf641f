//! A stream: its entries, its groups, and the rules that join the two.

mod group;
mod idempotence;
mod log;
mod nodes;
mod trim;

pub use group::{Consumer, Group, OpenGroup, Pending};
pub use idempotence::{Idempotence, MessageKey};
pub use log::{Fields, Log};
pub use nodes::NodeLimits;
pub use trim::{Threshold, Trim};

use crate::event::{EntryReason, IdempotenceReason, PendingReason, Why};
use crate::tree::{NameMap, Tree};
use crate::{Bytes, Event, Id, Release};

/// For how many groups a trim says that it kept an entry. With no bound, its events would grow
/// with entries times groups.
const HOLDERS_REPORTED_BY_TRIM: usize = 4;

/// A stream: its entries and its groups.
#[derive(Clone, Debug)]
pub struct Stream {
    pub(crate) log: Log,
    pub(crate) groups: NameMap<Group>,
    pub(crate) idempotence: Idempotence,
}

/// What a deletion does about groups that have not finished with the entry.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Policy {
    #[default]
    KeepRef,
    DelRef,
    Acked,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Removal {
    Removed,
    /// ACKED found a group that has not finished with the ID.
    Held,
    Absent,
}

impl Stream {
    pub(crate) fn new(key: Bytes, release: Release, idempotence: Idempotence) -> Self {
        Self { log: Log::new(key, release), groups: NameMap::default(), idempotence }
    }

    /// The key that holds it.
    pub fn key(&self) -> &Bytes {
        &self.log.key
    }

    /// The entries, by ID.
    pub fn entries(&self) -> &Tree<Id, Fields> {
        self.log.entries()
    }

    /// The groups, by name.
    pub fn groups(&self) -> &NameMap<Group> {
        &self.groups
    }

    /// XINFO's `last-generated-id`.
    pub fn last_id(&self) -> Id {
        self.log.last_id
    }

    /// The highest ID that was deleted. Trimming does not count.
    pub fn max_deleted_id(&self) -> Id {
        self.log.max_deleted_id
    }

    /// How many entries were ever added.
    pub fn entries_added(&self) -> u64 {
        self.log.added
    }

    /// How many entries the group has yet to read, where Redis can tell.
    pub fn lag(&self, group: &Group) -> Option<i64> {
        self.log.lag(group.cursor(), group.entries_read())
    }

    pub(crate) fn open<'a>(
        &'a mut self,
        group: &[u8],
        events: &'a mut Vec<Event>,
    ) -> Option<OpenGroup<'a>> {
        Some(OpenGroup { log: &self.log, group: self.groups.get_mut(group)?, events })
    }

    pub(crate) fn add(
        &mut self,
        id: Id,
        words: &[&[u8]],
        limits: NodeLimits,
        events: &mut Vec<Event>,
    ) {
        let may_have_records = id <= self.log.highest_id;
        self.log.append(id, words, limits);
        events.push(Event::Entry { key: self.key().clone(), id, reason: EntryReason::Added });
        // After a trim and XSETID an ID can come back, and its records then have data again.
        if may_have_records {
            for name in self.unfinished_groups(id, id, false) {
                if let Some(mut group) = self.open(&name, events) {
                    group.set_dangling(id, false);
                }
            }
        }
    }

    /// Changes what the stream remembers of producers, and reports that if it shows in XINFO.
    pub(crate) fn change_idempotence(
        &mut self,
        reason: IdempotenceReason,
        events: &mut Vec<Event>,
        change: &dyn Fn(&mut Idempotence),
    ) {
        let before = self.idempotence.counts();
        change(&mut self.idempotence);
        let after = self.idempotence.counts();
        if after != before {
            events.push(Event::Idempotence { key: self.key().clone(), before, after, reason });
        }
    }

    /// The groups that removing the IDs from `first` to `last` concerns.
    fn unfinished_groups(&self, first: Id, last: Id, or_unread: bool) -> Vec<Bytes> {
        let groups = self.groups.iter().filter(|(_, group)| group.needs(first, last, or_unread));
        groups.map(|(name, _)| name.clone()).collect()
    }

    /// Takes an entry out, as far as `policy` allows. An emptied storage node stays.
    fn remove(
        &mut self,
        id: Id,
        policy: Policy,
        reason: EntryReason,
        unfinished_groups: &[Bytes],
        events: &mut Vec<Event>,
    ) -> Removal {
        if policy == Policy::Acked {
            let most =
                if reason == EntryReason::Trimmed { HOLDERS_REPORTED_BY_TRIM } else { usize::MAX };
            let before = events.len();
            events.extend(
                unfinished_groups.iter().filter_map(|name| self.held_for(name, id)).take(most),
            );
            if events.len() > before {
                return Removal::Held;
            }
        }
        let removed = self.log.remove(id);
        if removed {
            events.push(Event::Entry { key: self.key().clone(), id, reason });
        }
        for name in unfinished_groups {
            match self.open(name, events) {
                Some(mut group) if policy == Policy::DelRef => {
                    group.put(id, None, PendingReason::DroppedByDelref);
                }
                Some(mut group) if removed => group.set_dangling(id, true),
                _ => {}
            }
        }
        if removed { Removal::Removed } else { Removal::Absent }
    }

    /// As XDEL, XDELEX and XACKDEL do it.
    pub(crate) fn delete(&mut self, id: Id, policy: Policy, events: &mut Vec<Event>) -> Removal {
        let groups = self.unfinished_groups(id, id, policy == Policy::Acked);
        let removal = self.remove(id, policy, EntryReason::Deleted, &groups, events);
        if removal == Removal::Removed {
            self.log.nodes.free_if_empty(id);
            self.log.max_deleted_id = self.log.max_deleted_id.max(id);
        }
        removal
    }

    /// The event that says why ACKED keeps `id` for this group, if it does.
    fn held_for(&self, name: &Bytes, id: Id) -> Option<Event> {
        let group = self.groups.get(name)?;
        let absent = !self.log.has(id);
        let reason = match group.record(id) {
            Some(_) => Why::HeldPending { absent },
            None if group.cursor() < id => Why::HeldUnread { absent },
            None => return None,
        };
        Some(self.log.unchanged(Some(name), Some(id), reason))
    }
}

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

use crate::event::{EntryReason, PendingReason, Why};
use crate::tree::Tree;
use crate::{Bytes, Event, Id};

#[derive(Clone, Debug)]
pub struct Stream {
    pub(crate) log: Log,
    pub(crate) groups: Tree<Bytes, Group>,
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
    pub(crate) fn new(key: Bytes, idempotence: Idempotence) -> Self {
        Self { log: Log::new(key), groups: Tree::default(), idempotence }
    }

    pub fn key(&self) -> &Bytes {
        &self.log.key
    }

    pub fn entries(&self) -> &Tree<Id, Fields> {
        self.log.entries()
    }

    pub fn groups(&self) -> &Tree<Bytes, Group> {
        &self.groups
    }

    pub fn last_id(&self) -> Id {
        self.log.last_id
    }

    pub fn max_deleted_id(&self) -> Id {
        self.log.max_deleted_id
    }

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

    /// Takes an entry out, as far as `policy` allows. An emptied storage node stays.
    fn remove(
        &mut self,
        id: Id,
        policy: Policy,
        reason: EntryReason,
        events: &mut Vec<Event>,
    ) -> Removal {
        if policy == Policy::Acked && self.report_holders(id, events) {
            return Removal::Held;
        }
        let removed = self.log.remove(id);
        if removed {
            events.push(Event::Entry { key: self.key().clone(), id, reason });
        }
        let references = self.groups.iter().filter(|(_, group)| group.pending().get(&id).is_some());
        for name in references.map(|(name, _)| name.clone()).collect::<Vec<_>>() {
            match self.open(&name, events) {
                Some(mut group) if policy == Policy::DelRef => {
                    group.put(id, None, PendingReason::DroppedByDelref);
                }
                Some(mut group) if removed => group.report_dangling(id),
                _ => {}
            }
        }
        if removed { Removal::Removed } else { Removal::Absent }
    }

    /// As XDEL, XDELEX and XACKDEL do it.
    pub(crate) fn delete(&mut self, id: Id, policy: Policy, events: &mut Vec<Event>) -> Removal {
        let removal = self.remove(id, policy, EntryReason::Deleted, events);
        if removal == Removal::Removed {
            self.log.nodes.free_if_empty(id);
            self.log.max_deleted_id = self.log.max_deleted_id.max(id);
        }
        removal
    }

    /// Names each group that has not finished with `id`, and says whether there is one.
    fn report_holders(&self, id: Id, events: &mut Vec<Event>) -> bool {
        let before = events.len();
        for (name, group) in self.groups.iter() {
            let reason = match group.pending().get(&id) {
                Some(_) => Why::HeldPending,
                None if group.cursor() < id => Why::HeldUnread,
                None => continue,
            };
            events.push(self.log.unchanged(Some(name), Some(id), reason));
        }
        events.len() > before
    }
}

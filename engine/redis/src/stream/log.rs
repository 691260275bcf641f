//! A stream's entries, and the counters from which a group's lag is worked out.

use std::rc::Rc;

use super::nodes::{NodeLimits, Nodes};
use crate::event::{Inspection, Why};
use crate::tree::Tree;
use crate::{Bytes, Capability, Event, Id, Release, WordIter, Words};

/// An entry's names and values, in turn.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fields(Rc<[u8]>);

impl Fields {
    /// The names and values, in turn.
    pub fn iter(&self) -> WordIter<'_> {
        WordIter::over(&self.0)
    }
}

#[derive(Clone, Debug)]
pub struct Log {
    pub key: Bytes,
    /// Releases differ in how they count what a group has read.
    pub release: Release,
    entries: Tree<Id, Fields>,
    pub nodes: Nodes,
    pub last_id: Id,
    /// The highest ID that an entry has ever had. XSETID can put `last_id` below it.
    pub highest_id: Id,
    pub max_deleted_id: Id,
    pub added: u64,
}

impl Log {
    pub fn new(key: Bytes, release: Release) -> Self {
        let (entries, nodes) = Default::default();
        let (last_id, highest_id, max_deleted_id) = (Id::MIN, Id::MIN, Id::MIN);
        Self { key, release, entries, nodes, last_id, highest_id, max_deleted_id, added: 0 }
    }

    pub fn entries(&self) -> &Tree<Id, Fields> {
        &self.entries
    }

    pub fn has(&self, id: Id) -> bool {
        self.entries.get(&id).is_some()
    }

    /// 0-0 if there is no entry.
    pub fn first_id(&self) -> Id {
        self.entries.first().map_or(Id::MIN, |entry| entry.0)
    }

    pub fn after(&self, id: Id) -> impl Iterator<Item = &(Id, Fields)> {
        self.entries.iter_from(self.entries.count_through(&id))
    }

    pub fn append(&mut self, id: Id, words: &[&[u8]], limits: NodeLimits) {
        let fields = Fields(Words::of(words).packed().into());
        self.nodes.append(id, words, &fields, limits);
        self.entries.insert(id, fields);
        self.last_id = id;
        self.highest_id = self.highest_id.max(id);
        self.added = self.added.wrapping_add(1);
    }

    pub fn remove(&mut self, id: Id) -> bool {
        let removed = self.entries.remove(&id).is_some();
        if removed {
            self.nodes.mark_deleted(id);
        }
        removed
    }

    pub fn unchanged(&self, group: Option<&Bytes>, id: Option<Id>, reason: Why) -> Event {
        Event::Unchanged { key: self.key.clone(), group: group.cloned(), id, reason }
    }

    pub fn inspected(&self, group: Option<&Bytes>, count: usize, reason: Inspection) -> Event {
        Event::Inspected {
            key: self.key.clone(),
            group: group.cloned(),
            count: count as u64,
            reason,
        }
    }

    /// Whether a deletion may lie at or after `cursor`. Trims leave no such trace.
    pub fn has_hole_from(&self, cursor: Id) -> bool {
        let counts = self.release.has(Capability::RecountAfterRemoval)
            || self.max_deleted_id >= self.first_id();
        counts
            && !self.entries.is_empty()
            && self.max_deleted_id != Id::MIN
            && self.max_deleted_id >= cursor
    }

    /// How many entries were added up to and including `id`, where the counters can tell.
    fn added_through(&self, id: Id) -> Option<i64> {
        let (first, added) = (self.first_id(), self.added as i64);
        let gone = added.wrapping_sub(self.entries.len() as i64);
        let is_before_hole = Id::MIN < id && id < self.max_deleted_id;
        let count = if added == 0 || self.entries.is_empty() && id <= self.last_id {
            added
        } else if id > self.last_id
            || is_before_hole && self.release.has(Capability::RecountAfterRemoval)
        {
            return None;
        } else if id == self.last_id {
            added
        } else if self.max_deleted_id < first && id <= first {
            gone.wrapping_add(i64::from(id == first))
        } else {
            return None;
        };
        known(count)
    }

    /// A group's entries-read once it has gone from `cursor` to the next entry, `id`.
    pub fn count_read(&self, cursor: Id, read: Option<i64>, id: Id) -> Option<i64> {
        let is_in_step = match self.release.has(Capability::RecountAfterRemoval) {
            true => cursor >= self.first_id() && !self.has_hole_from(cursor),
            false => !self.has_hole_from(id),
        };
        match read {
            Some(read) if is_in_step => known(read.wrapping_add(1)),
            _ if self.added == 0 => read,
            _ => self.added_through(id),
        }
    }

    pub fn lag(&self, cursor: Id, read: Option<i64>) -> Option<i64> {
        if self.added == 0 {
            return Some(0);
        }
        let is_all_unread =
            self.entries.is_empty() || cursor.max(self.max_deleted_id) < self.first_id();
        if is_all_unread && self.release.has(Capability::LagAfterTrim) {
            return Some(self.entries.len() as i64);
        }
        let read =
            read.filter(|_| !self.has_hole_from(cursor)).or_else(|| self.added_through(cursor))?;
        Some((self.added as i64).wrapping_sub(read))
    }
}

/// Redis takes a count of -1 for "unknown", however it came about.
fn known(count: i64) -> Option<i64> {
    (count != -1).then_some(count)
}

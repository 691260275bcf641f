//! Sets of entry IDs, and the entries that a step deleted before a group had read them.

use pelscope_redis::event::EntryReason;
use pelscope_redis::tree::Tree;
use pelscope_redis::{Event, Id};

use crate::history::ledger::{GroupLedger, Standing, StreamLedger};

/// Entry IDs, in order and without repeats.
#[derive(Clone, Debug, Default)]
pub struct Ids {
    all: Tree<Id, ()>,
    /// How many of the lowest are left out, so that many sets can share one tree.
    skipped: usize,
}

impl Ids {
    /// How many there are.
    pub fn len(&self) -> usize {
        self.all.len() - self.skipped
    }

    /// Whether there is none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The IDs, lowest first.
    pub fn iter(&self) -> impl Iterator<Item = Id> {
        self.all.iter_from(self.skipped).map(|(id, ())| *id)
    }

    /// The lowest, or 0-0.
    pub fn first(&self) -> Id {
        self.iter().next().unwrap_or_default()
    }

    /// The highest, or 0-0.
    pub fn last(&self) -> Id {
        self.all.last().map_or(Id::MIN, |(id, ())| *id)
    }

    /// Whether `id` is one of them.
    pub fn contains(&self, id: Id) -> bool {
        self.all.rank(&id).is_ok_and(|rank| rank >= self.skipped)
    }

    /// Says whether `id` is new.
    pub(crate) fn insert(&mut self, id: Id) -> bool {
        self.all.insert(id, ()).is_none()
    }

    fn after(&self, id: Id) -> Self {
        Self { all: self.all.clone(), skipped: self.all.count_through(&id).max(self.skipped) }
    }

    /// The entries of `key` that `events` take out of the stream.
    pub(crate) fn removed_from(key: &[u8], events: &[Event]) -> Self {
        let mut removed = Self::default();
        for event in events {
            if let Event::Entry {
                key: own,
                id,
                reason: EntryReason::Deleted | EntryReason::Trimmed,
            } = event
                && **own == *key
            {
                removed.insert(*id);
            }
        }
        removed
    }

    /// Those of these removed entries that `group` never got, and now never will.
    pub(crate) fn missed_by(&self, stream: &StreamLedger, group: &GroupLedger) -> Self {
        let is_missed = |id| {
            stream.rows.get(&id).is_some_and(|row| group.standing(id, row) == Standing::Missed)
        };
        // Past the cursor and the last mark all are missed, so a large trim needs no lookups there.
        let certain = self.after(group.cursor.max(group.last_marked()));
        let doubtful = self.after(group.jumped_to(u32::MAX).min(group.cursor));
        let doubtful = doubtful.iter().take(doubtful.len() - certain.len());
        let mut missed = Self::default();
        doubtful.filter(|id| is_missed(*id)).for_each(|id| _ = missed.insert(id));
        if missed.is_empty() && is_missed(certain.first()) {
            return certain;
        }
        certain.iter().filter(|id| is_missed(*id)).for_each(|id| _ = missed.insert(id));
        missed
    }
}

impl PartialEq for Ids {
    fn eq(&self, other: &Self) -> bool {
        self.len() == other.len()
            && (self.all.is_clone_of(&other.all) || self.iter().eq(other.iter()))
    }
}

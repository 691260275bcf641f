//! What became of each entry in one group.

use pelscope_redis::event::PendingReason;
use pelscope_redis::tree::Tree;
use pelscope_redis::{Bytes, Id};
use serde::{Deserialize, Serialize};

use super::{Row, When};

/// Where an entry stands in one group.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Standing {
    /// `>` will deliver it.
    Unread,
    /// A consumer holds it.
    Pending,
    /// XNACK handed it back, and it waits to be claimed.
    Released,
    /// In the PEL, owned or released, and gone from the stream.
    Dangling,
    /// The group finished it.
    Acknowledged,
    /// Read with NOACK.
    NoAck,
    /// Removed from the PEL without being acknowledged.
    Dropped,
    /// The last delivered ID was put past it.
    Skipped,
    /// Deleted before it was delivered.
    Missed,
}

impl Standing {
    /// Whether an entry with this standing has a record in the PEL.
    pub fn is_in_pel(self) -> bool {
        matches!(self, Self::Pending | Self::Released | Self::Dangling)
    }
}

/// What moved an entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(untagged)]
pub enum Cause {
    /// Its pending record changed.
    Record(PendingReason),
    /// Something else.
    Other(OtherCause),
}

/// What moved an entry without changing a pending record.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum OtherCause {
    /// It was read with NOACK.
    NoAck,
    /// It was added to the stream.
    Added,
    /// It was deleted while the group had no record of it.
    Deleted,
    /// The group was created, or its last delivered ID was moved.
    CursorMoved,
    /// It stood so when a real stream was loaded.
    Loaded,
}

#[derive(Clone, Default)]
pub struct GroupLedger {
    /// The last delivered ID.
    pub cursor: Id,
    /// Each place that the cursor was put without reading, by the stream's count of such jumps.
    jumps: Tree<u32, Id>,
    /// By entry, then in the order that they were made.
    marks: Tree<(Id, u32), Mark>,
    /// How many entries have each standing in their last mark.
    tally: [u32; Standing::Missed as usize + 1],
}

/// One thing that happened to an entry in a group.
#[derive(Clone)]
pub struct Mark {
    pub when: When,
    pub cause: Cause,
    pub standing: Standing,
    /// The consumer that got the entry, or else the one that held it until then.
    pub consumer: Option<Bytes>,
    pub deliveries: u64,
}

impl GroupLedger {
    /// Puts the cursor at `id` without reading.
    pub fn jump(&mut self, id: Id, jumps_so_far: u32) {
        self.cursor = id;
        self.jumps.insert(jumps_so_far, id);
    }

    /// Where the last jump had put the cursor when the stream had had this many jumps.
    pub fn jumped_to(&self, jumps: u32) -> Id {
        let rank = self.jumps.count_through(&jumps).saturating_sub(1);
        self.jumps.at(rank).map_or(Id::MIN, |(_, id)| *id)
    }

    /// How many entries have `standing` in their last mark.
    pub fn count(&self, standing: Standing) -> u32 {
        self.tally[standing as usize]
    }

    /// The highest ID that has a mark.
    pub fn last_marked(&self) -> Id {
        self.marks.last().map_or(Id::MIN, |((id, _), _)| *id)
    }

    pub fn last_mark(&self, id: Id) -> Option<&Mark> {
        let mut last = self.marks.last()?;
        if last.0.0 > id {
            last = self.marks.at(self.marks.count_through(&(id, u32::MAX)).checked_sub(1)?)?;
        }
        (last.0.0 == id).then_some(&last.1)
    }

    /// An entry's marks, newest first.
    pub fn marks_of(&self, id: Id) -> impl ExactSizeIterator<Item = &Mark> {
        let ranks = self.marks.count_below(&(id, 0))..self.marks.count_through(&(id, u32::MAX));
        ranks.rev().map(|rank| &self.marks.at(rank).expect("a rank in the range").1)
    }

    /// The last mark of each entry after `id`, in order.
    pub fn last_marks_after(&self, id: Id) -> impl Iterator<Item = (Id, &Mark)> {
        let mut marks = self.marks.iter_from(self.marks.count_through(&(id, u32::MAX))).peekable();
        std::iter::from_fn(move || {
            let mut last = marks.next()?;
            while let Some(later) = marks.next_if(|next| next.0.0 == last.0.0) {
                last = later;
            }
            Some((last.0.0, &last.1))
        })
    }

    pub fn standing(&self, id: Id, row: &Row) -> Standing {
        self.standing_after(self.last_mark(id), id, row, self.cursor)
    }

    /// The standing of an entry whose last mark is `last`, with the cursor at `cursor`.
    pub fn standing_after(&self, last: Option<&Mark>, id: Id, row: &Row, cursor: Id) -> Standing {
        match (last, row.gone) {
            (Some(mark), _) if mark.standing.is_in_pel() => mark.standing,
            (_, None) if id > cursor => Standing::Unread,
            (Some(mark), _) => mark.standing,
            // A read marks each entry that it passes, so only a jump passes one without a mark.
            // This is why a deletion needs no mark in each group.
            (None, Some(gone)) if id > self.jumped_to(gone.jumps) => Standing::Missed,
            (None, _) => Standing::Skipped,
        }
    }

    pub fn mark(&mut self, id: Id, mut mark: Mark) {
        if let Some(before) = self.last_mark(id).map(|last| last.standing) {
            // NOACK leaves a record that was already there as it is.
            if mark.standing == Standing::NoAck && before.is_in_pel() {
                mark.standing = before;
            }
            self.tally[before as usize] -= 1;
        }
        self.tally[mark.standing as usize] += 1;
        self.marks.insert((id, self.marks.len() as u32), mark);
    }
}

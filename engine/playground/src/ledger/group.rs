//! What became of each entry in one group.

use pelscope_redis::tree::Tree;
use pelscope_redis::{Bytes, Id};

use super::When;
use crate::view::{Cause, Move, OtherCause, Standing};

#[derive(Clone, Default)]
pub struct GroupLedger {
    pub cursor: Id,
    /// The position after the last step in which ACKED spared an entry for this group's sake.
    pub held_at: u32,
    /// By entry, then in the order that they were made.
    marks: Tree<(Id, u32), Mark>,
    /// How many entries have each standing in their last mark.
    tally: [u32; Standing::Missed as usize + 1],
    moves: Vec<Move>,
    moved_at: u32,
}

/// One thing that happened to an entry.
#[derive(Clone)]
pub struct Mark {
    pub when: When,
    pub cause: Cause,
    pub standing: Standing,
    pub consumer: Option<Bytes>,
    pub deliveries: u64,
}

impl Mark {
    pub fn new(when: When, cause: Cause, standing: Standing) -> Self {
        Self { when, cause, standing, consumer: None, deliveries: 0 }
    }

    fn is_in_pel(&self) -> bool {
        matches!(self.standing, Standing::Pending | Standing::Released | Standing::Dangling)
    }
}

impl GroupLedger {
    pub fn at(cursor: Id) -> Self {
        Self { cursor, ..Self::default() }
    }

    pub fn count(&self, standing: Standing) -> u32 {
        self.tally[standing as usize]
    }

    pub fn moves(&self, position: u32) -> &[Move] {
        if self.moved_at == position { &self.moves } else { &[] }
    }

    pub fn last_mark(&self, id: Id) -> Option<&Mark> {
        let mut last = self.marks.last()?;
        if last.0.0 > id {
            last = self.marks.at(self.marks.count_through(&(id, u32::MAX)).checked_sub(1)?)?;
        }
        (last.0.0 == id).then_some(&last.1)
    }

    /// How many marks an entry has before its latest `most`, and those.
    pub fn latest_marks(&self, id: Id, most: usize) -> (usize, impl Iterator<Item = &Mark>) {
        let first = self.marks.count_below(&(id, 0));
        let count = self.marks.count_through(&(id, u32::MAX)) - first;
        let earlier = count.saturating_sub(most);
        (earlier, self.marks.iter_from(first + earlier).take(count - earlier).map(|item| &item.1))
    }

    pub fn standing(&self, id: Id, live: bool) -> Standing {
        self.standing_after(self.last_mark(id), id, live)
    }

    fn standing_after(&self, last: Option<&Mark>, id: Id, live: bool) -> Standing {
        match last {
            Some(mark) if mark.is_in_pel() => mark.standing,
            _ if live && id > self.cursor => Standing::Unread,
            Some(mark) => mark.standing,
            None if id > self.cursor => Standing::Missed,
            None => Standing::Skipped,
        }
    }

    pub fn mark(&mut self, id: Id, mut mark: Mark) {
        let last = self.last_mark(id);
        let from = self.standing_after(last, id, true);
        let counted = last.map(|last| last.standing);
        // NOACK leaves a record that was already there as it is.
        if mark.cause == Cause::Other(OtherCause::NoAck) && last.is_some_and(Mark::is_in_pel) {
            mark.standing = from;
        }
        if let Some(counted) = counted {
            self.tally[counted as usize] -= 1;
        }
        self.tally[mark.standing as usize] += 1;

        if std::mem::replace(&mut self.moved_at, mark.when.position) != mark.when.position {
            self.moves.clear();
        }
        let (from, to, cause) = (Some(from), mark.standing, mark.cause);
        match self.moves.iter_mut().find(|way| (way.from, way.to, way.cause) == (from, to, cause)) {
            Some(way) => way.count += 1,
            None => self.moves.push(Move { from, to, cause, count: 1, first: id }),
        }
        self.marks.insert((id, self.marks.len() as u32), mark);
    }
}

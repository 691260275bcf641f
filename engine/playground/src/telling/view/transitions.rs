//! What the last step moved, in each group.

use pelscope_redis::event::{EntryReason, GroupReason, PendingReason, Why};
use pelscope_redis::tree::NameMap;
use pelscope_redis::{Event, Id};

use super::tables::RecordedStream;
use super::{Cause, Move, OtherCause, Standing, Transitions};
use crate::history::Playground;
use crate::history::ledger::{GroupLedger, Row};
use crate::telling::Ids;

/// The events of one step and one stream, sorted by what they are about.
#[derive(Clone, Default)]
struct StreamChanges {
    added: Ids,
    /// Acknowledged, or spared by ACKED.
    finished: Ids,
    groups: NameMap<GroupChanges>,
}

#[derive(Clone, Default)]
struct GroupChanges {
    marked: Ids,
    /// The cursor before the step's first jump and after its last.
    jump: Option<(Id, Id)>,
    holds: bool,
    holds_pending: bool,
}

impl Playground {
    /// What the last step did, in each group that it touched.
    pub fn transitions(&self) -> Vec<Transitions> {
        let mut all = Vec::new();
        for (key, changes) in sort_events(self.last_events()).iter() {
            let Some(stream) = self.recorded_stream(key) else { continue };
            let removed = Ids::removed_from(key, self.last_events());
            let is_stored = |id: &Id| stream.stream.entries().get(id).is_some();
            let kept = changes.finished.iter().filter(is_stored).count() as u32;
            for (name, _, ledger) in stream.groups() {
                let own = changes.groups.get(name).cloned().unwrap_or_default();
                let mut moves = Moves { stream: &stream, ledger, list: Vec::new() };
                changes.added.iter().for_each(|id| moves.add_new_entry(id));
                own.jump
                    .into_iter()
                    .for_each(|(before, after)| moves.add_jump(before, after, self));
                let cursor_before = own.jump.map_or(ledger.cursor, |(before, _)| before);
                own.marked.iter().for_each(|id| moves.add_marks(id, cursor_before, self));
                moves.add_removed(&removed, self);
                if !moves.list.is_empty() || own.holds || !removed.is_empty() {
                    let (key, group, deleted) = (key.clone(), name.clone(), removed.len() as u32);
                    all.push(Transitions {
                        key,
                        group,
                        moves: moves.list,
                        deleted,
                        kept,
                        holds: own.holds,
                        holds_pending: own.holds_pending,
                    });
                }
            }
        }
        all
    }
}

fn sort_events(events: &[Event]) -> NameMap<StreamChanges> {
    let mut streams = NameMap::<StreamChanges>::default();
    for event in events {
        match event {
            Event::Entry { key, id, reason } => {
                let changes = streams.get_or_default(key);
                if *reason == EntryReason::Added {
                    changes.added.insert(*id);
                }
            }
            Event::Pending { key, group, id, .. } | Event::NoAck { key, group, id, .. } => {
                let changes = streams.get_or_default(key);
                changes.groups.get_or_default(group).marked.insert(*id);
                if matches!(event, Event::Pending { reason: PendingReason::Acknowledged, .. }) {
                    changes.finished.insert(*id);
                }
            }
            Event::Group {
                key,
                group,
                before: Some(before),
                after: Some(after),
                reason: GroupReason::Moved,
                ..
            } => {
                let jump = &mut streams.get_or_default(key).groups.get_or_default(group).jump;
                jump.get_or_insert((*before, *after)).1 = *after;
            }
            Event::Unchanged {
                key,
                group: Some(group),
                id: Some(id),
                reason: reason @ (Why::HeldPending { .. } | Why::HeldUnread { .. }),
            } => {
                let changes = streams.get_or_default(key);
                changes.finished.insert(*id);
                let own = changes.groups.get_or_default(group);
                own.holds = true;
                own.holds_pending |= matches!(reason, Why::HeldPending { .. });
            }
            _ => {}
        }
    }
    streams
}

/// The moves in one group, as they are gathered.
struct Moves<'a> {
    stream: &'a RecordedStream<'a>,
    ledger: &'a GroupLedger,
    list: Vec<Move>,
}

impl Moves<'_> {
    fn add(&mut self, from: Option<Standing>, to: Standing, cause: Cause, first: Id, count: usize) {
        let count = count as u32;
        match self.list.iter_mut().find(|way| (way.from, way.to, way.cause) == (from, to, cause)) {
            Some(way) => way.count += count,
            None if count > 0 => self.list.push(Move { from, to, cause, count, first }),
            None => {}
        }
    }

    fn row(&self, id: Id) -> Option<Row> {
        self.stream.ledger.rows.get(&id).copied()
    }

    fn add_new_entry(&mut self, id: Id) {
        let Some(row) = self.row(id) else { return };
        // A group whose last delivered ID lies in the future skips what is added.
        let is_skipped = id <= self.ledger.jumped_to(row.added.jumps);
        let to = if is_skipped { Standing::Skipped } else { Standing::Unread };
        self.add(None, to, Cause::Other(OtherCause::Added), id, 1);
    }

    fn add_marks(&mut self, id: Id, cursor_before: Id, playground: &Playground) {
        let Some(row) = self.row(id) else { return };
        let mut marks = self.ledger.marks_of(id).peekable();
        let mut newest_first = Vec::new();
        while let Some(mark) = marks.next_if(|mark| playground.is_last_step(mark.when)) {
            let is_read = matches!(
                mark.cause,
                Cause::Record(PendingReason::Delivered) | Cause::Other(OtherCause::NoAck)
            );
            let cursor = if is_read { Id::MIN } else { cursor_before };
            let from = self.ledger.standing_after(
                marks.peek().copied(),
                id,
                &Row { gone: None, ..row },
                cursor,
            );
            // An entry that leaves the PEL ahead of the cursor is unread again.
            let to = match newest_first.is_empty() {
                true => self.ledger.standing(id, &row),
                false => mark.standing,
            };
            newest_first.push((from, to, mark.cause));
        }
        for (from, to, cause) in newest_first.into_iter().rev() {
            self.add(Some(from), to, cause, id, 1);
        }
    }

    /// The entries between two places of the cursor become unread, or cease to be.
    fn add_jump(&mut self, before: Id, after: Id, playground: &Playground) {
        let (low, high, entries) =
            (before.min(after), before.max(after), self.stream.stream.entries());
        let ledger = self.ledger;
        let mut add = |behind, first, count| {
            let (from, to) = if after < before {
                (behind, Standing::Unread)
            } else {
                (Standing::Unread, behind)
            };
            self.add(Some(from), to, Cause::Other(OtherCause::CursorMoved), first, count);
        };
        let mut unmarked = entries.count_through(&high) - entries.count_through(&low);
        let marked = ledger.last_marks_after(low).take_while(|(id, _)| *id <= high);
        for (id, mark) in marked.filter(|(id, _)| entries.get(id).is_some()) {
            unmarked -= 1;
            if !mark.standing.is_in_pel() && !playground.is_last_step(mark.when) {
                add(mark.standing, id, 1);
            }
        }
        let mut between = entries.iter_from(entries.count_through(&low)).map(|(id, _)| *id);
        if unmarked > 0
            && let Some(first) = between.find(|id| ledger.last_mark(*id).is_none())
        {
            add(Standing::Skipped, first, unmarked);
        }
    }

    fn add_removed(&mut self, removed: &Ids, playground: &Playground) {
        let missed = removed.missed_by(self.stream.ledger, self.ledger);
        let cause = Cause::Other(OtherCause::Deleted);
        self.add(Some(Standing::Unread), Standing::Missed, cause, missed.first(), missed.len());
        // After a rewind, a finished entry counts as unread for as long as it is in the stream.
        let ledger = self.ledger;
        let from = ledger.cursor.max(removed.first().previous().unwrap_or_default());
        for (id, mark) in ledger.last_marks_after(from).take_while(|(id, _)| *id <= removed.last())
        {
            if removed.contains(id)
                && !mark.standing.is_in_pel()
                && !playground.is_last_step(mark.when)
            {
                self.add(Some(Standing::Unread), mark.standing, cause, id, 1);
            }
        }
    }
}

//! A stream with its groups, their pending entries and their consumers.

use pelscope_redis::event::MAX_DELIVERIES;
use pelscope_redis::{Bytes, Event, Group, Id, Stream, cli};

use super::{
    Cell, ConsumerRow, EntryRow, GROUPS_SHOWN, GroupView, PendingRow, Standing, StreamView, Tally,
    Window,
};
use crate::base::phrases::{shorten, spell_words};
use crate::history::Playground;
use crate::history::ledger::{GroupLedger, StreamLedger, When};

const FIELD_BYTES: usize = 200;
/// A table scrolls to a row that one of the step's first events is about.
const EVENTS_FOR_FOCUS: usize = 1000;

/// A stream as Redis has it and as the ledger remembers it.
pub(super) struct RecordedStream<'a> {
    pub stream: &'a Stream,
    pub ledger: &'a StreamLedger,
}

impl<'a> RecordedStream<'a> {
    pub fn groups(
        &self,
    ) -> impl Iterator<Item = (&'a Bytes, &'a Group, &'a GroupLedger)> + use<'a> {
        let pairs = self.stream.groups().iter().zip(self.ledger.groups.iter());
        pairs.take(GROUPS_SHOWN).map(|((name, group), (_, ledger))| (name, group, ledger))
    }

    pub fn tally(&self, group: &Group, ledger: &GroupLedger) -> Tally {
        let entries = self.stream.entries();
        let mut tally = Tally {
            unread: (entries.len() - entries.count_through(&group.cursor())) as u32,
            pending: ledger.count(Standing::Pending),
            released: ledger.count(Standing::Released),
            dangling: ledger.count(Standing::Dangling),
            acknowledged: ledger.count(Standing::Acknowledged),
            no_ack: ledger.count(Standing::NoAck),
            dropped: ledger.count(Standing::Dropped),
        };
        // After a rewind, an entry past the cursor has been counted both as unread and by its mark.
        let mut stored = entries.iter_from(entries.count_through(&group.cursor())).peekable();
        for (id, mark) in ledger.last_marks_after(group.cursor()) {
            while stored.next_if(|entry| entry.0 < id).is_some() {}
            match mark.standing {
                _ if stored.peek().is_none_or(|entry| entry.0 != id) => {}
                Standing::Acknowledged => tally.acknowledged -= 1,
                Standing::NoAck => tally.no_ack -= 1,
                Standing::Dropped => tally.dropped -= 1,
                _ => tally.unread -= 1,
            }
        }
        tally
    }
}

impl Playground {
    pub(super) fn recorded_stream(&self, key: &[u8]) -> Option<RecordedStream<'_>> {
        Some(RecordedStream {
            stream: self.server().stream(key)?,
            ledger: self.world().ledger.stream(key)?,
        })
    }

    /// The events of the step that led to the position.
    pub(super) fn last_events(&self) -> &[Event] {
        self.outcome().map_or(&[], |outcome| &outcome.events)
    }

    /// Whether it happened in the last step. The end of a load did not happen at all.
    pub(super) fn is_last_step(&self, when: When) -> bool {
        when.position.get() as usize == self.position() && !self.last_events().is_empty()
    }

    fn touched(&self, ledger: &GroupLedger, id: Id) -> bool {
        ledger.last_mark(id).is_some_and(|mark| self.is_last_step(mark.when))
    }

    /// The first entries of a stream that the last step changed, each with the group if there is one.
    fn first_changed(&self, stream: &[u8]) -> Vec<(Option<&Bytes>, Id)> {
        let changed =
            self.last_events().iter().take(EVENTS_FOR_FOCUS).filter_map(|event| match event {
                Event::Entry { key, id, .. } if **key == *stream => Some((None, *id)),
                Event::Pending { key, group, id, .. } | Event::NoAck { key, group, id, .. }
                    if **key == *stream =>
                {
                    Some((Some(group), *id))
                }
                _ => None,
            });
        changed.collect()
    }

    /// Where an entry stands in a group, if there is such a group and has been such an entry.
    pub fn standing(&self, key: &[u8], group: &[u8], id: Id) -> Option<Standing> {
        self.world().standing(key, group, id)
    }

    /// The stream at `key`, if that is one.
    pub fn stream(&self, key: &[u8]) -> Option<StreamView> {
        let recorded = self.recorded_stream(key)?;
        let entries = recorded.stream.entries();
        let changed = self.first_changed(key);
        let group_view = |(name, group, ledger): (&Bytes, &Group, &GroupLedger)| GroupView {
            name: name.clone(),
            cursor: group.cursor(),
            lag: recorded.stream.lag(group).map(|lag| lag.to_string()),
            records: group.pending().len() as u32,
            focus: changed
                .iter()
                .filter(|(own, _)| *own == Some(name))
                .find_map(|(_, id)| Some(group.pending().rank(id).ok()? as u32)),
            consumers: group.consumers().len() as u32,
            tally: recorded.tally(group, ledger),
        };
        Some(StreamView {
            key: key.into(),
            length: entries.len() as u32,
            rows: recorded.ledger.rows.len() as u32,
            focus: changed.first().map(|(_, id)| recorded.ledger.rows.count_below(id) as u32),
            groups: recorded.groups().map(group_view).collect(),
            group_count: recorded.stream.groups().len() as u32,
        })
    }

    /// A stream's entries, deleted ones included.
    pub fn rows(&self, key: &[u8], window: Window) -> Option<Vec<EntryRow>> {
        let recorded = self.recorded_stream(key)?;
        let rows = recorded.ledger.rows.iter_from(window.offset).take(window.limit);
        let rows = rows.map(|&(id, row)| {
            let cell = |(_, group, ledger): (_, &Group, &GroupLedger)| Cell {
                standing: ledger.standing(id, &row),
                owner: group.pending().get(&id).and_then(|pending| pending.record().owner.clone()),
                place: place(group, id),
                last_delivered: group.cursor() == id,
                touched: self.touched(ledger, id),
            };
            EntryRow {
                id,
                fields: recorded
                    .stream
                    .entries()
                    .get(&id)
                    .map(|fields| spell_words(fields.iter(), FIELD_BYTES)),
                touched: self.is_last_step(row.gone.unwrap_or(row.added)),
                cells: recorded.groups().map(cell).collect(),
            }
        });
        Some(rows.collect())
    }

    /// An entry's names and values, in turn, as labels. They are cut after about `most` bytes.
    pub fn fields(&self, key: &[u8], id: Id, mut most: usize) -> Option<Vec<String>> {
        let mut words = Vec::new();
        for word in self.server().stream(key)?.entries().get(&id)?.iter() {
            words.push(shorten(word, most, cli::label));
            let Some(rest) = most.checked_sub(word.len() + 1) else { break };
            most = rest;
        }
        Some(words)
    }

    /// A group's Pending Entries List, by ID.
    pub fn pending(&self, key: &[u8], group: &[u8], window: Window) -> Option<Vec<PendingRow>> {
        let recorded = self.recorded_stream(key)?;
        let (group, ledger) =
            (recorded.stream.groups().get(group)?, recorded.ledger.groups.get(group)?);
        let rows = group.pending().iter_from(window.offset).take(window.limit);
        let rows = rows.map(|(id, pending)| {
            let record = pending.record();
            PendingRow {
                id: *id,
                owner: record.owner.clone(),
                idle: record.owner.as_ref().map(|_| self.since(record.delivered_at)),
                deliveries: record.deliveries.to_string(),
                maxed: record.deliveries == MAX_DELIVERIES,
                dangling: recorded.stream.entries().get(id).is_none(),
                place: place(group, *id),
                touched: self.touched(ledger, *id),
            }
        });
        Some(rows.collect())
    }

    /// A group's consumers, by name.
    pub fn consumers(&self, key: &[u8], group: &[u8], window: Window) -> Option<Vec<ConsumerRow>> {
        let consumers = self.server().stream(key)?.groups().get(group)?.consumers();
        let rows = consumers.iter_from(window.offset).take(window.limit);
        let rows = rows.map(|(name, consumer)| ConsumerRow {
            name: name.clone(),
            pending: consumer.pending().len() as u32,
            idle: self.since(consumer.seen_at()),
            inactive: consumer.active_at().map(|time| self.since(time)),
        });
        Some(rows.collect())
    }

    fn since(&self, time: u64) -> f64 {
        self.server().now().saturating_sub(time) as f64
    }
}

fn place(group: &Group, id: Id) -> Option<u32> {
    group.released_before(id).map(|place| place as u32 + 1)
}

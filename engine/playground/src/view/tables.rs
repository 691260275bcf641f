//! A stream with its groups, their pending entries and their consumers.

use pelscope_redis::event::MAX_DELIVERIES;
use pelscope_redis::{Bytes, Group, Id, Stream, WordIter, cli};

use super::{
    Cause, Cell, ConsumerRow, EntryRow, GROUPS_SHOWN, GroupView, Move, OtherCause, PendingRow,
    Standing, StreamView, Tally, Transitions, Window,
};
use crate::Playground;
use crate::ledger::{GroupLedger, StreamLedger};
use crate::phrases::shorten;

const FIELD_BYTES: usize = 200;

/// A stream as Redis has it and as the ledger remembers it.
pub(super) struct Both<'a> {
    pub stream: &'a Stream,
    pub ledger: &'a StreamLedger,
}

impl<'a> Both<'a> {
    pub fn groups(
        &self,
    ) -> impl Iterator<Item = (&'a Bytes, &'a Group, &'a GroupLedger)> + use<'a> {
        let pairs = self.stream.groups().iter().zip(self.ledger.groups.iter());
        pairs.take(GROUPS_SHOWN).map(|((name, group), (_, ledger))| (name, group, ledger))
    }
}

impl Playground {
    pub(super) fn both(&self, key: &[u8]) -> Option<Both<'_>> {
        Some(Both { stream: self.server().stream(key)?, ledger: self.world().ledger.stream(key)? })
    }

    fn lit(&self) -> u32 {
        self.world().ledger.lit()
    }

    fn touched(&self, ledger: &GroupLedger, id: Id) -> bool {
        ledger.last_mark(id).is_some_and(|mark| mark.when.position == self.lit())
    }

    /// Where an entry stands in a group, if there is such a group and has been such an entry.
    pub fn standing(&self, key: &[u8], group: &[u8], id: Id) -> Option<Standing> {
        self.world().standing(key, group, id)
    }

    pub fn stream(&self, key: &[u8]) -> Option<StreamView> {
        let both = self.both(key)?;
        let entries = both.stream.entries();
        let group_view = |(name, group, ledger): (&Bytes, &Group, &GroupLedger)| GroupView {
            name: name.clone(),
            cursor: group.cursor(),
            lag: both.stream.lag(group).map(|lag| lag.to_string()),
            records: group.pending().len() as u32,
            focus: ledger
                .moves(self.lit())
                .iter()
                .find_map(|way| Some(group.pending().rank(&way.first).ok()? as u32)),
            consumers: group.consumers().len() as u32,
            tally: Tally {
                unread: (entries.len() - entries.count_through(&group.cursor())) as u32,
                pending: ledger.count(Standing::Pending),
                released: ledger.count(Standing::Released),
                dangling: ledger.count(Standing::Dangling),
                acknowledged: ledger.count(Standing::Acknowledged),
                no_ack: ledger.count(Standing::NoAck),
                dropped: ledger.count(Standing::Dropped),
            },
        };
        let first_touched = both.ledger.activity(self.lit()).and_then(|activity| activity.first);
        Some(StreamView {
            key: key.into(),
            length: entries.len() as u32,
            rows: both.ledger.rows.len() as u32,
            focus: first_touched.map(|id| both.ledger.rows.count_below(&id) as u32),
            groups: both.groups().map(group_view).collect(),
            group_count: both.stream.groups().len() as u32,
        })
    }

    pub fn rows(&self, key: &[u8], window: Window) -> Option<Vec<EntryRow>> {
        let both = self.both(key)?;
        let rows = both.ledger.rows.iter_from(window.offset).take(window.limit);
        let rows = rows.map(|&(id, row)| {
            let cell = |(_, group, ledger): (_, &Group, &GroupLedger)| Cell {
                standing: ledger.standing(id, row.is_live()),
                owner: group.pending().get(&id).and_then(|pending| pending.record().owner.clone()),
                place: place(group, id),
                last_delivered: group.cursor() == id,
                touched: self.touched(ledger, id),
            };
            EntryRow {
                id,
                fields: both.stream.entries().get(&id).map(|fields| spell_fields(fields.iter())),
                touched: [row.added, row.gone].iter().any(|when| when.position == self.lit()),
                cells: both.groups().map(cell).collect(),
            }
        });
        Some(rows.collect())
    }

    pub fn pending(&self, key: &[u8], group: &[u8], window: Window) -> Option<Vec<PendingRow>> {
        let both = self.both(key)?;
        let (group, ledger) = (both.stream.groups().get(group)?, both.ledger.groups.get(group)?);
        let rows = group.pending().iter_from(window.offset).take(window.limit);
        let rows = rows.map(|(id, pending)| {
            let record = pending.record();
            PendingRow {
                id: *id,
                owner: record.owner.clone(),
                idle: record.owner.as_ref().map(|_| self.since(record.delivered_at)),
                deliveries: record.deliveries.to_string(),
                maxed: record.deliveries == MAX_DELIVERIES,
                dangling: both.stream.entries().get(id).is_none(),
                place: place(group, *id),
                touched: self.touched(ledger, *id),
            }
        });
        Some(rows.collect())
    }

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

    /// What the last step did, in each group that it touched.
    pub fn transitions(&self) -> Vec<Transitions> {
        let mut all = Vec::new();
        for key in self.world().ledger.touched() {
            let Some(both) = self.both(key) else { continue };
            let Some(activity) = both.ledger.activity(self.lit()) else { continue };
            let added = activity.added.map(|(first, count)| Move {
                from: None,
                to: Standing::Unread,
                cause: Cause::Other(OtherCause::Added),
                count,
                first,
            });
            for (name, group, ledger) in both.groups() {
                let mut moves = ledger.moves(self.lit()).to_vec();
                // A group whose last delivered ID lies in the future skips what is added.
                let skips = |way: &Move| {
                    way.first <= group.cursor() && ledger.last_mark(way.first).is_none()
                };
                if let Some(way) = added.clone() {
                    moves.insert(
                        0,
                        if skips(&way) { Move { to: Standing::Skipped, ..way } } else { way },
                    );
                }
                let (deleted, kept, holds) =
                    (activity.deleted, activity.kept, ledger.held_at == self.lit());
                if !moves.is_empty() || holds || deleted > 0 {
                    all.push(Transitions {
                        key: key.clone(),
                        group: name.clone(),
                        moves,
                        deleted,
                        kept,
                        holds,
                    });
                }
            }
        }
        all
    }

    fn since(&self, time: u64) -> f64 {
        self.server().now().saturating_sub(time) as f64
    }
}

fn place(group: &Group, id: Id) -> Option<u32> {
    group.place_in_line(id).map(|place| place as u32 + 1)
}

fn spell_fields(words: WordIter<'_>) -> String {
    let mut text = String::new();
    for word in words {
        text.push_str(if text.is_empty() { "" } else { " " });
        if text.len() > FIELD_BYTES {
            return text + "…";
        }
        text.push_str(&shorten(word, FIELD_BYTES, cli::quote_if_needed));
    }
    text
}

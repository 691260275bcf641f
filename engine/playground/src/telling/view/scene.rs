//! A stream as cards in piles: a few cards of each pile, and always those that just moved.

use pelscope_redis::event::{Record, Why};
use pelscope_redis::{Bytes, Event, Group, Id, cli};
use serde::Serialize;

use super::tables::RecordedStream;
use super::{Cause, Standing, Window};
use crate::base::phrases::shorten;
use crate::history::Playground;
use crate::history::ledger::GroupLedger;

const LANES: usize = 4;
const CONSUMERS: usize = 4;
/// A pile of more shows one card fewer, which leaves room for a count of the rest.
const CARDS_IN_PILE: usize = 4;
/// A pile of more, and any in a group with too many consumers to show, shows only what just moved.
const LONG_PILE: usize = 20;
const MOVED_CARDS: usize = 2;
const TEXT_BYTES: usize = 24;
/// How many events, waiting clients or entries are looked through to find something to show.
const SEARCHED: usize = 500;

/// A stream and its groups, as cards.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Scene {
    /// The stream's entries in the window, deleted ones included.
    pub cards: Vec<Card>,
    /// A few groups, by name. Those that the last step touched are chosen first.
    pub lanes: Vec<Lane>,
    /// The first few clients that wait in an XREAD.
    pub readers: Vec<Bytes>,
}

/// One group's piles.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Lane {
    /// The group's name.
    pub group: Bytes,
    /// How many of the stream's rows lie at or before its last delivered ID.
    pub passed: u32,
    /// A pile for each of a few consumers, by name, and then the released, finished and lost piles.
    pub piles: Vec<Pile>,
}

/// Where a card can lie in a group.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum PileKind {
    /// With one consumer.
    Held,
    /// In the PEL, with no owner.
    Released,
    /// Acknowledged, or read with NOACK.
    Finished,
    /// Dropped unfinished, or deleted before it was delivered.
    Lost,
}

/// The entries in one place.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Pile {
    /// Which place it is.
    pub kind: PileKind,
    /// The consumer that holds it.
    pub consumer: Option<Bytes>,
    /// That consumer is blocked in a read.
    pub waiting: bool,
    /// How many entries it has. A long stream's lost pile may have more, after XGROUP SETID.
    pub total: u32,
    /// A few of them, by ID.
    pub cards: Vec<Card>,
    /// A few entries that the last step took from it.
    pub left: Vec<Id>,
}

/// One entry, in the stream or in a group.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Card {
    /// Its ID.
    pub id: Id,
    /// The start of its first value; absent once it is deleted.
    pub text: Option<String>,
    /// Where it stands in the group.
    pub standing: Option<Standing>,
    /// What last changed it in the group.
    pub cause: Option<Cause>,
    /// The last step changed it.
    pub moved: bool,
    /// ACKED has just spared it from deletion: for this group's sake or, in the stream, for any.
    pub spared: bool,
    /// Its delivery count, while it is in the PEL.
    pub deliveries: Option<String>,
    /// Its delivery count before the last step, if that step changed its record.
    pub deliveries_before: Option<String>,
    /// The time since its delivery, while a consumer holds it.
    pub idle: Option<f64>,
}

/// Something that the last step did to an entry in a group.
struct Touch<'a> {
    group: &'a Bytes,
    id: Id,
    /// The record that it changed.
    before: Option<&'a Record>,
    spared: bool,
}

impl Playground {
    /// The stream at `key`, with the rows of `window` as its cards.
    pub fn scene(&self, key: &[u8], window: Window) -> Option<Scene> {
        let recorded = &self.recorded_stream(key)?;
        let touches = &touches(key, self.last_events());
        let rows = recorded.ledger.rows.iter_from(window.offset).take(window.limit);
        let cards = rows.map(|&(id, row)| Card {
            moved: self.is_last_step(row.gone.unwrap_or(row.added)),
            spared: touches.iter().any(|touch| touch.spared && touch.id == id),
            ..plain_card(recorded, id)
        });
        let cards: Vec<_> = cards.collect();

        let (mut readers, mut waiting) = (Vec::new(), Vec::new());
        for (client, wait) in self.server().waiting_on(recorded.stream.key()).take(SEARCHED) {
            match wait.member() {
                Some(member) => waiting.push(member),
                None if readers.len() < CONSUMERS => readers.push(client.clone()),
                None => {}
            }
        }

        let touched = touches.iter().map(|touch| touch.group);
        let shown = choose(LANES, &mut touched.chain(recorded.groups().map(|(name, ..)| name)));
        let groups = recorded.groups().filter(|(name, ..)| shown.contains(name));
        let lanes = groups.map(|(name, group, ledger)| {
            let touches = touches.iter().filter(|touch| touch.group == name).collect();
            let waiting = waiting.iter().filter(|it| it.0 == *name).map(|it| &it.1).collect();
            Dealer { playground: self, recorded, group, ledger, touches, waiting }.lane(&cards)
        });
        Some(Scene { lanes: lanes.collect(), cards, readers })
    }
}

fn touches<'a>(stream: &[u8], events: &'a [Event]) -> Vec<Touch<'a>> {
    let touches = events.iter().take(SEARCHED).filter_map(|event| {
        let (key, group, id, before, spared) = match event {
            Event::Pending { key, group, id, before, .. } => {
                (key, group, id, before.as_ref(), false)
            }
            Event::NoAck { key, group, id, .. } => (key, group, id, None, false),
            Event::Unchanged {
                key,
                group: Some(group),
                id: Some(id),
                reason: Why::HeldPending { absent: false } | Why::HeldUnread { absent: false },
            } => (key, group, id, None, true),
            _ => return None,
        };
        (**key == *stream).then_some(Touch { group, id: *id, before, spared })
    });
    touches.collect()
}

/// The first `most` different items, in ascending order.
fn choose<T: Ord>(most: usize, items: &mut dyn Iterator<Item = T>) -> Vec<T> {
    let mut chosen = Vec::new();
    while chosen.len() < most
        && let Some(item) = items.next()
    {
        if let Err(place) = chosen.binary_search(&item) {
            chosen.insert(place, item);
        }
    }
    chosen
}

fn plain_card(recorded: &RecordedStream<'_>, id: Id) -> Card {
    let value = recorded.stream.entries().get(&id).and_then(|fields| fields.iter().nth(1));
    Card { id, text: value.map(|value| shorten(value, TEXT_BYTES, cli::label)), ..Card::default() }
}

/// A pile's kind, with its consumer.
type Place<'a> = (PileKind, Option<&'a Bytes>);

fn place_of(record: &Record) -> Place<'_> {
    let owner = record.owner.as_ref();
    (if owner.is_some() { PileKind::Held } else { PileKind::Released }, owner)
}

/// Deals one group's entries into its piles.
struct Dealer<'a> {
    playground: &'a Playground,
    recorded: &'a RecordedStream<'a>,
    group: &'a Group,
    ledger: &'a GroupLedger,
    touches: Vec<&'a Touch<'a>>,
    /// The consumers that are blocked.
    waiting: Vec<&'a Bytes>,
}

impl Dealer<'_> {
    fn lane(&self, window: &[Card]) -> Lane {
        let (group, rows) = (self.group, &self.recorded.ledger.rows);
        let mut piles = Vec::new();
        for name in self.consumers() {
            let Some(consumer) = group.consumers().get(name) else { continue };
            let (total, ids) = (consumer.pending().len(), consumer.pending().iter());
            piles.push(self.pile((PileKind::Held, Some(name)), total, &mut ids.map(|it| it.0)));
        }

        let with_data = group.claim_queue().take(group.released_with_data());
        let mut released = with_data.chain(group.dangling_queue()).map(|(id, _)| id);
        piles.push(self.pile((PileKind::Released, None), group.released(), &mut released));

        // Nothing indexes the other two piles, so their cards are sought near the cursor.
        let passed = rows.count_through(&group.cursor());
        let ranks = (0..passed).rev().take(SEARCHED).chain(passed..passed + SEARCHED);
        let near = ranks.filter_map(|rank| Some(rows.at(rank)?.0));
        let near = window.iter().rev().map(|card| card.id).chain(near);
        let tally = self.recorded.tally(group, self.ledger);
        let finished = (tally.acknowledged + tally.no_ack) as usize;
        piles.push(self.pile((PileKind::Finished, None), finished, &mut near.clone()));
        let lost = tally.dropped as usize + self.count_missed(finished + tally.dropped as usize);
        piles.push(self.pile((PileKind::Lost, None), lost, &mut near.clone()));
        Lane { group: group.name().clone(), passed: passed as u32, piles }
    }

    /// Those that the last step was about, then those that wait, then the first by name.
    fn consumers(&self) -> Vec<&Bytes> {
        let records = self.touches.iter().flat_map(|it| [it.before, self.group.record(it.id)]);
        let touched = records.filter_map(|record| record?.owner.as_ref());
        let others = self.group.consumers().iter().map(|(name, _)| name);
        choose(CONSUMERS, &mut touched.chain(self.waiting.iter().copied()).chain(others))
    }

    /// The entries that were deleted before the group got them. `settled` have left the PEL.
    fn count_missed(&self, settled: usize) -> usize {
        let (rows, entries) = (&self.recorded.ledger.rows, self.recorded.stream.entries());
        if rows.len() <= SEARCHED {
            let is_missed = |id, row| self.ledger.standing(id, row) == Standing::Missed;
            return rows.iter().filter(|(id, row)| is_missed(*id, row)).count();
        }
        // Past the place where the cursor was put, an entry is unread, delivered or missed.
        let start = self.ledger.jumped_to(0).max(self.ledger.jumped_to(u32::MAX));
        let unread = entries.len() - entries.count_through(&self.group.cursor().max(start));
        let delivered = settled + self.group.pending().len();
        (rows.len() - rows.count_through(&start)).saturating_sub(unread + delivered)
    }

    /// The entries that just came to `place`, and then those of `candidates` that lie there.
    fn pile(
        &self,
        place: Place<'_>,
        total: usize,
        candidates: &mut dyn Iterator<Item = Id>,
    ) -> Pile {
        let is_here = |id: &Id| self.place(*id) == Some(place);
        let is_crowded = place.1.is_some() && self.group.consumers().len() > CONSUMERS;
        let (most, searched) = match total {
            _ if is_crowded || total > LONG_PILE => (MOVED_CARDS, 0),
            ..=CARDS_IN_PILE => (total, usize::MAX),
            _ => (CARDS_IN_PILE - 1, usize::MAX),
        };
        let touched = self.touches.iter().map(|touch| touch.id);
        let cards = choose(most, &mut touched.chain(candidates.take(searched)).filter(is_here));
        let were_here = self.touches.iter().filter(|it| it.before.map(place_of) == Some(place));
        let mut left = were_here.map(|touch| touch.id).filter(|id| !is_here(id));
        Pile {
            kind: place.0,
            consumer: place.1.cloned(),
            waiting: place.1.is_some_and(|name| self.waiting.contains(&name)),
            total: total as u32,
            cards: cards.into_iter().map(|id| self.card(id)).collect(),
            left: choose(MOVED_CARDS, &mut left),
        }
    }

    fn standing(&self, id: Id) -> Option<Standing> {
        Some(self.ledger.standing(id, self.recorded.ledger.rows.get(&id)?))
    }

    fn place(&self, id: Id) -> Option<Place<'_>> {
        match self.standing(id)? {
            Standing::Acknowledged | Standing::NoAck => Some((PileKind::Finished, None)),
            Standing::Dropped | Standing::Missed => Some((PileKind::Lost, None)),
            _ => self.group.record(id).map(place_of),
        }
    }

    fn card(&self, id: Id) -> Card {
        let (record, mark) = (self.group.record(id), self.ledger.last_mark(id));
        let gone = self.recorded.ledger.rows.get(&id).and_then(|row| row.gone);
        let changed = mark.map(|mark| mark.when).or(gone);
        let mut touches = self.touches.iter().filter(|touch| touch.id == id);
        let count = |record: &Record| record.deliveries.to_string();
        let now = self.playground.server().now();
        Card {
            standing: self.standing(id),
            cause: mark.map(|mark| mark.cause),
            moved: changed.is_some_and(|when| self.playground.is_last_step(when)),
            spared: touches.clone().any(|touch| touch.spared),
            deliveries: record.map(count),
            deliveries_before: touches.find(|it| !it.spared).and_then(|it| it.before).map(count),
            idle: record.filter(|it| it.owner.is_some()).map(|it| it.idle(now) as f64),
            ..plain_card(self.recorded, id)
        }
    }
}

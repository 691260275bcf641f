//! From a snapshot to the least state that fits it, with a gap for each thing that it leaves open.

use std::collections::BTreeMap;
use std::ops::Bound::{Excluded, Unbounded};

use pelscope_redis::event::Record;
use pelscope_redis::{Bytes, Capability, Id};

use super::LoadError;
use super::snapshot::{GroupInfo, Snapshot, StreamInfo};
use super::state::{ConsumerState, DEFAULT_IDMP, GroupState, Payload, StreamState};
use crate::history::{Gap, GapKind, Start};

/// The most that XCFGSET takes for each of its settings.
const MOST_IDMP: [u64; 2] = [86_400, 10_000];

struct Assumptions<'a> {
    snapshot: &'a Snapshot,
    key: &'a Bytes,
    start: Start,
    entries: BTreeMap<Id, Payload>,
    gaps: Vec<Gap>,
}

/// The state at the time `start.now`. Whatever it returns, `plan` can build.
pub fn state(
    snapshot: &Snapshot,
    key: &Bytes,
    start: Start,
) -> Result<(StreamState, Vec<Gap>), LoadError> {
    let entries = snapshot.entries.clone();
    let mut assumed = Assumptions { snapshot, key, start, entries, gaps: Vec::new() };
    assumed.add_pending_entries();
    assumed.note_stream_gaps();
    let mut groups = BTreeMap::new();
    for (name, group) in &snapshot.groups {
        groups.insert(name.clone(), assumed.group(name, group));
    }
    let Assumptions { entries, gaps, .. } = assumed;

    let info = snapshot.info.as_ref();
    let counters = info.and_then(|info| info.counters);
    let top = entries.keys().next_back().copied().unwrap_or_default();
    let cursors = groups.values().map(|group| group.last_delivered);
    let read_and_unread =
        |group: &GroupInfo| Some(group.entries_read?.saturating_add(group.lag.unwrap_or(0)));
    let least_added = info.map(|info| info.length);
    let least_added = least_added.max(snapshot.groups.values().filter_map(read_and_unread).max());
    let added = counters.map(|(added, _)| added).or(least_added).unwrap_or(0);
    let idmp = info.and_then(|info| info.idmp);
    let state = StreamState {
        last_id: info.map_or_else(|| cursors.fold(top, Id::max), |info| info.last_id.max(top)),
        max_deleted: counters.map_or(Id::MIN, |(_, max_deleted)| max_deleted),
        entries_added: added.clamp(entries.len() as u64, i64::MAX as u64),
        idmp: idmp.filter(|_| start.release.has(Capability::Idempotence)).unwrap_or(DEFAULT_IDMP),
        entries,
        groups,
    };
    if info.is_some_and(|info| info.length > added) || !is_possible(&state) {
        return Err(LoadError::Inconsistent);
    }
    let has_released = state.records().any(|(_, record)| record.owner.is_none());
    if has_released && !start.release.has(Capability::Nack) {
        return Err(LoadError::NoRelease(start.release));
    }
    Ok((state, gaps))
}

fn is_possible(state: &StreamState) -> bool {
    state.max_deleted <= state.last_id
        && !state.entries.contains_key(&Id::MIN)
        && state.records().all(|(id, _)| *id != Id::MIN)
        && state.idmp.iter().zip(MOST_IDMP).all(|(value, most)| (1..=most).contains(value))
}

impl Assumptions<'_> {
    fn gap(&mut self, kind: GapKind, group: &[u8], consumer: Option<&Bytes>, count: u64) {
        let (key, group, consumer) = (self.key.clone(), group.into(), consumer.cloned());
        self.gaps.push(Gap { kind, key, group, consumer, count });
    }

    /// Whether an entry that no reply shows is in the stream, where the replies can tell.
    fn is_stored(&self, id: Id) -> Option<bool> {
        let snapshot = self.snapshot;
        let info = snapshot.info.as_ref()?;
        let has_all = !snapshot.is_capture && snapshot.entries.len() as u64 >= info.length;
        if id > info.last_id {
            return Some(!info.is_full);
        }
        if has_all || id <= snapshot.listed_through || snapshot.gone.contains(&id) {
            return Some(false);
        }
        let (_, max_deleted) = info.counters?;
        (id >= max_deleted).then_some(id > max_deleted)
    }

    fn add_pending_entries(&mut self) {
        let mut guessed = 0;
        for id in self.snapshot.groups.values().flat_map(|group| group.pending.keys()) {
            if !self.entries.contains_key(id) {
                let is_stored = self.is_stored(*id);
                guessed += u64::from(is_stored.is_none());
                if is_stored != Some(false) {
                    self.entries.insert(*id, None);
                }
            }
        }
        if guessed > 0 {
            self.gap(GapKind::Dangling, b"", None, guessed);
        }
    }

    fn note_stream_gaps(&mut self) {
        let snapshot = self.snapshot;
        let info = snapshot.info.as_ref();
        if self.entries.values().any(Option::is_none) {
            self.gap(GapKind::Payloads, b"", None, 0);
        }
        let shown = snapshot.entries.len() as u64;
        if info.is_none_or(|info| info.length > shown) {
            let missing = info.map(|info| info.length.saturating_sub(self.entries.len() as u64));
            let is_guessed = self.gaps.iter().any(|gap| gap.kind == GapKind::Dangling);
            if missing != Some(0) || is_guessed {
                self.gap(GapKind::Entries, b"", None, missing.unwrap_or(0));
            }
        }
        if info.is_none_or(|info| info.counters.is_none()) {
            self.gap(GapKind::Counters, b"", None, 0);
        }
        self.note_missing(GapKind::Groups, b"", snapshot.group_count, snapshot.groups.len());
    }

    /// A gap's count is 0 if the total is unknown.
    fn note_missing(&mut self, kind: GapKind, group: &[u8], total: Option<u64>, loaded: usize) {
        let missing = total.map(|total| total.saturating_sub(loaded as u64));
        if missing != Some(0) {
            self.gap(kind, group, None, missing.unwrap_or(0));
        }
    }

    fn group(&mut self, name: &Bytes, info: &GroupInfo) -> GroupState {
        let now = self.start.now;
        let mut pending = Vec::with_capacity(info.pending.len());
        // For each owner, how many of its records are loaded, and its latest delivery.
        let mut owned = BTreeMap::<&Bytes, (u64, u64)>::new();
        for (id, record) in &info.pending {
            let delivered_at = record.delivered.given(now);
            if let Some(owner) = &record.owner {
                let (count, latest) = owned.entry(owner).or_default();
                (*count, *latest) = (*count + 1, delivered_at.max(*latest));
            }
            let (owner, deliveries) = (record.owner.clone(), record.deliveries);
            pending.push((*id, Record { owner, delivered_at, deliveries }));
        }
        let consumers = self.consumers(name, info, &owned);

        let highest = pending.last().map_or(Id::MIN, |(id, _)| *id);
        let last_delivered = info.last_delivered.unwrap_or(highest);
        let held = info.consumers.values().map(|consumer| consumer.pending_count);
        let held = info.consumer_count.and(held.reduce(|a, b| Some(a?.saturating_add(b?))));
        self.note_missing(
            GapKind::Pending,
            name,
            info.pending_count.or(held.flatten()),
            pending.len(),
        );
        self.note_missing(GapKind::Consumers, name, info.consumer_count, consumers.len());
        self.note_unread(name, info);
        GroupState { last_delivered, entries_read: info.entries_read, consumers, pending }
    }

    fn consumers(
        &mut self,
        group: &Bytes,
        info: &GroupInfo,
        owned: &BTreeMap<&Bytes, (u64, u64)>,
    ) -> BTreeMap<Bytes, ConsumerState> {
        let Start { now, release } = self.start;
        let mut consumers = BTreeMap::new();
        let unlisted = owned.keys().copied().filter(|name| !info.consumers.contains_key(*name));
        for name in info.consumers.keys().chain(unlisted) {
            let consumer = info.consumers.get(name);
            let latest = owned.get(name).map(|(_, latest)| *latest);
            let seen = consumer.and_then(|it| it.seen).map(|time| time.given(now));
            if seen.is_none() {
                self.gap(GapKind::Consumers, group, Some(name), 0);
            }
            let seen = seen.max(latest).unwrap_or(now);
            let active = consumer.and_then(|it| it.active).map(|time| time.given(now).min(seen));
            let active = active.filter(|_| release.has(Capability::ActiveTime));
            let (active, owns_any) = (active.or(latest.and(Some(seen))), latest.is_some());
            consumers.insert(name.clone(), ConsumerState { seen, active, owns_any });

            let held = consumer.and_then(|it| it.pending_count).unwrap_or(0);
            let missing = held.saturating_sub(owned.get(name).map_or(0, |(count, _)| *count));
            if missing > 0 {
                self.gap(GapKind::Pending, group, Some(name), missing);
            }
        }
        consumers
    }

    fn note_unread(&mut self, name: &Bytes, group: &GroupInfo) {
        let snapshot = self.snapshot;
        let Some(cursor) = group.last_delivered else {
            return self.gap(GapKind::Unread, name, None, 0);
        };
        let has_all =
            !snapshot.is_capture && self.gaps.iter().all(|it| it.kind != GapKind::Entries);
        let total = match &snapshot.info {
            _ if group.has_all_unread || has_all => return,
            Some(info) if cursor >= info.last_id || info.length == 0 => return,
            Some(info) if snapshot.entries.keys().next().is_some_and(|first| cursor < *first) => {
                Some(info.length)
            }
            // If the replies are from different moments, the difference must not pass for a loss.
            Some(StreamInfo { counters: Some((added, _)), .. }) => {
                let behind = group.entries_read.map_or(0, |read| added.saturating_sub(read));
                group.lag.map(|lag| lag.max(behind))
            }
            _ => group.lag,
        };
        let loaded = self.entries.range((Excluded(cursor), Unbounded)).count();
        self.note_missing(GapKind::Unread, name, total, loaded);
    }
}

//! What a paste's commands and replies show to have existed before it ran.

use pelscope_redis::commands::{Reading, Role};
use pelscope_redis::{Bytes, Id, Words};

use super::assumed::{AssumedPending, AssumedState, SOME_CONSUMER};
use super::shown::{self, Leaf, LeafKind};
use super::statement::Statement;
use super::text::read_id;
use crate::history::World;
use crate::history::script::read_number;

/// No more entries than this are made up to fit a count.
const MOST_COUNTED: u64 = 1000;

impl AssumedState {
    /// What `statements` need, and do not make for themselves.
    pub(super) fn of(statements: &[Statement], world: &World) -> Self {
        let mut evidence =
            Evidence { state: Self::default(), world, made: Vec::new(), counts: Vec::new() };
        for statement in statements {
            let words: Vec<&[u8]> = statement.words.iter().collect();
            let leaves = statement.shown.as_deref().map(shown::leaves).unwrap_or_default();
            let failed = leaves.first().is_some_and(|leaf| leaf.kind == LeafKind::Error);
            if let Some(reading) =
                Reading::of(&words).filter(|it| it.command.name.starts_with('X') && !failed)
            {
                evidence.gather(&reading, &leaves, statement.commented_id);
            }
        }
        // Last, so that entries which the paste names count too; and each consumer before its group.
        for of_consumer in [true, false] {
            for it in evidence.counts.iter().filter(|it| it.owner.is_some() == of_consumer) {
                evidence.state.fill_pending(&it.key, &it.group, it.owner.as_deref(), it.count);
            }
        }
        evidence.state
    }
}

struct Evidence<'a> {
    state: AssumedState,
    world: &'a World,
    /// What the paste has made so far, each with its stream's key.
    made: Vec<(Bytes, Made)>,
    counts: Vec<PendingCount>,
}

/// How many entries XINFO says that a consumer, or else a whole group, has pending.
struct PendingCount {
    key: Bytes,
    group: Bytes,
    owner: Option<Bytes>,
    count: usize,
}

#[derive(PartialEq)]
enum Made {
    Stream,
    Entry(Id),
    Group(Bytes),
    /// A group's read of new entries: one that it shows, or any if it shows none.
    Delivery(Bytes, Option<Id>),
}

impl Evidence<'_> {
    fn gather(&mut self, reading: &Reading<'_>, leaves: &[Leaf], commented_id: Option<Id>) {
        let Some(mut key) = reading.value(Role::Key) else { return };
        let (name, group) = (reading.command.name, reading.value(Role::Group));
        if let Some(id) = reading.value(Role::NewId) {
            let id = leaves.first().and_then(Leaf::id).or(commented_id).or(Id::from_argument(id));
            self.made.extend(
                [Made::Stream, Made::Entry(id.unwrap_or_default())].map(|it| (key.into(), it)),
            );
            return;
        }
        if name == "XGROUP CREATE" {
            if reading.keyword("MKSTREAM").is_none() {
                self.need_stream(key, 0);
            }
            let group = Made::Group(reading.value(Role::Text).unwrap_or_default().into());
            self.made.extend([Made::Stream, group].map(|it| (key.into(), it)));
            return;
        }
        let is_new_read = reading.value(Role::After) == Some(b">");
        for key in reading.values(Role::Key) {
            match group {
                Some(group) => self.need_group(key, group, None),
                None if name.starts_with("XINFO") => self.need_stream(key, 0),
                None => {}
            }
            if let Some(group) = group.filter(|_| is_new_read && leaves.is_empty()) {
                self.made.push((key.into(), Made::Delivery(group.into(), None)));
            }
        }
        let idle = reading.value(Role::MinIdle).and_then(read_number).unwrap_or(0);
        let reader = reading.value(Role::Consumer).filter(|_| name == "XREADGROUP");
        let row = |id| AssumedPending {
            id,
            owner: reader.unwrap_or(SOME_CONSUMER).into(),
            idle,
            deliveries: 1,
        };
        match name {
            "XLEN" => self.need_length(key, leaves.first()),
            "XPENDING" => return self.pending_reply(key, group.unwrap_or_default(), leaves),
            _ if name.starts_with("XINFO") => self.info_reply(key, group, leaves),
            _ => {}
        }
        for (at, leaf) in leaves.iter().enumerate() {
            key = reading
                .values(Role::Key)
                .find(|key| leaf.markers > 0 && leaf.number == 1 && **key == *leaf.text)
                .unwrap_or(key);
            let fields = fields_after(leaves, at);
            let is_claimed_id = reading.keyword("JUSTID").is_some() && (at > 0 || name == "XCLAIM");
            let Some(id) = leaf.id().filter(|_| is_claimed_id || !fields.is_empty()) else {
                continue;
            };
            self.need_entry(key, id, fields);
            match group {
                Some(group) if is_new_read => {
                    self.need_group(key, group, id.previous());
                    self.made.push((key.into(), Made::Delivery(group.into(), Some(id))));
                }
                Some(group) => self.need_pending(key, group, row(id)),
                None => {}
            }
        }
        let missed = leaves.first().is_some_and(|leaf| matches!(&*leaf.text, b"" | b"0" | b"-1"));
        for id in reading.values(Role::Entry).filter_map(read_id).filter(|_| !missed) {
            match group {
                Some(group) => self.need_pending(key, group, row(id)),
                None => self.need_entry(key, id, Words::default()),
            }
        }
    }

    fn pending_reply(&mut self, key: &[u8], group: &[u8], leaves: &[Leaf]) {
        if let [_, lowest, highest, owners @ ..] = leaves
            && let (Some(lowest), Some(highest)) = (lowest.id(), highest.id())
        {
            // The summary gives each consumer's count, and only the two IDs at the ends.
            let mut rows = Vec::new();
            for pair in owners.chunks_exact(2) {
                for _ in 0..pair[1]
                    .count()
                    .unwrap_or(0)
                    .min(MOST_COUNTED.saturating_sub(rows.len() as u64))
                {
                    let id = Id { seq: lowest.seq.saturating_add(rows.len() as u64), ..lowest };
                    rows.push(AssumedPending {
                        id,
                        owner: pair[0].text[..].into(),
                        idle: 0,
                        deliveries: 1,
                    });
                }
            }
            rows.last_mut().into_iter().for_each(|last| last.id = highest);
            rows.into_iter().for_each(|row| self.need_pending(key, group, row));
        } else {
            leaves.chunks(4).for_each(|row| self.pending_row(key, group, row, None));
        }
    }

    /// An ID, its owner, a time and a count. The time is an idle time unless `now` is given.
    fn pending_row(&mut self, key: &[u8], group: &[u8], leaves: &[Leaf], now: Option<u64>) {
        if let [id, owner, time, count, ..] = leaves
            && let (Some(id), Some(time), Some(deliveries)) = (id.id(), time.count(), count.count())
            && owner.kind != LeafKind::Integer
        {
            let idle = now.map_or(time, |now| now.saturating_sub(time));
            self.need_pending(
                key,
                group,
                AssumedPending { id, owner: owner.text[..].into(), idle, deliveries },
            );
        }
    }

    /// Any of XINFO's replies. `asked` is the group whose consumers it lists.
    fn info_reply(&mut self, key: &[u8], asked: Option<&[u8]>, leaves: &[Leaf]) {
        let is =
            |at: usize, name: &str| leaves.get(at).is_some_and(|leaf| leaf.text == name.as_bytes());
        let latest = (1..leaves.len())
            .filter(|at| is(at - 1, "seen-time"))
            .filter_map(|at| leaves[at].count())
            .max();
        let mut group = asked;
        for (at, value) in leaves.iter().enumerate().skip(1) {
            if at == 1 && is(0, "length") {
                self.need_length(key, Some(value));
            } else if is(at - 1, "name")
                && (is(at + 1, "last-delivered-id") || is(at + 1, "consumers"))
            {
                let cursor = (at..leaves.len()).find(|at| is(at - 1, "last-delivered-id"));
                self.need_group(key, &value.text, cursor.and_then(|at| leaves[at].id()));
                group = Some(&value.text);
            } else if let Some(group) = group {
                if self.has(key, &Made::Group(group.into())) {
                    continue;
                } else if is(at - 1, "name") {
                    self.state.add_consumer(key, group, &value.text);
                } else if is(at - 1, "pending") && value.kind == LeafKind::Integer {
                    let owner =
                        asked.and(at.checked_sub(2)).map(|name| leaves[name].text[..].into());
                    let count = value.count().unwrap_or(0).min(MOST_COUNTED) as usize;
                    if !self.made.iter().any(|it| matches!(it.1, Made::Delivery(..))) {
                        self.counts.push(PendingCount {
                            key: key.into(),
                            group: group.into(),
                            owner,
                            count,
                        });
                    }
                } else if let Some(count) = value.count().filter(|_| is(at - 1, "entries-read")) {
                    self.state.add_entries_read(key, group, count);
                } else if value.number == 1
                    && leaves.get(at + 3).is_some_and(|last| last.number == 4)
                {
                    self.pending_row(key, group, &leaves[at..], Some(latest.unwrap_or(0)));
                }
            }
        }
    }

    fn has(&self, key: &[u8], made: &Made) -> bool {
        self.made.iter().any(|it| *it.0 == *key && it.1 == *made)
    }

    /// The paste, or an earlier one, added the entry.
    fn has_entry(&self, key: &[u8], id: Id) -> bool {
        let is_alias = self.world.aliases.get(key).is_some_and(|ids| ids.get(&id).is_some());
        // An XADD whose ID is not shown could have added any.
        is_alias || self.has(key, &Made::Entry(id)) || self.has(key, &Made::Entry(Id::MIN))
    }

    fn need_stream(&mut self, key: &[u8], length: u64) {
        if !self.has(key, &Made::Stream) {
            self.state.add_stream(key, length.min(MOST_COUNTED) as usize);
        }
    }

    fn need_length(&mut self, key: &[u8], length: Option<&Leaf>) {
        if let Some(length @ 1..) = length.and_then(Leaf::count) {
            self.need_stream(key, length);
        }
    }

    fn need_entry(&mut self, key: &[u8], id: Id, fields: Words) {
        if !self.has_entry(key, id) {
            self.state.add_entry(key, id, fields);
        }
    }

    fn need_group(&mut self, key: &[u8], group: &[u8], last_delivered: Option<Id>) {
        if !self.has(key, &Made::Group(group.into())) {
            // An entry that the paste adds has another ID here, and is unread in any case.
            let is_ours =
                last_delivered.and_then(Id::next).is_some_and(|id| self.has_entry(key, id));
            self.state.add_group(key, group, last_delivered.filter(|_| !is_ours));
        }
    }

    fn need_pending(&mut self, key: &[u8], group: &[u8], row: AssumedPending) {
        let was_delivered = [Some(row.id), None]
            .into_iter()
            .any(|id| self.has(key, &Made::Delivery(group.into(), id)));
        if was_delivered || self.has(key, &Made::Group(group.into())) {
            self.need_entry(key, row.id, Words::default());
        } else if !self.has_entry(key, row.id) {
            self.state.add_pending(key, group, row);
        }
    }
}

/// The list that follows the value at `at`, as an entry's fields follow its ID.
fn fields_after(leaves: &[Leaf], at: usize) -> Words {
    let is_in_list = |(number, leaf): &(u64, &Leaf)| {
        leaf.number == *number && leaf.markers == if *number == 1 { 2 } else { 1 }
    };
    let list = (1..).zip(&leaves[at + 1..]).take_while(is_in_list);
    let fields: Words =
        list.filter(|_| leaves[at].number == 1).map(|(_, leaf)| &leaf.text[..]).collect();
    if fields.iter().count().is_multiple_of(2) { fields } else { Words::default() }
}

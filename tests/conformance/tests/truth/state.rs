//! The server's state as ordinary queries show it, and what a watcher of those queries remembers.
//! None of it comes from events or from the ledger, which are what is being judged.

use std::collections::{BTreeMap, BTreeSet};

use pelscope_conformance::engine::peek;
use pelscope_conformance::{Wire, Word, is};
use pelscope_redis::commands::{Reading, Role};
use pelscope_redis::{Id, Server};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct State {
    pub now: u64,
    /// Each key with the milliseconds that it has left.
    pub keys: BTreeMap<Word, Option<u64>>,
    pub streams: BTreeMap<Word, Stream>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Stream {
    pub entries: BTreeSet<Id>,
    pub last_id: Id,
    pub max_deleted: Id,
    pub remembered_messages: u64,
    pub groups: BTreeMap<Word, Group>,
    /// Every entry that there has been.
    pub ever: BTreeSet<Id>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Group {
    pub cursor: Id,
    pub lag: Option<u64>,
    pub pending: BTreeMap<Id, Record>,
    pub consumers: BTreeSet<Word>,
    /// How the group last parted with each entry.
    pub endings: BTreeMap<Id, Ending>,
    /// Each entry that was claimed from a consumer, with that consumer and the claimer.
    pub takeovers: BTreeSet<(Id, Word, Word)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Record {
    pub owner: Option<Word>,
    pub delivered_at: u64,
    pub deliveries: u64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ending {
    Acknowledged,
    NoAck,
    Dropped,
    Missed,
}

pub fn number(wire: &Wire) -> Option<u64> {
    str::from_utf8(wire.bytes()).ok()?.parse().ok()
}

pub fn id(wire: &Wire) -> Option<Id> {
    Id::from_printed(str::from_utf8(wire.bytes()).ok()?)
}

/// The entry IDs anywhere in a reply.
pub fn ids_in(wire: &Wire) -> BTreeSet<Id> {
    id(wire).into_iter().chain(wire.items().iter().flat_map(ids_in)).collect()
}

/// The values that a command gives for `role`.
pub fn values(words: &[Word], role: Role) -> Vec<Word> {
    let words: Vec<_> = words.iter().map(Vec::as_slice).collect();
    Reading::of(&words).map(|it| it.values(role).map(Word::from).collect()).unwrap_or_default()
}

pub fn has_word(words: &[Word], keyword: &str) -> bool {
    (0..words.len()).any(|index| is(words, index, keyword))
}

fn field<'a>(record: &'a Wire, name: &str) -> &'a Wire {
    record.field(name).unwrap_or_else(|| panic!("no {name} in {record}"))
}

fn row_id(row: &Wire) -> Id {
    id(&row.items()[0]).unwrap()
}

impl State {
    /// The state that a command has led to from this one.
    pub fn then(&self, words: &[Word], server: &Server) -> Self {
        let ask =
            |words: &[&[u8]]| peek(server, &words.iter().map(|it| it.to_vec()).collect::<Vec<_>>());
        let mut next = Self { now: server.now(), ..Self::default() };
        for key in ask(&[b"KEYS", b"*"]).items().iter().map(Wire::bytes) {
            next.keys.insert(key.into(), number(&ask(&[b"PTTL", key])));
            let info = ask(&[b"XINFO", b"STREAM", key, b"FULL", b"COUNT", b"0"]);
            if !info.is_error() {
                next.streams.insert(key.into(), Stream::read(&info));
            }
        }
        for (key, stream) in &mut next.streams {
            let is_renamed = is(words, 0, "RENAME")
                && words.len() == 3
                && words[2] == *key
                && self.keys.contains_key(&words[1]);
            let earlier = self.streams.get(if is_renamed { &words[1] } else { key });
            stream.remember(earlier.unwrap_or(&Stream::default()), words);
        }
        next
    }

    pub fn group(&self, key: &[u8], group: &[u8]) -> Option<&Group> {
        self.streams.get(key)?.groups.get(group)
    }

    pub fn record(&self, key: &[u8], group: &[u8], id: Id) -> Option<&Record> {
        self.group(key, group)?.pending.get(&id)
    }

    pub fn stores(&self, key: &[u8], id: Id) -> bool {
        self.streams.get(key).is_some_and(|stream| stream.entries.contains(&id))
    }
}

impl Stream {
    fn read(info: &Wire) -> Self {
        let group = |info| (field(info, "name").bytes().into(), Group::read(info));
        Self {
            entries: field(info, "entries").items().iter().map(row_id).collect(),
            last_id: id(field(info, "last-generated-id")).unwrap(),
            max_deleted: id(field(info, "max-deleted-entry-id")).unwrap(),
            remembered_messages: info.field("iids-tracked").and_then(number).unwrap_or(0),
            groups: field(info, "groups").items().iter().map(group).collect(),
            ever: BTreeSet::new(),
        }
    }

    /// How many entries lie after `low` and up to `high`.
    pub fn between(&self, low: Id, high: Id) -> u64 {
        self.entries.iter().filter(|id| low < **id && **id <= high).count() as u64
    }

    fn remember(&mut self, earlier: &Self, words: &[Word]) {
        self.ever = &earlier.ever | &self.entries;
        // An XADD can trim its own entry.
        if is(words, 0, "XADD") && self.last_id != earlier.last_id {
            self.ever.insert(self.last_id);
        }
        let added =
            (is(words, 0, "XADD") && self.last_id != earlier.last_id).then_some(self.last_id);
        let present = earlier.entries.iter().copied().chain(added);
        let removed: Vec<_> = present.filter(|id| !self.entries.contains(id)).collect();
        for (name, group) in &mut self.groups {
            let Some(was) = earlier.groups.get(name) else { continue };
            (group.endings, group.takeovers) = (was.endings.clone(), was.takeovers.clone());
            if let Some(id) = added.filter(|id| group.endings.get(id) == Some(&Ending::Missed)) {
                group.endings.remove(&id);
            }
            let acknowledges =
                (is(words, 0, "XACK") || is(words, 0, "XACKDEL")) && words.get(2) == Some(name);
            for (id, record) in &was.pending {
                let Some(now) = group.pending.get(id) else {
                    let ending = if acknowledges { Ending::Acknowledged } else { Ending::Dropped };
                    group.endings.insert(*id, ending);
                    continue;
                };
                if let (Some(from), Some(to)) = (&record.owner, &now.owner)
                    && from != to
                {
                    group.takeovers.insert((*id, from.clone(), to.clone()));
                }
            }
            let read = self.entries.iter().filter(|id| was.cursor < **id && **id <= group.cursor);
            for id in read.filter(|_| is(words, 0, "XREADGROUP")) {
                group.endings.insert(*id, Ending::NoAck);
            }
            for id in removed.iter().filter(|id| **id > was.cursor) {
                group.endings.entry(*id).or_insert(Ending::Missed);
            }
            group.endings.retain(|id, _| !group.pending.contains_key(id));
        }
    }
}

impl Group {
    fn read(info: &Wire) -> Self {
        let record = |row: &Wire| {
            let [delivered_at, deliveries] = [2, 3].map(|at| number(&row.items()[at]).unwrap());
            (row_id(row), Record { owner: None, delivered_at, deliveries })
        };
        let mut group = Self {
            cursor: id(field(info, "last-delivered-id")).unwrap(),
            lag: field(info, "lag")
                .bytes()
                .ne(b"-1")
                .then(|| number(field(info, "lag")).unwrap_or(0)),
            pending: field(info, "pending").items().iter().map(record).collect(),
            ..Self::default()
        };
        for consumer in field(info, "consumers").items() {
            let name = Word::from(field(consumer, "name").bytes());
            for row in field(consumer, "pending").items() {
                group.pending.get_mut(&row_id(row)).unwrap().owner = Some(name.clone());
            }
            group.consumers.insert(name);
        }
        group
    }
}

//! The server's state as XINFO shows it, and what each event says has become of it.

use std::collections::{BTreeMap, BTreeSet};

use pelscope_conformance::Wire;
use pelscope_conformance::engine::peek;
use pelscope_redis::event::{ConsumerReason, EntryReason, IdempotenceCounts, KeyReason, Record};
use pelscope_redis::{Bytes, Event, Id, Server};

/// Everything that a command can show, except a consumer's seen and active times and the storage
/// nodes, which have no events.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Picture {
    now: u64,
    settings: BTreeMap<Bytes, u64>,
    keys: BTreeMap<Bytes, Key>,
}

#[derive(Clone, Debug, PartialEq)]
struct Key {
    expires_at: Option<u64>,
    value: Value,
}

#[derive(Clone, Debug, PartialEq)]
enum Value {
    String(Bytes),
    Stream(Stream),
}

#[derive(Clone, Debug, Default, PartialEq)]
struct Stream {
    last: Id,
    added: u64,
    max_deleted: Id,
    idempotence: IdempotenceCounts,
    entries: BTreeSet<Id>,
    groups: BTreeMap<Bytes, Group>,
}

#[derive(Clone, Debug, Default, PartialEq)]
struct Group {
    cursor: Id,
    entries_read: Option<i64>,
    consumers: BTreeSet<Bytes>,
    pending: BTreeMap<Id, Record>,
}

/// Each key's full XINFO (an error for a string), and then its PTTL and its value as a string.
pub fn dump(server: &Server) -> Vec<(Bytes, [Wire; 3])> {
    let ask = |before: &str, key: &[u8], after: &str| {
        let words = |text| str::split_whitespace(text).map(str::as_bytes);
        let words = words(before).chain([key]).chain(words(after));
        peek(server, &words.map(<[u8]>::to_vec).collect::<Vec<_>>())
    };
    let about =
        |key| [ask("XINFO STREAM", key, "FULL COUNT 0"), ask("PTTL", key, ""), ask("GET", key, "")];
    let keys = ask("KEYS", b"*", "");
    let mut dump = Vec::new();
    for key in keys.items() {
        dump.push((key.bytes().into(), about(key.bytes())));
    }
    dump
}

fn id(wire: &Wire) -> Id {
    Id::from_printed(str::from_utf8(wire.bytes()).unwrap()).unwrap()
}

fn signed(wire: &Wire) -> i64 {
    str::from_utf8(wire.bytes()).unwrap().parse().unwrap()
}

fn number(wire: &Wire) -> u64 {
    signed(wire) as u64
}

fn field<'a>(record: &'a Wire, name: &str) -> &'a Wire {
    record.field(name).unwrap()
}

impl Group {
    /// Panics unless the group's PEL and its consumers' PELs agree.
    fn read(info: &Wire) -> Self {
        let mut group = Self {
            cursor: id(field(info, "last-delivered-id")),
            // Nil reads as -1, which is also how Redis keeps an unknown count.
            entries_read: Some(signed(field(info, "entries-read"))).filter(|&read| read != -1),
            ..Self::default()
        };
        let mut owned = BTreeMap::new();
        for consumer in field(info, "consumers").items() {
            let name = Bytes::from(field(consumer, "name").bytes());
            let rows = field(consumer, "pending").items();
            assert_eq!(number(field(consumer, "pel-count")), rows.len() as u64);
            for row in rows.iter().map(Wire::items) {
                let (delivered_at, deliveries) = (number(&row[1]), number(&row[2]));
                let record = Record { owner: Some(name.clone()), delivered_at, deliveries };
                assert_eq!(owned.insert(id(&row[0]), record), None, "an entry has two owners");
            }
            group.consumers.insert(name);
        }
        for row in field(info, "pending").items().iter().map(Wire::items) {
            let released = Record { owner: None, delivered_at: 0, deliveries: number(&row[3]) };
            let record = owned.remove(&id(&row[0])).unwrap_or(released);
            assert_eq!(record.owner.as_deref().unwrap_or_default(), row[1].bytes());
            assert_eq!(
                (record.delivered_at, record.deliveries),
                (number(&row[2]), number(&row[3]))
            );
            group.pending.insert(id(&row[0]), record);
        }
        assert_eq!(owned, BTreeMap::new(), "owned, but not in the group's PEL");
        let released = group.pending.values().filter(|record| record.owner.is_none());
        assert_eq!(info.field("nacked-count").map_or(0, number), released.count() as u64);
        assert_eq!(number(field(info, "pel-count")), group.pending.len() as u64);
        group
    }
}

impl Stream {
    fn read(info: &Wire) -> Self {
        let count = |name| info.field(name).map_or(0, number);
        Self {
            last: id(field(info, "last-generated-id")),
            added: count("entries-added"),
            max_deleted: id(field(info, "max-deleted-entry-id")),
            idempotence: IdempotenceCounts {
                duration: count("idmp-duration"),
                max_size: count("idmp-maxsize"),
                producers: count("pids-tracked"),
                messages: count("iids-tracked"),
                added: count("iids-added"),
                duplicates: count("iids-duplicates"),
            },
            entries: field(info, "entries").items().iter().map(|it| id(&it.items()[0])).collect(),
            groups: (field(info, "groups").items().iter())
                .map(|group| (field(group, "name").bytes().into(), Group::read(group)))
                .collect(),
        }
    }
}

impl Picture {
    pub fn of(server: &Server) -> Self {
        let key = |[info, time_left, string]: [Wire; 3]| Key {
            expires_at: server
                .now()
                .checked_add_signed(signed(&time_left))
                .filter(|&at| at >= server.now()),
            value: match info.is_error() {
                true => Value::String(string.bytes().into()),
                false => Value::Stream(Stream::read(&info)),
            },
        };
        let settings = peek(server, &["CONFIG".into(), "GET".into(), "*".into()]);
        let settings = settings.items().chunks(2);
        Self {
            now: server.now(),
            settings: settings.map(|pair| (pair[0].bytes().into(), number(&pair[1]))).collect(),
            keys: dump(server).into_iter().map(|(name, about)| (name, key(about))).collect(),
        }
    }

    fn stream(&mut self, key: &Bytes) -> &mut Stream {
        match self.keys.get_mut(key) {
            Some(Key { value: Value::Stream(stream), .. }) => stream,
            other => panic!("the event's key holds {other:?}"),
        }
    }

    fn group(&mut self, key: &Bytes, group: &Bytes) -> &mut Group {
        self.stream(key).groups.get_mut(group).expect("the event's group exists")
    }

    /// Panics if the event's "before" is not what the picture shows.
    pub fn apply(&mut self, event: &Event) {
        match event {
            Event::Entry { key, id, reason: EntryReason::Added } => {
                let stream = self.stream(key);
                assert!(stream.entries.insert(*id));
                (stream.last, stream.added) = (*id, stream.added.wrapping_add(1));
            }
            Event::Entry { key, id, reason } => {
                let stream = self.stream(key);
                assert!(stream.entries.remove(id));
                if *reason == EntryReason::Deleted {
                    stream.max_deleted = stream.max_deleted.max(*id);
                }
            }
            Event::Pending { key, group, id, before, after, .. } => {
                let pending = &mut self.group(key, group).pending;
                assert_eq!(&pending.remove(id), before, "{event:?}");
                pending.extend(after.clone().map(|after| (*id, after)));
            }
            Event::Group { key, group, before, after, entries_read, .. } => {
                let groups = &mut self.stream(key).groups;
                let old = groups.remove(group);
                assert_eq!(&old.as_ref().map(|old| old.cursor), before, "{event:?}");
                if let Some(cursor) = *after {
                    let new =
                        Group { cursor, entries_read: *entries_read, ..old.unwrap_or_default() };
                    groups.insert(group.clone(), new);
                }
            }
            Event::Consumer { key, group, consumer, reason } => {
                let consumers = &mut self.group(key, group).consumers;
                assert!(match reason {
                    ConsumerReason::Created => consumers.insert(consumer.clone()),
                    ConsumerReason::Deleted => consumers.remove(consumer),
                });
            }
            Event::Key { key, reason } => self.apply_to_key(key, reason),
            Event::Idempotence { key, before, after, .. } => {
                change(&mut self.stream(key).idempotence, before, after);
            }
            Event::Setting { name, before, after } => {
                change(self.settings.get_mut(name).unwrap(), before, after);
            }
            Event::Clock { before, after } => change(&mut self.now, before, after),
            Event::NoAck { .. }
            | Event::Client { .. }
            | Event::Inspected { .. }
            | Event::Unchanged { .. }
            | Event::Rejected { .. } => {}
        }
    }

    fn apply_to_key(&mut self, key: &Bytes, reason: &KeyReason) {
        match reason {
            KeyReason::StreamCreated => {
                let setting = |name: &str| self.settings.get(name.as_bytes()).copied().unwrap_or(0);
                let idempotence = IdempotenceCounts {
                    duration: setting("stream-idmp-duration"),
                    max_size: setting("stream-idmp-maxsize"),
                    ..IdempotenceCounts::default()
                };
                let value = Value::Stream(Stream { idempotence, ..Stream::default() });
                assert_eq!(self.keys.insert(key.clone(), Key { expires_at: None, value }), None);
            }
            KeyReason::StringSet { value } => {
                let old = self.keys.remove(key);
                assert!(!matches!(old, Some(Key { value: Value::Stream(_), .. })));
                let expires_at = old.and_then(|old| old.expires_at);
                self.keys
                    .insert(key.clone(), Key { expires_at, value: Value::String(value.clone()) });
            }
            KeyReason::Removed { entries, groups, pending, .. } => {
                let old = match self.keys.remove(key).unwrap().value {
                    Value::Stream(stream) => stream,
                    Value::String(_) => Stream::default(),
                };
                let records = old.groups.values().map(|group| group.pending.len()).sum();
                let held = [old.entries.len(), old.groups.len(), records].map(|count| count as u64);
                assert_eq!(held, [*entries, *groups, *pending]);
            }
            KeyReason::Renamed { to } => {
                let value = self.keys.remove(key).unwrap();
                assert_eq!(self.keys.insert(to.clone(), value), None);
            }
            KeyReason::Expiry { before, after } => {
                change(&mut self.keys.get_mut(key).unwrap().expires_at, before, after);
            }
            KeyReason::LastId { before, after, entries_added, max_deleted_id } => {
                let stream = self.stream(key);
                change(&mut stream.last, before, after);
                (stream.added, stream.max_deleted) = (*entries_added, *max_deleted_id);
            }
        }
    }
}

#[track_caller]
fn change<T: Copy + PartialEq + std::fmt::Debug>(value: &mut T, before: &T, after: &T) {
    assert_eq!(std::mem::replace(value, *after), *before);
}

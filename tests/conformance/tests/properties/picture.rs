//! The server's state as XINFO shows it, and what each event says has become of it.

use std::collections::{BTreeMap, BTreeSet};

use pelscope_conformance::Wire;
use pelscope_conformance::engine::peek;
use pelscope_redis::event::{ConsumerReason, EntryReason, KeyReason, Record};
use pelscope_redis::{Bytes, Event, Id, Server};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Picture {
    now: u64,
    /// A string is `None`.
    keys: BTreeMap<Bytes, Option<Stream>>,
}

#[derive(Clone, Debug, Default, PartialEq)]
struct Stream {
    last: Id,
    entries: BTreeSet<Id>,
    groups: BTreeMap<Bytes, Group>,
}

#[derive(Clone, Debug, Default, PartialEq)]
struct Group {
    cursor: Id,
    consumers: BTreeSet<Bytes>,
    pending: BTreeMap<Id, Record>,
}

/// Each key's full XINFO (an error for a string), and then its TTL and its value as a string.
pub fn dump(server: &Server) -> Vec<(Bytes, [Wire; 3])> {
    let ask = |before: &str, key: &[u8], after: &str| {
        let words = |text| str::split_whitespace(text).map(str::as_bytes);
        let words = words(before).chain([key]).chain(words(after));
        peek(server, &words.map(<[u8]>::to_vec).collect::<Vec<_>>())
    };
    let about =
        |key| [ask("XINFO STREAM", key, "FULL COUNT 0"), ask("TTL", key, ""), ask("GET", key, "")];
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

fn number(wire: &Wire) -> u64 {
    str::from_utf8(wire.bytes()).unwrap().parse().unwrap()
}

fn field<'a>(record: &'a Wire, name: &str) -> &'a Wire {
    record.field(name).unwrap()
}

impl Group {
    /// Panics unless the group's PEL and its consumers' PELs agree.
    fn read(info: &Wire) -> Self {
        let mut group = Self { cursor: id(field(info, "last-delivered-id")), ..Self::default() };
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
        assert_eq!(number(field(info, "nacked-count")), released.count() as u64);
        assert_eq!(number(field(info, "pel-count")), group.pending.len() as u64);
        group
    }
}

impl Picture {
    pub fn of(server: &Server) -> Self {
        let stream = |info: &Wire| Stream {
            last: id(field(info, "last-generated-id")),
            entries: field(info, "entries").items().iter().map(|it| id(&it.items()[0])).collect(),
            groups: (field(info, "groups").items().iter())
                .map(|group| (field(group, "name").bytes().into(), Group::read(group)))
                .collect(),
        };
        let keys = dump(server).into_iter();
        let keys = keys.map(|(key, [info, ..])| (key, (!info.is_error()).then(|| stream(&info))));
        Self { now: server.now(), keys: keys.collect() }
    }

    fn stream(&mut self, key: &Bytes) -> &mut Stream {
        self.keys.get_mut(key).and_then(Option::as_mut).expect("the event's stream exists")
    }

    fn group(&mut self, key: &Bytes, group: &Bytes) -> &mut Group {
        self.stream(key).groups.get_mut(group).expect("the event's group exists")
    }

    /// Panics if the event's "before" is not what the picture shows.
    pub fn apply(&mut self, event: &Event) {
        match event {
            Event::Entry { key, id, reason: EntryReason::Added } => {
                assert!(self.stream(key).entries.insert(*id));
                self.stream(key).last = *id;
            }
            Event::Entry { key, id, .. } => assert!(self.stream(key).entries.remove(id)),
            Event::Pending { key, group, id, before, after, .. } => {
                let pending = &mut self.group(key, group).pending;
                assert_eq!(&pending.remove(id), before, "{event:?}");
                pending.extend(after.clone().map(|after| (*id, after)));
            }
            Event::Group { key, group, before, after, .. } => {
                let groups = &mut self.stream(key).groups;
                let old = groups.remove(group);
                assert_eq!(&old.as_ref().map(|old| old.cursor), before, "{event:?}");
                if let Some(cursor) = *after {
                    groups.insert(group.clone(), Group { cursor, ..old.unwrap_or_default() });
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
            Event::Clock { before, after } => {
                assert_eq!(std::mem::replace(&mut self.now, *after), *before);
            }
            _ => {}
        }
    }

    fn apply_to_key(&mut self, key: &Bytes, reason: &KeyReason) {
        match reason {
            KeyReason::StreamCreated => {
                assert_eq!(self.keys.insert(key.clone(), Some(Stream::default())), None);
            }
            KeyReason::StringSet { .. } => {
                assert_eq!(self.keys.insert(key.clone(), None).flatten(), None)
            }
            KeyReason::Removed { entries, groups, pending, .. } => {
                let old = self.keys.remove(key).unwrap().unwrap_or_default();
                let records = old.groups.values().map(|group| group.pending.len()).sum();
                let held = [old.entries.len(), old.groups.len(), records].map(|count| count as u64);
                assert_eq!(held, [*entries, *groups, *pending]);
            }
            KeyReason::Renamed { to } => {
                let value = self.keys.remove(key).unwrap();
                assert_eq!(self.keys.insert(to.clone(), value), None);
            }
            KeyReason::LastId { before, after, .. } => {
                assert_eq!(std::mem::replace(&mut self.stream(key).last, *after), *before);
            }
            _ => {}
        }
    }
}

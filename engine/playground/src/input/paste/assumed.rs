//! The least state that fits some facts about streams, and the commands that build it.

use pelscope_redis::{Bytes, Id, Server, Words};

use crate::history::script::{DEFAULT_CLIENT, Writer};

/// The owner of an entry that is known only to be pending.
pub(super) const SOME_CONSUMER: &[u8] = b"consumer-1";
/// The fields of an entry whose own are not known.
const PLACEHOLDER: [&[u8]; 2] = [b"field", b"value"];

/// Streams, groups and pending entries that are taken to exist.
///
/// ```
/// use pelscope::Playground;
/// use pelscope::paste::{AssumedPending, AssumedState};
/// use pelscope::redis::Id;
///
/// let mut state = AssumedState::default();
/// let id = Id { ms: 5, seq: 0 };
/// state.add_pending(b"s", b"g", AssumedPending { id, owner: "kim".into(), idle: 9000, deliveries: 3 });
///
/// let mut playground = Playground::default();
/// playground.run_script(&state.script(playground.server()), &"main".into())?;
/// assert_eq!(playground.server().group(b"s", b"g").unwrap().record(id).unwrap().deliveries, 3);
/// # Ok::<(), pelscope::limits::Limit>(())
/// ```
#[derive(Debug, Default)]
pub struct AssumedState {
    streams: Vec<AssumedStream>,
}

#[derive(Debug, Default)]
struct AssumedStream {
    key: Bytes,
    /// In the order of their IDs. The fields are empty if they are not known.
    entries: Vec<(Id, Words)>,
    length: usize,
    groups: Vec<AssumedGroup>,
}

#[derive(Debug, Default)]
struct AssumedGroup {
    name: Bytes,
    last_delivered: Option<Id>,
    entries_read: Option<u64>,
    consumers: Vec<Bytes>,
    pending: Vec<AssumedPending>,
}

/// A row of a Pending Entries List.
#[derive(Clone, Debug, Default)]
pub struct AssumedPending {
    /// The entry's ID.
    pub id: Id,
    /// The consumer that holds it.
    pub owner: Bytes,
    /// In milliseconds.
    pub idle: u64,
    /// How many times it has been delivered.
    pub deliveries: u64,
}

/// Where two facts disagree, the first one holds.
impl AssumedState {
    /// The stream exists, with at least `length` entries.
    pub fn add_stream(&mut self, key: &[u8], length: usize) {
        let stream = self.stream(key);
        stream.length = stream.length.max(length);
    }

    /// The entry exists. `fields` is empty if they are not known.
    pub fn add_entry(&mut self, key: &[u8], id: Id, fields: Words) {
        let entries = &mut self.stream(key).entries;
        let at = entries.partition_point(|entry| entry.0 < id);
        match entries.get_mut(at).filter(|entry| entry.0 == id) {
            Some(entry) if entry.1.is_empty() => entry.1 = fields,
            Some(_) => {}
            None => entries.insert(at, (id, fields)),
        }
    }

    /// The group exists, and has read up to `last_delivered` if that is known.
    pub fn add_group(&mut self, key: &[u8], group: &[u8], last_delivered: Option<Id>) {
        let group = self.group(key, group);
        group.last_delivered = group.last_delivered.or(last_delivered);
    }

    /// The group has read this many entries.
    pub fn add_entries_read(&mut self, key: &[u8], group: &[u8], count: u64) {
        self.group(key, group).entries_read.get_or_insert(count);
    }

    /// The consumer exists.
    pub fn add_consumer(&mut self, key: &[u8], group: &[u8], consumer: &[u8]) {
        self.group(key, group).consumers.push(consumer.into());
    }

    /// The entry exists, and is pending in the group.
    pub fn add_pending(&mut self, key: &[u8], group: &[u8], row: AssumedPending) {
        self.add_entry(key, row.id, Words::default());
        let pending = &mut self.group(key, group).pending;
        if pending.iter().all(|known| known.id != row.id) {
            pending.push(row);
        }
    }

    /// Makes up pending entries until `owner`, or else the whole group, holds `count`.
    pub(super) fn fill_pending(
        &mut self,
        key: &[u8],
        group: &[u8],
        owner: Option<&[u8]>,
        count: usize,
    ) {
        let known = self.group(key, group);
        let is_counted = |row: &&AssumedPending| owner.is_none_or(|owner| *row.owner == *owner);
        let (held, all) = (known.pending.iter().filter(is_counted).count(), known.pending.len());
        let owner = owner.map(Bytes::from).or_else(|| known.consumers.first().cloned());
        let owner = owner.unwrap_or_else(|| SOME_CONSUMER.into());
        for made in 1..=count.saturating_sub(held) {
            let id = Id { ms: 0, seq: (all + made) as u64 };
            self.add_pending(
                key,
                group,
                AssumedPending { id, owner: owner.clone(), idle: 0, deliveries: 1 },
            );
        }
    }

    /// The commands that add to `server` what it lacks, one on a line.
    pub fn script(&self, server: &Server) -> String {
        let mut writer = Writer::continuing(DEFAULT_CLIENT.into());
        for stream in &self.streams {
            stream.write(server, &mut |words| writer.command(words.iter().copied()));
        }
        writer.finish()
    }

    fn stream(&mut self, key: &[u8]) -> &mut AssumedStream {
        let at = self.streams.iter().position(|stream| *stream.key == *key).unwrap_or_else(|| {
            self.streams.push(AssumedStream { key: key.into(), ..AssumedStream::default() });
            self.streams.len() - 1
        });
        &mut self.streams[at]
    }

    fn group(&mut self, key: &[u8], name: &[u8]) -> &mut AssumedGroup {
        let groups = &mut self.stream(key).groups;
        let at = groups.iter().position(|group| *group.name == *name).unwrap_or_else(|| {
            groups.push(AssumedGroup { name: name.into(), ..AssumedGroup::default() });
            groups.len() - 1
        });
        &mut groups[at]
    }
}

impl AssumedStream {
    fn write(&self, server: &Server, send: &mut dyn FnMut(&[&[u8]])) {
        let (key, existing) = (&*self.key, server.stream(&self.key));
        let mut add = |id: Id, fields: &Words| {
            let id = id.to_string();
            let mut words = vec![b"XADD", key, id.as_bytes()];
            words.extend(fields.iter());
            words.extend(PLACEHOLDER.iter().filter(|_| fields.is_empty()));
            send(&words);
        };
        let is_new = |id: &Id| existing.is_none_or(|stream| stream.entries().get(id).is_none());
        // Entries that are only counted go after the first one, where they change no known end.
        let mut unknown = existing.map_or(self.length.saturating_sub(self.entries.len()), |_| 0);
        let mut last = Id { ms: 1, seq: 0 };
        for entry in self.entries.iter().map(Some).chain([None]) {
            let is_first = entry.is_some_and(|entry| entry.0 == self.entries[0].0);
            while let Some(id) = last.next().filter(|id| entry.is_none_or(|entry| *id < entry.0))
                && unknown > 0
                && !is_first
            {
                add(id, &Words::default());
                (last, unknown) = (id, unknown - 1);
            }
            if let Some((id, fields)) = entry.filter(|entry| is_new(&entry.0)) {
                add(*id, fields);
                last = *id;
            }
        }
        if existing.is_none()
            && self.entries.is_empty()
            && self.length == 0
            && self.groups.is_empty()
        {
            send(&[b"XADD", key, b"MAXLEN", b"0", b"0-1", PLACEHOLDER[0], PLACEHOLDER[1]]);
        }
        self.groups.iter().for_each(|group| group.write(key, server, send));
    }
}

impl AssumedGroup {
    fn write(&self, key: &[u8], server: &Server, send: &mut dyn FnMut(&[&[u8]])) {
        let (name, existing) = (&*self.name, server.group(key, &self.name));
        if existing.is_none() {
            let highest = self.pending.iter().map(|row| row.id).max();
            let cursor = self.last_delivered.or(highest).unwrap_or_default().to_string();
            let read = self.entries_read.unwrap_or(0).to_string();
            let words = [
                b"XGROUP",
                &b"CREATE"[..],
                key,
                name,
                cursor.as_bytes(),
                b"MKSTREAM",
                b"ENTRIESREAD",
                read.as_bytes(),
            ];
            send(&words[..if self.entries_read.is_some() { 8 } else { 6 }]);
        }
        for consumer in &self.consumers {
            send(&[b"XGROUP", b"CREATECONSUMER", key, name, consumer]);
        }
        for row in &self.pending {
            if existing.is_none_or(|group| group.record(row.id).is_none()) {
                let AssumedPending { id, idle, deliveries, .. } = row;
                let rest = format!("0 {id} IDLE {idle} RETRYCOUNT {deliveries} FORCE JUSTID");
                let mut words = vec![b"XCLAIM", key, name, &row.owner];
                words.extend(rest.as_bytes().split(|byte| *byte == b' '));
                send(&words);
            }
        }
    }
}

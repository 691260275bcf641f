//! Everything that `XINFO STREAM key FULL COUNT 0` says about a stream.

use std::collections::{BTreeMap, BTreeSet};

use pelscope_redis::event::Record;
use pelscope_redis::{Bytes, Id, Server};

use super::LoadError;
use super::node::Node;

/// `stream-idmp-duration` and `stream-idmp-maxsize`, as Redis ships.
pub const DEFAULT_IDMP: [u64; 2] = [100, 100];

#[derive(Debug, PartialEq)]
pub struct Stream {
    /// Each entry's fields and values alternate.
    pub entries: BTreeMap<Id, Vec<Bytes>>,
    pub last_id: Id,
    pub max_deleted: Id,
    pub entries_added: u64,
    pub idmp: [u64; 2],
    pub groups: BTreeMap<Bytes, Group>,
}

#[derive(Debug, PartialEq)]
pub struct Group {
    pub last_delivered: Id,
    pub entries_read: Option<u64>,
    pub consumers: BTreeMap<Bytes, Consumer>,
    /// Records that were released, or delivered at the same time, are claimed in this order.
    pub pending: Vec<(Id, Record)>,
}

#[derive(Debug, PartialEq)]
pub struct Consumer {
    pub seen: u64,
    pub active: Option<u64>,
}

impl Stream {
    pub fn of(server: &Server, key: &[u8]) -> Result<Self, LoadError> {
        Self::read(&Node::ask(server, &[b"XINFO", b"STREAM", key, b"FULL", b"COUNT", b"0"]))
    }

    pub fn read(reply: &Node) -> Result<Self, LoadError> {
        let groups = reply.get("groups").ok_or(LoadError::Unfinished)?;
        reply.get("entries-added").ok_or(LoadError::TooOld)?;
        let entry = |row: &Node| match row.list()? {
            [id, fields] => Some((id.id()?, fields.each(Node::text)?)),
            _ => None,
        };
        let entries = BTreeMap::from_iter(reply.field("entries", |rows| rows.each(entry))?);
        let (shown, total) = (entries.len(), reply.field("length", Node::number)?);
        if (shown as u64) < total {
            return Err(LoadError::EntriesCutShort { shown, total });
        }
        let setting = |name| reply.get(name).and_then(Node::number);
        let idmp = setting("idmp-duration").zip(setting("idmp-maxsize"));
        let groups = groups.list().ok_or(LoadError::Field("groups"))?;
        Ok(Self {
            entries,
            last_id: reply.field("last-generated-id", Node::id)?,
            max_deleted: reply.field("max-deleted-entry-id", Node::id)?,
            entries_added: reply.field("entries-added", Node::number)?,
            idmp: idmp.map_or(DEFAULT_IDMP, Into::into),
            groups: groups.iter().map(Group::read).collect::<Result<_, _>>()?,
        })
    }

    pub fn records(&self) -> impl Iterator<Item = &(Id, Record)> {
        self.groups.values().flat_map(|group| &group.pending)
    }

    pub fn consumers(&self) -> impl Iterator<Item = &Consumer> {
        self.groups.values().flat_map(|group| group.consumers.values())
    }

    /// The last time that the server is known to have seen. IDs do not count: they can be made up.
    pub fn newest_time(&self) -> Option<u64> {
        let owned = self.records().filter(|(_, record)| record.owner.is_some());
        let contacts = self.consumers().map(|it| it.seen.max(it.active.unwrap_or(0)));
        owned.map(|(_, record)| record.delivered_at).chain(contacts).max()
    }
}

impl Group {
    fn read(reply: &Node) -> Result<(Bytes, Self), LoadError> {
        reply.get("consumers").ok_or(LoadError::Unfinished)?;
        let name = reply.field("name", Node::text)?;
        let row = |row: &Node| match row.list()? {
            [id, owner, time, count] => {
                let (delivered_at, deliveries) = (time.number()?, count.number()?);
                Some((id.id()?, Record { owner: Some(owner.text()?), delivered_at, deliveries }))
            }
            _ => None,
        };
        let mut pending = reply.field("pending", |rows| rows.each(row))?;
        let (shown, total) = (pending.len(), reply.field("pel-count", Node::number)?);
        if (shown as u64) < total {
            return Err(LoadError::PendingCutShort { group: name, shown, total });
        }

        let (mut consumers, mut owned) = (BTreeMap::new(), BTreeSet::new());
        for consumer in reply.field("consumers", Node::list)? {
            consumer.get("pending").ok_or(LoadError::Unfinished)?;
            let ids =
                consumer.field("pending", |rows| rows.each(|row| row.list()?.first()?.id()))?;
            let seen = consumer.field("seen-time", Node::number)?;
            // Before 7.2 there is only one time.
            let fallback = (!ids.is_empty()).then_some(seen);
            let active = consumer.get("active-time").and_then(Node::number).or(fallback);
            consumers.insert(consumer.field("name", Node::text)?, Consumer { seen, active });
            owned.extend(ids);
        }
        // A released record shows "" for its owner, but that is also a legal name.
        for (_, record) in pending.iter_mut().filter(|(id, _)| !owned.contains(id)) {
            if record.owner.take().is_some_and(|owner| !owner.is_empty()) || record.delivered_at > 0
            {
                return Err(LoadError::Unfinished);
            }
        }
        let mut owners = pending.iter().filter_map(|(_, record)| record.owner.as_ref());
        if !owners.all(|owner| consumers.contains_key(owner)) {
            return Err(LoadError::Inconsistent);
        }

        let last_delivered = reply.field("last-delivered-id", Node::id)?;
        let entries_read = reply.get("entries-read").and_then(Node::number);
        Ok((name, Self { last_delivered, entries_read, consumers, pending }))
    }
}

//! The whole state of a stream, in the form that `plan` builds.

use std::collections::BTreeMap;

use pelscope_redis::event::Record;
use pelscope_redis::{Bytes, Group, Id, Server, Stream};

use super::reply::ReplyValue;

/// `stream-idmp-duration` and `stream-idmp-maxsize`, as Redis ships.
pub const DEFAULT_IDMP: [u64; 2] = [100, 100];

/// An entry's fields and values in turn, if they are known.
pub type Payload = Option<Vec<Bytes>>;

pub struct StreamState {
    pub entries: BTreeMap<Id, Payload>,
    pub last_id: Id,
    pub max_deleted: Id,
    pub entries_added: u64,
    pub idmp: [u64; 2],
    pub groups: BTreeMap<Bytes, GroupState>,
}

pub struct GroupState {
    pub last_delivered: Id,
    pub entries_read: Option<u64>,
    pub consumers: BTreeMap<Bytes, ConsumerState>,
    /// Records that were released, or delivered at the same time, are claimed in this order.
    pub pending: Vec<(Id, Record)>,
}

pub struct ConsumerState {
    pub seen: u64,
    pub active: Option<u64>,
    pub owns_any: bool,
}

impl StreamState {
    pub fn of(server: &Server, stream: &Stream) -> Self {
        let info = ReplyValue::ask(server, &[b"XINFO", b"STREAM", stream.key()]);
        let entries = stream.entries().iter();
        let groups = stream.groups().iter();
        Self {
            entries: entries
                .map(|(id, fields)| (*id, Some(fields.iter().map(Bytes::from).collect())))
                .collect(),
            last_id: stream.last_id(),
            max_deleted: stream.max_deleted_id(),
            entries_added: stream.entries_added(),
            idmp: idmp_settings(&info).unwrap_or(DEFAULT_IDMP),
            groups: groups.map(|(name, group)| (name.clone(), GroupState::of(group))).collect(),
        }
    }

    pub fn records(&self) -> impl Iterator<Item = &(Id, Record)> {
        self.groups.values().flat_map(|group| &group.pending)
    }

    pub fn consumers(&self) -> impl Iterator<Item = &ConsumerState> {
        self.groups.values().flat_map(|group| group.consumers.values())
    }
}

impl GroupState {
    fn of(group: &Group) -> Self {
        let consumers = group.consumers().iter().map(|(name, consumer)| {
            let (seen, active) = (consumer.seen_at(), consumer.active_at());
            (name.clone(), ConsumerState { seen, active, owns_any: !consumer.pending().is_empty() })
        });
        let ids = group.dangling_queue().chain(group.claim_queue());
        Self {
            last_delivered: group.cursor(),
            entries_read: group.entries_read().and_then(|read| read.try_into().ok()),
            consumers: consumers.collect(),
            pending: ids.filter_map(|(id, _)| Some((id, group.record(id)?.clone()))).collect(),
        }
    }
}

/// The two settings in a reply to XINFO STREAM, which has them from Redis 8.6 on.
pub fn idmp_settings(info: &ReplyValue) -> Option<[u64; 2]> {
    Some([info.get("idmp-duration")?.number()?, info.get("idmp-maxsize")?.number()?])
}

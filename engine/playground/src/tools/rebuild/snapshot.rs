//! What a server's replies say about one stream, with nothing guessed.

use std::collections::{BTreeMap, BTreeSet};

use pelscope_redis::event::MAX_DELIVERIES;
use pelscope_redis::{Bytes, Id};

use super::reply::ReplyValue;
use super::server::Clues;
use super::state::{Payload, idmp_settings};
use super::{LoadError, REPLY_BYTES, capture, pasted};

/// What a capture or some pasted replies say about one stream.
#[derive(Default)]
pub struct Snapshot {
    pub(super) key: Option<Bytes>,
    /// The server's clock, from TIME.
    pub(super) time: Option<u64>,
    pub(super) is_capture: bool,
    pub(super) clues: Clues,
    pub(super) info: Option<StreamInfo>,
    pub(super) entries: BTreeMap<Id, Payload>,
    /// IDs that were looked for in the stream, and not found.
    pub(super) gone: BTreeSet<Id>,
    /// Every entry up to this ID is in `entries`.
    pub(super) listed_through: Id,
    pub(super) groups: BTreeMap<Bytes, GroupInfo>,
    pub(super) group_count: Option<u64>,
}

/// The first part of a reply to XINFO STREAM.
pub struct StreamInfo {
    pub length: u64,
    pub last_id: Id,
    /// `entries-added` and `max-deleted-entry-id`, which came with Redis 7.0.
    pub counters: Option<(u64, Id)>,
    pub idmp: Option<[u64; 2]>,
    /// FULL shows one moment. Separate replies may each be from another.
    pub is_full: bool,
    pub remembers_messages: bool,
    pub has_several_nodes: bool,
}

#[derive(Default)]
pub struct GroupInfo {
    pub last_delivered: Option<Id>,
    pub entries_read: Option<u64>,
    pub lag: Option<u64>,
    pub pending_count: Option<u64>,
    pub consumer_count: Option<u64>,
    /// Every entry after `last_delivered` is among the snapshot's entries.
    pub has_all_unread: bool,
    pub consumers: BTreeMap<Bytes, ConsumerInfo>,
    pub pending: BTreeMap<Id, PendingInfo>,
}

#[derive(Default)]
pub struct ConsumerInfo {
    pub pending_count: Option<u64>,
    pub seen: Option<ReplyTime>,
    pub active: Option<ReplyTime>,
}

pub struct PendingInfo {
    /// Absent if XNACK has released the entry.
    pub owner: Option<Bytes>,
    pub delivered: ReplyTime,
    pub deliveries: u64,
}

/// FULL gives times, and the other commands give durations.
#[derive(Clone, Copy)]
pub enum ReplyTime {
    At(u64),
    Ago(u64),
}

impl ReplyTime {
    pub fn given(self, now: u64) -> u64 {
        match self {
            Self::At(time) => time,
            Self::Ago(idle) => now.saturating_sub(idle),
        }
    }
}

type Read = Result<(), LoadError>;

impl Snapshot {
    /// Reads a capture, or replies as redis-cli prints them with whatever was copied around them.
    pub fn read(text: &str) -> Result<Self, LoadError> {
        if text.len() > REPLY_BYTES {
            return Err(LoadError::TooLarge);
        }
        let text = text.trim_start_matches('\u{feff}');
        capture::find(text).map_or_else(|| pasted::read(text), capture::read)
    }

    /// Takes in a reply to XINFO STREAM, with or without FULL.
    pub(super) fn add_stream(&mut self, reply: &ReplyValue) -> Read {
        let groups = reply.get("groups").ok_or(LoadError::Unfinished)?;
        let exceeds = |name, least| reply.get(name).and_then(ReplyValue::number) > Some(least);
        let added = reply.get("entries-added").map(|_| {
            let max_deleted = reply.field("max-deleted-entry-id", ReplyValue::id)?;
            Ok((reply.field("entries-added", ReplyValue::number)?, max_deleted))
        });
        self.clues.see_stream(reply);
        self.info = Some(StreamInfo {
            length: reply.field("length", ReplyValue::number)?,
            last_id: reply.field("last-generated-id", ReplyValue::id)?,
            counters: added.transpose()?,
            idmp: idmp_settings(reply),
            is_full: groups.list().is_some(),
            remembers_messages: exceeds("iids-tracked", 0),
            has_several_nodes: exceeds("radix-tree-keys", 1),
        });
        let listed = if let Some(groups) = groups.list() {
            self.group_count = Some(groups.len() as u64);
            groups.iter().try_for_each(|group| self.add_full_group(group))?;
            reply.field("entries", |rows| rows.each(entry))?
        } else {
            self.group_count = Some(reply.field("groups", ReplyValue::number)?);
            let end = |name| {
                reply.field(name, |row| match row {
                    ReplyValue::Nil => Some(None),
                    _ => entry(row).map(Some),
                })
            };
            self.entries.extend(end("last-entry")?);
            Vec::from_iter(end("first-entry")?)
        };
        self.listed_through = self.listed_through.max(listed.last().map_or(Id::MIN, |row| row.0));
        self.entries.extend(listed);
        Ok(())
    }

    /// Takes in a reply to XRANGE.
    pub(super) fn add_entries(&mut self, reply: &ReplyValue) -> Read {
        self.entries.extend(reply.each(entry).ok_or(LoadError::Field("entries"))?);
        Ok(())
    }

    /// Takes in a reply to XINFO GROUPS.
    pub(super) fn add_groups(&mut self, rows: &[ReplyValue]) -> Read {
        self.group_count = self.group_count.max(Some(rows.len() as u64));
        for row in rows {
            let group = self.add_group(row, "pending")?;
            group.consumer_count = Some(row.field("consumers", ReplyValue::number)?);
        }
        Ok(())
    }

    fn add_group(
        &mut self,
        reply: &ReplyValue,
        count_field: &'static str,
    ) -> Result<&mut GroupInfo, LoadError> {
        let group = self.groups.entry(reply.field("name", ReplyValue::text)?).or_default();
        group.last_delivered = Some(reply.field("last-delivered-id", ReplyValue::id)?);
        group.pending_count = Some(reply.field(count_field, ReplyValue::number)?);
        group.entries_read = reply.get("entries-read").and_then(ReplyValue::number);
        group.lag = reply.get("lag").and_then(ReplyValue::number);
        Ok(group)
    }

    fn add_full_group(&mut self, reply: &ReplyValue) -> Read {
        let consumers = reply.get("consumers").and_then(ReplyValue::list);
        let consumers = consumers.ok_or(LoadError::Unfinished)?;
        self.clues.see_group(reply);
        self.clues.see_consumers(consumers);
        let group = self.add_group(reply, "pel-count")?;
        group.consumer_count = Some(consumers.len() as u64);

        let record = |owner, time: &ReplyValue, count: &ReplyValue| {
            let (delivered, deliveries) = (ReplyTime::At(time.number()?), delivery_count(count)?);
            Some(PendingInfo { owner, delivered, deliveries })
        };
        let row = |row: &ReplyValue| {
            let [id, owner, time, count] = row.list()? else { return None };
            let owner = Some(owner.text()?).filter(|it| !it.is_empty() || time.number() != Some(0));
            Some((id.id()?, record(owner, time, count)?))
        };
        group.pending.extend(reply.field("pending", |rows| rows.each(row))?);

        let mut counted = reply.get("nacked-count").and_then(ReplyValue::number).unwrap_or(0);
        for consumer in consumers {
            consumer.get("pending").ok_or(LoadError::Unfinished)?;
            let name = consumer.field("name", ReplyValue::text)?;
            // With a COUNT, each consumer lists records that its group's list has no room for.
            let row = |row: &ReplyValue| {
                let [id, time, count] = row.list()? else { return None };
                Some((id.id()?, record(Some(name.clone()), time, count)?))
            };
            group.pending.extend(consumer.field("pending", |rows| rows.each(row))?);
            let count = consumer.field("pel-count", ReplyValue::number)?;
            counted = counted.saturating_add(count);
            let info = ConsumerInfo {
                pending_count: Some(count),
                seen: Some(ReplyTime::At(consumer.field("seen-time", ReplyValue::number)?)),
                active: consumer.get("active-time").and_then(ReplyValue::number).map(ReplyTime::At),
            };
            group.consumers.insert(name, info);
        }
        let mut owners = group.pending.values().filter_map(|record| record.owner.as_ref());
        match group.pending_count {
            Some(total) if counted < total => Err(LoadError::Unfinished),
            _ if owners.all(|owner| group.consumers.contains_key(owner)) => Ok(()),
            _ => Err(LoadError::Inconsistent),
        }
    }
}

impl GroupInfo {
    /// Takes in a reply to XINFO CONSUMERS.
    pub fn add_consumers(&mut self, rows: &[ReplyValue]) -> Read {
        self.consumer_count = self.consumer_count.max(Some(rows.len() as u64));
        for row in rows {
            let info = ConsumerInfo {
                pending_count: Some(row.field("pending", ReplyValue::number)?),
                seen: Some(ReplyTime::Ago(row.field("idle", ReplyValue::number)?)),
                active: row.get("inactive").and_then(ReplyValue::number).map(ReplyTime::Ago),
            };
            self.consumers.insert(row.field("name", ReplyValue::text)?, info);
        }
        Ok(())
    }

    /// Takes in a reply to the short XPENDING.
    pub fn add_pending_summary(&mut self, count: u64, owners: &[ReplyValue]) -> Read {
        self.pending_count = Some(count);
        for row in owners {
            let Some([name, count]) = row.list() else { return Err(LoadError::Unfinished) };
            let name = name.text().ok_or(LoadError::Field("consumer"))?;
            self.consumers.entry(name).or_default().pending_count = count.number();
        }
        Ok(())
    }
}

/// A row of a reply to the long XPENDING, which was asked at the time `now` if that is known.
pub fn pending_row(row: &ReplyValue, now: Option<u64>) -> Option<(Id, PendingInfo)> {
    let [id, owner, idle, count] = row.list()? else { return None };
    let (owner, delivered) = match u64::try_from(idle.integer()?).map(ReplyTime::Ago) {
        Ok(ago) => (Some(owner.text()?), now.map_or(ago, |now| ReplyTime::At(ago.given(now)))),
        // A released entry is idle for -1.
        Err(_) => (None, ReplyTime::At(0)),
    };
    Some((id.id()?, PendingInfo { owner, delivered, deliveries: delivery_count(count)? }))
}

/// Before Redis 8.8 a count at its largest value goes on, and turns negative. No command can set that.
fn delivery_count(count: &ReplyValue) -> Option<u64> {
    Some(count.integer()?.try_into().unwrap_or(MAX_DELIVERIES))
}

/// An ID and its fields. A capture without payloads has the ID alone.
fn entry(row: &ReplyValue) -> Option<(Id, Payload)> {
    let Some(row) = row.list() else { return Some((row.id()?, None)) };
    let [id, fields] = row else { return None };
    let fields = fields.each(ReplyValue::text)?;
    (!fields.is_empty() && fields.len().is_multiple_of(2)).then_some((id.id()?, Some(fields)))
}

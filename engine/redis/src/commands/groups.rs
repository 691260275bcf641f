//! XGROUP's subcommands.

use crate::args::{self, Args};
use crate::error::{Error, Result};
use crate::event::{GroupReason, Why};
use crate::server::Call;
use crate::stream::{Group, Log, OpenGroup};
use crate::{Capability, Event, Id, Reply};

/// The arguments of CREATE and SETID.
struct Placement<'a> {
    key: &'a [u8],
    group: &'a [u8],
    id: &'a [u8],
    make_stream: bool,
    entries_read: Option<i64>,
}

impl<'a> Placement<'a> {
    fn read(call: &Call<'_>, mut args: Args<'a>, creates: bool) -> Result<Self> {
        let (key, group, id) = (args.word(), args.word(), args.word());
        let mut placement = Self { key, group, id, make_stream: false, entries_read: None };
        while !args.is_empty() {
            if creates && args.flag("MKSTREAM") {
                placement.make_stream = true;
                continue;
            }
            placement.entries_read =
                match args::integer(args.option("ENTRIESREAD").ok_or_else(|| malformed(call))?)? {
                    ..-1 => {
                        return Err(Error::EntriesReadRange);
                    }
                    -1 => None,
                    count => Some(count),
                };
        }
        Ok(placement)
    }

    fn entries_read(&self, log: &Log) -> Option<i64> {
        let most =
            if log.release.has(Capability::EntriesReadCapped) { log.added } else { u64::MAX };
        self.entries_read.map(|count| (count as u64).min(most) as i64)
    }
}

fn malformed(call: &Call<'_>) -> Error {
    Error::SubcommandSyntax { command: "XGROUP", name: call.words[1].into() }
}

fn key_required(key: &[u8]) -> Error {
    Error::KeyRequired(key.into())
}

fn open<'a>(call: &'a mut Call<'_>, key: &[u8], group: &[u8]) -> Result<OpenGroup<'a>> {
    let stream = call.server.keys.stream_mut(key)?.ok_or_else(|| key_required(key))?;
    stream
        .open(group, call.events)
        .ok_or_else(|| Error::NoGroup { key: key.into(), group: group.into() })
}

pub fn create(call: &mut Call<'_>, args: Args<'_>) -> Result {
    let placement @ Placement { key, group, id, .. } = Placement::read(call, args, true)?;
    let existing = call.server.keys.stream(key)?;
    if existing.is_none() && !placement.make_stream {
        return Err(key_required(key));
    }
    if args.0.len() > 6 {
        return Err(malformed(call));
    }
    let cursor = if args::is(id, "$") {
        existing.map_or(Id::MIN, |stream| stream.last_id())
    } else {
        args::id(id)?
    };
    if existing.is_some_and(|stream| stream.groups().get(group).is_some()) {
        return Err(Error::GroupExists { key: key.into(), group: group.into() });
    }

    call.ensure_stream(key)?;
    let stream = call.server.keys.stream_mut(key)?.ok_or_else(|| key_required(key))?;
    let group = Group::new(group.into(), cursor, placement.entries_read(&stream.log));
    call.events.push(Event::Group {
        key: stream.key().clone(),
        group: group.name().clone(),
        before: None,
        after: Some(cursor),
        count: stream.entries().count_through(&cursor) as u64,
        entries_read: group.entries_read(),
        reason: GroupReason::Created,
    });
    stream.groups.insert(group.name().clone(), group);
    Ok(Reply::OK)
}

pub fn set_id(call: &mut Call<'_>, args: Args<'_>) -> Result {
    let placement @ Placement { key, group, id, .. } = Placement::read(call, args, false)?;
    let repeated_option = (args.0.len() > 5).then(|| malformed(call));
    let mut group = open(call, key, group)?;
    repeated_option.map_or(Ok(()), Err)?;
    let id = if args::is(id, "$") { group.log.last_id } else { args::id_or_edge(id, 0)? };
    group.group.entries_read = placement.entries_read(group.log);
    group.jump_to(id);
    Ok(Reply::OK)
}

pub fn destroy(call: &mut Call<'_>, mut args: Args<'_>) -> Result {
    let (key, name) = (args.word(), args.word());
    let stream = call.server.keys.stream_mut(key)?.ok_or_else(|| key_required(key))?;
    let Some(group) = stream.groups.remove(name) else {
        call.unchanged(key, Some(name), Why::NoGroup);
        return Ok(Reply::Integer(0));
    };
    call.events.push(Event::Group {
        key: key.into(),
        group: name.into(),
        before: Some(group.cursor()),
        after: None,
        count: group.pending().len() as u64,
        entries_read: None,
        reason: GroupReason::Destroyed,
    });
    Ok(Reply::Integer(1))
}

pub fn create_consumer(call: &mut Call<'_>, mut args: Args<'_>) -> Result {
    let now = call.server.now;
    let (mut group, name) = (open(call, args.word(), args.word())?, args.word());
    if group.group.consumers().get(name).is_some() {
        group.unchanged(None, Why::ConsumerExists { consumer: name.into() });
        return Ok(Reply::Integer(0));
    }
    group.touch_consumer(name, now);
    Ok(Reply::Integer(1))
}

pub fn delete_consumer(call: &mut Call<'_>, mut args: Args<'_>) -> Result {
    let (mut group, name) = (open(call, args.word(), args.word())?, args.word());
    let dropped = group.remove_consumer(name);
    if dropped.is_none() {
        group.unchanged(None, Why::NoConsumer { consumer: name.into() });
    }
    Ok(Reply::count(dropped.unwrap_or(0)))
}

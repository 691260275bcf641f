//! XINFO's subcommands.

use crate::args::{self, Args};
use crate::error::{Error, Result};
use crate::event::{Inspection, Record, Why};
use crate::server::Call;
use crate::stream::{Consumer, Group, Stream};
use crate::{Bytes, Capability, Event, Id, Release, Reply};

/// How many entries and records FULL shows without COUNT.
const FULL_COUNT: usize = 10;

pub fn stream(call: &mut Call<'_>, mut args: Args<'_>) -> Result {
    let (stream, release) = (call.server.keys.existing_stream(args.word())?, call.server.release);
    let full = args.flag("FULL");
    let count = if full && args.0.len() == 2 { args.option("COUNT") } else { None };
    if !args.is_empty() {
        return Err(Error::SubcommandSyntax { command: "XINFO", name: call.words[1].into() });
    }
    let most = match count.map(args::integer).transpose()? {
        None | Some(..0) => FULL_COUNT,
        Some(0) => usize::MAX,
        Some(count) => args::saturated(count),
    };

    let (entries, nodes) = (stream.entries(), stream.log.nodes.all().len());
    call.events.push(stream.log.inspected(None, entries.len(), Inspection::Length));
    let mut fields = vec![
        ("length", Reply::count(entries.len())),
        ("radix-tree-keys", Reply::count(nodes)),
        ("radix-tree-nodes", Reply::count(nodes + 1)),
        ("last-generated-id", Reply::Id(stream.last_id())),
        ("max-deleted-entry-id", Reply::Id(stream.max_deleted_id())),
        ("entries-added", Reply::unsigned(stream.entries_added())),
        ("recorded-first-entry-id", Reply::Id(stream.log.first_id())),
    ];
    if release.has(Capability::Idempotence) {
        let counts = stream.idempotence.counts();
        fields.extend([
            ("idmp-duration", Reply::unsigned(counts.duration)),
            ("idmp-maxsize", Reply::unsigned(counts.max_size)),
            ("pids-tracked", Reply::unsigned(counts.producers)),
            ("iids-tracked", Reply::unsigned(counts.messages)),
            ("iids-added", Reply::unsigned(counts.added)),
            ("iids-duplicates", Reply::unsigned(counts.duplicates)),
        ]);
    }
    if full {
        let groups = stream.groups().iter();
        let groups = groups.map(|(_, group)| full_group(stream, group, most, release, call.events));
        fields
            .push(("entries", Reply::Array(entries.iter().take(most).map(Reply::entry).collect())));
        fields.push(("groups", Reply::Array(groups.collect())));
    } else {
        fields.push(("groups", Reply::count(stream.groups().len())));
        fields.push(("first-entry", entries.first().map_or(Reply::Nil, Reply::entry)));
        fields.push(("last-entry", entries.last().map_or(Reply::Nil, Reply::entry)));
    }
    Ok(Reply::record(fields))
}

/// How far a group has read.
fn progress(stream: &Stream, group: &Group, events: &mut Vec<Event>) -> [(&'static str, Reply); 3] {
    let lag = stream.lag(group);
    if lag.is_none() {
        let (id, reason) = match stream.log.has_hole_from(group.cursor()) {
            true => (stream.max_deleted_id(), Why::LagAfterDeletion),
            false => (group.cursor(), Why::LagUncounted),
        };
        events.push(stream.log.unchanged(Some(group.name()), Some(id), reason));
    }
    [
        ("last-delivered-id", Reply::Id(group.cursor())),
        ("entries-read", group.entries_read().map_or(Reply::Nil, Reply::Integer)),
        ("lag", lag.map_or(Reply::Nil, Reply::Integer)),
    ]
}

fn pending_row(id: Id, record: &Record, with_owner: bool) -> Reply {
    let mut row = vec![
        Reply::Id(id),
        Reply::unsigned(record.delivered_at),
        Reply::unsigned(record.deliveries),
    ];
    if with_owner {
        row.insert(1, Reply::Bulk(record.owner.clone().unwrap_or_default()));
    }
    Reply::Array(row)
}

fn full_group(
    stream: &Stream,
    group: &Group,
    most: usize,
    release: Release,
    events: &mut Vec<Event>,
) -> Reply {
    let mut fields = vec![("name", Reply::Bulk(group.name().clone()))];
    fields.extend(progress(stream, group, events));
    fields.push(("pel-count", Reply::count(group.pending().len())));
    if release.has(Capability::Nack) {
        fields.push(("nacked-count", Reply::count(group.released())));
    }
    let pending = group.pending().iter().take(most);
    let pending = pending.map(|(id, pending)| pending_row(*id, pending.record(), true));
    fields.push(("pending", Reply::Array(pending.collect())));
    let consumers = group.consumers().iter().map(|it| full_consumer(group, it, most, release));
    fields.push(("consumers", Reply::Array(consumers.collect())));
    Reply::record(fields)
}

fn full_consumer(
    group: &Group,
    (name, consumer): &(Bytes, Consumer),
    most: usize,
    release: Release,
) -> Reply {
    let mut fields = vec![
        ("name", Reply::Bulk(name.clone())),
        ("seen-time", Reply::unsigned(consumer.seen_at())),
    ];
    if release.has(Capability::ActiveTime) {
        let active_at = consumer.active_at().map_or(Reply::Integer(-1), Reply::unsigned);
        fields.push(("active-time", active_at));
    }
    let ids = consumer.pending().iter().take(most);
    let rows = ids.filter_map(|(id, ())| Some(pending_row(*id, group.record(*id)?, false)));
    fields.push(("pel-count", Reply::count(consumer.pending().len())));
    fields.push(("pending", Reply::Array(rows.collect())));
    Reply::record(fields)
}

pub fn groups(call: &mut Call<'_>, mut args: Args<'_>) -> Result {
    let stream = call.server.keys.existing_stream(args.word())?;
    call.events.push(stream.log.inspected(None, stream.groups().len(), Inspection::Groups));
    let groups = stream.groups().iter().map(|(name, group)| {
        let mut fields = vec![
            ("name", Reply::Bulk(name.clone())),
            ("consumers", Reply::count(group.consumers().len())),
            ("pending", Reply::count(group.pending().len())),
        ];
        fields.extend(progress(stream, group, call.events));
        Reply::record(fields)
    });
    Ok(Reply::Array(groups.collect()))
}

pub fn consumers(call: &mut Call<'_>, mut args: Args<'_>) -> Result {
    let (key, name) = (args.word(), args.word());
    let stream = call.server.keys.existing_stream(key)?;
    let no_group = || Error::NoGroup { key: key.into(), group: name.into() };
    let group = stream.groups().get(name).ok_or_else(no_group)?;
    let count = group.consumers().len();
    call.events.push(stream.log.inspected(Some(group.name()), count, Inspection::Consumers));
    let since = |time: u64| Reply::unsigned(call.server.now.saturating_sub(time));
    let consumers = group.consumers().iter().map(|(name, consumer)| {
        let mut fields = vec![
            ("name", Reply::Bulk(name.clone())),
            ("pending", Reply::count(consumer.pending().len())),
            ("idle", since(consumer.seen_at())),
        ];
        if call.server.release.has(Capability::ActiveTime) {
            fields.push(("inactive", consumer.active_at().map_or(Reply::Integer(-1), since)));
        }
        Reply::record(fields)
    });
    Ok(Reply::Array(consumers.collect()))
}

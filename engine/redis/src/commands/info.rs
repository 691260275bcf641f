//! XINFO's subcommands.

use crate::args::{self, Args};
use crate::error::{Error, Result};
use crate::event::{Inspection, Record, Why};
use crate::server::Call;
use crate::stream::{Consumer, Group, Stream};
use crate::{Bytes, Event, Id, Reply, Server};

const FULL_COUNT: usize = 10;

macro_rules! stream_fields {
    ($last:literal) => {
        concat!(
            "length radix-tree-keys radix-tree-nodes last-generated-id max-deleted-entry-id entries-added ",
            "recorded-first-entry-id idmp-duration idmp-maxsize pids-tracked iids-tracked iids-added iids-duplicates ",
            $last
        )
    };
}

fn existing<'a>(server: &'a Server, key: &[u8]) -> Result<&'a Stream> {
    server.keys.stream(key)?.ok_or_else(|| Error::no_key(key))
}

pub fn stream(call: &mut Call<'_>, mut args: Args<'_>) -> Result {
    let stream = existing(call.server, args.word())?;
    let full = args.flag("FULL");
    let count = if full && args.0.len() == 2 { args.option("COUNT") } else { None };
    if !args.is_empty() {
        return Err(Error::subcommand_syntax("XINFO", call.words[1]));
    }
    let most = match count.map(args::integer).transpose()? {
        None | Some(..0) => FULL_COUNT,
        Some(0) => usize::MAX,
        Some(count) => args::saturated(count),
    };

    let (entries, memory, nodes) =
        (stream.entries(), &stream.idempotence, stream.log.nodes.all().len());
    call.events.push(stream.log.inspected(None, entries.len(), Inspection::Length));
    let mut values = vec![
        Reply::count(entries.len()),
        Reply::count(nodes),
        Reply::count(nodes + 1),
        Reply::Id(stream.last_id()),
        Reply::Id(stream.max_deleted_id()),
        Reply::unsigned(stream.entries_added()),
        Reply::Id(stream.log.first_id()),
    ];
    let tracked = [memory.producers(), memory.messages()].map(|count| count as u64);
    let counters =
        [memory.duration, memory.max_size, tracked[0], tracked[1], memory.added, memory.duplicates];
    values.extend(counters.map(Reply::unsigned));
    if full {
        values.push(Reply::Array(entries.iter().take(most).map(Reply::entry).collect()));
        let groups =
            stream.groups().iter().map(|(_, group)| full_group(stream, group, most, call.events));
        values.push(Reply::Array(groups.collect()));
        return Ok(Reply::record(stream_fields!("entries groups"), values));
    }
    values.push(Reply::count(stream.groups().len()));
    values.extend(
        [entries.first(), entries.last()].map(|entry| entry.map_or(Reply::Nil, Reply::entry)),
    );
    Ok(Reply::record(stream_fields!("groups first-entry last-entry"), values))
}

/// The last delivered ID, entries-read and lag.
fn progress(stream: &Stream, group: &Group, events: &mut Vec<Event>) -> [Reply; 3] {
    let lag = stream.lag(group);
    if lag.is_none() {
        let (id, reason) = match stream.log.has_hole_from(group.cursor()) {
            true => (stream.max_deleted_id(), Why::LagAfterDeletion),
            false => (group.cursor(), Why::LagUncounted),
        };
        events.push(stream.log.unchanged(Some(group.name()), Some(id), reason));
    }
    let or_nil = |count: Option<i64>| count.map_or(Reply::Nil, Reply::Integer);
    [Reply::Id(group.cursor()), or_nil(group.entries_read()), or_nil(lag)]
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

fn full_group(stream: &Stream, group: &Group, most: usize, events: &mut Vec<Event>) -> Reply {
    let full_consumer = |(name, consumer): &(Bytes, Consumer)| {
        let own = consumer.pending().iter().take(most);
        let values = vec![
            Reply::Bulk(name.clone()),
            Reply::unsigned(consumer.seen_at()),
            consumer.active_at().map_or(Reply::Integer(-1), Reply::unsigned),
            Reply::count(consumer.pending().len()),
            Reply::Array(
                own.filter_map(|(id, ())| Some(pending_row(*id, group.record(*id)?, false)))
                    .collect(),
            ),
        ];
        Reply::record("name seen-time active-time pel-count pending", values)
    };
    let [cursor, read, lag] = progress(stream, group, events);
    let pending = group
        .pending()
        .iter()
        .take(most)
        .map(|(id, pending)| pending_row(*id, pending.record(), true));
    let values = vec![
        Reply::Bulk(group.name().clone()),
        cursor,
        read,
        lag,
        Reply::count(group.pending().len()),
        Reply::count(group.released()),
        Reply::Array(pending.collect()),
        Reply::Array(group.consumers().iter().map(full_consumer).collect()),
    ];
    Reply::record(
        "name last-delivered-id entries-read lag pel-count nacked-count pending consumers",
        values,
    )
}

pub fn groups(call: &mut Call<'_>, mut args: Args<'_>) -> Result {
    let stream = existing(call.server, args.word())?;
    call.events.push(stream.log.inspected(None, stream.groups().len(), Inspection::Groups));
    let groups = stream.groups().iter().map(|(name, group)| {
        let [cursor, read, lag] = progress(stream, group, call.events);
        let [consumers, pending] =
            [group.consumers().len(), group.pending().len()].map(Reply::count);
        let values = vec![Reply::Bulk(name.clone()), consumers, pending, cursor, read, lag];
        Reply::record("name consumers pending last-delivered-id entries-read lag", values)
    });
    Ok(Reply::Array(groups.collect()))
}

pub fn consumers(call: &mut Call<'_>, mut args: Args<'_>) -> Result {
    let (key, name) = (args.word(), args.word());
    let stream = existing(call.server, key)?;
    let group = stream.groups().get(name).ok_or_else(|| Error::no_group(key, name))?;
    call.events.push(stream.log.inspected(
        Some(group.name()),
        group.consumers().len(),
        Inspection::Consumers,
    ));
    let since = |time: u64| Reply::unsigned(call.server.now.saturating_sub(time));
    let consumers = group.consumers().iter().map(|(name, consumer)| {
        let (pending, inactive) =
            (consumer.pending().len(), consumer.active_at().map_or(Reply::Integer(-1), since));
        let values = vec![
            Reply::Bulk(name.clone()),
            Reply::count(pending),
            since(consumer.seen_at()),
            inactive,
        ];
        Reply::record("name pending idle inactive", values)
    });
    Ok(Reply::Array(consumers.collect()))
}

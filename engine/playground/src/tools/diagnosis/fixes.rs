//! The commands that fix a finding. Every server from Redis 7.0 on has them, and each stays
//! harmless if the real server has moved on since the load.

use pelscope_redis::{Bytes, Fields, Group, Id, Stream, Words};

use crate::history::script::command_line;
use crate::tools::rebuild::PLACEHOLDER;

const IDS_PER_COMMAND: usize = 100;

fn line(before: &[&[u8]], ids: impl Iterator<Item = Id>, after: &[&[u8]]) -> String {
    let mut words = Words::of(before);
    ids.for_each(|id| words.push(id.to_string().as_bytes()));
    command_line(words.iter().chain(after.iter().copied()))
}

/// An ID never comes back, so a record that has no data now will never have any.
pub fn clear_dangling(stream: &Stream, group: &Group) -> Vec<String> {
    let ids: Vec<_> = group.dangling_queue().map(|(id, _)| id).collect();
    let ack = |ids: &[Id]| line(&[b"XACK", stream.key(), group.name()], ids.iter().copied(), &[]);
    ids.chunks(IDS_PER_COMMAND).map(ack).collect()
}

/// Shares `ids` out among the `live` consumers. With the threshold `idle`, it leaves alone an entry
/// that a worker has taken since.
pub fn claim(
    stream: &Stream,
    group: &Group,
    ids: &[Id],
    live: &[&Bytes],
    idle: u64,
) -> Vec<String> {
    let idle = idle.to_string();
    let shares = ids.chunks(ids.len().div_ceil(live.len()).min(IDS_PER_COMMAND));
    let claim = |(ids, consumer): (&[Id], &&Bytes)| {
        let before: [&[u8]; 5] = [b"XCLAIM", stream.key(), group.name(), consumer, idle.as_bytes()];
        line(&before, ids.iter().copied(), &[b"JUSTID"])
    };
    shares.zip(live.iter().cycle()).map(claim).collect()
}

/// Records each entry in a dead-letter stream and acknowledges it, in one transaction, so that
/// neither happens without the other. `poison` has each ID with its delivery count.
pub fn dead_letter(stream: &Stream, group: &Group, poison: &[(Id, u64)]) -> Vec<String> {
    let (key, mut lines) = (dead_letter_key(stream.key()), Vec::new());
    for batch in poison.chunks(IDS_PER_COMMAND) {
        lines.push("MULTI".into());
        for (id, deliveries) in batch {
            let (printed, deliveries) = (id.to_string(), deliveries.to_string());
            let add: [&[u8]; 3] = [b"XADD", &key, b"*"];
            let source: [[&[u8]; 2]; 3] = [
                [b"source-id", printed.as_bytes()],
                [b"source-group", group.name()],
                [b"source-deliveries", deliveries.as_bytes()],
            ];
            let fields = payload(stream, *id).into_iter().flat_map(Fields::iter);
            lines.push(command_line(
                add.into_iter().chain(source.into_iter().flatten()).chain(fields),
            ));
        }
        let ids = batch.iter().map(|(id, _)| *id);
        lines.push(line(&[b"XACK", stream.key(), group.name()], ids, &[]));
        lines.push("EXEC".into());
    }
    lines
}

/// In a cluster, the braces put it in the same slot as `key`, which a transaction needs.
pub fn dead_letter_key(key: &[u8]) -> Vec<u8> {
    let parts: &[&[u8]] =
        if key.contains(&b'}') { &[key, b":dead"] } else { &[b"{", key, b"}:dead"] };
    parts.concat()
}

/// An entry's fields, if they were loaded.
pub fn payload(stream: &Stream, id: Id) -> Option<&Fields> {
    stream.entries().get(&id).filter(|fields| !fields.iter().eq(PLACEHOLDER.map(str::as_bytes)))
}

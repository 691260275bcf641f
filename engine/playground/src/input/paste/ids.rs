//! IDs from the author's clock, and placeholders where an ID belongs.

use pelscope_redis::commands::{Reading, Role};
use pelscope_redis::tree::Tree;
use pelscope_redis::{Id, Server};

use super::text::{contains, read_id};
use crate::base::note::Suggestion;
use crate::history::{World, script};

/// How near to a shown ID a bound must be to count as read off the same clock.
const SAME_CLOCK_MS: u64 = 86_400_000;
const MOST_OFFERED: usize = 3;

/// What the ID at `index` has to be here, if that is something else.
pub fn translate(reading: &Reading<'_>, index: usize, world: &World) -> Option<String> {
    let role = reading.role(index).filter(|role| role.is_id())?;
    let (key, word) = (reading.key_of(index)?, reading.words[index]);
    let (mark, text) = word.strip_prefix(b"(").map_or(("", word), |text| ("(", text));
    let seq = if role == Role::End { u64::MAX } else { 0 };
    let id = read_id(text).or_else(|| Some(Id { ms: script::read_number(text)?, seq }))?;
    let ids = world.aliases.get(key)?;
    let ours = match ids.get(&id) {
        Some(ours) => *ours,
        None if role == Role::Entry => return None,
        None if world.server.stream(key)?.entries().get(&id).is_some() => return None,
        None => bound(ids, id, (role != Role::Start) == mark.is_empty())?,
    };
    (ours != id).then(|| format!("{mark}{ours}"))
}

/// The first word that stands for something that the reader was meant to fill in.
pub fn placeholder(reading: &Reading<'_>) -> Option<usize> {
    (1..reading.words.len()).find(|&index| {
        let is_id = reading.role(index).is_some_and(Role::is_id);
        match reading.words[index] {
            [b'<', _, .., b'>'] | b"..." | [0xe2, 0x80, 0xa6] => true,
            [b'$' | b'{' | b'<', _, ..] => is_id,
            word => is_id && contains(&word.to_ascii_lowercase(), b"id"),
        }
    })
}

/// The command with real IDs at `index`: its group's pending ones, or else the stream's.
pub fn fill_in(reading: &Reading<'_>, index: usize, server: &Server) -> Vec<Suggestion> {
    let key = reading.key_of(index).filter(|_| reading.role(index).is_some_and(Role::is_id));
    let Some(stream) = key.and_then(|key| server.stream(key)) else { return Vec::new() };
    let group = reading.value(Role::Group).and_then(|name| stream.groups().get(name));
    let id_at = |rank| match group {
        Some(group) => group.pending().at(rank).map(|record| record.0),
        None => stream.entries().at(rank).map(|entry| entry.0),
    };
    let offer = |id: Id| {
        let id = id.to_string();
        let filled = |at| if at == index { id.as_bytes() } else { reading.words[at] };
        let script = script::command_line((0..reading.words.len()).map(filled));
        Suggestion { id: "fill-in".into(), label: script.clone(), script }
    };
    (0..MOST_OFFERED).filter_map(id_at).map(offer).collect()
}

/// An ID that divides our entries as `id`, which is none of theirs, divides the author's.
fn bound(ids: &Tree<Id, Id>, id: Id, after: bool) -> Option<Id> {
    let rank = ids.count_below(&id);
    let (below, above) = (rank.checked_sub(1).and_then(|rank| ids.at(rank)), ids.at(rank));
    let is_near = |pair: &(Id, Id)| pair.0 != pair.1 && pair.0.ms.abs_diff(id.ms) < SAME_CLOCK_MS;
    if id.ms < SAME_CLOCK_MS || !(below.is_some_and(is_near) || above.is_some_and(is_near)) {
        return None;
    }
    match (below.map(|pair| pair.1), above.map(|pair| pair.1), after) {
        (Some(ours), _, true) | (_, Some(ours), false) => Some(ours),
        (Some(Id { ms, seq }), None, false) => Some(Id { ms, seq: seq.checked_add(1)? }),
        (None, Some(Id { ms, seq: 0 }), true) => Some(Id { ms: ms.checked_sub(1)?, seq: 0 }),
        (None, Some(Id { ms, seq }), true) => Some(Id { ms, seq: seq - 1 }),
        (None, None, _) => None,
    }
}

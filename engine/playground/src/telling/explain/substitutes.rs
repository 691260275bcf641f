//! The nearest way to do something on a server that lacks the command or option for it.

use pelscope_redis::commands::{Reading, Role};
use pelscope_redis::event::Record;
use pelscope_redis::{Capability, Group, Id, Release, Server, Stream};

use crate::history::script::command_line;

/// The idle time that stands for "released": longer than any usual claim asks for.
const RELEASED_IDLE_MS: &[u8] = b"86400000";
/// The count that stands for FATAL. On these servers the next claim would turn XNACK's own negative.
const FATAL_DELIVERIES: u64 = 1_000_000_000;
/// More IDs or groups than this would make a script that nobody wants from a button.
const MOST_LINES: usize = 100;

/// The first command, option or symbol in `words` that `release` lacks, with what it needs.
pub fn lacking(words: &[&[u8]], release: Release) -> Option<(&'static str, Capability)> {
    let reading = Reading::of(words)?;
    let reads_newest =
        reading.command.name == "XREAD" && reading.values(Role::After).any(|id| id == b"+");
    let keywords = reading.keywords().map(|(_, keyword)| (keyword.name, keyword.needs));
    let mut needs = [(reading.command.name, reading.command.needs)]
        .into_iter()
        .chain(keywords)
        .chain([("+", reads_newest.then_some(Capability::ReadNewest))]);
    needs.find_map(|(name, needs)| Some((name, needs.filter(|needs| !release.has(*needs))?)))
}

/// Commands that come near to `words` on `server`, one on a line. It is absent if there are none.
pub fn substitute(words: &[&[u8]], capability: Capability, server: &Server) -> Option<String> {
    let reading = Reading::of(words).filter(Reading::fits)?;
    let lines = match (capability, reading.command.name) {
        (Capability::Nack, _) => nack(&reading, server)?,
        (Capability::DeletionPolicies, "XACKDEL" | "XDELEX") => delete(&reading, server)?,
        (Capability::DeletionPolicies, "XTRIM") if reading.keyword("ACKED").is_some() => {
            vec![trim_finished(&reading, server)?]
        }
        (Capability::DeletionPolicies, _) => {
            vec![without(&reading, reading.keyword("KEEPREF")?, 1)]
        }
        (Capability::ClaimRead, _) => claim(&reading, server)?,
        (Capability::ReadNewest, _) => {
            let key =
                reading.value(Role::Key).filter(|_| reading.values(Role::Key).count() == 1)?;
            vec![command_line([&b"XREVRANGE"[..], key, b"+", b"-", b"COUNT", b"1"])]
        }
        _ => return None,
    };
    (1..=MOST_LINES).contains(&lines.len()).then(|| lines.join("\n"))
}

/// The command without `count` words from `index` on.
fn without(reading: &Reading<'_>, index: usize, count: usize) -> String {
    command_line(reading.words[..index].iter().chain(&reading.words[index + count..]).copied())
}

fn ids(reading: &Reading<'_>) -> Option<Vec<Id>> {
    reading.values(Role::Entry).map(Id::from_argument).collect()
}

/// The XCLAIM that leaves a record as XNACK's `mode` would, except that it keeps its owner.
pub fn hand_back_by_claim(key: &[u8], group: &[u8], id: Id, record: &Record, mode: &str) -> String {
    let count = match mode {
        "SILENT" => record.deliveries.saturating_sub(1),
        "FATAL" => FATAL_DELIVERIES,
        _ => record.deliveries,
    };
    claim_with_count(key, group, id, record, count.to_string().as_bytes())
}

fn claim_with_count(key: &[u8], group: &[u8], id: Id, record: &Record, count: &[u8]) -> String {
    let (owner, id) = (record.owner.as_deref().unwrap_or_default(), id.to_string());
    command_line([
        b"XCLAIM",
        key,
        group,
        owner,
        b"0",
        id.as_bytes(),
        b"IDLE",
        RELEASED_IDLE_MS,
        b"RETRYCOUNT",
        count,
        b"JUSTID",
    ])
}

fn nack(reading: &Reading<'_>, server: &Server) -> Option<Vec<String>> {
    let (key, name) = (reading.value(Role::Key)?, reading.value(Role::Group)?);
    let (group, (_, mode)) = (server.group(key, name)?, reading.keywords().next()?);
    let retry_count = reading.keyword("RETRYCOUNT").map(|index| reading.words[index + 1]);
    // XCLAIM would drop a dangling entry.
    let has_data =
        |id: &Id| server.stream(key).is_some_and(|stream| stream.entries().get(id).is_some());
    let line = |id: Id| {
        Some(match retry_count {
            Some(count) => claim_with_count(key, name, id, group.record(id)?, count),
            None => hand_back_by_claim(key, name, id, group.record(id)?, mode.name),
        })
    };
    Some(ids(reading)?.into_iter().filter(has_data).filter_map(line).collect())
}

fn delete(reading: &Reading<'_>, server: &Server) -> Option<Vec<String>> {
    let (key, own) = (reading.value(Role::Key)?, reading.value(Role::Group));
    let stream = server.stream(key)?;
    let mut lines = Vec::new();
    for id in ids(reading)? {
        if own.is_some_and(|own| {
            server.group(key, own).is_none_or(|group| group.record(id).is_none())
        }) {
            continue;
        }
        let (printed, mut is_needed) = (id.to_string(), false);
        for (name, group) in stream.groups().iter() {
            let is_own = own == Some(name);
            if group.record(id).is_some() && (is_own || reading.keyword("DELREF").is_some()) {
                lines.push(command_line([b"XACK", key, name, printed.as_bytes()]));
            }
            is_needed |= group.cursor() < id || !is_own && group.record(id).is_some();
        }
        if !(is_needed && reading.keyword("ACKED").is_some()) {
            lines.push(command_line([b"XDEL", key, printed.as_bytes()]));
        }
    }
    if lines.len() > 1 {
        lines.insert(0, "MULTI".into());
        lines.push("EXEC".into());
    }
    Some(lines)
}

/// The lowest ID that some group has not finished. Everything below it can go.
pub fn lowest_unfinished(stream: &Stream) -> Id {
    let of_group = |group: &Group| {
        let unread = group.cursor().next().unwrap_or(Id::MAX);
        group.pending().first().map_or(unread, |(pending, _)| unread.min(*pending))
    };
    stream.groups().iter().map(|(_, group)| of_group(group)).min().unwrap_or(Id::MAX)
}

fn trim_finished(reading: &Reading<'_>, server: &Server) -> Option<String> {
    let key = reading.value(Role::Key)?;
    let stream = server.stream(key)?;
    let threshold = match reading.value(Role::Start) {
        Some(id) => Id::from_argument(id)?,
        None => {
            let most: usize = str::from_utf8(reading.value(Role::Number)?).ok()?.parse().ok()?;
            let first_kept = stream.entries().at(stream.entries().len().saturating_sub(most));
            first_kept.map_or(stream.last_id().next()?, |(id, _)| *id)
        }
    };
    let id = threshold.min(lowest_unfinished(stream)).to_string();
    Some(command_line([b"XTRIM", key, b"MINID", id.as_bytes()]))
}

fn claim(reading: &Reading<'_>, server: &Server) -> Option<Vec<String>> {
    let (group, consumer) = (reading.value(Role::Group)?, reading.value(Role::Consumer)?);
    let count = reading.keyword("COUNT").map_or(&[][..], |index| &reading.words[index..index + 2]);
    let mut lines = Vec::new();
    for key in reading.values(Role::Key) {
        server.group(key, group)?;
        let sweep = [b"XAUTOCLAIM", key, group, consumer, reading.value(Role::MinIdle)?, b"0"];
        lines.push(command_line(sweep.iter().chain(count).copied()));
    }
    lines.push(without(reading, reading.keyword("CLAIM")?, 2));
    Some(lines)
}

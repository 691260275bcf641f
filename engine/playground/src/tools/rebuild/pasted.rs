//! Puts pasted replies together. A reply's shape says which command it answers, and the command
//! line above it, if there is one, names the key and the group.

use pelscope_redis::commands::{Reading, Role};
use pelscope_redis::{Bytes, Words, cli};

use super::LoadError;
use super::reply::ReplyValue;
use super::scanner::{Scanned, Scanner};
use super::snapshot::{GroupInfo, Snapshot, pending_row};

/// The name of a group that no reply or command line names.
const DEFAULT_GROUP: &str = "group";

/// The replies that are read, in the order in which they are taken in.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum ReplyKind {
    Stream,
    Groups,
    Consumers,
    Pending,
    Entries,
}

/// What a command line asked about.
struct Subject {
    kind: ReplyKind,
    key: Bytes,
    group: Option<Bytes>,
}

struct PastedReply {
    kind: ReplyKind,
    subject: Option<Subject>,
    value: ReplyValue,
    line: usize,
}

pub fn read(text: &str) -> Result<Snapshot, LoadError> {
    let (mut snapshot, mut scanner) = (Snapshot::default(), Scanner::new(text));
    let (mut replies, mut subject, mut absence) = (Vec::new(), None, LoadError::NoReply);
    loop {
        let line = scanner.line;
        match scanner.next()? {
            None => break,
            Some(Scanned::Line(text)) => {
                if matches!(text.trim(), "radix-tree-keys" | "last-delivered-id") {
                    absence = LoadError::RawOutput;
                }
                snapshot.clues.see_info_line(&text);
                subject = subject_of(&text).or(subject);
            }
            Some(Scanned::Reply(value)) => match kind_of(&value) {
                Some(kind) => {
                    let subject = subject.take().filter(|it| it.kind == kind);
                    // A claim's reply looks like a range's.
                    if kind != ReplyKind::Entries || subject.is_some() {
                        replies.push(PastedReply { kind, subject, value, line });
                    }
                }
                None => snapshot.time = time_in(&value).or(snapshot.time),
            },
        }
    }
    replies.sort_by_key(|reply| reply.kind);
    replies.first().filter(|reply| reply.kind != ReplyKind::Entries).ok_or(absence)?;

    let streams = replies.iter().filter(|reply| reply.kind == ReplyKind::Stream);
    let full = streams.clone().filter(|reply| reply.value.get("entries").is_some()).count();
    if full > 1 || streams.count() > full + 1 {
        return Err(LoadError::SeveralStreams);
    }
    for reply in &replies {
        if let Some(Subject { key, .. }) = &reply.subject
            && snapshot.key.get_or_insert(key.clone()) != key
        {
            // Someone may well look into a dead-letter stream too.
            if reply.kind == ReplyKind::Entries {
                continue;
            }
            return Err(LoadError::SeveralStreams);
        }
        add(&mut snapshot, reply)?;
    }
    Ok(snapshot)
}

fn add(snapshot: &mut Snapshot, reply: &PastedReply) -> Result<(), LoadError> {
    let rows = reply.value.list().unwrap_or_default();
    match (reply.kind, rows) {
        (ReplyKind::Stream, _) => snapshot.add_stream(&reply.value),
        (ReplyKind::Entries, _) => snapshot.add_entries(&reply.value),
        (ReplyKind::Groups, _) => snapshot.add_groups(rows),
        (ReplyKind::Consumers, _) => {
            snapshot.clues.see_consumers(rows);
            let fits = |group: &GroupInfo| group.consumer_count == Some(rows.len() as u64);
            group_for(snapshot, reply, &fits)?.add_consumers(rows)
        }
        (ReplyKind::Pending, [count, _, _, owners]) if count.list().is_none() => {
            let count = count.number().unwrap_or_default();
            let group = group_for(snapshot, reply, &|group| group.pending_count == Some(count))?;
            group.add_pending_summary(count, owners.list().unwrap_or_default())
        }
        (ReplyKind::Pending, _) => {
            let rows = reply.value.each(|row| pending_row(row, None));
            let rows = rows.ok_or(LoadError::Field("pending"))?;
            let owners = || rows.iter().map(|(_, record)| &record.owner);
            if owners().any(Option::is_none) {
                snapshot.clues.see_released_entry();
            }
            let fits = |group: &GroupInfo| {
                let mut owners = owners().flatten();
                group.pending_count >= Some(rows.len() as u64)
                    && (group.consumers.is_empty()
                        || owners.all(|owner| group.consumers.contains_key(owner)))
            };
            group_for(snapshot, reply, &fits)?.pending.extend(rows);
            Ok(())
        }
    }
}

/// The group that the command line names, or else the only one that the reply `fits`.
fn group_for<'a>(
    snapshot: &'a mut Snapshot,
    reply: &PastedReply,
    fits: &dyn Fn(&GroupInfo) -> bool,
) -> Result<&'a mut GroupInfo, LoadError> {
    let name = match reply.subject.as_ref().and_then(|subject| subject.group.clone()) {
        Some(name) => name,
        None if snapshot.groups.is_empty() => DEFAULT_GROUP.into(),
        None => {
            let is_alone = snapshot.groups.len() == 1;
            let mut fitting = snapshot.groups.iter().filter(|(_, group)| is_alone || fits(group));
            match (fitting.next(), fitting.next()) {
                (Some((name, _)), None) => name.clone(),
                _ => return Err(LoadError::WhichGroup(reply.line)),
            }
        }
    };
    Ok(snapshot.groups.entry(name).or_default())
}

fn kind_of(reply: &ReplyValue) -> Option<ReplyKind> {
    let rows = reply.list()?;
    let first = rows.first()?;
    let has = |field| first.get("name").is_some() && first.get(field).is_some();
    Some(match (rows, first.list()) {
        _ if reply.get("length").is_some() => ReplyKind::Stream,
        _ if has("last-delivered-id") => ReplyKind::Groups,
        _ if has("idle") => ReplyKind::Consumers,
        (_, Some([id, ReplyValue::List(_)])) if id.id().is_some() => ReplyKind::Entries,
        (_, Some([id, ReplyValue::Text(_), _, _])) if id.id().is_some() => ReplyKind::Pending,
        ([count, low, _, ReplyValue::List(_)], None) if count.number().and(low.id()).is_some() => {
            ReplyKind::Pending
        }
        ([ReplyValue::Integer(0), ReplyValue::Nil, _, _], None) => ReplyKind::Pending,
        _ => return None,
    })
}

/// Reads a line such as `$ redis-cli XINFO CONSUMERS orders billing | less`.
fn subject_of(line: &str) -> Option<Subject> {
    let upper = line.to_ascii_uppercase();
    let names = ["XINFO", "XPENDING", "XRANGE", "XREVRANGE"];
    let start = names.iter().filter_map(|name| upper.find(name)).min()?;
    let end = if line[..start].contains('`') { line.rfind('`')?.max(start) } else { line.len() };
    let (mut rest, mut words) = (&line.as_bytes()[start..end], Words::default());
    while !matches!(
        rest.trim_ascii_start(),
        [] | [b'|' | b'>' | b';' | b'#' | b'&', ..] | [b'2', b'>', ..]
    ) && cli::take_word(&mut rest, &mut words).ok()?
    {}
    let words: Vec<_> = words.iter().collect();
    // A sentence that names a command does not fit its syntax.
    let reading = Reading::of(&words).filter(Reading::fits)?;
    let kind = match reading.command.name {
        "XINFO STREAM" => ReplyKind::Stream,
        "XINFO GROUPS" => ReplyKind::Groups,
        "XINFO CONSUMERS" => ReplyKind::Consumers,
        "XPENDING" => ReplyKind::Pending,
        _ => ReplyKind::Entries,
    };
    let group = reading.value(Role::Group).map(Bytes::from);
    Some(Subject { kind, key: reading.value(Role::Key)?.into(), group })
}

fn time_in(reply: &ReplyValue) -> Option<u64> {
    match reply.each(ReplyValue::number)?[..] {
        [seconds @ 1_000_000_000..10_000_000_000, micros @ ..1_000_000] => {
            Some(seconds * 1000 + micros / 1000)
        }
        _ => None,
    }
}

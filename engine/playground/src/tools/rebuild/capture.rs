//! Reads the file that `pelscope capture` writes. docs/real-streams.md gives its format.

use std::collections::BTreeMap;

use pelscope_redis::Bytes;
use serde_json::Value;

use super::LoadError;
use super::reply::ReplyValue;
use super::snapshot::{Snapshot, pending_row};

/// The newest format. Every earlier one is read too.
const FORMAT: u64 = 1;

/// The text from a capture's first brace on. A prompt or a code fence may stand before it.
pub fn find(text: &str) -> Option<&str> {
    let is_mark = |at: &usize| {
        let rest = text[*at..].chars().filter(|c| !c.is_whitespace());
        rest.take(21).eq("\"pelscope\":\"capture\",".chars())
    };
    text.match_indices("\"pelscope\"").map(|found| found.0).find(is_mark)?;
    Some(&text[text.find('{')?..])
}

pub fn read(text: &str) -> Result<Snapshot, LoadError> {
    let json = serde_json::Deserializer::from_str(text).into_iter::<Value>().next();
    let json = json.ok_or(LoadError::Unfinished)?.map_err(|error| LoadError::of_json(&error, 1))?;
    if json["format"].as_u64().ok_or(LoadError::Field("format"))? > FORMAT {
        return Err(LoadError::NewerCapture);
    }
    let bytes =
        |text: &str| if text.contains('\\') { Bytes::from_label(text) } else { text.into() };
    let file = ReplyValue::from_json(json, bytes, 0)?;

    let mut snapshot = Snapshot {
        key: Some(file.field("key", ReplyValue::text)?),
        time: Some(file.field("time", ReplyValue::number)?),
        is_capture: true,
        ..Snapshot::default()
    };
    let server = file.field("server", |lines| lines.each(ReplyValue::text))?;
    server.iter().for_each(|line| snapshot.clues.see_info_line(&line.label()));
    snapshot.add_stream(file.field("stream", Some)?)?;
    snapshot.add_entries(file.field("entries", Some)?)?;
    snapshot.gone.extend(file.field("gone", |ids| ids.each(ReplyValue::id))?);
    for name in file.field("allUnread", |names| names.each(ReplyValue::text))? {
        snapshot.groups.entry(name).and_modify(|group| group.has_all_unread = true);
    }

    let mut pending = BTreeMap::<_, Vec<_>>::new();
    for page in file.field("pending", ReplyValue::list)? {
        let time = page.field("time", ReplyValue::number)?;
        let rows = page.field("rows", |rows| rows.each(|row| pending_row(row, Some(time))))?;
        pending.entry(page.field("group", ReplyValue::text)?).or_default().extend(rows);
    }

    // The counters were read last. A record that they contradict has changed since it was read.
    let first = snapshot.listed_through;
    let is_empty = snapshot.info.as_ref().is_some_and(|info| info.length == 0);
    snapshot.entries.retain(|id, _| !is_empty && *id >= first);
    for (name, group) in &mut snapshot.groups {
        let mut rows = pending.remove(name).unwrap_or_default();
        rows.retain(|(id, record)| {
            let owner = record.owner.as_ref().map(|name| group.consumers.get(name));
            owner.is_none_or(|found| found.is_some_and(|it| it.pending_count > Some(0)))
                && (snapshot.entries.contains_key(id) || snapshot.gone.contains(id))
        });
        group.pending = rows.into_iter().collect();
    }
    Ok(snapshot)
}

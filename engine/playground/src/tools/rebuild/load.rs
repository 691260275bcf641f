//! From a pasted reply to a stored history that ends in the same state.

use std::ops::Range;

use pelscope_redis::{Bytes, Event, Server};
use serde::Serialize;

use super::node::Node;
use super::plan::{self, Pace};
use super::state::{Group, Stream};
use super::{LoadError, pasted};
use crate::base::catalogue::Catalogue;
use crate::base::limits::CLOCK_MS;
use crate::history::script::{Action, DEFAULT_CLIENT, DEFAULT_START, Writer};
use crate::history::{Setup, Start};

const DEFAULT_KEY: &str = "stream";
/// The IDs that can pass for a time: from 2017, when streams came, to 2100.
const CLOCK_IDS: Range<u64> = 1_483_228_800_000..4_102_444_800_000;

#[derive(Debug, Default)]
pub struct LoadOptions {
    /// Otherwise it comes from a pasted command line.
    pub key: Option<String>,
    pub now: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum ClockSource {
    Given,
    /// A pasted TIME reply.
    Time,
    /// The newest timestamp in the reply.
    Newest,
    /// The reply holds no time at all.
    Default,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Loaded {
    pub history: String,
    pub key: String,
    pub now: u64,
    pub clock_source: ClockSource,
    /// What was loaded, then what the reply could not carry.
    pub notes: Vec<String>,
}

/// Reads the output of `XINFO STREAM key FULL COUNT 0`, with whatever was copied around it.
pub fn load(text: &str, options: &LoadOptions, catalogue: &Catalogue) -> Result<Loaded, LoadError> {
    let pasted = pasted::read(text)?;
    let stream = Stream::read(&pasted.reply)?;
    let named = options.key.as_deref().map(Bytes::from_label).or(pasted.key);
    let key = named.clone().unwrap_or_else(|| DEFAULT_KEY.into());
    let (now, clock_source) = choose_clock(&stream, options.now, pasted.time)?;
    let (history, server) = build(&key, &stream, now)?;

    let reply = &pasted.reply;
    let released = |group: &Group| {
        group.pending.iter().filter(|(_, record)| record.owner.is_none()).count() > 1
    };
    let exceeds = |field, least| reply.get(field).and_then(Node::number).is_some_and(|n| n > least);
    let consumers = reply.field("groups", Node::list)?.iter();
    let mut consumers = consumers.filter_map(|group| group.get("consumers")?.list()).flatten();
    let caveats = [
        ("loaded.no-key", named.is_none()),
        ("loaded.clock-time", clock_source == ClockSource::Time),
        ("loaded.clock-newest", clock_source == ClockSource::Newest && pasted.time.is_none()),
        ("loaded.clock-stale", clock_source == ClockSource::Newest && pasted.time.is_some()),
        ("loaded.clock-default", clock_source == ClockSource::Default),
        ("loaded.release-order", stream.groups.values().any(released)),
        ("loaded.dangling", stream.records().any(|(id, _)| !stream.entries.contains_key(id))),
        ("loaded.no-active-time", consumers.any(|consumer| consumer.get("active-time").is_none())),
        ("loaded.idmp", exceeds("iids-tracked", 0)),
        ("loaded.nodes", exceeds("radix-tree-keys", 1)),
        ("loaded.inexact", Stream::of(&server, &key)? != stream),
    ];
    let summary = catalogue.say(
        "loaded.summary",
        &[
            ("key", &key.label()),
            ("entries", &stream.entries.len()),
            ("groups", &stream.groups.len()),
            ("pending", &stream.records().count()),
        ],
    );
    let caveats = caveats.iter().filter(|caveat| caveat.1).map(|it| catalogue.say(it.0, &[]));
    let notes = std::iter::once(summary).chain(caveats).collect();
    Ok(Loaded { history, key: key.label(), now, clock_source, notes })
}

fn choose_clock(
    stream: &Stream,
    given: Option<u64>,
    pasted: Option<u64>,
) -> Result<(u64, ClockSource), LoadError> {
    let newest = stream.newest_time();
    let last_added = Some(stream.last_id.ms).filter(|ms| CLOCK_IDS.contains(ms));
    let chosen = match (given, pasted, newest.max(last_added)) {
        (Some(now), ..) => (now, ClockSource::Given),
        // A TIME from just before the reply can be older than the reply's own times.
        (_, Some(now), _) if Some(now) >= newest => (now, ClockSource::Time),
        (.., Some(now)) => (now, ClockSource::Newest),
        _ => (DEFAULT_START, ClockSource::Default),
    };
    match newest {
        _ if chosen.0 > CLOCK_MS => Err(LoadError::ClockOutOfRange),
        Some(newest) if chosen.0 < newest => Err(LoadError::ClockBehind { newest }),
        _ => Ok(chosen),
    }
}

/// Writes the history and runs it, so that one that would not work is never handed out.
fn build(key: &[u8], stream: &Stream, now: u64) -> Result<(String, Server), LoadError> {
    let commands = plan::commands(key, stream, now, Pace::Timed);
    let start = commands.first().map_or(now, |command| command.time);
    let mut writer = Writer::new(Start { now: start, ..Start::default() }, &Setup::default());
    let mut server = Server::new(start);
    let client = DEFAULT_CLIENT.into();
    for command in &commands {
        let wait = command.time - server.now();
        if wait > 0 {
            writer.action(Action::Advance(wait));
            server.advance(wait);
        }
        writer.command(command.words.iter());
        let events = server.execute(&client, &command.words.iter().collect::<Vec<_>>()).events;
        if events.iter().any(|event| matches!(event, Event::Rejected { .. })) {
            return Err(LoadError::Inconsistent);
        }
    }
    Ok((writer.finish(), server))
}

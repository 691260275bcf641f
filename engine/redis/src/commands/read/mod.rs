//! XREAD and XREADGROUP, which share their arguments and their way of waiting.

mod deliver;
mod ready_key;
mod request;

use deliver::GroupRead;
pub use ready_key::answer_from_key;
use request::{Request, Start};

use crate::args::Args;
use crate::error::Result;
use crate::event::{Inspection, Why};
use crate::server::{Call, OUTCOME_BYTES, Wait};
use crate::stream::Stream;
use crate::{Bytes, Capability, Event, Id, Reply, Words};

pub fn xread(call: &mut Call<'_>, args: Args<'_>) -> Result {
    let request = Request::read(call.server, args, false)?;
    let mut found = Vec::new();
    for &(key, start) in &request.sources {
        match call.server.keys.stream(key)? {
            Some(stream) => {
                let entries = read_outside_group(stream, start, request.count, call.events);
                if !add(&mut found, stream.key().clone(), entries, call) {
                    break;
                }
            }
            None if request.block.is_some() => {}
            None => call.unchanged(key, None, Why::NoKey),
        }
    }
    answer(call, &request, found)
}

/// What XREAD finds in one stream, if anything.
fn read_outside_group(
    stream: &Stream,
    start: Start,
    most: usize,
    events: &mut Vec<Event>,
) -> Option<Vec<Reply>> {
    let found: Vec<Reply> = match start {
        Start::After(id) | Start::Now(id) => {
            stream.log.after(id).take(most).map(Reply::entry).collect()
        }
        Start::Newest | Start::Undelivered => {
            let goes_back = stream.log.release.has(Capability::NewestAfterDeletion);
            let newest =
                stream.entries().last().filter(|(id, _)| goes_back || *id == stream.last_id());
            newest.map(Reply::entry).into_iter().collect()
        }
    };
    events.push(match (start, found.len(), stream.entries().len() as u64) {
        (Start::Now(_), _, count @ 1..) => {
            stream.log.unchanged(None, None, Why::BacklogSkipped { count })
        }
        (_, 0, _) => stream.log.unchanged(None, None, Why::NothingNew { pending: 0 }),
        (_, count, _) => stream.log.inspected(None, count, Inspection::Entries),
    });
    Some(found).filter(|found| !found.is_empty())
}

pub fn xreadgroup(call: &mut Call<'_>, args: Args<'_>) -> Result {
    let request = Request::read(call.server, args, true)?;
    let (group, consumer) = request.member.unwrap_or_default();
    let (now, mut claim, mut found) = (call.server.now, request.claim, Vec::new());
    for &(key, start) in &request.sources {
        let mut group = call.open_group(key, group)?;
        let consumer = match matches!(start, Start::After(_)) || group.has_unread() {
            true => group.touch_consumer(consumer, now),
            false => group.note_attempt(consumer, now),
        };
        let mut reader = GroupRead { group, consumer, now, most: request.count, found: Vec::new() };
        let answered = match start {
            Start::After(id) => {
                claim = None;
                reader.reread(id, &request);
                true
            }
            _ => reader.read_new(claim, request.no_ack),
        };
        if claim != request.claim {
            reader.group.unchanged(None, Why::ClaimIgnoredOnHistory);
        }
        let (key, entries) = (reader.group.log.key.clone(), answered.then_some(reader.found));
        if !add(&mut found, key, entries, call) {
            break;
        }
    }
    answer(call, &request, found)
}

/// Says whether there is room for more: a read may name one large stream any number of times.
fn add(
    found: &mut Vec<(Reply, Reply)>,
    key: Bytes,
    entries: Option<Vec<Reply>>,
    call: &mut Call<'_>,
) -> bool {
    if let Some(entries) = entries.map(Reply::Array) {
        call.server.produced += entries.size();
        found.push((Reply::Bulk(key), entries));
    }
    call.server.produced <= OUTCOME_BYTES
}

fn answer(call: &mut Call<'_>, request: &Request<'_>, found: Vec<(Reply, Reply)>) -> Result {
    match request.block {
        _ if !found.is_empty() => return Ok(Reply::Streams(found)),
        Some(_) if call.in_transaction => {
            call.unchanged(request.sources[0].0, None, Why::BlockIgnoredInTransaction)
        }
        Some(until) => call.wait = Some(wait(call.words, request, until)),
        None => {}
    }
    Ok(Reply::NilArray)
}

fn wait(typed: &[&[u8]], request: &Request<'_>, until: Option<u64>) -> Wait {
    let (options, ids) = typed.split_at(typed.len() - request.sources.len());
    let (mut words, mut keys) = (Words::of(options), Vec::new());
    for (&(key, start), word) in request.sources.iter().zip(ids) {
        keys.push(key.into());
        match start {
            Start::Now(id) => words.push(Id::to_string(&id).as_bytes()),
            _ => words.push(word),
        }
    }
    let member = request.member.map(|(group, consumer)| (group.into(), consumer.into()));
    Wait { words, keys, until, member, claim: request.claim, sequence: 0 }
}

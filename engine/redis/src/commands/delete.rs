//! XDEL, XDELEX and XACKDEL.

use super::acknowledge::acknowledge;
use super::trim::take_policy;
use crate::args::{self, Args};
use crate::error::{Error, Result};
use crate::event::Why;
use crate::server::Call;
use crate::stream::{Policy, Removal, Stream};
use crate::{Event, Id, Reply};

const NOT_FOUND: Reply = Reply::Integer(-1);
const DELETED: Reply = Reply::Integer(1);
const KEPT: Reply = Reply::Integer(2);

fn delete(stream: &mut Stream, id: Id, policy: Policy, events: &mut Vec<Event>) -> Reply {
    match stream.delete(id, policy, events) {
        Removal::Removed => DELETED,
        Removal::Held => KEPT,
        Removal::Absent => {
            events.push(stream.log.unchanged(None, Some(id), Why::NoEntry));
            NOT_FOUND
        }
    }
}

pub fn xdel(call: &mut Call<'_>, mut args: Args<'_>) -> Result {
    let key = args.word();
    let Some(stream) = call.server.keys.stream_mut(key)? else {
        return call.no_key(key, Reply::Integer(0));
    };
    call.server.work += (stream.groups().len() * args.0.len()) as u64;
    let results =
        args.ids()?.into_iter().map(|id| delete(stream, id, Policy::KeepRef, call.events));
    Ok(Reply::count(results.filter(|result| matches!(result, Reply::Integer(1))).count()))
}

/// The policy, and the words of the IDs.
fn read_options(mut args: Args<'_>) -> Result<(Policy, Args<'_>)> {
    let (mut policy, mut ids) = (None, None);
    while !args.is_empty() {
        if let Some(count) = args.option("IDS") {
            ids = Some(args.id_block(
                count,
                i64::MAX,
                Error::IdCountNotPositive,
                Error::IdCountMismatch,
            )?);
        } else if !take_policy(&mut args, &mut policy) {
            let surplus = ids.is_some() && args::id(args.word()).is_ok();
            return Err(if surplus { Error::SurplusId } else { Error::Syntax });
        }
    }
    Ok((policy.unwrap_or_default(), ids.ok_or(Error::IdsRequired)?))
}

fn none_found(ids: Args<'_>) -> Reply {
    Reply::Array(vec![NOT_FOUND; ids.0.len()])
}

pub fn xdelex(call: &mut Call<'_>, mut args: Args<'_>) -> Result {
    let key = args.word();
    let stream = call.server.keys.stream_mut(key)?;
    let (policy, ids) = read_options(args)?;
    let Some(stream) = stream else { return call.no_key(key, none_found(ids)) };
    call.server.work += (stream.groups().len() * ids.0.len()) as u64;
    Ok(Reply::Array(
        ids.ids()?.into_iter().map(|id| delete(stream, id, policy, call.events)).collect(),
    ))
}

pub fn xackdel(call: &mut Call<'_>, mut args: Args<'_>) -> Result {
    let (key, group) = (args.word(), args.word());
    let stream = call.server.keys.stream_mut(key)?;
    let (policy, ids) = read_options(args)?;
    let Some(stream) = stream else { return call.no_key(key, none_found(ids)) };
    if stream.groups().get(group).is_none() {
        call.unchanged(key, Some(group), Why::NoGroup);
        return Ok(none_found(ids));
    }
    call.server.work += (stream.groups().len() * ids.0.len()) as u64;
    let results = ids.ids()?.into_iter().map(|id| {
        if !stream.open(group, call.events).is_some_and(|mut group| acknowledge(&mut group, id)) {
            return NOT_FOUND;
        }
        if stream.delete(id, policy, call.events) == Removal::Held { KEPT } else { DELETED }
    });
    Ok(Reply::Array(results.collect()))
}

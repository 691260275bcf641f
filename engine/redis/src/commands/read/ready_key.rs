//! How a blocked read ends on a release without [`Capability::WakeRerunsRead`](crate::Capability):
//! the server answers from the one key that changed, and does not look at the others.

use super::deliver::GroupRead;
use super::request::Request;
use super::{Start, add, read_outside_group};
use crate::args::{self, Args};
use crate::error::{Error, Result};
use crate::server::{Call, OUTCOME_BYTES};
use crate::{Bytes, Reply};

/// The most entries that such an answer has, if the read gave no COUNT.
const DEFAULT_COUNT: usize = 1000;

/// The answer to the blocked read in `call`, or none if it goes on waiting.
pub fn answer_from_key(call: &mut Call<'_>, key: &Bytes, for_group: bool) -> Result<Option<Reply>> {
    if call.server.produced > OUTCOME_BYTES {
        return Ok(Some(Reply::Nil));
    }
    let (request, Args(keys), Args(ids)) =
        Request::read_options(call.server, Args(&call.words[1..]), for_group)?;
    let most = if request.count == usize::MAX { DEFAULT_COUNT } else { request.count };
    let stream = call.server.keys.stream(key).ok().flatten();
    // The last ID decides, so the answer is empty if the new entry has gone again.
    let entries = if let Some((group, consumer)) = request.member {
        let gone =
            |is_key| Error::GoneWhileBlocked { key: key.clone(), group: group.into(), is_key };
        let stream = stream.ok_or_else(|| gone(true))?;
        if stream.groups().get(group).ok_or_else(|| gone(false))?.cursor() >= stream.last_id() {
            return Ok(None);
        }
        let now = call.server.now;
        let mut group = call.open_group(key, group)?;
        let consumer = group.touch_consumer(consumer, now);
        let mut reader = GroupRead { group, consumer, now, most, found: Vec::new() };
        reader.read_new(None, request.no_ack);
        reader.found
    } else {
        let after = args::id(ids[keys.iter().position(|name| *name == &**key).unwrap_or(0)])?;
        let Some(stream) = stream.filter(|stream| after < stream.last_id()) else {
            return Ok(None);
        };
        read_outside_group(stream, Start::After(after), most, call.events).unwrap_or_default()
    };
    let mut found = Vec::new();
    add(&mut found, key.clone(), Some(entries), call);
    Ok(Some(Reply::Streams(found)))
}

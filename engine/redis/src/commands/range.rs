//! XLEN, XRANGE and XREVRANGE.

use crate::Reply;
use crate::args::{self, Args};
use crate::error::{Error, Result};
use crate::event::{Inspection, Why};
use crate::server::Call;

pub fn xlen(call: &mut Call<'_>, mut args: Args<'_>) -> Result {
    let key = args.word();
    let Some(stream) = call.server.keys.stream(key)? else {
        return call.no_key(key, Reply::Integer(0));
    };
    call.events.push(stream.log.inspected(None, stream.entries().len(), Inspection::Length));
    Ok(Reply::count(stream.entries().len()))
}

pub fn xrange(call: &mut Call<'_>, args: Args<'_>) -> Result {
    range(call, args, false)
}

pub fn xrevrange(call: &mut Call<'_>, args: Args<'_>) -> Result {
    range(call, args, true)
}

fn range(call: &mut Call<'_>, mut args: Args<'_>, backwards: bool) -> Result {
    let (key, from, to) = (args.word(), args.word(), args.word());
    let (start, end) = if backwards { (to, from) } else { (from, to) };
    let (start, end, mut most) = (args::range_start(start)?, args::range_end(end)?, usize::MAX);
    while !args.is_empty() {
        most = args::saturated(args::integer(args.option("COUNT").ok_or(Error::Syntax)?)?);
    }
    let Some(stream) = call.server.keys.stream(key)? else {
        return call.no_key(key, Reply::Array(Vec::new()));
    };
    let entries = stream.entries();
    let (first, past) = (entries.count_below(&start), entries.count_through(&end));
    let count = past.saturating_sub(first).min(most);
    let found = entries.iter_from(if backwards { past - count } else { first }).take(count);
    let mut found: Vec<Reply> = found.map(Reply::entry).collect();
    if backwards {
        found.reverse();
    }
    call.events.push(match start > end {
        true => stream.log.unchanged(None, None, Why::StartAfterEnd),
        false => stream.log.inspected(None, count, Inspection::Entries),
    });
    Ok(if most == 0 { Reply::NilArray } else { Reply::Array(found) })
}

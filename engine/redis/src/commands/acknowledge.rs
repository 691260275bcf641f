//! XACK finishes with an entry, and XNACK hands it back.

use crate::args::{self, Args};
use crate::error::{Error, Result};
use crate::event::{MAX_DELIVERIES, PendingReason, Record, Why};
use crate::server::Call;
use crate::stream::OpenGroup;
use crate::{Id, Reply};

const MODES: [(&str, PendingReason); 3] = [
    ("SILENT", PendingReason::Silent),
    ("FAIL", PendingReason::Fail),
    ("FATAL", PendingReason::Fatal),
];

pub fn xack(call: &mut Call<'_>, mut args: Args<'_>) -> Result {
    let (key, group) = (args.word(), args.word());
    let Some(stream) = call.server.keys.stream_mut(key)? else {
        return call.no_key(key, Reply::Integer(0));
    };
    let Some(mut group) = stream.open(group, call.events) else {
        call.unchanged(key, Some(group), Why::NoGroup);
        return Ok(Reply::Integer(0));
    };
    // The usual single ID needs no list.
    Ok(Reply::count(match args.0 {
        [word] => usize::from(acknowledge(&mut group, args::id(word)?)),
        _ => args.ids()?.into_iter().filter(|&id| acknowledge(&mut group, id)).count(),
    }))
}

/// Says whether the entry was pending.
pub fn acknowledge(group: &mut OpenGroup<'_>, id: Id) -> bool {
    let was_pending = group.put(id, None, PendingReason::Acknowledged);
    if !was_pending {
        group.report_not_pending(id);
    }
    was_pending
}

pub fn xnack(call: &mut Call<'_>, mut args: Args<'_>) -> Result {
    let mut group = call.open_group(args.word(), args.word())?;
    let mode = MODES.iter().find(|mode| args.flag(mode.0));
    let (_, mode) = *mode.ok_or(Error::NackMode)?;
    let (mut ids, mut retry_count, mut force) = (None, None, false);
    while !args.is_empty() {
        if let Some(count) = args.option("IDS") {
            ids = Some(args.id_block(
                count,
                i32::MAX.into(),
                Error::NackIdCountNotPositive,
                Error::NackIdCountMismatch,
            )?);
        } else if let Some(count) = args.option("RETRYCOUNT") {
            retry_count = Some(args::natural(count, Error::NackRetryCountNegative)?);
        } else if args.flag("FORCE") {
            force = true;
        } else {
            let word = args.word();
            let is_surplus_id = args::id(word).is_ok() && ids.is_some();
            return Err(Error::NackUnknownOption { word: word.into(), is_surplus_id });
        }
    }
    let ids = ids.ok_or(Error::NackWithoutIds)?.ids()?;

    let mut released = 0;
    for id in ids {
        let forced = (force && group.log.has(id)).then_some(0);
        let Some(count) = group.group.record(id).map(|record| record.deliveries).or(forced) else {
            group.report_not_pending(id);
            continue;
        };
        let (deliveries, reason) = match (retry_count, mode) {
            (Some(count), _) => (count, PendingReason::RetryCount),
            (_, PendingReason::Silent) => (count.saturating_sub(1), mode),
            (_, PendingReason::Fatal) => (MAX_DELIVERIES, mode),
            _ => (count, mode),
        };
        group.put(id, Some(Record { owner: None, delivered_at: 0, deliveries }), reason);
        released += 1;
    }
    Ok(Reply::Integer(released))
}

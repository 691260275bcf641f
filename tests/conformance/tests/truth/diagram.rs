//! The diagram's data: its counts are those of the table's rows, the rows are what the queries
//! show, and its arrows account for each row that changed, with the command as their cause.

use pelscope::view::{Cause, Move, OtherCause, Standing, Tally, Window};
use pelscope_conformance::{Word, is};
use pelscope_redis::Id;
use pelscope_redis::event::PendingReason;

use crate::state::{Ending, State, has_word};
use crate::{Taken, Verdict, require};

const STANDINGS: [Standing; 9] = {
    use Standing::*;
    [Unread, Pending, Released, Dangling, Acknowledged, NoAck, Dropped, Skipped, Missed]
};

fn standing(state: &State, key: &[u8], group: &[u8], id: Id) -> Option<Standing> {
    let (group, is_stored) = (state.group(key, group)?, state.stores(key, id));
    state.streams[key].ever.get(&id)?;
    Some(match (group.pending.get(&id), group.endings.get(&id)) {
        (Some(_), _) if !is_stored => Standing::Dangling,
        (Some(record), _) if record.owner.is_some() => Standing::Pending,
        (Some(_), _) => Standing::Released,
        _ if is_stored && id > group.cursor => Standing::Unread,
        (_, Some(Ending::Acknowledged)) => Standing::Acknowledged,
        (_, Some(Ending::NoAck)) => Standing::NoAck,
        (_, Some(Ending::Dropped)) => Standing::Dropped,
        (_, Some(Ending::Missed)) => Standing::Missed,
        (_, None) => Standing::Skipped,
    })
}

pub fn check(taken: &Taken) -> Verdict {
    let (playground, state) = (taken.playground, taken.state());
    let transitions = playground.transitions();
    for (key, stream) in &state.streams {
        let rows = playground.rows(key, Window { offset: 0, limit: usize::MAX }).unwrap();
        require(rows.iter().map(|row| &row.id).eq(&stream.ever), "rows", || format!("{rows:?}"))?;
        for (column, group) in playground.stream(key).unwrap().groups.iter().enumerate() {
            for row in &rows {
                let (shown, real) =
                    (row.cells[column].standing, standing(state, key, &group.name, row.id));
                // A group that was created after a deletion did not see it, and either word fits.
                let is_unseen = (shown, real) == (Standing::Missed, Some(Standing::Skipped))
                    && row.fields.is_none();
                require(Some(shown) == real || is_unseen, "standing", || {
                    format!("{}: {shown:?}, not {real:?}", row.id)
                })?;
            }
            let count = |standing| {
                rows.iter().filter(|row| row.cells[column].standing == standing).count() as u32
            };
            let Tally {
                unread, pending, released, dangling, acknowledged, no_ack, dropped, ..
            } = group.tally;
            let counted = STANDINGS.map(count);
            let tally = [unread, pending, released, dangling, acknowledged, no_ack, dropped];
            require(tally == counted[..7], "tally", || format!("{tally:?}, not {counted:?}"))?;

            let own = transitions.iter().find(|it| *it.key == **key && it.group == group.name);
            check_moves(taken, key, &group.name, own.map_or(&[], |it| &it.moves))?;
        }
    }
    Ok(())
}

fn check_moves(taken: &Taken, key: &[u8], group: &[u8], moves: &[Move]) -> Verdict {
    for way in moves {
        let has_cause = taken.changes.iter().any(|change| causes(&change.words, way.cause));
        require(has_cause, format!("cause {:?}", way.cause), || format!("{way:?}"))?;
    }
    let [change] = taken.changes else { return Ok(()) };
    if change.before.group(key, group).is_none() || is(&change.words, 0, "RENAME") {
        return Ok(());
    }
    for standing_here in STANDINGS {
        let count = |state: &State| {
            let ids = state.streams[key].ever.iter();
            ids.filter(|id| standing(state, key, group, **id) == Some(standing_here)).count() as i64
        };
        let flow = |way: &Move| {
            let sign =
                i64::from(way.to == standing_here) - i64::from(way.from == Some(standing_here));
            sign * i64::from(way.count)
        };
        // An ID that is added a second time has a row already, which it leaves with no arrow.
        let reuses_id = is(&change.words, 0, "XADD")
            && change.before.streams[key].ever.contains(&change.after.streams[key].last_id);
        let is_balanced =
            moves.iter().map(flow).sum::<i64>() == count(&change.after) - count(&change.before);
        require(is_balanced || reuses_id, format!("arrows of {standing_here:?}"), || {
            format!("{moves:?}")
        })?;
    }
    Ok(())
}

/// Whether this command can move an entry for that cause.
fn causes(words: &[Word], cause: Cause) -> bool {
    use PendingReason::*;
    let among = |commands: &str| commands.split(' ').any(|name| is(words, 0, name));
    let has = |keyword| has_word(words, keyword);
    match cause {
        Cause::Record(Delivered | Reread) => among("XREADGROUP"),
        Cause::Record(Claimed) => among("XCLAIM XAUTOCLAIM") || has("CLAIM"),
        Cause::Record(ClaimedJustId) => has("JUSTID"),
        Cause::Record(Silent) => has("SILENT"),
        Cause::Record(Fail) => has("FAIL"),
        Cause::Record(Fatal) => has("FATAL"),
        Cause::Record(RetryCount) => among("XNACK") && has("RETRYCOUNT"),
        Cause::Record(Acknowledged) => among("XACK XACKDEL"),
        Cause::Record(Dangled) | Cause::Other(OtherCause::Deleted) => {
            among("XDEL XDELEX XACKDEL XTRIM XADD")
        }
        Cause::Record(Restored) | Cause::Other(OtherCause::Added) => among("XADD"),
        Cause::Record(DroppedByDelref) => has("DELREF"),
        Cause::Record(DroppedWithConsumer) => has("DELCONSUMER"),
        Cause::Record(DroppedByClaim) => among("XCLAIM XAUTOCLAIM"),
        Cause::Other(OtherCause::NoAck) => has("NOACK"),
        Cause::Other(OtherCause::CursorMoved) => has("SETID") || has("LASTID"),
        Cause::Other(OtherCause::Loaded) => false,
    }
}

//! Every command: dispatch, arity, hints and help all read this table.

use super::{
    Command, acknowledge, add, claim, config, connection, delete, groups, info, keys, pending,
    range, read, trim,
};
use crate::Reply;
use crate::args::Args;
use crate::error::{Error, Result};
use crate::server::Call;

/// The syntax of a command that only holds subcommands.
pub const SUBCOMMAND: &str = "subcommand";

const fn command(
    name: &'static str,
    arity: i8,
    since: &'static str,
    run: fn(&mut Call<'_>, Args<'_>) -> Result,
    syntax: &'static str,
    example: &'static str,
) -> Command {
    let mut letters = 0;
    while letters < name.len() && name.as_bytes()[letters] != b' ' {
        letters += 1;
    }
    Command { name, arity, syntax, since, example, is_subcommand: letters < name.len(), run }
}

/// The most used come first, since they are searched in order.
#[rustfmt::skip]
pub static COMMANDS: &[Command] = &[
    command("XADD", -5, "5.0", add::xadd,
        "key [NOMKSTREAM] [KEEPREF|DELREF|ACKED] [IDMPAUTO producer|IDMP producer message] [<MAXLEN|MINID> [=|~] threshold [LIMIT count]] <*|new-id> field value [field value ...]",
        "orders * item mug"),
    command("XREADGROUP", -7, "5.0", read::xreadgroup,
        "GROUP group consumer [COUNT count] [BLOCK ms] [CLAIM min-idle-ms] [NOACK] STREAMS key [key ...] <>|id> [id ...]",
        "GROUP billing alice COUNT 1 STREAMS orders >"),
    command("XACK", -4, "5.0", acknowledge::xack, "key group id [id ...]", "orders billing 1-0"),
    command("XNACK", -7, "8.8", acknowledge::xnack,
        "key group <SILENT|FAIL|FATAL> IDS numids id [id ...] [RETRYCOUNT count] [FORCE]",
        "orders billing FAIL IDS 1 1-0"),
    command("XACKDEL", -6, "8.2", delete::xackdel,
        "key group [KEEPREF|DELREF|ACKED] IDS numids id [id ...]", "orders billing ACKED IDS 1 1-0"),
    command("XCLAIM", -6, "5.0", claim::xclaim,
        "key group consumer min-idle-ms id [id ...] [IDLE ms] [TIME unix-ms] [RETRYCOUNT count] [FORCE] [JUSTID] [LASTID id]",
        "orders billing bob 60000 1-0"),
    command("XAUTOCLAIM", -6, "6.2", claim::xautoclaim,
        "key group consumer min-idle-ms start [COUNT count] [JUSTID]", "orders billing bob 60000 0"),
    command("XPENDING", -3, "5.0", pending::xpending,
        "key group [[IDLE min-idle-ms] <-|start> <+|end> count [consumer]]", "orders billing - + 10"),
    command("XREAD", -4, "5.0", read::xread,
        "[COUNT count] [BLOCK ms] STREAMS key [key ...] <$|+|id> [id ...]", "COUNT 10 STREAMS orders 0"),
    command("XRANGE", -4, "5.0", range::xrange, "key <-|start> <+|end> [COUNT count]", "orders - +"),
    command("XREVRANGE", -4, "5.0", range::xrevrange, "key <+|end> <-|start> [COUNT count]", "orders + - COUNT 1"),
    command("XLEN", 2, "5.0", range::xlen, "key", "orders"),
    command("XDEL", -3, "5.0", delete::xdel, "key id [id ...]", "orders 1-0"),
    command("XDELEX", -5, "8.2", delete::xdelex,
        "key [KEEPREF|DELREF|ACKED] IDS numids id [id ...]", "orders DELREF IDS 1 1-0"),
    command("XTRIM", -4, "5.0", trim::xtrim,
        "key <MAXLEN|MINID> [=|~] threshold [LIMIT count] [KEEPREF|DELREF|ACKED]", "orders MAXLEN 1000 ACKED"),
    command("XGROUP", -2, "5.0", without_subcommand, SUBCOMMAND, "CREATE orders billing 0 MKSTREAM"),
    command("XGROUP CREATE", -5, "5.0", groups::create,
        "key new-group <$|id> [MKSTREAM] [ENTRIESREAD count]", "orders billing 0 MKSTREAM"),
    command("XGROUP SETID", -5, "5.0", groups::set_id, "key group <$|id> [ENTRIESREAD count]", "orders billing 0"),
    command("XGROUP DESTROY", 4, "5.0", groups::destroy, "key group", "orders billing"),
    command("XGROUP CREATECONSUMER", 5, "6.2", groups::create_consumer, "key group new-consumer", "orders billing bob"),
    command("XGROUP DELCONSUMER", 5, "5.0", groups::delete_consumer, "key group consumer", "orders billing bob"),
    command("XGROUP HELP", 2, "5.0", list_subcommands, "", ""),
    command("XINFO", -2, "5.0", without_subcommand, SUBCOMMAND, "GROUPS orders"),
    command("XINFO STREAM", -3, "5.0", info::stream, "key [FULL [COUNT count]]", "orders FULL COUNT 0"),
    command("XINFO GROUPS", 3, "5.0", info::groups, "key", "orders"),
    command("XINFO CONSUMERS", 4, "5.0", info::consumers, "key group", "orders billing"),
    command("XINFO HELP", 2, "5.0", list_subcommands, "", ""),
    command("XSETID", -3, "5.0", add::xsetid, "key last-id [ENTRIESADDED count] [MAXDELETEDID id]", "orders 1710000009000-0"),
    command("XCFGSET", -2, "8.6", add::xcfgset,
        "key [IDMP-DURATION seconds] [IDMP-MAXSIZE count]", "orders IDMP-DURATION 300"),
    command("XIDMPRECORD", 5, "8.6.2", add::xidmprecord, "key producer message id", "orders shop order-7 1-0"),
    command("DEL", -2, "1.0", keys::del, "key [key ...]", "orders"),
    command("EXISTS", -2, "1.0", keys::exists, "key [key ...]", "orders"),
    command("TYPE", 2, "1.0", keys::type_of, "key", "orders"),
    command("KEYS", 2, "1.0", keys::keys, "pattern", "*"),
    command("RENAME", 3, "1.0", keys::rename, "key new-key", "orders old-orders"),
    command("EXPIRE", -3, "1.0", keys::expire, "key seconds [NX|XX|GT|LT]", "orders 60"),
    command("TTL", 2, "1.0", keys::ttl, "key", "orders"),
    command("FLUSHALL", -1, "1.0", keys::flush, "[ASYNC|SYNC]", ""),
    command("FLUSHDB", -1, "1.0", keys::flush, "[ASYNC|SYNC]", ""),
    command("SET", -3, "1.0", keys::set,
        "key value [NX|XX] [GET] [EX seconds|PX ms|EXAT unix-seconds|PXAT unix-ms|KEEPTTL]", "done:1-0 yes NX EX 3600"),
    command("GET", 2, "1.0", keys::get, "key", "done:1-0"),
    command("PING", -1, "1.0", connection::ping, "[message]", ""),
    command("TIME", 1, "2.6", connection::time, "", ""),
    command("MULTI", 1, "1.2", connection::multi, "", ""),
    command("EXEC", 1, "1.2", connection::exec, "", ""),
    command("DISCARD", 1, "2.0", connection::discard, "", ""),
    command("HELLO", -1, "6.0", connection::hello, "[<2|3> [AUTH user password] [SETNAME name]]", "3"),
    command("CONFIG", -2, "2.0", without_subcommand, SUBCOMMAND, "GET stream-*"),
    command("CONFIG GET", -3, "2.0", config::get, "setting [setting ...]", "stream-*"),
    command("CONFIG SET", -4, "2.0", config::set, "setting value [setting value ...]", "stream-node-max-entries 4"),
    command("CONFIG HELP", 2, "5.0", list_subcommands, "", ""),
];

fn without_subcommand(_: &mut Call<'_>, _: Args<'_>) -> Result {
    Err(Error::syntax())
}

fn list_subcommands(call: &mut Call<'_>, _: Args<'_>) -> Result {
    let subcommands = super::find(call.words[0]).into_iter().flat_map(Command::subcommands);
    let lines = subcommands.flat_map(|(_, command)| [command.name, command.syntax]);
    Ok(Reply::Array(lines.filter(|line| !line.is_empty()).map(Reply::Status).collect()))
}

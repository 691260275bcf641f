//! The command specification: one row for each command.
//!
//! Dispatch, hints, completion, help, Compare and the paste reader all read these rows.

use super::grammar::Part::{Optional, Options, Repeat, Streams, Subcommand, Value as One};
use super::grammar::{
    Choice, Keyword, Modes, Part, Role, Value, flag, keyword, optional, required, value,
};
use super::{
    Command, acknowledge, add, claim, config, connection, delete, groups, info, introspection,
    keys, pending, range, read, stream_settings, strings, transaction, trim,
};
use crate::Capability::{ClaimRead, DeletionPolicies, Idempotence, Nack, ReadLimits, SetInfo};

const fn number(name: &'static str) -> Part {
    One(value(name, Role::Number))
}

const fn text(name: &'static str) -> Part {
    One(value(name, Role::Text))
}

const KEY: Part = One(value("key", Role::Key));
const KEYS: Part = Repeat(&[value("key", Role::Key)]);
const GROUP: Part = One(value("group", Role::Group));
const CONSUMER: Part = One(value("consumer", Role::Consumer));
const MIN_IDLE: Part = One(value("min-idle-ms", Role::MinIdle));
const ENTRIES: Part = Repeat(&[value("id", Role::Entry)]);
const START: Part = One(value("start", Role::Start).or(&["-"]));
const END: Part = One(value("end", Role::End).or(&["+"]));
const AFTER: Value = value("id", Role::After);

const IDS: Choice = required(&[keyword("IDS", &[number("numids"), ENTRIES])]);
const COUNT: Choice = optional(&[keyword("COUNT", &[number("count")])]);
const BLOCK: Choice = optional(&[keyword("BLOCK", &[number("ms")])]);
const MAX_COUNT: Choice = optional(&[keyword("MAXCOUNT", &[number("count")]).needs(ReadLimits)]);
const MAX_SIZE: Choice = optional(&[keyword("MAXSIZE", &[number("bytes")]).needs(ReadLimits)]);
const RETRY_COUNT: Choice = optional(&[keyword("RETRYCOUNT", &[number("count")])]);
const FORCE: Choice = optional(&[flag("FORCE")]);
const JUST_ID: Choice = optional(&[flag("JUSTID")]).modes(Modes::Yes);
const ENTRIES_READ: Choice = optional(&[keyword("ENTRIESREAD", &[number("count")])]);
const LIMIT: Choice = optional(&[keyword("LIMIT", &[number("count")])]);
const POLICY: Choice = optional(&[
    flag("KEEPREF").needs(DeletionPolicies),
    flag("DELREF").needs(DeletionPolicies),
    flag("ACKED").needs(DeletionPolicies),
])
.modes(Modes::Yes);
const EXACTNESS: Part = Options(&[optional(&[flag("="), flag("~")])]);
const THRESHOLDS: &[Keyword] = &[
    keyword("MAXLEN", &[EXACTNESS, number("count")]),
    keyword("MINID", &[EXACTNESS, One(value("id", Role::Start))]),
];
const EXPIRY_CONDITION: Part =
    Options(&[optional(&[flag("NX"), flag("XX"), flag("GT"), flag("LT")])]);
const COMMAND_NAMES: Part = Optional(&[Repeat(&[value("command", Role::Text)])]);
const FLUSH_MODE: Part = Options(&[optional(&[flag("ASYNC"), flag("SYNC")])]);

/// Every command. The most used come first, since they are searched in order.
///
/// A row gives the name, the arity, the Redis version that added the command, its handler, an
/// example of its arguments, and their description.
#[rustfmt::skip]
pub static COMMANDS: &[Command] = &[
    Command::new("XADD", -5, "5.0", add::xadd, "orders * item mug", &[
        KEY,
        Options(&[
            optional(&[flag("NOMKSTREAM")]),
            POLICY.modes(Modes::WhenTrimming),
            optional(&[
                keyword("IDMPAUTO", &[text("producer")]).needs(Idempotence),
                keyword("IDMP", &[text("producer"), text("message")]).needs(Idempotence),
            ]),
            optional(THRESHOLDS),
            LIMIT,
        ]),
        One(value("new-id", Role::NewId).or(&["*"])),
        Repeat(&[value("field", Role::Text), value("value", Role::Text)]),
    ]),
    Command::new("XREADGROUP", -7, "5.0", read::xreadgroup, "GROUP billing alice COUNT 1 STREAMS orders >", &[
        Options(&[
            required(&[keyword("GROUP", &[GROUP, CONSUMER])]),
            COUNT, MAX_COUNT, MAX_SIZE, BLOCK,
            optional(&[keyword("CLAIM", &[MIN_IDLE]).needs(ClaimRead)]),
            optional(&[flag("NOACK")]).modes(Modes::Yes),
            required(&[keyword("STREAMS", &[Streams(AFTER.or(&[">"]))])]),
        ]),
    ]),
    Command::new("XACK", -4, "5.0", acknowledge::xack, "orders billing 1-0", &[KEY, GROUP, ENTRIES]),
    Command::new("XNACK", -7, "8.8", acknowledge::xnack, "orders billing FAIL IDS 1 1-0", &[
        KEY, GROUP,
        Options(&[required(&[flag("SILENT"), flag("FAIL"), flag("FATAL")]).modes(Modes::Yes)]),
        Options(&[IDS, RETRY_COUNT, FORCE]),
    ]).needs(Nack),
    Command::new("XACKDEL", -6, "8.2", delete::xackdel, "orders billing ACKED IDS 1 1-0", &[
        KEY, GROUP, Options(&[POLICY, IDS]),
    ]).needs(DeletionPolicies),
    Command::new("XCLAIM", -6, "5.0", claim::xclaim, "orders billing bob 60000 1-0", &[
        KEY, GROUP, CONSUMER, MIN_IDLE, ENTRIES,
        Options(&[
            optional(&[keyword("IDLE", &[number("ms")])]),
            optional(&[keyword("TIME", &[number("unix-ms")])]),
            RETRY_COUNT, FORCE, JUST_ID,
            optional(&[keyword("LASTID", &[One(AFTER)])]),
        ]),
    ]),
    Command::new("XAUTOCLAIM", -6, "6.2", claim::xautoclaim, "orders billing bob 60000 0", &[
        KEY, GROUP, CONSUMER, MIN_IDLE, One(value("start", Role::Start)), Options(&[COUNT, JUST_ID]),
    ]),
    Command::new("XPENDING", -3, "5.0", pending::xpending, "orders billing - + 10", &[
        KEY, GROUP,
        Optional(&[
            Options(&[optional(&[keyword("IDLE", &[MIN_IDLE])])]),
            START, END, number("count"), Optional(&[CONSUMER]),
        ]),
    ]),
    Command::new("XREAD", -4, "5.0", read::xread, "COUNT 10 STREAMS orders 0", &[
        Options(&[
            COUNT, MAX_COUNT, MAX_SIZE, BLOCK,
            required(&[keyword("STREAMS", &[Streams(AFTER.or(&["$", "+"]))])]),
        ]),
    ]),
    Command::new("XRANGE", -4, "5.0", range::xrange, "orders - +", &[KEY, START, END, Options(&[COUNT])]),
    Command::new("XREVRANGE", -4, "5.0", range::xrevrange, "orders + - COUNT 1", &[KEY, END, START, Options(&[COUNT])]),
    Command::new("XLEN", 2, "5.0", range::xlen, "orders", &[KEY]),
    Command::new("XDEL", -3, "5.0", delete::xdel, "orders 1-0", &[KEY, ENTRIES]),
    Command::new("XDELEX", -5, "8.2", delete::xdelex, "orders DELREF IDS 1 1-0", &[
        KEY, Options(&[POLICY, IDS]),
    ]).needs(DeletionPolicies),
    Command::new("XTRIM", -4, "5.0", trim::xtrim, "orders MAXLEN 1000", &[
        KEY, Options(&[required(THRESHOLDS), LIMIT, POLICY]),
    ]),

    Command::new("XGROUP", -2, "5.0", introspection::no_subcommand, "CREATE orders billing 0 MKSTREAM", &[Subcommand]),
    Command::new("XGROUP CREATE", -5, "5.0", groups::create, "orders billing 0 MKSTREAM", &[
        KEY, text("new-group"), One(AFTER.or(&["$"])), Options(&[optional(&[flag("MKSTREAM")]), ENTRIES_READ]),
    ]),
    Command::new("XGROUP SETID", -5, "5.0", groups::set_id, "orders billing 0", &[
        KEY, GROUP, One(AFTER.or(&["$"])), Options(&[ENTRIES_READ]),
    ]),
    Command::new("XGROUP DESTROY", 4, "5.0", groups::destroy, "orders billing", &[KEY, GROUP]),
    Command::new("XGROUP CREATECONSUMER", 5, "6.2", groups::create_consumer, "orders billing bob", &[
        KEY, GROUP, text("new-consumer"),
    ]),
    Command::new("XGROUP DELCONSUMER", 5, "5.0", groups::delete_consumer, "orders billing bob", &[KEY, GROUP, CONSUMER]),
    Command::new("XGROUP HELP", 2, "5.0", introspection::help, "", &[]),

    Command::new("XINFO", -2, "5.0", introspection::no_subcommand, "GROUPS orders", &[Subcommand]),
    Command::new("XINFO STREAM", -3, "5.0", info::stream, "orders FULL", &[
        KEY, Options(&[optional(&[keyword("FULL", &[Options(&[COUNT])])])]),
    ]),
    Command::new("XINFO GROUPS", 3, "5.0", info::groups, "orders", &[KEY]),
    Command::new("XINFO CONSUMERS", 4, "5.0", info::consumers, "orders billing", &[KEY, GROUP]),
    Command::new("XINFO HELP", 2, "5.0", introspection::help, "", &[]),

    Command::new("XSETID", -3, "5.0", stream_settings::xsetid, "orders 1710000009000-0", &[
        KEY, One(value("last-id", Role::After)),
        Options(&[
            optional(&[keyword("ENTRIESADDED", &[number("count")])]),
            optional(&[keyword("MAXDELETEDID", &[One(value("id", Role::Entry))])]),
        ]),
    ]),
    Command::new("XCFGSET", -2, "8.6", stream_settings::xcfgset, "orders IDMP-DURATION 300", &[
        KEY,
        Options(&[
            optional(&[keyword("IDMP-DURATION", &[number("seconds")])]),
            optional(&[keyword("IDMP-MAXSIZE", &[number("count")])]),
        ]),
    ]).needs(Idempotence),
    Command::new("XIDMPRECORD", 5, "8.6.2", stream_settings::xidmprecord, "orders shop order-7 1-0", &[
        KEY, text("producer"), text("message"), One(value("id", Role::Entry)),
    ]).needs(Idempotence),

    Command::new("DEL", -2, "1.0", keys::del, "orders", &[KEYS]),
    Command::new("UNLINK", -2, "4.0", keys::del, "orders", &[KEYS]),
    Command::new("EXISTS", -2, "1.0", keys::exists, "orders", &[KEYS]),
    Command::new("TYPE", 2, "1.0", keys::type_of, "orders", &[KEY]),
    Command::new("KEYS", 2, "1.0", keys::keys, "*", &[text("pattern")]),
    Command::new("SCAN", -2, "2.8", keys::scan, "0 TYPE stream", &[
        number("cursor"),
        Options(&[
            optional(&[keyword("MATCH", &[text("pattern")])]),
            COUNT,
            optional(&[keyword("TYPE", &[One(value("type", Role::Text).or(&["stream", "string"]))])]),
        ]),
    ]),
    Command::new("DBSIZE", 1, "1.0", keys::dbsize, "", &[]),
    Command::new("RENAME", 3, "1.0", keys::rename, "orders old-orders", &[KEY, text("new-key")]),
    Command::new("EXPIRE", -3, "1.0", keys::expire, "orders 60", &[KEY, number("seconds"), EXPIRY_CONDITION]),
    Command::new("PEXPIRE", -3, "2.6", keys::pexpire, "orders 1500", &[KEY, number("ms"), EXPIRY_CONDITION]),
    Command::new("TTL", 2, "1.0", keys::ttl, "orders", &[KEY]),
    Command::new("PTTL", 2, "2.6", keys::pttl, "orders", &[KEY]),
    Command::new("FLUSHALL", -1, "1.0", keys::flush, "", &[FLUSH_MODE]),
    Command::new("FLUSHDB", -1, "1.0", keys::flush, "", &[FLUSH_MODE]),

    Command::new("SET", -3, "1.0", strings::set, "done:1-0 yes NX EX 3600", &[
        KEY, text("value"),
        Options(&[
            optional(&[flag("NX"), flag("XX")]),
            optional(&[flag("GET")]),
            optional(&[
                keyword("EX", &[number("seconds")]),
                keyword("PX", &[number("ms")]),
                keyword("EXAT", &[number("unix-seconds")]),
                keyword("PXAT", &[number("unix-ms")]),
                flag("KEEPTTL"),
            ]),
        ]),
    ]),
    Command::new("SETEX", 4, "2.0", strings::setex, "done:1-0 3600 yes", &[KEY, number("seconds"), text("value")]),
    Command::new("GET", 2, "1.0", strings::get, "done:1-0", &[KEY]),
    Command::new("INCR", 2, "1.0", strings::incr, "attempts:1-0", &[KEY]),
    Command::new("INCRBY", 3, "1.0", strings::incrby, "total 5", &[KEY, number("increment")]),
    Command::new("DECR", 2, "1.0", strings::decr, "stock:mug", &[KEY]),
    Command::new("DECRBY", 3, "1.0", strings::decrby, "stock:mug 2", &[KEY, number("decrement")]),

    Command::new("MULTI", 1, "1.2", transaction::multi, "", &[]),
    Command::new("EXEC", 1, "1.2", transaction::exec, "", &[]),
    Command::new("DISCARD", 1, "2.0", transaction::discard, "", &[]),

    Command::new("PING", -1, "1.0", connection::ping, "", &[Optional(&[text("message")])]),
    Command::new("ECHO", 2, "1.0", connection::ping, "hello", &[text("message")]),
    Command::new("SELECT", 2, "1.0", connection::select, "0", &[number("index")]),
    Command::new("QUIT", -1, "1.0", connection::quit, "", &[]),
    Command::new("HELLO", -1, "6.0", connection::hello, "3", &[
        Optional(&[
            One(value("protocol", Role::Number).or(&["2", "3"])),
            Options(&[
                optional(&[keyword("AUTH", &[text("user"), text("password")])]),
                optional(&[keyword("SETNAME", &[text("name")])]),
            ]),
        ]),
    ]),
    Command::new("CLIENT", -2, "2.4", introspection::no_subcommand, "SETNAME worker-1", &[Subcommand]),
    Command::new("CLIENT SETNAME", 3, "2.6", connection::set_name, "worker-1", &[text("name")]),
    Command::new("CLIENT GETNAME", 2, "2.6", connection::get_name, "", &[]),
    Command::new("CLIENT SETINFO", 4, "7.2", connection::set_info, "LIB-NAME ioredis", &[
        Options(&[required(&[keyword("LIB-NAME", &[text("name")]), keyword("LIB-VER", &[text("version")])])]),
    ]).needs(SetInfo),
    Command::new("CLIENT ID", 2, "5.0", connection::id, "", &[]),
    Command::new("CLIENT HELP", 2, "5.0", introspection::help, "", &[]),

    Command::new("TIME", 1, "2.6", introspection::time, "", &[]),
    Command::new("INFO", -1, "1.0", introspection::info, "server", &[
        Optional(&[Repeat(&[value("section", Role::Text)])]),
    ]),
    Command::new("COMMAND", -1, "2.8", introspection::command_info, "COUNT", &[Subcommand]),
    Command::new("COMMAND COUNT", 2, "2.8", introspection::command_count, "", &[]),
    Command::new("COMMAND INFO", -2, "2.8", introspection::command_info, "XADD", &[COMMAND_NAMES]),
    Command::new("COMMAND DOCS", -2, "7.0", introspection::command_docs, "", &[COMMAND_NAMES]),
    Command::new("COMMAND HELP", 2, "5.0", introspection::help, "", &[]),
    Command::new("CONFIG", -2, "2.0", introspection::no_subcommand, "GET stream-*", &[Subcommand]),
    Command::new("CONFIG GET", -3, "2.0", config::get, "stream-*", &[Repeat(&[value("setting", Role::Setting)])]),
    Command::new("CONFIG SET", -4, "2.0", config::set, "stream-node-max-entries 4", &[
        Repeat(&[value("setting", Role::Setting), value("value", Role::Number)]),
    ]),
    Command::new("CONFIG HELP", 2, "5.0", introspection::help, "", &[]),
];

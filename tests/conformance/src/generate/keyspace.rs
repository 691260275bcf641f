//! Commands on keys, strings and settings.

use super::{Generator, Line, Maker};
use crate::Word;

const SETTINGS: &[&str] = &[
    "stream-node-max-entries",
    "stream-node-max-bytes",
    "stream-idmp-duration",
    "stream-idmp-maxsize",
    "STREAM-IDMP-MAXSIZE",
    "stream-none",
];

const KEY_PATTERNS: &[&str] =
    &["*", "*", "?", "[s-t]", "[^s]", "[t-s]*", "o*r", "\\s", "[", "[s", "", "*\\", "**?", "k*\n"];

pub(super) const MAKERS: &[Maker] = &[
    (1, |it| some_keys(it, "DEL")),
    (1, |it| some_keys(it, "UNLINK")),
    (1, |_| Line::of("DBSIZE")),
    (2, scan),
    (2, |it| some_keys(it, "EXISTS")),
    (2, |it| Line::of("TYPE").word(it.key())),
    (2, |it| Line::of("KEYS").word(it.one_of(KEY_PATTERNS))),
    (2, |it| Line::of("RENAME").word(it.key()).word(it.key())),
    (3, expire),
    (3, |it| Line::of(it.pick::<&str>(&["TTL", "PTTL"])).word(it.key())),
    (1, flush),
    (2, set),
    (1, |it| Line::of("SETEX").word(string_key(it)).word(it.count(0..4)).word(it.count(0..9))),
    (2, |it| Line::of("GET").word(if it.chance(50) { it.key() } else { string_key(it) })),
    (2, |it| Line::of(it.pick::<&str>(&["INCR", "DECR"])).word(string_key(it))),
    (2, |it| {
        Line::of(it.pick::<&str>(&["INCRBY", "DECRBY"])).word(string_key(it)).word(it.count(0..9))
    }),
    (2, config_get),
    (3, config_set),
];

fn some_keys(it: &mut Generator, name: &str) -> Line {
    Line::of(name).word(it.key()).then(it.maybe(30, |it| Line(vec![it.key()])))
}

fn string_key(it: &mut Generator) -> Word {
    if it.chance(10) { it.key() } else { "other".into() }
}

fn scan(it: &mut Generator) -> Line {
    let options = [
        it.maybe(40, |it| Line::of("MATCH").word(it.one_of(KEY_PATTERNS))),
        it.counted(40, "COUNT", 1000..1002),
        it.maybe(40, |it| Line::of("TYPE").word(it.one_of(&["stream", "STRING", "hash", "no"]))),
    ];
    Line::of("SCAN").word(it.count(0..1)).then(it.shuffled(options))
}

fn expire(it: &mut Generator) -> Line {
    let (name, most) = *it.pick(&[("EXPIRE", 6), ("PEXPIRE", 3000)]);
    let mut line = Line::of(name).word(it.key()).word(it.count(0..most));
    while it.chance(20) {
        line = line.word(it.one_of(&["NX", "XX", "GT", "LT"]));
    }
    line
}

fn flush(it: &mut Generator) -> Line {
    let mode = *it.pick(&["", "", "SYNC", "ASYNC"]);
    Line::of(it.pick::<&str>(&["FLUSHALL", "FLUSHDB"])).keywords(mode)
}

fn set(it: &mut Generator) -> Line {
    // A string on a stream's key spoils the rest of the episode, unless it expires.
    let (key, expires) = if it.chance(30) { (it.key(), 95) } else { ("other".into(), 40) };
    let other_lifetime = *it.pick(&["PX 700", "KEEPTTL", "EXAT 1710000003", "PXAT 1710000000200"]);
    let options = [
        it.flag(40, "NX"),
        it.flag(8, "XX"),
        it.flag(15, "GET"),
        it.counted(expires, "EX", 1..3),
        it.flag(10, other_lifetime),
    ];
    Line::of("SET").word(key).word(it.count(0..9)).then(it.shuffled(options))
}

fn config_get(it: &mut Generator) -> Line {
    let patterns = ["stream-*", "*stream*", "STREAM-n*", "stream-idmp-???????", "stream-[i]*"];
    let mut line = Line::of("CONFIG GET");
    for _ in 0..*it.pick(&[0, 1, 1, 1, 2, 3]) {
        line = line.word(if it.chance(50) { it.one_of(&patterns) } else { it.one_of(SETTINGS) });
    }
    line
}

fn config_set(it: &mut Generator) -> Line {
    let mut line = Line::of("CONFIG SET");
    for _ in 0..*it.pick(&[0, 1, 1, 1, 1, 1, 2, 2]) {
        let value = if it.chance(15) {
            it.one_of(&["100", "1kb", "1k", "2MB", "5b"])
        } else {
            it.count(0..7)
        };
        line = line.word(it.one_of(SETTINGS)).word(value);
    }
    line.then(it.flag(3, "stream-idmp-maxsize"))
}

//! Commands on a stream's entries.

use pelscope_redis::Capability;

use super::{Generator, Line, Maker};
use crate::Word;

pub(super) const MAKERS: &[Maker] = &[
    (100, xadd),
    (20, xtrim),
    (15, xdel),
    (20, xdelex),
    (5, |it| Line::of("XLEN").word(it.key())),
    (8, |it| range(it, "XRANGE", ["-", "+"])),
    (8, |it| range(it, "XREVRANGE", ["+", "-"])),
    (20, xread),
    (35, xinfo_stream),
    (6, xsetid),
    (4, xcfgset),
    (5, xidmprecord),
];

pub(super) fn plain_xadd(it: &mut Generator) -> Line {
    let key = it.keys[0].clone();
    Line::of("XADD").word(&key).word(new_id(it, &key)).then(it.fields())
}

fn new_id(it: &mut Generator, key: &Word) -> Word {
    if it.chance(it.automatic_ids) { "*".into() } else { it.next_id(key) }
}

pub(super) fn xadd(it: &mut Generator) -> Line {
    let key = it.key();
    let idempotence =
        it.maybe(it.if_able(Capability::Idempotence, it.idempotent), |it| match it.chance(50) {
            true => Line::of("IDMP").then(producer(it)).word(it.count(0..6)),
            false => Line::of("IDMPAUTO").then(producer(it)),
        });
    let id = if !idempotence.0.is_empty() && it.chance(97) { "*".into() } else { new_id(it, &key) };
    let trim = it.maybe(10, |it| threshold(it, &key));
    let policy = it.maybe(if trim.0.is_empty() { 3 } else { 100 }, Generator::policy);
    let options = [it.flag(5, "NOMKSTREAM"), policy, idempotence, trim];
    Line::of("XADD").word(key).then(it.shuffled(options)).word(id).then(it.fields())
}

fn producer(it: &mut Generator) -> Line {
    let name = if it.chance(2) { "".into() } else { it.one_of(&["p", "p", "q"]) };
    Line::default().word(name)
}

fn threshold(it: &mut Generator, key: &Word) -> Line {
    let mark = *it.pick(&["", "=", "~", "~"]);
    let length = it.peek(Line::of("XLEN").word(key));
    let length = str::from_utf8(length.bytes()).ok().and_then(|n| n.parse().ok()).unwrap_or(0u64);
    let line = match it.random.u32(..5) {
        0 => Line::of("MAXLEN").keywords(mark).word(it.count(0..length + 2)),
        1 | 2 => {
            Line::of("MAXLEN").keywords(mark).word(it.count(length.saturating_sub(6)..length + 2))
        }
        _ => Line::of("MINID").keywords(mark).word(it.id(key)),
    };
    line.then(it.counted(if mark == "~" { 40 } else { 2 }, "LIMIT", 0..9))
}

fn xtrim(it: &mut Generator) -> Line {
    let key = it.key();
    let options = [threshold(it, &key), it.policy()];
    Line::of("XTRIM").word(key).then(it.shuffled(options))
}

fn xdel(it: &mut Generator) -> Line {
    let (key, group) = (it.key(), it.group());
    Line::of("XDEL").word(&key).then(it.ids(&key, &group))
}

fn xdelex(it: &mut Generator) -> Line {
    let (key, group) = (it.key(), it.group());
    let options = [it.policy(), it.id_block(&key, &group)];
    Line::of("XDELEX").word(key).then(it.shuffled(options))
}

fn range(it: &mut Generator, name: &str, [from, to]: [&str; 2]) -> Line {
    let key = it.key();
    let line = Line::of(name).word(&key).word(it.bound(&key, from)).word(it.bound(&key, to));
    line.then(it.counted(60, "COUNT", 0..5))
}

/// `STREAMS key... id...`, where each ID is one of `special` or, as `""`, an entry's.
pub(super) fn sources(it: &mut Generator, special: &[&str]) -> Line {
    let keys: Vec<_> = (0..*it.pick(&[1, 1, 1, 1, 2, 2, 3])).map(|_| it.key()).collect();
    let id =
        |key| Some(it.one_of(special)).filter(|id| !id.is_empty()).unwrap_or_else(|| it.id(key));
    let ids = Line(keys.iter().map(id).collect());
    Line::of("STREAMS").then(Line(keys)).then(ids)
}

fn xread(it: &mut Generator) -> Line {
    let options = [it.counted(70, "COUNT", 0..4), it.timed(it.blocking, "BLOCK")];
    Line::of("XREAD").then(it.shuffled(options)).then(sources(it, &["$", "$", "+", "0", "", ""]))
}

fn xinfo_stream(it: &mut Generator) -> Line {
    let full = it.maybe(65, |it| Line::of("FULL").then(it.counted(50, "COUNT", 0..3)));
    Line::of("XINFO STREAM").word(it.key()).then(full)
}

fn xsetid(it: &mut Generator) -> Line {
    let key = it.key();
    let id = if it.chance(60) { it.next_id(&key) } else { it.id(&key) };
    let deleted = it.maybe(40, |it| Line::of("MAXDELETEDID").word(it.bound(&key, "0")));
    let options = [it.counted(40, "ENTRIESADDED", 0..60), deleted];
    Line::of("XSETID").word(key).word(id).then(it.shuffled(options))
}

fn xcfgset(it: &mut Generator) -> Line {
    let options = [it.counted(70, "IDMP-DURATION", 1..4), it.counted(60, "IDMP-MAXSIZE", 1..5)];
    Line::of("XCFGSET").word(it.key()).then(it.shuffled(options))
}

fn xidmprecord(it: &mut Generator) -> Line {
    let key = it.key();
    Line::of("XIDMPRECORD").word(&key).then(producer(it)).word(it.count(0..6)).word(it.id(&key))
}

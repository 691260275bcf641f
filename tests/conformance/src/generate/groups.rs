//! Commands on groups, consumers and pending entries.

use pelscope_redis::Capability;

use super::streams::sources;
use super::{Generator, Line, Maker};
use crate::Word;

pub(super) const MAKERS: &[Maker] = &[
    (110, xreadgroup),
    (20, xack),
    (30, xackdel),
    (45, xnack),
    (35, xclaim),
    (25, xautoclaim),
    (30, xpending),
    (15, |it| cursor(it, "XGROUP CREATE", 50)),
    (12, |it| cursor(it, "XGROUP SETID", 1)),
    (2, |it| on_group(it, "XGROUP DESTROY").0),
    (4, |it| on_group(it, "XGROUP CREATECONSUMER").0.word(it.consumer())),
    (6, |it| on_group(it, "XGROUP DELCONSUMER").0.word(it.consumer())),
    (20, |it| Line::of("XINFO GROUPS").word(it.key())),
    (12, |it| on_group(it, "XINFO CONSUMERS").0),
    (1, |it| Line::of(it.pick::<&str>(&["XINFO HELP", "XGROUP HELP"]))),
];

/// `name key group`, with the key and the group.
fn on_group(it: &mut Generator, name: &str) -> (Line, Word, Word) {
    let (key, group) = (it.key(), it.group());
    (Line::of(name).word(&key).word(&group), key, group)
}

fn cursor(it: &mut Generator, name: &str, makes_stream: u32) -> Line {
    let (line, key, _) = on_group(it, name);
    let id = if it.chance(50) { it.one_of(&["0", "$"]) } else { it.id(&key) };
    let options = [it.flag(makes_stream, "MKSTREAM"), it.counted(25, "ENTRIESREAD", 0..20)];
    line.word(id).then(it.shuffled(options))
}

fn xreadgroup(it: &mut Generator) -> Line {
    let options = [
        Line::of("GROUP").word(it.group()).word(it.consumer()),
        it.counted(75, "COUNT", 0..5),
        it.timed(it.blocking, "BLOCK"),
        it.timed(it.if_able(Capability::ClaimRead, 35), "CLAIM"),
        it.flag(12, "NOACK"),
    ];
    let from = sources(it, &[">", ">", ">", ">", ">", ">", "0", ""]);
    Line::of("XREADGROUP").then(it.shuffled(options)).then(from)
}

fn xack(it: &mut Generator) -> Line {
    let (line, key, group) = on_group(it, "XACK");
    line.then(it.ids(&key, &group))
}

fn xackdel(it: &mut Generator) -> Line {
    let (line, key, group) = on_group(it, "XACKDEL");
    let options = [it.policy(), it.id_block(&key, &group)];
    line.then(it.shuffled(options))
}

fn xnack(it: &mut Generator) -> Line {
    let (line, key, group) = on_group(it, "XNACK");
    let options =
        [it.id_block(&key, &group), it.counted(15, "RETRYCOUNT", 0..5), it.flag(20, "FORCE")];
    line.word(it.one_of(&["SILENT", "FAIL", "FATAL"])).then(it.shuffled(options))
}

fn xclaim(it: &mut Generator) -> Line {
    let (line, key, group) = on_group(it, "XCLAIM");
    let now = it.server.now();
    let options = [
        it.timed(20, "IDLE"),
        it.counted(10, "TIME", now - 1000..now + 100),
        it.counted(15, "RETRYCOUNT", 0..5),
        it.flag(2, "RETRYCOUNT 9223372036854775807"),
        it.flag(25, "FORCE"),
        it.flag(30, "JUSTID"),
        it.maybe(8, |it| Line::of("LASTID").word(it.id(&key))),
    ];
    line.word(it.consumer()).word(it.span()).then(it.ids(&key, &group)).then(it.shuffled(options))
}

fn xautoclaim(it: &mut Generator) -> Line {
    let (line, key, _) = on_group(it, "XAUTOCLAIM");
    let options = [it.counted(70, "COUNT", 1..4), it.flag(30, "JUSTID")];
    line.word(it.consumer()).word(it.span()).word(it.bound(&key, "0")).then(it.shuffled(options))
}

fn xpending(it: &mut Generator) -> Line {
    let (line, key, _) = on_group(it, "XPENDING");
    line.then(it.maybe(70, |it| {
        let line = it.timed(30, "IDLE").word(it.bound(&key, "-")).word(it.bound(&key, "+"));
        line.word(it.count(0..12)).then(it.maybe(30, |it| Line(vec![it.consumer()])))
    }))
}

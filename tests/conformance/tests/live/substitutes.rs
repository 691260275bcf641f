//! What an explanation offers where a server lacks a command does what its sentence says, on that
//! real server: what is the same as on Redis 8.8, and what is not.

use pelscope::{Playground, Start};
use pelscope_conformance::Script;
use pelscope_conformance::live::Redis;
use pelscope_redis::Release;

/// Group g holds 1-0 to 3-0. Group h has finished 1-0 and 3-0, and holds 2-0. Nobody has read 4-0.
const SET_UP: &str = "XADD s 1-0 f v\nXADD s 2-0 f v\nXADD s 3-0 f v
    XGROUP CREATE s g 0\nXGROUP CREATE s h 0
    XREADGROUP GROUP g al STREAMS s >\nXREADGROUP GROUP h bo STREAMS s >
    XACK s h 1-0 3-0\nXADD s 4-0 f v";
const ENTRIES: &str = "XRANGE s - +";
const CLAIM_AND_COUNT: &str = "XAUTOCLAIM s g cy 60000 0\nXPENDING s g - + 9";
const PENDING_IN_H: &str = "XPENDING s h";

/// Earlier commands, the one that is lacking, commands that look, and whether the last of those
/// gets the same reply as on Redis 8.8.
const CASES: &[(&str, &str, &str, bool)] = &[
    ("", "XNACK s g SILENT IDS 1 1-0", CLAIM_AND_COUNT, true),
    ("", "XNACK s g FAIL IDS 2 1-0 2-0", CLAIM_AND_COUNT, true),
    ("", "XNACK s g FAIL IDS 1 1-0 RETRYCOUNT 7", CLAIM_AND_COUNT, true),
    ("", "XNACK s g FATAL IDS 1 1-0", "XAUTOCLAIM s g cy 60000 0 JUSTID\nXPENDING s g - + 9", true),
    // It keeps its owner, who can read it again.
    ("", "XNACK s g FAIL IDS 1 1-0", "XREADGROUP GROUP g al STREAMS s 0", false),
    ("", "XACKDEL s g IDS 2 1-0 2-0", ENTRIES, true),
    ("", "XACKDEL s g IDS 2 1-0 2-0", PENDING_IN_H, true),
    ("", "XACKDEL s g DELREF IDS 1 2-0", PENDING_IN_H, true),
    ("", "XACKDEL s g ACKED IDS 3 1-0 2-0 4-0", ENTRIES, true),
    ("", "XACKDEL s g ACKED IDS 3 1-0 2-0 4-0", "XPENDING s g", true),
    ("XACK s g 1-0", "XDELEX s ACKED IDS 3 1-0 2-0 4-0", ENTRIES, true),
    ("", "XTRIM s MAXLEN 1 KEEPREF", ENTRIES, true),
    ("XACK s g 1-0", "XTRIM s MAXLEN 0 ACKED", ENTRIES, true),
    // MINID also keeps the finished entries after an unfinished one.
    ("XACK s g 1-0 3-0", "XTRIM s MAXLEN 0 ACKED", ENTRIES, false),
    (":advance 2s", "XREADGROUP GROUP g cy CLAIM 1000 STREAMS s >", "XPENDING s g - + 9", true),
    // XAUTOCLAIM drops a dangling entry.
    (
        ":advance 2s\nXDEL s 1-0",
        "XREADGROUP GROUP g cy CLAIM 1000 STREAMS s >",
        "XPENDING s g",
        false,
    ),
];

fn play(release: Release, parts: &[&str]) -> Playground {
    let mut playground = Playground::starting(Start { release, ..Start::default() }).unwrap();
    playground.run_script(&parts.join("\n"), &"main".into()).unwrap();
    playground
}

#[test]
fn each_substitute_is_as_near_as_its_sentence_says() {
    for release in [Release::Redis70, Release::Redis72, Release::Redis74, Release::Valkey91] {
        let mut redis = Redis::of(release);
        for &(earlier, lacking, look, is_same) in CASES {
            let notes = play(release, &[SET_UP, earlier, lacking]).last_step().unwrap().notes();
            let substitute = &notes[0].suggestions[0].script;
            let older = play(release, &[SET_UP, earlier, substitute, look]);
            let newest = play(Release::Redis88, &[SET_UP, earlier, lacking, look]);
            let [ours, theirs] = [&older, &newest].map(|it| it.last_step().unwrap().text());
            assert_eq!(ours == theirs, is_same, "{lacking}, as {substitute}:\n{ours}\n{theirs}");
            if let Some(difference) = redis.compare(&Script::parse(&older.save())) {
                panic!("{substitute}: {difference}");
            }
        }
    }
}

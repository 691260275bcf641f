//! Loading replies recorded from real servers, as they are and as people paste them.

use pelscope::Playground;
use pelscope::diagnosis::{DiagnosisOptions, diagnose};
use pelscope::rebuild::{self, ClockSource, LoadError, LoadOptions, Loaded, REPLY_BYTES};
use pelscope_conformance::Wire;
use pelscope_redis::Release;

const RESP2: &str = include_str!("replies/7.0.15-resp2.txt");
const RESP3: &str = include_str!("replies/7.0.15-resp3.txt");
const JSON: &str = include_str!("replies/7.0.15-json.txt");
const COUNT_10: &str = include_str!("replies/7.0.15-count-10.txt");
const CAPTURE: &str = include_str!("replies/8.8.0-capture.txt");
const SEPARATE: &str = include_str!("replies/8.8.0-separate.txt");
const NEWEST: u64 = 1_798_913_011_309;

fn load_with(text: &str, options: &LoadOptions) -> Result<Loaded, LoadError> {
    let english = rebuild::load(text, options, &rebuild::catalogue("en"));
    // In a debug build, a missing sentence or value panics.
    let chinese = rebuild::catalogue("zh-CN");
    if let Err(error) = rebuild::load(text, options, &chinese) {
        assert_ne!(error.describe(&chinese), error.describe(&rebuild::catalogue("en")));
    }
    let loaded = english?;
    // A load does not run its history, so it has to refuse whatever would fail.
    let mut playground = Playground::restore(&loaded.history).unwrap();
    assert_eq!(
        (playground.setup().steps, playground.server().now()),
        (playground.len(), loaded.now)
    );
    assert!((0..playground.len()).all(|index| !playground.step(index).unwrap().failed()), "{text}");
    for lang in ["en", "zh-CN"] {
        diagnose(&playground, DiagnosisOptions::default(), &rebuild::catalogue(lang));
    }
    Ok(loaded)
}

fn load(text: &str) -> Result<Loaded, LoadError> {
    load_with(text, &LoadOptions::default())
}

fn refusal(text: &str) -> LoadError {
    load(text).unwrap_err()
}

fn reply(loaded: &Loaded, command: &str) -> String {
    let mut playground = Playground::restore(&loaded.history).unwrap();
    playground.run(&"main".into(), command).unwrap();
    Wire::parse(&playground.last_step().unwrap().resp()).to_string()
}

fn gaps(loaded: &Loaded) -> Vec<&str> {
    loaded.history.lines().filter_map(|line| line.strip_prefix(":unknown ")).collect()
}

/// A session in the engine's own redis-cli, with each command line above its reply or not.
fn session(script: &str, looks: &[&str], with_commands: bool) -> String {
    let mut playground = Playground::default();
    playground.run_script(script, &"main".into()).unwrap();
    let mut print = |look: &&str| {
        playground.run(&"main".into(), look).unwrap();
        let above = if with_commands { look } else { "" };
        format!("> {above}\n{}\n", playground.last_step().unwrap().text())
    };
    looks.iter().map(&mut print).collect()
}

#[test]
fn a_reply_from_redis_7_gives_its_owners_times_counts_and_dangling_entries() {
    let loaded = load(RESP2).unwrap();
    assert_eq!((loaded.now, loaded.clock_source), (NEWEST, ClockSource::Newest));
    assert_eq!(
        reply(&loaded, "XPENDING stream billing - + 3"),
        r#"[["1798913010791-0", "alice", :0, :2], ["1798913010791-1", "alice", :0, :2], ["1798913010791-2", "alice", :517, :1]]"#
    );
    assert_eq!(
        reply(&loaded, "XAUTOCLAIM stream billing x 9999 0"),
        r#"["0-0", [], ["1798913010791-0", "1798913010791-2"]]"#
    );
    assert_eq!(
        reply(&loaded, "XREADGROUP GROUP billing x STREAMS stream >"),
        r#"[["stream", [["1798913010791-12", ["note", "\xe6\x97\xa5\xe6\x9c\xac \"x\"\n"]]]]]"#
    );
    assert_eq!(loaded.notes[0], "stream: 11 entries, 2 groups and 12 pending entries.");
    assert!(!loaded.notes.iter().any(|note| note.contains("exactly")));
}

#[test]
fn every_form_and_way_of_pasting_gives_the_same_history() {
    let clean = load(RESP2).unwrap().history;
    let pretty = format!("{:#}", JSON.parse::<serde_json::Value>().unwrap());
    for form in [RESP2, RESP3, JSON, &pretty] {
        let each_line = |change: fn(&str) -> String| form.lines().map(change).collect::<String>();
        for (way, text) in [
            form.trim().to_owned(),
            format!("\u{feff}{form}"),
            format!("```\n{form}\n```\nAny idea?"),
            format!("[me@host ~]$ redis-cli\n> XLEN s\n(integer) 1\n> KEYS *\n1) \"s\"\n{form}\n(0.52s)\n> "),
            each_line(|line| format!("{line}\r\n")),
            each_line(|line| format!("    {line}  \n\n")),
            each_line(|line| format!("{}\n", line.trim_end())),
        ]
        .iter()
        .enumerate()
        {
            assert_eq!(load(text).map(|it| it.history).as_ref(), Ok(&clean), "way {way}");
        }
    }
    assert_eq!(load(&RESP3.replace(' ', "\u{a0}")).unwrap().history, clean);
}

#[test]
fn the_key_comes_from_the_option_or_else_the_command_line() {
    let text = format!("$ redis-cli xinfo stream 'my orders' full count 0 | tee out\n{RESP2}");
    assert_eq!(load(&text).unwrap().key, "my orders");
    let key = |above: &str| load(&format!("{above}\n{RESP2}")).unwrap().key;
    assert_eq!(key("I ran `XINFO STREAM jobs FULL` and got:"), "jobs");
    assert_eq!(key("XINFO STREAM shows me this:"), "stream");
    let named =
        load_with(&text, &LoadOptions { key: Some("jobs".into()), ..Default::default() }).unwrap();
    assert_eq!(reply(&named, "KEYS *"), r#"["jobs"]"#);
}

#[test]
fn the_clock_comes_from_the_option_or_else_time() {
    let clock = |text: String| load(&text).map(|it| (it.now, it.clock_source)).unwrap();
    let pasted = (1_798_913_020_005, ClockSource::Time);
    assert_eq!(clock(format!("{RESP2}> TIME\n1) \"1798913020\"\n2) \"5999\"")), pasted);
    assert_eq!(clock(format!("1) \"1798913020\"\n2) \"5999\"\n{RESP3}")), pasted);
    assert_eq!(clock(format!("[\"1798913020\",\"5999\"]\n{JSON}")), pasted);
    assert_eq!(clock(format!("[\"1798913000\",\"0\"]\n{JSON}")), (NEWEST, ClockSource::Newest));

    let at = |now| load_with(JSON, &LoadOptions { now: Some(now), ..Default::default() });
    let idle = reply(&at(NEWEST + 60_000).unwrap(), "XPENDING stream billing - + 1");
    assert_eq!(idle, r#"[["1798913010791-0", "alice", :60000, :2]]"#);
    assert_eq!(at(NEWEST - 1).unwrap_err(), LoadError::ClockBehind { newest: NEWEST });
    assert_eq!(at(u64::MAX).unwrap_err(), LoadError::ClockOutOfRange);
}

#[test]
fn a_reply_cut_by_its_count_loads_and_says_what_is_missing() {
    let loaded = load(COUNT_10).unwrap();
    assert_eq!(loaded.notes[0], "stream: 11 entries, 2 groups and 12 pending entries.");
    assert!(gaps(&loaded).contains(&"entries stream \"\" 1"), "{:?}", gaps(&loaded));
    assert!(loaded.notes.contains(&"1 of the stream's entries was not loaded.".into()));
    assert_eq!(gaps(&load(RESP2).unwrap()), [""; 0]);
}

const TWO_GROUPS: &str = "XADD s 1 a 1\nXADD s 2 a 2\nXADD s 3 a 3\nXADD s 4 a 4\nXADD s 5 a 5
    XGROUP CREATE s g 0\nXGROUP CREATE s h 0\nXREADGROUP GROUP g al COUNT 2 STREAMS s >
    :advance 7s\nXREADGROUP GROUP g bo COUNT 1 STREAMS s >\nXTRIM s MINID 2\n:advance 2s";

#[test]
fn separate_replies_are_put_together_and_answer_as_they_were_pasted() {
    let looks = ["XINFO STREAM s", "XINFO GROUPS s", "XINFO CONSUMERS s g", "XPENDING s g - + 9"];
    for with_commands in [true, false] {
        let options = LoadOptions { key: Some("s".into()), ..Default::default() };
        let loaded = load_with(&session(TWO_GROUPS, &looks, with_commands), &options).unwrap();
        assert_eq!(
            reply(&loaded, looks[3]),
            r#"[["1-0", "al", :9000, :1], ["2-0", "al", :9000, :1], ["3-0", "bo", :2000, :1]]"#
        );
        assert!(reply(&loaded, looks[2]).contains(r#""al", "pending", :2, "idle", :9000"#));
        assert_eq!(reply(&loaded, "XAUTOCLAIM s g x 99999 0"), r#"["0-0", [], ["1-0"]]"#);
        let missing = ["payloads s \"\" 0", "entries s \"\" 1", "unread s g 1", "unread s h 1"];
        assert_eq!(gaps(&loaded), missing);
    }
}

#[test]
fn any_one_reply_is_enough() {
    for (look, gap) in [
        ("XINFO STREAM s", "groups s \"\" 2"),
        ("XINFO GROUPS s", "pending s g 3"),
        ("XINFO CONSUMERS s g", "pending s g 2 al"),
        ("XPENDING s g", "consumers s g 0 bo"),
        ("XPENDING s g - + 1", "dangling s \"\" 1"),
        ("XINFO STREAM s FULL COUNT 1", "pending s g 1 al"),
    ] {
        let loaded = load(&session(TWO_GROUPS, &[look], true)).unwrap();
        assert!(gaps(&loaded).contains(&gap), "{look}: {:?}", gaps(&loaded));
    }
}

#[test]
fn a_reply_that_fits_two_groups_needs_its_command() {
    let script = format!("{TWO_GROUPS}\nXREADGROUP GROUP h al STREAMS s >");
    let text = session(&script, &["XINFO GROUPS s", "XPENDING s g - + 1"], false);
    assert_eq!(refusal(&text), LoadError::WhichGroup(27));
}

#[test]
fn the_server_comes_from_info_or_else_the_fields() {
    let server = |text: String| load(&text).map(|it| (it.server, it.notes[1].clone())).unwrap();
    assert_eq!(server(RESP2.into()).0, Release::Redis70);
    assert_eq!(server(session(TWO_GROUPS, &["XINFO STREAM s FULL"], true)).0, Release::Redis88);
    let valkey = format!("# Server\r\nredis_version:7.2.4\r\nvalkey_version:8.1.0\r\n{RESP2}");
    assert_eq!(server(valkey).0, Release::Valkey91);
    let said = "The server is Redis 8.2.1, so the playground answers as Redis 7.4.";
    assert_eq!(server(format!("{RESP2}redis_version:8.2.1")), (Release::Redis74, said.into()));
}

#[test]
fn other_clients_documentation_and_redis_6_are_read() {
    let clean = load(RESP2).unwrap();
    let quote_number = |line: &str| match line.split_once("(integer) ") {
        Some((marker, number)) => format!("{marker}\"{number}\"\n"),
        None => format!("{line}\n"),
    };
    let iredis: String = RESP2.lines().map(quote_number).collect();
    assert_eq!(load(&iredis).unwrap().history, clean.history);

    let text = session(TWO_GROUPS, &["XINFO GROUPS s"], true);
    let misaligned = text.replace(")  1) ", ") 1) ").replace("\n    ", "\n   ");
    assert_ne!(text, misaligned);
    assert_eq!(load(&misaligned).unwrap().history, load(&text).unwrap().history);

    let old = load(&JSON.replace("entries-added", "x").replace("entries-read", "y")).unwrap();
    assert_eq!(gaps(&old), ["counters stream \"\" 0"]);
    assert_eq!(reply(&old, "XPENDING stream billing"), reply(&clean, "XPENDING stream billing"));
}

#[test]
fn quoted_json_is_read_rightly_or_refused() {
    let text = r#"{"length":1,"last-generated-id":"1-0","entries":[["1-0",["k","\\xe4\\xb8\\xad"]]],"groups":[]}"#;
    let value = |flag| {
        reply(&load(&format!("$ redis-cli {flag} ...\n{text}")).unwrap(), "XRANGE stream - +")
    };
    assert_eq!(value("--quoted-json"), r#"[["1-0", ["k", "\xe4\xb8\xad"]]]"#);
    assert_eq!(value("--json"), r#"[["1-0", ["k", "\\xe4\\xb8\\xad"]]]"#);
    assert_eq!(refusal(text), LoadError::WhichJson);
}

#[test]
fn each_kind_of_damage_is_named() {
    let unindented: Vec<_> = RESP2.lines().map(str::trim).collect();
    assert_eq!(refusal(&unindented.join("\n")), LoadError::Misplaced(17));
    assert_eq!(refusal(&RESP2.replacen("mug-2", "mu\ng-2", 1)), LoadError::BadLine(18));
    assert_eq!(refusal(&RESP2.replacen("mug-2\"", "mug-2\"\n--More--", 1)), LoadError::BadLine(19));
    assert_eq!(refusal(&JSON.replacen("mug-2", "mu\ng-2", 1)), LoadError::BadJson(2));
    assert_eq!(refusal(&JSON[..500]), LoadError::Unfinished);
    assert_eq!(refusal(&JSON.replace("mug-2", "\u{fffd}")), LoadError::CorruptedJson);
    assert_eq!(refusal(&JSON.replace(",2]", ",9223372036854776000]")), LoadError::Rounded);

    assert_eq!(refusal(&JSON.replace("added\":13", "added\":1")), LoadError::Inconsistent);
    assert_eq!(refusal(&format!("{RESP2}{RESP3}")), LoadError::SeveralStreams);
    assert_eq!(refusal("length\n11\nradix-tree-keys\n1\n"), LoadError::RawOutput);
    assert_eq!(refusal(&RESP2[40..]), LoadError::NoReply);
    assert_eq!(refusal(""), LoadError::NoReply);
}

#[test]
fn input_past_the_limits_is_refused() {
    assert_eq!(refusal(&" ".repeat(REPLY_BYTES + 1)), LoadError::TooLarge);
    assert_eq!(refusal(&format!("1) \"length\"\n2) {}", "1) ".repeat(99_999))), LoadError::TooDeep);
    assert_eq!(refusal(&format!("{{\"length\":{}", "[".repeat(99_999))), LoadError::TooDeep);
}

#[test]
fn a_reply_with_a_line_missing_never_loads_as_something_else() {
    let clean = load(RESP2).unwrap().history;
    let lines: Vec<_> = RESP2.lines().collect();
    for gone in 0..lines.len() {
        let text = [&lines[..gone], &lines[gone + 1..]].concat().join("\n");
        assert!(load(&text).map_or(true, |loaded| loaded.history == clean), "line {gone}");
    }
}

#[test]
fn no_damage_panics() {
    let mut random = fastrand::Rng::with_seed(1);
    let pieces =
        ["1) ", "1# ", "=>", "\n", "\"", "-", "0", "9", "é", "[", "{", "18446744073709551615", ""];
    let mut loaded = 0;
    for form in [RESP2, RESP3, JSON, CAPTURE, SEPARATE].repeat(150) {
        let mut text: Vec<_> = form.chars().map(String::from).collect();
        for _ in 0..random.u32(1..4) {
            let at = random.usize(..text.len());
            text[at] = pieces[random.usize(..pieces.len())].into();
        }
        loaded += u32::from(load(&text.concat()).is_ok());
    }
    assert!(loaded > 0);
}

/// A consumer that has finished its work has no record to show when it was active.
#[test]
fn a_consumer_that_owns_nothing_keeps_its_active_time() {
    for rest in ["XACK s g 0-1", "XNACK s g FAIL IDS 1 0-1", "XACKDEL s g IDS 1 0-1"] {
        let mut playground = Playground::default();
        let script = format!(
            "XADD s 0-1 f v\nXGROUP CREATE s g 0\nXREADGROUP GROUP g c STREAMS s >\n{rest}
            :advance 5s\nXREADGROUP GROUP g c STREAMS s >\nXINFO STREAM s FULL COUNT 0"
        );
        playground.run_script(&script, &"main".into()).unwrap();
        let loaded = load(&playground.last_step().unwrap().text()).unwrap();
        assert_eq!(
            reply(&loaded, "XINFO CONSUMERS stream g"),
            r#"[["name", "c", "pending", :0, "idle", :0, "inactive", :5000]]"#
        );
    }
}

#[test]
fn an_export_ranks_released_entries_as_a_claim_takes_them() {
    let mut playground = Playground::default();
    let script = "XADD s 1 f v\nXADD s 2 f v\nXGROUP CREATE s g 0\nXNACK s g FAIL IDS 2 2 1 FORCE";
    playground.run_script(script, &"main".into()).unwrap();
    let exported = rebuild::shell_script(playground.server()).unwrap();
    assert!(exported.contains("\nXNACK s g FAIL IDS 2 2-0 1-0 RETRYCOUNT 0 FORCE\n"), "{exported}");
}

//! States go from a real Redis to the engine, and from the engine to a real Redis.

use std::path::Path;
use std::process::{Command, Output};

use pelscope::Playground;
use pelscope::rebuild::{self, LoadError, LoadOptions};
use pelscope_conformance::engine::{Run, final_state, peek};
use pelscope_conformance::generate::episode_on;
use pelscope_conformance::live::Redis;
use pelscope_conformance::{START, Script, Wire, Word};
use pelscope_redis::{Capability, Id, Release, cli};

fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("EPISODES").map_or(usual, |count| count.parse().unwrap())
}

fn words(before: &str, name: &[u8], after: &str) -> Vec<Word> {
    cli::split(format!("{before} {} {after}", cli::quote(name)).as_bytes())
        .map(|words| words.iter().map(Word::from).collect())
        .unwrap()
}

fn full(key: &[u8]) -> Vec<Word> {
    words("XINFO STREAM", key, "FULL COUNT 0")
}

/// What no reply carries enough to rebuild.
const NOT_CARRIED: [&str; 6] = [
    "radix-tree-keys",
    "radix-tree-nodes",
    "pids-tracked",
    "iids-tracked",
    "iids-added",
    "iids-duplicates",
];

fn without(names: &[&str], wire: &Wire) -> Wire {
    // A delivery count that has overflowed is rebuilt as the largest one.
    if wire.to_string().starts_with(":-92233720368547") {
        return Wire::parse(format!(":{}\r\n", i64::MAX).as_bytes());
    }
    let Wire::Nest(kind, items) = wire else { return wire.clone() };
    let follows_name =
        |at: usize| at > 0 && names.iter().any(|n| n.as_bytes() == items[at - 1].bytes());
    let kept = (0..items.len()).filter(|&at| !follows_name(at));
    Wire::Nest(*kind, kept.map(|at| without(names, &items[at])).collect())
}

/// Whether XSETID has put the last ID below a pending one, which no stream reaches by itself.
fn was_rewound(info: &Wire) -> bool {
    let id = |wire: &Wire| Id::from_printed(str::from_utf8(wire.bytes()).unwrap());
    let groups = info.field("groups").unwrap().items();
    let mut pending = groups.iter().flat_map(|group| group.field("pending").unwrap().items());
    pending.any(|row| id(&row.items()[0]) > id(info.field("last-generated-id").unwrap()))
}

/// What the real redis-cli prints, after the clipboard has made text of it.
fn printed(redis: &Redis, flags: &str, command: &[Word]) -> String {
    let output = (Command::new("redis-cli").arg("-s").arg(redis.socket()))
        .args(flags.split(' '))
        .arg("--quoted-input")
        .args(command.iter().map(|word| cli::quote(word)))
        .output();
    String::from_utf8_lossy(&output.unwrap().stdout).into_owned()
}

#[test]
fn a_loaded_stream_is_the_real_one() {
    Release::ALL.into_iter().for_each(check_loads);
}

fn check_loads(release: Release) {
    let (mut redis, mut loads) = (Redis::of(release), 0);
    for seed in seeds(40) {
        let script = episode_on(release, seed);
        redis.play(&script, &Run::of(&script).stops);
        for key in redis.ask(&["KEYS", "*"]).items().iter().map(Wire::bytes) {
            let real = redis.ask(&full(key));
            if real.is_error() || was_rewound(&real) {
                continue;
            }
            let flags =
                ["--no-raw", "--no-raw -3", "--json", "--json -2", "--quoted-json"][loads % 5];
            let line =
                format!("$ redis-cli {flags} XINFO STREAM {} FULL COUNT 0\n", cli::quote(key));
            let text = line
                + &printed(&redis, flags, &full(key))
                + &printed(&redis, flags, &["TIME".into()])
                + &printed(&redis, "--no-raw", &["INFO".into(), "server".into()]);
            loads += 1;
            let loaded =
                match rebuild::load(&text, &LoadOptions::default(), &rebuild::catalogue("en")) {
                    Err(LoadError::CorruptedJson) if text.contains('\u{fffd}') => continue,
                    // redis-cli does not escape a quote in this form, so that it is not JSON.
                    Err(LoadError::BadJson(_))
                        if flags == "--quoted-json" && text.contains(r#"\\""#) =>
                    {
                        continue;
                    }
                    loaded => {
                        loaded.unwrap_or_else(|error| panic!("seed {seed}: {error:?}\n{text}"))
                    }
                };
            assert_eq!(loaded.server, release);
            let server = Playground::restore(&loaded.history).unwrap().server().clone();
            assert_eq!(peek(&server, &["TIME".into()]), redis.ask(&["TIME"]));
            // When 0-1 and every entry have owners, no ID is left to make a consumer active with.
            let is_inexact = loaded.notes.iter().any(|note| note.contains("rebuilt exactly"));
            let mut ignored = NOT_CARRIED.to_vec();
            ignored.extend((is_inexact && text.contains("\"0-1\"")).then_some("active-time"));
            let [ours, real] = [peek(&server, &full(key)), real].map(|it| without(&ignored, &it));
            assert_eq!(ours.to_string(), real.to_string(), "{release:?} seed {seed}");
        }
    }
    assert!(loads > 20);
}

fn run_export(script: &Script, socket: &Path) -> Output {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(
        folder.path().join("export.sh"),
        rebuild::shell_script(&final_state(script)).unwrap(),
    )
    .unwrap();
    let output =
        Command::new("sh").current_dir(&folder).args(["export.sh", "-s"]).arg(socket).output();
    assert_eq!(folder.path().read_dir().unwrap().count(), 1, "data ran as shell");
    output.unwrap()
}

/// Runs the export on an empty Redis, and compares every key with the engine's.
fn check_export(redis: &mut Redis, script: &Script, label: &str) {
    let server = final_state(script);
    redis.play(&Script { start: server.now(), ..Script::default() }, &[]);
    let output = run_export(script, &redis.socket());
    assert!(output.status.success(), "{label}: {output:?}");

    let keys = peek(&server, &["KEYS".into(), "*".into()]);
    assert_eq!(redis.ask(&["KEYS", "*"]).items().len(), keys.items().len());
    for key in keys.items().iter().map(Wire::bytes) {
        let info = peek(&server, &full(key));
        let mut looks = vec![words("GET", key, ""), full(key)];
        for group in info.field("groups").map_or(&[][..], Wire::items) {
            let name = group.field("name").unwrap().bytes();
            let claim = words("XREADGROUP GROUP", name, "c CLAIM 0");
            if script.release.has(Capability::ClaimRead) {
                looks.push([claim, words("STREAMS", key, ">")].concat());
            }
        }
        if info.is_error() || !was_rewound(&info) {
            let ignored = [&NOT_CARRIED[..], &["seen-time", "active-time"]].concat();
            for look in looks {
                let [ours, real] =
                    [peek(&server, &look), redis.ask(&look)].map(|it| without(&ignored, &it));
                assert_eq!(ours.to_string(), real.to_string(), "{label}");
            }
        }
    }
}

#[test]
fn an_exported_script_rebuilds_the_state_and_its_claim_order() {
    for release in Release::ALL {
        let mut redis = Redis::of(release);
        for seed in seeds(40) {
            check_export(
                &mut redis,
                &episode_on(release, seed),
                &format!("{release:?} seed {seed}"),
            );
        }
    }
}

#[test]
fn exported_values_are_only_data() {
    let script = r#"XADD "$(touch a)@COMMANDS@" 1 "`touch b`" "\nEND\ntouch c\n" "'; touch d; '" "@KEYS@\\"
        SET END "(error)" EX 50"#;
    let mut redis = Redis::start();
    check_export(&mut redis, &Script::parse(script), "shell syntax");
    assert_eq!(redis.ask(&["TTL", "END"]).to_string(), ":50");
}

#[test]
fn an_export_keeps_idle_times_on_a_server_with_another_clock() {
    let script =
        "XADD s 1 f v\nXGROUP CREATE s g 0\nXREADGROUP GROUP g al STREAMS s >\n:advance 90s";
    let mut redis = Redis::start();
    redis.set_time(START + 1_000_000_000);
    assert!(run_export(&Script::parse(script), &redis.socket()).status.success());
    let pending = redis.ask(&["XPENDING", "s", "g", "-", "+", "9"]);
    assert_eq!(pending.to_string(), r#"[["1-0", "al", :90000, :1]]"#);
}

//! What holds for every generated script, with no Redis to ask. `EPISODES` sets how many are tried.

mod picture;

use std::panic::{AssertUnwindSafe, catch_unwind};

use pelscope_conformance::engine::{answers, apply};
use pelscope_conformance::generate::episode_on;
use pelscope_conformance::shrink::shrink;
use pelscope_conformance::{Input, Script, Wire, first_client};
use pelscope_redis::commands::Reading;
use pelscope_redis::{Event, Outcome, Release, Reply, Server, cli};
use picture::{Picture, dump};

struct Step<'a> {
    input: &'a Input,
    before: &'a Server,
    after: &'a Server,
    outcome: &'a Outcome,
}

/// Every other one is for the default server, and the rest take the servers in turn.
fn episodes(usual: u64) -> impl Iterator<Item = Script> {
    let count = std::env::var("EPISODES").map_or(usual, |count| count.parse().unwrap());
    (0..count).map(|seed| match seed % 2 {
        0 => episode_on(Release::default(), seed),
        _ => episode_on(Release::ALL[seed as usize / 2 % Release::ALL.len()], seed),
    })
}

/// Fails with a shrunk script if the engine or `check` panics at any step.
fn for_each_step(scripts: impl Iterator<Item = Script>, check: impl Fn(Step)) {
    let fails = |script: &Script| {
        let mut server = script.empty_server();
        let failed = script.inputs.iter().position(|input| {
            let step = || {
                let before = server.clone();
                let outcome = apply(&mut server, input);
                check(Step { input, before: &before, after: &server, outcome: &outcome });
            };
            catch_unwind(AssertUnwindSafe(step)).is_err()
        });
        failed.map(|index| index + 1)
    };
    for script in scripts {
        assert!(
            fails(&script).is_none(),
            "the last panic above is from:\n{}",
            shrink(script, fails)
        );
    }
}

#[test]
fn group_and_consumer_pels_agree() {
    for_each_step(episodes(20), |step| drop(Picture::of(step.after)));
}

#[test]
fn events_account_for_the_whole_change() {
    for_each_step(episodes(48), |step| {
        let mut picture = Picture::of(step.before);
        step.outcome.events.iter().for_each(|event| picture.apply(event));
        assert_eq!(picture, Picture::of(step.after));
    });
}

#[test]
fn an_error_changes_nothing_and_says_why() {
    for_each_step(episodes(60), |step| {
        let Some(reply) = &step.outcome.reply else { return };
        if reply.encode(step.outcome.protocol).starts_with(b"-") {
            // As in Redis, an idempotent XADD to a stream that is full leaves its producer behind.
            let is_full = reply.text(step.outcome.protocol).contains("exhausted");
            assert!(is_full || dump(step.before) == dump(step.after));
            assert!(is_full || Picture::of(step.before) == Picture::of(step.after));
            assert!(step.outcome.woken.is_empty());
            assert!(step.outcome.events.iter().any(|it| matches!(it, Event::Rejected { .. })));
        }
    });
}

#[test]
fn the_specification_describes_each_command_that_a_handler_accepts() {
    for_each_step(episodes(60), |step| {
        let Input::Command { words, .. } = step.input else { return };
        let words: Vec<_> = words.iter().map(Vec::as_slice).collect();
        let has_run = |reply: &Reply| !reply.is_error() && *reply != Reply::Status("QUEUED");
        if step.outcome.reply.as_ref().is_some_and(has_run) {
            let (reading, release) = (Reading::of(&words).unwrap(), step.after.release());
            // The first two ignore surplus words, and the third may go without a subcommand.
            assert!(
                reading.fits() || ["QUIT", "XPENDING", "COMMAND"].contains(&reading.command.name)
            );
            assert!(reading.keywords().all(|(_, keyword)| release.meets(keyword.needs)));
        }
    });
}

#[test]
fn no_command_panics_and_every_reply_can_be_printed() {
    // Splicing commands, and moving the clock to its end, goes beyond what Redis can be asked.
    let mut random = fastrand::Rng::with_seed(1);
    let scripts = episodes(200).map(|mut script| {
        let words: Vec<_> = script.commands().flatten().cloned().collect();
        for input in &mut script.inputs {
            match input {
                Input::Command { words: own, .. } if random.u32(..4) == 0 => {
                    own.truncate(random.usize(1..=own.len()));
                    let from = random.usize(..words.len());
                    own.extend(words[from..].iter().take(random.usize(..8)).cloned());
                }
                Input::Advance(ms) if random.u32(..50) == 0 => *ms = u64::MAX >> random.u32(..24),
                _ => {}
            }
        }
        script
    });
    for_each_step(scripts, |step| {
        for answer in answers(step.input, step.outcome) {
            Wire::parse(&answer.wire);
        }
        let reply = step.outcome.reply.as_ref();
        // INFO is the one command that may print nothing.
        let has_text = |reply: &Reply| !reply.text(step.outcome.protocol).is_empty();
        assert!(reply.is_none_or(|reply| has_text(reply) || matches!(reply, Reply::Verbatim(_))));
    });
}

#[test]
fn no_line_panics_and_quoting_loses_nothing() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut server = Server::new(0);
    let alphabet = b"\"\"''\\\\  xXn0aF#\0\r\n\t\xff\xe6\x97\xa5";
    for _ in 0..20_000 {
        let length = random.usize(..12);
        let line: Vec<u8> = (0..length).map(|_| *random.choice(alphabet).unwrap()).collect();
        let quoted = cli::split(cli::quote(&line).as_bytes()).unwrap();
        assert_eq!(quoted.iter().collect::<Vec<_>>(), [&line]);
        if let Ok(words) = cli::split(&line) {
            let words = words.iter().map(<[u8]>::to_vec).collect();
            apply(&mut server, &Input::Command { client: first_client(), words });
        }
    }
}

#[test]
fn most_generated_commands_succeed() {
    let runs = episodes(60).map(|script| pelscope_conformance::engine::Run::of(&script));
    let replies: Vec<_> = runs.flat_map(|run| run.answers).flatten().collect();
    let errors = replies.iter().filter(|answer| answer.wire.starts_with(b"-")).count();
    assert!(errors * 3 < replies.len(), "{errors} errors in {} replies", replies.len());
}

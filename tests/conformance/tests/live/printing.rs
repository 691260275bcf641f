//! The real redis-cli reads our quoting as we do, and prints what `Frame::text` prints.

use std::io::{Seek, Write};
use std::process::Command;

use pelscope_conformance::generate::episode;
use pelscope_conformance::live::Redis;
use pelscope_conformance::transcript::assert_same;
use pelscope_conformance::{Input, START, Script, Word, first_client, is};
use pelscope_redis::Frame;

fn compare_printing(protocol: &str) {
    let mut redis = Redis::start();
    let command = |words: &[Word]| Input::Command { client: first_client(), words: words.to_vec() };
    for seed in 0..25 {
        // One client on a still clock; HELLO would give a new client ID in each run.
        let usable = |words: &&[Word]| {
            !is(words, 0, "HELLO") && !(0..words.len()).any(|at| is(words, at, "BLOCK"))
        };
        let mut inputs = vec![command(&["HELLO".into(), protocol.into()])];
        inputs.extend(episode(seed).commands().filter(usable).map(command));
        let mut script = Script { start: START, inputs };
        let replies = redis.play(&script, &[]);
        let text = |wire: &[u8]| Frame::parse(wire).unwrap().text() + "\n";
        let ours: String = replies[1..].iter().map(|answers| text(&answers[0].wire)).collect();

        let mut typed = tempfile::tempfile().unwrap();
        for input in script.inputs.drain(..).skip(1) {
            writeln!(typed, "{input}").unwrap();
        }
        typed.rewind().unwrap();
        redis.play(&script, &[]);
        let printed = (Command::new("redis-cli").arg("-s").arg(redis.socket()))
            .args(["--no-raw", &format!("-{protocol}")])
            .stdin(typed)
            .output()
            .unwrap();
        assert_same(&format!("seed {seed}"), &String::from_utf8_lossy(&printed.stdout), &ours);
    }
}

#[test]
fn resp2_prints_as_in_redis_cli() {
    compare_printing("2");
}

#[test]
fn resp3_prints_as_in_redis_cli() {
    compare_printing("3");
}

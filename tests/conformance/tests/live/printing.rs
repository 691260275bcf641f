//! The real redis-cli reads our quoting as we do, and prints what `cli::Printer` prints.

use std::io::{Seek, Write};
use std::process::Command;

use pelscope_conformance::generate::episode;
use pelscope_conformance::live::Redis;
use pelscope_conformance::transcript::assert_same;
use pelscope_conformance::{Input, Script, Wire, Word, first_client, is};
use pelscope_redis::{Token, cli::Printer};

fn print(reply: &Wire, printer: &mut Printer) {
    printer.print(match reply {
        Wire::Line(line) => match line[0] {
            b'+' => Token::Status(reply.bytes()),
            b'-' => Token::Error(reply.bytes()),
            b':' => Token::Integer(str::from_utf8(reply.bytes()).unwrap().parse().unwrap()),
            kind => Token::Nil { is_array: kind == b'*' },
        },
        Wire::Blob(_, bytes) => Token::Bulk(bytes),
        Wire::Nest(b'%', items) => Token::Map(items.len() / 2),
        Wire::Nest(_, items) => Token::Array(items.len()),
    });
    reply.items().iter().for_each(|item| print(item, printer));
}

fn text(wire: &[u8]) -> String {
    let mut printer = Printer::default();
    print(&Wire::parse(wire), &mut printer);
    printer.finish() + "\n"
}

fn compare_printing(protocol: &str) {
    let mut redis = Redis::start();
    let command = |words: &[Word]| Input::Command { client: first_client(), words: words.to_vec() };
    for seed in 0..25 {
        // One client on a still clock. These commands differ from run to run, or redis-cli acts on them.
        let unusable = ["HELLO", "CLIENT", "INFO", "COMMAND", "SELECT", "QUIT"];
        let usable = |words: &&[Word]| {
            !unusable.iter().any(|name| is(words, 0, name))
                && !(0..words.len()).any(|at| is(words, at, "BLOCK"))
        };
        let mut inputs = vec![command(&["HELLO".into(), protocol.into()])];
        inputs.extend(episode(seed).commands().filter(usable).map(command));
        let mut script = Script { inputs, ..Script::default() };
        let replies = redis.play(&script, &[]);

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

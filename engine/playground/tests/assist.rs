//! Hints, completion and help.

use pelscope::Playground;
use pelscope::assist::{assist, help};
use pelscope::catalogue::Catalogue;
use pelscope::redis::commands::COMMANDS;

fn shop() -> Playground {
    let mut playground = Playground::default();
    let script = "XADD orders 1-0 item mug\nXADD orders 2-0 item pen\nXADD orders 30-0 item hat
        XADD \"old orders\" 1-0 item mug\nXGROUP CREATE orders billing 0\nXGROUP CREATE orders audit 0
        XREADGROUP GROUP billing alice COUNT 2 STREAMS orders >";
    playground.run_script(script, &"main".into()).unwrap();
    playground
}

#[test]
fn completes_commands_options_and_live_names() {
    let playground = shop();
    for (line, expected) in [
        ("xa", "XADD XACK XACKDEL XAUTOCLAIM"),
        (":a", ":advance"),
        ("help xn", "XNACK"),
        ("XGROUP cr", "CREATE CREATECONSUMER"),
        ("XLEN ", "\"old orders\" orders"),
        ("XNACK orders ", "audit billing"),
        ("XNACK orders billing ", "SILENT FAIL FATAL"),
        ("XNACK orders billing FAIL IDS 1 ", "1-0 2-0"),
        ("XNACK orders billing FAIL IDS 1 1-0 ", "1-0 2-0 RETRYCOUNT FORCE"),
        ("XDEL orders 3", "30-0"),
        ("XREADGROUP GROUP billing ", "alice"),
        ("XREADGROUP GROUP billing alice NOACK COUNT 1 S", "STREAMS"),
        ("XREADGROUP GROUP billing alice STREAMS orders >", ">"),
        ("CONFIG GET stream-i", "stream-idmp-duration stream-idmp-maxsize"),
        ("XLEN orders ", ""),
        ("XADD orders * \"an open ", ""),
    ] {
        assert_eq!(assist(playground.server(), line).candidates.join(" "), expected, "{line}");
    }
}

#[test]
fn hints_what_is_still_to_come() {
    let playground = shop();
    for (line, expected) in [
        ("xack", "key group id [id ...]"),
        ("XACK orders billing 1-0 2-0 ", "[id ...]"),
        ("XNACK orders billing SILENT ", "IDS numids id [id ...] [RETRYCOUNT count] [FORCE]"),
        ("XRANGE orders - + COUNT ", "count"),
        ("XREAD STREAMS a b 0 ", "[id ...]"),
        ("XGROUP DESTROY ", "key group"),
        ("XLEN orders surplus", ""),
        ("NOPE ", ""),
    ] {
        assert_eq!(assist(playground.server(), line).hint, expected, "{line}");
    }
}

#[test]
fn help_has_the_syntax_the_version_and_an_example_that_redis_accepts() {
    for command in COMMANDS {
        let topic: Vec<_> = command.name.split(' ').map(str::as_bytes).collect();
        let (text, example) = (
            help(&topic, Default::default(), &Catalogue::english()),
            format!("{} {}", command.name, command.example),
        );
        assert!(
            text.starts_with(command.name) && text.contains(&format!("Redis {}.", command.since)),
            "{text}"
        );
        assert!(text.ends_with(example.trim_end()), "{text}");

        let mut playground = shop();
        playground.run(&"main".into(), &example).unwrap();
        let reply = playground.last_step().unwrap().text();
        let needs_other_state = reply.contains("BUSYGROUP") || reply.contains("without MULTI");
        assert!(!reply.starts_with("(error)") || needs_other_state, "{example}: {reply}");
    }
}

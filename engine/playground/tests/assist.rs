//! Hints, completion and help.

use pelscope::Playground;
use pelscope::assist::{assist, help};
use pelscope::catalogue::Catalogue;
use pelscope::redis::commands::COMMANDS;
use pelscope::redis::{Release, Server};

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

/// Every word of every hint, candidate and help text that a server offers.
fn offered_words(release: Release) -> Vec<String> {
    let (server, catalogue) = (Server::of_release(release, 0), Catalogue::english());
    let mut text = help(&[], release, &catalogue).lines().next().unwrap().to_string();
    for command in COMMANDS {
        let example = format!("{} {}", command.name, command.example);
        let stems = example.match_indices(' ').map(|(at, _)| &example[..=at]);
        for offered in stems.chain(["X"]).map(|stem| assist(&server, stem)) {
            text += &format!(" {} {} ", offered.hint, offered.candidates.join(" "));
        }
        if release.meets(command.needs) {
            let topic: Vec<_> = command.name.split(' ').map(str::as_bytes).collect();
            text += &help(&topic, release, &catalogue);
        }
    }
    text.split(|letter: char| !letter.is_ascii_uppercase()).map(String::from).collect()
}

#[test]
fn offers_only_what_the_server_has() {
    let newer = "SETINFO XACKDEL XDELEX DELREF ACKED CLAIM IDMP IDMPAUTO XCFGSET XNACK MAXCOUNT";
    let newer: Vec<_> = newer.split(' ').collect();
    for (release, has, newest) in [
        (Release::Redis70, 0, "$"),
        (Release::Redis72, 1, "$"),
        (Release::Redis74, 1, "$ +"),
        (Release::Valkey91, 1, "$ +"),
        (Release::Redis86, 9, "$ +"),
        (Release::Redis88, 10, "$ +"),
    ] {
        let words = offered_words(release);
        let offered = newer.iter().copied().filter(|word| words.iter().any(|it| it == word));
        assert_eq!(offered.collect::<Vec<_>>(), newer[..has], "{}", release.title());
        let ids = assist(&Server::of_release(release, 0), "XREAD STREAMS s ").candidates;
        assert_eq!(ids.join(" "), newest, "{}", release.title());
    }
}

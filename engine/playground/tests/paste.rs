//! What a paste does beyond its lines: see `paste_forms.rs` for those.

use pelscope::Playground;
use pelscope::paste::{Notice, PasteReport};
use pelscope::script::command_line;

fn paste(playground: &mut Playground, text: &str) -> PasteReport {
    playground.run_script(text, &"main".into()).unwrap()
}

fn pasted(text: &str) -> (Playground, Vec<Notice>) {
    let mut playground = Playground::default();
    let notices = paste(&mut playground, text).notices;
    (playground, notices)
}

const READ: &str = "
    XADD s * n 1
    XADD s * n 2
    XGROUP CREATE s g 0
    XREADGROUP GROUP g alice STREAMS s >";

/// Its values and its key would all be rewritten if it were read as a paste.
const STORED: &str = r##":pelscope 1
:start 1600000000000
"XADD" "“s”" "*" "#" "\\*" "&gt;" "\\"
"XREAD" "BLOCK" "0" "STREAMS" "“s”" "$"
:advance 1m
:client "b"
"XLEN" "“s”"
"##;

#[test]
fn an_id_that_is_not_here_is_explained_and_the_pending_ones_are_offered() {
    for command in [
        "XACK s g 1526569498055-0",
        "XNACK s g FAIL IDS 1 1526569498055-0",
        "XACKDEL s g IDS 1 1526569498055-0",
        "XCLAIM s g bob 0 1526569498055-0",
    ] {
        let (playground, _) = pasted(&format!("{READ}\n{command}"));
        let notes = playground.last_step().unwrap().notes();
        assert!(notes[0].warning && notes[0].text.contains("1526569498055-0"), "{notes:?}");
        let offered: Vec<_> = notes[0].suggestions.iter().map(|it| it.script.clone()).collect();
        let ours = ["1710000000000-0", "1710000000000-1"];
        assert_eq!(offered, ours.map(|id| command.replace("1526569498055-0", id)));
    }
}

#[test]
fn a_group_that_skips_existing_entries_says_so() {
    let (playground, _) = pasted("XADD s * n 1\nXGROUP CREATE s g '$'");
    let notes = playground.last_step().unwrap().notes();
    assert_eq!(notes[0].suggestions[0].script, "XGROUP SETID s g 0");
}

#[test]
fn run_forgives_nothing() {
    let mut playground = Playground::default();
    let mut run = |line| {
        playground.run(&"main".into(), line).unwrap();
        playground.last_step().unwrap().text()
    };
    for line in ["> XLEN s", "redis-cli XLEN s", "XLEN\u{a0}s", "# note", ":advance 1s"] {
        assert!(run(line).starts_with("(error) ERR unknown command"), "{line}");
    }
    assert!(run(r"XADD s \* f v").starts_with("(error) ERR Invalid stream ID"));
    run("XADD s 2-0 a 1 # note");
    assert!(run("XRANGE s - +").ends_with("3) \"#\"\n      4) \"note\""));
}

#[test]
fn a_typed_line_with_bad_quoting_gets_the_answer_of_redis_cli() {
    let (playground, notices) = pasted("XADD s * f \"open");
    assert_eq!(playground.last_step().unwrap().text(), "Invalid argument(s)");
    assert!(notices[0].failed);
}

#[test]
fn a_stored_history_is_replayed_exactly_however_it_was_saved() {
    let crlf = STORED.replace('\n', "\r\n");
    for text in
        [STORED, STORED.trim_end(), &crlf, &format!("\u{feff}{crlf}\r\n"), &format!("\n {STORED}")]
    {
        let (playground, notices) = pasted(text);
        assert_eq!(
            (playground.save(), notices),
            (Playground::restore(STORED).unwrap().save(), vec![]),
            "{text:?}"
        );
    }
}

#[test]
fn a_stored_history_after_other_steps_warns_of_its_clock() {
    let (mut playground, _) = pasted("PING");
    let notices = paste(&mut playground, STORED).notices;
    assert_eq!(playground.len(), 5);
    assert!(notices[0].note.warning && notices[0].note.text.contains("clock"));
}

#[test]
fn a_damaged_history_names_its_line_and_runs_nothing() {
    for (text, line, cause) in [
        (STORED.trim_end().trim_end_matches('"').to_owned(), 7, "quote"),
        (format!("\n\n{}", STORED.replace("1m", "1")), 7, ":advance"),
        (STORED.replace(":start 1600000000000\n", ""), 2, ":start"),
        (STORED.replace(":pelscope 1", ":pelscope 3"), 1, "newer"),
    ] {
        let (playground, notices) = pasted(&text);
        assert_eq!(playground.save(), Playground::default().save());
        let [Notice { line: named, failed: true, note }] = &notices[..] else { panic!("{text}") };
        assert!(*named == line && note.text.contains(cause), "{named}: {}", note.text);
    }
}

#[test]
fn utf_16_is_named_and_not_run() {
    let (playground, notices) = pasted("X\0L\0E\0N\0 \0s\0");
    assert!(playground.is_empty() && notices[0].failed && notices[0].note.text.contains("UTF-8"));
}

#[test]
fn a_long_paste_gets_a_short_report_that_counts_every_failure() {
    let (playground, notices) = pasted(&"XLEN s # count\n:advance x\n".repeat(1000));
    assert_eq!((playground.len(), notices.len()), (1000, 12));
    assert_eq!((notices[11].line, &*notices[11].note.text), (22, "990 more lines were not run."));
}

#[test]
fn the_report_names_the_client_that_a_script_ends_on() {
    assert_eq!(paste(&mut Playground::default(), ":client b\nPING").client, "b");
}

#[test]
fn a_command_that_is_shown_means_the_same_when_it_is_pasted() {
    for word in ["//", "#", "\\", "\\*", "&gt;", "“a”", "$id", "<id>", "\u{a0}", "\x1b[0m", ""]
    {
        let line = command_line(["XADD", "s", "1", word, "v", "f", word].map(str::as_bytes));
        let (mut playground, notices) = pasted(&format!("{line}\nPING"));
        assert_eq!(playground.step(0).unwrap().action().line(), line);
        assert_eq!(notices, [], "{line}");
    }
}

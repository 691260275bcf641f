//! Seeking, branching and saving.

use pelscope::limits::{CLOCK_MS, Limit};
use pelscope::script::ScriptError;
use pelscope::view::Window;
use pelscope::{Playground, RestoreError};

fn after(script: &str) -> Playground {
    let mut playground = Playground::default();
    playground.run_script(script, &"main".into()).unwrap();
    playground
}

fn run(playground: &mut Playground, line: &str) -> String {
    playground.run(&"main".into(), line).unwrap();
    playground.last_step().unwrap().text()
}

fn set_aside(playground: &Playground) -> Vec<(u32, u32)> {
    playground.overview().set_aside.iter().map(|branch| (branch.at, branch.steps)).collect()
}

/// All that can be seen of the stream `s`.
fn picture(playground: &Playground) -> String {
    let info = run(&mut playground.fork(), "XINFO STREAM s FULL COUNT 3");
    let rows = playground.rows(b"s", Window { offset: 0, limit: 5 });
    format!("{info} {:?} {rows:?} {:?}", playground.stream(b"s"), playground.transitions())
}

#[test]
fn any_position_looks_as_it_first_did() {
    let mut playground = after("XGROUP CREATE s g 0 MKSTREAM");
    let mut seen = Vec::new();
    for n in 1..=12_000u64 {
        let id = n * 7919 % (n / 2 + 1);
        let line = match n % 6 {
            0 | 1 => format!("XADD s {} n {n}", n / 2),
            2 => "XREADGROUP GROUP g c COUNT 2 STREAMS s >".into(),
            3 => format!("XNACK s g FAIL IDS 1 {id}"),
            4 => format!("XACKDEL s g IDS 1 {id}"),
            _ => "XREADGROUP GROUP g d COUNT 1 CLAIM 5 STREAMS s >".into(),
        };
        let text = run(&mut playground, &line);
        if n % 499 == 0 {
            seen.push((playground.position(), text, picture(&playground)));
            playground.advance(3).unwrap();
        }
    }
    for visit in 0..seen.len() {
        let (position, text, expected) = &seen[visit * 7 % seen.len()];
        playground.seek(*position);
        assert_eq!(picture(&playground), *expected);
        assert_eq!(playground.last_step().unwrap().text(), *text);
    }
}

#[test]
fn running_from_the_past_sets_the_later_steps_aside() {
    let mut playground = after("XADD s 1 n 1\nXADD s 2 n 2\nXADD s 3 n 3");
    let whole = playground.save();
    playground.seek(1);
    assert_eq!(run(&mut playground, "XLEN s"), "(integer) 1");
    assert_eq!((playground.len(), set_aside(&playground)), (2, vec![(1, 2)]));

    assert!(playground.bring_back(0));
    assert_eq!((playground.save(), playground.position()), (whole, 3));
    assert_eq!(set_aside(&playground), [(1, 1)]);
}

#[test]
fn a_reset_can_be_undone_and_is_not_saved() {
    let mut playground = after("XADD secret 1 n 1\n:advance 1s\nPING");
    playground.seek(2);
    playground.reset();
    assert_eq!(playground.save(), ":pelscope 2\n:start 1710000000000\n:server redis-8.8\n");
    assert!(playground.undo());
    assert_eq!((playground.position(), playground.len()), (2, 3));
    assert!(playground.undo() && playground.undo() && !playground.undo());
}

#[test]
fn keeping_a_fork_sets_nothing_aside() {
    let mut playground = after("XADD s 1 n 1");
    let mut fork = playground.fork();
    run(&mut fork, "XDEL s 1");
    playground.adopt(&fork);
    assert_eq!((playground.save(), set_aside(&playground)), (fork.save(), vec![]));
}

#[test]
fn ticks_merge_until_something_happens() {
    let mut playground = after("XREAD BLOCK 250 STREAMS s $");
    (0..6).for_each(|_| playground.tick(100).unwrap());
    let saved = playground.save();
    assert!(saved.ends_with(":advance 300ms\n:advance 300ms\n"), "{saved}");
    assert_eq!(playground.step(1).unwrap().outcome().woken.len(), 1);
    assert_eq!(playground.server().now(), 1_710_000_000_600);
}

#[test]
fn a_script_that_passes_a_limit_leaves_no_trace() {
    let mut playground = after("XADD s 1 n 1\nXADD s 2 n 2");
    playground.seek(1);
    let before = (playground.overview(), playground.save(), picture(&playground));
    let refused = playground.run_script("DEL s\n:advance 99999999999999999999999d", &"main".into());
    assert_eq!(refused, Err(Limit::Clock));
    assert_eq!((playground.overview(), playground.save(), picture(&playground)), before);
    assert_eq!(Playground::new(CLOCK_MS).unwrap().advance(1), Err(Limit::Clock));
}

#[test]
fn every_kind_of_step_is_stored() {
    let mut playground = Playground::new(5).unwrap();
    playground.run(&"a b".into(), r#"XADD s * "\xff\n" '#'"#).unwrap();
    playground.run(&"a b".into(), "XADD 'open").unwrap();
    playground.run(&"main".into(), ":advance 1s").unwrap();
    playground.advance(60_000).unwrap();
    playground.disconnect(&"a b".into()).unwrap();
    let stored = r##":pelscope 2
:start 5
:server redis-8.8
:client "a b"
XADD s * "\xff\n" "#"
:unsent "XADD 'open"
:client main
":advance" 1s
:advance 1m
:disconnect "a b"
"##;
    let format_1 = r##":pelscope 1
:start 5
:client "a b"
"XADD" "s" "*" "\xff\n" "#"
:unsent "XADD 'open"
:client "main"
":advance" "1s"
:advance 1m
:disconnect "a b"
"##;
    assert_eq!(playground.save(), stored);
    let all = Window { offset: 0, limit: 9 };
    for text in [stored, format_1] {
        assert_eq!(Playground::restore(text).unwrap().log(all), playground.log(all));
    }
}

#[test]
fn a_stored_history_is_read_strictly() {
    for (stored, line, cause) in [
        ("", 1, ScriptError::Header),
        ("PING", 1, ScriptError::Header),
        (":pelscope 1\n", 2, ScriptError::Header),
        (":pelscope 3\nanything", 1, ScriptError::NewerFormat),
        (":pelscope 1\n:start 0\n:start 1", 3, ScriptError::Header),
        (":pelscope 1\n:start 0\n\n:advance 5", 4, ScriptError::Duration),
    ] {
        assert_eq!(Playground::restore(stored).err(), Some(RestoreError { line, cause }));
    }
}

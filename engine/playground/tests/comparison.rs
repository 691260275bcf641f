//! A comparison's columns against plain playgrounds, and its verdicts against the state.

use pelscope::Playground;
use pelscope::comparison::{Comparison, Cost, Input, Variant};
use pelscope::limits::Limit;
use pelscope::redis::{Id, Release};
use pelscope::view::Standing;

const SETUP: &str = "XADD s 1-0 a b\nXADD s 2-0 a b\nXADD s 3-0 a b
    XGROUP CREATE s billing 0\nXGROUP CREATE s shipping 0
    XREADGROUP GROUP billing alice COUNT 2 STREAMS s >
    XREADGROUP GROUP shipping bob COUNT 1 STREAMS s >\n:advance 1m";

const COMMANDS: [&str; 14] = [
    "XACKDEL s billing KEEPREF IDS 1 #",
    "XACKDEL s billing DELREF IDS 1 #",
    "XACKDEL s shipping ACKED IDS 1 #",
    "XNACK s billing SILENT IDS 1 #",
    "XNACK s shipping FATAL IDS 1 #",
    "XACK s billing #",
    "XACK s shipping #",
    "XDEL s #",
    "XTRIM s MINID # ACKED",
    "XCLAIM s billing carol 0 #",
    "XGROUP DELCONSUMER s shipping bob",
    "XREADGROUP GROUP shipping dana STREAMS s >",
    ":client other",
    "XLEN",
];

fn base() -> Playground {
    let mut base = Playground::default();
    base.run_script(SETUP, &"main".into()).unwrap();
    base
}

fn variant(script: &str) -> Variant {
    Variant { script: script.into(), ..Variant::default() }
}

fn compare(variants: Vec<Variant>) -> Comparison {
    let mut comparison = Comparison::new(&base(), "main".into());
    comparison.set_variants(variants).unwrap();
    comparison
}

/// Whether, after some step, a group could no longer finish an entry that it had not finished.
fn loses_work(playground: &mut Playground) -> bool {
    (0..=playground.len()).any(|position| {
        playground.seek(position);
        let mut places = ["billing", "shipping"]
            .into_iter()
            .flat_map(|group| (1..=3).map(move |ms| (group, ms)));
        places.any(|(group, ms)| {
            let standing = playground.standing(b"s", group.as_bytes(), Id { ms, seq: 0 });
            matches!(standing, Some(Standing::Dangling | Standing::Dropped | Standing::Missed))
        })
    })
}

#[test]
fn each_column_is_its_own_script_and_is_red_only_if_work_is_lost() {
    let mut costs = Vec::new();
    for seed in 0..150 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut line =
            || random.choice(COMMANDS).unwrap().replace('#', &format!("{}-0", random.u8(1..=3)));
        let mut comparison = compare(vec![variant(&line()), variant(&line())]);
        for round in 0..4 {
            match (seed >> round) % 4 {
                0 => comparison.tick(100).unwrap(),
                1 if round > 1 => comparison.undo().unwrap(),
                _ => drop(comparison.run(&line()).unwrap()),
            }
            let later = comparison.later().iter().map(|input| match input {
                Input::Typed(text) => format!("\n{text}"),
                Input::Played(ms) => format!("\n:advance {ms}ms"),
            });
            let later: String = later.collect();
            for (index, column) in comparison.columns().into_iter().enumerate() {
                let (mut plain, script) = (base(), column.variant.script + &later);
                plain.run_script(&script, &"main".into()).unwrap();
                assert_eq!(comparison.column(index).unwrap().save(), plain.save());
                assert_eq!(column.verdict.cost == Cost::Lost, loses_work(&mut plain), "{script}");
                costs.push(column.verdict.cost);
            }
        }
    }
    assert!(
        [Cost::Nothing, Cost::Repeated, Cost::Refused, Cost::Lost]
            .iter()
            .all(|cost| costs.contains(cost))
    );
}

#[test]
fn a_verdict_names_who_pays_and_each_mode_says_when_to_use_it() {
    let modes = base().variants("XACKDEL s billing IDS 1 1-0");
    let columns = compare(modes.iter().map(|mode| variant(&mode.script)).collect()).columns();
    let said: Vec<_> = columns
        .iter()
        .map(|it| (&*it.variant.label, &*it.verdict.title, it.use_when.is_some()))
        .collect();
    assert_eq!(
        said,
        [
            ("KEEPREF", "shipping loses the data", true),
            ("DELREF", "shipping loses the work", true),
            ("ACKED", "Nothing is lost", true),
        ]
    );
}

#[test]
fn a_column_leads_with_its_commands_even_if_the_clock_moves_last() {
    let columns = compare(vec![variant("XLEN s\nPING\n:advance 1s")]).columns();
    assert_eq!((&columns[0].shown[..], columns[0].end), (&[8, 9][..], 11));
}

#[test]
fn servers_are_compared_by_the_steps_that_they_answer_differently() {
    let on = |server| Variant { server: Some(server), ..Variant::default() };
    let mut comparison = compare(vec![on(Release::Redis72), on(Release::Redis88)]);
    let titles = |comparison: &mut Comparison| -> Vec<_> {
        comparison.columns().into_iter().map(|it| it.verdict.title).collect()
    };
    assert_eq!(titles(&mut comparison), ["Every step answers alike"; 2]);
    comparison.run("XNACK s billing FAIL IDS 1 1-0").unwrap();
    assert_eq!(
        titles(&mut comparison),
        ["This server refuses step 9", "The servers first differ at step 9"]
    );
}

#[test]
fn a_seventh_column_is_refused_and_changes_nothing() {
    let mut comparison = compare(vec![variant("PING")]);
    assert_eq!(comparison.set_variants(vec![variant("XLEN s"); 7]), Err(Limit::Columns));
    assert_eq!(comparison.columns()[0].variant.script, "PING");
}

#[test]
fn every_mode_of_every_command_says_when_to_use_it() {
    for command in pelscope::redis::commands::COMMANDS {
        for mode in base().variants(&format!("{} {}", command.name, command.example)) {
            let advice = compare(vec![variant(&mode.script)]).columns().remove(0).use_when;
            assert!(advice.is_some(), "compare.txt has no `use.` sentence for {}", mode.id);
        }
    }
}

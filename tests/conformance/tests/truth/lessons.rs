//! Mutates the right answers of each lesson, and checks each verdict against a model of the work
//! that knows nothing of goals and traps. `MUTANTS` sets how many are tried for each lesson.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use fastrand::Rng;
use pelscope::Playground;
use pelscope::lesson::{LessonFile, Verdict, judge};
use pelscope_conformance::{Input, Script, Word};

use crate::state::{Ending, State};
use crate::watcher::Watcher;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../engine/playground/lessons");

/// What a learner might try. `G`, `C` and `I` stand for a group, a consumer and an ID.
const COMMANDS: &str = "XREADGROUP GROUP G C STREAMS orders >
    XREADGROUP GROUP G C COUNT 1 STREAMS orders >
    XREADGROUP GROUP G C NOACK STREAMS orders >
    XREADGROUP GROUP G C CLAIM 0 STREAMS orders >
    XREADGROUP GROUP G C STREAMS orders 0
    XACK orders G I
    XACK orders G I I
    XCLAIM orders G C 0 I
    XCLAIM orders G C 0 I FORCE
    XAUTOCLAIM orders G C 0 0 COUNT 2
    XNACK orders G SILENT IDS 1 I
    XNACK orders G FATAL IDS 1 I FORCE
    XACKDEL orders G KEEPREF IDS 1 I
    XACKDEL orders G ACKED IDS 1 I
    XDELEX orders DELREF IDS 1 I
    XDEL orders I
    XTRIM orders MAXLEN 0 ACKED
    XGROUP SETID orders G 0
    XGROUP SETID orders G I
    XGROUP DELCONSUMER orders G C
    XGROUP DESTROY orders G
    XGROUP CREATE orders G 0
    RENAME orders elsewhere
    MULTI
    EXEC
    :advance 2m";

fn lessons() -> Vec<LessonFile> {
    let paths: BTreeSet<_> = fs::read_dir(FOLDER).unwrap().map(|it| it.unwrap().path()).collect();
    let files = paths.into_iter().filter(|path| path.is_file());
    files.map(|path| LessonFile::read(&fs::read_to_string(path).unwrap()).unwrap()).collect()
}

/// A word of the same kind as `word`, or the word itself.
fn vary(word: &str, lesson: &LessonFile, random: &mut Rng) -> String {
    let goal = random.choice(&lesson.goals).unwrap();
    let trap = random.choice(&lesson.traps).unwrap();
    let ids: Vec<_> = goal.entries.iter().chain(&trap.entries).map(ToString::to_string).collect();
    let mut among =
        |words: &str| random.choice(words.split(' ').collect::<Vec<_>>()).unwrap().into();
    match word {
        "G" | "billing" | "analytics" | "dashboard" => goal.group.clone(),
        "C" | "alice" | "bob" | "carol" => among("alice bob bob carol"),
        "SILENT" | "FAIL" | "FATAL" => among("SILENT FAIL FATAL"),
        "ACKED" | "DELREF" | "KEEPREF" => among("ACKED DELREF KEEPREF"),
        "60000" => "0".into(),
        _ if word == "I" || word.ends_with("-0") => among(&ids.join(" ")),
        _ => word.into(),
    }
}

fn mutant(lesson: &LessonFile, random: &mut Rng) -> Vec<String> {
    let routes: Vec<_> = lesson.alternatives.iter().chain([&lesson.solution]).collect();
    let mut lines = (*random.choice(&routes).unwrap()).clone();
    for _ in 0..random.u32(1..=3) {
        let (at, other) = (random.usize(..lines.len()), random.usize(..=lines.len()));
        match random.u32(..7) {
            0 if lines.len() > 1 => drop(lines.remove(at)),
            1 if other < lines.len() => lines.swap(at, other),
            2 => lines.insert(other, lines[at].clone()),
            3 => {
                let mut words: Vec<_> = lines[at].split(' ').map(String::from).collect();
                let place = random.usize(..words.len());
                words[place] = vary(&words[place], lesson, random);
                lines[at] = words.join(" ");
            }
            _ => {
                let template = random.choice(COMMANDS.lines().collect::<Vec<_>>()).unwrap();
                let fill = |word: &str| {
                    if word.len() == 1 { vary(word, lesson, random) } else { word.into() }
                };
                lines.insert(
                    other,
                    template.split_whitespace().map(fill).collect::<Vec<_>>().join(" "),
                );
            }
        }
    }
    lines
}

fn run(playground: &mut Playground, lines: &[String]) {
    playground.run_script(&lines.join("\n"), &"main".into()).unwrap();
}

/// The state after the set-up, and after each command from there on.
fn states(lesson: &LessonFile, lines: &[String]) -> Vec<State> {
    let script = Script::parse(&[&lesson.setup, lines].concat().join("\n"));
    let (mut server, mut watcher) = (pelscope_redis::Server::new(script.start), Watcher::default());
    let mut watch = |input: &Input| {
        let before = server.clone();
        let outcome = pelscope_conformance::engine::apply(&mut server, input);
        watcher.watch(input, &before, &outcome, &server)
    };
    let changes = script.inputs.iter().flat_map(&mut watch).skip(lesson.setup.len() - 1);
    changes.map(|change| (*change.after).clone()).collect()
}

/// The entry that these states lose or finish twice, in a group that the lesson is about.
fn harm(lesson: &LessonFile, states: &[State]) -> Option<String> {
    let (key, start, end) = (lesson.stream.as_bytes(), &states[0], &states[states.len() - 1]);
    let groups: BTreeSet<Word> =
        lesson.goals.iter().map(|goal| goal.group.clone().into()).collect();
    for (name, &id) in
        groups.iter().flat_map(|name| start.streams[key].entries.iter().map(move |id| (name, id)))
    {
        let ending = |state: &State| state.group(key, name)?.endings.get(&id).copied();
        let is_finished =
            |state: &State| matches!(ending(state), Some(Ending::Acknowledged | Ending::NoAck));
        let is_pending = |state: &State| state.record(key, name, id).is_some();
        let is_unread =
            |state: &State| state.group(key, name).is_some_and(|group| group.cursor < id);
        // Two stories say that the set-up finished an order without doing its work.
        let is_owed = matches!((&lesson.id[..], id.ms), ("noack", 1 | 2) | ("repairs", 2))
            && name == b"billing";
        let mut finishes = u32::from(is_finished(start) && !is_owed);
        for pair in states.windows(2) {
            let [before, after] = pair else { unreachable!() };
            let was_read =
                is_unread(before) && !is_unread(after) && ending(after) == Some(Ending::NoAck);
            // With no data there was no work, except where the work is a charge that was noted.
            let was_acknowledged = is_pending(before)
                && is_finished(after)
                && (before.stores(key, id) || lesson.id == "lag-and-idempotence");
            let is_rewound_and_skipped = ending(before) == Some(Ending::NoAck);
            finishes += u32::from(was_read && !is_rewound_and_skipped || was_acknowledged);
            if finishes > 1 || finishes == 1 && is_pending(after) {
                return Some(format!("{id} is handled twice"));
            }
        }
        let is_set_aside = lesson.id == "poison-message"
            && id.ms == 1
            && end.streams.contains_key(&b"orders:dead"[..]);
        if finishes == 0
            && !is_set_aside
            && !(end.stores(key, id) && (is_pending(end) || is_unread(end)))
        {
            return Some(format!("{id} is lost"));
        }
    }
    None
}

/// Commands that can meet each goal from any state in which that is possible.
fn repairs(lesson: &LessonFile) -> Vec<String> {
    let mut lines = vec!["DISCARD".to_string()];
    let mut add = |template: &str, ids: &str| {
        lines.extend(ids.split(' ').map(|id| template.replace('#', id)))
    };
    let take = |group: &str, consumer: &str| {
        format!("XNACK orders {group} FAIL IDS 1 #\nXCLAIM orders {group} {consumer} 0 # FORCE")
    };
    let finish = |group: &str| take(group, "bob") + &format!("\nXACK orders {group} #");
    match &lesson.id[..] {
        "where-reads-start" => {
            add(&take("billing", "alice"), "1-0");
            add("XGROUP SETID orders billing #", "1-0");
            add("XREADGROUP GROUP billing bob STREAMS orders >", "");
            add(&take("billing", "bob"), "2-0 3-0");
            add("XGROUP CREATE orders analytics 0", "");
            add(&take("analytics", "carol"), "1-0 2-0 3-0");
            add("XGROUP SETID orders analytics #", "3-0");
        }
        "noack" => {
            add("XGROUP CREATE orders dashboard 0", "");
            let read = "XREADGROUP GROUP dashboard wall COUNT 1 NOACK STREAMS orders >";
            add(&format!("XGROUP SETID orders dashboard #\n{read}"), "0 1-0 2-0");
            add("XGROUP SETID orders dashboard #", "3-0");
            add(&finish("billing"), "1-0 2-0 3-0");
        }
        "handing-work-back" => {
            add("XNACK orders billing FAIL IDS 1 1-0 RETRYCOUNT #", "0");
            add("XNACK orders billing FAIL IDS 1 2-0 RETRYCOUNT #", "1");
            add("XNACK orders billing FATAL IDS 1 #", "3-0");
            add("XCLAIM orders billing bob 0 #", "1-0 2-0");
        }
        "poison-message" => {
            add("XADD orders:dead * item #", "???");
            add("XACK orders billing #", "1-0");
            add(&finish("billing"), "2-0");
        }
        "repairs" => {
            add("XNACK orders billing FAIL IDS 1 1-0 RETRYCOUNT #", "9 0");
            add(&finish("billing"), "1-0 2-0");
        }
        "acknowledge-and-delete" => {
            add("XACK orders billing #", "1-0 2-0 3-0");
            add(&finish("analytics"), "2-0 3-0");
            add("XDEL orders #", "1-0 2-0 3-0");
        }
        "trimming-safely" => add("XACK orders billing 2-0\nXDEL orders #", "1-0 4-0"),
        "removing-a-consumer" => {
            add(&take("billing", "bob"), "1-0 2-0 3-0");
            add("XGROUP DELCONSUMER orders billing #", "alice");
        }
        "lag-and-idempotence" => {
            add("XADD charges * order #", "2-0 3-0");
            add(&finish("billing"), "1-0 2-0 3-0");
        }
        _ => {
            add("XGROUP CREATE orders billing #", "0");
            for id in lesson.goals.iter().flat_map(|goal| &goal.entries) {
                add(&finish("billing"), &id.to_string());
            }
        }
    }
    // Finished entries count as unread for as long as the group is rewound.
    add("XGROUP SETID orders billing #", "2-0 3-0 13-0");
    add("XGROUP SETID orders analytics #", "3-0");
    lines
}

/// Runs each of the repairs that springs no trap, and says whether the lesson is passed on the way.
fn can_still_pass(lesson: &LessonFile, mut playground: Playground) -> bool {
    repairs(lesson).join("\n").lines().any(|line| {
        run(&mut playground, &[line.into()]);
        let Verdict { passed, trap, .. } = judge(lesson, &playground).unwrap();
        if trap.is_some() {
            playground.undo();
        }
        passed
    })
}

#[test]
fn harm_never_passes_and_a_dead_end_always_says_why() {
    let count = std::env::var("MUTANTS").map_or(60, |count| count.parse().unwrap());
    let (mut faults, mut outcomes) = (BTreeMap::new(), [0; 3]);
    for lesson in lessons() {
        for seed in 0..count {
            let lines = mutant(&lesson, &mut Rng::with_seed(seed));
            let mut playground = Playground::default();
            run(&mut playground, &[&lesson.setup[..], &lines].concat());
            let Verdict { passed, trap, .. } = judge(&lesson, &playground).unwrap();
            outcomes[usize::from(passed) + 2 * usize::from(trap.is_some())] += 1;
            let fault = match trap {
                _ if passed => harm(&lesson, &states(&lesson, &lines))
                    .map(|harm| format!("it passes, but {harm}")),
                Some(trap) => {
                    playground.seek(trap.step as usize);
                    let is_safe = judge(&lesson, &playground).unwrap().trap.is_none();
                    (!is_safe).then(|| "the undo leaves a trap".into())
                }
                None => (!can_still_pass(&lesson, playground))
                    .then(|| "it can never pass, and does not say so".into()),
            };
            if let Some(fault) = fault {
                let shortest =
                    faults.entry(format!("{}: {fault}", lesson.id)).or_insert(lines.clone());
                if lines.len() < shortest.len() {
                    *shortest = lines;
                }
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
    assert!(outcomes.iter().all(|seen| *seen > count), "open, passed and trapped: {outcomes:?}");
}

/// Commands that only look, or that are refused, may come anywhere in a right answer.
#[test]
fn a_right_answer_passes_whatever_harmless_commands_come_between() {
    let harmless = [
        "XPENDING orders billing",
        "XINFO GROUPS orders",
        "XREAD STREAMS orders 0",
        "XACK orders billing 99-0",
        "XGROUP CREATECONSUMER orders billing dan",
        "XGROUP CREATE orders audit 0",
        "XREADGROUP GROUP audit dan STREAMS orders 0",
        ":advance 1s",
    ];
    let mut random = Rng::with_seed(1);
    for lesson in lessons() {
        for route in lesson.alternatives.iter().chain([&lesson.solution]) {
            for line in harmless {
                // An ACKED deletion waits for a new group too.
                if line.contains("audit") && route.iter().any(|own| own.contains("ACKED")) {
                    continue;
                }
                let mut lines = route.clone();
                lines.insert(random.usize(..=lines.len()), line.into());
                let mut playground = Playground::default();
                run(&mut playground, &[&lesson.setup[..], &lines].concat());
                assert!(judge(&lesson, &playground).unwrap().passed, "{}: {lines:#?}", lesson.id);
            }
        }
    }
}

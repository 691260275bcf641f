//! One loop over every file in `lessons/`, then the reader and the judge on bad input.

use std::fs;
use std::path::{Path, PathBuf};

use pelscope::lesson::{
    COMMON_TRAPS, HISTORY_STEPS, LessonError, LessonFile, LessonText, Verdict, judge,
};
use pelscope::redis::{Event, Release};
use pelscope::{Playground, Start};
use serde_json::{Value, json};

const SAMPLE: &str = include_str!("../lessons/03-dead-consumer.json");

fn files(folder: &str) -> Vec<PathBuf> {
    let folder = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap();
    let mut paths: Vec<_> = folder.map(|e| e.unwrap().path()).filter(|p| p.is_file()).collect();
    paths.sort();
    paths
}

fn read(path: &PathBuf) -> LessonFile {
    let json = fs::read_to_string(path).unwrap();
    LessonFile::read(&json).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

fn lessons() -> Vec<LessonFile> {
    let lessons: Vec<_> = files("lessons").iter().map(read).collect();
    assert!(lessons.len() >= 12);
    lessons
}

/// Runs the set-up and then `script`. A refused line would fail a lesson for the wrong reason.
fn play(lesson: &LessonFile, script: &[String]) -> Playground {
    let mut playground = Playground::default();
    let lines = [&lesson.setup, script].concat();
    playground.run_script(&lines.join("\n"), &"main".into()).unwrap();
    assert_eq!(playground.len(), lines.len(), "{}: {script:?}", lesson.id);
    for (index, line) in lines.iter().enumerate() {
        let events = &playground.step(index).unwrap().outcome().events;
        let refused = events.iter().any(|event| matches!(event, Event::Rejected { .. }));
        assert!(!refused, "{}: {line}", lesson.id);
    }
    playground
}

fn verdict(lesson: &LessonFile, script: &[String]) -> Verdict {
    judge(lesson, &play(lesson, script)).unwrap()
}

fn lines(script: &str) -> Vec<String> {
    script.lines().map(String::from).collect()
}

#[test]
fn only_right_routes_pass() {
    for lesson in lessons() {
        let id = &lesson.id;
        let untouched = verdict(&lesson, &lines("PING"));
        assert!(!untouched.passed && untouched.trap.is_none(), "{id}: {untouched:?}");
        assert!(!verdict(&lesson, &[]).passed, "{id}");

        assert!(!lesson.alternatives.is_empty() && !lesson.mistakes.is_empty(), "{id}");
        for route in lesson.alternatives.iter().chain([&lesson.solution]) {
            let verdict = verdict(&lesson, route);
            assert!(verdict.passed, "{id}: {route:?}: {verdict:?}");
        }
        let unfinished = &lesson.solution[..lesson.solution.len() - 1];
        assert!(!verdict(&lesson, unfinished).passed, "{id}");

        for mistake in &lesson.mistakes {
            let Verdict { passed, trap, .. } = verdict(&lesson, &mistake.script);
            let found = (passed, trap.map(|trap| trap.id));
            assert_eq!(found, (false, mistake.trap.clone()), "{id}: {:?}", mistake.script);
        }
        for trap in &lesson.traps {
            let tried = lesson.mistakes.iter().any(|m| m.trap.as_ref() == Some(&trap.id));
            assert!(tried, "{id}: no mistake springs {}", trap.id);
        }
    }
}

#[test]
fn throwing_the_work_away_never_passes() {
    let shortcuts = [
        "XTRIM orders MAXLEN 0 DELREF",
        "XGROUP DESTROY orders billing\nXGROUP CREATE orders billing $",
        "XGROUP SETID orders billing $\nXACK orders billing 1-0 2-0 3-0 11-0 12-0 13-0",
        "XREADGROUP GROUP billing bob NOACK STREAMS orders >\nXACK orders billing 1-0 2-0 3-0",
        "XACKDEL orders billing DELREF IDS 5 1-0 2-0 3-0 4-0 5-0",
    ];
    for lesson in lessons() {
        for shortcut in shortcuts {
            assert!(!verdict(&lesson, &lines(shortcut)).passed, "{}: {shortcut}", lesson.id);
        }
        let rebuilt = [lines("FLUSHALL"), lesson.setup.clone(), lesson.solution.clone()].concat();
        assert!(!verdict(&lesson, &rebuilt).passed, "{}", lesson.id);
    }
}

#[test]
fn looking_around_and_waiting_cost_nothing() {
    let look =
        lines("XPENDING orders billing\nXRANGE orders - +\nXACK orders typo 1-0\n:advance 1s");
    for lesson in lessons() {
        let route = [&look[..], &lesson.solution, &look].concat();
        assert!(verdict(&lesson, &route).passed, "{}", lesson.id);
    }
}

#[test]
fn predictions_get_the_recorded_reply() {
    for lesson in lessons() {
        assert!(!lesson.predictions.is_empty(), "{}", lesson.id);
        for prediction in &lesson.predictions {
            let text = play(&lesson, &prediction.run).last_step().unwrap().text();
            assert_eq!(text, prediction.reply.join("\n"), "{}", lesson.id);
        }
    }
}

#[test]
fn each_lesson_names_the_servers_that_it_works_on() {
    for lesson in lessons() {
        let works_on = |release: &Release| {
            let mut playground =
                Playground::starting(Start { release: *release, ..Start::default() }).unwrap();
            let script = [&lesson.setup[..], &lesson.solution].concat().join("\n");
            playground.run_script(&script, &"main".into()).unwrap();
            (0..playground.len()).all(|index| !playground.step(index).unwrap().failed())
                && judge(&lesson, &playground).unwrap().passed
        };
        let servers: Vec<_> =
            Release::ALL.into_iter().filter(works_on).map(Release::name).collect();
        assert_eq!(lesson.servers, servers, "{}", lesson.id);
    }
}

#[test]
fn the_common_traps_have_a_sentence_in_each_language() {
    for path in files("lessons/common") {
        let sentences: Value = serde_json::from_slice(&fs::read(path).unwrap()).unwrap();
        assert!(sentences.as_object().unwrap().keys().eq(COMMON_TRAPS));
    }
}

/// Every sentence, with the path to it.
fn sentences(path: &str, value: &Value) -> Vec<(String, String)> {
    let below = |step: &dyn std::fmt::Display, value| sentences(&format!("{path}/{step}"), value);
    match value {
        Value::Array(items) => items.iter().enumerate().flat_map(|(i, v)| below(&i, v)).collect(),
        Value::Object(fields) => fields.iter().flat_map(|(name, v)| below(name, v)).collect(),
        _ => vec![(path.into(), value.as_str().unwrap().into())],
    }
}

/// The code that a sentence quotes, sorted, and the prose around it.
fn code_and_prose(sentence: &str) -> (Vec<&str>, String) {
    let mut code: Vec<_> = sentence.split('`').skip(1).step_by(2).collect();
    code.sort();
    (code, sentence.split('`').step_by(2).collect())
}

#[test]
fn every_sentence_is_translated_and_quotes_the_same_code() {
    let (english, chinese) = (files("lessons"), files("lessons/zh-CN"));
    let names = |paths: &[PathBuf]| -> Vec<_> {
        paths.iter().map(|path| path.file_name().unwrap().to_str().unwrap().to_owned()).collect()
    };
    assert_eq!(names(&english), names(&chinese));

    let json = |path| serde_json::from_slice::<Value>(&fs::read(path).unwrap()).unwrap();
    for ((english, chinese), name) in english.iter().zip(&chinese).zip(names(&english)) {
        let lesson = read(english);
        assert_eq!(name.split_once('-').unwrap().1, format!("{}.json", lesson.id));
        lesson.check_text(&serde_json::from_value::<LessonText>(json(chinese)).unwrap()).unwrap();

        let english = sentences(&name, &json(english)["text"]);
        let chinese = sentences(&name, &json(chinese));
        assert_eq!(english.len(), chinese.len(), "{name}");
        for ((path, english), (same_path, chinese)) in english.iter().zip(&chinese) {
            assert_eq!(path, same_path);
            let (english, chinese) = (code_and_prose(english), code_and_prose(chinese));
            assert_eq!(english.0, chinese.0, "{path}");
            assert!(!english.1.contains(char::is_alphabetic) || !chinese.1.is_ascii(), "{path}");
        }
    }
}

#[test]
fn a_verdict_names_the_entries_and_the_step() {
    let lesson = LessonFile::read(SAMPLE).unwrap();
    let script = "XCLAIM orders billing bob 0 1-0\nXCLAIM orders billing bob 0 3-0\n\
                  XCLAIM orders billing carol 0 3-0";
    let expected = json!({
        "passed": false,
        "goals": [
            { "id": "claim", "met": false, "done": ["1-0"], "left": ["2-0"] },
            { "id": "finish", "met": false, "done": [], "left": ["1-0", "2-0"] },
        ],
        "trap": { "id": "stolen", "step": lesson.setup.len() + 1, "entries": ["3-0"] },
    });
    assert_eq!(json!(verdict(&lesson, &lines(script))), expected);
}

#[test]
fn a_history_that_cannot_be_judged_is_refused() {
    let lesson = LessonFile::read(SAMPLE).unwrap();
    let mut playground = play(&lesson, &[]);
    playground.run_script(&"PING\n".repeat(HISTORY_STEPS), &"main".into()).unwrap();
    assert_eq!(judge(&lesson, &playground), Err(LessonError::HistoryTooLong));
    playground.seek(lesson.setup.len() - 1);
    assert_eq!(judge(&lesson, &playground), Err(LessonError::NotSetUp));
}

#[test]
fn the_reader_names_what_is_wrong() {
    let cases = [
        ("/goals", json!([]), "it has no goal"),
        ("/goals/0/when", json!({}), "the goal `claim` has no condition"),
        ("/goals/0/when", json!({ "ownr": "bob" }), "unknown field `ownr`"),
        ("/goals/0/when/standing/0", json!("done"), "unknown variant `done`"),
        ("/goals/0/entries", json!([]), "the goal `claim` names no entries"),
        ("/goals/0/entries/0", json!("1"), "`1` is not an ID"),
        ("/goals/1/id", json!("claim"), "more than one goal `claim`"),
        ("/goals/1/id", json!("other"), "the goal `other` has no text"),
        ("/traps/0/unless", json!(null), "the trap `stolen` has no condition"),
        ("/mistakes/0/trap", json!("other"), "there is no trap `other`"),
        ("/predictions/0/answer", json!(3), "there is no option 3"),
        ("/predictions", json!([]), "each prediction needs one question"),
        ("/text/hint", json!("x".repeat(70_000)), "at most 64 KiB"),
    ];
    for (pointer, value, cause) in cases {
        let mut file: Value = serde_json::from_str(SAMPLE).unwrap();
        *file.pointer_mut(pointer).unwrap() = value;
        let message = LessonFile::read(&file.to_string()).unwrap_err().to_string();
        assert!(message.contains(cause), "{pointer}: {message}");
    }
}

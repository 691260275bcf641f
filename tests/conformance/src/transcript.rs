//! A transcript is a script in which comments give each input's replies (`#<`) and events (`#!`).

use pelscope_redis::Event;
use serde_json::Value;

use crate::engine::Run;
use crate::{Answer, Input, Script, Wire};

const REPLY: &str = "  #< ";
const EVENT: &str = "  #! ";

/// Panics unless the engine gives exactly the replies and events that `text` records.
pub fn check(path: &str, text: &str) {
    let text = text.replace("\r\n", "\n");
    assert_same(path, &text, &rewrite(&text, |_, run| run.answers.clone()));
}

/// Panics at the first line in which a transcript is not what a replay gave.
pub fn assert_same(path: &str, recorded: &str, replayed: &str) {
    let lines = |text| str::lines(text).chain(["(end of file)"]);
    for (index, (recorded, replayed)) in lines(recorded).zip(lines(replayed)).enumerate() {
        let line = index + 1;
        assert!(recorded == replayed, "{path}:{line}\nrecorded: {recorded}\nreplayed: {replayed}");
    }
}

fn source_lines(text: &str) -> Vec<&str> {
    text.lines().filter(|line| !line.starts_with(REPLY) && !line.starts_with(EVENT)).collect()
}

/// A transcript's inputs.
pub fn script_of(text: &str) -> Script {
    Script::parse(&source_lines(text).join("\n"))
}

/// `text` with the replies that `answer` gives and the engine's events, in place of any it had.
pub fn rewrite(text: &str, answer: impl FnOnce(&Script, &Run) -> Vec<Vec<Answer>>) -> String {
    let source = source_lines(text);
    let (script, line_numbers) = Script::parse_with_lines(&source.join("\n"));
    assert!(!script.inputs.is_empty(), "a transcript needs a command");
    let run = Run::of(&script);
    let answers = script.comparable(answer(&script, &run));

    let mut text = String::new();
    for (number, line) in (1..).zip(source) {
        text += &format!("{line}\n");
        if let Ok(step) = line_numbers.binary_search(&number) {
            let answers = answers.get(step).map_or(&[][..], Vec::as_slice);
            for reply in reply_lines(&script.inputs[step], answers) {
                text += &format!("{REPLY}{reply}\n");
            }
            for event in run.events.get(step).into_iter().flatten() {
                text += &format!("{EVENT}{}\n", event_line(event));
            }
        }
    }
    text
}

/// A line for each reply, named if it goes to another client than the one that spoke.
pub(crate) fn reply_lines(input: &Input, answers: &[Answer]) -> Vec<String> {
    let is_own = |answer: &Answer| input.client() == Some(&answer.client);
    let line = |answer: &Answer| match Wire::parse(&answer.wire) {
        reply if is_own(answer) => reply.to_string(),
        reply => format!("to {}: {reply}", answer.client.escape_ascii()),
    };
    let waits = input.client().is_some() && !answers.iter().any(is_own);
    waits.then(|| "(waits)".into()).into_iter().chain(answers.iter().map(line)).collect()
}

fn event_line(event: &Event) -> String {
    compact(&serde_json::to_value(event).expect("events serialize"), false)
}

/// `type name=value ...`, without the fields that are absent or false.
fn compact(value: &Value, nested: bool) -> String {
    const FIRST: [&str; 8] = ["type", "reason", "client", "key", "group", "id", "before", "after"];
    match value {
        Value::Object(fields) => {
            let mut fields: Vec<_> = fields.iter().collect();
            fields.retain(|(_, value)| !matches!(value, Value::Null | Value::Bool(false)));
            let rank = |name: &str| FIRST.iter().position(|first| *first == name);
            fields.sort_by_key(|(name, _)| (rank(name).unwrap_or(FIRST.len()), *name));
            let part = |(name, value): &(&String, &Value)| match name.as_str() {
                "type" | "reason" => compact(value, true),
                _ => format!("{name}={}", compact(value, true)),
            };
            let parts: Vec<_> = fields.iter().map(part).collect();
            if nested && parts.len() > 1 {
                format!("({})", parts.join(" "))
            } else {
                parts.join(" ")
            }
        }
        Value::String(text) if !text.is_empty() && !text.contains(' ') => text.clone(),
        other => other.to_string(),
    }
}

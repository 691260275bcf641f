//! Writes a command's description as text: `[optional]`, `<a|b>` for a choice, `...` for a repeat.

use super::Command;
use super::grammar::{Choice, Part, Value};
use super::reading::Remaining;
use crate::{Capability, Release};

impl Command {
    /// What follows the command's name, without the options that `release` lacks.
    pub fn syntax(&self, release: Release) -> String {
        parts(self.arguments, release)
    }
}

impl Remaining {
    /// This piece of the syntax as text. It is empty for an option that `release` lacks.
    pub fn syntax(&self, release: Release) -> String {
        match self {
            Self::Part(whole) => part(whole, release),
            Self::Choice(options) => choice(options, release),
            Self::Value(one) => value(one, release),
            Self::More(values) => more(values),
        }
    }
}

impl Value {
    /// The symbols that `release` accepts in this place.
    pub fn symbols_in(&self, release: Release) -> impl Iterator<Item = &'static str> {
        // Beside `$`, `+` means the newest entry. Elsewhere it is the end of a range.
        let lacks_newest = self.symbols.contains(&"$") && !release.has(Capability::ReadNewest);
        self.symbols.iter().copied().filter(move |symbol| !(lacks_newest && *symbol == "+"))
    }
}

fn join(pieces: &mut dyn Iterator<Item = String>, separator: &str) -> String {
    let mut text = String::new();
    for piece in pieces.filter(|piece| !piece.is_empty()) {
        text.push_str(if text.is_empty() { "" } else { separator });
        text.push_str(&piece);
    }
    text
}

fn parts(all: &[Part], release: Release) -> String {
    join(&mut all.iter().map(|each| part(each, release)), " ")
}

fn part(part: &Part, release: Release) -> String {
    match part {
        Part::Value(one) => value(one, release),
        Part::Repeat(values) => format!("{} {}", names(values), more(values)),
        Part::Optional(inner) => format!("[{}]", parts(inner, release)),
        Part::Options(choices) => join(&mut choices.iter().map(|each| choice(each, release)), " "),
        Part::Streams(id) => format!("key [key ...] {} [id ...]", value(id, release)),
        Part::Subcommand => "subcommand".into(),
    }
}

fn choice(choice: &Choice, release: Release) -> String {
    let keywords = choice.keywords.iter().filter(|keyword| release.meets(keyword.needs));
    let mut alternatives = keywords.map(|keyword| {
        join(&mut [keyword.name.into(), parts(keyword.arguments, release)].into_iter(), " ")
    });
    match join(&mut alternatives, "|") {
        text if text.is_empty() || choice.required && choice.keywords.len() == 1 => text,
        text if choice.required => format!("<{text}>"),
        text => format!("[{text}]"),
    }
}

fn value(value: &Value, release: Release) -> String {
    match join(&mut value.symbols_in(release).map(String::from), "|") {
        symbols if symbols.is_empty() => value.name.into(),
        symbols => format!("<{symbols}|{}>", value.name),
    }
}

fn names(values: &[Value]) -> String {
    join(&mut values.iter().map(|value| value.name.into()), " ")
}

fn more(values: &[Value]) -> String {
    format!("[{} ...]", names(values))
}

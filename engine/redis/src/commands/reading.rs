//! Follows a command's words through its description, and says what each word is.
//!
//! This is for tools that look at a command: hints, Compare and the paste reader. Handlers parse
//! for themselves, because Redis checks arguments in an order that decides which error comes first.

use super::Command;
use super::grammar::{Choice, Keyword, Modes, Part, Role, Value, value};
use crate::args;

/// The key among the arguments of STREAMS.
const STREAM_KEY: &Value = &value("key", Role::Key);

/// What one word of a command is.
#[derive(Clone, Copy, Debug)]
pub enum Meaning {
    /// Part of the command's name.
    Name,
    /// One keyword of a choice.
    Keyword(&'static Keyword, &'static Choice),
    /// A value.
    Value(&'static Value),
}

/// A piece of the syntax that the words did not reach.
#[derive(Clone, Copy, Debug)]
pub enum Remaining {
    /// A whole part.
    Part(&'static Part),
    /// An option that has not been given.
    Choice(&'static Choice),
    /// A value that must come.
    Value(&'static Value),
    /// Values that may come again.
    More(&'static [Value]),
}

/// The words of a command, each with its meaning.
#[derive(Debug)]
pub struct Reading<'a> {
    /// The command that the words name.
    pub command: &'static Command,
    /// All the words, the name included.
    pub words: &'a [&'a [u8]],
    /// One for each word, up to the first that does not fit the syntax.
    pub meanings: Vec<Meaning>,
    /// What could still follow, in order.
    pub remaining: Vec<Remaining>,
    /// The command's modes, and the index at which one stands or would be put.
    pub modes: Option<(&'static Choice, usize)>,
    lacks_something: bool,
}

impl<'a> Reading<'a> {
    /// Absent if the words name no command.
    pub fn of(words: &'a [&'a [u8]]) -> Option<Self> {
        let command = super::resolve(words.iter().copied())?;
        let mut reading = Self {
            command,
            words,
            meanings: vec![Meaning::Name; command.name_words()],
            remaining: Vec::new(),
            modes: None,
            lacks_something: false,
        };
        reading.parts(command.arguments);
        Some(reading)
    }

    /// Every word has a meaning, and nothing that is required is missing.
    pub fn fits(&self) -> bool {
        self.meanings.len() == self.words.len() && !self.lacks_something
    }

    /// The role of the word at `index`, if it is a value.
    pub fn role(&self, index: usize) -> Option<Role> {
        match self.meanings.get(index)? {
            Meaning::Value(value) => Some(value.role),
            _ => None,
        }
    }

    /// The index of the first value with this role.
    pub fn position(&self, role: Role) -> Option<usize> {
        (0..self.meanings.len()).find(|&index| self.role(index) == Some(role))
    }

    /// The first value with this role.
    pub fn value(&self, role: Role) -> Option<&'a [u8]> {
        Some(self.words[self.position(role)?])
    }

    /// Every value with this role.
    pub fn values(&self, role: Role) -> impl Iterator<Item = &'a [u8]> {
        let indexes = (0..self.meanings.len()).filter(move |&index| self.role(index) == Some(role));
        indexes.map(|index| self.words[index])
    }

    /// The index of a keyword, if it was given.
    pub fn keyword(&self, name: &str) -> Option<usize> {
        self.keywords().find(|(_, keyword)| keyword.name == name).map(|(index, _)| index)
    }

    /// Each keyword that was given, with its index.
    pub fn keywords(&self) -> impl Iterator<Item = (usize, &'static Keyword)> {
        self.meanings.iter().enumerate().filter_map(|(index, meaning)| match meaning {
            Meaning::Keyword(keyword, _) => Some((index, *keyword)),
            _ => None,
        })
    }

    /// The key of the stream that the ID at `index` belongs to.
    pub fn key_of(&self, index: usize) -> Option<&'a [u8]> {
        match self.keyword("STREAMS") {
            Some(streams) => {
                let keys = (self.words.len() - streams - 1) / 2;
                self.words.get(index.checked_sub(keys)?).copied()
            }
            None => self.value(Role::Key),
        }
    }

    fn next_word(&self) -> Option<&'a [u8]> {
        self.words.get(self.meanings.len()).copied()
    }

    fn parts(&mut self, parts: &'static [Part]) {
        for part in parts {
            match part {
                Part::Options(choices) => self.options(choices),
                _ if self.next_word().is_none() => {
                    self.lacks_something |= !matches!(part, Part::Optional(_));
                    self.remaining.push(Remaining::Part(part));
                }
                Part::Value(value) => self.value_word(value),
                Part::Repeat(values) => self.repeat(values),
                Part::Optional(parts) => self.parts(parts),
                Part::Streams(id) => self.streams(id),
                Part::Subcommand => self.lacks_something = true,
            }
        }
    }

    fn value_word(&mut self, value: &'static Value) {
        if self.next_word().is_some() {
            self.meanings.push(Meaning::Value(value));
        } else {
            self.lacks_something = true;
            self.remaining.push(Remaining::Value(value));
        }
    }

    fn repeat(&mut self, values: &'static [Value]) {
        loop {
            values.iter().for_each(|value| self.value_word(value));
            match self.next_word() {
                None => return self.remaining.push(Remaining::More(values)),
                Some(word) if values[0].role.is_id() && self.is_option(word) => return,
                Some(_) => {}
            }
        }
    }

    fn is_option(&self, word: &[u8]) -> bool {
        self.command.arguments.iter().any(|part| match part {
            Part::Options(choices) => find_keyword(choices, word).is_some(),
            _ => false,
        })
    }

    fn options(&mut self, choices: &'static [Choice]) {
        let start = self.meanings.len();
        while let Some((keyword, choice)) =
            self.next_word().and_then(|word| find_keyword(choices, word))
        {
            self.meanings.push(Meaning::Keyword(keyword, choice));
            self.parts(keyword.arguments);
        }
        let streams_given = self.keyword("STREAMS").is_some();
        for (rank, choice) in choices.iter().enumerate() {
            let given = self.place_of(choice, start);
            if choice.modes != Modes::No {
                let later = choices[rank + 1..].iter().filter(|later| later.required);
                let before_required = later.filter_map(|later| self.place_of(later, start)).min();
                let place = given.or(before_required).unwrap_or(self.meanings.len());
                self.modes = Some((choice, place));
            }
            if given.is_none() {
                self.lacks_something |= choice.required;
                if self.next_word().is_none() && !streams_given {
                    self.remaining.push(Remaining::Choice(choice));
                }
            }
        }
    }

    fn place_of(&self, choice: &'static Choice, from: usize) -> Option<usize> {
        (from..self.meanings.len()).find(|&index| {
            matches!(self.meanings[index], Meaning::Keyword(_, given) if std::ptr::eq(given, choice))
        })
    }

    /// A finished list has as many IDs as keys. In an unfinished one, the look of a word decides.
    fn streams(&mut self, id: &'static Value) {
        let rest = &self.words[self.meanings.len()..];
        let is_balanced = rest.len().is_multiple_of(2) && looks_like_id(rest[rest.len() / 2]);
        let keys = match is_balanced {
            true => rest.len() / 2,
            false => 1 + rest[1..].iter().take_while(|word| !looks_like_id(word)).count(),
        };
        for index in 0..rest.len() {
            self.meanings.push(Meaning::Value(if index < keys { STREAM_KEY } else { id }));
        }
        self.lacks_something |= !is_balanced;
        if keys == rest.len() {
            self.remaining.push(Remaining::More(std::slice::from_ref(STREAM_KEY)));
            self.remaining.push(Remaining::Value(id));
        }
        if !is_balanced {
            self.remaining.push(Remaining::More(std::slice::from_ref(id)));
        }
    }
}

fn find_keyword(
    choices: &'static [Choice],
    word: &[u8],
) -> Option<(&'static Keyword, &'static Choice)> {
    choices.iter().find_map(|choice| {
        Some((choice.keywords.iter().find(|keyword| args::is(word, keyword.name))?, choice))
    })
}

/// An ID, a symbol that stands for one, or a placeholder such as `<id>` or `lastId`.
fn looks_like_id(word: &[u8]) -> bool {
    matches!(word, [b'0'..=b'9' | b'>' | b'$' | b'+' | b'<' | b'{', ..])
        || matches!(word, [.., b'I', b'D' | b'd'] | [.., b'_' | b'-', b'i', b'd'] | b"id")
}

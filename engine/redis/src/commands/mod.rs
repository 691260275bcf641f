//! The commands: their specification, and their handlers.
//!
//! A handler reads all its arguments before it changes anything, so an error changes nothing.

mod acknowledge;
mod add;
mod claim;
mod config;
mod connection;
mod delete;
mod grammar;
mod groups;
mod info;
mod introspection;
mod keys;
mod pending;
mod range;
mod read;
mod reading;
mod spec;
mod stream_settings;
mod strings;
mod syntax;
mod transaction;
mod trim;

use std::fmt;

pub use grammar::{Choice, Keyword, Modes, Part, Role, Value};
pub(crate) use read::answer_from_key;
pub use reading::{Meaning, Reading, Remaining};
pub use spec::COMMANDS;

use crate::args::Args;
use crate::error::{Error, Result};
use crate::server::Call;
use crate::{Capability, Release, Words};

type Handler = fn(&mut Call<'_>, Args<'_>) -> Result;

/// One row of the command specification.
pub struct Command {
    /// With the subcommand, if it is one: `XGROUP CREATE`.
    pub name: &'static str,
    /// The number of words, the name included. If negative, it is the least number.
    pub arity: i8,
    /// What follows the name.
    pub arguments: &'static [Part],
    /// The Redis version that added it.
    pub since: &'static str,
    /// What a release must have to know it.
    pub needs: Option<Capability>,
    /// Arguments that show its use.
    pub example: &'static str,
    is_subcommand: bool,
    pub(crate) run: Handler,
}

impl fmt::Debug for Command {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

impl Command {
    const fn new(
        name: &'static str,
        arity: i8,
        since: &'static str,
        run: Handler,
        example: &'static str,
        arguments: &'static [Part],
    ) -> Self {
        let mut letters = 0;
        while letters < name.len() && name.as_bytes()[letters] != b' ' {
            letters += 1;
        }
        let is_subcommand = letters < name.len();
        Self { name, arity, arguments, since, needs: None, example, is_subcommand, run }
    }

    const fn needs(self, capability: Capability) -> Self {
        Self { needs: Some(capability), ..self }
    }

    /// 2 for a subcommand, and otherwise 1.
    pub fn name_words(&self) -> usize {
        1 + usize::from(self.is_subcommand)
    }

    /// Each subcommand, with its own part of the name.
    pub fn subcommands(&self) -> impl Iterator<Item = (&'static str, &'static Self)> {
        let candidates = if self.has_subcommands() { COMMANDS } else { &[] };
        let own_part = |other: &Self| other.name.strip_prefix(self.name)?.strip_prefix(' ');
        candidates.iter().filter_map(move |other| Some((own_part(other)?, other)))
    }

    /// Whether a transaction queues it, rather than running it at once.
    pub(crate) fn is_queued(&self) -> bool {
        !matches!(self.name, "MULTI" | "EXEC" | "DISCARD" | "QUIT")
    }

    fn has_subcommands(&self) -> bool {
        matches!(self.arguments, [Part::Subcommand])
    }

    fn subcommand(&self, name: &[u8]) -> Option<&'static Self> {
        let is_named = |(own, _): &(&str, _)| own.as_bytes().eq_ignore_ascii_case(name);
        self.subcommands().find(is_named).map(|(_, subcommand)| subcommand)
    }
}

/// The commands that `release` has, without their subcommands.
pub fn available(release: Release) -> impl Iterator<Item = &'static Command> {
    COMMANDS.iter().filter(move |command| !command.is_subcommand && release.meets(command.needs))
}

/// The command with this one-word name, in any case and of any release.
pub fn find(name: &[u8]) -> Option<&'static Command> {
    // Clearing this bit makes a letter a capital, and makes no byte the space in a subcommand's name.
    const LOWER_CASE: u8 = 0x20;
    COMMANDS.iter().find(|command| {
        command.name.len() == name.len()
            && command.name.bytes().zip(name).all(|(own, given)| own == given & !LOWER_CASE)
    })
}

/// The subcommand that `words` start with, or else the command. It may be of any release.
pub fn resolve<'a>(mut words: impl Iterator<Item = &'a [u8]>) -> Option<&'static Command> {
    let command = find(words.next()?)?;
    let subcommand = words.next().filter(|_| command.has_subcommands());
    subcommand.and_then(|name| command.subcommand(name)).or(Some(command))
}

/// The command to run, if `release` has it and it has the right number of arguments.
pub(crate) fn check(words: &[&[u8]], release: Release) -> Result<&'static Command> {
    let known = |command: &&Command| release.meets(command.needs);
    let mut command = (words.first().and_then(|name| find(name)).filter(known))
        .ok_or_else(|| Error::UnknownCommand(Words::of(words)))?;
    if let [_, name, ..] = words
        && command.has_subcommands()
    {
        let unknown = || Error::UnknownSubcommand { command: command.name, name: (*name).into() };
        command = command.subcommand(name).filter(known).ok_or_else(unknown)?;
    }
    let least = usize::from(command.arity.unsigned_abs());
    let fits = words.len() == least || command.arity < 0 && words.len() > least;
    if fits { Ok(command) } else { Err(Error::Arity(command.name)) }
}

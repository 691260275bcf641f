//! The commands. Each reads all its arguments before it changes anything.

mod acknowledge;
mod add;
mod claim;
mod config;
mod connection;
mod delete;
mod groups;
mod info;
mod keys;
mod modes;
mod pending;
mod range;
mod read;
mod table;
mod trim;

use std::fmt;

pub use modes::modes;
pub use table::COMMANDS;

use crate::args::{Args, before_nul};
use crate::error::{Error, Result};
use crate::event::Fault;
use crate::server::Call;
use crate::stream::{OpenGroup, Policy};

/// How much of what it does not know Redis quotes in an error.
const QUOTED_BYTES: usize = 128;

pub struct Command {
    /// With the subcommand, if it is one: `XGROUP CREATE`.
    pub name: &'static str,
    /// The number of words, the name included. If negative, it is the least number.
    pub arity: i8,
    /// What follows the name: `[optional]`, `<a|b>` for a choice and `...` for a repeat.
    pub syntax: &'static str,
    /// The Redis version that brought it.
    pub since: &'static str,
    /// Arguments that show its use.
    pub example: &'static str,
    is_subcommand: bool,
    pub(crate) run: fn(&mut Call<'_>, Args<'_>) -> Result,
}

impl fmt::Debug for Command {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

impl Command {
    /// 2 for a subcommand, and otherwise 1.
    pub fn name_words(&self) -> usize {
        1 + usize::from(self.is_subcommand)
    }

    /// Each subcommand, with its own part of the name.
    pub fn subcommands(&self) -> impl Iterator<Item = (&'static str, &'static Self)> {
        let candidates = if self.syntax == table::SUBCOMMAND { COMMANDS } else { &[] };
        let own_part = |other: &Self| other.name.strip_prefix(self.name)?.strip_prefix(' ');
        candidates.iter().filter_map(move |other| Some((own_part(other)?, other)))
    }

    pub(crate) fn is_queued(&self) -> bool {
        !matches!(self.name, "MULTI" | "EXEC" | "DISCARD")
    }

    fn subcommand(&self, name: &[u8]) -> Option<&'static Self> {
        self.subcommands()
            .find(|(own, _)| own.as_bytes().eq_ignore_ascii_case(name))
            .map(|found| found.1)
    }
}

/// The command with this one-word name, in any case.
pub fn find(name: &[u8]) -> Option<&'static Command> {
    let found = COMMANDS.iter().find(|command| command.name.as_bytes().eq_ignore_ascii_case(name));
    found.filter(|command| command.name_words() == 1)
}

/// The subcommand that `words` start with, or else the command.
pub fn resolve<'a>(mut words: impl Iterator<Item = &'a [u8]>) -> Option<&'static Command> {
    let command = find(words.next()?)?;
    let subcommand = words.next().filter(|_| command.syntax == table::SUBCOMMAND);
    subcommand.and_then(|name| command.subcommand(name)).or(Some(command))
}

/// The command to run, if it exists and has the right number of arguments.
pub(crate) fn check(words: &[&[u8]]) -> Result<&'static Command> {
    let command = resolve(words.iter().copied()).ok_or_else(|| unknown(words))?;
    if let [_, name, ..] = words
        && command.syntax == table::SUBCOMMAND
    {
        let values = [clipped(name, QUOTED_BYTES), command.name.as_bytes()];
        return Err(Error::with(Fault::Syntax, "unknown subcommand '%'. Try % HELP.", &values));
    }
    let least = usize::from(command.arity.unsigned_abs());
    let fits = words.len() == least || command.arity < 0 && words.len() > least;
    if fits { Ok(command) } else { Err(Error::arity(command.name)) }
}

fn clipped(word: &[u8], most: usize) -> &[u8] {
    before_nul(&word[..word.len().min(most)])
}

fn unknown(words: &[&[u8]]) -> Error {
    let mut args = Args(words);
    let name = clipped(args.word(), QUOTED_BYTES);
    let lead = if args.is_empty() { "" } else { ", with args beginning with: " };
    let mut quoted = Vec::new();
    while !args.is_empty() && quoted.len() < QUOTED_BYTES {
        let word = clipped(args.word(), QUOTED_BYTES - quoted.len());
        [b"'", word, b"' "].iter().for_each(|part| quoted.extend_from_slice(part));
    }
    let fault = Fault::UnknownCommand { name: name.into() };
    Error::with(fault, "unknown command '%'%%", &[name, lead.as_bytes(), &quoted])
}

/// The command that `typed` is most likely a slip for.
pub fn nearest(typed: &[u8]) -> Option<&'static Command> {
    // HSET, ZADD and LRANGE are Redis's commands for other types, and no slips.
    let initial = typed.first()?.to_ascii_uppercase();
    let is_another_family =
        |command: &Command| b"HLMPSZ".contains(&initial) && command.name.as_bytes()[0] != initial;
    let distance = |command: &&Command| edit_distance(command.name.as_bytes(), typed);
    let best = COMMANDS
        .iter()
        .filter(|command| {
            command.name.len().abs_diff(typed.len()) <= 2 && !is_another_family(command)
        })
        .min_by_key(distance);
    best.filter(|command| distance(command) <= (typed.len() / 3).clamp(1, 2))
}

/// Insertions, deletions, replacements and swaps of neighbours, with case ignored.
pub fn edit_distance(a: &[u8], b: &[u8]) -> usize {
    let width = b.len() + 1;
    let mut table = vec![0; (a.len() + 1) * width];
    let same = |i: usize, j: usize| a[i - 1].eq_ignore_ascii_case(&b[j - 1]);
    for cell in 0..table.len() {
        let (i, j) = (cell / width, cell % width);
        table[cell] = i + j;
        if i > 0 && j > 0 {
            let replaced = table[cell - width - 1] + usize::from(!same(i, j));
            table[cell] = replaced.min(table[cell - 1].min(table[cell - width]) + 1);
        }
        if i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j) {
            table[cell] = table[cell].min(table[cell - 2 * width - 2] + 1);
        }
    }
    table[table.len() - 1]
}

const POLICIES: [(&str, Policy); 3] =
    [("KEEPREF", Policy::KeepRef), ("DELREF", Policy::DelRef), ("ACKED", Policy::Acked)];

/// Takes a policy's keyword, unless one has been given already.
fn take_policy(args: &mut Args<'_>, policy: &mut Option<Policy>) -> bool {
    let found = POLICIES.iter().find(|(keyword, _)| policy.is_none() && args.flag(keyword));
    found.map(|found| *policy = Some(found.1)).is_some()
}

impl Call<'_> {
    /// For the commands that answer NOGROUP when the key or the group is missing.
    fn open_group(&mut self, key: &[u8], group: &[u8]) -> Result<OpenGroup<'_>> {
        let opened =
            self.server.keys.stream_mut(key)?.and_then(|stream| stream.open(group, self.events));
        opened.ok_or_else(|| Error::no_key_or_group(key, group, ""))
    }
}

//! The lines of a script or a stored history, read strictly. See docs/formats.md.
//!
//! ```text
//! :pelscope 2
//! :start 1710000000000
//! :server redis-8.8
//! XADD orders * item "blue mug"
//! :advance 60s
//! ```

use pelscope_redis::cli::{self, BadQuoting};
use pelscope_redis::{Bytes, Id, Release, WordIter, Words};

pub use super::writer::Writer;
pub use super::{Alias, Gap, GapKind, Origin, Pasted, Setup};
use crate::base::catalogue::Catalogue;
use crate::base::limits::Limit;

/// The format that is written. Every earlier one is read too.
pub const FORMAT: u64 = 2;
/// The clock of a new playground, in Unix milliseconds.
pub const DEFAULT_START: u64 = 1_710_000_000_000;
/// The client that sends commands unless another is named.
pub const DEFAULT_CLIENT: &str = "main";

const UNITS: [(&str, u64); 5] =
    [("d", 86_400_000), ("h", 3_600_000), ("m", 60_000), ("s", 1000), ("ms", 1)];

/// What one line of a script asks for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Line {
    /// Nothing, or only a comment.
    Blank,
    /// Its words are in the buffer that [`read_line`] was given.
    Command,
    /// `:advance`: a clock move, in milliseconds.
    Advance(u64),
    /// `:client`: the sender of the commands that follow.
    Client(Bytes),
    /// `:disconnect`: this client's connection ends.
    Disconnect(Bytes),
    /// `:unsent`: a line that redis-cli would not send, which a history still remembers.
    Unsent(Bytes),
    /// A line that only a stored history may have.
    Stored(StoredLine),
}

/// A line of a stored history that is not a step.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum StoredLine {
    /// `:pelscope`: the format.
    Format(u64),
    /// `:start`: the clock at the start.
    Start(u64),
    /// `:server`: the release that answers.
    Server(Release),
    /// `:setup`: how many of the first steps are set-up.
    Setup(usize),
    /// `:loaded`: the set-up rebuilds a real stream.
    Loaded,
    /// `:unknown`: something that the load did not know.
    Unknown(Gap),
    /// `:shown`: the reply that a paste showed for the step above.
    Shown(Bytes),
    /// `:alias`: an author's ID that the step above revealed.
    Alias(Alias),
    /// `:variable`: a shell variable that the step above set, with its value if that is known.
    Variable(Bytes, Option<Bytes>),
    /// `:tick`: the clock move above is this much longer.
    Tick(u64),
    /// `:fork`: a new history begins with the first steps of an earlier one.
    Fork {
        /// The earlier history's number.
        branch: usize,
        /// How many of its steps.
        steps: usize,
    },
    /// `:fresh`: a new, empty history begins.
    Fresh,
    /// `:resume`: the lines that follow belong to the history with this number.
    Resume(usize),
}

/// Why a line cannot be read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ScriptError {
    /// redis-cli could not split it into words.
    Quoting(BadQuoting),
    /// It starts with `:`, and is no directive.
    Directive,
    /// `:advance` lacks a number or a unit.
    Duration,
    /// A stored history does not open with `:pelscope` and `:start`, or has a line out of place.
    Header,
    /// `:pelscope` names a later format.
    NewerFormat,
    /// Text with histories that are set aside was added to other steps.
    SeveralHistories,
    /// `:server` names no release that the engine has.
    UnknownServer(Bytes),
    /// Its step would pass a limit.
    Limit(Limit),
}

impl From<Limit> for ScriptError {
    fn from(limit: Limit) -> Self {
        Self::Limit(limit)
    }
}

impl ScriptError {
    /// The cause, as a sentence.
    pub fn describe(&self, catalogue: &Catalogue) -> String {
        let key = match self {
            Self::Quoting(BadQuoting::Unclosed) => "script.unclosed",
            Self::Quoting(BadQuoting::TextAfterQuote) => "script.text-after-quote",
            Self::Directive => "script.directive",
            Self::Duration => "script.duration",
            Self::Header => "script.header",
            Self::NewerFormat => "script.newer",
            Self::SeveralHistories => "script.several",
            Self::UnknownServer(name) => return catalogue.unknown_server(name),
            Self::Limit(limit) => return limit.describe(catalogue),
        };
        catalogue.say(key, &[])
    }
}

/// Reads one line into `words`, which a caller reuses so that a long script allocates little.
pub fn read_line(line: &[u8], words: &mut Words) -> Result<Line, ScriptError> {
    words.clear();
    let mut rest = line;
    while !starts_with_comment(rest)
        && cli::take_word(&mut rest, words).map_err(ScriptError::Quoting)?
    {}
    match line.trim_ascii_start() {
        _ if words.is_empty() => Ok(Line::Blank),
        [b':', ..] => read_directive(&words.iter().collect::<Vec<_>>()),
        _ => Ok(Line::Command),
    }
}

fn starts_with_comment(text: &[u8]) -> bool {
    matches!(text.trim_ascii_start(), [b'#'] | [b'#', b' ' | b'\t' | b'\r' | b'\n', ..])
}

fn read_directive(words: &[&[u8]]) -> Result<Line, ScriptError> {
    match *words {
        [b":advance", time] => read_duration(time).map(Line::Advance).ok_or(ScriptError::Duration),
        [b":advance", ..] => Err(ScriptError::Duration),
        [b":client", name] => Ok(Line::Client(name.into())),
        [b":disconnect", name] => Ok(Line::Disconnect(name.into())),
        [b":unsent", line] => Ok(Line::Unsent(line.into())),
        [b":server", name] => match Release::from_name(name) {
            Some(release) => Ok(Line::Stored(StoredLine::Server(release))),
            None => Err(ScriptError::UnknownServer(name.into())),
        },
        _ => read_stored_line(words).map(Line::Stored).ok_or(ScriptError::Directive),
    }
}

fn read_stored_line(words: &[&[u8]]) -> Option<StoredLine> {
    let index = |word| read_number(word).and_then(|number| usize::try_from(number).ok());
    Some(match *words {
        [b":pelscope", format] => StoredLine::Format(read_number(format)?),
        [b":start", time] => StoredLine::Start(read_number(time)?),
        [b":setup", steps] => StoredLine::Setup(index(steps)?),
        [b":loaded"] => StoredLine::Loaded,
        [b":unknown", name, key, group, count, ref consumer @ ..] if consumer.len() < 2 => {
            let (kind, _) =
                GapKind::NAMES.into_iter().find(|(_, known)| known.as_bytes() == name)?;
            StoredLine::Unknown(Gap {
                kind,
                key: key.into(),
                group: group.into(),
                consumer: consumer.first().map(|name| Bytes::from(*name)),
                count: read_number(count)?,
            })
        }
        [b":shown", reply] => StoredLine::Shown(reply.into()),
        [b":alias", key, theirs, ours] => {
            let (theirs, ours) = (Id::from_argument(theirs)?, Id::from_argument(ours)?);
            StoredLine::Alias(Alias { key: key.into(), theirs, ours })
        }
        [b":variable", name] => StoredLine::Variable(name.into(), None),
        [b":variable", name, value] => StoredLine::Variable(name.into(), Some(value.into())),
        [b":tick", ms] => StoredLine::Tick(read_number(ms)?),
        [b":fork", branch, steps] => {
            StoredLine::Fork { branch: index(branch)?, steps: index(steps)? }
        }
        [b":fresh"] => StoredLine::Fresh,
        [b":resume", branch] => StoredLine::Resume(index(branch)?),
        _ => return None,
    })
}

/// Decimal digits. It saturates, so that a huge number is refused by the limit that it passes.
pub fn read_number(digits: &[u8]) -> Option<u64> {
    digits.first()?;
    digits.iter().try_fold(0u64, |number, digit| {
        let digit = char::from(*digit).to_digit(10)?;
        Some(number.saturating_mul(10).saturating_add(digit.into()))
    })
}

/// A whole number and a unit, such as `60s`, in milliseconds.
pub fn read_duration(word: &[u8]) -> Option<u64> {
    UNITS.iter().find_map(|(unit, ms)| {
        Some(read_number(word.strip_suffix(unit.as_bytes())?)?.saturating_mul(*ms))
    })
}

/// `:advance`, in the largest unit that is exact.
pub fn advance_line(ms: u64) -> String {
    let is_exact = |(_, size): &(&str, u64)| ms >= *size && ms.is_multiple_of(*size);
    let (unit, size) = UNITS.into_iter().find(is_exact).unwrap_or(("ms", 1));
    format!(":advance {}{unit}", ms / size)
}

/// A command as a person would type it.
pub fn command_line<'a>(words: impl IntoIterator<Item = &'a [u8]>) -> String {
    let mut line = String::new();
    push_words(&mut line, &mut words.into_iter());
    line
}

pub(super) fn push_words(text: &mut String, words: &mut dyn Iterator<Item = &[u8]>) {
    for (index, word) in words.enumerate() {
        if index > 0 {
            text.push(' ');
        }
        cli::push_quoted_if_needed(text, word);
    }
}

/// One step of a history.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Action<'a> {
    /// A client sends a command.
    Command {
        /// The client.
        client: &'a Bytes,
        /// The command's words.
        words: WordIter<'a>,
    },
    /// A client types a line that redis-cli would not send.
    Unsent {
        /// The client.
        client: &'a Bytes,
        /// The line, as it was typed.
        line: &'a [u8],
    },
    /// The clock moves by this many milliseconds.
    Advance(u64),
    /// A client's connection ends.
    Disconnect(&'a Bytes),
}

impl<'a> Action<'a> {
    /// The step as a person would type it.
    pub fn line(&self) -> String {
        match self {
            Self::Command { words, .. } => command_line(words.clone()),
            Self::Unsent { line, .. } => String::from_utf8_lossy(line).into_owned(),
            Self::Advance(ms) => advance_line(*ms),
            Self::Disconnect(client) => format!(":disconnect {}", cli::quote_if_needed(client)),
        }
    }

    /// The client that it is about. A clock move has none.
    pub fn client(&self) -> Option<&'a Bytes> {
        match self {
            Self::Command { client, .. }
            | Self::Unsent { client, .. }
            | Self::Disconnect(client) => Some(client),
            Self::Advance(_) => None,
        }
    }
}

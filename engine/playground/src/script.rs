//! Scripts, read strictly, and the stored form of a history. See docs/formats.md.
//!
//! ```text
//! :pelscope 1
//! :start 1710000000000
//! "XADD" "orders" "*" "item" "mug"
//! :advance 60s
//! ```

use pelscope_redis::cli::{self, BadQuoting};
use pelscope_redis::{Bytes, WordIter, Words};

use crate::catalogue::Catalogue;
use crate::limits::Limit;

pub const FORMAT: u64 = 1;
pub const DEFAULT_START: u64 = 1_710_000_000_000;
pub const DEFAULT_CLIENT: &str = "main";

const UNITS: [(&str, u64); 5] =
    [("d", 86_400_000), ("h", 3_600_000), ("m", 60_000), ("s", 1000), ("ms", 1)];

/// What one line of a script asks for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Line {
    Blank,
    /// Its words are in the buffer that [`read_line`] was given.
    Command,
    Advance(u64),
    Client(Bytes),
    Disconnect(Bytes),
    /// `:unsent`: a line that redis-cli would not send, which a history still remembers.
    Unsent(Bytes),
    /// `:pelscope`: the format of a stored history.
    Format(u64),
    /// `:start`: the clock at the start of a stored history.
    Start(u64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScriptError {
    Quoting(BadQuoting),
    Directive,
    Duration,
    /// A stored history does not open with `:pelscope` and `:start`, or repeats one.
    Header,
    NewerFormat,
    Limit(Limit),
}

impl ScriptError {
    pub fn describe(self, catalogue: &Catalogue) -> String {
        let key = match self {
            Self::Quoting(BadQuoting::Unclosed) => "script.unclosed",
            Self::Quoting(BadQuoting::TextAfterQuote) => "script.text-after-quote",
            Self::Directive => "script.directive",
            Self::Duration => "script.duration",
            Self::Header => "script.header",
            Self::NewerFormat => "script.newer",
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
        [b':', ..] => read_directive(words.iter()),
        _ => Ok(Line::Command),
    }
}

fn starts_with_comment(text: &[u8]) -> bool {
    matches!(text.trim_ascii_start(), [b'#'] | [b'#', b' ' | b'\t' | b'\r' | b'\n', ..])
}

fn read_directive(mut words: WordIter<'_>) -> Result<Line, ScriptError> {
    let (name, value, surplus) = (words.next(), words.next(), words.next());
    let line = match (name, value, surplus) {
        (Some(b":advance"), ..) => {
            let duration = value.filter(|_| surplus.is_none()).and_then(read_duration);
            return duration.map(Line::Advance).ok_or(ScriptError::Duration);
        }
        (Some(b":client"), Some(name), None) => Some(Line::Client(name.into())),
        (Some(b":disconnect"), Some(name), None) => Some(Line::Disconnect(name.into())),
        (Some(b":unsent"), Some(line), None) => Some(Line::Unsent(line.into())),
        (Some(b":pelscope"), Some(format), None) => read_number(format).map(Line::Format),
        (Some(b":start"), Some(time), None) => read_number(time).map(Line::Start),
        _ => None,
    };
    line.ok_or(ScriptError::Directive)
}

/// Saturates, so that a huge number is refused by the limit that it passes.
fn read_number(digits: &[u8]) -> Option<u64> {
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
    let (unit, size) =
        UNITS.into_iter().find(|u| ms >= u.1 && ms.is_multiple_of(u.1)).unwrap_or(UNITS[4]);
    format!(":advance {}{unit}", ms / size)
}

/// A command as a person would type it.
pub fn command_line<'a>(words: impl IntoIterator<Item = &'a [u8]>) -> String {
    join(&mut words.into_iter(), cli::quote_if_needed)
}

fn join(words: &mut dyn Iterator<Item = &[u8]>, quote: fn(&[u8]) -> String) -> String {
    let mut line = String::new();
    for word in words {
        if !line.is_empty() {
            line.push(' ');
        }
        line.push_str(&quote(word));
    }
    line
}

/// One step of a history.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Action<'a> {
    Command { client: &'a Bytes, words: WordIter<'a> },
    Unsent { client: &'a Bytes, line: &'a [u8] },
    Advance(u64),
    Disconnect(&'a Bytes),
}

impl Action<'_> {
    /// The step as a person would type it.
    pub fn line(&self) -> String {
        match self {
            Self::Command { words, .. } => command_line(words.clone()),
            Self::Unsent { line, .. } => String::from_utf8_lossy(line).into_owned(),
            Self::Advance(ms) => advance_line(*ms),
            Self::Disconnect(client) => format!(":disconnect {}", cli::quote_if_needed(client)),
        }
    }
}

/// Writes a stored history.
#[derive(Clone, Debug)]
pub struct Writer {
    text: String,
    client: Bytes,
}

impl Writer {
    pub fn new(start: u64) -> Self {
        let text = format!(":pelscope {FORMAT}\n:start {start}\n");
        Self { text, client: DEFAULT_CLIENT.into() }
    }

    /// Goes on from earlier lines, after which `client` is current.
    pub fn continuing(client: Bytes) -> Self {
        Self { text: String::new(), client }
    }

    /// Adds a command from the current client.
    pub fn command<'a>(&mut self, words: impl IntoIterator<Item = &'a [u8]>) {
        self.line(&join(&mut words.into_iter(), cli::quote));
    }

    pub fn action(&mut self, action: Action<'_>) {
        if let Action::Command { client, .. } | Action::Unsent { client, .. } = action
            && *client != self.client
        {
            self.client = client.clone();
            self.directive("client", client);
        }
        match action {
            Action::Command { words, .. } => self.command(words),
            Action::Unsent { line, .. } => self.directive("unsent", line),
            Action::Advance(ms) => self.line(&advance_line(ms)),
            Action::Disconnect(client) => self.directive("disconnect", client),
        }
    }

    pub fn finish(self) -> String {
        self.text
    }

    fn directive(&mut self, name: &str, value: &[u8]) {
        self.line(&format!(":{name} {}", cli::quote(value)));
    }

    fn line(&mut self, line: &str) {
        self.text.push_str(line);
        self.text.push('\n');
    }
}

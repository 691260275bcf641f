use pelscope_redis::Release;

use super::{REPLY_BYTES, REPLY_DEPTH};
use crate::base::catalogue::Catalogue;

/// Why a pasted reply was not loaded.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LoadError {
    /// More than [`REPLY_BYTES`].
    TooLarge,
    /// Deeper than [`REPLY_DEPTH`].
    TooDeep,
    /// The text has no capture, and no reply about a stream.
    NoReply,
    /// redis-cli's output was piped or redirected, which drops all structure.
    RawOutput,
    /// The replies are about more than one stream.
    SeveralStreams,
    /// The reply at this line could be about more than one group.
    WhichGroup(usize),
    /// This line is not as redis-cli prints one.
    BadLine(usize),
    /// This line's number and indentation follow from no line above it.
    Misplaced(usize),
    /// The JSON is damaged at this line.
    BadJson(usize),
    /// Bytes that are not UTF-8 were replaced on the way.
    CorruptedJson,
    /// `--json` and `--quoted-json` could both have printed this, for different values.
    WhichJson,
    /// A tool has passed a 64-bit number through floating point.
    Rounded,
    /// The field is absent or has the wrong form.
    Field(&'static str),
    /// The text ends before the reply does.
    Unfinished,
    /// A later release of pelscope wrote this capture.
    NewerCapture,
    /// No Redis holds this state.
    Inconsistent,
    /// The stream has released entries, and this server has no XNACK.
    NoRelease(Release),
    /// The clock that was asked for is before a time in the reply.
    ClockBehind {
        /// That time.
        newest: u64,
    },
    /// The clock would be past its limit.
    ClockOutOfRange,
}

impl LoadError {
    /// For JSON that starts on line `first`.
    pub(super) fn of_json(error: &serde_json::Error, first: usize) -> Self {
        match error {
            _ if error.is_eof() => Self::Unfinished,
            _ if error.to_string().starts_with("recursion") => Self::TooDeep,
            _ => Self::BadJson(first + error.line() - 1),
        }
    }
    /// The cause, as a sentence.
    pub fn describe(&self, catalogue: &Catalogue) -> String {
        let plain = |key| catalogue.say(key, &[]);
        match self {
            Self::TooLarge => catalogue.say("load.too-large", &[("most", &(REPLY_BYTES >> 20))]),
            Self::TooDeep => catalogue.say("load.too-deep", &[("most", &REPLY_DEPTH)]),
            Self::NoReply => plain("load.no-reply"),
            Self::RawOutput => plain("load.raw"),
            Self::SeveralStreams => plain("load.several"),
            Self::WhichGroup(line) => catalogue.say("load.which-group", &[("line", line)]),
            Self::WhichJson => plain("load.which-json"),
            Self::BadLine(line) => catalogue.say("load.bad-line", &[("line", line)]),
            Self::Misplaced(line) => catalogue.say("load.misplaced", &[("line", line)]),
            Self::BadJson(line) => catalogue.say("load.bad-json", &[("line", line)]),
            Self::CorruptedJson => plain("load.corrupted"),
            Self::Rounded => plain("load.rounded"),
            Self::Field(field) => catalogue.say("load.field", &[("field", field)]),
            Self::Unfinished => plain("load.unfinished"),
            Self::NewerCapture => plain("load.newer"),
            Self::NoRelease(release) => {
                catalogue.say("load.no-release", &[("server", &release.title())])
            }
            Self::Inconsistent => plain("load.inconsistent"),
            Self::ClockBehind { newest } => {
                catalogue.say("load.clock-behind", &[("newest", newest)])
            }
            Self::ClockOutOfRange => plain("load.clock-range"),
        }
    }
}

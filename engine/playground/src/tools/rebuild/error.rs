use pelscope_redis::Bytes;

use super::{REPLY_BYTES, REPLY_DEPTH};
use crate::base::catalogue::Catalogue;

/// Why a pasted reply was not loaded.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LoadError {
    TooLarge,
    TooDeep,
    NoReply,
    /// redis-cli's output was piped or redirected, which drops all structure.
    RawOutput,
    /// The reply to XINFO STREAM without FULL.
    NotFull,
    SeveralReplies,
    /// From before Redis 7.0.
    TooOld,
    BadLine(usize),
    /// This line's number and indentation follow from no line above it.
    Misplaced(usize),
    BadJson(usize),
    /// Bytes that are not UTF-8 were replaced on the way.
    CorruptedJson,
    /// A tool has passed a 64-bit number through floating point.
    Rounded,
    /// The field is absent or has the wrong form.
    Field(&'static str),
    /// The text ends before the reply does.
    Unfinished,
    EntriesCutShort {
        shown: usize,
        total: u64,
    },
    PendingCutShort {
        group: Bytes,
        shown: usize,
        total: u64,
    },
    /// No Redis holds this state.
    Inconsistent,
    ClockBehind {
        newest: u64,
    },
    ClockOutOfRange,
}

impl LoadError {
    pub fn describe(&self, catalogue: &Catalogue) -> String {
        let plain = |key| catalogue.say(key, &[]);
        match self {
            Self::TooLarge => catalogue.say("load.too-large", &[("most", &(REPLY_BYTES >> 20))]),
            Self::TooDeep => catalogue.say("load.too-deep", &[("most", &REPLY_DEPTH)]),
            Self::NoReply => plain("load.no-reply"),
            Self::RawOutput => plain("load.raw"),
            Self::NotFull => plain("load.not-full"),
            Self::SeveralReplies => plain("load.several"),
            Self::TooOld => plain("load.too-old"),
            Self::BadLine(line) => catalogue.say("load.bad-line", &[("line", line)]),
            Self::Misplaced(line) => catalogue.say("load.misplaced", &[("line", line)]),
            Self::BadJson(line) => catalogue.say("load.bad-json", &[("line", line)]),
            Self::CorruptedJson => plain("load.corrupted"),
            Self::Rounded => plain("load.rounded"),
            Self::Field(field) => catalogue.say("load.field", &[("field", field)]),
            Self::Unfinished => plain("load.unfinished"),
            Self::EntriesCutShort { shown, total } => {
                catalogue.say("load.entries-cut", &[("shown", shown), ("total", total)])
            }
            Self::PendingCutShort { group, shown, total } => catalogue.say(
                "load.pending-cut",
                &[("group", &group.label()), ("shown", shown), ("total", total)],
            ),
            Self::Inconsistent => plain("load.inconsistent"),
            Self::ClockBehind { newest } => {
                catalogue.say("load.clock-behind", &[("newest", newest)])
            }
            Self::ClockOutOfRange => plain("load.clock-range"),
        }
    }
}

//! How much a playground takes. docs/limits.md states the same figures.

use std::fmt;

use super::catalogue::Catalogue;

/// One line of input.
pub const LINE_BYTES: usize = 16 << 20;
/// A paste, a file or a stored history.
pub const SCRIPT_BYTES: usize = 256 << 20;
/// The replies and events of one step.
pub const REPLY_BYTES: usize = pelscope_redis::OUTCOME_BYTES as usize;
/// The steps in a history.
pub const STEPS: usize = 5_000_000;
/// Counted first, so that a paste with too many steps is refused without running them.
pub const PASTE_LINES: usize = STEPS;
/// The end of the year 9999, which a JavaScript number still holds exactly.
pub const CLOCK_MS: u64 = 253_402_300_799_999;
/// Enforced by the binding, which alone can see the heap.
pub const MEMORY_BYTES: usize = 1 << 30;
/// The columns of a comparison.
pub const COLUMNS: usize = 6;

/// The limit that a request would pass. The playground is left as it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    /// [`LINE_BYTES`].
    Line,
    /// [`SCRIPT_BYTES`], for a paste or a file.
    Script,
    /// [`SCRIPT_BYTES`], for the history once it is saved. A larger one could not be opened again.
    Saved,
    /// [`REPLY_BYTES`].
    Reply,
    /// [`PASTE_LINES`].
    Lines,
    /// [`STEPS`].
    Steps,
    /// [`CLOCK_MS`].
    Clock,
    /// [`MEMORY_BYTES`].
    Memory,
    /// [`COLUMNS`].
    Columns,
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.describe(&Catalogue::english()))
    }
}

impl std::error::Error for Limit {}

impl Limit {
    /// The refusal, as a sentence that names the limit.
    pub fn describe(self, catalogue: &Catalogue) -> String {
        let (key, most) = match self {
            Self::Line => ("limit.line", LINE_BYTES >> 20),
            Self::Script => ("limit.script", SCRIPT_BYTES >> 20),
            Self::Saved => ("limit.saved", SCRIPT_BYTES >> 20),
            Self::Reply => ("limit.reply", REPLY_BYTES >> 20),
            Self::Lines => ("limit.lines", PASTE_LINES),
            Self::Steps => ("limit.steps", STEPS),
            Self::Clock => ("limit.clock", 9999),
            Self::Memory => ("limit.memory", MEMORY_BYTES >> 20),
            Self::Columns => ("limit.columns", COLUMNS),
        };
        catalogue.say(key, &[("most", &most)])
    }
}

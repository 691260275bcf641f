//! How much a playground takes. docs/limits.md states the same figures.

use std::fmt;

pub const LINE_BYTES: usize = 16 << 20;
/// A paste, a file or a stored history.
pub const SCRIPT_BYTES: usize = 256 << 20;
/// The replies and events of one step.
pub const REPLY_BYTES: usize = pelscope_redis::OUTCOME_BYTES as usize;
pub const STEPS: usize = 5_000_000;
/// Counted first, so that a paste with too many steps is refused without running them.
pub const PASTE_LINES: usize = STEPS;
/// The end of the year 9999, which a JavaScript number still holds exactly.
pub const CLOCK_MS: u64 = 253_402_300_799_999;
/// Enforced by the binding, which alone can see the heap.
pub const MEMORY_BYTES: usize = 1 << 30;

/// The limit that a request would pass. The playground is left as it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    Line,
    Script,
    Reply,
    Lines,
    Steps,
    Clock,
    Memory,
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.describe(&crate::catalogue::Catalogue::english()))
    }
}

impl std::error::Error for Limit {}

impl Limit {
    pub fn describe(self, catalogue: &crate::catalogue::Catalogue) -> String {
        let (key, most) = match self {
            Self::Line => ("limit.line", LINE_BYTES >> 20),
            Self::Script => ("limit.script", SCRIPT_BYTES >> 20),
            Self::Reply => ("limit.reply", REPLY_BYTES >> 20),
            Self::Lines => ("limit.lines", PASTE_LINES),
            Self::Steps => ("limit.steps", STEPS),
            Self::Clock => ("limit.clock", 9999),
            Self::Memory => ("limit.memory", MEMORY_BYTES >> 20),
        };
        catalogue.say(key, &[("most", &most)])
    }
}

//! Lessons: reading their data files, and judging what a learner did. See docs/lessons.md.
//!
//! ```
//! use pelscope::Playground;
//! use pelscope::lesson::{LessonFile, judge};
//!
//! let lesson = LessonFile::read(include_str!("../../../lessons/03-dead-consumer.json"))?;
//! let (mut playground, client) = (Playground::default(), "main".into());
//! playground.run_script(&lesson.setup.join("\n"), &client)?;
//! playground.run(&client, "XAUTOCLAIM orders billing bob 60000 0-0")?;
//! playground.run(&client, "XACK orders billing 1-0 2-0")?;
//! assert!(judge(&lesson, &playground)?.passed);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod condition;
mod file;
mod judge;

use std::fmt;

pub use condition::Condition;
pub use file::{Goal, LessonFile, LessonText, Mistake, Prediction, PredictionText, Trap};
pub use judge::{COMMON_TRAPS, GoalResult, Sprung, Verdict, judge};

/// The largest lesson file.
pub const FILE_BYTES: usize = 64 << 10;
/// The longest history that is judged. Traps are checked after every step.
pub const HISTORY_STEPS: usize = 2000;

/// Why a lesson could not be read, or a history could not be judged.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LessonError {
    /// The file is larger than [`FILE_BYTES`].
    FileTooLarge,
    /// What is wrong with the lesson file.
    Invalid(String),
    /// The history is longer than [`HISTORY_STEPS`].
    HistoryTooLong,
    /// The history does not begin with the lesson's set-up.
    NotSetUp,
}

impl fmt::Display for LessonError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::FileTooLarge => write!(f, "A lesson may take at most {} KiB.", FILE_BYTES >> 10),
            Self::Invalid(cause) => write!(f, "This is not a valid lesson: {cause}."),
            Self::HistoryTooLong => {
                write!(f, "A history of more than {HISTORY_STEPS} steps cannot be judged.")
            }

            Self::NotSetUp => f.write_str("The history does not begin with the lesson's set-up."),
        }
    }
}

impl std::error::Error for LessonError {}

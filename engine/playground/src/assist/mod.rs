//! Syntax hints, completion and help, all from the one command table.

use serde::Serialize;

/// What to offer for a line that is being typed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Assistance {
    /// The syntax still to come, to show after the line.
    pub hint: String,
    /// The line up to the word being typed. A candidate is completed by appending it to this.
    pub stem: String,
    pub candidates: Vec<String>,
}

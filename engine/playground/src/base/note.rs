//! A sentence for the learner, with what to try next.

use serde::Serialize;

/// One or more sentences about a step or a paste.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Note {
    /// The sentences.
    pub text: String,
    /// Something was lost, or did not happen.
    pub warning: bool,
    /// Work or data was lost.
    pub loss: bool,
    /// What the reader could do next.
    pub suggestions: Vec<Suggestion>,
}

/// Something to run, as a button offers it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Suggestion {
    /// What it does, as a name that is the same in every language, such as `ack` or `SILENT`.
    pub id: String,
    /// The button's text.
    pub label: String,
    /// The commands or directives, one on a line.
    pub script: String,
}

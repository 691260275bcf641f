//! The forgiving reader in front of scripts.

use serde::Serialize;

use crate::note::Note;

/// What a paste did besides taking steps.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct PasteReport {
    pub notices: Vec<Notice>,
    /// The client that was current at the end.
    pub client: String,
}

/// Something in a paste that was dropped, rewritten or could not be read.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Notice {
    /// Counted from 1.
    pub line: u32,
    /// The line was meant to run and did not.
    pub failed: bool,
    pub note: Note,
}

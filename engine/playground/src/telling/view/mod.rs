//! Windows on a playground, for drawing. None but a search costs more than what it returns and the
//! last step.

mod life;
mod log;
mod overview;
mod scene;
mod search;
mod tables;
mod transitions;
mod types;

pub use scene::{Card, Lane, Pile, PileKind, Scene};
pub use search::{PendingColumn, PendingMatches, PendingQuery};
pub use types::*;

/// The rows from `offset` on, at most `limit`.
#[derive(Clone, Copy, Debug)]
pub struct Window {
    /// The first row, counted from 0.
    pub offset: usize,
    /// The most rows.
    pub limit: usize,
}

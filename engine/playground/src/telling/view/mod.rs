//! Windows on a playground, for drawing. None costs more than the rows that it returns.

mod life;
mod log;
mod overview;
mod tables;
mod transitions;
mod types;

pub use types::*;

/// The rows from `offset` on, at most `limit`.
#[derive(Clone, Copy, Debug)]
pub struct Window {
    /// The first row, counted from 0.
    pub offset: usize,
    /// The most rows.
    pub limit: usize,
}

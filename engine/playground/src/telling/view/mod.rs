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
    pub offset: usize,
    pub limit: usize,
}

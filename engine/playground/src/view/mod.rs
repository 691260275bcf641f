//! Windows on a playground, for drawing.

mod types;

pub use types::*;

//! Loads a real stream, and exports a state for a real server. See docs/real-streams.md.
//!
//! Both read `XINFO STREAM key FULL COUNT 0` into a `state::Stream`, which `plan` turns into
//! ordinary commands.

mod error;
mod export;
mod load;
mod node;
mod pasted;
mod plan;
mod state;
mod terminal;

pub use error::LoadError;
pub use export::{ExportError, shell_script};
pub use load::{ClockSource, LoadOptions, Loaded, load};

use crate::base::catalogue::Catalogue;

/// The most text that is read as a reply.
pub const REPLY_BYTES: usize = 64 << 20;
/// A real reply is 7 lists deep.
pub const REPLY_DEPTH: usize = 16;

pub const ENGLISH: &str = include_str!("../../../catalogue/en/rebuild.txt");
pub const CHINESE: &str = include_str!("../../../catalogue/zh-CN/rebuild.txt");

/// The sentences of this module, in `en` or `zh-CN`.
pub fn catalogue(lang: &str) -> Catalogue {
    Catalogue::new(if lang == "zh-CN" { CHINESE } else { ENGLISH })
}

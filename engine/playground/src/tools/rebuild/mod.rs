//! Loads a real stream, and exports a state for a real server. See docs/real-streams.md.
//!
//! A load has three stages. `pasted` or `capture` reads text into a [`Snapshot`], which holds only
//! what the server said. `assume` fills in the rest, and lists what it had to guess. `plan` turns
//! that state into ordinary commands. An export gives `plan` the state of the playground.

mod assume;
mod capture;
mod error;
mod export;
mod load;
mod pasted;
mod plan;
mod reply;
mod scanner;
mod server;
mod snapshot;
mod state;
mod terminal;

pub use error::LoadError;
pub use export::{ExportError, shell_script};
pub(crate) use load::{CLOCK_IDS, describe_gaps};
pub use load::{ClockSource, LoadOptions, Loaded, load};
pub use snapshot::Snapshot;

use crate::base::catalogue::{self, Catalogue};

/// The most text that is read as a reply.
pub const REPLY_BYTES: usize = 64 << 20;
/// A real reply is 7 lists deep.
pub const REPLY_DEPTH: usize = 16;
/// The field and value of an entry whose own were not loaded.
pub const PLACEHOLDER: [&str; 2] = ["payload", "(not loaded)"];

/// The sentences for loading and diagnosing, with the usual ones, in `en` or `zh-CN`.
pub fn catalogue(lang: &str) -> Catalogue {
    let parts = match lang {
        "zh-CN" => [include_str!("../../../catalogue/zh-CN/rebuild.txt"), catalogue::CHINESE],
        _ => [include_str!("../../../catalogue/en/rebuild.txt"), catalogue::ENGLISH],
    };
    Catalogue::new(parts.concat())
}

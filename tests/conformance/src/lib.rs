//! Evidence that the engine answers as each real server does. See `docs/testing.md`.

pub mod engine;
pub mod generate;
#[cfg(feature = "live")]
pub mod live;
mod mask;
mod script;
pub mod shrink;
pub mod transcript;
pub mod wire;

pub use script::{Answer, Input, START, Script, Word, first_client, is};
pub use wire::Wire;

include!(concat!(env!("OUT_DIR"), "/transcripts.rs"));

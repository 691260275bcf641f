//! Redis 8.8.0 Streams as a deterministic state machine: no I/O, no clock of its own, no prose.

mod bytes;
pub mod cli;
pub mod event;
mod id;
pub mod tree;
mod words;

pub use bytes::Bytes;
pub use event::Event;
pub use id::Id;
pub use words::{WordIter, Words};

//! Redis Streams as a deterministic state machine: no I/O, no clock of its own, no prose.
//!
//! ```
//! use pelscope_redis::Server;
//!
//! let mut server = Server::new(1_710_000_000_000);
//! server.advance(5);
//! let outcome = server.execute(&"main".into(), &[b"XADD", b"orders", b"*", b"item", b"mug"]);
//! assert_eq!(outcome.reply.unwrap().text(outcome.protocol), "\"1710000000005-0\"");
//! assert_eq!(server.stream(b"orders").unwrap().entries().len(), 1);
//! ```

#![warn(missing_docs)]

mod args;
mod bytes;
pub mod cli;
pub mod commands;
mod error;
pub mod event;
mod glob;
mod id;
mod keyspace;
mod release;
mod reply;
mod server;
mod stream;
pub mod tree;
mod words;

pub use bytes::Bytes;
pub use event::Event;
pub use id::Id;
pub use keyspace::Key;
pub use release::{Capability, Release};
pub use reply::{Protocol, Reply, Token};
pub use server::{Client, OUTCOME_BYTES, Outcome, Server, Setting, Wait, Woken};
pub use stream::{Consumer, Fields, Group, Pending, Stream};
pub use words::{WordIter, Words};

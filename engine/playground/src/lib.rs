//! A playground for Redis Streams: the stream commands on a virtual clock, with a history to
//! rewind and fork, and plain sentences on what each step did and why.
//!
//! ```
//! use pelscope::Playground;
//!
//! let mut playground = Playground::default();
//! let script = "
//!     XADD orders 1-0 item mug
//!     XGROUP CREATE orders billing 0
//!     XREADGROUP GROUP billing alice STREAMS orders >
//!     XNACK orders billing SILENT IDS 1 1-0";
//! playground.run_script(script, &"main".into())?;
//!
//! let step = playground.last_step().unwrap();
//! assert_eq!(step.text(), "(integer) 1");
//! assert!(step.notes()[0].text.starts_with("1-0 is released from alice"));
//! # Ok::<(), pelscope::limits::Limit>(())
//! ```
//!
//! For the bare server, with no history or prose, see [`redis::Server`].

#![warn(missing_docs)]

// The floors, lowest first. Each imports only from those before it, which tests/floors.rs checks.
mod base;

mod history;

mod input;

mod telling;

mod tools;

pub use base::{catalogue, limits, note};
pub use history::{Playground, RestoreError, Start, Step, script};
pub use input::paste;
pub use pelscope_redis as redis;
pub use telling::{ReplyTree, assist, comparison, explain, view, walkthrough};
pub use tools::{diagnosis, lesson, rebuild, simulation, socket};

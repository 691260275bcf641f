//! A playground for Redis Streams: Redis 8.8.0's stream commands on a virtual clock, with a
//! history to rewind and fork, and plain sentences on what each step did and why.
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

mod actions;
pub mod assist;
pub mod catalogue;
mod explain;
mod history;
mod ledger;
pub mod lesson;
pub mod limits;
pub mod note;
pub mod paste;
mod phrases;
mod playground;
pub mod rebuild;
pub mod script;
pub mod simulation;
mod step;
mod stored;
pub mod view;

pub use pelscope_redis as redis;
pub use playground::Playground;
pub use step::{ReplyTree, Step};
pub use stored::RestoreError;

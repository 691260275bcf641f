//! The history, and what it records.
//!
//! A [`Playground`] has branches. Each is a [`History`]: a list of steps, with checkpoints to
//! replay them from. A [`World`] is the state at one position: the server, and the ledger of what
//! Redis forgets.

mod branches;
mod journal;
pub mod ledger;
mod origin;
mod playground;
mod renaming;
mod replay;
pub mod script;
mod setup;
pub mod step;
mod steps;
mod stored;
mod timeline;
mod world;
mod writer;

pub use origin::{Alias, Origin, Pasted};
pub use playground::Playground;
pub use setup::{Gap, GapKind, Setup, Start};
pub use step::Step;
pub use stored::RestoreError;
pub use timeline::History;
pub use world::{World, is_help};

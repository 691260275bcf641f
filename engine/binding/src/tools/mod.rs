//! What the page and the package have, and an embed does without.

mod diagnosis;
mod lesson;
mod rebuild;
mod saving;
mod search;
mod simulation;
#[cfg(feature = "socket")]
mod socket;

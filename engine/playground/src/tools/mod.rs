//! The tools that are built on the playground. An embed needs none of them.

pub mod diagnosis;
pub mod lesson;
pub mod rebuild;
pub mod simulation;
pub mod socket;

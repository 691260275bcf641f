//! Telling the user: replies as text, explanations, views, hints and comparisons.

mod actions;
pub mod assist;
pub mod comparison;
pub mod explain;
mod ids;
mod modes;
mod replies;
pub mod view;
pub mod walkthrough;

pub use ids::Ids;
pub use replies::ReplyTree;

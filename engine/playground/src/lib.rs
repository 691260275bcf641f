//! A playground for Redis Streams.

pub mod assist;
pub mod catalogue;
pub mod lesson;
pub mod limits;
pub mod note;
pub mod paste;
pub mod rebuild;
pub mod script;
pub mod simulation;
pub mod view;

pub use pelscope_redis as redis;

//! The tests that need a real Redis 8.8.0.

mod generated;
mod harness;
mod lessons;
mod printing;
mod rebuild;
mod transcripts;

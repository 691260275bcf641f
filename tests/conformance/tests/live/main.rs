//! The tests that need real servers.

mod generated;
mod harness;
mod lessons;
mod printing;
mod rebuild;
mod substitutes;
mod transcripts;

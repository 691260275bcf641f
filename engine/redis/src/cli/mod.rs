//! What redis-cli does around the server: it splits a line into words and prints the reply.

mod frame;
mod quoting;

pub use frame::Frame;
pub use quoting::{BadQuoting, label, quote, quote_if_needed, split, take_word, unlabel};

//! What redis-cli does around the server: it splits a line into words and prints the reply.

mod printer;
mod quoting;

pub use printer::Printer;
pub use quoting::{
    BadQuoting, label, push_quoted_if_needed, quote, quote_if_needed, split, take_word, unlabel,
};

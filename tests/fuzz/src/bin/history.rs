//! A stored history, which is what a link or saved work holds.
#![no_main]

use pelscope::Playground;
use pelscope_fuzz::check_history;

libfuzzer_sys::fuzz_target!(|text: &str| {
    match Playground::restore(text) {
        Ok(mut playground) => check_history(&mut playground),
        Err(error) => assert!(!error.to_string().is_empty()),
    }
});

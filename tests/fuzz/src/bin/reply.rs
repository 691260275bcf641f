//! A pasted reply to XINFO STREAM FULL.
#![no_main]

use pelscope::Playground;
use pelscope::rebuild::{self, LoadOptions};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let catalogue = rebuild::catalogue("en");
    match rebuild::load(text, &LoadOptions::default(), &catalogue) {
        Ok(loaded) => {
            let playground = Playground::restore(&loaded.history).expect("a loaded stream opens");
            assert_eq!(playground.server().now(), loaded.now);
            // Only the script's own two lines end a here-document.
            let script = rebuild::shell_script(playground.server()).unwrap();
            assert_eq!(script.lines().filter(|line| *line == "END").count(), 2);
        }
        Err(error) => assert!(!error.describe(&catalogue).is_empty()),
    }
});

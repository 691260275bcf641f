//! A capture, or pasted replies about a stream.
#![no_main]

use pelscope::Playground;
use pelscope::diagnosis::{DiagnosisOptions, diagnose};
use pelscope::rebuild::{self, LoadOptions};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let catalogue = rebuild::catalogue("en");
    match rebuild::load(text, &LoadOptions::default(), &catalogue) {
        Ok(loaded) => {
            let mut playground =
                Playground::restore(&loaded.history).expect("a loaded stream opens");
            assert_eq!(playground.server().now(), loaded.now);
            assert!((0..playground.len()).all(|index| !playground.step(index).unwrap().failed()));
            let found = diagnose(&playground, DiagnosisOptions::default(), &catalogue);
            assert!(found.findings.iter().all(|finding| finding.has_fix != finding.fix.is_empty()));
            // Only the script's own two lines end a here-document.
            let script = rebuild::shell_script(playground.server()).unwrap();
            assert_eq!(script.lines().filter(|line| *line == "END").count(), 2);
        }
        Err(error) => assert!(!error.describe(&catalogue).is_empty()),
    }
});

//! A lesson's data file.
#![no_main]

use pelscope::Playground;
use pelscope::lesson::{LessonFile, judge};
use pelscope_fuzz::client;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let verdict = LessonFile::read(text).and_then(|lesson| {
        let mut playground = Playground::default();
        for script in [&lesson.setup, &lesson.solution] {
            // A script that passes a limit takes no step, which the judge has to cope with too.
            _ = playground.run_script(&script.join("\n"), &client());
        }
        judge(&lesson, &playground)
    });
    match verdict {
        Ok(verdict) => assert!(!verdict.goals.is_empty()),
        Err(error) => assert!(!error.to_string().is_empty()),
    }
});

//! Text that is pasted, opened as a file or given to `runScript()`.
#![no_main]

use pelscope::Playground;
use pelscope_fuzz::{check_history, client};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut playground = Playground::default();
    match playground.run_script(text, &client()) {
        Ok(report) => {
            let lines = 1..=text.split(['\n', '\r']).count() as u32 + 1;
            assert!(report.notices.iter().all(|notice| lines.contains(&notice.line)));
            check_history(&mut playground);
        }
        Err(_) => assert_eq!(playground.save(), Playground::default().save()),
    }
});

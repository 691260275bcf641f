//! A short seeded search on each server. docs/testing.md says how to run a long one.

use pelscope_conformance::live::{Search, first_difference, search};
use pelscope_redis::Release;

#[test]
fn generated_commands_get_the_same_bytes_from_each_server() {
    let mut found = Vec::new();
    for release in Release::ALL {
        let commands = if release == Release::default() { 50_000 } else { 15_000 };
        let plan = Search { release, seed: 1, commands, most_differences: 3 };
        search(&plan, |script| found.push(script));
    }
    assert!(found.is_empty(), "\n{}", found.join("\n"));
}

#[test]
fn a_blocked_read_gets_as_many_entries_as_on_each_server() {
    // No episode adds enough entries at once to reach Redis 7.0's bound.
    let adds = "XADD s * f v\n".repeat(1001);
    for release in Release::ALL {
        let script = format!(
            ":server {}
            XGROUP CREATE s g 0 MKSTREAM
            :client a\nXREAD BLOCK 0 STREAMS s $
            :client b\nXREADGROUP GROUP g b BLOCK 0 STREAMS s >
            :client c\nXREAD BLOCK 0 COUNT 2000 STREAMS s $
            :client main\nMULTI\n{adds}EXEC",
            release.name()
        );
        if let Some(difference) = first_difference(&script) {
            panic!("{}: {difference}", release.title());
        }
    }
}

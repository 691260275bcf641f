//! A short seeded search on each server. docs/testing.md says how to run a long one.

use pelscope_conformance::live::{Search, search};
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

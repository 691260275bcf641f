use pelscope_conformance::live::{Search, search};

#[test]
fn generated_commands_get_the_same_bytes() {
    let mut found = Vec::new();
    let plan =
        Search { release: Default::default(), seed: 1, commands: 100_000, most_differences: 3 };
    search(&plan, |script| found.push(script));
    assert!(found.is_empty(), "\n{}", found.join("\n"));
}

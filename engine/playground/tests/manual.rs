//! The manual keeps up with the command table.

use pelscope::redis::commands::COMMANDS;

#[test]
fn every_command_is_listed() {
    let manual = include_str!("../../../docs/commands.md");
    for command in COMMANDS {
        let lists =
            |row: &str| command.name.split(' ').all(|word| row.contains(&format!("`{word}`")));
        assert!(manual.lines().any(lists), "docs/commands.md lacks {}", command.name);
    }
}

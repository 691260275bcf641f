//! The manual keeps up with the command specification and the capability table.

use pelscope::redis::commands::COMMANDS;
use pelscope::redis::{Capability, Release};

#[test]
fn every_command_is_listed() {
    let manual = include_str!("../../../docs/commands.md");
    for command in COMMANDS {
        let lists =
            |row: &str| command.name.split(' ').all(|word| row.contains(&format!("`{word}`")));
        assert!(manual.lines().any(lists), "docs/commands.md lacks {}", command.name);
    }
}

fn row(heading: &str, cell: impl Fn(Release) -> String) -> String {
    format!("| {heading} | {} |\n", Release::ALL.map(cell).join(" | "))
}

fn table_of_servers() -> String {
    let mut table = row("", |release| release.title().into());
    table += &row("---", |_| ":-:".into());
    table += &row("Name", |release| format!("`{}`", release.name()));
    table += &row("Compared with", |release| release.version().into());
    for &(capability, about) in Capability::TABLE {
        let since = capability.since().map(|version| format!(" (since Redis {version})"));
        let heading = format!("{}{}", about.trim(), since.unwrap_or_default());
        table +=
            &row(&heading, |release| if release.has(capability) { "Yes" } else { "No" }.into());
    }
    table
}

#[test]
fn the_table_of_servers_is_the_capability_table() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/servers.md");
    let manual = std::fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    let (start, end) = (manual.find("-->\n").unwrap() + 4, manual.rfind("<!--").unwrap());
    let current = format!("{}\n{}\n{}", &manual[..start], table_of_servers(), &manual[end..]);
    if std::env::var("RECORD").is_ok_and(|value| value == "1") {
        std::fs::write(path, current).unwrap();
    } else {
        assert!(manual == current, "docs/servers.md is out of date; its comment says what to run");
    }
}

#[test]
fn set_up_installs_the_version_of_each_release() {
    let set_up = include_str!("../../../scripts/with");
    for release in Release::ALL {
        assert!(set_up.contains(release.version()), "scripts/with lacks {}", release.title());
    }
}

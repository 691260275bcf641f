//! What `help` prints.

use pelscope_redis::Release;
use pelscope_redis::commands::{self, Command};

use crate::base::catalogue::Catalogue;
use crate::base::phrases::name;

/// One sentence on what a command is for.
pub fn about(command: &Command, catalogue: &Catalogue) -> String {
    let key = if command.name.ends_with(" HELP") { "HELP" } else { command.name };
    let key: String = key.chars().map(|letter| if letter == ' ' { '-' } else { letter }).collect();
    catalogue.say(&format!("about.{key}"), &[])
}

/// Help on the command that `topic` names, or the list of the commands that `release` has.
pub fn help(topic: &[&[u8]], release: Release, catalogue: &Catalogue) -> String {
    let lines = match commands::resolve(topic.iter().copied()) {
        Some(command) => describe(command, release, catalogue),
        None => list(topic.first().copied(), release, catalogue),
    };
    lines.join("\n")
}

fn list(unknown: Option<&[u8]>, release: Release, catalogue: &Catalogue) -> Vec<String> {
    let names =
        commands::available(release).map(|command| command.name).collect::<Vec<_>>().join(" ");
    let mut lines = Vec::new();
    lines.extend(unknown.map(|word| catalogue.say("help.unknown", &[("name", &name(word))])));
    lines.push(catalogue.say("help.commands", &[("names", &names)]));
    lines.push(catalogue.say("help.directives", &[]));
    lines
}

fn describe(command: &Command, release: Release, catalogue: &Catalogue) -> Vec<String> {
    let line = |command: &Command, rest: &str| {
        String::from(format!("{} {rest}", command.name).trim_ascii_end())
    };
    let is_here = release.meets(command.needs);
    let syntax = |command: &Command| {
        line(command, &command.syntax(if is_here { release } else { Release::default() }))
    };
    let subcommands =
        command.subcommands().filter(|(_, subcommand)| release.meets(subcommand.needs));
    let mut lines: Vec<String> = subcommands.map(|(_, subcommand)| syntax(subcommand)).collect();
    if lines.is_empty() {
        lines.push(syntax(command));
    }
    lines.push(about(command, catalogue));
    let since = if is_here { "help.since" } else { "help.lacking" };
    lines.push(catalogue.say(since, &[("version", &command.since), ("server", &release.title())]));
    lines.push(catalogue.say("help.example", &[("line", &line(command, command.example))]));
    lines
}

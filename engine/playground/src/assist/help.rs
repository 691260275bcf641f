//! What `help` prints.

use pelscope_redis::commands::{self, Command};

use super::command_names;
use crate::catalogue::Catalogue;
use crate::phrases::name;

/// One sentence on what a command is for.
pub fn about(command: &Command, catalogue: &Catalogue) -> String {
    let key = if command.name.ends_with(" HELP") { "HELP" } else { command.name };
    let key: String = key.chars().map(|letter| if letter == ' ' { '-' } else { letter }).collect();
    catalogue.say(&format!("about.{key}"), &[])
}

/// Help on the command that `topic` names, or the list of commands.
pub fn help(topic: &[&[u8]], catalogue: &Catalogue) -> String {
    let Some(command) = commands::resolve(topic.iter().copied()) else {
        let names = command_names().collect::<Vec<_>>().join(" ");
        let unknown = topic
            .first()
            .map(|word| catalogue.say("help.unknown", &[("name", &name(word))]) + "\n");
        let commands = catalogue.say("help.commands", &[("names", &names)]);
        return unknown.unwrap_or_default()
            + &commands
            + "\n"
            + &catalogue.say("help.directives", &[]);
    };
    let line = |command: &Command, rest: &str| {
        String::from(format!("{} {rest}", command.name).trim_ascii_end())
    };
    let mut text = String::new();
    command
        .subcommands()
        .for_each(|(_, subcommand)| text += &(line(subcommand, subcommand.syntax) + "\n"));
    if text.is_empty() {
        text = line(command, command.syntax) + "\n";
    }
    let since = catalogue.say("help.since", &[("version", &command.since)]);
    let example = catalogue.say("help.example", &[("line", &line(command, command.example))]);
    format!("{text}{}\n{since}\n{example}", about(command, catalogue))
}

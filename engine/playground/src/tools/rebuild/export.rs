//! From a server's state to a shell script that rebuilds it through redis-cli.

use std::collections::BTreeMap;
use std::fmt;

use pelscope_redis::{Bytes, Server, Words};

use super::node::Node;
use super::plan::{self, Pace};
use super::state::{Group, Stream};
use crate::history::script::command_line;

const TEMPLATE: &str = include_str!("export.sh");
const NO_KEYS: &str =
    "#!/bin/sh\necho 'The playground has no keys, so there is nothing to rebuild.'\n";

/// The key of a stream that no commands can rebuild, as when its entries-added has overflowed.
#[derive(Debug)]
pub struct ExportError(pub Bytes);

impl fmt::Display for ExportError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Nothing was exported: {} has a counter that no command can set.", self.0.label())
    }
}

impl std::error::Error for ExportError {}

/// Every line of data starts with a command's name and has its control characters escaped, so
/// none can end the here-document that holds it.
pub fn shell_script(server: &Server) -> Result<String, ExportError> {
    let keys = Node::ask(server, &[b"KEYS", b"*"]).each(Node::text).unwrap_or_default();
    if keys.is_empty() {
        return Ok(NO_KEYS.into());
    }
    let exists = command_line([&b"EXISTS"[..]].into_iter().chain(keys.iter().map(|key| &**key)));
    let mut commands = Vec::new();
    for key in &keys {
        commands.extend(commands_for(server, key)?.iter().map(|words| command_line(words.iter())));
    }
    // Split first: data may contain a slot's name.
    let (head, tail) = TEMPLATE.split_once("@COMMANDS@").unwrap_or_default();
    Ok(head.replace("@KEYS@", &exists) + &commands.join("\n") + tail)
}

fn commands_for(server: &Server, key: &Bytes) -> Result<Vec<Words>, ExportError> {
    let mut commands = Vec::new();
    if let Some(value) = Node::ask(server, &[b"GET", key]).text() {
        commands.push(Words::from_iter([b"SET", &**key, &value]));
    } else {
        let mut stream = Stream::of(server, key).map_err(|_| ExportError(key.clone()))?;
        for (name, group) in &mut stream.groups {
            sort_as_claimed(server, key, name, group);
        }
        let planned = plan::commands(key, &stream, server.now(), Pace::AtOnce);
        commands.extend(planned.into_iter().map(|command| command.words));
    }
    if let Some(seconds) = Node::ask(server, &[b"TTL", key]).number() {
        let seconds = seconds.max(1).to_string();
        commands.push(Words::from_iter([b"EXPIRE", &**key, seconds.as_bytes()]));
    }
    Ok(commands)
}

/// XINFO does not show release order, but a claim of everything does.
fn sort_as_claimed(server: &Server, key: &[u8], name: &[u8], group: &mut Group) {
    let count = group.pending.len().max(1).to_string();
    let options: [&[u8]; 4] = [b"CLAIM", b"0", b"COUNT", count.as_bytes()];
    let read = [&[b"XREADGROUP", &b"GROUP"[..], name, b""], &options, &[b"STREAMS", key, b">"][..]];
    let reply = Node::ask(server, &read.concat());
    let claimed = || reply.list()?.first()?.list()?.get(1)?.each(|row| row.list()?.first()?.id());
    let claimed = claimed().unwrap_or_default().into_iter().enumerate();
    // Reversed, so that an ID that comes again as a new delivery keeps its first rank.
    let ranks: BTreeMap<_, _> = claimed.rev().map(|(rank, id)| (id, rank)).collect();
    group.pending.sort_by_key(|(id, _)| ranks.get(id).copied());
}

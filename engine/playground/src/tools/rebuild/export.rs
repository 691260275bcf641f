//! From a server's state to a shell script that rebuilds it through redis-cli.

use std::fmt;

use pelscope_redis::{Bytes, Key, Server, cli};

use super::plan::{self, Pace};
use super::state::StreamState;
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

/// A script that writes all of the server's keys to a real server of the same release, or none.
///
/// Every line of data has its control characters escaped, and none is the bare word `END`, so none
/// can end the here-document that holds it.
pub fn shell_script(server: &Server) -> Result<String, ExportError> {
    let (mut names, mut commands) = (Vec::new(), Vec::new());
    for (name, key) in server.keys().iter() {
        names.push(cli::quote(name));
        commands.extend(commands_for(server, name, key)?);
    }
    if names.is_empty() {
        return Ok(NO_KEYS.into());
    }
    // Split first: data may contain a slot's name.
    let template = TEMPLATE.replace("@SERVER@", server.release().title());
    let (head, tail) = template.split_once("@COMMANDS@").unwrap_or_default();
    Ok(head.replace("@KEYS@", &names.join(" ")) + &commands.join("\n") + tail)
}

fn commands_for(server: &Server, name: &Bytes, key: &Key) -> Result<Vec<String>, ExportError> {
    let mut commands = Vec::new();
    if let Some(value) = key.string() {
        commands.push(command_line([&b"SET"[..], name, value]));
    }
    if let Some(stream) = key.stream() {
        i64::try_from(stream.entries_added()).map_err(|_| ExportError(name.clone()))?;
        let state = StreamState::of(server, stream);
        let planned = plan::commands(name, &state, server.now(), Pace::AtOnce);
        commands.extend(planned.into_iter().map(|command| command.line));
    }
    if let Some(time) = key.expires_at() {
        let left = time.saturating_sub(server.now()).max(1).to_string();
        commands.push(command_line([&b"PEXPIRE"[..], name, left.as_bytes()]));
    }
    Ok(commands)
}

//! Commands about the server itself: TIME, INFO, COMMAND and each HELP subcommand.

use super::{Command, available};
use crate::args::{self, Args};
use crate::error::{Error, Result, internal_name};
use crate::server::Call;
use crate::{Release, Reply};

/// The Redis version that Valkey reports, for clients that look at no other.
const VALKEY_REDIS_VERSION: &str = "7.2.4";

pub fn time(call: &mut Call<'_>, _: Args<'_>) -> Result {
    let now = call.server.now;
    Ok(Reply::Array(vec![Reply::digits(now / 1000), Reply::digits(now % 1000 * 1000)]))
}

/// The fields that client libraries read when they connect.
pub fn info(call: &mut Call<'_>, args: Args<'_>) -> Result {
    let server = &*call.server;
    let sections = [
        ("Server", format!("{}redis_mode:standalone\r\n", versions(server.release))),
        ("Clients", format!("connected_clients:{}\r\n", server.clients().len())),
        ("Persistence", "loading:0\r\n".into()),
        ("Replication", "role:master\r\n".into()),
        ("Cluster", "cluster_enabled:0\r\n".into()),
    ];
    let asks_for = |name| args.0.iter().any(|word| args::is(word, name));
    let asks_for_all =
        args.is_empty() || ["all", "default", "everything"].into_iter().any(asks_for);
    let mut text = String::new();
    for (name, fields) in sections.iter().filter(|(name, _)| asks_for_all || asks_for(name)) {
        text += &format!("{}# {name}\r\n{fields}", if text.is_empty() { "" } else { "\r\n" });
    }
    Ok(Reply::Verbatim(text))
}

fn versions(release: Release) -> String {
    match (release.product(), release.version()) {
        ("redis", version) => format!("redis_version:{version}\r\n"),
        (product, version) => {
            format!("redis_version:{VALKEY_REDIS_VERSION}\r\n{product}_version:{version}\r\n")
        }
    }
}

pub fn command_count(call: &mut Call<'_>, _: Args<'_>) -> Result {
    Ok(Reply::count(available(call.server.release).count()))
}

/// With no documentation from the server, redis-cli uses its own.
pub fn command_docs(_: &mut Call<'_>, _: Args<'_>) -> Result {
    Ok(Reply::Map(Vec::new()))
}

/// COMMAND and COMMAND INFO, with names and arities only.
pub fn command_info(call: &mut Call<'_>, args: Args<'_>) -> Result {
    let all = || available(call.server.release);
    let named =
        |name: &&[u8]| all().find(|it| args::is(name, it.name)).map_or(Reply::Nil, describe);
    let rows = match args.0 {
        [] => all().map(describe).collect(),
        names => names.iter().map(named).collect(),
    };
    Ok(Reply::Array(rows))
}

/// The name, the arity, no flags, and 0 for the first key, the last key and the step.
fn describe(command: &Command) -> Reply {
    let mut row = vec![
        Reply::Bulk(internal_name(command.name).as_slice().into()),
        Reply::Integer(command.arity.into()),
        Reply::Array(Vec::new()),
    ];
    row.resize(6, Reply::Integer(0));
    Reply::Array(row)
}

/// A command with subcommands is refused for its arity before its handler could run.
pub fn no_subcommand(_: &mut Call<'_>, _: Args<'_>) -> Result {
    Err(Error::Syntax)
}

pub fn help(call: &mut Call<'_>, _: Args<'_>) -> Result {
    let release = call.server.release;
    let subcommands = super::find(call.words[0]).into_iter().flat_map(Command::subcommands);
    let lines =
        subcommands.filter(|(_, command)| release.meets(command.needs)).map(|(_, command)| {
            Reply::Bulk(
                format!("{} {}", command.name, command.syntax(release)).trim_ascii_end().into(),
            )
        });
    Ok(Reply::Array(lines.collect()))
}

//! Commands about the connection: its protocol, its name and its end.

use crate::args::{self, Args};
use crate::error::{Error, Result};
use crate::event::ClientReason;
use crate::server::Call;
use crate::{Capability, Protocol, Release, Reply};

/// PING, and ECHO, whose arity leaves only the form with a message.
pub fn ping(_: &mut Call<'_>, args: Args<'_>) -> Result {
    match args.0 {
        [] => Ok(Reply::Status("PONG")),
        [message] => Ok(Reply::Bulk((*message).into())),
        _ => Err(Error::Arity("PING")),
    }
}

/// As on a server with `databases 1`.
pub fn select(_: &mut Call<'_>, mut args: Args<'_>) -> Result {
    match i32::try_from(args::integer(args.word())?) {
        Ok(0) => Ok(Reply::OK),
        Ok(_) => Err(Error::DatabaseRange),
        Err(_) => Err(Error::NotA32BitInteger),
    }
}

pub fn quit(call: &mut Call<'_>, _: Args<'_>) -> Result {
    call.server.remove_client(call.client, call.events);
    Ok(Reply::OK)
}

pub fn hello(call: &mut Call<'_>, mut args: Args<'_>) -> Result {
    if !args.is_empty() {
        let protocol = match args::canonical_integer(args.word()) {
            Some(2) => Protocol::Resp2,
            Some(3) => Protocol::Resp3,
            Some(_) => return Err(Error::UnsupportedProtocol),
            None => return Err(Error::ProtocolNotAnInteger),
        };
        apply_hello_options(call, args)?;
        (call.protocol, call.server.client(call.client).protocol) = (protocol, protocol);
        call.report_client(ClientReason::Protocol { version: protocol as u8 });
    }
    Ok(Reply::record([
        ("server", Reply::Text("pelscope")),
        ("version", Reply::Text(call.server.release.version())),
        ("proto", Reply::Integer(call.protocol as i64)),
        ("id", Reply::unsigned(call.server.client(call.client).id)),
        ("mode", Reply::Text("standalone")),
        ("role", Reply::Text("master")),
        ("modules", Reply::Array(Vec::new())),
    ]))
}

/// Checks AUTH as a server with no password does, and sets the name after SETNAME.
fn apply_hello_options(call: &mut Call<'_>, mut args: Args<'_>) -> Result<()> {
    let release = call.server.release;
    let (mut user, mut name): (&[u8], _) = (b"default", None);
    while !args.is_empty() {
        if args.keyword("AUTH", 2) {
            (user, _) = (args.word(), args.word());
        } else if let Some(given) = args.option("SETNAME") {
            name = Some(valid_name(given, release)?);
        } else {
            return Err(Error::HelloOption(args.word().into()));
        }
        if args.is_empty() || !release.has(Capability::HelloChecksFirst) {
            if user != b"default" {
                return Err(Error::WrongPassword);
            }
            name.take().inspect(|name| rename(call, name));
        }
    }
    Ok(())
}

fn is_printable(word: &[u8]) -> bool {
    args::before_nul(word).iter().all(u8::is_ascii_graphic)
}

fn valid_name(name: &[u8], release: Release) -> Result<&[u8]> {
    let is_valid =
        is_printable(name) && (release.has(Capability::NameEndsAtNul) || !name.contains(&0));
    if is_valid { Ok(name) } else { Err(Error::InvalidClientName) }
}

/// An empty name removes the name.
fn rename(call: &mut Call<'_>, name: &[u8]) {
    let name = (!name.is_empty()).then(|| name.into());
    call.server.client(call.client).name.clone_from(&name);
    call.report_client(ClientReason::Named { name });
}

pub fn set_name(call: &mut Call<'_>, mut args: Args<'_>) -> Result {
    rename(call, valid_name(args.word(), call.server.release)?);
    Ok(Reply::OK)
}

pub fn get_name(call: &mut Call<'_>, _: Args<'_>) -> Result {
    Ok(call.server.client(call.client).name.clone().map_or(Reply::Nil, Reply::Bulk))
}

/// No command here reads the library's name or version back, so they are only checked.
pub fn set_info(_: &mut Call<'_>, mut args: Args<'_>) -> Result {
    let (attribute, value) = (args.word(), args.word());
    if !args::is(attribute, "LIB-NAME") && !args::is(attribute, "LIB-VER") {
        return Err(Error::UnknownClientInfo(attribute.into()));
    }
    if is_printable(value) {
        Ok(Reply::OK)
    } else {
        Err(Error::InvalidClientInfo(attribute.into()))
    }
}

pub fn id(call: &mut Call<'_>, _: Args<'_>) -> Result {
    Ok(Reply::unsigned(call.server.client(call.client).id))
}

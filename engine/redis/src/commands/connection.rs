//! Commands about the connection: its protocol and its transaction.

use crate::args::{self, Args};
use crate::error::{Error, Result};
use crate::event::{ClientReason, Fault};
use crate::server::{Call, Transaction};
use crate::{Protocol, Reply};

pub fn ping(_: &mut Call<'_>, args: Args<'_>) -> Result {
    match args.0 {
        [] => Ok(Reply::Status("PONG")),
        [message] => Ok(Reply::Bulk((*message).into())),
        _ => Err(Error::arity("PING")),
    }
}

pub fn time(call: &mut Call<'_>, _: Args<'_>) -> Result {
    let now = call.server.now;
    Ok(Reply::Array(vec![Reply::digits(now / 1000), Reply::digits(now % 1000 * 1000)]))
}

pub fn hello(call: &mut Call<'_>, mut args: Args<'_>) -> Result {
    if !args.is_empty() {
        let protocol = match args::integer_or(
            args.word(),
            "Protocol version is not an integer or out of range",
        )? {
            2 => Protocol::Resp2,
            3 => Protocol::Resp3,
            _ => return Err(Error::other("-NOPROTO unsupported protocol version")),
        };
        check_hello_options(args)?;
        (call.protocol, call.server.client(call.client).protocol) = (protocol, protocol);
        call.report_client(ClientReason::Protocol { version: protocol as u8 });
    }
    let values = vec![
        Reply::Text("pelscope"),
        Reply::Text("8.8.0"),
        Reply::Integer(call.protocol as i64),
        Reply::count(call.server.clients().count_through(call.client)),
        Reply::Text("standalone"),
        Reply::Text("master"),
        Reply::Array(Vec::new()),
    ];
    Ok(Reply::record("server version proto id mode role modules", values))
}

/// As on a server with no password, where nothing reads a connection's name back.
fn check_hello_options(mut args: Args<'_>) -> Result<()> {
    let mut user: &[u8] = b"default";
    while !args.is_empty() {
        if args.keyword("AUTH", 2) {
            (user, _) = (args.word(), args.word());
        } else if let Some(name) = args.option("SETNAME") {
            if !args::before_nul(name).iter().all(u8::is_ascii_graphic) {
                return Err(Error::other(
                    "Client names cannot contain spaces, newlines or special characters.",
                ));
            }
        } else {
            return Err(Error::with(
                Fault::Syntax,
                "Syntax error in HELLO option '%'",
                &[args.word()],
            ));
        }
    }
    let unknown = || Error::other("-WRONGPASS invalid username-password pair or user is disabled.");
    (user == b"default").then_some(()).ok_or_else(unknown)
}

pub fn multi(call: &mut Call<'_>, _: Args<'_>) -> Result {
    let transaction = &mut call.server.client(call.client).transaction;
    if transaction.is_some() {
        return Err(Error::other("MULTI calls can not be nested"));
    }
    *transaction = Some(Transaction::default());
    call.report_client(ClientReason::TransactionOpened);
    Ok(Reply::OK)
}

fn close(call: &mut Call<'_>, if_none: &str) -> Result<Transaction> {
    call.server.client(call.client).transaction.take().ok_or_else(|| Error::other(if_none))
}

pub fn discard(call: &mut Call<'_>, _: Args<'_>) -> Result {
    let commands = close(call, "DISCARD without MULTI")?.commands.len() as u64;
    call.report_client(ClientReason::TransactionDiscarded { commands });
    Ok(Reply::OK)
}

pub fn exec(call: &mut Call<'_>, _: Args<'_>) -> Result {
    let Transaction { commands, spoilt } = close(call, "EXEC without MULTI")?;
    if spoilt {
        let text = "-EXECABORT Transaction discarded because of previous errors.";
        return Err(Error::new(Fault::TransactionAborted, text));
    }
    call.report_client(ClientReason::TransactionRun { commands: commands.len() as u64 });
    let (mut replies, mut written) = (Vec::new(), 0);
    for (_, (command, words)) in commands.iter() {
        let (words, protocol) = (&words.iter().collect::<Vec<_>>(), call.protocol);
        let Call { server, events, client, .. } = call;
        let mut inner =
            Call { server, events, client, words, protocol, in_transaction: true, wait: None };
        let reply = inner.run(command);
        call.protocol = inner.protocol;
        if call.protocol != protocol {
            for reply in &mut replies[written..] {
                *reply = Reply::Written(protocol, Box::new(std::mem::replace(reply, Reply::Nil)));
            }
            written = replies.len();
        }
        replies.push(reply);
    }
    Ok(Reply::Array(replies))
}

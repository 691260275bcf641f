//! MULTI, EXEC and DISCARD.

use crate::args::Args;
use crate::error::{Error, Result};
use crate::event::ClientReason;
use crate::server::{Call, Transaction};
use crate::{Reply, WordIter};

pub fn multi(call: &mut Call<'_>, _: Args<'_>) -> Result {
    let transaction = &mut call.server.client(call.client).transaction;
    if transaction.is_some() {
        return Err(Error::NestedMulti);
    }
    *transaction = Some(Transaction::default());
    call.report_client(ClientReason::TransactionOpened);
    Ok(Reply::OK)
}

fn close(call: &mut Call<'_>, command: &'static str) -> Result<Transaction> {
    call.server.client(call.client).transaction.take().ok_or(Error::WithoutMulti(command))
}

pub fn discard(call: &mut Call<'_>, _: Args<'_>) -> Result {
    let commands = close(call, "DISCARD")?.commands.len() as u64;
    call.report_client(ClientReason::TransactionDiscarded { commands });
    Ok(Reply::OK)
}

pub fn exec(call: &mut Call<'_>, _: Args<'_>) -> Result {
    let Transaction { commands, has_errors } = close(call, "EXEC")?;
    if has_errors {
        return Err(Error::ExecAfterErrors);
    }
    call.report_client(ClientReason::TransactionRun { commands: commands.len() as u64 });
    let (mut replies, mut written) = (Vec::new(), 0);
    for packed in commands.iter() {
        let (words, protocol) = (&WordIter::over(packed).collect::<Vec<_>>(), call.protocol);
        let command = super::check(words, call.server.release)?;
        let Call { server, events, client, .. } = call;
        let mut inner =
            Call { server, events, client, words, protocol, in_transaction: true, wait: None };
        let reply = inner.run(command);
        call.protocol = inner.protocol;
        // HELLO changes the protocol only for the replies that come after it.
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

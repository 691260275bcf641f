//! What the server keeps for one connection.

use std::rc::Rc;

use crate::commands;
use crate::error::Error;
use crate::tree::Queue;
use crate::{Bytes, Protocol, WordIter, Words};

/// One connection.
#[derive(Clone, Debug, Default)]
pub struct Client {
    pub(crate) id: u64,
    pub(crate) name: Option<Bytes>,
    pub(crate) protocol: Protocol,
    pub(crate) transaction: Option<Transaction>,
    pub(super) wait: Option<Rc<Wait>>,
    /// The packed words of the commands sent during the wait.
    held: Queue,
}

#[derive(Clone, Debug, Default)]
pub struct Transaction {
    /// The packed words of each command.
    pub commands: Queue,
    /// A command could not be queued, so EXEC will run none.
    pub has_errors: bool,
}

/// A blocked read. It is run again whenever one of its keys changes.
#[derive(Clone, Debug)]
pub struct Wait {
    /// With each `$` replaced by the ID that it stood for.
    pub(crate) words: Words,
    pub(crate) keys: Vec<Bytes>,
    pub(crate) until: Option<u64>,
    /// The group and the consumer, for XREADGROUP.
    pub(crate) member: Option<(Bytes, Bytes)>,
    /// CLAIM's least idle time.
    pub(crate) claim: Option<u64>,
    /// Its place among all the waits that have begun.
    pub(crate) sequence: u64,
}

impl Wait {
    /// The command that is waiting.
    pub fn words(&self) -> WordIter<'_> {
        self.words.iter()
    }

    /// When it times out, if ever.
    pub fn until(&self) -> Option<u64> {
        self.until
    }

    /// The keys that it reads.
    pub fn keys(&self) -> &[Bytes] {
        &self.keys
    }

    /// The group and the consumer, if it is an XREADGROUP.
    pub fn member(&self) -> Option<&(Bytes, Bytes)> {
        self.member.as_ref()
    }
}

impl Transaction {
    pub(super) fn push(&mut self, words: &[&[u8]]) {
        self.commands.push(Words::of(words).packed().into());
    }
}

impl Client {
    pub(super) fn new(id: u64) -> Self {
        Self { id, ..Self::default() }
    }

    /// The name that CLIENT SETNAME gave it.
    pub fn name(&self) -> Option<&Bytes> {
        self.name.as_ref()
    }

    /// The protocol of its replies.
    pub fn protocol(&self) -> Protocol {
        self.protocol
    }

    /// How many commands it has sent during its wait.
    pub fn held(&self) -> usize {
        self.held.len()
    }

    /// The read that it is blocked on.
    pub fn waiting(&self) -> Option<&Wait> {
        self.wait.as_deref()
    }

    /// How many commands its open transaction has.
    pub fn queued(&self) -> Option<usize> {
        self.transaction.as_ref().map(|transaction| transaction.commands.len())
    }

    /// A command could not be queued, so its EXEC will run nothing.
    pub fn has_failed_transaction(&self) -> bool {
        self.transaction.as_ref().is_some_and(|transaction| transaction.has_errors)
    }

    pub(super) fn hold(&mut self, words: &[&[u8]]) {
        self.held.push(Words::of(words).packed().into());
    }

    /// The next held command, unless it has to wait again.
    pub(super) fn next_held(&mut self) -> Option<Bytes> {
        if self.wait.is_none() { self.held.pop() } else { None }
    }

    /// A command that cannot even be queued makes EXEC fail, and a malformed EXEC ends the transaction.
    pub(super) fn refuse(&mut self, words: &[&[u8]], error: Error) -> Error {
        let command = words.first().and_then(|name| commands::find(name));
        if command.is_some_and(|command| command.name == "EXEC") {
            self.transaction = None;
            return Error::ExecRefused(Box::new(error));
        }
        if let Some(transaction) = &mut self.transaction {
            transaction.has_errors = true;
        }
        error
    }
}

//! What the server keeps for one connection.

use std::rc::Rc;

use crate::commands::{self, Command};
use crate::error::Error;
use crate::event::Fault;
use crate::tree::Tree;
use crate::{Bytes, Protocol, WordIter, Words};

#[derive(Clone, Debug, Default)]
pub struct Client {
    pub(crate) protocol: Protocol,
    pub(crate) transaction: Option<Transaction>,
    pub(super) wait: Option<Rc<Wait>>,
    /// Commands sent during the wait, in order.
    held: Tree<u64, Words>,
}

#[derive(Clone, Debug, Default)]
pub struct Transaction {
    pub commands: Tree<u64, (&'static Command, Words)>,
    /// A command could not be queued.
    pub spoilt: bool,
}

/// A blocked read. It is run again whenever one of its keys changes.
#[derive(Clone, Debug)]
pub struct Wait {
    /// With each `$` replaced by the ID that it stood for.
    pub(crate) words: Words,
    pub(crate) keys: Vec<Bytes>,
    pub(crate) until: Option<u64>,
    pub(crate) group: Option<Bytes>,
    /// CLAIM's least idle time.
    pub(crate) claim: Option<u64>,
    /// Its place among all the waits that have begun.
    pub(crate) turn: u64,
}

impl Wait {
    pub fn words(&self) -> WordIter<'_> {
        self.words.iter()
    }

    pub fn until(&self) -> Option<u64> {
        self.until
    }
}

impl Transaction {
    pub(super) fn push(&mut self, command: &'static Command, words: Words) {
        self.commands.insert(self.commands.len() as u64, (command, words));
    }
}

impl Client {
    pub fn protocol(&self) -> Protocol {
        self.protocol
    }

    pub fn waiting(&self) -> Option<&Wait> {
        self.wait.as_deref()
    }

    /// How many commands its open transaction has.
    pub fn queued(&self) -> Option<usize> {
        self.transaction.as_ref().map(|transaction| transaction.commands.len())
    }

    pub(super) fn hold(&mut self, words: Words) {
        self.held.insert(self.held.last().map_or(0, |last| last.0 + 1), words);
    }

    /// The next held command, unless it has to wait again.
    pub(super) fn release(&mut self) -> Option<Words> {
        let turn = self.held.first().filter(|_| self.wait.is_none())?.0;
        self.held.remove(&turn)
    }

    /// A command that cannot even be queued spoils the transaction, and a bad EXEC ends it.
    pub(super) fn refuse(&mut self, words: &[&[u8]], error: Error) -> Error {
        if words
            .first()
            .and_then(|name| commands::find(name))
            .is_some_and(|found| found.name == "EXEC")
        {
            self.transaction = None;
            return Error::with(
                Fault::Syntax,
                "-EXECABORT Transaction discarded because of: %",
                &[error.cause()],
            );
        }
        if let Some(transaction) = &mut self.transaction {
            transaction.spoilt = true;
        }
        error
    }
}

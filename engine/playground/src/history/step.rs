//! One step of a history, for reading.

use pelscope_redis::commands::{self, Command};
use pelscope_redis::{Event, Outcome, Server};

use super::script::Action;
use super::{Origin, Setup, World};
use crate::base::catalogue::Catalogue;

/// A command, a clock move or a disconnection, with what came of it.
pub struct Step<'a> {
    pub(crate) action: Action<'a>,
    pub(crate) origin: &'a Origin,
    pub(crate) outcome: &'a Outcome,
    /// The state after it.
    pub(crate) world: &'a World,
    pub(crate) setup: &'a Setup,
    pub(crate) catalogue: &'a Catalogue,
}

impl<'a> Step<'a> {
    /// What the step asked for.
    pub fn action(&self) -> &Action<'a> {
        &self.action
    }

    /// Its replies and events.
    pub fn outcome(&self) -> &'a Outcome {
        self.outcome
    }

    /// The state after the step.
    pub fn server(&self) -> &'a Server {
        &self.world.server
    }

    /// The line of the pasted text that it was read from, counted from 1. It is not stored.
    pub fn source_line(&self) -> Option<u32> {
        Some(self.origin.line).filter(|line| *line > 0)
    }

    /// Whether the reply is an error.
    pub fn failed(&self) -> bool {
        self.outcome.reply.as_ref().is_some_and(|reply| reply.is_error())
    }

    /// The reply's wire bytes, in its client's protocol.
    pub fn resp(&self) -> Vec<u8> {
        self.outcome
            .reply
            .as_ref()
            .map(|reply| reply.encode(self.outcome.protocol))
            .unwrap_or_default()
    }

    pub(crate) fn events(&self) -> &'a [Event] {
        &self.outcome.events
    }

    /// The words of its command, if it is one.
    pub(crate) fn words(&self) -> Vec<&'a [u8]> {
        match &self.action {
            Action::Command { words, .. } => words.clone().collect(),
            _ => Vec::new(),
        }
    }

    /// Its command's row in the specification.
    pub(crate) fn command(&self) -> Option<&'static Command> {
        let Action::Command { words, .. } = &self.action else { return None };
        commands::resolve(words.clone())
    }

    /// Whether its command has this name.
    pub(crate) fn is(&self, name: &str) -> bool {
        self.command().is_some_and(|command| command.name == name)
    }
}

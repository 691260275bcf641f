//! Takes steps in the playground until the history is full, and on a bare server after that.

use pelscope_redis::event::{EntryReason, KeyReason};
use pelscope_redis::{Event, Outcome, Server};

use super::Options;
use crate::base::limits::{self, Limit};
use crate::history::Playground;
use crate::history::is_help;
use crate::history::script::Action;

pub struct Recorder {
    options: Options,
    /// The bytes of the recorded requests and replies.
    bytes: u64,
    /// The server that goes on answering after recording has stopped.
    unrecorded: Option<Server>,
    /// Of the last step that the playground did not take.
    outcome: Outcome,
}

impl Recorder {
    pub fn new(options: Options) -> Self {
        Self { options, bytes: 0, unrecorded: None, outcome: Outcome::default() }
    }

    pub fn has_stopped(&self) -> bool {
        self.unrecorded.is_some()
    }

    pub fn is_memory_full(&self) -> bool {
        (self.options.heap_in_use)() > limits::MEMORY_BYTES
    }

    /// The server that the clients talk to.
    pub fn server<'a>(&'a self, playground: &'a Playground) -> &'a Server {
        self.unrecorded.as_ref().unwrap_or(playground.server())
    }

    /// Takes a step. After an error nothing has changed.
    pub fn take<'a>(
        &'a mut self,
        playground: &'a mut Playground,
        action: &Action<'_>,
    ) -> Result<&'a Outcome, Limit> {
        // A history leaves `help` to redis-cli, but a client that sends it needs the server's error.
        if matches!(action, Action::Command { words, .. } if is_help(words.clone())) {
            self.outcome = take_on(&mut self.server(playground).clone(), action)?;
            return Ok(&self.outcome);
        }
        let has_room = playground.len() < self.options.recorded_steps
            && self.bytes < self.options.recorded_bytes;
        if !self.has_stopped() && has_room {
            match record(playground, action) {
                Ok(()) => return Ok(self.count(playground, action)),
                Err(limit @ (Limit::Clock | Limit::Reply)) => return Err(limit),
                Err(_) => {}
            }
        }
        let mut server = self.server(playground).clone();
        self.outcome = take_on(&mut server, action)?;
        let adds = |event: &Event| match event {
            Event::Entry { reason, .. } => *reason == EntryReason::Added,
            Event::Key { reason, .. } => {
                matches!(reason, KeyReason::StringSet { .. })
            }
            _ => false,
        };
        if self.is_memory_full() && self.outcome.events.iter().any(adds) {
            return Err(Limit::Memory);
        }
        self.unrecorded = Some(server);
        Ok(&self.outcome)
    }

    /// Counts the step that was just recorded, and returns its outcome.
    fn count<'a>(&mut self, playground: &'a Playground, action: &Action<'_>) -> &'a Outcome {
        let outcome = playground.outcome().expect("a step was just taken");
        if let Action::Command { words, .. } = action {
            self.bytes += words.packed().len() as u64;
        }
        self.bytes += outcome.size;
        outcome
    }
}

fn record(playground: &mut Playground, action: &Action<'_>) -> Result<(), Limit> {
    match action {
        Action::Advance(ms) => playground.tick(*ms),
        _ => playground.within_limits(|playground| playground.take(action, Default::default())),
    }
}

/// After an error, `server` must be thrown away.
pub fn take_on(server: &mut Server, action: &Action<'_>) -> Result<Outcome, Limit> {
    let outcome = match action {
        Action::Command { client, words } => {
            server.execute(client, &words.clone().collect::<Vec<_>>())
        }
        Action::Advance(ms) if *ms > limits::CLOCK_MS - server.now() => return Err(Limit::Clock),
        Action::Advance(ms) => server.advance(*ms),
        Action::Disconnect(client) => server.disconnect(client),
        Action::Unsent { .. } => Outcome::default(),
    };
    if outcome.is_overrun() { Err(Limit::Reply) } else { Ok(outcome) }
}

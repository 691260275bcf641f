//! The server: it takes commands and clock moves, and returns replies and events.

mod client;
mod settings;
mod waiting;

pub use client::{Client, Transaction, Wait};
pub use settings::{SETTINGS, Settings};
use waiting::Waiters;

use crate::args::Args;
use crate::commands::{self, Command};
use crate::error::{Error, Result};
use crate::event::{ClientReason, Why};
use crate::keyspace::Keyspace;
use crate::stream::Idempotence;
use crate::tree::Tree;
use crate::{Bytes, Event, Key, Protocol, Reply, Stream, Words};

/// The most that one command or clock move may produce, in replies and events. A short
/// transaction could otherwise ask for more memory than there is.
pub const OUTCOME_BYTES: u64 = 128 << 20;
const EVENT_BYTES: u64 = 32;
const SPARE_EVENTS: usize = 16;

/// Cloning it takes constant time; the copies share whatever neither has changed.
#[derive(Clone, Debug)]
pub struct Server {
    pub(crate) now: u64,
    pub(crate) keys: Keyspace,
    pub(crate) settings: Settings,
    /// The keys whose streams may remember idempotent messages.
    pub(crate) idempotent: Tree<Bytes, ()>,
    clients: Tree<Bytes, Client>,
    waiters: Waiters,
    /// The size of the outcome in the making.
    pub(crate) produced: u64,
}

/// What came of a command, a clock move or a disconnection.
#[derive(Clone, Debug, Default)]
pub struct Outcome {
    /// Absent if there was no command, or if its client has to wait.
    pub reply: Option<Reply>,
    pub protocol: Protocol,
    pub blocked: bool,
    pub events: Vec<Event>,
    pub woken: Vec<Woken>,
    /// Roughly the bytes of its replies and events.
    pub size: u64,
}

impl Outcome {
    /// It passed [`OUTCOME_BYTES`], after which commands were left out. Go back to an earlier
    /// clone of the server.
    pub fn is_overrun(&self) -> bool {
        self.size > OUTCOME_BYTES
    }
}

/// The late reply to a waiting client's command.
#[derive(Clone, Debug)]
pub struct Woken {
    pub client: Bytes,
    pub reply: Reply,
    pub protocol: Protocol,
}

/// One command, as it runs.
pub struct Call<'a> {
    pub server: &'a mut Server,
    pub events: &'a mut Vec<Event>,
    pub client: &'a Bytes,
    pub words: &'a [&'a [u8]],
    pub protocol: Protocol,
    pub in_transaction: bool,
    /// Set by a read that has nothing to give yet. Its reply is then thrown away.
    pub wait: Option<Wait>,
}

impl Server {
    /// An empty server whose clock stands at `now`, in Unix milliseconds.
    pub fn new(now: u64) -> Self {
        let (keys, settings, idempotent, clients, waiters) = Default::default();
        Self { now, keys, settings, idempotent, clients, waiters, produced: 0 }
    }

    pub fn now(&self) -> u64 {
        self.now
    }

    pub fn keys(&self) -> &Tree<Bytes, Key> {
        self.keys.all()
    }

    pub fn stream(&self, key: &[u8]) -> Option<&Stream> {
        self.keys().get(key)?.stream()
    }

    /// The clients that have sent a command since they were last disconnected.
    pub fn clients(&self) -> &Tree<Bytes, Client> {
        &self.clients
    }

    /// Runs a command. That of a waiting client is held, and answered when the wait has ended.
    pub fn execute(&mut self, client: &Bytes, words: &[&[u8]]) -> Outcome {
        let mut outcome = Outcome::default();
        self.execute_into(client, words, &mut outcome);
        outcome
    }

    /// Like [`Self::execute`], reusing the memory of an outcome that is no longer needed.
    pub fn execute_into(&mut self, client: &Bytes, words: &[&[u8]], outcome: &mut Outcome) {
        outcome.events.clear();
        outcome.events.shrink_to(SPARE_EVENTS);
        outcome.woken.clear();
        (outcome.reply, outcome.protocol) = self.dispatch(client, words, &mut outcome.events);
        self.serve_waiters(outcome);
        outcome.blocked = outcome.reply.is_none();
        outcome.size = std::mem::take(&mut self.produced);
    }

    /// Ends a client's wait or transaction. What its consumers have pending stays.
    pub fn disconnect(&mut self, client: &Bytes) -> Outcome {
        self.end_wait(client);
        self.clients.remove(client);
        let events =
            vec![Event::Client { client: client.clone(), reason: ClientReason::Disconnected }];
        Outcome { events, ..Outcome::default() }
    }

    pub(crate) fn client(&mut self, name: &Bytes) -> &mut Client {
        if self.clients.get(name).is_none() {
            self.clients.insert(name.clone(), Client::default());
        }
        self.clients.get_mut(name).expect("just inserted")
    }

    /// Holds, queues, runs or refuses a command.
    fn dispatch(
        &mut self,
        client: &Bytes,
        words: &[&[u8]],
        events: &mut Vec<Event>,
    ) -> (Option<Reply>, Protocol) {
        let state = match self.clients.get_mut(client) {
            Some(known) => known,
            None => self.client(client),
        };
        let protocol = state.protocol;
        if state.wait.is_some() {
            state.hold(Words::of(words));
            events.push(Event::Client { client: client.clone(), reason: ClientReason::Held });
            return (None, protocol);
        }
        let command = match (commands::check(words), &mut state.transaction) {
            (Ok(command), Some(transaction)) if command.is_queued() => {
                transaction.push(command, Words::of(words));
                events.push(Event::Client { client: client.clone(), reason: ClientReason::Queued });
                return (Some(Reply::Status("QUEUED")), protocol);
            }
            (Ok(command), _) => command,
            (Err(error), _) => return (Some(state.refuse(words, error).report(events)), protocol),
        };
        let mut call = Call {
            server: self,
            events,
            client,
            words,
            protocol,
            in_transaction: false,
            wait: None,
        };
        let reply = call.run(command);
        let Call { protocol, wait, .. } = call;
        let Some(wait) = wait else { return (Some(reply), protocol) };
        events.push(Event::Client {
            client: client.clone(),
            reason: ClientReason::Blocked { until: wait.until },
        });
        self.begin_wait(client, wait);
        (None, protocol)
    }
}

impl Call<'_> {
    pub fn run(&mut self, command: &Command) -> Reply {
        let (produced, events) = (self.server.produced, self.events.len());
        if produced > OUTCOME_BYTES {
            return Reply::Nil;
        }
        let args = Args(&self.words[command.name_words()..]);
        let reply =
            (command.run)(self, args).unwrap_or_else(|error: Error| error.report(self.events));
        let events = (self.events.len() - events) as u64;
        // This replaces what the command counted as it went.
        self.server.produced = produced + reply.size() + events * EVENT_BYTES;
        reply
    }

    /// The stream at `key`, which is created if it is missing.
    pub fn ensure_stream(&mut self, key: &[u8]) -> Result<()> {
        if self.server.keys.stream(key)?.is_none() {
            let settings = &self.server.settings;
            let idempotence = Idempotence::new(settings.idmp_duration(), settings.idmp_max_size());
            self.server.keys.add_stream(Stream::new(key.into(), idempotence), self.events);
        }
        Ok(())
    }

    pub fn unchanged(&mut self, key: &[u8], group: Option<&[u8]>, reason: Why) {
        self.events.push(Event::Unchanged {
            key: key.into(),
            group: group.map(Bytes::from),
            id: None,
            reason,
        });
    }

    /// For commands that treat a missing key as empty.
    pub fn no_key(&mut self, key: &[u8], reply: Reply) -> Result {
        self.unchanged(key, None, Why::NoKey);
        Ok(reply)
    }

    pub fn report_client(&mut self, reason: ClientReason) {
        self.events.push(Event::Client { client: self.client.clone(), reason });
    }
}

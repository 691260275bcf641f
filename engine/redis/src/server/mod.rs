//! The server: it takes commands and clock moves, and returns replies and events.

mod call;
mod client;
mod clock;
mod settings;
mod waiting;

pub use call::Call;
pub use client::{Client, Transaction, Wait};
use clock::{ClaimTimers, IdempotenceTimers};
pub use settings::{Setting, Settings};
use waiting::Waiters;

use crate::error::Error;
use crate::event::ClientReason;
use crate::keyspace::Keyspace;
use crate::tree::NameMap;
use crate::{Bytes, Capability, Event, Key, Protocol, Release, Reply, Stream, commands};

/// The most that one command or clock move may produce, in replies and events. A short
/// transaction could otherwise ask for more memory than there is.
pub const OUTCOME_BYTES: u64 = 128 << 20;
/// The room for events that a reused [`Outcome`] keeps.
const SPARE_EVENTS: usize = 16;

/// A Redis server with one database, no I/O and no clock of its own.
///
/// Three calls change it: [`execute`](Self::execute), [`advance`](Self::advance) and
/// [`disconnect`](Self::disconnect). They may come in any order. Each runs to its end, and its
/// [`Outcome`] has every reply that it caused, those for other clients included. The same calls
/// from the same start always give the same outcomes.
///
/// Time moves only in `advance`, and only forwards. A caller that follows a real clock sleeps until
/// [`next_deadline`](Self::next_deadline).
///
/// Cloning takes constant time: the copies share whatever neither has changed.
#[derive(Clone, Debug, Default)]
pub struct Server {
    pub(crate) release: Release,
    pub(crate) now: u64,
    pub(crate) keys: Keyspace,
    pub(crate) settings: Settings,
    pub(crate) idempotence_timers: IdempotenceTimers,
    claim_timers: ClaimTimers,
    clients: NameMap<Client>,
    last_client_id: u64,
    waiters: Waiters,
    /// The [`Outcome::size`] of the call that is running.
    pub(crate) produced: u64,
    /// Its [`Outcome::work`].
    pub(crate) work: u64,
}

/// What came of a command, a clock move or a disconnection.
#[derive(Clone, Debug, Default)]
pub struct Outcome {
    /// Absent if there was no command, or if its client has to wait.
    pub reply: Option<Reply>,
    /// The protocol in which to write `reply`.
    pub protocol: Protocol,
    /// The client has to wait for its reply.
    pub blocked: bool,
    /// What changed and what did not, in order.
    pub events: Vec<Event>,
    /// The waiting clients that were answered, in order.
    pub woken: Vec<Woken>,
    /// Roughly the bytes of its replies and events.
    pub size: u64,
    /// How many keys, groups, records or waiting clients it looked at besides those.
    pub work: u64,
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
    /// The client that was waiting.
    pub client: Bytes,
    /// Its reply.
    pub reply: Reply,
    /// The protocol in which to write it.
    pub protocol: Protocol,
}

impl Server {
    /// An empty Redis 8.8 whose clock stands at `now`, in Unix milliseconds.
    pub fn new(now: u64) -> Self {
        Self::of_release(Release::default(), now)
    }

    /// An empty server that answers as `release` does.
    pub fn of_release(release: Release, now: u64) -> Self {
        Self { release, now, ..Self::default() }
    }

    /// The release that it answers as.
    pub fn release(&self) -> Release {
        self.release
    }

    /// The clock, in Unix milliseconds.
    pub fn now(&self) -> u64 {
        self.now
    }

    /// The value of a setting.
    pub fn setting(&self, setting: Setting) -> u64 {
        self.settings.get(setting)
    }

    /// Every key, by name.
    pub fn keys(&self) -> &NameMap<Key> {
        self.keys.all()
    }

    /// The stream at `key`, if it holds one.
    pub fn stream(&self, key: &[u8]) -> Option<&Stream> {
        self.keys().get(key)?.stream()
    }

    /// A group of the stream at `key`.
    pub fn group(&self, key: &[u8], group: &[u8]) -> Option<&crate::Group> {
        self.stream(key)?.groups().get(group)
    }

    /// The clients that have sent a command since they were last disconnected.
    pub fn clients(&self) -> &NameMap<Client> {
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
        self.serve_ready_keys(0, outcome);
        self.run_held_commands(&mut 0, outcome);
        outcome.blocked = outcome.reply.is_none();
        self.finish(outcome);
    }

    /// Ends a client's wait or transaction. What its consumers have pending stays.
    pub fn disconnect(&mut self, client: &Bytes) -> Outcome {
        let mut outcome = Outcome::default();
        self.remove_client(client, &mut outcome.events);
        outcome
    }

    pub(crate) fn remove_client(&mut self, client: &Bytes, events: &mut Vec<Event>) {
        self.end_wait(client);
        self.waiters.held_commands -= self.clients.remove(client).map_or(0, |it| it.held());
        events.push(Event::Client { client: client.clone(), reason: ClientReason::Disconnected });
    }

    /// The client with this name, which connects if it is new.
    pub(crate) fn client(&mut self, name: &Bytes) -> &mut Client {
        if self.clients.get(name).is_none() {
            self.last_client_id += 1;
            self.clients.insert(name.clone(), Client::new(self.last_client_id));
        }
        self.clients.get_mut(name).expect("just inserted")
    }

    fn finish(&mut self, outcome: &mut Outcome) {
        outcome.size = std::mem::take(&mut self.produced);
        outcome.work = std::mem::take(&mut self.work);
    }

    /// Holds, queues, runs or refuses a command.
    fn dispatch(
        &mut self,
        client: &Bytes,
        words: &[&[u8]],
        events: &mut Vec<Event>,
    ) -> (Option<Reply>, Protocol) {
        let release = self.release;
        let report = |reason| Event::Client { client: client.clone(), reason };
        let state = match self.clients.get_mut(client) {
            Some(known) => known,
            None => self.client(client),
        };
        let protocol = state.protocol;
        if state.wait.is_some() {
            state.hold(words);
            self.waiters.held_commands += 1;
            events.push(report(ClientReason::Held));
            return (None, protocol);
        }
        let command = match (commands::check(words, release), &mut state.transaction) {
            (Ok(command), Some(transaction)) if command.is_queued() => {
                transaction.push(words);
                events.push(report(ClientReason::Queued));
                return (Some(Reply::Status("QUEUED")), protocol);
            }
            (Ok(command), Some(_))
                if command.name == "MULTI" && release.has(Capability::NestedMultiAborts) =>
            {
                let error = state.refuse(words, Error::NotInTransaction(command.name));
                return (Some(error.report(release, events)), protocol);
            }
            (Ok(command), _) => command,
            (Err(error), _) => {
                return (Some(state.refuse(words, error).report(release, events)), protocol);
            }
        };

        let mut call = Call::new(self, events, client, words, protocol);
        let reply = call.run(command);
        let Call { protocol, wait, .. } = call;
        let Some(wait) = wait else { return (Some(reply), protocol) };
        events.push(report(ClientReason::Blocked { until: wait.until }));
        self.begin_wait(client, wait);
        (None, protocol)
    }
}

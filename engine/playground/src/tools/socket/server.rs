//! Runs each connection's requests, and keeps the clock.

use std::collections::BTreeSet;

use pelscope_redis::event::Fault;
use pelscope_redis::{
    Bytes, Event, Outcome, Protocol, Release, Reply, Server, Words, cli, commands,
};

use super::connections::{Connections, is_blocked};
use super::own_command::{OwnCommand, error};
use super::recorder::Recorder;
use super::{BadRequest, Next, Output};
use crate::base::limits::Limit;
use crate::history::Playground;
use crate::history::script::Action;

/// A connection's requests wait while it has this many bytes of replies that it has not read.
const UNSENT_BYTES: usize = 1 << 20;
/// A connection is closed when this many bytes of its requests wait.
const UNREAD_BYTES: usize = 128 << 20;
/// After this many requests from one connection, the others get a turn.
const TURN_REQUESTS: usize = 4096;
/// A client could otherwise fill the memory, and the terminal, with names of unknown commands.
const MOST_NOTICES: usize = 100;

/// The settings of a [`SocketServer`].
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// Recording stops when the history has this many steps.
    pub recorded_steps: usize,
    /// Recording also stops after this many bytes of requests and replies.
    pub recorded_bytes: u64,
    /// Gives the means to enforce [`crate::base::limits::MEMORY_BYTES`].
    pub heap_in_use: fn() -> usize,
}

impl Default for Options {
    fn default() -> Self {
        Self { recorded_steps: 500_000, recorded_bytes: 64 << 20, heap_in_use: || 0 }
    }
}

/// Sees each command before it runs, and says whether it may.
pub(super) type Gate<'a> = dyn FnMut(&Server, &Bytes, &Words) -> bool + 'a;

/// A Redis server for many connections, whose steps go into a playground's history.
///
/// Give every call the same playground. Others may take steps in it too: call [`Self::catch_up`]
/// before and after they do. After any call, write out [`Self::take_outputs`].
pub struct SocketServer {
    connections: Connections,
    recorder: Recorder,
    /// The playground's branch, and its length, when the server last looked.
    known: (usize, usize),
    /// The first step that has been replaced since [`Self::take_rewritten`].
    rewritten: Option<usize>,
    notices: Vec<String>,
    past_notices: BTreeSet<String>,
}

impl SocketServer {
    /// A server with no connection yet.
    pub fn new(playground: &Playground, options: Options) -> Self {
        Self {
            connections: Connections::default(),
            recorder: Recorder::new(options),
            known: (playground.branch(), playground.len()),
            rewritten: None,
            notices: Vec::new(),
            past_notices: BTreeSet::new(),
        }
    }

    /// Numbers a new connection.
    pub fn open(&mut self) -> u32 {
        self.connections.open()
    }

    /// Takes bytes from a connection, and runs its requests. `unsent` is how many bytes of earlier
    /// replies its socket still holds.
    pub fn receive(&mut self, playground: &mut Playground, id: u32, bytes: &[u8], unsent: usize) {
        self.receive_through(playground, id, bytes, unsent, &mut |_, _, _| true);
    }

    pub(super) fn receive_through(
        &mut self,
        playground: &mut Playground,
        id: u32,
        bytes: &[u8],
        unsent: usize,
        gate: &mut Gate<'_>,
    ) {
        self.catch_up(playground);
        let Some(connection) = self.connections.get_mut(id) else { return };
        let most = if self.recorder.is_memory_full() { UNSENT_BYTES } else { UNREAD_BYTES };
        if connection.requests.unread() + bytes.len() > most {
            let client = connection.client.label();
            self.notify(format!("{client} was disconnected: too many of its requests waited."));
            return self.close(playground, id);
        }
        connection.requests.push(bytes);
        for _ in 0..TURN_REQUESTS {
            if unsent + self.connections.output(id).bytes.len() > UNSENT_BYTES {
                break;
            }
            if !self.run_next(playground, id, gate) {
                return;
            }
        }
        let output = self.connections.output(id);
        output.next = output.next.max(Next::Resume);
    }

    /// The client will send nothing more. Its connection closes after the requests that it has sent.
    pub fn end(&mut self, playground: &mut Playground, id: u32, unsent: usize) {
        self.connections.get_mut(id).into_iter().for_each(|it| it.has_ended = true);
        self.receive(playground, id, &[], unsent);
    }

    /// Closes a connection. What its consumers have pending stays.
    pub fn close(&mut self, playground: &mut Playground, id: u32) {
        self.catch_up(playground);
        if let Some(client) = self.connections.close(id)
            && self.server(playground).clients().get(&client).is_some()
        {
            self.take(playground, &Action::Disconnect(&client), None).ok();
        }
    }

    /// Closes every connection.
    pub fn close_all(&mut self, playground: &mut Playground) {
        self.connections.ids().into_iter().for_each(|id| self.close(playground, id));
    }

    /// Moves the clock, and answers the clients whose waits end on the way.
    pub fn advance(&mut self, playground: &mut Playground, ms: u64) -> Result<(), Limit> {
        self.catch_up(playground);
        let length = playground.len();
        self.take(playground, &Action::Advance(ms), None)?;
        if playground.len() == length && self.is_recording() {
            self.mark_rewritten(length - 1);
        }
        Ok(())
    }

    /// Goes to the end of the history, and answers the clients that other people's steps woke. If
    /// the playground has moved to another history, it closes every connection, as a restart would.
    pub fn catch_up(&mut self, playground: &mut Playground) {
        if !self.is_recording() {
            return;
        }
        if playground.position() < playground.len() {
            playground.seek(playground.len());
        }
        let now = (playground.branch(), playground.len());
        let (branch, length) = std::mem::replace(&mut self.known, now);
        if branch != playground.branch() {
            self.mark_rewritten(0);
            return self.close_all(playground);
        }
        for index in length..playground.len() {
            playground.step(index).iter().for_each(|step| self.connections.deliver(step.outcome()));
        }
    }

    /// The bytes to write, and the sockets to resume or close.
    pub fn take_outputs(&mut self) -> Vec<Output> {
        self.connections.take_outputs()
    }

    /// Lines for standard error. Each is given once.
    pub fn take_notices(&mut self) -> Vec<String> {
        std::mem::take(&mut self.notices)
    }

    /// The first step that has been replaced since the last call, for those who copy the history.
    pub fn take_rewritten(&mut self) -> Option<usize> {
        self.rewritten.take()
    }

    /// Whether new steps still go into the history.
    pub fn is_recording(&self) -> bool {
        !self.recorder.has_stopped()
    }

    /// The state that the clients see. It is the playground's until recording stops.
    pub fn server<'a>(&'a self, playground: &'a Playground) -> &'a Server {
        self.recorder.server(playground)
    }

    /// The connected clients that wait in a blocking read.
    pub fn blocked<'a>(&'a self, playground: &'a Playground) -> impl Iterator<Item = &'a Bytes> {
        self.connections.blocked(self.server(playground))
    }

    /// A sentence for each client on what it did last.
    pub fn last_actions(&self, playground: &Playground) -> Vec<String> {
        self.connections.last_actions(self.server(playground))
    }

    /// Runs a connection's next request, and says whether there was one that could run.
    fn run_next(&mut self, playground: &mut Playground, id: u32, gate: &mut Gate<'_>) -> bool {
        let server = self.recorder.server(playground);
        let Some(connection) = self.connections.get_mut(id) else { return false };
        let has_request = match is_blocked(server, &connection.client) {
            true => Ok(false),
            false => connection.requests.next_into(&mut connection.last_request),
        };
        match has_request {
            Ok(true) => {
                connection.last_error = None;
                let (client, request) =
                    (connection.client.clone(), connection.last_request.clone());
                match OwnCommand::read(&request) {
                    Some(command) => self.run_own(playground, id, &client, command),
                    None if gate(server, &client, &request) => {
                        self.run(playground, id, &client, &request)
                    }
                    None => return false,
                }
                return true;
            }
            Ok(false) if connection.has_ended => self.close(playground, id),
            Ok(false) => {}
            Err(bad) => self.refuse(playground, id, bad),
        }
        false
    }

    fn run(&mut self, playground: &mut Playground, id: u32, client: &Bytes, request: &Words) {
        let index = playground.len();
        let action = Action::Command { client, words: request.iter() };
        if let Err(limit) = self.take(playground, &action, Some(id)) {
            return self.connections.reply(id, &error(&limit.to_string()), Protocol::Resp2);
        }
        if playground.len() > index
            && let (Some(connection), Some(outcome)) =
                (self.connections.get_mut(id), playground.outcome())
            && let Some((wanted, first_step)) = connection.naming.learn(index, request, outcome)
            && wanted != *client
        {
            let is_taken = |name: &Bytes| playground.has_client_since(first_step, name);
            let name = self.connections.free_name(&wanted, &is_taken);
            playground.rename_client(first_step, client, &name);
            self.connections.rename(id, name);
            self.mark_rewritten(first_step);
        }
    }

    fn run_own(&mut self, playground: &mut Playground, id: u32, client: &Bytes, own: OwnCommand) {
        let state = self.server(playground).clients().get(client);
        let reply = match own {
            _ if state.is_some_and(|it| it.queued().is_some()) => {
                error("PELSCOPE cannot be part of a transaction")
            }
            OwnCommand::Advance(ms) => match self.advance(playground, ms) {
                Ok(()) => Reply::Integer(self.server(playground).now() as i64),
                Err(limit) => error(&limit.to_string()),
            },
            OwnCommand::Blocked => {
                Reply::Array(self.blocked(playground).cloned().map(Reply::Bulk).collect())
            }
            OwnCommand::History => Reply::Bulk(playground.save().as_str().into()),
            OwnCommand::Answer(reply) => reply,
        };
        // These replies are the same in both protocols.
        self.connections.reply(id, &reply, Protocol::Resp2);
    }

    fn refuse(&mut self, playground: &mut Playground, id: u32, bad: BadRequest) {
        if bad == BadRequest::OtherProtocol {
            self.notify("Something spoke HTTP or TLS to the Redis port, and was refused.".into());
        }
        self.connections.reply(id, &Reply::Error(bad.error()), Protocol::Resp2);
        self.close(playground, id);
    }

    /// Takes a step, and sends its replies. `sender` is the connection that asked for it.
    fn take(
        &mut self,
        playground: &mut Playground,
        action: &Action<'_>,
        sender: Option<u32>,
    ) -> Result<(), Limit> {
        let (was_recording, release) = (self.is_recording(), playground.start().release);
        let outcome = self.recorder.take(playground, action)?;
        if let (Some(id), Some(reply)) = (sender, &outcome.reply) {
            self.connections.reply(id, reply, outcome.protocol);
        }
        self.connections.deliver(outcome);
        if let Some(notice) = missing_feature(outcome, release) {
            self.notify(notice);
        }
        self.known.1 = playground.len();
        if was_recording && !self.is_recording() {
            self.notices.push(format!(
                "The history is full, so recording stopped after step {}. The server goes on \
                 answering, but later commands are not in the history or the live view.",
                playground.len()
            ));
        }
        Ok(())
    }

    fn notify(&mut self, notice: String) {
        if self.past_notices.len() < MOST_NOTICES && self.past_notices.insert(notice.clone()) {
            self.notices.push(notice);
        }
    }

    fn mark_rewritten(&mut self, index: usize) {
        self.rewritten = Some(self.rewritten.map_or(index, |earlier| earlier.min(index)));
    }
}

/// A sentence on what a client asked for that this server does not have.
fn missing_feature(outcome: &Outcome, release: Release) -> Option<String> {
    outcome.events.iter().find_map(|event| match event {
        Event::Rejected { reason: Fault::UnknownCommand { name } } => {
            Some(match commands::find(name) {
                Some(command) => format!("{} is not a command of {}.", command.name, release.title()),
                None => format!(
                    "{} is not supported. pelscope is about streams: it has no hashes, lists, sets, \
                     Lua, pub/sub, persistence or replication.",
                    cli::quote_if_needed(&name.to_ascii_uppercase())
                ),
            })
        }
        Event::Rejected { reason: Fault::OtherDatabase } => {
            Some("SELECT is supported for database 0 only. pelscope has no other.".into())
        }
        _ => None,
    })
}

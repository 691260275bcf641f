//! The open connections, and the bytes that wait to be written to them.

use std::collections::BTreeMap;

use pelscope_redis::event::ClientReason;
use pelscope_redis::{Bytes, Event, Outcome, Protocol, Reply, Server, Words};

use super::Requests;
use super::naming::Naming;
use crate::history::script::{DEFAULT_CLIENT, command_line};

/// What the caller does with a socket after it has written an [`Output`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Next {
    /// Nothing, until more bytes arrive.
    #[default]
    Wait,
    /// More requests are waiting. When the socket has taken the bytes, call `receive` with none.
    Resume,
    /// Close it.
    Close,
}

/// Bytes to write to one socket.
#[derive(Debug, Default)]
pub struct Output {
    /// The number that `open` gave the connection.
    pub connection: u32,
    /// The replies.
    pub bytes: Vec<u8>,
    /// What to do afterwards.
    pub next: Next,
}

pub struct Connection {
    /// Its client's name in the history.
    pub client: Bytes,
    pub naming: Naming,
    pub requests: Requests,
    pub last_request: Words,
    /// The reply to the last request, if that was an error.
    pub last_error: Option<Vec<u8>>,
    /// The client will send nothing more.
    pub has_ended: bool,
}

#[derive(Default)]
pub struct Connections {
    open: BTreeMap<u32, Connection>,
    by_client: BTreeMap<Bytes, u32>,
    outputs: BTreeMap<u32, Output>,
    opened: u32,
    /// What the last connection to close did last.
    last_closed: Option<String>,
}

impl Connections {
    pub fn open(&mut self) -> u32 {
        self.opened = self.opened.wrapping_add(1);
        let client = self.free_name(format!("client-{}", self.opened).as_bytes(), &|_| false);
        self.by_client.insert(client.clone(), self.opened);
        let connection = Connection {
            client,
            naming: Naming::default(),
            requests: Requests::default(),
            last_request: Words::default(),
            last_error: None,
            has_ended: false,
        };
        self.open.insert(self.opened, connection);
        self.opened
    }

    /// `wanted`, with a number after it if another client has that name.
    pub fn free_name(&self, wanted: &[u8], is_taken: &dyn Fn(&Bytes) -> bool) -> Bytes {
        let (mut name, mut number) = (Bytes::from(wanted), 1);
        while self.by_client.contains_key(&name)
            || *name == *DEFAULT_CLIENT.as_bytes()
            || is_taken(&name)
        {
            number += 1;
            name = [wanted, format!("#{number}").as_bytes()].concat().as_slice().into();
        }
        name
    }

    pub fn rename(&mut self, id: u32, client: Bytes) {
        if let Some(connection) = self.open.get_mut(&id) {
            self.by_client.remove(&std::mem::replace(&mut connection.client, client.clone()));
            self.by_client.insert(client, id);
        }
    }

    pub fn get_mut(&mut self, id: u32) -> Option<&mut Connection> {
        self.open.get_mut(&id)
    }

    pub fn ids(&self) -> Vec<u32> {
        self.open.keys().copied().collect()
    }

    /// Forgets a connection and has its socket closed. It returns the name of its client.
    pub fn close(&mut self, id: u32) -> Option<Bytes> {
        let connection = self.open.remove(&id)?;
        self.by_client.remove(&connection.client);
        self.last_closed = Some(format!("{} Then it disconnected.", connection.last_action()));
        self.output(id).next = Next::Close;
        Some(connection.client)
    }

    pub fn output(&mut self, id: u32) -> &mut Output {
        self.outputs.entry(id).or_insert_with(|| Output { connection: id, ..Output::default() })
    }

    pub fn take_outputs(&mut self) -> Vec<Output> {
        std::mem::take(&mut self.outputs).into_values().collect()
    }

    pub fn reply(&mut self, id: u32, reply: &Reply, protocol: Protocol) {
        if let (Reply::Error(line), Some(connection)) = (reply, self.open.get_mut(&id)) {
            connection.last_error = Some(line.clone());
        }
        reply.encode_into(protocol, &mut self.output(id).bytes);
    }

    /// Answers the waiting clients that a step woke, and closes those that it disconnected.
    pub fn deliver(&mut self, outcome: &Outcome) {
        for woken in &outcome.woken {
            let Some(&id) = self.by_client.get(&woken.client) else { continue };
            self.reply(id, &woken.reply, woken.protocol);
            if self.open[&id].requests.unread() > 0 {
                self.output(id).next = Next::Resume;
            }
        }
        for event in &outcome.events {
            if let Event::Client { client, reason: ClientReason::Disconnected } = event
                && let Some(&id) = self.by_client.get(client)
            {
                self.close(id);
            }
        }
    }

    /// The clients that wait in a blocking read, in the order that they connected.
    pub fn blocked<'a>(&'a self, server: &'a Server) -> impl Iterator<Item = &'a Bytes> {
        self.open.values().map(|it| &it.client).filter(|client| is_blocked(server, client))
    }

    /// A sentence for each client on what it did last.
    pub fn last_actions(&self, server: &Server) -> Vec<String> {
        const MOST: usize = 20;
        let describe = |connection: &Connection| match is_blocked(server, &connection.client) {
            true => format!("{} It is blocked.", connection.last_action()),
            false => connection.last_action(),
        };
        let open = self.open.values().take(MOST).map(describe);
        let lines: Vec<_> = open.chain(self.last_closed.clone()).collect();
        if lines.is_empty() { vec!["No client has connected.".into()] } else { lines }
    }
}

impl Connection {
    fn last_action(&self) -> String {
        let client = self.client.label();
        if self.last_request.is_empty() {
            return format!("{client} has sent nothing.");
        }
        let request = short_line(&self.last_request);
        match &self.last_error {
            Some(error) => {
                format!(
                    "{client} last sent `{request}`, and got `{}`.",
                    Bytes::from(&error[..]).label()
                )
            }
            None => format!("{client} last sent `{request}`."),
        }
    }
}

pub fn is_blocked(server: &Server, client: &Bytes) -> bool {
    server.clients().get(client).is_some_and(|client| client.waiting().is_some())
}

/// A command as a line that is short enough for a sentence.
pub fn short_line(words: &Words) -> String {
    const MOST_WORDS: usize = 16;
    const MOST_BYTES: usize = 60;
    let line =
        command_line(words.iter().take(MOST_WORDS).map(|it| &it[..it.len().min(MOST_BYTES)]));
    let is_cut = words.iter().enumerate().any(|(at, it)| at >= MOST_WORDS || it.len() > MOST_BYTES);
    if is_cut { line + " …" } else { line }
}

//! One command as it runs, with the helpers that handlers share.

use super::{OUTCOME_BYTES, Server, Setting, Wait};
use crate::args::Args;
use crate::commands::Command;
use crate::error::{Error, Result};
use crate::event::{ClientReason, Why};
use crate::stream::{Idempotence, OpenGroup};
use crate::{Bytes, Event, Protocol, Reply, Stream};

/// What an event counts for towards [`OUTCOME_BYTES`].
const EVENT_BYTES: u64 = 32;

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

impl<'a> Call<'a> {
    /// A call outside a transaction.
    pub fn new(
        server: &'a mut Server,
        events: &'a mut Vec<Event>,
        client: &'a Bytes,
        words: &'a [&'a [u8]],
        protocol: Protocol,
    ) -> Self {
        Self { server, events, client, words, protocol, in_transaction: false, wait: None }
    }
    pub fn run(&mut self, command: &Command) -> Reply {
        let (produced, events) = (self.server.produced, self.events.len());
        if produced > OUTCOME_BYTES {
            return Reply::Nil;
        }
        let args = Args(&self.words[command.name_words()..]);
        let reply = (command.run)(self, args)
            .unwrap_or_else(|error| error.report(self.server.release, self.events));
        let events = (self.events.len() - events) as u64;
        // This replaces what the command counted as it went.
        self.server.produced = produced + reply.size() + events * EVENT_BYTES;
        reply
    }

    /// Creates the stream at `key` if it is missing.
    pub fn ensure_stream(&mut self, key: &[u8]) -> Result<()> {
        if self.server.keys.stream(key)?.is_none() {
            let [duration, max_size] = [Setting::IdmpDuration, Setting::IdmpMaxSize]
                .map(|it| self.server.settings.get(it));
            let stream =
                Stream::new(key.into(), self.server.release, Idempotence::new(duration, max_size));
            self.server.keys.add_stream(stream, self.events);
        }
        Ok(())
    }

    /// For the commands that answer NOGROUP when the key or the group is missing.
    pub fn open_group(&mut self, key: &[u8], group: &[u8]) -> Result<OpenGroup<'_>> {
        let stream = self.server.keys.stream_mut(key)?;
        let missing =
            || Error::NoKeyOrGroup { key: key.into(), group: group.into(), in_read: false };
        stream.and_then(|stream| stream.open(group, self.events)).ok_or_else(missing)
    }

    /// Reports why nothing happened to a key or a group.
    pub fn unchanged(&mut self, key: &[u8], group: Option<&[u8]>, reason: Why) {
        let (key, group) = (key.into(), group.map(Bytes::from));
        self.events.push(Event::Unchanged { key, group, id: None, reason });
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

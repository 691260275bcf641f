//! The simulation's Redis. It records what is sent, and posts its events to the groups' accounts.

use std::collections::VecDeque;

use pelscope_redis::event::{EntryReason, PendingReason, Why};
use pelscope_redis::{Bytes, Event, Id, Outcome, Release, Reply, Server, Words};

use super::accounts::{Availability, Fate, GroupAccounts};
use super::report::{GroupSample, Sample};
use super::settings::WorkerGroup;
use crate::history::Start;
use crate::history::script::{Action, DEFAULT_CLIENT, DEFAULT_START, Writer};

pub(super) const STREAM: &[u8] = b"orders";

/// One entry that a read or a sweep gave.
#[derive(Clone, Copy, Debug)]
pub(super) struct Delivery {
    pub id: Id,
    /// Its place in the order of arrival.
    pub message: u32,
    /// Its delivery count before this delivery.
    pub earlier: u64,
}

pub(super) struct RecordedServer {
    pub redis: Server,
    /// Each message's ID.
    pub ids: Vec<Id>,
    /// One for each group.
    pub accounts: Vec<GroupAccounts>,
    /// Blocked reads that have been answered, for their workers to take.
    pub woken: VecDeque<(Bytes, Vec<Delivery>)>,
    pub commands: u32,
    /// Commands, clock moves and disconnections: the length of the history.
    pub steps: u32,
    /// The entries that commands delivered or looked at, beyond one each.
    extra_effort: u32,
    groups: Vec<Bytes>,
    now: u32,
    history: Option<Writer>,
}

impl RecordedServer {
    /// A server with the stream and its groups.
    pub fn new(release: Release, groups: &[WorkerGroup], recorded: bool) -> Self {
        let mut server = Self {
            redis: Server::of_release(release, DEFAULT_START),
            ids: Vec::new(),
            accounts: groups.iter().map(|_| GroupAccounts::default()).collect(),
            woken: VecDeque::new(),
            commands: 0,
            steps: 0,
            extra_effort: 0,
            groups: groups.iter().map(|group| group.name.as_str().into()).collect(),
            now: 0,
            history: recorded
                .then(|| Writer::new(Start { release, now: DEFAULT_START }, &Default::default())),
        };
        for group in groups {
            let words =
                [b"XGROUP", &b"CREATE"[..], STREAM, group.name.as_bytes(), b"0", b"MKSTREAM"];
            server.send(&DEFAULT_CLIENT.into(), &words);
        }
        server
    }

    /// Milliseconds from the start.
    pub fn now(&self) -> u32 {
        self.now
    }

    pub fn produced(&self) -> u32 {
        self.ids.len() as u32
    }

    /// A measure of the work done, in which a command on many entries counts for as many.
    pub fn effort(&self) -> u32 {
        self.steps + self.extra_effort
    }

    pub fn has_claimable(&self) -> bool {
        self.accounts.iter().any(GroupAccounts::has_claimable)
    }

    /// When the server may next answer a blocked read unprompted.
    pub fn next_deadline(&self) -> Option<u32> {
        self.redis.next_deadline().map(|time| ((time - DEFAULT_START) as u32).max(self.now + 1))
    }

    pub fn send(&mut self, client: &Bytes, words: &[&[u8]]) {
        self.execute(client, words);
    }

    /// Sends an XREADGROUP, and gives its entries unless it blocks.
    pub fn read(&mut self, client: &Bytes, words: &[&[u8]]) -> Option<Vec<Delivery>> {
        self.execute(client, words).map(|reply| self.deliveries_in(&reply))
    }

    /// Sends an XAUTOCLAIM, and gives its cursor and its entries.
    pub fn auto_claim(&mut self, client: &Bytes, words: &[&[u8]]) -> (Id, Vec<Delivery>) {
        let reply = self.execute(client, words);
        let Some([Reply::Id(cursor), entries, ..]) = reply.as_ref().map(items) else {
            unreachable!("XAUTOCLAIM gives a cursor and entries")
        };
        (*cursor, self.deliveries(items(entries)))
    }

    /// Asks XPENDING for the delivery count of a pending entry.
    pub fn deliveries_of(&mut self, client: &Bytes, group: &[u8], id: Id) -> u64 {
        let id = id.to_string();
        let reply =
            self.execute(client, &[b"XPENDING", STREAM, group, id.as_bytes(), id.as_bytes(), b"1"]);
        match reply.as_ref().and_then(|rows| items(items(rows).first()?).last()) {
            Some(Reply::Integer(count)) => *count as u64,
            _ => unreachable!("the entry is pending"),
        }
    }

    pub fn advance_to(&mut self, time: u32) {
        if time > self.now {
            let ms = u64::from(time - self.now);
            self.now = time;
            self.record(Action::Advance(ms));
            let outcome = self.redis.advance(ms);
            self.absorb(outcome);
        }
    }

    pub fn disconnect(&mut self, client: &Bytes) {
        self.record(Action::Disconnect(client));
        let outcome = self.redis.disconnect(client);
        self.absorb(outcome);
    }

    pub fn take_history(&mut self) -> Option<String> {
        self.history.take().map(Writer::finish)
    }

    pub fn sample(&self) -> Sample {
        let stream = self.redis.stream(STREAM).expect("the stream is never removed");
        let entries = stream.entries();
        let groups = self.groups.iter().zip(&self.accounts).map(|(name, accounts)| {
            let group = stream.groups().get(name).expect("groups are never removed");
            GroupSample {
                pending: group.pending().len() as u32,
                lag: (entries.len() - entries.count_through(&group.cursor())) as u32,
                reported_lag: stream.lag(group).map(|lag| lag as i32),
                lost: accounts.count(Fate::Lost),
                processed_twice: accounts.processed_twice,
                failed_attempts: accounts.failed_attempts,
                dead_letters: accounts.dead_letters,
            }
        });
        Sample { length: entries.len() as u32, groups: groups.collect() }
    }

    fn execute(&mut self, client: &Bytes, words: &[&[u8]]) -> Option<Reply> {
        let kept: Words =
            if self.history.is_some() { words.iter().collect() } else { Words::default() };
        self.record(Action::Command { client, words: kept.iter() });
        self.commands += 1;
        let outcome = self.redis.execute(client, words);
        self.absorb(outcome)
    }

    fn record(&mut self, action: Action<'_>) {
        self.steps += 1;
        if let Some(history) = &mut self.history {
            history.action(action);
        }
    }

    fn absorb(&mut self, outcome: Outcome) -> Option<Reply> {
        outcome.events.iter().for_each(|event| self.post(event));
        for woken in outcome.woken {
            let deliveries = self.deliveries_in(&woken.reply);
            self.woken.push_back((woken.client, deliveries));
        }
        outcome.reply
    }

    fn post(&mut self, event: &Event) {
        match event {
            Event::Entry { key, id, reason: EntryReason::Added } if &**key == STREAM => {
                self.ids.push(*id);
                self.accounts.iter_mut().for_each(GroupAccounts::added);
            }
            Event::Entry { key, id, .. } if &**key == STREAM => {
                let message = self.message(*id);
                self.accounts
                    .iter_mut()
                    .for_each(|accounts| accounts.moved(message, Availability::Gone));
            }
            Event::Pending { group, id, after: Some(_), dangling: false, .. } => {
                self.moved(group, *id, Availability::Claimable);
            }
            Event::Pending { group, id, after, reason, .. } => {
                let accounts = self.moved(group, *id, Availability::Gone);
                match (after, reason) {
                    (Some(_), _) => {}
                    (None, PendingReason::Acknowledged) => accounts.acknowledged += 1,
                    (None, _) => accounts.dropped += 1,
                }
            }
            Event::NoAck { group, id, .. } => _ = self.moved(group, *id, Availability::Gone),
            // An ACKED trim looks at every entry that it has to keep.
            Event::Unchanged {
                reason: Why::HeldPending { .. } | Why::HeldUnread { .. }, ..
            } => {
                self.extra_effort += 1;
            }
            Event::Rejected { .. } => unreachable!("a simulated client sent a bad command"),
            _ => {}
        }
    }

    fn moved(&mut self, group: &Bytes, id: Id, availability: Availability) -> &mut GroupAccounts {
        let message = self.message(id);
        let group = self.groups.iter().position(|name| name == group).expect("a known group");
        self.accounts[group].moved(message, availability);
        &mut self.accounts[group]
    }

    fn message(&self, id: Id) -> u32 {
        self.ids.binary_search(&id).expect("the producer added it") as u32
    }

    fn deliveries_in(&mut self, reply: &Reply) -> Vec<Delivery> {
        let entries = match reply {
            Reply::Streams(streams) => {
                streams.last().map_or(&[][..], |(_, entries)| items(entries))
            }
            _ => &[],
        };
        self.deliveries(entries)
    }

    fn deliveries(&mut self, entries: &[Reply]) -> Vec<Delivery> {
        self.extra_effort += (entries.len() as u32).saturating_sub(1);
        let delivery = |entry: &Reply| {
            let (id, earlier) = match (entry, items(entry)) {
                (Reply::Entry(id, _), _) => (*id, 0),
                (_, [Reply::Id(id), .., Reply::Integer(count)]) => (*id, *count as u64),
                _ => unreachable!("a read gives entries"),
            };
            Delivery { id, message: self.message(id), earlier }
        };
        entries.iter().map(delivery).collect()
    }
}

fn items(reply: &Reply) -> &[Reply] {
    match reply {
        Reply::Array(items) => items,
        _ => &[],
    }
}

//! The way to the server. It records what is sent, and posts the engine's events to the ledgers.

use std::collections::VecDeque;

use pelscope_redis::event::EntryReason;
use pelscope_redis::{Bytes, Event, Id, Outcome, Reply, Server, Words};

use super::ledger::{Fate, Ledger, Standing};
use super::report::{GroupSample, Sample};
use super::settings::WorkerGroup;
use crate::history::script::{Action, DEFAULT_CLIENT, DEFAULT_START, Writer};

pub(super) const STREAM: &[u8] = b"orders";

/// One entry of an XREADGROUP reply.
#[derive(Clone, Copy, Debug)]
pub(super) struct Delivery {
    pub id: Id,
    /// Its place in the order of arrival.
    pub message: u32,
    /// Its delivery count before this read, which a reply gives only under CLAIM.
    pub earlier: u64,
}

pub(super) struct Wire {
    pub server: Server,
    /// Each message's ID.
    pub ids: Vec<Id>,
    /// One for each group.
    pub ledgers: Vec<Ledger>,
    /// Blocked reads that have been answered, for their workers to take.
    pub woken: VecDeque<(Bytes, Vec<Delivery>)>,
    pub commands: u32,
    /// Commands, clock moves and disconnections: the length of the history.
    pub steps: u32,
    deliveries: u32,
    groups: Vec<Bytes>,
    now: u32,
    history: Option<Writer>,
}

impl Wire {
    /// A server with the stream and its groups.
    pub fn new(groups: &[WorkerGroup], recorded: bool) -> Self {
        let mut wire = Self {
            server: Server::new(DEFAULT_START),
            ids: Vec::new(),
            ledgers: groups.iter().map(|_| Ledger::default()).collect(),
            woken: VecDeque::new(),
            commands: 0,
            steps: 0,
            deliveries: 0,
            groups: groups.iter().map(|group| group.name.as_str().into()).collect(),
            now: 0,
            history: recorded.then(|| Writer::new(Default::default(), &Default::default())),
        };
        for group in groups {
            let words =
                [b"XGROUP", &b"CREATE"[..], STREAM, group.name.as_bytes(), b"0", b"MKSTREAM"];
            wire.send(&DEFAULT_CLIENT.into(), &words);
        }
        wire
    }

    /// Milliseconds from the start.
    pub fn now(&self) -> u32 {
        self.now
    }

    pub fn produced(&self) -> u32 {
        self.ids.len() as u32
    }

    /// A measure of the work done, in which a read of many entries counts for as many.
    pub fn effort(&self) -> u32 {
        self.steps + self.deliveries
    }

    /// When the server may next answer a blocked read unprompted.
    pub fn next_deadline(&self) -> Option<u32> {
        // With nothing to claim, a CLAIM read looks again for ever, and always in vain.
        let deadline = self.server.next_deadline();
        let fruitful = deadline.filter(|_| self.ledgers.iter().any(Ledger::has_claimable));
        fruitful.map(|time| ((time - DEFAULT_START) as u32).max(self.now + 1))
    }

    pub fn send(&mut self, client: &Bytes, words: &[&[u8]]) {
        self.execute(client, words);
    }

    /// Sends an XREADGROUP, and gives its entries unless it blocks.
    pub fn read(&mut self, client: &Bytes, words: &[&[u8]]) -> Option<Vec<Delivery>> {
        self.execute(client, words).map(|reply| self.deliveries_in(&reply))
    }

    pub fn advance_to(&mut self, time: u32) {
        if time > self.now {
            let ms = u64::from(time - self.now);
            self.now = time;
            self.record(Action::Advance(ms));
            let outcome = self.server.advance(ms);
            self.absorb(outcome);
        }
    }

    pub fn disconnect(&mut self, client: &Bytes) {
        self.record(Action::Disconnect(client));
        let outcome = self.server.disconnect(client);
        self.absorb(outcome);
    }

    pub fn take_history(&mut self) -> Option<String> {
        self.history.take().map(Writer::finish)
    }

    pub fn sample(&self) -> Sample {
        let stream = self.server.stream(STREAM).expect("the stream is never removed");
        let entries = stream.entries();
        let groups = self.groups.iter().zip(&self.ledgers).map(|(name, ledger)| {
            let group = stream.groups().get(name).expect("groups are never removed");
            GroupSample {
                pending: group.pending().len() as u32,
                lag: (entries.len() - entries.count_through(&group.cursor())) as u32,
                reported_lag: stream.lag(group).map(|lag| lag as i32),
                lost: ledger.count(Fate::Lost),
                processed_twice: ledger.processed_twice,
                failed_attempts: ledger.failed_attempts,
            }
        });
        Sample { length: entries.len() as u32, groups: groups.collect() }
    }

    fn execute(&mut self, client: &Bytes, words: &[&[u8]]) -> Option<Reply> {
        let kept: Words =
            if self.history.is_some() { words.iter().collect() } else { Words::default() };
        self.record(Action::Command { client, words: kept.iter() });
        self.commands += 1;
        let outcome = self.server.execute(client, words);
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
                self.ledgers.iter_mut().for_each(Ledger::added);
            }
            Event::Entry { key, id, .. } if &**key == STREAM => {
                let message = self.message(*id);
                self.ledgers.iter_mut().for_each(|ledger| ledger.moved(message, Standing::Gone));
            }
            Event::Pending { group, id, after: Some(_), dangling: false, .. } => {
                self.moved(group, *id, Standing::Claimable);
            }
            Event::Pending { group, id, .. } | Event::NoAck { group, id, .. } => {
                self.moved(group, *id, Standing::Gone);
            }
            Event::Rejected { .. } => unreachable!("a simulated client sent a bad command"),
            _ => {}
        }
    }

    fn moved(&mut self, group: &Bytes, id: Id, standing: Standing) {
        let message = self.message(id);
        let group = self.groups.iter().position(|name| name == group).expect("a known group");
        self.ledgers[group].moved(message, standing);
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
        // The read itself is counted as a step.
        self.deliveries += (entries.len() as u32).saturating_sub(1);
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

pub(super) fn items(reply: &Reply) -> &[Reply] {
    match reply {
        Reply::Array(items) => items,
        _ => &[],
    }
}

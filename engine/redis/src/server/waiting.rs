//! Blocked reads, and the changes that end them. `clock.rs` has the timers that do.

use std::rc::Rc;

use super::{Call, Outcome, Server, Wait, Woken};
use crate::event::{ClientReason, EntryReason, GroupReason, KeyReason, PendingReason, Record};
use crate::tree::{NameMap, Places};
use crate::{Bytes, Capability, Event, WordIter, commands};

#[derive(Clone, Debug, Default)]
pub struct Waiters {
    /// The clients that wait on each key, by the sequence of their waits.
    queues: NameMap<Places>,
    /// The clients whose waits time out, by deadline and then by sequence.
    pub timeouts: Places,
    /// How many waits have begun.
    sequence: u64,
    /// How many commands all the waiting clients have sent since they began to wait.
    pub held_commands: usize,
}

/// The keys whose waiting readers may have something to read, or an error to get, after `event`.
fn ready_keys(event: &Event) -> [Option<&Bytes>; 2] {
    match event {
        Event::Key { reason: KeyReason::Expiry { .. } | KeyReason::LastId { .. }, .. }
        | Event::Pending { reason: PendingReason::Dangled, .. } => [None, None],
        Event::Key { key, reason: KeyReason::Renamed { to } } => [Some(key), Some(to)],
        Event::Key { key, .. }
        | Event::Pending { key, after: Some(Record { owner: None, .. }), .. }
        | Event::Entry { key, reason: EntryReason::Added, .. }
        | Event::Group { key, reason: GroupReason::Destroyed, .. } => [Some(key), None],
        _ => [None, None],
    }
}

impl Outcome {
    fn wake(&mut self, woken: Woken) {
        let (client, reason) = (woken.client.clone(), ClientReason::Woken);
        self.events.push(Event::Client { client, reason });
        self.woken.push(woken);
    }
}

impl Server {
    /// The clients that are blocked on `key` with their waits, in the order that they are served.
    pub fn waiting_on<'a>(&'a self, key: &'a Bytes) -> impl Iterator<Item = (&'a Bytes, &'a Wait)> {
        self.queue(key).filter_map(|client| Some((client, self.clients.get(client)?.waiting()?)))
    }

    pub(super) fn queue<'a>(&'a self, key: &'a Bytes) -> impl Iterator<Item = &'a Bytes> {
        self.waiters.queues.get(key).into_iter().flat_map(Places::iter).map(|(_, client)| client)
    }

    /// Every key that a client waits on.
    pub(super) fn awaited_keys(&self) -> impl Iterator<Item = &Bytes> {
        self.waiters.queues.iter().map(|(key, _)| key)
    }

    pub(super) fn begin_wait(&mut self, client: &Bytes, mut wait: Wait) {
        self.waiters.sequence += 1;
        wait.sequence = self.waiters.sequence;
        self.start_claim_timers(&wait);
        for key in &wait.keys {
            self.waiters.queues.get_or_default(key).insert((0, wait.sequence), client.clone());
        }
        if let Some(until) = wait.until {
            self.waiters.timeouts.insert((until, wait.sequence), client.clone());
        }
        self.client(client).wait = Some(Rc::new(wait));
    }

    pub(super) fn end_wait(&mut self, client: &Bytes) -> Option<Rc<Wait>> {
        let wait = self.clients.get_mut(client)?.wait.take()?;
        for key in &wait.keys {
            let queue = self.waiters.queues.get_or_default(key);
            queue.remove(&(0, wait.sequence));
            if queue.is_empty() {
                self.waiters.queues.remove(key);
            }
        }
        self.waiters.timeouts.remove(&(wait.until.unwrap_or(0), wait.sequence));
        Some(wait)
    }

    /// Serves the readers of each key that the events from `from` on have made ready.
    pub(super) fn serve_ready_keys(&mut self, from: usize, outcome: &mut Outcome) {
        self.claim_timers.drop_with_their_keys(&outcome.events[from..]);
        if self.waiters.queues.is_empty() {
            return;
        }
        let (mut keys, mut seen) = (Vec::new(), NameMap::<u64>::default());
        for key in outcome.events[from..].iter().flat_map(ready_keys).flatten() {
            if seen.insert(key.clone(), 0) {
                keys.push(key.clone());
            }
        }
        keys.iter().for_each(|key| self.serve_key(key, outcome));
    }

    /// Has each reader of `key` read again, in order.
    pub(super) fn serve_key(&mut self, key: &Bytes, outcome: &mut Outcome) {
        let shared =
            |client: &Bytes| Some((client.clone(), self.clients.get(client)?.wait.clone()?));
        let waits: Vec<_> = self.queue(key).filter_map(shared).collect();
        self.work += waits.len() as u64;
        if !self.release.has(Capability::WakeRerunsRead) {
            return waits
                .iter()
                .for_each(|(client, wait)| self.answer_from_key(client, wait, key, outcome));
        }
        // A read that waits again goes to the back of the queue. If all do, the order stays, so
        // they can be left where they are. That spares an XADD most of its work for idle workers.
        let may_stay = waits.iter().all(|(_, wait)| wait.keys.len() == 1 && wait.member.is_some());
        for (client, wait) in &waits {
            if may_stay && self.read_nothing(key, wait, &mut outcome.events) {
                continue;
            }
            // XREAD outlasts its key, and XREADGROUP gets an error.
            if wait.member.is_some() || self.stream(key).is_some() {
                self.retry(client, outcome);
            }
        }
    }

    /// If a group's read would find nothing, it does all that the read would, and says so.
    fn read_nothing(&mut self, key: &Bytes, wait: &Wait, events: &mut Vec<Event>) -> bool {
        let can_claim = self.claimable_at(key, wait).is_some_and(|time| time <= self.now);
        let Some((group, consumer)) = wait.member.as_ref().filter(|_| !can_claim) else {
            return false;
        };
        let stream = self.keys.stream_mut(key).ok().flatten();
        let Some(mut group) = stream.and_then(|stream| stream.open(group, events)) else {
            return false;
        };
        if group.has_unread() {
            return false;
        }
        group.touch_consumer(consumer, self.now);
        self.start_claim_timers(wait);
        true
    }

    /// Runs a blocked read again.
    fn retry(&mut self, client: &Bytes, outcome: &mut Outcome) {
        let Some(wait) = self.end_wait(client) else { return };
        let mut events = Vec::new();
        if let Some(woken) = self.answer_late(client, wait.words(), &mut events) {
            outcome.wake(woken);
        } else if let Some(again) = self.end_wait(client) {
            // It keeps its first deadline.
            self.begin_wait(client, Wait { until: wait.until, ..Rc::unwrap_or_clone(again) });
            events.retain(|event| matches!(event, Event::Consumer { .. }));
        }
        outcome.events.append(&mut events);
    }

    /// Ends a blocked read without running it again, if `key` has something for it.
    fn answer_from_key(&mut self, client: &Bytes, wait: &Wait, key: &Bytes, outcome: &mut Outcome) {
        let (protocol, events) = (self.client(client).protocol, &mut Vec::new());
        let words = &wait.words.iter().collect::<Vec<_>>();
        let mut call = Call::new(self, events, client, words, protocol);
        let reply = commands::answer_from_key(&mut call, key, wait.member.is_some());
        if let Some(reply) = reply.unwrap_or_else(|error| Some(error.report(self.release, events)))
        {
            self.end_wait(client);
            outcome.wake(Woken { client: client.clone(), reply, protocol });
            outcome.events.append(events);
        }
    }

    /// Runs a blocked or held command, and returns its reply unless the client has to wait.
    fn answer_late(
        &mut self,
        client: &Bytes,
        words: WordIter<'_>,
        events: &mut Vec<Event>,
    ) -> Option<Woken> {
        let (reply, protocol) = self.dispatch(client, &words.collect::<Vec<_>>(), events);
        Some(Woken { client: client.clone(), reply: reply?, protocol })
    }

    /// Runs the held commands of each client that was woken, from the one at `next` on.
    pub(super) fn run_held_commands(&mut self, next: &mut usize, outcome: &mut Outcome) {
        while let Some(Woken { client, .. }) = outcome.woken.get(*next) {
            let client = client.clone();
            while let Some(words) = self.clients.get_mut(&client).and_then(|it| it.next_held()) {
                self.waiters.held_commands -= 1;
                let from = outcome.events.len();
                let woken = self.answer_late(&client, WordIter::over(&words), &mut outcome.events);
                outcome.woken.extend(woken);
                self.serve_ready_keys(from, outcome);
            }
            *next += 1;
        }
    }
}

//! Blocked reads, and the changes and timers that end them.

use std::rc::Rc;

use super::{Outcome, Server, Wait, Woken};
use crate::event::{ClientReason, EntryReason, GroupReason, KeyReason, PendingReason, Record};
use crate::tree::Tree;
use crate::{Bytes, Event, Reply, Words};

/// The clock stops here, where Redis's own arithmetic would end.
const END_OF_TIME: u64 = i64::MAX as u64;

#[derive(Clone, Debug, Default)]
pub struct Waiters {
    /// By key, then by turn: the client.
    queues: Tree<(Bytes, u64), Bytes>,
    /// By deadline, then by turn: the client.
    timeouts: Tree<(u64, u64), Bytes>,
    /// When each key's readers next look for entries that have become old enough to claim.
    claim_timers: Tree<Bytes, u64>,
    turns: u64,
}

/// The key whose waiting readers an event concerns.
fn stirred_key(event: &Event) -> Option<&Bytes> {
    match event {
        Event::Key { reason: KeyReason::Expiry { .. } | KeyReason::LastId { .. }, .. } => None,
        Event::Pending { reason: PendingReason::Dangled, .. } => None,
        Event::Key { key, .. }
        | Event::Pending { key, after: Some(Record { owner: None, .. }), .. }
        | Event::Entry { key, reason: EntryReason::Added, .. }
        | Event::Group { key, reason: GroupReason::Destroyed, .. } => Some(key),
        _ => None,
    }
}

impl Server {
    pub(super) fn begin_wait(&mut self, client: &Bytes, mut wait: Wait) {
        self.waiters.turns += 1;
        wait.turn = self.waiters.turns;
        // Every key gets the soonest of their times.
        let next_look = wait.keys.iter().filter_map(|key| self.next_claim(key, &wait)).min();
        for key in &wait.keys {
            self.waiters.queues.insert((key.clone(), wait.turn), client.clone());
            if let Some(time) = next_look {
                let earlier = self.waiters.claim_timers.get(key).map_or(time, |set| time.min(*set));
                self.waiters.claim_timers.insert(key.clone(), earlier);
            }
        }
        if let Some(until) = wait.until {
            self.waiters.timeouts.insert((until, wait.turn), client.clone());
        }
        self.client(client).wait = Some(Rc::new(wait));
    }

    pub(super) fn end_wait(&mut self, client: &Bytes) -> Option<Rc<Wait>> {
        let wait = self.clients.get_mut(client)?.wait.take()?;
        for key in &wait.keys {
            self.waiters.queues.remove(&(key.clone(), wait.turn));
        }
        self.waiters.timeouts.remove(&(wait.until.unwrap_or(0), wait.turn));
        Some(wait)
    }

    /// When the oldest entry that `wait` could claim will be idle enough.
    fn ripens_at(&self, key: &[u8], wait: &Wait) -> Option<u64> {
        let (stream, least_idle) = (self.stream(key)?, wait.claim?);
        let mut line = stream.groups().get(wait.group.as_ref()?)?.line();
        line.find(|(id, _)| stream.log.has(*id)).map(|(_, time)| time.saturating_add(least_idle))
    }

    fn next_claim(&self, key: &[u8], wait: &Wait) -> Option<u64> {
        self.ripens_at(key, wait).or(Some(self.now.saturating_add(wait.claim?)))
    }

    fn queue(&self, key: &Bytes) -> impl Iterator<Item = &Bytes> {
        let queues = &self.waiters.queues;
        let from_first = queues.iter_from(queues.count_below(&(key.clone(), 0)));
        from_first.take_while(move |((queued, _), _)| queued == key).map(|(_, client)| client)
    }

    /// Serves those who wait on keys that a command's events have stirred, and then runs
    /// the commands that the served clients had sent meanwhile.
    pub(super) fn serve_waiters(&mut self, outcome: &mut Outcome) {
        self.serve_stirred(0, outcome);
        self.run_held(&mut 0, outcome);
    }

    fn serve_stirred(&mut self, from: usize, outcome: &mut Outcome) {
        if !self.waiters.claim_timers.is_empty() {
            self.drop_timers_of_lost_keys(&outcome.events[from..]);
        }
        if self.waiters.queues.is_empty() {
            return;
        }
        let mut keys: Vec<Bytes> = Vec::new();
        for event in &outcome.events[from..] {
            let renamed = match event {
                Event::Key { reason: KeyReason::Renamed { to }, .. } => Some(to),
                _ => None,
            };
            for key in [stirred_key(event), renamed].into_iter().flatten() {
                if self.queue(key).next().is_some() && !keys.contains(key) {
                    keys.push(key.clone());
                }
            }
        }
        keys.iter().for_each(|key| self.serve_key(key, outcome));
    }

    /// A key that RENAME overwrites keeps its timer.
    fn drop_timers_of_lost_keys(&mut self, events: &[Event]) {
        for (index, event) in events.iter().enumerate() {
            if let Event::Key { key, reason: KeyReason::Removed { .. } | KeyReason::Renamed { .. } } =
                event
                && !matches!(events.get(index + 1), Some(Event::Key { reason: KeyReason::Renamed { to }, .. }) if to == key)
            {
                self.waiters.claim_timers.remove(key);
            }
        }
    }

    fn serve_key(&mut self, key: &Bytes, outcome: &mut Outcome) {
        for client in self.queue(key).cloned().collect::<Vec<_>>() {
            // XREAD outlasts its key, and XREADGROUP does not.
            let reads_group =
                self.clients.get(&client).and_then(|client| client.waiting()?.group.as_ref());
            if reads_group.is_some() || self.stream(key).is_some() {
                self.retry(&client, outcome);
            }
        }
    }

    fn retry(&mut self, client: &Bytes, outcome: &mut Outcome) {
        let Some(wait) = self.end_wait(client) else { return };
        let mut events = Vec::new();
        if let Some(woken) = self.answer_late(client, &wait.words, &mut events) {
            outcome
                .events
                .push(Event::Client { client: client.clone(), reason: ClientReason::Woken });
            outcome.woken.push(woken);
        } else if let Some(again) = self.end_wait(client) {
            self.begin_wait(client, Wait { until: wait.until, ..Rc::unwrap_or_clone(again) });
            events.retain(|event| matches!(event, Event::Consumer { .. }));
        }
        outcome.events.append(&mut events);
    }

    fn answer_late(
        &mut self,
        client: &Bytes,
        words: &Words,
        events: &mut Vec<Event>,
    ) -> Option<Woken> {
        let (reply, protocol) = self.dispatch(client, &words.iter().collect::<Vec<_>>(), events);
        Some(Woken { client: client.clone(), reply: reply?, protocol })
    }

    /// Runs the held commands of each client woken from `next` on.
    fn run_held(&mut self, next: &mut usize, outcome: &mut Outcome) {
        while let Some(Woken { client, .. }) = outcome.woken.get(*next) {
            let client = client.clone();
            while let Some(words) = self.client(&client).release() {
                let from = outcome.events.len();
                let woken = self.answer_late(&client, &words, &mut outcome.events);
                outcome.woken.extend(woken);
                self.serve_stirred(from, outcome);
            }
            *next += 1;
        }
    }

    /// The next time at which a waiting client may be answered with no further command.
    pub fn next_deadline(&self) -> Option<u64> {
        let timers = self.waiters.claim_timers.iter().map(|(_, time)| *time);
        timers.chain(self.next_change()).min().map(|time| time.max(self.now + 1))
    }

    fn next_change(&self) -> Option<u64> {
        let timeout = self.waiters.timeouts.first().map(|((time, _), _)| *time);
        [timeout, self.keys.next_expiry()].into_iter().flatten().min()
    }

    /// Moves the clock, and fires each timer on the way at its own time.
    pub fn advance(&mut self, ms: u64) -> Outcome {
        let (target, mut outcome) =
            (self.now.saturating_add(ms).min(END_OF_TIME), Outcome::default());
        let mut reported = self.now;
        loop {
            self.now = self.next_deadline().map_or(target, |time| time.min(target));
            outcome.events.push(Event::Clock { before: reported, after: self.now });
            let quiet = outcome.events.len();
            self.fire_timers(&mut outcome);
            if self.now == target {
                return Outcome { size: std::mem::take(&mut self.produced), ..outcome };
            } else if outcome.events.len() > quiet {
                reported = self.now;
            } else {
                outcome.events.pop();
                self.skip_fruitless_looks(target);
            }
        }
    }

    fn fire_timers(&mut self, outcome: &mut Outcome) {
        let (from, mut next) = (outcome.events.len(), outcome.woken.len());
        self.keys.expire(self.now, &mut outcome.events);
        self.forget_old_messages();
        self.serve_stirred(from, outcome);
        self.run_held(&mut next, outcome);

        for (key, time) in self.waiters.claim_timers.clone().iter() {
            if *time <= self.now {
                self.waiters.claim_timers.remove(key);
                self.serve_key(key, outcome);
            }
        }
        self.run_held(&mut next, outcome);

        while let Some(((until, _), client)) = self.waiters.timeouts.first().cloned()
            && until <= self.now
        {
            self.end_wait(&client);
            outcome
                .events
                .push(Event::Client { client: client.clone(), reason: ClientReason::TimedOut });
            let protocol = self.client(&client).protocol;
            outcome.woken.push(Woken { client, reply: Reply::NilArray, protocol });
        }
        self.run_held(&mut next, outcome);
    }

    fn forget_old_messages(&mut self) {
        for (key, ()) in self.idempotent.clone().iter() {
            let left = self.keys.stream_mut(key).ok().flatten().map_or(0, |stream| {
                stream.idempotence.expire(self.now);
                stream.idempotence.producers()
            });
            if left == 0 {
                self.idempotent.remove(key);
            }
        }
    }

    /// A CLAIM reader with nothing to claim looks again at regular intervals. Each look only
    /// marks its consumer as seen, so all but the last before anything can change are left out.
    fn skip_fruitless_looks(&mut self, target: u64) {
        let mut horizon = self.next_change().map_or(target, |time| time.min(target));
        let mut periods = Tree::<Bytes, u64>::default();
        for ((key, _), client) in self.waiters.queues.iter() {
            let Some(wait) = self.clients.get(client).and_then(|client| client.waiting()) else {
                continue;
            };
            match (self.ripens_at(key, wait), wait.claim) {
                (Some(time), _) => horizon = horizon.min(time),
                (None, Some(period)) => {
                    periods.insert(
                        key.clone(),
                        periods.get(key).map_or(period, |least| period.min(*least)),
                    );
                }
                (None, None) => {}
            }
        }
        for (key, period) in periods.iter() {
            if let Some(time) = self.waiters.claim_timers.get_mut(key) {
                let period = *period.max(&1);
                *time += horizon.saturating_sub(*time + 1) / period * period;
            }
        }
    }
}

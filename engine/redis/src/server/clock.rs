//! The clock, and the timers that it fires: expiry, CLAIM wake-ups and BLOCK timeouts.

use super::{Outcome, Server, Wait, Woken};
use crate::event::{ClientReason, IdempotenceReason, KeyReason};
use crate::tree::{NameMap, Tree};
use crate::{Bytes, Capability, Event, Reply, Stream};

/// The clock stops here, where Redis's own arithmetic would end.
const END_OF_TIME: u64 = i64::MAX as u64;

/// When each key's CLAIM readers next check for entries that have been idle long enough.
#[derive(Clone, Debug, Default)]
pub struct ClaimTimers {
    by_key: NameMap<u64>,
    by_time: Tree<(u64, Bytes), ()>,
}

/// When a stream may have idempotent messages to forget. A timer that finds none does nothing.
#[derive(Clone, Debug, Default)]
pub struct IdempotenceTimers(Tree<(u64, Bytes), ()>);

impl ClaimTimers {
    fn first(&self) -> Option<&(u64, Bytes)> {
        self.by_time.first().map(|(timer, ())| timer)
    }

    fn set(&mut self, key: &Bytes, time: u64) {
        self.remove(key);
        self.by_key.insert(key.clone(), time);
        self.by_time.insert((time, key.clone()), ());
    }

    fn remove(&mut self, key: &Bytes) {
        if let Some(time) = self.by_key.remove(key) {
            self.by_time.remove(&(time, key.clone()));
        }
    }

    /// A key that RENAME overwrites keeps its timer, and any other that goes takes it along.
    pub fn drop_with_their_keys(&mut self, events: &[Event]) {
        if self.by_key.is_empty() {
            return;
        }
        for (index, event) in events.iter().enumerate() {
            let Event::Key { key, reason: KeyReason::Removed { .. } | KeyReason::Renamed { .. } } =
                event
            else {
                continue;
            };
            match events.get(index + 1) {
                Some(Event::Key { reason: KeyReason::Renamed { to }, .. }) if to == key => {}
                _ => self.remove(key),
            }
        }
    }
}

impl IdempotenceTimers {
    pub fn schedule(&mut self, stream: &Stream) {
        if let Some(time) = stream.idempotence.next_expiry() {
            self.0.insert((time, stream.key().clone()), ());
        }
    }
}

impl Server {
    /// The next time at which a waiting client may be answered with no further command.
    pub fn next_deadline(&self) -> Option<u64> {
        let claim = self.claim_timers.first().map(|(time, _)| *time);
        [claim, self.next_timeout_or_expiry()]
            .into_iter()
            .flatten()
            .min()
            .map(|at| at.max(self.now + 1))
    }

    fn next_timeout_or_expiry(&self) -> Option<u64> {
        let timeout = self.waiters.timeouts.first().map(|((time, _), _)| *time);
        let expiry = self.keys.next_expiry().map(|time| time + self.expiry_delay());
        [timeout, expiry].into_iter().flatten().min()
    }

    /// For how many milliseconds a key outlives its expiry time.
    fn expiry_delay(&self) -> u64 {
        u64::from(!self.release.has(Capability::ExpiryOnTime))
    }

    /// Moves the clock, and fires each timer on the way at its own time.
    pub fn advance(&mut self, ms: u64) -> Outcome {
        let target = self.now.saturating_add(ms).min(END_OF_TIME);
        let (mut outcome, mut reported) = (Outcome::default(), self.now);
        // Skipping costs as much as checking each key that it looks at, so it waits for that many checks.
        let mut checks_before_skipping = 0usize;
        loop {
            self.now = self.next_deadline().map_or(target, |time| time.min(target));
            outcome.events.push(Event::Clock { before: reported, after: self.now });
            let events_before = outcome.events.len();
            let checked_keys = self.fire_timers(&mut outcome);
            if self.now == target {
                self.finish(&mut outcome);
                return outcome;
            } else if outcome.events.len() > events_before {
                reported = self.now;
            } else {
                outcome.events.pop();
                checks_before_skipping =
                    match checks_before_skipping.saturating_sub(checked_keys.len()) {
                        0 => self.skip_empty_checks(checked_keys, target),
                        left => left,
                    };
            }
        }
    }

    /// Returns the keys whose CLAIM timers fired.
    fn fire_timers(&mut self, outcome: &mut Outcome) -> Vec<Bytes> {
        let (from, mut next) = (outcome.events.len(), outcome.woken.len());
        self.keys.expire(self.now.saturating_sub(self.expiry_delay()), &mut outcome.events);
        self.forget_old_messages(&mut outcome.events);
        self.serve_ready_keys(from, outcome);
        self.run_held_commands(&mut next, outcome);

        let keys = self.fire_claim_timers(outcome);
        self.run_held_commands(&mut next, outcome);

        while let Some(((until, _), client)) = self.waiters.timeouts.first().cloned()
            && until <= self.now
        {
            self.end_wait(&client);
            let reason = ClientReason::TimedOut;
            outcome.events.push(Event::Client { client: client.clone(), reason });
            let protocol = self.client(&client).protocol;
            outcome.woken.push(Woken { client, reply: Reply::NilArray, protocol });
        }
        self.run_held_commands(&mut next, outcome);
        keys
    }

    fn fire_claim_timers(&mut self, outcome: &mut Outcome) -> Vec<Bytes> {
        let due = self.claim_timers.by_time.iter().take_while(|((time, _), ())| *time <= self.now);
        let keys: Vec<Bytes> = due.map(|((_, key), ())| key.clone()).collect();
        // The last key whose readers all read again and found nothing.
        let mut checked: Option<&Bytes> = None;
        for key in &keys {
            self.claim_timers.remove(key);
            match checked.filter(|checked| self.queue(checked).eq(self.queue(key))) {
                // The same readers would find nothing again. For a read of many keys, trying
                // once for each key would take quadratic time.
                Some(checked) => {
                    if let Some(&time) = self.claim_timers.by_key.get(checked) {
                        self.claim_timers.set(key, time);
                    }
                }
                None => {
                    let woken = outcome.woken.len();
                    self.serve_key(key, outcome);
                    checked = (outcome.woken.len() == woken).then_some(key);
                }
            }
        }
        keys
    }

    fn forget_old_messages(&mut self, events: &mut Vec<Event>) {
        let now = self.now;
        while let Some((timer, ())) = self.idempotence_timers.0.first().cloned()
            && timer.0 <= now
        {
            self.idempotence_timers.0.remove(&timer);
            if let Ok(Some(stream)) = self.keys.stream_mut(&timer.1) {
                stream.change_idempotence(IdempotenceReason::Expired, events, &|it| it.expire(now));
                self.idempotence_timers.schedule(stream);
            }
        }
    }

    /// When the first entry that `wait` could claim will have been idle long enough.
    pub(super) fn claimable_at(&self, key: &[u8], wait: &Wait) -> Option<u64> {
        let (least_idle, (group, _)) = (wait.claim?, wait.member.as_ref()?);
        let (_, delivered_at) = self.group(key, group)?.claim_queue().next()?;
        Some(delivered_at.saturating_add(least_idle))
    }

    /// Every key of a CLAIM read gets the soonest of their times, unless its timer is sooner.
    pub(super) fn start_claim_timers(&mut self, wait: &Wait) {
        let Some(least_idle) = wait.claim else { return };
        let if_none_pending = self.now.saturating_add(least_idle);
        let times =
            wait.keys.iter().map(|key| self.claimable_at(key, wait).unwrap_or(if_none_pending));
        let time = times.min().unwrap_or(if_none_pending);
        for key in &wait.keys {
            if self.claim_timers.by_key.get(key).is_none_or(|set| time < *set) {
                self.claim_timers.set(key, time);
            }
        }
    }

    /// A CLAIM reader with nothing to claim checks again at regular intervals. Each check only
    /// marks its consumer as seen, so all but the last before anything can change are left out.
    /// Returns how many keys it looked at besides `checked_keys`.
    fn skip_empty_checks(&mut self, checked_keys: Vec<Bytes>, target: u64) -> usize {
        // A held command can change any key.
        if self.waiters.held_commands > 0 {
            let keys: Vec<Bytes> = self.awaited_keys().cloned().collect();
            self.skip_checks_of(&keys, target);
            return keys.len();
        }
        let mut seen = NameMap::default();
        for key in &checked_keys {
            self.skip_checks_of(&self.read_together(key, &mut seen), target);
        }
        seen.len() - checked_keys.len()
    }

    /// `key` and all the keys that reads of several keys link it to, unless they have been `seen`.
    fn read_together(&self, key: &Bytes, seen: &mut NameMap<u64>) -> Vec<Bytes> {
        let mut is_new = |key: &&Bytes| seen.insert((*key).clone(), 0);
        let mut keys: Vec<Bytes> = Some(key).filter(&mut is_new).cloned().into_iter().collect();
        let mut next = 0;
        while let Some(key) = keys.get(next).cloned() {
            for (_, wait) in self.waiting_on(&key) {
                // A read's first key leads to the others, so that a long list is gone over once.
                let linked = if wait.keys[0] == key { &wait.keys[..] } else { &wait.keys[..1] };
                keys.extend(linked.iter().filter(&mut is_new).cloned());
            }
            next += 1;
        }
        keys
    }

    /// No key outside `keys` may be able to affect them.
    fn skip_checks_of(&mut self, keys: &[Bytes], target: u64) {
        let (mut next_change, mut intervals) = (target, Vec::new());
        for key in keys {
            let expiry = self.keys().get(key).and_then(|key| key.expires_at());
            let mut interval = None;
            for (_, wait) in self.waiting_on(key) {
                let claimable_at = self.claimable_at(key, wait);
                let changes = [claimable_at, wait.until, expiry].into_iter().flatten();
                next_change = changes.fold(next_change, u64::min);
                let own = wait.claim.filter(|_| claimable_at.is_none());
                interval = [interval, own].into_iter().flatten().min();
            }
            intervals.push(interval.map(|ms| ms.max(1)));
        }
        for (key, interval) in keys.iter().zip(intervals) {
            if let (Some(&time), Some(interval)) = (self.claim_timers.by_key.get(key), interval) {
                let skipped = next_change.saturating_sub(time + 1) / interval;
                self.claim_timers.set(key, time + skipped * interval);
            }
        }
    }
}

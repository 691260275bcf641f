//! The workload's random choices. Each is a hash of the seed and of what it is about, rather than
//! the next number of a sequence, so every policy meets the same ones in whatever order it asks.
//! Times are milliseconds from the start.

use super::settings::Workload;

/// How a worker stops.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Stop {
    Crash,
    Restart,
}

#[derive(Clone, Copy)]
enum Topic {
    Arrival,
    Poison,
    Processing,
    Failure,
    StopTime,
    StopWorker,
}

/// SplitMix64's step and finalizer.
pub(super) fn mix(value: u64) -> u64 {
    let value = value.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let value = (value ^ (value >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ (value >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ (value >> 31)
}

impl Workload {
    /// When the producer stops.
    pub(super) fn duration_ms(&self) -> u32 {
        (self.messages * 1000).div_ceil(self.per_second)
    }

    /// When a run is stopped, if it has not come to rest.
    pub(super) fn horizon_ms(&self) -> u32 {
        self.duration_ms() + self.drain_ms
    }

    pub(super) fn arrival(&self, message: u32) -> Option<u32> {
        (message < self.messages)
            .then(|| self.spread(Topic::Arrival, 0, message, self.messages, self.duration_ms()))
    }

    pub(super) fn is_poison(&self, message: u32) -> bool {
        // The messages are cut into as many stretches as there are poison ones, with one in each.
        let (messages, poison) = (u64::from(self.messages), u64::from(self.poison));
        if poison == 0 {
            return false;
        }
        let stretch = u64::from(message) * poison / messages;
        let [first, end] = [stretch, stretch + 1].map(|at| (at * messages).div_ceil(poison));
        u64::from(message) == first + self.draw(Topic::Poison, [stretch as u32, 0, 0], end - first)
    }

    /// From half the group's mean to one and a half times it, and the same on every attempt.
    pub(super) fn processing_ms(&self, group: usize, message: u32) -> u32 {
        let mean = self.groups[group].processing_ms;
        let choices = u64::from(mean / 2 * 2 + 1);
        mean - mean / 2 + self.draw(Topic::Processing, [group as u32, message, 0], choices) as u32
    }

    /// Whether an attempt fails, when `failures` earlier ones at this message have.
    pub(super) fn fails(&self, group: usize, message: u32, failures: u32) -> bool {
        let roll = self.draw(Topic::Failure, [group as u32, message, failures], 100);
        roll < self.failure_percent.into() || self.is_poison(message)
    }

    pub(super) fn is_in_outage(&self, time: u32) -> bool {
        (self.outage_at_ms..self.outage_at_ms + self.outage_ms).contains(&time)
    }

    pub(super) fn stop_time(&self, stop: Stop, index: u32) -> Option<u32> {
        let count = match stop {
            Stop::Crash => self.crashes,
            Stop::Restart => self.restarts,
        };
        (index < count)
            .then(|| self.spread(Topic::StopTime, stop as u32, index, count, self.duration_ms()))
    }

    /// The worker that a stop hits, counting through all the groups.
    pub(super) fn stopped_worker(&self, stop: Stop, index: u32) -> usize {
        let workers: u32 = self.groups.iter().map(|group| group.workers).sum();
        self.draw(Topic::StopWorker, [stop as u32, index, 0], workers.into()) as usize
    }

    /// A point in the `index`th of `count` equal parts of `span`, so never before an earlier one's.
    fn spread(&self, topic: Topic, kind: u32, index: u32, count: u32, span: u32) -> u32 {
        let span = u64::from(span);
        let offset = self.draw(topic, [kind, index, 0], span);
        ((u64::from(index) * span + offset) / u64::from(count)) as u32
    }

    fn draw(&self, topic: Topic, about: [u32; 3], below: u64) -> u64 {
        let start = mix(u64::from(self.seed) << 8 | topic as u64);
        about.into_iter().fold(start, |hash, part| mix(hash ^ u64::from(part))) % below
    }
}

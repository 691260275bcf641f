//! One policy's run: an agenda of what happens next, taken in order of time.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use pelscope_redis::Bytes;

use super::chance::Outage;
use super::ledger::Fate;
use super::report::{Ending, RunReport, Sample};
use super::settings::{Policy, Workload};
use super::wire::{STREAM, Wire};
use super::worker::Worker;

/// Ends a run that loops too fast for the clock to end it.
const STEP_LIMIT: u32 = 10_000_000;

/// Things that are due together happen in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Happening {
    Worker(usize),
    Outage(Outage, u32),
    Arrival(u32),
}

pub(super) struct Run {
    pub wire: Wire,
    pub workers: Vec<Worker>,
    pub step_limit: u32,
    workload: Workload,
    producer: Bytes,
    by_name: BTreeMap<Bytes, usize>,
    agenda: BinaryHeap<Reverse<(u32, Happening)>>,
    ending: Option<Ending>,
}

impl Run {
    pub fn new(workload: Workload, policy: Policy, recorded: bool) -> Self {
        let mut workers = Vec::new();
        for (group, settings) in workload.groups.iter().enumerate() {
            let numbers = 1..=settings.workers;
            workers.extend(numbers.map(|number| Worker::new(&workload, policy, group, number)));
        }
        let mut run = Self {
            wire: Wire::new(&workload.groups, recorded),
            by_name: workers.iter().map(|worker| worker.name.clone()).zip(0..).collect(),
            workers,
            step_limit: STEP_LIMIT,
            workload,
            producer: "producer".into(),
            agenda: BinaryHeap::new(),
            ending: None,
        };
        (0..run.workers.len()).for_each(|worker| run.plan(Happening::Worker(worker)));
        run.plan(Happening::Outage(Outage::Crash, 0));
        run.plan(Happening::Outage(Outage::Restart, 0));
        run.plan(Happening::Arrival(0));
        run
    }

    pub fn now(&self) -> u32 {
        self.wire.now()
    }

    pub fn steps(&self) -> u32 {
        self.wire.steps
    }

    pub fn ending(&self) -> Option<Ending> {
        self.ending
    }

    /// Does all that is due up to `moment`, and says whether `budget` was enough for that.
    pub fn run_until(&mut self, moment: u32, budget: &mut u32) -> bool {
        while self.ending.is_none() {
            match self.next_time() {
                None => self.ending = Some(Ending::AtRest),
                Some(time) if time > moment => {
                    self.ending = (moment == self.workload.horizon_ms()).then_some(Ending::TimeUp);
                    break;
                }
                Some(_) if self.wire.effort() >= self.step_limit => {
                    self.ending = Some(Ending::StepLimit);
                }
                Some(_) if *budget == 0 => return false,
                Some(time) => {
                    let before = self.wire.effort();
                    self.go_to(time);
                    *budget = budget.saturating_sub(self.wire.effort() - before);
                }
            }
        }
        true
    }

    pub fn progress(&self) -> f64 {
        if self.ending.is_some() {
            return 1.0;
        }
        let unread = self.wire.ledgers.iter().map(|ledger| ledger.count(Fate::Unread));
        let reached = self.wire.produced() - unread.max().unwrap_or(0);
        let share = |part: u32, whole: u32| f64::from(part) / f64::from(whole);
        share(reached, self.workload.messages)
            .max(share(self.now(), self.workload.horizon_ms()))
            .max(share(self.wire.effort(), self.step_limit))
            .min(1.0)
    }

    pub fn sample(&self) -> Sample {
        self.wire.sample()
    }

    pub fn report(&self, samples: Vec<Sample>) -> RunReport {
        let ending = self.ending.unwrap_or(Ending::TimeUp);
        RunReport {
            ending,
            ended_ms: if ending == Ending::TimeUp {
                self.workload.horizon_ms()
            } else {
                self.now()
            },
            produced: self.wire.produced(),
            commands: self.wire.commands,
            totals: self.wire.ledgers.iter().map(|ledger| ledger.totals(&self.workload)).collect(),
            samples,
        }
    }

    /// The recording, with its clock at `moment` unless the step limit came first.
    pub fn take_history(&mut self, moment: u32) -> Option<String> {
        if self.ending != Some(Ending::StepLimit) {
            self.wire.advance_to(moment);
        }
        self.wire.take_history()
    }

    fn time_of(&self, happening: Happening) -> Option<u32> {
        match happening {
            Happening::Worker(worker) => self.workers[worker].due(),
            Happening::Outage(outage, index) => self.workload.outage_time(outage, index),
            Happening::Arrival(message) => self.workload.arrival(message),
        }
    }

    fn plan(&mut self, happening: Happening) {
        self.agenda.extend(self.time_of(happening).map(|time| Reverse((time, happening))));
    }

    fn next_time(&mut self) -> Option<u32> {
        // An outage leaves the worker's earlier plan on the agenda.
        while let Some(&Reverse((time, Happening::Worker(worker)))) = self.agenda.peek()
            && self.workers[worker].due() != Some(time)
        {
            self.agenda.pop();
        }
        let planned = self.agenda.peek().map(|&Reverse((time, _))| time);
        planned.into_iter().chain(self.wire.next_deadline()).min()
    }

    /// Moves the clock to `time` or, if it is there, does the next thing on the agenda.
    fn go_to(&mut self, time: u32) {
        if time > self.now() {
            self.wire.advance_to(time);
        } else if let Some(Reverse((_, happening))) = self.agenda.pop() {
            self.happen(happening);
        }
        while let Some((client, deliveries)) = self.wire.woken.pop_front() {
            let worker = self.by_name[&client];
            self.workers[worker].wake(deliveries, &mut self.wire, &self.workload);
            self.plan(Happening::Worker(worker));
        }
    }

    fn happen(&mut self, happening: Happening) {
        match happening {
            Happening::Worker(worker) => {
                self.workers[worker].resume(&mut self.wire, &self.workload);
                self.plan(happening);
            }
            Happening::Outage(outage, index) => {
                let worker = self.workload.outage_worker(outage, index);
                self.workers[worker].stop(outage, &mut self.wire, &self.workload);
                self.plan(Happening::Worker(worker));
                self.plan(Happening::Outage(outage, index + 1));
            }
            Happening::Arrival(message) => {
                let mut digits = itoa::Buffer::new();
                let order = digits.format(message + 1).as_bytes();
                let body: &[u8] = if self.workload.is_poison(message) { b"poison" } else { b"ok" };
                let words: [&[u8]; 7] = [b"XADD", STREAM, b"*", b"order", order, b"body", body];
                self.wire.send(&self.producer, &words);
                self.plan(Happening::Arrival(message + 1));
            }
        }
    }
}

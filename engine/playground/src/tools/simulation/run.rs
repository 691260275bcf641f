//! One policy's run: an agenda of what happens next, taken in order of time.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap, VecDeque};

use pelscope_redis::{Bytes, Release};

use super::accounts::Fate;
use super::chance::Stop;
use super::policy::{Policy, TrimPolicy};
use super::report::{Ending, RunReport, Sample};
use super::server::{RecordedServer, STREAM};
use super::settings::Workload;
use super::worker::Worker;

/// Ends a run that loops too fast for the clock to end it.
const STEP_LIMIT: u32 = 10_000_000;

/// Redis has every blocked reader read again at each XADD. So only this many of a group's workers
/// block, and the others wait their turn here, in the order that Redis would serve them.
const MOST_BLOCKED: usize = 8;

/// The workers of one group that have nothing to do.
#[derive(Clone, Default)]
struct IdleWorkers {
    blocked: usize,
    next_to_read: VecDeque<usize>,
}

/// Things that are due together happen in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Happening {
    Worker(usize),
    Stop(Stop, u32),
    Arrival(u32),
}

pub(super) struct Run {
    pub server: RecordedServer,
    pub workers: Vec<Worker>,
    pub step_limit: u32,
    workload: Workload,
    producer: Bytes,
    /// The words of the producer's XADD that trim.
    trim_options: Vec<Bytes>,
    idle: Vec<IdleWorkers>,
    has_sweepers: bool,
    by_name: BTreeMap<Bytes, usize>,
    agenda: BinaryHeap<Reverse<(u32, Happening)>>,
    ending: Option<Ending>,
}

impl Run {
    /// `server` is used unless the policy names its own.
    pub fn new(server: Release, workload: Workload, policy: Policy, recorded: bool) -> Self {
        let mut workers = Vec::new();
        for (group, settings) in workload.groups.iter().enumerate() {
            let numbers = 1..=settings.workers;
            workers.extend(numbers.map(|number| Worker::new(&workload, policy, group, number)));
        }
        let acked = if policy.trim == TrimPolicy::Acked { "ACKED" } else { "" };
        let trim = policy.max_len.map(|most| format!("{acked} MAXLEN {most}")).unwrap_or_default();
        let mut run = Self {
            trim_options: trim.split_whitespace().map(Bytes::from).collect(),
            idle: vec![IdleWorkers::default(); workload.groups.len()],
            has_sweepers: workers.iter().any(Worker::sweeps),
            server: RecordedServer::new(
                policy.server.unwrap_or(server),
                &workload.groups,
                recorded,
            ),
            by_name: workers.iter().map(|worker| worker.name.clone()).zip(0..).collect(),
            workers,
            step_limit: STEP_LIMIT,
            workload,
            producer: "producer".into(),
            agenda: BinaryHeap::new(),
            ending: None,
        };
        (0..run.workers.len()).for_each(|worker| run.plan(Happening::Worker(worker)));
        run.plan(Happening::Stop(Stop::Crash, 0));
        run.plan(Happening::Stop(Stop::Restart, 0));
        run.plan(Happening::Arrival(0));
        run
    }

    pub fn now(&self) -> u32 {
        self.server.now()
    }

    pub fn steps(&self) -> u32 {
        self.server.steps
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
                Some(_) if self.server.effort() >= self.step_limit => {
                    self.ending = Some(Ending::StepLimit);
                }
                Some(_) if *budget == 0 => return false,
                Some(time) => {
                    let before = self.server.effort();
                    self.go_to(time);
                    *budget = budget.saturating_sub(self.server.effort() - before);
                }
            }
        }
        true
    }

    pub fn progress(&self) -> f64 {
        if self.ending.is_some() {
            return 1.0;
        }
        let unread = self.server.accounts.iter().map(|accounts| accounts.count(Fate::Unread));
        let reached = self.server.produced() - unread.max().unwrap_or(0);
        let share = |part: u32, whole: u32| f64::from(part) / f64::from(whole);
        share(reached, self.workload.messages)
            .max(share(self.now(), self.workload.horizon_ms()))
            .max(share(self.server.effort(), self.step_limit))
            .min(1.0)
    }

    pub fn sample(&self) -> Sample {
        self.server.sample()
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
            produced: self.server.produced(),
            commands: self.server.commands,
            totals: self
                .server
                .accounts
                .iter()
                .map(|accounts| accounts.totals(&self.workload))
                .collect(),
            samples,
        }
    }

    /// The recording, with its clock at `moment` unless the step limit came first.
    pub fn take_history(&mut self, moment: u32) -> Option<String> {
        if self.ending != Some(Ending::StepLimit) {
            self.server.advance_to(moment);
        }
        self.server.take_history()
    }

    fn time_of(&self, happening: Happening) -> Option<u32> {
        match happening {
            Happening::Worker(worker) => self.workers[worker].due(),
            Happening::Stop(stop, index) => self.workload.stop_time(stop, index),
            Happening::Arrival(message) => self.workload.arrival(message),
        }
    }

    fn plan(&mut self, happening: Happening) {
        self.agenda.extend(self.time_of(happening).map(|time| Reverse((time, happening))));
    }

    fn next_time(&mut self) -> Option<u32> {
        // A stop leaves the worker's earlier plan on the agenda.
        while let Some(&Reverse((time, Happening::Worker(worker)))) = self.agenda.peek()
            && self.workers[worker].due() != Some(time)
        {
            self.agenda.pop();
        }
        let planned = self.agenda.peek().map(|&Reverse((time, _))| time);
        // With nothing to claim, a CLAIM read or a sweeper looks again for ever, and always in vain.
        let can_matter = self.server.has_claimable() || self.has_sweepers && planned.is_some();
        planned.into_iter().chain(self.server.next_deadline().filter(|_| can_matter)).min()
    }

    /// Moves the clock to `time` or, if it is there, does the next thing on the agenda.
    fn go_to(&mut self, time: u32) {
        if time > self.now() {
            self.server.advance_to(time);
        } else if let Some(Reverse((_, happening))) = self.agenda.pop() {
            self.happen(happening);
        }
        while let Some((client, deliveries)) = self.server.woken.pop_front() {
            self.act(self.by_name[&client], |worker, server, workload| {
                worker.receive(deliveries, server, workload)
            });
        }
    }

    /// Has one worker do something, and then has the workers of its group that are ready read.
    fn act(
        &mut self,
        index: usize,
        action: impl FnOnce(&mut Worker, &mut RecordedServer, &Workload),
    ) {
        let worker = &mut self.workers[index];
        let group = worker.group;
        let idle = &mut self.idle[group];
        idle.blocked -= usize::from(worker.is_blocked());
        if worker.is_ready() {
            idle.next_to_read.retain(|other| *other != index);
        }
        action(worker, &mut self.server, &self.workload);
        if worker.is_ready() && !worker.sweeps() {
            idle.next_to_read.push_back(index);
        } else {
            self.find_work(index);
        }
        while self.idle[group].blocked < MOST_BLOCKED
            && let Some(next) = self.idle[group].next_to_read.pop_front()
        {
            self.find_work(next);
        }
    }

    /// Has a worker that is ready read until it has a message or blocks, and plans its next act.
    fn find_work(&mut self, index: usize) {
        let worker = &mut self.workers[index];
        while worker.is_ready() {
            worker.fetch(&mut self.server, &self.workload);
        }
        self.idle[worker.group].blocked += usize::from(worker.is_blocked());
        self.plan(Happening::Worker(index));
    }

    fn happen(&mut self, happening: Happening) {
        match happening {
            Happening::Worker(worker) => self.act(worker, Worker::resume),
            Happening::Stop(stop, index) => {
                self.act(self.workload.stopped_worker(stop, index), |worker, server, workload| {
                    worker.stop(stop, server, workload)
                });
                self.plan(Happening::Stop(stop, index + 1));
            }
            Happening::Arrival(message) => {
                let mut digits = itoa::Buffer::new();
                let order = digits.format(message + 1).as_bytes();
                let body: &[u8] = if self.workload.is_poison(message) { b"poison" } else { b"ok" };
                let mut words = Vec::with_capacity(10);
                words.extend([b"XADD", STREAM]);
                words.extend(self.trim_options.iter().map(|word| &**word));
                words.extend([b"*", &b"order"[..], order, b"body", body]);
                self.server.send(&self.producer, &words);
                self.plan(Happening::Arrival(message + 1));
            }
        }
    }
}

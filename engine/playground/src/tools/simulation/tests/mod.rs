use pelscope_redis::{Id, Release};

use super::accounts::Fate;
use super::chance::{Stop, mix};
use super::server::STREAM;
use super::*;

mod history;

const HAND_BACKS: [HandBack; 4] =
    [HandBack::Nothing, HandBack::Silent, HandBack::Fail, HandBack::Fatal];
const CAREFUL: Policy = Policy {
    on_failure: HandBack::Fail,
    on_shutdown: HandBack::Silent,
    claim_after_ms: Some(5000),
    max_deliveries: Some(3),
    ack: AckPolicy::Xack,
    server: None,
    retry_delay_ms: 0,
    claim_with: ClaimWith::Read,
    sweep_every_ms: 1000,
    max_len: None,
    trim: TrimPolicy::Plain,
};
const SERVER: Release = Release::Redis88;

/// One worker that takes exactly 1 ms over each of `messages`, which come one a second.
fn calm(messages: u32) -> Workload {
    Workload {
        seed: 1,
        messages,
        per_second: 1,
        groups: vec![WorkerGroup { name: "g".into(), workers: 1, processing_ms: 1, batch: 1 }],
        failure_percent: 0,
        poison: 0,
        crashes: 0,
        restarts: 0,
        downtime_ms: 100,
        outage_at_ms: 0,
        outage_ms: 0,
        drain_ms: 60_000,
    }
}

struct Dice(u64);

impl Dice {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        self.0 = mix(self.0);
        choices[self.0 as usize % choices.len()]
    }

    fn workload(&mut self) -> Workload {
        let groups = (0..self.pick(&[1, 2, 3])).map(|index| WorkerGroup {
            name: format!("g{index}"),
            workers: self.pick(&[1, 2, 5, 12]),
            processing_ms: self.pick(&[10, 30, 120]),
            batch: self.pick(&[1, 4]),
        });
        Workload {
            groups: groups.collect(),
            seed: self.0 as u32 >> 1,
            messages: self.pick(&[7, 60]),
            per_second: self.pick(&[30, 100, 5000]),
            failure_percent: self.pick(&[0, 10, 60]),
            poison: self.pick(&[0, 1, 7]),
            crashes: self.pick(&[0, 3, 40]),
            restarts: self.pick(&[0, 3, 40]),
            downtime_ms: self.pick(&[0, 50, 700]),
            outage_at_ms: self.pick(&[0, 100]),
            outage_ms: self.pick(&[0, 0, 150]),
            drain_ms: self.pick(&[0, 300, 2000]),
        }
    }

    fn policy(&mut self) -> Policy {
        let older = self.pick(&Release::ALL);
        let server = self.pick(&[None, None, Some(older)]);
        let choices = Choices::of(server.unwrap_or(SERVER));
        Policy {
            server,
            on_failure: self.pick(&choices.on_failure),
            retry_delay_ms: self.pick(&[0, 0, 70]),
            on_shutdown: self.pick(&choices.on_shutdown),
            claim_after_ms: self.pick(&[None, Some(0), Some(40), Some(500)]),
            claim_with: self.pick(&choices.claim_with),
            sweep_every_ms: self.pick(&[15, 200]),
            max_deliveries: self.pick(&[None, Some(1), Some(3)]),
            ack: self.pick(&choices.ack),
            max_len: self.pick(&[None, None, Some(5)]),
            trim: self.pick(&choices.trim),
        }
    }
}

fn report(workload: &Workload, policies: &[Policy], slice: u32) -> Report {
    let settings =
        Settings { server: SERVER, workload: workload.clone(), policies: policies.to_vec() };
    let mut simulation = Simulation::new(settings).unwrap();
    let mut progress = 0.0;
    loop {
        let report = simulation.work(slice);
        assert!((progress..=1.0).contains(&simulation.progress()));
        progress = simulation.progress();
        if let Some(report) = report {
            return report;
        }
    }
}

fn only_run(workload: &Workload, policy: Policy) -> RunReport {
    report(workload, &[policy], u32::MAX).runs.remove(0)
}

fn fates(totals: &Totals) -> [u32; 5] {
    [totals.finished, totals.dead_lettered, totals.lost, totals.in_progress, totals.unread]
}

/// The IDs that a group's dead letters came from.
fn dead_letters(run: &Run, group: &str) -> Vec<Id> {
    let key = format!("dead:{group}");
    let entries = run
        .server
        .redis
        .stream(key.as_bytes())
        .into_iter()
        .flat_map(|stream| stream.entries().iter());
    let sources = entries.map(|(_, fields)| str::from_utf8(fields.iter().nth(3).unwrap()).unwrap());
    sources.map(|source| Id::from_printed(source).unwrap()).collect()
}

/// Works out each message's fate from the server and the workers' hands, and compares the accounts.
fn audit(run: &Run, workload: &Workload, policy: Policy) -> Vec<Totals> {
    let stream = run.server.redis.stream(STREAM).unwrap();
    let totals = run.report(Vec::new()).totals;
    for (index, settings) in workload.groups.iter().enumerate() {
        let group = stream.groups().get(settings.name.as_bytes()).unwrap();
        let dead = dead_letters(run, &settings.name);
        let workers = || run.workers.iter().filter(|worker| worker.group == index);
        let mut counted = [0; 5];
        for (message, id) in (0..).zip(&run.server.ids) {
            let kept = stream.entries().get(id).is_some();
            let delivered = *id <= group.cursor();
            let held = workers().any(|worker| worker.batch.iter().any(|held| held.id == *id));
            let fate = run.server.accounts[index].account(message).fate();
            let expected = match () {
                // The server cannot show this. `history.rs` checks it against the commands.
                () if fate == Fate::Finished && delivered && !workload.is_poison(message) => fate,
                () if dead.contains(id) => Fate::DeadLettered,
                () if held || kept && group.pending().get(id).is_some() => Fate::InProgress,
                () if kept && !delivered => Fate::Unread,
                () => Fate::Lost,
            };
            assert_eq!(fate, expected, "message {message}: {workload:?} {policy:?}");
            counted[expected as usize] += 1;
        }
        assert_eq!(fates(&totals[index]), counted);
        let trims_safely = policy.max_len.is_none() || policy.trim == TrimPolicy::Acked;
        if matches!(policy.ack, AckPolicy::Xack | AckPolicy::Acked) && trims_safely {
            assert_eq!(totals[index].lost, 0, "{workload:?} {policy:?}");
        }
        if policy.ack == AckPolicy::NoAck {
            assert_eq!((totals[index].processed_twice, group.pending().len()), (0, 0));
        }
    }
    totals
}

#[test]
fn every_message_is_accounted_for_in_each_group() {
    let mut seen = [0; 5];
    for seed in 0..300 {
        let mut dice = Dice(seed);
        let (workload, policy) = (dice.workload(), dice.policy());
        let mut run = Run::new(SERVER, workload.clone(), policy, false);
        for part in 1..=4 {
            assert!(run.run_until(workload.horizon_ms() * part / 4, &mut { u32::MAX }));
            for totals in audit(&run, &workload, policy) {
                seen.iter_mut().zip(fates(&totals)).for_each(|(sum, count)| *sum += count);
            }
        }
        assert!(run.ending().is_some());
        assert_eq!(run.server.produced(), workload.messages);
    }
    assert!(seen.iter().all(|&count| count > 1000), "each fate is exercised: {seen:?}");
}

#[test]
fn a_run_depends_on_neither_the_slices_nor_the_other_policies() {
    for seed in 0..15 {
        let mut dice = Dice(seed);
        let (workload, policies) = (dice.workload(), [dice.policy(), dice.policy()]);
        let together = report(&workload, &policies, u32::MAX);
        assert_eq!(together, report(&workload, &policies, 7));
        assert_eq!(together.runs[1].totals, only_run(&workload, policies[1]).totals);
    }
}

#[test]
fn every_policy_meets_the_same_failures() {
    let mut workload = Workload { failure_percent: 40, per_second: 50, crashes: 20, ..calm(200) };
    workload.groups[0] = WorkerGroup { name: "g".into(), workers: 3, processing_ms: 30, batch: 4 };
    let failures = |message| (0..).take_while(|&n| workload.fails(0, message, n)).count() as u32;
    let expected: u32 = (0..200).map(failures).sum();
    for on_failure in HAND_BACKS {
        let run = only_run(&workload, Policy { on_failure, max_deliveries: None, ..CAREFUL });
        assert_eq!((run.totals[0].finished, run.totals[0].failed_attempts), (200, expected));
    }
}

#[test]
fn the_workload_has_what_it_was_asked_for() {
    for (messages, poison) in [(1, 1), (10, 3), (1000, 0), (1000, 999), (997, 31)] {
        let workload = Workload { poison, crashes: 9, per_second: 3000, ..calm(messages) };
        assert_eq!((0..messages).filter(|&n| workload.is_poison(n)).count() as u32, poison);
        let arrivals: Vec<_> = (0..).map_while(|n| workload.arrival(n)).collect();
        let crashes: Vec<_> = (0..).map_while(|n| workload.stop_time(Stop::Crash, n)).collect();
        assert_eq!((arrivals.len() as u32, crashes.len()), (messages, 9));
        for times in [arrivals, crashes] {
            assert!(times.is_sorted() && times.last() < Some(&workload.duration_ms()));
        }
    }
}

#[test]
fn the_cap_counts_deliveries_as_each_mode_leaves_them() {
    let workload = Workload { poison: 1, ..calm(1) };
    for (on_failure, attempts) in
        [(HandBack::Nothing, 3), (HandBack::Fail, 3), (HandBack::Fatal, 1)]
    {
        let run = only_run(&workload, Policy { on_failure, ..CAREFUL });
        assert_eq!((fates(&run.totals[0]), run.ending), ([0, 1, 0, 0, 0], Ending::AtRest));
        assert_eq!((run.totals[0].failed_attempts, run.totals[0].recovery), (attempts, None));
    }
}

#[test]
fn fatal_dead_letters_healthy_messages_that_fail_once() {
    let workload = Workload { failure_percent: 30, ..calm(50) };
    let run = only_run(&workload, Policy { on_failure: HandBack::Fatal, ..CAREFUL });
    let unlucky = (0..50).filter(|&message| workload.fails(0, message, 0)).count() as u32;
    assert!(unlucky > 0);
    assert_eq!((run.totals[0].dead_lettered_healthy, run.totals[0].set_back), (unlucky, unlucky));
}

#[test]
fn recovery_runs_from_the_first_failure_to_the_finish() {
    let once = |workload: &Workload| workload.fails(0, 0, 0) && !workload.fails(0, 0, 1);
    let workload = (0..).map(|seed| Workload { seed, failure_percent: 50, ..calm(1) }).find(once);
    for (on_failure, ms) in [(HandBack::Fail, 1), (HandBack::Nothing, 5000)] {
        let run = only_run(workload.as_ref().unwrap(), Policy { on_failure, ..CAREFUL });
        let expected = Recovery { messages: 1, mean_ms: ms, longest_ms: ms };
        assert_eq!(run.totals[0].recovery, Some(expected));
    }
}

#[test]
fn a_crash_repeats_work_and_a_graceful_restart_does_not() {
    let mut workload = Workload { per_second: 10, ..calm(300) };
    workload.groups[0] = WorkerGroup { name: "g".into(), workers: 2, processing_ms: 99, batch: 1 };
    let policy = Policy { max_deliveries: None, ..CAREFUL };
    let crashed = only_run(&Workload { crashes: 200, ..workload.clone() }, policy).totals.remove(0);
    let restarted = only_run(&Workload { restarts: 200, ..workload }, policy).totals.remove(0);
    assert_eq!((crashed.finished, restarted.finished, restarted.processed_twice), (300, 300, 0));
    assert!(crashed.processed_twice > 0 && restarted.set_back > 0);
}

#[test]
fn an_endless_loop_ends_by_the_clock_or_the_step_limit() {
    let workload = Workload { poison: 1, drain_ms: 2000, ..calm(1) };
    let policy = Policy { on_failure: HandBack::Silent, ..CAREFUL };
    let run = only_run(&workload, policy);
    assert_eq!((run.ending, run.ended_ms, run.totals[0].in_progress), (Ending::TimeUp, 3000, 1));

    let mut simulation =
        Simulation::new(Settings { server: SERVER, workload, policies: vec![policy, CAREFUL] })
            .unwrap();
    simulation.runs[0].0.step_limit = 100;
    let report = simulation.work(u32::MAX).unwrap();
    assert_eq!([report.runs[0].ending, report.runs[1].ending], [Ending::StepLimit, Ending::AtRest]);
    assert!(report.runs[0].samples.len() < report.times_ms.len());
}

#[test]
fn a_long_tail_is_sampled_evenly_and_within_bounds() {
    let workload = Workload { poison: 1, drain_ms: 900_001, ..calm(1) };
    let policy = Policy { on_failure: HandBack::Nothing, max_deliveries: None, ..CAREFUL };
    let Report { times_ms: times, runs, .. } = report(&workload, &[policy], u32::MAX);
    assert!((MOST_SAMPLES / 2..=MOST_SAMPLES + 1).contains(&times.len()));
    assert_eq!((times.last(), runs[0].samples.len()), (Some(&901_001), times.len()));
    assert!((0..).zip(&times[..times.len() - 1]).all(|(index, &ms)| ms == index * times[1]));
}

#[test]
fn an_outage_spends_the_retries_unless_they_are_delayed() {
    let workload = Workload { outage_ms: 2000, ..calm(1) };
    let hasty = only_run(&workload, CAREFUL).totals.remove(0);
    assert_eq!((hasty.dead_lettered_healthy, hasty.failed_attempts), (1, 3));
    let patient = only_run(&workload, Policy { retry_delay_ms: 1000, ..CAREFUL }).totals.remove(0);
    assert_eq!((patient.finished, patient.dead_letters), (1, 0));
}

#[test]
fn a_sweeper_retries_up_to_the_same_cap_and_then_rests() {
    let policy = Policy { on_failure: HandBack::Nothing, claim_with: ClaimWith::Sweep, ..CAREFUL };
    let run = only_run(&Workload { poison: 1, ..calm(1) }, policy);
    assert_eq!((fates(&run.totals[0]), run.ending), ([0, 1, 0, 0, 0], Ending::AtRest));
    assert_eq!(run.totals[0].failed_attempts, 3);
}

#[test]
fn workers_that_wait_their_turn_still_take_work_at_once() {
    let group = WorkerGroup { name: "g".into(), workers: 200, processing_ms: 1000, batch: 1 };
    let workload = Workload { groups: vec![group], per_second: 100, restarts: 30, ..calm(600) };
    let samples = only_run(&workload, CAREFUL).samples;
    assert!(samples.iter().all(|sample| sample.groups[0].lag == 0));
    assert!(samples.iter().any(|sample| sample.groups[0].pending > 90));
}

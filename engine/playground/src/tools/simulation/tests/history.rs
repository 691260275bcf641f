//! A run's totals agree with its own history: with the streams that it leaves in a playground, and
//! with the commands that its workers sent.

use std::collections::BTreeMap;

use super::*;
use crate::history::Playground;

/// The run's report, and its history up to the end.
fn run_and_replay(workload: &Workload, policy: Policy) -> (RunReport, Playground) {
    let settings = Settings { server: SERVER, workload: workload.clone(), policies: vec![policy] };
    let mut replay =
        Replay::new(settings, Moment { policy: 0, at_ms: workload.horizon_ms() }).unwrap();
    let history = replay.work(u32::MAX).unwrap().unwrap();
    (only_run(workload, policy), Playground::restore(&history).unwrap())
}

/// How often the workers of `group` acknowledged each ID, other than for a dead letter.
fn acknowledgements(playground: &Playground, group: &str) -> BTreeMap<String, u32> {
    let (mut counts, mut follows_dead_letter) = (BTreeMap::new(), false);
    for index in 0..playground.len() {
        let line = playground.action_of(0, index).unwrap().0.line();
        let words: Vec<_> = line.split(' ').collect();
        if words[0].starts_with("XACK") && words[2] == group && !follows_dead_letter {
            *counts.entry(words[words.len() - 1].into()).or_default() += 1;
        }
        follows_dead_letter = line.starts_with("XADD dead:");
    }
    counts
}

#[test]
fn the_totals_agree_with_the_history() {
    let mut exact_finishes = 0;
    for seed in 0..120 {
        let mut dice = Dice(seed);
        let (workload, policy) = (dice.workload(), dice.policy());
        let (run, playground) = run_and_replay(&workload, policy);
        assert_eq!(playground.server().release(), policy.server.unwrap_or(SERVER));
        let stream = playground.stream(STREAM).unwrap();
        assert_eq!(stream.rows, run.produced);
        for (totals, group) in run.totals.iter().zip(&stream.groups) {
            let (name, tally) = (group.name.label(), &group.tally);
            let dead = playground.server().stream(format!("dead:{name}").as_bytes());
            let dead = dead.map_or(0, |stream| stream.entries().len() as u32);
            assert_eq!(
                [totals.unread, totals.acknowledged, totals.dropped, totals.dead_letters],
                [tally.unread, tally.acknowledged, tally.dropped, dead],
                "seed {seed}"
            );
            if policy.ack == AckPolicy::NoAck {
                assert!(totals.finished <= tally.no_ack, "seed {seed}");
                continue;
            }
            // Only a crash can come between the work and its acknowledgement.
            let counts = acknowledgements(&playground, &name);
            let (once, twice) = (counts.len(), counts.values().filter(|count| **count > 1).count());
            for (total, seen) in [(totals.finished, once), (totals.processed_twice, twice)] {
                let seen = seen as u32;
                assert!((seen..=seen + workload.crashes).contains(&total), "seed {seed}");
            }
            exact_finishes += if workload.crashes == 0 { totals.finished } else { 0 };
        }
    }
    assert!(exact_finishes > 500);
}

#[test]
fn with_noack_a_message_is_finished_if_its_only_attempt_works() {
    let workload = Workload { failure_percent: 30, poison: 5, ..calm(100) };
    let lucky = (0..100).filter(|&message| !workload.fails(0, message, 0)).count() as u32;
    let run = only_run(&workload, Policy { ack: AckPolicy::NoAck, ..CAREFUL });
    assert_eq!(fates(&run.totals[0]), [lucky, 0, 100 - lucky, 0, 0]);
}

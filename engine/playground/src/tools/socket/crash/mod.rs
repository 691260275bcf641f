//! The crash test: can this worker lose an entry?
//!
//! The caller runs the worker once for each [`Trial`]. The first trial has no crash, and finds the
//! points at which the others crash. Each finished trial goes to [`CrashTest::finish`].

mod points;
mod report;
mod tally;
mod trial;
mod watch;

use std::collections::BTreeMap;

use pelscope_redis::Id;
use points::Point;
pub use report::{CrashFinding, CrashFindingKind, CrashReport};
use tally::Source;
pub use trial::{Order, Trial};

use crate::history::Playground;

/// What the trial with no crash found out about the worker.
#[derive(Clone, Default)]
struct Habits {
    /// What it reads.
    sources: Vec<Source>,
    /// The longest that it took over one piece of work, in real milliseconds.
    work_ms: u64,
}

/// One crash test of one worker.
pub struct CrashTest {
    setup: Playground,
    patience_ms: u64,
    habits: Habits,
    points: Vec<Point>,
    tried: usize,
    unreached: usize,
    /// For each entry and kind, the finding with the shortest history.
    findings: BTreeMap<(CrashFindingKind, Id), CrashFinding>,
}

impl CrashTest {
    /// Every trial starts where `setup` stands. An idle worker gets `patience_ms` of real time to
    /// act before its entries count as stuck.
    pub fn new(setup: &Playground, patience_ms: u64) -> Self {
        let mut setup = setup.fork();
        setup.end_setup();
        Self {
            setup,
            patience_ms,
            habits: Habits::default(),
            points: Vec::new(),
            tried: 0,
            unreached: 0,
            findings: BTreeMap::new(),
        }
    }

    /// How many crash points the first trial found.
    pub fn points(&self) -> usize {
        self.points.len()
    }

    /// The trial that crashes at a point or, without one, the first trial.
    pub fn trial(&self, point: Option<usize>) -> Trial {
        let point = point.and_then(|index| self.points.get(index)).cloned();
        Trial::new(&self.setup, point, self.habits.clone(), self.patience_ms)
    }

    /// Judges a trial whose worker has ended, and whose output has all been read.
    pub fn finish(&mut self, trial: &Trial) {
        match &trial.watch.point {
            None => (self.habits, self.points) = trial.lessons(),
            Some(_) if trial.watch.crashed_at.is_some() => self.tried += 1,
            Some(_) => self.unreached += 1,
        }
        for mut finding in report::findings(trial) {
            let key = (finding.kind, finding.id);
            if let Some(earlier) = self.findings.remove(&key) {
                let runs = earlier.runs + 1;
                finding = std::cmp::min_by(earlier, finding, |a, b| a.rank().cmp(&b.rank()));
                finding.runs = runs;
            }
            self.findings.insert(key, finding);
        }
    }

    /// What the finished trials have found.
    pub fn report(&self) -> CrashReport {
        CrashReport::new(self.findings.values().cloned().collect(), self.tried, self.unreached)
    }
}

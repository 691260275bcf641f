//! A seeded simulation of a producer and groups of workers, which drives the engine with ordinary
//! commands. See docs/simulator.md.
//!
//! Both [`Simulation`] and [`Replay`] work in slices, so that a caller can show progress and stop.

mod accounts;
mod chance;
mod policy;
mod refusal;
mod report;
mod run;
mod server;
mod settings;
#[cfg(test)]
mod tests;
mod worker;

pub use policy::{AckPolicy, Choices, ClaimWith, HandBack, Policy, TrimPolicy};
use refusal::check_range;
pub use refusal::{Refusal, from_json};
pub use report::{Ending, GroupSample, Recovery, Report, RunReport, Sample, Totals};
use run::Run;
pub use settings::{Moment, Settings, WorkerGroup, Workload};

use crate::base::limits;

/// A chart has at least this many samples while the producer runs, until they are thinned.
const FEWEST_SAMPLES: u32 = 150;
const MOST_SAMPLES: usize = 600;

/// Runs every policy in step with the others, so that all are sampled at the same moments.
pub struct Simulation {
    workload: Workload,
    runs: Vec<(Run, Vec<Sample>)>,
    times: Vec<u32>,
    interval: u32,
}

impl Simulation {
    /// Checks the settings. Nothing runs until [`Self::work`].
    pub fn new(settings: Settings) -> Result<Self, Refusal> {
        settings.check()?;
        let Settings { server, workload, policies } = settings;
        let start = |policy| (Run::new(server, workload.clone(), policy, false), Vec::new());
        let runs = policies.into_iter().map(start).collect();
        let interval = round_down(workload.duration_ms() / FEWEST_SAMPLES);
        Ok(Self { workload, runs, times: Vec::new(), interval })
    }

    /// Takes about `steps` more steps, and gives the report once every run has ended.
    pub fn work(&mut self, mut steps: u32) -> Option<Report> {
        while self.times.is_empty() || self.runs.iter().any(|(run, _)| run.ending().is_none()) {
            if self.times.len() > MOST_SAMPLES {
                self.thin();
            }
            let moment = self.workload.horizon_ms().min(self.times.len() as u32 * self.interval);
            if !self.runs.iter_mut().all(|(run, _)| run.run_until(moment, &mut steps)) {
                return None;
            }
            self.times.push(moment);
            for (run, samples) in &mut self.runs {
                if run.ending() != Some(Ending::StepLimit) {
                    samples.push(run.sample());
                }
            }
        }
        Some(Report {
            times_ms: self.times.clone(),
            producer_stops_ms: self.workload.duration_ms(),
            runs: self.runs.iter().map(|(run, samples)| run.report(samples.clone())).collect(),
        })
    }

    /// From 0 to 1. It never goes back.
    pub fn progress(&self) -> f64 {
        self.runs.iter().map(|(run, _)| run.progress()).sum::<f64>() / self.runs.len() as f64
    }

    fn thin(&mut self) {
        fn every_other<T>(items: &mut Vec<T>) {
            *items = items.drain(..).step_by(2).collect();
        }
        self.interval *= 2;
        every_other(&mut self.times);
        self.runs.iter_mut().for_each(|(_, samples)| every_other(samples));
    }
}

/// The nearest of 1, 2, 5, 10, 20 and so on that is no greater, and at least 1.
fn round_down(value: u32) -> u32 {
    let unit = 10u32.pow(value.max(1).ilog10());
    [5 * unit, 2 * unit].into_iter().find(|&round| round <= value).unwrap_or(unit)
}

/// Runs one policy again up to a moment, and writes down what it does as a stored history.
pub struct Replay {
    run: Run,
    moment: u32,
}

impl Replay {
    /// Checks the settings and the moment. Nothing runs until [`Self::work`].
    pub fn new(settings: Settings, Moment { policy, at_ms }: Moment) -> Result<Self, Refusal> {
        settings.check()?;
        let Settings { server, workload, policies } = settings;
        check_range("policy", policy, 0, policies.len() as u32 - 1)?;
        check_range("atMs", at_ms, 0, workload.horizon_ms())?;
        Ok(Self { run: Run::new(server, workload, policies[policy as usize], true), moment: at_ms })
    }

    /// Takes about `steps` more steps, and gives the history, once, on reaching the moment.
    pub fn work(&mut self, mut steps: u32) -> Result<Option<String>, Refusal> {
        let arrived = self.run.run_until(self.moment, &mut steps);
        let history = if arrived { self.run.take_history(self.moment) } else { None };
        let too_long = self.run.steps() as usize > limits::STEPS
            || history.as_ref().is_some_and(|text| text.len() > limits::SCRIPT_BYTES);
        if too_long { Err(Refusal::HISTORY) } else { Ok(history) }
    }

    /// From 0 to 1.
    pub fn progress(&self) -> f64 {
        f64::from(self.run.now()) / f64::from(self.moment.max(1))
    }
}

//! What a simulation found. Times are milliseconds from its start.

use serde::Serialize;

/// Every policy's run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "SimulationReport"))]
#[serde(rename_all = "camelCase")]
pub struct Report {
    /// The moments at which every run was sampled.
    pub times_ms: Vec<u32>,
    /// When the last message has been added.
    pub producer_stops_ms: u32,
    /// One for each policy.
    pub runs: Vec<RunReport>,
}

/// One policy's run.

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct RunReport {
    /// Why it ended.
    pub ending: Ending,
    /// When it ended.
    pub ended_ms: u32,
    /// All the messages, unless the step limit came first.
    pub produced: u32,
    /// How many commands were sent.
    pub commands: u32,
    /// One for each group.
    pub totals: Vec<Totals>,
    /// One for each of `timesMs`, up to where the step limit stopped the run.
    pub samples: Vec<Sample>,
}

/// Why a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "RunEnding"))]
#[serde(rename_all = "camelCase")]
pub enum Ending {
    /// Nothing more could happen.
    AtRest,
    /// `drainMs` ran out.
    TimeUp,
    /// It took too many steps.
    StepLimit,
}

/// One group's account. Each message is in exactly one of the first five figures.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "GroupTotals"))]
#[serde(rename_all = "camelCase")]
pub struct Totals {
    /// Its work took effect, once or more.
    pub finished: u32,
    /// Never finished, and copied to the dead-letter stream.
    pub dead_lettered: u32,
    /// Neither of those, and neither Redis nor a worker has it for this group any more.
    pub lost: u32,
    /// None of those: it is pending, or in a worker's hands.
    pub in_progress: u32,
    /// In the stream, and never delivered.
    pub unread: u32,
    /// Messages whose pending record a worker acknowledged, as the playground counts them.
    pub acknowledged: u32,
    /// Messages whose pending record DELREF or a sweep removed. A worker that had one in hand
    /// could still finish it.
    pub dropped: u32,
    /// The entries of the dead-letter stream. A message can be there twice, or be finished too.
    pub dead_letters: u32,
    /// Finished messages whose work took effect more than once.
    pub processed_twice: u32,
    /// Dead-lettered messages that were not poison.
    pub dead_lettered_healthy: u32,
    /// Attempts that met poison, a passing failure or the outage.
    pub failed_attempts: u32,
    /// Messages that failed, or were held by a worker that stopped, before they were finished.
    pub set_back: u32,
    /// About those of them that were finished after all; `null` if none was.
    pub recovery: Option<Recovery>,
}

/// The time from a message's first setback until it was finished.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Recovery {
    /// How many messages recovered.
    pub messages: u32,
    /// The mean of their times.
    pub mean_ms: u32,
    /// The longest of their times.
    pub longest_ms: u32,
}

/// The state once everything due at a moment has happened.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "RunSample"))]
pub struct Sample {
    /// The entries in the stream.
    pub length: u32,
    /// One for each group.
    pub groups: Vec<GroupSample>,
}

/// One group at a moment.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct GroupSample {
    /// The size of the PEL.
    pub pending: u32,
    /// The entries that wait to be delivered for the first time.
    pub lag: u32,
    /// The lag that XINFO GROUPS gives, which deletions can make `null` or inexact.
    pub reported_lag: Option<i32>,
    /// The lost messages so far.
    pub lost: u32,
    /// The messages that were processed twice so far.
    pub processed_twice: u32,
    /// The failed attempts so far.
    pub failed_attempts: u32,
    /// The entries of the dead-letter stream.
    pub dead_letters: u32,
}

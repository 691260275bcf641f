//! What a simulation is asked to do, and the limits on that. docs/simulator.md states them too.

use pelscope_redis::Release;
use serde::Deserialize;

use super::policy::{Policy, server};
use super::refusal::{Refusal, check_count, check_range, whole};

const MESSAGES: u32 = 1_000_000;
/// Messages times groups times policies, which bounds the memory.
const SIZE: u32 = 2_000_000;
const GROUPS: u32 = 4;
const POLICIES: u32 = 4;
const STOPS: u32 = 100_000;
const NAME_BYTES: u32 = 64;
const HOUR_MS: u32 = 3_600_000;
pub(super) const DAY_MS: u32 = 24 * HOUR_MS;

/// One workload, and the policies that are tried on it.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "SimulationSettings"))]
#[serde(deny_unknown_fields)]
pub struct Settings {
    /// The server of each policy that names none.
    #[serde(deserialize_with = "server")]
    pub server: Release,
    /// What every policy meets.
    pub workload: Workload,
    /// Each runs on a server of its own.
    pub policies: Vec<Policy>,
}

/// What happens to the system, whatever the policy.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Workload {
    /// It decides every random choice.
    #[serde(deserialize_with = "whole")]
    pub seed: u32,
    /// How many messages the producer adds.
    #[serde(deserialize_with = "whole")]
    pub messages: u32,
    /// Messages added each second.
    #[serde(deserialize_with = "whole")]
    pub per_second: u32,
    /// The consumer groups, which each get every message.
    pub groups: Vec<WorkerGroup>,
    /// The chance that an attempt meets a passing failure.
    #[serde(deserialize_with = "whole")]
    pub failure_percent: u32,
    /// How many of the messages fail every attempt.
    #[serde(deserialize_with = "whole")]
    pub poison: u32,
    /// How often, in all, a worker dies without a word.
    #[serde(deserialize_with = "whole")]
    pub crashes: u32,
    /// How often, in all, a worker is shut down gracefully.
    #[serde(deserialize_with = "whole")]
    pub restarts: u32,
    /// How long a worker is away after a crash or a shutdown.
    #[serde(deserialize_with = "whole")]
    pub downtime_ms: u32,
    /// When the service that the workers call goes down.
    #[serde(deserialize_with = "whole")]
    pub outage_at_ms: u32,
    /// For how long it refuses every attempt.
    #[serde(deserialize_with = "whole")]
    pub outage_ms: u32,
    /// How long a run may go on once the producer has stopped.
    #[serde(deserialize_with = "whole")]
    pub drain_ms: u32,
}

/// A consumer group and its workers.

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct WorkerGroup {
    /// The group's name.
    pub name: String,
    /// How many consumers it has.
    #[serde(deserialize_with = "whole")]
    pub workers: u32,
    /// The mean time that one attempt takes.
    #[serde(deserialize_with = "whole")]
    pub processing_ms: u32,
    /// The COUNT of each read.
    #[serde(deserialize_with = "whole")]
    pub batch: u32,
}

/// A time in one policy's run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "SimulationMoment"))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Moment {
    /// An index into the policies.
    #[serde(deserialize_with = "whole")]
    pub policy: u32,
    /// From the start of the run.
    #[serde(deserialize_with = "whole")]
    pub at_ms: u32,
}

impl Settings {
    pub(super) fn check(&self) -> Result<(), Refusal> {
        let Self { server, workload, policies } = self;
        workload.check()?;
        check_count("policies", policies.len(), POLICIES)?;
        for (index, policy) in policies.iter().enumerate() {
            policy.check(&format!("policies.{index}"), policy.server.unwrap_or(*server))?;
        }
        let size = workload.messages * (workload.groups.len() * policies.len()) as u32;
        if size > SIZE { Err(Refusal::Size { size, max: SIZE }) } else { Ok(()) }
    }
}

impl Workload {
    fn check(&self) -> Result<(), Refusal> {
        for (name, value, min, max) in [
            ("seed", self.seed, 0, i32::MAX as u32),
            ("messages", self.messages, 1, MESSAGES),
            ("perSecond", self.per_second, 1, 1_000_000),
            ("failurePercent", self.failure_percent, 0, 99),
            ("poison", self.poison, 0, self.messages),
            ("crashes", self.crashes, 0, STOPS),
            ("restarts", self.restarts, 0, STOPS),
            ("downtimeMs", self.downtime_ms, 0, DAY_MS),
            ("outageAtMs", self.outage_at_ms, 0, DAY_MS),
            ("outageMs", self.outage_ms, 0, DAY_MS),
            ("drainMs", self.drain_ms, 0, DAY_MS),
        ] {
            check_range(&format!("workload.{name}"), value, min, max)?;
        }
        check_count("workload.groups", self.groups.len(), GROUPS)?;
        for (index, group) in self.groups.iter().enumerate() {
            let setting = |name| format!("workload.groups.{index}.{name}");
            let repeated = self.groups[..index].iter().any(|other| other.name == group.name);
            if repeated || !(1..=NAME_BYTES as usize).contains(&group.name.len()) {
                return Err(Refusal::Name { setting: setting("name"), max: NAME_BYTES });
            }
            check_range(&setting("workers"), group.workers, 1, 200)?;
            check_range(&setting("processingMs"), group.processing_ms, 1, HOUR_MS)?;
            check_range(&setting("batch"), group.batch, 1, 1000)?;
        }
        Ok(())
    }
}

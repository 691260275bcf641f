//! What a simulation is asked to do, and the limits on that. docs/simulator.md states them too.

use std::fmt;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize};

use crate::base::limits;

const MESSAGES: u32 = 1_000_000;
/// Messages times groups times policies, which bounds the memory.
const SIZE: u32 = 2_000_000;
const GROUPS: u32 = 4;
const POLICIES: u32 = 4;
const OUTAGES: u32 = 100_000;
const NAME_BYTES: u32 = 64;
const HOUR_MS: u32 = 3_600_000;
const DAY_MS: u32 = 24 * HOUR_MS;

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "SimulationSettings"))]
#[serde(deny_unknown_fields)]
pub struct Settings {
    pub workload: Workload,
    /// Each runs on a server of its own.
    pub policies: Vec<Policy>,
}

/// What happens to the system, whatever the policy.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Workload {
    #[serde(deserialize_with = "whole")]
    pub seed: u32,
    #[serde(deserialize_with = "whole")]
    pub messages: u32,
    /// Messages added each second.
    #[serde(deserialize_with = "whole")]
    pub per_second: u32,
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
    /// How long a run may go on once the producer has stopped.
    #[serde(deserialize_with = "whole")]
    pub drain_ms: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct WorkerGroup {
    pub name: String,
    #[serde(deserialize_with = "whole")]
    pub workers: u32,
    /// The mean time that one attempt takes.
    #[serde(deserialize_with = "whole")]
    pub processing_ms: u32,
    /// The COUNT of each read.
    #[serde(deserialize_with = "whole")]
    pub batch: u32,
}

/// How the workers of every group behave.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Policy {
    /// What a worker does with a message whose attempt failed.
    pub on_failure: HandBack,
    /// What it does with the messages that it holds when it is shut down.
    pub on_shutdown: HandBack,
    /// The CLAIM threshold of each read, or `null` never to claim.
    #[serde(deserialize_with = "whole_or_null")]
    pub claim_after_ms: Option<u32>,
    /// A message that has had this many deliveries is dead-lettered at its next; `null` for no cap.
    #[serde(deserialize_with = "whole_or_null")]
    pub max_deliveries: Option<u32>,
    pub ack: AckPolicy,
}

/// Nothing, or XNACK in one of its modes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum HandBack {
    Nothing,
    Silent,
    Fail,
    Fatal,
}

/// XACK, reading with NOACK, or XACKDEL with one of its options.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum AckPolicy {
    Xack,
    NoAck,
    KeepRef,
    DelRef,
    Acked,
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

/// Why a simulation, or its history, was refused. A `setting` is a path such as `workload.seed`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "SimulationRefusal"))]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Refusal {
    /// An unknown setting or choice, or a value of the wrong kind.
    Shape {
        detail: String,
    },
    Range {
        setting: String,
        min: u32,
        max: u32,
    },
    /// A list is empty or too long.
    Count {
        setting: String,
        max: u32,
    },
    Name {
        setting: String,
        max: u32,
    },
    Size {
        size: u32,
        max: u32,
    },
    /// The history up to that moment is more than a playground takes.
    History {
        steps: u32,
        megabytes: u32,
    },
}

impl Refusal {
    pub(super) const HISTORY: Self = Self::History {
        steps: limits::STEPS as u32,
        megabytes: (limits::SCRIPT_BYTES >> 20) as u32,
    };
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Shape { detail } => write!(f, "The settings cannot be read: {detail}."),
            Self::Range { setting, min, max } => {
                write!(f, "{setting} must be a whole number from {min} to {max}.")
            }
            Self::Count { setting, max } => write!(f, "{setting} must have from 1 to {max} items."),
            Self::Name { setting, max } => {
                write!(f, "{setting} must have from 1 to {max} bytes, and differ from the others.")
            }
            Self::Size { size, max } => {
                write!(f, "Messages × groups × policies is {size}, and the limit is {max}.")
            }
            Self::History { steps, megabytes } => write!(
                f,
                "A playground takes {steps} steps or {megabytes} MB, and the history up to this \
                 moment is longer. Pick an earlier moment."
            ),
        }
    }
}

impl std::error::Error for Refusal {}

/// Reads [`Settings`] or a [`Moment`].
pub fn from_json<T: DeserializeOwned>(json: &str) -> Result<T, Refusal> {
    // By way of a value, so that errors quote no column in a text that the caller never saw.
    serde_json::from_str(json)
        .and_then(serde_json::from_value)
        .map_err(|error| Refusal::Shape { detail: error.to_string() })
}

impl Settings {
    pub(super) fn check(&self) -> Result<(), Refusal> {
        let Self { workload, policies } = self;
        workload.check()?;
        check_count("policies", policies.len(), POLICIES)?;
        for (index, policy) in policies.iter().enumerate() {
            let optional = [
                ("claimAfterMs", policy.claim_after_ms, 0, DAY_MS),
                ("maxDeliveries", policy.max_deliveries, 1, 1_000_000),
            ];
            for (name, value, min, max) in optional {
                check_range(&format!("policies.{index}.{name}"), value.unwrap_or(min), min, max)?;
            }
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
            ("crashes", self.crashes, 0, OUTAGES),
            ("restarts", self.restarts, 0, OUTAGES),
            ("downtimeMs", self.downtime_ms, 0, DAY_MS),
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

pub(super) fn check_range(setting: &str, value: u32, min: u32, max: u32) -> Result<(), Refusal> {
    let refusal = || Refusal::Range { setting: setting.into(), min, max };
    (min..=max).contains(&value).then_some(()).ok_or_else(refusal)
}

fn check_count(setting: &str, count: usize, max: u32) -> Result<(), Refusal> {
    let refusal = || Refusal::Count { setting: setting.into(), max };
    (1..=max as usize).contains(&count).then_some(()).ok_or_else(refusal)
}

/// Anything but a whole number is read as one past every range, so that its refusal names the
/// setting and the range.
fn whole_or_null<'de, D: Deserializer<'de>>(source: D) -> Result<Option<u32>, D::Error> {
    let value = Option::<serde_json::Value>::deserialize(source)?;
    Ok(value.map(|value| value.as_u64().and_then(|n| n.try_into().ok()).unwrap_or(u32::MAX)))
}

fn whole<'de, D: Deserializer<'de>>(source: D) -> Result<u32, D::Error> {
    Ok(whole_or_null(source)?.unwrap_or(u32::MAX))
}

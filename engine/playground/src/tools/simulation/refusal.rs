//! Reading settings, and saying what is wrong with them.

use std::fmt;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize};

use crate::base::limits;

/// Why a simulation, or its history, was refused. A `setting` is a path such as `workload.seed`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "SimulationRefusal"))]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Refusal {
    /// An unknown setting or choice, or a value of the wrong kind.
    Shape {
        /// What the reader found.
        detail: String,
    },
    /// A number is not whole, or is out of range.
    Range {
        /// Which setting.
        setting: String,
        /// The least that it may be.
        min: u32,
        /// The most that it may be.
        max: u32,
    },
    /// A list is empty or too long.
    Count {
        /// Which list.
        setting: String,
        /// The most items that it may have.
        max: u32,
    },
    /// A group's name is empty, too long or repeated.
    Name {
        /// Which name.
        setting: String,
        /// The most bytes that it may have.
        max: u32,
    },
    /// The server cannot run a policy's choice.
    Server {
        /// Which setting.
        setting: String,
        /// The server's name for people, such as `Redis 7.2`.
        server: String,
        /// The Redis version that added what the choice needs.
        since: String,
    },
    /// Messages times groups times policies is too large.
    Size {
        /// That product.
        size: u32,
        /// Its limit.
        max: u32,
    },
    /// The history up to that moment is more than a playground takes.
    History {
        /// The most steps that a playground takes.
        steps: u32,
        /// The largest text that it takes.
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
            Self::Server { setting, server, since } => {
                write!(f, "{setting} needs Redis {since}, and the server is {server}.")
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

/// Reads [`Settings`](super::Settings) or a [`Moment`](super::Moment).
pub fn from_json<T: DeserializeOwned>(json: &str) -> Result<T, Refusal> {
    // By way of a value, so that errors quote no column in a text that the caller never saw.
    serde_json::from_str(json)
        .and_then(serde_json::from_value)
        .map_err(|error| Refusal::Shape { detail: error.to_string() })
}

pub(super) fn check_range(setting: &str, value: u32, min: u32, max: u32) -> Result<(), Refusal> {
    let refusal = || Refusal::Range { setting: setting.into(), min, max };
    (min..=max).contains(&value).then_some(()).ok_or_else(refusal)
}

pub(super) fn check_count(setting: &str, count: usize, max: u32) -> Result<(), Refusal> {
    let refusal = || Refusal::Count { setting: setting.into(), max };
    (1..=max as usize).contains(&count).then_some(()).ok_or_else(refusal)
}

/// Anything but a whole number is read as one past every range, so that its refusal names the
/// setting and the range.
pub(super) fn whole_or_null<'de, D: Deserializer<'de>>(source: D) -> Result<Option<u32>, D::Error> {
    let value = Option::<serde_json::Value>::deserialize(source)?;
    Ok(value.map(|value| value.as_u64().and_then(|n| n.try_into().ok()).unwrap_or(u32::MAX)))
}

pub(super) fn whole<'de, D: Deserializer<'de>>(source: D) -> Result<u32, D::Error> {
    Ok(whole_or_null(source)?.unwrap_or(u32::MAX))
}

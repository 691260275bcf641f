//! The four stream settings.

use std::ops::RangeInclusive;

use crate::stream::NodeLimits;
use crate::{Capability, Release};

/// A setting that CONFIG reads and changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Setting {
    /// The most entries in a storage node.
    NodeMaxEntries,
    /// The most bytes in a storage node.
    NodeMaxBytes,
    /// For how many seconds a new stream remembers an idempotent message.
    IdmpDuration,
    /// How many messages of each producer a new stream remembers.
    IdmpMaxSize,
}

impl Setting {
    /// The settings that `release` has.
    pub fn available(release: Release) -> impl Iterator<Item = Self> {
        let all = [Self::NodeMaxEntries, Self::NodeMaxBytes, Self::IdmpDuration, Self::IdmpMaxSize];
        all.into_iter().take(if release.has(Capability::Idempotence) { 4 } else { 2 })
    }

    /// Its name in CONFIG.
    pub fn name(self) -> &'static str {
        match self {
            Self::NodeMaxEntries => "stream-node-max-entries",
            Self::NodeMaxBytes => "stream-node-max-bytes",
            Self::IdmpDuration => "stream-idmp-duration",
            Self::IdmpMaxSize => "stream-idmp-maxsize",
        }
    }

    pub(crate) fn range(self) -> RangeInclusive<i64> {
        match self {
            Self::NodeMaxEntries | Self::NodeMaxBytes => 0..=i64::MAX,
            Self::IdmpDuration => 1..=86_400,
            Self::IdmpMaxSize => 1..=10_000,
        }
    }
}

/// The value of each [`Setting`].
#[derive(Clone, Copy, Debug)]
pub struct Settings([u64; 4]);

impl Default for Settings {
    fn default() -> Self {
        Self([100, 4096, 100, 100])
    }
}

impl Settings {
    pub fn get(&self, setting: Setting) -> u64 {
        self.0[setting as usize]
    }

    /// Returns the earlier value.
    pub fn replace(&mut self, setting: Setting, value: u64) -> u64 {
        std::mem::replace(&mut self.0[setting as usize], value)
    }

    pub fn node_limits(&self) -> NodeLimits {
        NodeLimits {
            entries: self.get(Setting::NodeMaxEntries),
            bytes: self.get(Setting::NodeMaxBytes),
        }
    }
}

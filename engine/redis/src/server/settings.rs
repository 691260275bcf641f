//! The four stream settings.

use std::ops::RangeInclusive;

use crate::stream::NodeLimits;

pub struct Setting {
    pub name: &'static str,
    pub range: RangeInclusive<i64>,
    /// Whether it takes a unit, as in `4kb`.
    pub is_size: bool,
}

pub static SETTINGS: [Setting; 4] = [
    Setting { name: "stream-node-max-entries", range: 0..=i64::MAX, is_size: false },
    Setting { name: "stream-node-max-bytes", range: 0..=i64::MAX, is_size: true },
    Setting { name: "stream-idmp-duration", range: 1..=86_400, is_size: false },
    Setting { name: "stream-idmp-maxsize", range: 1..=10_000, is_size: false },
];

/// The values, in the order of [`SETTINGS`].
#[derive(Clone, Copy, Debug)]
pub struct Settings(pub [u64; 4]);

impl Default for Settings {
    fn default() -> Self {
        Self([100, 4096, 100, 100])
    }
}

impl Settings {
    pub fn node_limits(&self) -> NodeLimits {
        NodeLimits { entries: self.0[0], bytes: self.0[1] }
    }

    pub fn idmp_duration(&self) -> u64 {
        self.0[2]
    }

    pub fn idmp_max_size(&self) -> u64 {
        self.0[3]
    }
}

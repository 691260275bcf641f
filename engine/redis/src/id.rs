//! A stream entry's ID.

use std::fmt;

use serde::{Serialize, Serializer};

/// A stream entry's ID. It is serialized as `ms-seq`, since both halves need all 64 bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(type = "string"))]
pub struct Id {
    /// The part before the dash: usually the time at which the entry was added.
    pub ms: u64,
    /// The part after the dash, which orders the entries of one millisecond.
    pub seq: u64,
}

impl Id {
    /// 0-0, which no entry can have.
    pub const MIN: Self = Self { ms: 0, seq: 0 };
    /// The highest ID.
    pub const MAX: Self = Self { ms: u64::MAX, seq: u64::MAX };
    /// The most bytes in a printed ID.
    pub(crate) const LONGEST: usize = 41;

    /// Prints it into `buffer`, and returns the part that is used.
    pub(crate) fn print(self, buffer: &mut [u8; Self::LONGEST]) -> &[u8] {
        let (mut ms, mut seq) = (itoa::Buffer::new(), itoa::Buffer::new());
        let (ms, seq) = (ms.format(self.ms).as_bytes(), seq.format(self.seq).as_bytes());
        let length = ms.len() + 1 + seq.len();
        buffer[..ms.len()].copy_from_slice(ms);
        buffer[ms.len()] = b'-';
        buffer[ms.len() + 1..length].copy_from_slice(seq);
        &buffer[..length]
    }

    /// The lowest ID above this one.
    pub fn next(self) -> Option<Self> {
        match self.seq.checked_add(1) {
            Some(seq) => Some(Self { seq, ..self }),
            None => Some(Self { ms: self.ms.checked_add(1)?, seq: 0 }),
        }
    }

    /// The highest ID below this one.
    pub fn previous(self) -> Option<Self> {
        match self.seq.checked_sub(1) {
            Some(seq) => Some(Self { seq, ..self }),
            None => Some(Self { ms: self.ms.checked_sub(1)?, seq: u64::MAX }),
        }
    }

    /// Reads the `ms-seq` form that Redis prints.
    pub fn from_printed(text: &str) -> Option<Self> {
        let (ms, seq) = text.split_once('-')?;
        Some(Self { ms: ms.parse().ok()?, seq: seq.parse().ok()? })
    }

    /// Reads a command's argument as Redis does: `5` means `5-0`.
    pub fn from_argument(word: &[u8]) -> Option<Self> {
        crate::args::id(word).ok()
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}", self.ms, self.seq)
    }
}

impl Serialize for Id {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

//! How a history begins: its server and clock, its set-up steps, and what a load did not know.

use std::rc::Rc;

use pelscope_redis::{Bytes, Release};

use super::script::DEFAULT_START;

/// The empty server that a history starts from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Start {
    /// The clock, in Unix milliseconds.
    pub now: u64,
    /// The release that it answers as.
    pub release: Release,
}

impl Default for Start {
    fn default() -> Self {
        Self { now: DEFAULT_START, release: Release::default() }
    }
}

/// The first steps of a history, which only make the situation that the user starts from.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Setup {
    /// How many steps that is.
    pub steps: usize,
    /// Present if they rebuild a real stream, with what was not known about it. Such steps are not
    /// what happened on the real server, so the ledger forgets them.
    pub loaded: Option<Rc<Vec<Gap>>>,
}

/// Something about a loaded stream that the playground does not have.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Gap {
    /// What is missing.
    pub kind: GapKind,
    /// The stream's key.
    pub key: Bytes,
    /// The group, for the kinds that are about one.
    pub group: Bytes,
    /// For `Pending` and `Consumers`, the one consumer that it is about, if any.
    pub consumer: Option<Bytes>,
    /// How many things are missing, or 0 if that is not known.
    pub count: u64,
}

/// What a [`Gap`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GapKind {
    /// Some entries hold a placeholder in place of their fields.
    Payloads,
    /// `count` entries of the stream were not loaded.
    Entries,
    /// At least `count` of those lie after the group's last delivered ID.
    Unread,
    /// `count` of the group's pending records were not loaded.
    Pending,
    /// `count` of the group's consumers were not loaded, or their times are guesses.
    Consumers,
    /// `count` groups were not loaded.
    Groups,
    /// The stream's length or counters are guesses.
    Counters,
    /// Whether each pending entry is still in the stream is a guess.
    Dangling,
}

impl GapKind {
    /// Each kind, with its name in a stored history.
    pub(crate) const NAMES: [(Self, &str); 8] = [
        (Self::Payloads, "payloads"),
        (Self::Entries, "entries"),
        (Self::Unread, "unread"),
        (Self::Pending, "pending"),
        (Self::Consumers, "consumers"),
        (Self::Groups, "groups"),
        (Self::Counters, "counters"),
        (Self::Dangling, "dangling"),
    ];

    /// Its name in a stored history.
    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize].1
    }
}

impl Setup {
    /// What the load did not know. It is empty if nothing was loaded.
    pub fn gaps(&self) -> &[Gap] {
        self.loaded.as_deref().map_or(&[], Vec::as_slice)
    }
}

//! What commands report: each change with its before, after and reason, and each reason that
//! nothing changed. Everything above this crate reads these and works out no Redis rule again.

mod reasons;
mod refusals;

pub use reasons::*;
pub use refusals::{Fault, Why};
use serde::Serialize;

use crate::{Bytes, Id};

/// The delivery count that `XNACK FATAL` sets, and at which counting stops.
pub const MAX_DELIVERIES: u64 = i64::MAX as u64;

/// One thing that a command or a clock move did, or did not do.
///
/// Times are Unix milliseconds and durations are milliseconds.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Event {
    /// An entry came into the stream or left it.
    Entry {
        /// The key.
        key: Bytes,
        /// The entry's ID.
        id: Id,
        /// Whether it was added, deleted or trimmed.
        reason: EntryReason,
    },
    /// A group's pending record came, changed or went.
    Pending {
        /// The key.
        key: Bytes,
        /// The consumer group.
        group: Bytes,
        /// The entry's ID.
        id: Id,
        /// The record before, if there was one.
        before: Option<Record>,
        /// The record now, if there is one.
        after: Option<Record>,
        /// The entry is no longer in the stream.
        dangling: bool,
        /// What changed it.
        reason: PendingReason,
    },
    /// NOACK delivered an entry and made no record.
    NoAck {
        /// The key.
        key: Bytes,
        /// The consumer group.
        group: Bytes,
        /// The entry's ID.
        id: Id,
        /// The consumer.
        consumer: Bytes,
    },
    /// A group was created or destroyed, or its last delivered ID moved.
    Group {
        /// The key.
        key: Bytes,
        /// The consumer group.
        group: Bytes,
        /// Its last delivered ID before. Absent if the group is new.
        before: Option<Id>,
        /// Its last delivered ID now. Absent if the group was destroyed.
        after: Option<Id>,
        /// A number of entries or records; each [`GroupReason`] says which.
        count: u64,
        /// The group's entries-read afterwards, where Redis can tell.
        entries_read: Option<i64>,
        /// What changed the group.
        reason: GroupReason,
    },
    /// A consumer came or went. Changes to its seen and active times have no event.
    Consumer {
        /// The key.
        key: Bytes,
        /// The consumer group.
        group: Bytes,
        /// The consumer.
        consumer: Bytes,
        /// Whether it was created or deleted.
        reason: ConsumerReason,
    },
    /// A whole key changed.
    Key {
        /// The key.
        key: Bytes,
        /// How it changed.
        reason: KeyReason,
    },
    /// What a stream remembers of idempotent producers changed.
    Idempotence {
        /// The key.
        key: Bytes,
        /// The settings and counters before.
        before: IdempotenceCounts,
        /// The settings and counters now.
        after: IdempotenceCounts,
        /// What changed them.
        reason: IdempotenceReason,
    },
    /// CONFIG SET set a setting.
    Setting {
        /// The setting's name.
        name: Bytes,
        /// Its value before.
        before: u64,
        /// Its value now.
        after: u64,
    },
    /// A connection's state changed.
    Client {
        /// The client.
        client: Bytes,
        /// How it changed.
        reason: ClientReason,
    },
    /// The clock moved. One advance reports a move up to each timer that fires, then the rest of the way.
    Clock {
        /// The time at which this move began.
        before: u64,
        /// The time at which it ended.
        after: u64,
    },
    /// A command looked at a stream and found `count` things.
    Inspected {
        /// The key.
        key: Bytes,
        /// The consumer group, if the command looked at one.
        group: Option<Bytes>,
        /// How many it found.
        count: u64,
        /// What it looked at.
        reason: Inspection,
    },
    /// Something that a reader may have expected did not happen.
    Unchanged {
        /// The key.
        key: Bytes,
        /// The consumer group, if it concerns one.
        group: Option<Bytes>,
        /// The ID, if it concerns one.
        id: Option<Id>,
        /// Why it did not happen.
        reason: Why,
    },
    /// The reply is an error.
    Rejected {
        /// The kind of mistake.
        reason: Fault,
    },
}

/// A stream's settings and counters for idempotent producers, as XINFO STREAM shows them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct IdempotenceCounts {
    /// For how many seconds a message is remembered.
    pub duration: u64,
    /// How many messages are remembered for each producer.
    pub max_size: u64,
    /// The producers that are remembered.
    pub producers: u64,
    /// The messages that are remembered.
    pub messages: u64,
    /// The messages that have ever been remembered.
    pub added: u64,
    /// The repeats that have been recognised.
    pub duplicates: u64,
}

/// Why a stream's [`IdempotenceCounts`] changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum IdempotenceReason {
    /// XADD or XIDMPRECORD gave it a message to remember.
    Remembered,
    /// XADD repeated a message.
    Duplicate,
    /// XCFGSET changed a setting, which forgets every message.
    Configured,
    /// Messages grew too old.
    Expired,
}

/// One row of a Pending Entries List.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "PendingRecord"))]
#[serde(rename_all = "camelCase")]
pub struct Record {
    /// Absent once XNACK has released the entry.
    pub owner: Option<Bytes>,
    /// When it was last delivered; 0 once it is released.
    pub delivered_at: u64,
    /// How many times it has been delivered.
    pub deliveries: u64,
}

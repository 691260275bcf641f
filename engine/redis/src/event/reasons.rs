//! The reasons that events give for a change.

use serde::Serialize;

use crate::{Bytes, Id};

/// Why an entry came or went.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum EntryReason {
    /// By XADD.
    Added,
    /// By XDEL, XDELEX or XACKDEL.
    Deleted,
    /// By XTRIM, or by XADD with MAXLEN or MINID.
    Trimmed,
}

/// Why a pending record came, changed or went.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum PendingReason {
    /// By `>`. An earlier record, if any, is overwritten.
    Delivered,
    /// By a history read.
    Reread,
    /// By XCLAIM, XAUTOCLAIM or XREADGROUP CLAIM. FORCE made the record if `before` is absent.
    Claimed,
    /// By XCLAIM or XAUTOCLAIM with JUSTID.
    ClaimedJustId,
    /// By XNACK SILENT. In every mode, FORCE made the record if `before` is absent.
    Silent,
    /// By XNACK FAIL.
    Fail,
    /// By XNACK FATAL.
    Fatal,
    /// By XNACK with RETRYCOUNT, which overrides the mode.
    RetryCount,
    /// By XACK or XACKDEL.
    Acknowledged,
    /// The entry left the stream and the record stayed as it was. It follows the `Entry` event.
    Dangled,
    /// A dangling record has data again, because an entry was added with its ID.
    Restored,
    /// DELREF removed a record that was never acknowledged.
    DroppedByDelref,
    /// XGROUP DELCONSUMER removed it with its owner.
    DroppedWithConsumer,
    /// XCLAIM or XAUTOCLAIM found it dangling and removed it.
    DroppedByClaim,
}

/// What happened to a group.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum GroupReason {
    /// `count` entries are at or before the starting ID, so the group will never get them.
    Created,
    /// `count` pending records went with it; they get no events of their own.
    Destroyed,
    /// `>` delivered `count` entries. It follows their events.
    Read,
    /// XGROUP SETID or XCLAIM LASTID jumped over `count` entries, forwards or backwards.
    Moved,
}

/// What happened to a consumer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum ConsumerReason {
    /// By XGROUP CREATECONSUMER, a read or a claim.
    Created,
    /// By XGROUP DELCONSUMER.
    Deleted,
}

/// What happened to a key.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum KeyReason {
    /// An empty stream was created.
    StreamCreated,
    /// A string was stored. One that was there keeps its expiry, unless another event says otherwise.
    StringSet {
        /// The string.
        value: Bytes,
    },
    /// Deleted, flushed, overwritten or expired. What it held gets no events of its own.
    Removed {
        /// How many entries it held.
        entries: u64,
        /// How many groups it had.
        groups: u64,
        /// How many pending records there were.
        pending: u64,
        /// Its time ran out.
        expired: bool,
    },
    /// It follows the removal of any key that was called `to`.
    Renamed {
        /// The new name.
        to: Bytes,
    },
    /// The time at which the key expires was set, changed or removed.
    Expiry {
        /// The earlier expiry time, if it had one.
        before: Option<u64>,
        /// Its expiry time now, if it has one.
        after: Option<u64>,
    },
    /// By XSETID.
    LastId {
        /// The stream's last ID before.
        before: Id,
        /// Its last ID now.
        after: Id,
        /// XINFO's `entries-added` afterwards.
        entries_added: u64,
        /// XINFO's `max-deleted-entry-id` afterwards.
        max_deleted_id: Id,
    },
}

/// What happened to a connection.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum ClientReason {
    /// Its read has nothing to return yet, so it waits.
    Blocked {
        /// When the wait times out, if ever.
        until: Option<u64>,
    },
    /// Its read was answered. It comes before the events of that read.
    Woken,
    /// Its wait ran out, and it gets nil.
    TimedOut,
    /// The client is waiting, so its next command is held until the wait ends.
    Held,
    /// By MULTI.
    TransactionOpened,
    /// Its command waits for EXEC.
    Queued,
    /// It comes before the events of the commands.
    TransactionRun {
        /// How many commands were queued.
        commands: u64,
    },
    /// By DISCARD.
    TransactionDiscarded {
        /// How many commands were queued.
        commands: u64,
    },
    /// HELLO chose the protocol.
    Protocol {
        /// 2 or 3.
        version: u8,
    },
    /// CLIENT SETNAME or HELLO named the connection.
    Named {
        /// Absent if the name was removed.
        name: Option<Bytes>,
    },
    /// The connection ended, by QUIT or otherwise.
    Disconnected,
}

/// What a command looked at, which says what its count is of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Inspection {
    /// XLEN or XINFO STREAM: the entries held.
    Length,
    /// XRANGE, XREVRANGE or XREAD: the entries returned.
    Entries,
    /// The short XPENDING: all pending records.
    PendingSummary,
    /// The long XPENDING: the records returned.
    PendingList,
    /// XINFO GROUPS: the groups.
    Groups,
    /// XINFO CONSUMERS: the consumers.
    Consumers,
}

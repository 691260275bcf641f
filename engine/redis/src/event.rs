//! What commands report: each change with its before, after and reason, and each reason that
//! nothing changed. Everything above this crate reads these and works out no Redis rule again.

use serde::Serialize;

use crate::{Bytes, Id};

/// The delivery count that `XNACK FATAL` sets, and at which counting stops.
pub const MAX_DELIVERIES: u64 = i64::MAX as u64;

/// Times are Unix milliseconds and durations are milliseconds.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Event {
    /// An entry came into the stream or left it.
    Entry {
        key: Bytes,
        id: Id,
        reason: EntryReason,
    },
    /// A group's pending record came, changed or went. `dangling`: the entry is gone by now.
    Pending {
        key: Bytes,
        group: Bytes,
        id: Id,
        before: Option<Record>,
        after: Option<Record>,
        dangling: bool,
        reason: PendingReason,
    },
    /// NOACK delivered an entry and made no record.
    NoAck {
        key: Bytes,
        group: Bytes,
        id: Id,
        consumer: Bytes,
    },
    /// A group's last delivered ID moved, or the group came (`before` is absent) or went
    /// (`after` is absent). `count` depends on the reason.
    Group {
        key: Bytes,
        group: Bytes,
        before: Option<Id>,
        after: Option<Id>,
        count: u64,
        reason: GroupReason,
    },
    Consumer {
        key: Bytes,
        group: Bytes,
        consumer: Bytes,
        reason: ConsumerReason,
    },
    Key {
        key: Bytes,
        reason: KeyReason,
    },
    Client {
        client: Bytes,
        reason: ClientReason,
    },
    /// One advance reports a move up to each timer that fires, then the rest of the way.
    Clock {
        before: u64,
        after: u64,
    },
    /// A command looked at a stream and found `count` things.
    Inspected {
        key: Bytes,
        group: Option<Bytes>,
        count: u64,
        reason: Inspection,
    },
    /// Something that a reader may have expected did not happen.
    Unchanged {
        key: Bytes,
        group: Option<Bytes>,
        id: Option<Id>,
        reason: Why,
    },
    /// The reply is an error.
    Rejected {
        reason: Fault,
    },
}

/// One row of a Pending Entries List.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "PendingRecord"))]
#[serde(rename_all = "camelCase")]
pub struct Record {
    /// Absent once XNACK has released the entry.
    pub owner: Option<Bytes>,
    pub delivered_at: u64,
    pub deliveries: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum EntryReason {
    Added,
    /// By XDEL, XDELEX or XACKDEL.
    Deleted,
    Trimmed,
}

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
    /// By XNACK. FORCE made the record if `before` is absent.
    Silent,
    Fail,
    Fatal,
    /// By XNACK with RETRYCOUNT, which overrides the mode.
    RetryCount,
    Acknowledged,
    /// The entry left the stream and the record stayed as it was. It follows the `Entry` event.
    Dangled,
    /// DELREF removed a record that was never acknowledged.
    DroppedByDelref,
    /// XGROUP DELCONSUMER removed it with its owner.
    DroppedWithConsumer,
    /// XCLAIM or XAUTOCLAIM found it dangling and removed it.
    DroppedByClaim,
}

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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum ConsumerReason {
    Created,
    Deleted,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum KeyReason {
    StreamCreated,
    StringSet,
    /// Deleted, flushed, overwritten or expired. What it held gets no events of its own.
    Removed {
        entries: u64,
        groups: u64,
        pending: u64,
        expired: bool,
    },
    /// It follows the removal of any key that was called `to`.
    Renamed {
        to: Bytes,
    },
    Expiry {
        before: Option<u64>,
        after: Option<u64>,
    },
    /// By XSETID.
    LastId {
        before: Id,
        after: Id,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum ClientReason {
    Blocked {
        until: Option<u64>,
    },
    /// Its read was answered. It comes before the events of that read.
    Woken,
    TimedOut,
    /// The client is waiting, so its next command is held until the wait ends.
    Held,
    TransactionOpened,
    Queued,
    /// It comes before the events of the commands.
    TransactionRun {
        commands: u64,
    },
    TransactionDiscarded {
        commands: u64,
    },
    Protocol {
        version: u8,
    },
    Disconnected,
}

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
    Groups,
    Consumers,
}

/// Why nothing, or less than expected, happened. The event's `group` and `id` say to what.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Why {
    /// The key is missing, and the command says so only with 0, -1, nil or an empty list.
    NoKey,
    /// Likewise for the group.
    NoGroup,
    NoConsumer {
        consumer: Bytes,
    },
    ConsumerExists {
        consumer: Bytes,
    },
    /// SET NX found the key.
    KeyExists,
    /// NOMKSTREAM found no key.
    NotCreated,
    /// IDMP or IDMPAUTO recognised a repeat of `id`.
    Duplicate,
    /// `id` is not in the stream (nor in the group's PEL, if a group is named).
    NoEntry,
    /// `id` is in the stream and not in the group's PEL.
    NotPending,
    NotIdle {
        idle: u64,
        needed: u64,
    },
    /// XAUTOCLAIM had no record to inspect.
    NothingToClaim,
    /// XAUTOCLAIM stopped early, and `id` is the next record to inspect.
    ScanUnfinished,
    /// ACKED spared `id`, since `group` has it pending. One event for each such group.
    HeldPending,
    /// ACKED spared `id`, since `group` has not reached it. One event for each such group.
    HeldUnread,
    /// `>` or XREAD found nothing after `id`. `pending` owned records were not offered again.
    NothingNew {
        pending: u64,
    },
    /// A `>` without CLAIM left `count` released entries where they were.
    ReleasedPassedOver {
        count: u64,
    },
    /// A history read found nothing after `id` that the consumer owns.
    NoHistory {
        consumer: Bytes,
    },
    /// A history read returned the dangling `id` with nil for its fields.
    DanglingReread,
    /// XREADGROUP CLAIM passed over the dangling `id`.
    DanglingSkipped,
    NoAckIgnoredOnHistory,
    /// Claimed entries stay pending in spite of NOACK.
    NoAckIgnoredOnClaim,
    BlockIgnoredOnHistory,
    BlockIgnoredInTransaction,
    /// A history ID, for this stream or one before it, turned CLAIM off.
    ClaimIgnoredOnHistory,
    /// XREAD with `$` left out the `count` entries that were already there.
    BacklogSkipped {
        count: u64,
    },
    /// The stream was within the threshold already.
    NothingToTrim,
    /// `~` left entries past the threshold, since their node of `size` entries must go whole.
    WholeNodesOnly {
        size: u64,
    },
    /// The next node of `size` entries would have taken the trim past `limit`.
    TrimLimit {
        limit: u64,
        size: u64,
    },
    /// An ACKED trim stopped at the end of a node, short of the threshold.
    TrimStoppedAtNode,
    /// Lag is nil, since the deleted `id` lies at or ahead of the group's last delivered ID.
    LagAfterDeletion,
    /// Lag is nil, since the group was put at `id` without a count of the entries before it.
    LagUncounted,
}

/// The kind of an error reply, as far as it helps to explain it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Fault {
    UnknownCommand {
        name: Bytes,
    },
    /// The wrong number of arguments, or an unknown subcommand, option or mode.
    Syntax,
    /// Not a number, or out of range.
    Number,
    /// The count after IDS is not the number of IDs.
    IdCount,
    InvalidId {
        word: Bytes,
    },
    /// `>`, `$` or `+` in the wrong kind of read.
    MisplacedId {
        word: Bytes,
    },
    IdTooSmall {
        key: Bytes,
        last: Id,
    },
    WrongType {
        key: Bytes,
    },
    NoKey {
        key: Bytes,
    },
    /// The key or the group is missing.
    NoGroup {
        key: Bytes,
        group: Bytes,
    },
    GroupExists {
        key: Bytes,
        group: Bytes,
    },
    /// EXEC after a command that could not be queued.
    TransactionAborted,
    Other,
}

//! The reasons that events give when nothing changed.

use serde::Serialize;

use crate::{Bytes, Id};

/// Why nothing, or less than expected, happened. The event's `group` and `id` say to what.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Why {
    /// The key is missing, and the command says so only with 0, -1, nil or an empty list.
    NoKey,
    /// Likewise for the group.
    NoGroup,
    /// The group has no such consumer.
    NoConsumer {
        /// The consumer.
        consumer: Bytes,
    },
    /// XGROUP CREATECONSUMER found the consumer.
    ConsumerExists {
        /// The consumer.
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
    /// `id` has not been idle long enough to be claimed.
    NotIdle {
        /// How long the entry has been idle.
        idle: u64,
        /// The idle time that the claim asked for.
        needed: u64,
    },
    /// XAUTOCLAIM had no record to inspect.
    NothingToClaim,
    /// XAUTOCLAIM stopped early, and `id` is the next record to inspect.
    ScanUnfinished,
    /// ACKED spared `id`, since `group` has it pending. One event for each such group;
    /// a trim names at most four groups for an entry.
    HeldPending {
        /// `id` is not in the stream, though the reply says that it is kept.
        absent: bool,
    },
    /// ACKED spared `id`, since `group` has not reached it. One event for each such group;
    /// a trim names at most four groups for an entry.
    HeldUnread {
        /// `id` is not in the stream, though the reply says that it is kept.
        absent: bool,
    },
    /// `>` or XREAD found nothing after `id`. `pending` owned records were not offered again.
    NothingNew {
        /// How many pending records there were.
        pending: u64,
    },
    /// A `>` without CLAIM left `count` released entries where they were.
    ReleasedPassedOver {
        /// The released entries in the group.
        count: u64,
    },
    /// A history read found nothing after `id` that the consumer owns.
    NoHistory {
        /// The consumer.
        consumer: Bytes,
    },
    /// A history read returned the dangling `id` with nil for its fields.
    DanglingReread,
    /// XREADGROUP CLAIM passed over the dangling `id`. Only the first three get an event.
    DanglingSkipped,
    /// NOACK does nothing in a history read.
    NoAckIgnoredOnHistory,
    /// Claimed entries stay pending in spite of NOACK.
    NoAckIgnoredOnClaim,
    /// A history read never waits.
    BlockIgnoredOnHistory,
    /// A read in a transaction never waits.
    BlockIgnoredInTransaction,
    /// A history ID, for this stream or one before it, turned CLAIM off.
    ClaimIgnoredOnHistory,
    /// XREAD with `$` left out the `count` entries that were already there.
    BacklogSkipped {
        /// The entries in the stream.
        count: u64,
    },
    /// A range's start lies after its end.
    StartAfterEnd,
    /// The stream was within the threshold already.
    NothingToTrim,
    /// `~` left entries past the threshold, since their node of `size` entries must go whole.
    WholeNodesOnly {
        /// The entries in the node.
        size: u64,
    },
    /// The next node of `size` entries would have taken the trim past `limit`.
    TrimLimit {
        /// The trim's LIMIT.
        limit: u64,
        /// The entries in the node.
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
    /// The server has no such command.
    UnknownCommand {
        /// The name that was sent.
        name: Bytes,
    },
    /// The wrong number of arguments, or an unknown subcommand, option or mode.
    Syntax,
    /// Not a number, or out of range.
    Number,
    /// The count after IDS is not the number of IDs.
    IdCount,
    /// An argument is not an ID that fits its place.
    InvalidId {
        /// The argument that was sent.
        word: Bytes,
    },
    /// `>`, `$` or `+` in the wrong kind of read.
    MisplacedId {
        /// The argument that was sent.
        word: Bytes,
    },
    /// XADD's ID is not above the stream's last.
    IdTooSmall {
        /// The key.
        key: Bytes,
        /// The stream's last ID.
        last: Id,
    },
    /// The key holds another type of value.
    WrongType {
        /// The key.
        key: Bytes,
    },
    /// The command needs the key to exist.
    NoKey {
        /// The key.
        key: Bytes,
    },
    /// The key or the group is missing.
    NoGroup {
        /// The key.
        key: Bytes,
        /// The consumer group.
        group: Bytes,
    },
    /// XGROUP CREATE found the group.
    GroupExists {
        /// The key.
        key: Bytes,
        /// The consumer group.
        group: Bytes,
    },
    /// EXEC after a command that could not be queued.
    TransactionAborted,
    /// SELECT asked for a database other than 0.
    OtherDatabase,
    /// Any other error.
    Other,
}

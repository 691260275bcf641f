//! The typed facts that sentences state. Tests check each one against the server's state.

use pelscope_redis::{Bytes, Capability, Id};

use crate::history::GapKind;
use crate::telling::Ids;

/// One statement about a step.
#[derive(Clone, Debug, PartialEq)]
pub struct Fact {
    /// Which sentence states it.
    pub kind: Kind,
    /// The key that it is about, if any.
    pub key: Bytes,
    /// The groups that it is about. It holds for each of them with all of `ids`.
    pub groups: Vec<Bytes>,
    /// The entries that it is about.
    pub ids: Ids,
    /// The consumers that held those entries before.
    pub owners: Vec<Bytes>,
    /// The consumer that got them or acted, or the clients that it is about.
    pub actors: Vec<Bytes>,
    /// The entries' least and greatest delivery count before.
    pub before: Option<(u64, u64)>,
    /// The same, afterwards.
    pub after: Option<(u64, u64)>,
    /// The values that only this kind has.
    pub detail: Detail,
}

/// The values of a [`Fact`] that are particular to its kind.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Detail {
    /// It has none.
    #[default]
    None,
    /// How many entries, groups, consumers or commands.
    Number(u64),
    /// An ID that is not one of the fact's entries, such as a bound.
    Id(Id),
    /// A length of time, in milliseconds.
    Duration(u64),
    /// A key's new name, a setting, or a word that was typed.
    Name(Bytes),
    /// A mistyped command, and the one that was probably meant.
    Typo {
        /// What was typed.
        typed: Bytes,
        /// The nearest command.
        nearest: &'static str,
    },
    /// The groups that the stream does have.
    Groups(Vec<Bytes>),
    /// Where a group's last delivered ID was put.
    Cursor {
        /// The new last delivered ID.
        id: Id,
        /// How many entries it passed on the way.
        passed: u64,
    },
    /// What a removed stream held.
    Contents {
        /// Its entries.
        entries: u64,
        /// Its groups.
        groups: u64,
        /// Its groups' pending records.
        pending: u64,
    },
    /// Why a claim came too early, in milliseconds.
    Idle {
        /// How long the first entry has been idle.
        idle: u64,
        /// What the claim asked for.
        needed: u64,
    },
    /// Why a trim stopped.
    TrimLimit {
        /// Its LIMIT.
        limit: u64,
        /// The entries in the next storage node.
        size: u64,
    },
    /// A command or option that this server lacks.
    Lacking {
        /// Its name.
        name: &'static str,
        /// What the server would need.
        capability: Capability,
    },
    /// What a load did not know.
    Gap(GapKind),
}

/// How much a fact matters, and in what tone it is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rank {
    /// What the step did.
    Main,
    /// Something was held back, as the command intends.
    Safeguard,
    /// Something did not happen, or is at risk.
    Warning,
    /// Work or data was lost.
    Loss,
    /// It is said only if there is room.
    Aside,
}

/// Each row is a kind, the key of its sentence in catalogue/*/explain.txt, and its rank.
macro_rules! kinds {
    ($($name:ident $key:literal $rank:ident,)*) => {
        /// The kinds of [`Fact`]. Each has one sentence in the catalogue.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Kind {
            $(#[doc = concat!("The sentence `", $key, "`.")] $name,)*
        }

        impl Kind {
            /// Every kind.
            pub const ALL: &[Self] = &[$(Self::$name,)*];

            /// The key of its sentence.
            pub fn key(self) -> &'static str {
                match self { $(Self::$name => $key,)* }
            }

            /// How much it matters.
            pub fn rank(self) -> Rank {
                match self { $(Self::$name => Rank::$rank,)* }
            }
        }
    };
}

kinds! {
    Added "entry.added" Main,
    AddedForGroups "entry.added-unread" Main,
    AddedBehindCursor "entry.added-behind" Warning,
    Deleted "entry.deleted" Main,
    Trimmed "entry.trimmed" Main,
    Restored "entry.restored" Main,

    Delivered "read.delivered" Main,
    DeliveredAsNew "read.overwritten" Warning,
    Reread "read.again" Main,
    ReadWithNoAck "read.noack" Main,
    ReadWithNoAckWhilePending "read.noack-pending" Main,
    ReadPastRemoved "read.jumped" Warning,

    ClaimedFromOwner "claim.taken" Main,
    ClaimedAgain "claim.again" Main,
ClaimedReleased "claim.released" Main,
    ClaimedFatal "claim.fatal" Main,
    ClaimedJustId "claim.justid" Main,
    ClaimedByForce "claim.forced" Main,

    ReleasedSilent "nack.silent" Main,
    ReleasedSilentAtZero "nack.silent-zero" Main,
    ReleasedFail "nack.fail" Main,
    ReleasedFatal "nack.fatal" Main,
    ReleasedFatalDangling "nack.fatal-dangling" Main,
    ReleasedWithRetryCount "nack.retrycount" Main,
    ReleasedAgain "nack.again" Main,
    ReleasedByForce "nack.forced" Main,

    Acknowledged "ack.kept" Main,
    AcknowledgedAndDeleted "ack.deleted" Main,
    AcknowledgedDangling "ack.dangling" Main,
    AcknowledgedAfterClaim "ack.after-claim" Aside,
    AcknowledgedLate "ack.late" Warning,

    LeftDangling "lost.dangling" Loss,
    DroppedByDelref "lost.delref" Loss,
    RemovedUnread "lost.unread" Loss,
    DroppedWithConsumer "lost.consumer" Loss,
    DroppedByClaim "lost.claim" Loss,

    GroupCreated "group.created" Main,
    GroupCreatedSkipping "group.created-skipping" Warning,
    GroupDestroyed "group.destroyed" Main,
    GroupDestroyedWithPending "group.destroyed-pending" Loss,
    CursorMoved "group.moved" Main,
    CursorMovedBack "group.moved-back" Main,
    CursorMovedOn "group.moved-on" Warning,
    ConsumerCreated "consumer.created" Aside,
    ConsumerDeleted "consumer.deleted" Main,

    StreamCreated "key.created" Aside,
    StringSet "key.set" Main,
    KeyRemoved "key.removed" Main,
    KeyExpired "key.expired" Main,
    KeyRemovedWithGroups "key.removed-groups" Loss,
    KeyExpiredWithGroups "key.expired-groups" Loss,
    KeyRenamed "key.renamed" Main,
    KeyPersists "key.persists" Aside,
    KeyExpires "key.expires" Main,
    LastIdSet "key.last-id" Main,
    SettingSet "key.setting" Main,
    MessageRemembered "idmp.remembered" Aside,
    IdempotenceConfigured "idmp.configured" Main,
    MessagesForgotten "idmp.expired" Main,

    Blocked "client.blocked" Main,
    BlockedUntil "client.blocked-until" Main,
    Woken "client.woken" Main,
    TimedOut "client.timed-out" Main,
    Held "client.held" Warning,
    TransactionOpened "client.multi" Main,
    Queued "client.queued" Main,
    TransactionRun "client.exec" Aside,
    TransactionDiscarded "client.discarded" Main,
    ProtocolSet "client.protocol" Main,
    ClientNamed "client.named" Aside,
    Disconnected "client.disconnected" Main,
    ClockMoved "clock.moved" Aside,
    ClockMovedWhilePending "clock.idle" Aside,

    Length "look.length" Main,
    EntriesReturned "look.entries" Main,
    PendingSummary "look.pending-summary" Main,
    PendingDangling "look.pending-dangling" Warning,
    PendingList "look.pending-list" Main,
    GroupList "look.groups" Main,
    ConsumerList "look.consumers" Main,
    ConsumerListWithoutActiveTime "look.consumers-idle" Main,

    NothingNew "why.nothing-new" Main,
    NothingToTrim "why.nothing-to-trim" Main,
    NeverResent "why.never-resent" Warning,
    KeyTakenAsEmpty "why.no-key" Warning,
    GroupTakenAsEmpty "why.no-group" Warning,
    NoConsumer "why.no-consumer" Warning,
    ConsumerExists "why.consumer-exists" Warning,
    KeyExists "why.key-exists" Warning,
    NotCreated "why.not-created" Warning,
    Duplicate "why.duplicate" Safeguard,
    EntryGone "why.entry-gone" Warning,
    NoEntry "why.no-entry" Warning,
    NotInStream "why.not-in-stream" Warning,
    NotPending "why.not-pending" Warning,
    NotPendingUnread "why.not-pending-unread" Warning,
    NotPendingAcknowledged "why.not-pending-acknowledged" Warning,
    NotPendingNoAck "why.not-pending-noack" Warning,
    NotPendingDropped "why.not-pending-dropped" Warning,
    NotPendingSkipped "why.not-pending-skipped" Warning,
    NotIdle "why.not-idle" Warning,
    NothingToClaim "why.nothing-to-claim" Warning,
    ScanUnfinished "why.scan-unfinished" Warning,
    KeptForPending "why.held-pending" Safeguard,
    KeptForUnread "why.held-unread" Safeguard,
    KeptThoughAbsent "why.held-absent" Warning,
    ReleasedPassedOver "why.released-passed" Warning,
    NoHistory "why.no-history" Warning,
    BoundLeftOut "why.bound-left-out" Aside,
DanglingReread "why.dangling-reread" Warning,
    DanglingSkipped "why.dangling-skipped" Warning,
    NoAckIgnoredOnHistory "why.noack-history" Warning,
    NoAckIgnoredOnClaim "why.noack-claim" Warning,
    BlockIgnoredOnHistory "why.block-history" Warning,
    BlockIgnoredInTransaction "why.block-multi" Warning,
    ClaimIgnoredOnHistory "why.claim-history" Warning,
    BacklogSkipped "why.backlog" Warning,
    StartAfterEnd "why.start-after-end" Warning,
    WholeNodesOnly "why.whole-nodes" Warning,
    TrimLimit "why.trim-limit" Warning,
    TrimStoppedAtNode "why.trim-node" Warning,
    LagAfterDeletion "why.lag-deletion" Warning,
    LagUncounted "why.lag-uncounted" Warning,
    NotLoaded "why.not-loaded" Warning,

    Typo "fault.typo" Warning,
    UnknownCommand "fault.unknown" Warning,
    NotOnThisServer "fault.lacking" Warning,
    BadSyntax "fault.syntax" Warning,
    BadNumber "fault.number" Warning,
    BadIdCount "fault.id-count" Warning,
    InvalidId "fault.invalid-id" Warning,
    ZeroId "fault.zero-id" Warning,
MisplacedId "fault.misplaced-id" Warning,
    IdTooSmall "fault.id-too-small" Warning,
    WrongType "fault.wrong-type" Warning,
    NoKey "fault.no-key" Warning,
    NoGroup "fault.no-group" Warning,
    NoKeyOrGroup "fault.no-key-or-group" Warning,
    GroupExists "fault.group-exists" Warning,
    TransactionAborted "fault.aborted" Warning,
    TransactionWillAbort "fault.will-abort" Warning,
    OtherDatabase "fault.database" Warning,
    OtherError "fault.other" Warning,
}

impl Fact {
    pub(super) fn new(kind: Kind, key: &Bytes, group: Option<&Bytes>, detail: Detail) -> Self {
        Self {
            kind,
            key: key.clone(),
            groups: group.into_iter().cloned().collect(),
            ids: Ids::default(),
            owners: Vec::new(),
            actors: Vec::new(),
            before: None,
            after: None,
            detail,
        }
    }

    /// The first group, or an empty name.
    pub(super) fn group(&self) -> &[u8] {
        self.groups.first().map_or(&[], |group| group)
    }
}

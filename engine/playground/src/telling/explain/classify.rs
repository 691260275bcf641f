//! Which fact an event states.

use pelscope_redis::event::{
    ClientReason, ConsumerReason, EntryReason, Fault, GroupReason, IdempotenceReason, Inspection,
    KeyReason, MAX_DELIVERIES, PendingReason, Record, Why,
};
use pelscope_redis::{Bytes, Capability, Event, Id};

use super::fact::{Detail, Kind};
use super::gather::{NAMED, Reading};
use super::substitutes;
use crate::base::spelling::nearest_command;
use crate::history::ledger::Standing;
use crate::history::script::Action;

type Class = (Kind, Detail);

impl Reading<'_> {
    /// The fact that the event at `index` states, at the time `now`. It is absent where another
    /// event's sentence covers this one.
    pub fn classify(&self, index: usize, now: u64) -> Option<Class> {
        let events = self.step.events();
        let plain = |kind| (kind, Detail::None);
        Some(match &events[index] {
            Event::Entry { reason: EntryReason::Added, .. } => plain(Kind::Added),
            Event::Entry { .. } if is_acknowledged_and_deleted(events, index.wrapping_sub(1)) => {
                return None;
            }
            Event::Entry { reason: EntryReason::Deleted, .. } => plain(Kind::Deleted),
            Event::Entry { reason: EntryReason::Trimmed, .. } => plain(Kind::Trimmed),
            Event::Pending { .. } if is_acknowledged_and_deleted(events, index) => {
                plain(Kind::AcknowledgedAndDeleted)
            }
            Event::Pending { before, after, dangling, reason, .. } => {
                plain(record(*reason, before.as_ref(), after.as_ref(), *dangling))
            }
            Event::NoAck { key, group, id, .. } => {
                let stays_pending =
                    self.step.world.standing(key, group, *id).is_some_and(Standing::is_in_pel);
                plain(if stays_pending {
                    Kind::ReadWithNoAckWhilePending
                } else {
                    Kind::ReadWithNoAck
                })
            }
            Event::Group { before, after, count, reason, .. } => {
                group(*reason, *before, *after, *count)?
            }
            Event::Consumer { reason: ConsumerReason::Created, .. } => plain(Kind::ConsumerCreated),
            Event::Consumer { reason: ConsumerReason::Deleted, .. } => plain(Kind::ConsumerDeleted),
            Event::Key { reason, .. } => key(reason, now),
            Event::Idempotence { before, after, reason, .. } => match reason {
                IdempotenceReason::Remembered if after.added > before.added => {
                    plain(Kind::MessageRemembered)
                }
                IdempotenceReason::Configured => plain(Kind::IdempotenceConfigured),
                IdempotenceReason::Expired if after.messages < before.messages => {
                    plain(Kind::MessagesForgotten)
                }
                _ => return None,
            },
            Event::Setting { name, .. } => (Kind::SettingSet, Detail::Name(name.clone())),
            Event::Client { reason, .. } => client(reason, now)?,
            Event::Clock { .. } => {
                let Action::Advance(ms) = self.step.action else { return None };
                let kind = if self.has_owned_entries() {
                    Kind::ClockMovedWhilePending
                } else {
                    Kind::ClockMoved
                };
                (kind, Detail::Duration(ms))
            }
            Event::Inspected { reason, count, .. } => {
                (self.inspection(*reason), Detail::Number(*count))
            }
            Event::Unchanged { key, group, id, reason } => {
                self.unchanged(key, group.as_ref(), id.unwrap_or_default(), reason)?
            }
            Event::Rejected { reason } => self.fault(reason),
        })
    }

    fn has_owned_entries(&self) -> bool {
        let stream = self.step.world.ledger.focus().and_then(|key| self.step.server().stream(key));
        let mut groups = stream.into_iter().flat_map(|stream| stream.groups().iter());
        groups.any(|(_, group)| group.pending().len() > group.released())
    }

    fn inspection(&self, what: Inspection) -> Kind {
        match what {
            Inspection::Length => Kind::Length,
            Inspection::Entries => Kind::EntriesReturned,
            Inspection::PendingSummary => Kind::PendingSummary,
            Inspection::PendingList => Kind::PendingList,
            Inspection::Groups => Kind::GroupList,
            Inspection::Consumers if self.step.server().release().has(Capability::ActiveTime) => {
                Kind::ConsumerList
            }
            Inspection::Consumers => Kind::ConsumerListWithoutActiveTime,
        }
    }

    fn unchanged(&self, key: &Bytes, group: Option<&Bytes>, id: Id, why: &Why) -> Option<Class> {
        let number = |kind, count: &u64| Some((kind, Detail::Number(*count)));
        let kind = match why {
            Why::NothingNew { .. } if self.step.outcome.blocked => return None,
            Why::NothingNew { pending: 0 } => Kind::NothingNew,
            Why::NothingNew { pending } => return number(Kind::NeverResent, pending),
            Why::ReleasedPassedOver { count } => return number(Kind::ReleasedPassedOver, count),
            Why::BacklogSkipped { count } => return number(Kind::BacklogSkipped, count),
            Why::WholeNodesOnly { size } => return number(Kind::WholeNodesOnly, size),
            Why::NoGroup if self.has_one_command => {
                return Some((Kind::GroupTakenAsEmpty, self.groups_of(key)));
            }
            Why::NoGroup => Kind::NoKeyOrGroup,
            Why::NoHistory { .. } => return Some((Kind::NoHistory, Detail::Id(id))),
            Why::NotIdle { idle, needed } => {
                return Some((Kind::NotIdle, Detail::Idle { idle: *idle, needed: *needed }));
            }
            Why::TrimLimit { limit, size } => {
                return Some((Kind::TrimLimit, Detail::TrimLimit { limit: *limit, size: *size }));
            }
            Why::NoEntry | Why::NotPending => {
                self.not_pending(key, group, id, *why == Why::NotPending)
            }
            Why::HeldPending { absent: true } | Why::HeldUnread { absent: true } => {
                Kind::KeptThoughAbsent
            }
            Why::HeldPending { .. } => Kind::KeptForPending,
            Why::HeldUnread { .. } => Kind::KeptForUnread,
            Why::NothingToTrim => Kind::NothingToTrim,
            Why::NoKey => Kind::KeyTakenAsEmpty,
            Why::NoConsumer { .. } => Kind::NoConsumer,
            Why::ConsumerExists { .. } => Kind::ConsumerExists,
            Why::KeyExists => Kind::KeyExists,
            Why::NotCreated => Kind::NotCreated,
            Why::Duplicate => Kind::Duplicate,
            Why::NothingToClaim => Kind::NothingToClaim,
            Why::ScanUnfinished => Kind::ScanUnfinished,
            Why::DanglingReread => Kind::DanglingReread,
            Why::DanglingSkipped => Kind::DanglingSkipped,
            Why::NoAckIgnoredOnHistory => Kind::NoAckIgnoredOnHistory,
            Why::NoAckIgnoredOnClaim => Kind::NoAckIgnoredOnClaim,
            Why::BlockIgnoredOnHistory => Kind::BlockIgnoredOnHistory,
            Why::BlockIgnoredInTransaction => Kind::BlockIgnoredInTransaction,
            Why::ClaimIgnoredOnHistory => Kind::ClaimIgnoredOnHistory,
            Why::StartAfterEnd => Kind::StartAfterEnd,
            Why::TrimStoppedAtNode => Kind::TrimStoppedAtNode,
            Why::LagAfterDeletion => Kind::LagAfterDeletion,
            Why::LagUncounted => Kind::LagUncounted,
        };
        Some((kind, Detail::None))
    }

    /// Why a command found no record or no entry.
    fn not_pending(&self, key: &Bytes, group: Option<&Bytes>, id: Id, is_stored: bool) -> Kind {
        let world = self.step.world;
        // The ledger shows the end of the step, which says little about the middle of a transaction.
        let standing =
            group.filter(|_| self.has_one_command).and_then(|group| world.standing(key, group, id));
        match standing {
            Some(Standing::Unread) => Kind::NotPendingUnread,
            Some(Standing::Acknowledged) => Kind::NotPendingAcknowledged,
            Some(Standing::NoAck) => Kind::NotPendingNoAck,
            Some(Standing::Dropped) => Kind::NotPendingDropped,
            Some(Standing::Skipped) if is_stored => Kind::NotPendingSkipped,
            _ if is_stored => Kind::NotPending,
            _ if !self.has_one_command => Kind::NotInStream,
            _ if world.ledger.stream(key).is_some_and(|stream| stream.rows.get(&id).is_some()) => {
                Kind::EntryGone
            }
            // A loaded stream had entries of which the ledger knows nothing.
            _ if self.step.setup.loaded.is_some() => Kind::NotInStream,
            _ => Kind::NoEntry,
        }
    }

    fn fault(&self, fault: &Fault) -> Class {
        let (step, release) = (self.step, self.step.server().release());
        if let Some((name, capability)) =
            substitutes::lacking(&step.words(), release).filter(|_| step.failed())
        {
            return (Kind::NotOnThisServer, Detail::Lacking { name, capability });
        }
        let kind = match fault {
            Fault::UnknownCommand { name } => {
                return match nearest_command(name, release) {
                    Some(nearest) => {
                        (Kind::Typo, Detail::Typo { typed: name.clone(), nearest: nearest.name })
                    }
                    None => (Kind::UnknownCommand, Detail::Name(name.clone())),
                };
            }
            Fault::InvalidId { word } if **word == *b"0-0" => Kind::ZeroId,
            Fault::InvalidId { word } => return (Kind::InvalidId, Detail::Name(word.clone())),
            Fault::MisplacedId { word } => return (Kind::MisplacedId, Detail::Name(word.clone())),
            Fault::IdTooSmall { last, .. } => return (Kind::IdTooSmall, Detail::Id(*last)),
            Fault::NoGroup { .. } if !step.failed() => Kind::NoKeyOrGroup,
            Fault::NoGroup { key, .. } if step.server().stream(key).is_some() => {
                return (Kind::NoGroup, self.groups_of(key));
            }
            Fault::NoKey { .. } | Fault::NoGroup { .. } => Kind::NoKey,
            Fault::Syntax if step.failed() && step.command().is_some() => Kind::BadSyntax,
            Fault::Syntax | Fault::Other => Kind::OtherError,
            Fault::Number => Kind::BadNumber,
            Fault::IdCount => Kind::BadIdCount,
            Fault::WrongType { .. } => Kind::WrongType,
            Fault::GroupExists { .. } => Kind::GroupExists,
            Fault::TransactionAborted => Kind::TransactionAborted,
            Fault::OtherDatabase => Kind::OtherDatabase,
        };
        (kind, Detail::None)
    }

    fn groups_of(&self, key: &[u8]) -> Detail {
        let groups =
            self.step.server().stream(key).into_iter().flat_map(|stream| stream.groups().iter());
        Detail::Groups(groups.take(NAMED + 1).map(|(name, _)| name.clone()).collect())
    }
}

/// XACKDEL's two events, which make one sentence.
fn is_acknowledged_and_deleted(events: &[Event], from: usize) -> bool {
    match events.get(from..) {
        Some(
            [
                Event::Pending { key, id, reason: PendingReason::Acknowledged, .. },
                Event::Entry { key: deleted_from, id: deleted, reason: EntryReason::Deleted },
                ..,
            ],
        ) => (key, id) == (deleted_from, deleted),
        _ => false,
    }
}

fn record(
    reason: PendingReason,
    before: Option<&Record>,
    after: Option<&Record>,
    dangling: bool,
) -> Kind {
    use PendingReason::*;
    let same_count =
        before.map(|record| record.deliveries) == after.map(|record| record.deliveries);
    match (reason, before) {
        (Delivered, None) => Kind::Delivered,
        (Delivered, Some(_)) => Kind::DeliveredAsNew,
        (Reread, _) => Kind::Reread,
        (Claimed | ClaimedJustId, None) => Kind::ClaimedByForce,
        (Claimed | ClaimedJustId, Some(Record { deliveries: MAX_DELIVERIES, .. }))
            if same_count =>
        {
            Kind::ClaimedFatal
        }
        (ClaimedJustId, _) if same_count => Kind::ClaimedJustId,
        (Claimed | ClaimedJustId, Some(Record { owner: None, .. })) => Kind::ClaimedReleased,
        (Claimed | ClaimedJustId, Some(Record { owner, .. }))
            if after.is_some_and(|record| record.owner == *owner) =>
        {
            Kind::ClaimedAgain
        }
        (Claimed | ClaimedJustId, _) => Kind::ClaimedFromOwner,
        (Silent | Fail | Fatal | RetryCount, None) => Kind::ReleasedByForce,
        (Silent, Some(Record { deliveries: 0, .. })) => Kind::ReleasedSilentAtZero,
        (Silent | Fail, Some(Record { owner: None, .. })) => Kind::ReleasedAgain,
        (Silent, _) => Kind::ReleasedSilent,
        (Fail, _) => Kind::ReleasedFail,
        (Fatal, _) if dangling => Kind::ReleasedFatalDangling,
        (Fatal, _) => Kind::ReleasedFatal,
        (RetryCount, _) => Kind::ReleasedWithRetryCount,
        (Acknowledged, _) if dangling => Kind::AcknowledgedDangling,
        (Acknowledged, _) => Kind::Acknowledged,
        (Dangled, _) => Kind::LeftDangling,
        (Restored, _) => Kind::Restored,
        (DroppedByDelref, _) => Kind::DroppedByDelref,
        (DroppedWithConsumer, _) => Kind::DroppedWithConsumer,
        (DroppedByClaim, _) => Kind::DroppedByClaim,
    }
}

fn group(reason: GroupReason, before: Option<Id>, after: Option<Id>, count: u64) -> Option<Class> {
    let kind = match (reason, count) {
        (GroupReason::Read, _) => return None,
        (GroupReason::Destroyed, 0) => return Some((Kind::GroupDestroyed, Detail::None)),
        (GroupReason::Destroyed, _) => {
            return Some((Kind::GroupDestroyedWithPending, Detail::Number(count)));
        }
        (GroupReason::Created, 0) => Kind::GroupCreated,
        (GroupReason::Created, _) => Kind::GroupCreatedSkipping,
        (GroupReason::Moved, 0) => Kind::CursorMoved,
        (GroupReason::Moved, _) if after < before => Kind::CursorMovedBack,
        (GroupReason::Moved, _) => Kind::CursorMovedOn,
    };
    Some((kind, Detail::Cursor { id: after?, passed: count }))
}

fn key(reason: &KeyReason, now: u64) -> Class {
    match *reason {
        KeyReason::StreamCreated => (Kind::StreamCreated, Detail::None),
        KeyReason::StringSet { .. } => (Kind::StringSet, Detail::None),
        KeyReason::Removed { groups: 0, expired: false, .. } => (Kind::KeyRemoved, Detail::None),
        KeyReason::Removed { groups: 0, .. } => (Kind::KeyExpired, Detail::None),
        KeyReason::Removed { entries, groups, pending, expired } => {
            let kind =
                if expired { Kind::KeyExpiredWithGroups } else { Kind::KeyRemovedWithGroups };
            (kind, Detail::Contents { entries, groups, pending })
        }
        KeyReason::Renamed { ref to } => (Kind::KeyRenamed, Detail::Name(to.clone())),
        KeyReason::Expiry { after: None, .. } => (Kind::KeyPersists, Detail::None),
        KeyReason::Expiry { after: Some(time), .. } => {
            (Kind::KeyExpires, Detail::Duration(time.saturating_sub(now)))
        }
        KeyReason::LastId { after, .. } => (Kind::LastIdSet, Detail::Id(after)),
    }
}

fn client(reason: &ClientReason, now: u64) -> Option<Class> {
    Some(match reason {
        ClientReason::Blocked { until: None } => (Kind::Blocked, Detail::None),
        ClientReason::Blocked { until: Some(time) } => {
            (Kind::BlockedUntil, Detail::Duration(time.saturating_sub(now)))
        }
        ClientReason::Woken => (Kind::Woken, Detail::None),
        ClientReason::TimedOut => (Kind::TimedOut, Detail::None),
        ClientReason::Held => (Kind::Held, Detail::None),
        ClientReason::TransactionOpened => (Kind::TransactionOpened, Detail::None),
        ClientReason::Queued => (Kind::Queued, Detail::None),
        ClientReason::TransactionRun { commands } => {
            (Kind::TransactionRun, Detail::Number(*commands))
        }
        ClientReason::TransactionDiscarded { commands } => {
            (Kind::TransactionDiscarded, Detail::Number(*commands))
        }
        ClientReason::Protocol { version } => {
            (Kind::ProtocolSet, Detail::Number((*version).into()))
        }
        ClientReason::Named { name } => (Kind::ClientNamed, Detail::Name(name.clone()?)),
        ClientReason::Disconnected => (Kind::Disconnected, Detail::None),
    })
}

//! Which sentence an event calls for, and how much it matters.

use pelscope_redis::event::{
    ClientReason, ConsumerReason, EntryReason, Fault, GroupReason, Inspection, KeyReason,
    MAX_DELIVERIES, PendingReason, Record, Why,
};
use pelscope_redis::{Bytes, Event, Id};

use crate::step::Step;
use crate::view::Standing;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rank {
    Main,
    /// Something did not happen, or was lost.
    Warning,
    /// Said only if there is room.
    Aside,
}

use Rank::{Aside, Main, Warning};

type Class = (&'static str, Rank);

/// `None` where another event's sentence covers this one.
pub fn classify(step: &Step<'_>, events: &[Event], index: usize) -> Option<Class> {
    let acknowledged_and_deleted = |from: usize| match events.get(from..) {
        Some(
            [
                Event::Pending { id, reason: PendingReason::Acknowledged, .. },
                Event::Entry { id: deleted, reason: EntryReason::Deleted, .. },
                ..,
            ],
        ) => id == deleted,
        _ => false,
    };
    Some(match &events[index] {
        Event::Entry { key, reason, .. } => match reason {
            EntryReason::Added
                if step.server().stream(key).is_some_and(|s| !s.groups().is_empty()) =>
            {
                ("entry.added-unread", Main)
            }
            EntryReason::Added => ("entry.added", Main),
            _ if acknowledged_and_deleted(index.wrapping_sub(1)) => return None,
            EntryReason::Deleted => ("entry.deleted", Main),
            EntryReason::Trimmed => ("entry.trimmed", Main),
        },
        Event::Pending { .. } if acknowledged_and_deleted(index) => ("ack.deleted", Main),
        Event::Pending { before, after, dangling, reason, .. } => {
            record(*reason, before.as_ref(), after.as_ref(), *dangling)
        }
        Event::NoAck { .. } => ("read.noack", Main),
        Event::Group { before, after, count, reason, .. } => match (reason, count) {
            (GroupReason::Read, _) => return None,
            (GroupReason::Created, 0) => ("group.created", Main),
            (GroupReason::Created, _) => ("group.created-skipping", Warning),
            (GroupReason::Destroyed, 0) => ("group.destroyed", Main),
            (GroupReason::Destroyed, _) => ("group.destroyed-pending", Warning),
            (GroupReason::Moved, 0) => ("group.moved", Main),
            (GroupReason::Moved, _) if after < before => ("group.moved-back", Main),
            (GroupReason::Moved, _) => ("group.moved-on", Warning),
        },
        Event::Consumer { reason: ConsumerReason::Created, .. } => ("consumer.created", Aside),
        Event::Consumer { reason: ConsumerReason::Deleted, .. } => ("consumer.deleted", Main),
        Event::Key { reason, .. } => key(reason),
        Event::Client { reason, .. } => client(reason),
        Event::Clock { .. } if has_pending(step) => ("clock.idle", Aside),
        Event::Clock { .. } => ("clock.moved", Aside),
        Event::Inspected { reason, .. } => match reason {
            Inspection::Length => ("look.length", Main),
            Inspection::Entries => ("look.entries", Main),
            Inspection::PendingSummary => ("look.pending-summary", Main),
            Inspection::PendingList => ("look.pending-list", Main),
            Inspection::Groups => ("look.groups", Main),
            Inspection::Consumers => ("look.consumers", Main),
        },
        Event::Unchanged { reason: Why::NothingNew { .. }, .. } if step.outcome.blocked => {
            return None;
        }
        Event::Unchanged { key, group, id, reason } => {
            unchanged(step, key, group.as_ref(), id.unwrap_or_default(), reason)
        }
        Event::Rejected { reason } => (fault(step, reason), Warning),
    })
}

fn has_pending(step: &Step<'_>) -> bool {
    let streams = step.world.ledger.touched().iter().filter_map(|key| step.server().stream(key));
    streams
        .flat_map(|s| s.groups().iter())
        .any(|(_, group)| group.pending().len() > group.released())
}

fn record(
    reason: PendingReason,
    before: Option<&Record>,
    after: Option<&Record>,
    dangling: bool,
) -> Class {
    use PendingReason::*;
    let same_count =
        before.map(|record| record.deliveries) == after.map(|record| record.deliveries);
    match (reason, before) {
        (Delivered, None) => ("read.delivered", Main),
        (Delivered, Some(_)) => ("read.overwritten", Warning),
        (Reread, _) => ("read.again", Main),
        (Claimed | ClaimedJustId, None) => ("claim.forced", Main),
        (Claimed | ClaimedJustId, Some(Record { deliveries: MAX_DELIVERIES, .. }))
            if same_count =>
        {
            ("claim.fatal", Main)
        }
        (ClaimedJustId, _) if same_count => ("claim.justid", Main),
        (Claimed | ClaimedJustId, Some(Record { owner: None, .. })) => ("claim.released", Main),
        (Claimed | ClaimedJustId, _) => ("claim.taken", Main),
        (Silent | Fail | Fatal | RetryCount, None) => ("nack.forced", Main),
        (Silent, Some(Record { deliveries: 0, .. })) => ("nack.silent-zero", Main),
        (Silent | Fail, Some(Record { owner: None, .. })) => ("nack.again", Main),
        (Silent, _) => ("nack.silent", Main),
        (Fail, _) => ("nack.fail", Main),
        (Fatal, _) => ("nack.fatal", Main),
        (RetryCount, _) => ("nack.retrycount", Main),
        (Acknowledged, _) if dangling => ("ack.dangling", Main),
        (Acknowledged, _) => ("ack.kept", Main),
        (Dangled, _) => ("lost.dangling", Warning),
        (DroppedByDelref, _) => ("lost.delref", Warning),
        (DroppedWithConsumer, _) => ("lost.consumer", Warning),
        (DroppedByClaim, _) => ("lost.claim", Warning),
    }
}

fn key(reason: &KeyReason) -> Class {
    match reason {
        KeyReason::StreamCreated => ("key.created", Aside),
        KeyReason::StringSet => ("key.set", Main),
        KeyReason::Removed { groups: 0, expired: false, .. } => ("key.removed", Main),
        KeyReason::Removed { groups: 0, .. } => ("key.expired", Main),
        KeyReason::Removed { expired: false, .. } => ("key.removed-groups", Warning),
        KeyReason::Removed { .. } => ("key.expired-groups", Warning),
        KeyReason::Renamed { .. } => ("key.renamed", Main),
        KeyReason::Expiry { after: None, .. } => ("key.persists", Aside),
        KeyReason::Expiry { .. } => ("key.expires", Main),
        KeyReason::LastId { .. } => ("key.last-id", Main),
    }
}

fn client(reason: &ClientReason) -> Class {
    match reason {
        ClientReason::Blocked { until: None } => ("client.blocked", Main),
        ClientReason::Blocked { .. } => ("client.blocked-until", Main),
        ClientReason::Woken => ("client.woken", Main),
        ClientReason::TimedOut => ("client.timed-out", Main),
        ClientReason::Held => ("client.held", Warning),
        ClientReason::TransactionOpened => ("client.multi", Main),
        ClientReason::Queued => ("client.queued", Main),
        ClientReason::TransactionRun { .. } => ("client.exec", Aside),
        ClientReason::TransactionDiscarded { .. } => ("client.discarded", Main),
        ClientReason::Protocol { .. } => ("client.protocol", Main),
        ClientReason::Disconnected => ("client.disconnected", Main),
    }
}

fn unchanged(step: &Step<'_>, key: &Bytes, group: Option<&Bytes>, id: Id, why: &Why) -> Class {
    let sentence = match why {
        Why::NothingNew { pending: 0 } => return ("why.nothing-new", Main),
        Why::NothingToTrim => return ("why.nothing-to-trim", Main),
        Why::NothingNew { .. } => "why.never-resent",
        Why::NoKey => "why.no-key",
        Why::NoGroup => "why.no-group",
        Why::NoConsumer { .. } => "why.no-consumer",
        Why::ConsumerExists { .. } => "why.consumer-exists",
        Why::KeyExists => "why.key-exists",
        Why::NotCreated => "why.not-created",
        Why::Duplicate => "why.duplicate",
        Why::NoEntry if step.is_live(key, id).is_some() => "why.entry-gone",
        Why::NoEntry => "why.no-entry",
        Why::NotPending => match group.and_then(|group| step.world.standing(key, group, id)) {
            Some(Standing::Unread) => "why.not-pending-unread",
            Some(Standing::Acknowledged) => "why.not-pending-acknowledged",
            Some(Standing::NoAck) => "why.not-pending-noack",
            Some(Standing::Dropped) => "why.not-pending-dropped",
            Some(Standing::Skipped) => "why.not-pending-skipped",
            _ => "why.not-pending",
        },
        Why::NotIdle { .. } => "why.not-idle",
        Why::NothingToClaim => "why.nothing-to-claim",
        Why::ScanUnfinished => "why.scan-unfinished",
        Why::HeldPending | Why::HeldUnread if step.is_live(key, id) != Some(true) => {
            "why.held-absent"
        }
        Why::HeldPending => "why.held-pending",
        Why::HeldUnread => "why.held-unread",
        Why::ReleasedPassedOver { .. } => "why.released-passed",
        Why::NoHistory { .. } => "why.no-history",
        Why::DanglingReread => "why.dangling-reread",
        Why::DanglingSkipped => "why.dangling-skipped",
        Why::NoAckIgnoredOnHistory => "why.noack-history",
        Why::NoAckIgnoredOnClaim => "why.noack-claim",
        Why::BlockIgnoredOnHistory => "why.block-history",
        Why::BlockIgnoredInTransaction => "why.block-multi",
        Why::ClaimIgnoredOnHistory => "why.claim-history",
        Why::BacklogSkipped { .. } => "why.backlog",
        Why::WholeNodesOnly { .. } => "why.whole-nodes",
        Why::TrimLimit { .. } => "why.trim-limit",
        Why::TrimStoppedAtNode => "why.trim-node",
        Why::LagAfterDeletion => "why.lag-deletion",
        Why::LagUncounted => "why.lag-uncounted",
    };
    (sentence, Warning)
}

fn fault(step: &Step<'_>, fault: &Fault) -> &'static str {
    match fault {
        Fault::UnknownCommand { .. } if super::suggest::meant_command(fault).is_some() => {
            "fault.typo"
        }
        Fault::UnknownCommand { .. } => "fault.unknown",
        Fault::TransactionAborted => "fault.aborted",
        Fault::Syntax | Fault::Number | Fault::Other if step.is("EXEC") && !step.failed() => {
            "fault.in-exec"
        }
        Fault::Syntax if step.failed() && step.command().is_some() => "fault.syntax",
        Fault::Number => "fault.number",
        Fault::IdCount => "fault.id-count",
        Fault::InvalidId { .. } => "fault.invalid-id",
        Fault::MisplacedId { .. } => "fault.misplaced-id",
        Fault::IdTooSmall { .. } => "fault.id-too-small",
        Fault::WrongType { .. } => "fault.wrong-type",
        Fault::NoGroup { key, .. } if step.server().stream(key).is_some() => "fault.no-group",
        Fault::NoKey { .. } | Fault::NoGroup { .. } => "fault.no-key",
        Fault::GroupExists { .. } => "fault.group-exists",
        Fault::Syntax | Fault::Other => "fault.other",
    }
}

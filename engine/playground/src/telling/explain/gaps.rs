//! Whether a step's answer rests on something that a partial load did not know.

use pelscope_redis::commands::{Reading, Role};
use pelscope_redis::event::{EntryReason, Fault, Inspection, PendingReason, Why};
use pelscope_redis::{Bytes, Event};

use crate::history::{Gap, GapKind, Step};

impl<'a> Step<'a> {
    /// What the load did not know, if the real server could answer this step differently for it.
    pub fn depends_on_gap(&self) -> Option<&'a Gap> {
        if self.world.position <= self.setup.steps {
            return None;
        }
        let gaps = self.setup.gaps();
        // A missing payload matters least, so it is named last.
        let (payloads, others): (Vec<_>, Vec<_>) =
            gaps.iter().partition(|gap| gap.kind == GapKind::Payloads);
        others
            .into_iter()
            .chain(payloads)
            .find(|gap| self.events().iter().any(|event| self.touches(event, gap)))
    }

    fn touches(&self, event: &Event, gap: &Gap) -> bool {
        use GapKind::*;
        let (key, group, kinds): (&Bytes, Option<&Bytes>, &[GapKind]) = match event {
            Event::Inspected { key, group, reason, .. } => {
                let kinds: &[GapKind] = match reason {
                    Inspection::Length if self.is("XLEN") => &[Entries, Counters],
                    Inspection::Length => {
                        &[Entries, Counters, Pending, Consumers, Groups, Payloads]
                    }
                    Inspection::Entries if self.names_one_loaded_entry() => &[Payloads],
                    Inspection::Entries => &[Entries, Payloads],
                    Inspection::PendingSummary | Inspection::PendingList => &[Pending],
                    Inspection::Groups => &[Groups, Counters, Pending, Consumers, Unread],
                    Inspection::Consumers => &[Consumers, Pending],
                };
                (key, group.as_ref(), kinds)
            }
            Event::Entry { key, reason: EntryReason::Trimmed, .. } => {
                (key, None, &[Entries, Pending, Groups])
            }
            Event::Pending { key, group, reason, .. } => {
                let kinds: &[GapKind] = match reason {
                    PendingReason::Delivered => &[Unread, Payloads],
                    PendingReason::Claimed | PendingReason::Reread if !self.is("XCLAIM") => {
                        &[Pending, Dangling, Payloads]
                    }
                    PendingReason::Claimed => &[Dangling, Payloads],
                    PendingReason::ClaimedJustId if !self.is("XCLAIM") => &[Pending, Dangling],
                    PendingReason::ClaimedJustId => &[Dangling],
                    _ => &[],
                };
                (key, Some(group), kinds)
            }
            Event::NoAck { key, group, .. } => (key, Some(group), &[Unread, Payloads]),
            Event::Consumer { key, group, .. } if self.is("XGROUP DELCONSUMER") => {
                (key, Some(group), &[Pending])
            }
            Event::Group { key, group, before: Some(_), .. } => (key, Some(group), &[Unread]),
            Event::Unchanged { key, group, reason, .. } => {
                let kinds: &[GapKind] = match reason {
                    Why::NoEntry if group.is_some() => &[Pending],
                    Why::NoEntry | Why::NothingToTrim | Why::WholeNodesOnly { .. } => &[Entries],
                    Why::NotPending | Why::NothingToClaim | Why::NoHistory { .. } => &[Pending],
                    Why::NothingNew { .. } => &[Unread],
                    Why::NoConsumer { .. } => &[Consumers],
                    Why::NoGroup => &[Groups],
                    _ => &[],
                };
                (key, group.as_ref(), kinds)
            }
            Event::Rejected { reason: Fault::NoGroup { key, .. } } => (key, None, &[Groups]),
            _ => return false,
        };
        let is_of_group = matches!(gap.kind, Unread | Pending | Consumers);
        *key == gap.key
            && kinds.contains(&gap.kind)
            && (!is_of_group || group.is_none_or(|it| *it == gap.group))
    }

    /// A range from one ID to the same ID, which found its entry.
    fn names_one_loaded_entry(&self) -> bool {
        let words = self.words();
        let is_one_id = Reading::of(&words).is_some_and(|reading| {
            reading.value(Role::Start).is_some_and(|start| {
                start.contains(&b'-') && Some(start) == reading.value(Role::End)
            })
        });
        is_one_id && matches!(self.events(), [Event::Inspected { count: 1, .. }])
    }
}

//! The checks of what a group has not read.

use pelscope_redis::Id;

use super::checks::{GroupCheck, roughly};
use super::finding::{Certainty, Draft, Finding, FindingKind, Remedy};
use super::with_commas;
use crate::history::GapKind;

impl GroupCheck<'_> {
    /// How many stored entries the group has yet to read, and whether there can be no more.
    fn unread(&self) -> (u64, bool) {
        let entries = self.stream.entries();
        let loaded = (entries.len() - entries.count_through(&self.group.cursor())) as u64;
        let missing = self.gap(GapKind::Unread);
        (loaded.saturating_add(missing.unwrap_or(0)), missing != Some(0))
    }

    pub fn stalled(&self) -> Option<Finding> {
        let (count, is_exact) = self.unread();
        let shortest = self.group.consumers().iter().map(|(_, it)| self.silence(it)).min();
        let knows_consumers = self.gaps.iter().all(|gap| gap.kind != GapKind::Consumers);
        if count == 0 || !knows_consumers || shortest.is_some_and(|time| time < self.options.idle) {
            return None;
        }
        let entries = self.stream.entries();
        self.finish(Draft {
            kind: FindingKind::StalledGroup,
            limit: Some(self.options.idle),
            count,
            certainty: Certainty::exact_if(is_exact),
            evidence: &[if shortest.is_some() { "silent" } else { "nobody" }],
            values: &[
                ("time", &self.catalogue.duration(roughly(shortest.unwrap_or(0)))),
                ("idle", &self.idle_limit()),
            ],
            example: entries.at(entries.count_through(&self.group.cursor())).map(|(id, _)| *id),
            remedy: Remedy::None("start-reading"),
        })
    }

    /// Every entry that was added has been read, is still to be read, or was removed unread.
    pub fn lost_unread(&self, is_stalled: bool) -> Option<Finding> {
        let (stream, cursor) = (self.stream, self.group.cursor());
        let added = stream.entries_added();
        let missing = self.gap(GapKind::Entries).unwrap_or(0);
        let length = (stream.entries().len() as u64).saturating_add(missing);
        if self.gap(GapKind::Counters).is_some() || added <= length {
            return None;
        }
        let has_begun = cursor > Id::MIN;
        let read = self.group.entries_read().and_then(|read| u64::try_from(read).ok());
        let read = read.or((!has_begun).then_some(0));
        let (unread, is_exact) = self.unread();
        let stored = if is_exact { unread } else { length };
        let counted = read.map_or(0, |read| added.saturating_sub(read).saturating_sub(stored));
        let is_before_first = stream.entries().first().is_none_or(|(first, _)| cursor < *first);
        let gone = if length == 0 { stream.last_id() } else { stream.max_deleted_id() };

        let (count, certainty, evidence): (_, _, &[_]) = match counted {
            1.. if has_begun => (counted, Certainty::exact_if(is_exact), &["counted"]),
            1.. => (counted, Certainty::exact_if(is_exact), &["counted", "never-read"]),
            0 if gone > cursor => (1, Certainty::AtLeast, &["gone"]),
            // A group that is reading may just as well have finished those entries.
            0 if read.is_none() && is_before_first && is_stalled && gone < cursor => {
                (0, Certainty::Unknown, &["uncounted"])
            }
            0 => return None,
        };
        self.finish(Draft {
            kind: FindingKind::LostUnread,
            limit: None,
            count,
            certainty,
            evidence,
            values: &[
                ("added", &with_commas(added)),
                ("read", &with_commas(read.unwrap_or(0))),
                ("stored", &with_commas(stored)),
                ("id", &gone),
                ("cursor", &cursor),
            ],
            example: None,
            remedy: Remedy::None("resend"),
        })
    }
}

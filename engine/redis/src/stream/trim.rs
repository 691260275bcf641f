//! Trimming, which goes node by node from the oldest.

use super::{HOLDERS_REPORTED_BY_TRIM, Policy, Removal, Stream};
use crate::event::{EntryReason, Why};
use crate::{Bytes, Event, Id};

#[derive(Clone, Copy)]
pub enum Threshold {
    MaxLen(u64),
    MinId(Id),
}

#[derive(Clone, Copy)]
pub struct Trim {
    pub threshold: Threshold,
    pub approximate: bool,
    /// Zero means no limit.
    pub limit: u64,
    pub policy: Policy,
}

impl Stream {
    /// Returns how many entries went.
    pub(crate) fn trim(&mut self, trim: Trim, events: &mut Vec<Event>) -> u64 {
        let length = self.entries().len();
        let stop = self.trim_nodes(trim, events);
        if let Some((reason, from)) = stop
            && self
                .log
                .after(from)
                .next()
                .is_some_and(|entry| self.exceeds(trim.threshold, entry.0))
        {
            events.push(self.log.unchanged(None, None, reason));
        }
        (length - self.entries().len()) as u64
    }

    /// Whether the threshold calls for `id` to go, once those before it have been dealt with.
    fn exceeds(&self, threshold: Threshold, id: Id) -> bool {
        match threshold {
            Threshold::MaxLen(most) => self.entries().len() as u64 > most,
            Threshold::MinId(least) => id < least,
        }
    }

    /// An ID beyond which the trim removes nothing.
    fn reach(&self, trim: Trim) -> Id {
        match trim.threshold {
            Threshold::MinId(least) => least,
            // ACKED goes on past the entries that it keeps.
            Threshold::MaxLen(_) if trim.policy == Policy::Acked => self.last_id(),
            Threshold::MaxLen(most) => {
                let surplus = (self.entries().len() as u64).saturating_sub(most) as usize;
                self.entries().at(surplus.saturating_sub(1)).map_or(Id::MAX, |entry| entry.0)
            }
        }
    }

    /// Those of `candidates` that the node from `first` to `last` concerns. If enough have read
    /// none of it, ACKED keeps it all and names no others, so the rest are left out.
    fn groups_of_node(
        &self,
        candidates: &[Bytes],
        first: Id,
        last: Id,
        or_unread: bool,
    ) -> Vec<Bytes> {
        let (mut names, mut behind) = (Vec::new(), 0);
        for group in candidates.iter().filter_map(|name| self.groups.get(name)) {
            if group.needs(first, last, or_unread) {
                names.push(group.name().clone());
            }
            behind += usize::from(or_unread && group.cursor() < first);
            if behind == HOLDERS_REPORTED_BY_TRIM {
                break;
            }
        }
        names
    }

    /// If it stops before the last node, it returns why and the last ID that it dealt with.
    fn trim_nodes(&mut self, trim: Trim, events: &mut Vec<Event>) -> Option<(Why, Id)> {
        let (nodes, at_start) = (self.log.nodes.clone(), self.entries().len() as u64);
        let (mut passed, mut candidates) = (Id::MIN, None);
        for (first, node) in nodes.all().iter() {
            let length = self.entries().len() as u64;
            let whole = match trim.threshold {
                Threshold::MaxLen(most) if length <= most => return None,
                Threshold::MaxLen(most) => length.saturating_sub(node.live) >= most,
                Threshold::MinId(least) => node.last < least,
            };
            if trim.limit > 0 && at_start - length + node.live > trim.limit {
                return Some((Why::TrimLimit { limit: trim.limit, size: node.live }, passed));
            }
            if !whole && trim.approximate && trim.policy == Policy::KeepRef {
                return Some((Why::WholeNodesOnly { size: node.live }, passed));
            }
            // All groups are looked at once, and only those that the trim may concern for each node.
            let or_unread = trim.policy == Policy::Acked;
            let candidates = candidates
                .get_or_insert_with(|| self.unfinished_groups(*first, self.reach(trim), or_unread));
            let groups = self.groups_of_node(candidates, *first, node.last, or_unread);
            let mut rank = self.entries().count_below(first);
            for _ in 0..node.live {
                let id = self.entries().at(rank).map(|entry| entry.0);
                let Some(id) = id.filter(|&id| self.exceeds(trim.threshold, id)) else { break };
                // Within a node, MINID stops at the first ID that is high enough, deleted or not.
                if let (false, Threshold::MinId(least)) = (whole, trim.threshold)
                    && node.has_higher_before(id, least)
                {
                    break;
                }
                let removal = self.remove(id, trim.policy, EntryReason::Trimmed, &groups, events);
                rank += usize::from(removal == Removal::Held);
            }
            passed = node.last;
            if !whole {
                return Some((Why::TrimStoppedAtNode, passed));
            }
            self.log.nodes.free_if_empty(*first);
        }
        None
    }
}

//! Trimming, which goes node by node from the oldest.

use super::{Policy, Removal, Stream};
use crate::event::{EntryReason, Why};
use crate::{Event, Id};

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

    /// If it stops before the last node, it returns why and the last ID that it dealt with.
    fn trim_nodes(&mut self, trim: Trim, events: &mut Vec<Event>) -> Option<(Why, Id)> {
        let (nodes, at_start) = (self.log.nodes.clone(), self.entries().len() as u64);
        let mut passed = Id::MIN;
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
            let groups = self.unfinished_groups(*first, node.last, trim.policy == Policy::Acked);
            let mut rank = self.entries().count_below(first);
            for _ in 0..node.live {
                let id = self.entries().at(rank).map(|entry| entry.0);
                let Some(id) = id.filter(|&id| self.exceeds(trim.threshold, id)) else { break };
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

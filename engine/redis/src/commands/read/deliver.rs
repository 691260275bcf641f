//! What XREADGROUP does with one stream.

use super::request::Request;
use crate::event::{GroupReason, PendingReason, Record, Why};
use crate::stream::OpenGroup;
use crate::{Bytes, Event, Fields, Id, Reply};

/// How many of the dangling entries that CLAIM passes over get an event. Each read passes over
/// them all again, so reporting all would make a worker's loop quadratic.
const DANGLING_REPORTED: usize = 3;

/// One consumer's read of one stream, as it runs.
pub struct GroupRead<'a> {
    pub group: OpenGroup<'a>,
    pub consumer: Bytes,
    pub now: u64,
    pub most: usize,
    pub found: Vec<Reply>,
}

/// An entry as CLAIM returns it: with its idle time and count from before this delivery.
fn with_idle_and_count(id: Id, fields: &Fields, idle: i64, deliveries: u64) -> Reply {
    Reply::Array(vec![
        Reply::Id(id),
        Reply::Fields(fields.clone()),
        Reply::Integer(idle),
        Reply::unsigned(deliveries),
    ])
}

impl GroupRead<'_> {
    /// The consumer's own pending entries after `id`.
    pub fn reread(&mut self, id: Id, request: &Request<'_>) {
        let own =
            self.group.group.consumers().get(&self.consumer).map(|consumer| consumer.pending());
        let own = own.into_iter().flat_map(|own| own.iter_from(own.count_through(&id)));
        for id in own.take(self.most).map(|(id, ())| *id).collect::<Vec<_>>() {
            let fields = self.group.log.entries().get(&id);
            match fields {
                Some(_) => self.deliver_again(id, PendingReason::Reread),
                None => self.group.unchanged(Some(id), Why::DanglingReread),
            }
            self.found.push(Reply::Entry(id, fields.cloned()));
        }
        if self.found.is_empty() {
            self.group.unchanged(Some(id), Why::NoHistory { consumer: self.consumer.clone() });
        }
        if request.no_ack {
            self.group.unchanged(None, Why::NoAckIgnoredOnHistory);
        }
        if request.block.is_some() {
            self.group.unchanged(None, Why::BlockIgnoredOnHistory);
        }
    }

    fn deliver_again(&mut self, id: Id, reason: PendingReason) {
        let OpenGroup { log, group, .. } = &self.group;
        let count = group.record(id).map_or(1, |record| record.next_count(log.release));
        self.group.put(id, Record::owned(&self.consumer, self.now, count), reason);
    }

    /// Reads with `>`, and says whether there was anything.
    pub fn read_new(&mut self, claim: Option<u64>, no_ack: bool) -> bool {
        if let Some(least_idle) = claim {
            self.claim(least_idle);
        }
        let claimed = self.found.len();
        self.deliver(claim.is_some(), no_ack);
        if claimed > 0 || !no_ack && !self.found.is_empty() {
            self.group.mark_active(&self.consumer, self.now);
        }

        let (pending, released) =
            (self.group.group.pending().len(), self.group.group.released_with_data());
        if claim.is_none() && released > 0 {
            self.group.unchanged(None, Why::ReleasedPassedOver { count: released as u64 });
        } else if self.found.is_empty() {
            let pending = if claim.is_some() { 0 } else { pending as u64 };
            self.group.unchanged(None, Why::NothingNew { pending });
        } else if no_ack && claimed > 0 {
            self.group.unchanged(None, Why::NoAckIgnoredOnClaim);
        }
        !self.found.is_empty()
    }

    fn claim(&mut self, least_idle: u64) {
        let OpenGroup { log, group, events } = &mut self.group;
        let idle = |delivered_at: u64| self.now.saturating_sub(delivered_at);
        let mut claimable = Vec::new();
        for (id, delivered_at) in group.claim_queue().take(self.most) {
            let idle = idle(delivered_at);
            if idle < least_idle {
                if claimable.is_empty() {
                    let reason = Why::NotIdle { idle, needed: least_idle };
                    events.push(log.unchanged(Some(group.name()), Some(id), reason));
                }
                break;
            }
            if let (Some(fields), Some(record)) = (log.entries().get(&id), group.record(id)) {
                claimable.push(id);
                self.found.push(with_idle_and_count(id, fields, idle as i64, record.deliveries));
            }
        }
        let passed_over = group.dangling_queue().take_while(|(_, time)| idle(*time) >= least_idle);
        for (id, _) in passed_over.take(DANGLING_REPORTED) {
            events.push(log.unchanged(Some(group.name()), Some(id), Why::DanglingSkipped));
        }
        claimable.into_iter().for_each(|id| self.deliver_again(id, PendingReason::Claimed));
    }

    fn deliver(&mut self, claims: bool, no_ack: bool) {
        let (log, claimed) = (self.group.log, self.found.len());
        let mut cursor = self.group.group.cursor();
        for entry @ (id, fields) in log.after(cursor).take(self.most - claimed) {
            let read = &mut self.group.group.entries_read;
            (*read, cursor) = (log.count_read(cursor, *read, *id), *id);
            if no_ack {
                let (key, group) = (log.key.clone(), self.group.group.name().clone());
                self.group.events.push(Event::NoAck {
                    key,
                    group,
                    id: *id,
                    consumer: self.consumer.clone(),
                });
            } else {
                self.group.put(
                    *id,
                    Record::owned(&self.consumer, self.now, 1),
                    PendingReason::Delivered,
                );
            }
            self.found.push(if claims {
                with_idle_and_count(*id, fields, 0, 0)
            } else {
                Reply::entry(entry)
            });
        }
        if self.found.len() > claimed {
            self.group.set_cursor(cursor, self.found.len() - claimed, GroupReason::Read);
        }
    }
}

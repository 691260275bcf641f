//! The facts that no event states, because they follow from what the ledger remembers.

use pelscope_redis::commands::{self, Role};
use pelscope_redis::event::{GroupReason, PendingReason};
use pelscope_redis::{Bytes, Event, Id};

use super::fact::{Detail, Fact, Kind};
use super::gather::{Reading, add_name};
use crate::history::ledger::{Cause, GroupLedger, Standing};
use crate::telling::Ids;
use crate::telling::view::GROUPS_SHOWN;

/// How many acknowledged entries, and how many marks of each, are searched for an earlier claim.
const SEARCHED: usize = 20;

impl Reading<'_> {
    pub fn add_consequences(&mut self) {
        let mut keys_with_removals: Vec<Bytes> = Vec::new();
        for index in 0..self.facts.len() {
            let fact = self.facts[index].clone();
            match fact.kind {
                Kind::Added => self.add_readers(index),
                Kind::Acknowledged => self.add_earlier_claims(&fact, Kind::AcknowledgedAfterClaim),
                Kind::NotPendingAcknowledged => {
                    self.add_earlier_claims(&fact, Kind::AcknowledgedLate)
                }
                Kind::Reread => self.add_bound_left_out(&fact),
                Kind::PendingSummary | Kind::PendingList => self.add_dangling_count(&fact),
                _ => {}
            }
            let removes =
                matches!(fact.kind, Kind::Deleted | Kind::Trimmed | Kind::AcknowledgedAndDeleted);
            if removes && !keys_with_removals.contains(&fact.key) {
                self.add_removed_unread(&fact.key);
                keys_with_removals.push(fact.key);
            }
        }
        self.add_reads_past_removed();
        self.add_failed_transaction();
        if let Some(gap) = self.step.depends_on_gap() {
            self.push(Fact::new(Kind::NotLoaded, &gap.key, None, Detail::Gap(gap.kind)));
        }
    }

    fn group_ledger(&self, fact: &Fact) -> Option<&GroupLedger> {
        self.step.world.ledger.stream(&fact.key)?.groups.get(fact.group())
    }

    /// Names the groups that will read new entries, and those that are already past them.
    fn add_readers(&mut self, index: usize) {
        let (world, Fact { key, ids, .. }) = (self.step.world, self.facts[index].clone());
        let Some(stream) = world.ledger.stream(&key) else { return };
        for (name, _) in stream.groups.iter().take(GROUPS_SHOWN) {
            let all_are =
                |standing| ids.iter().all(|id| world.standing(&key, name, id) == Some(standing));
            if all_are(Standing::Unread) {
                self.facts[index].kind = Kind::AddedForGroups;
                add_name(&mut self.facts[index].groups, Some(name));
            } else if all_are(Standing::Skipped) && self.has_one_command {
                self.push(Fact {
                    ids: ids.clone(),
                    ..Fact::new(Kind::AddedBehindCursor, &key, Some(name), Detail::None)
                });
            }
        }
    }

    fn add_removed_unread(&mut self, key: &Bytes) {
        let Some(stream) = self.step.world.ledger.stream(key) else { return };
        let removed = Ids::removed_from(key, self.step.events());
        for (name, group) in stream.groups.iter().take(GROUPS_SHOWN) {
            let ids = removed.missed_by(stream, group);
            if !ids.is_empty() {
                self.push(Fact {
                    ids,
                    ..Fact::new(Kind::RemovedUnread, key, Some(name), Detail::None)
                });
            }
        }
    }

    fn add_reads_past_removed(&mut self) {
        for event in self.step.events() {
            if let Event::Group {
                key,
                group,
                before: Some(from),
                after: Some(to),
                count,
                reason: GroupReason::Read,
                ..
            } = event
                && let Some(stream) = self.step.world.ledger.stream(key)
                && let Some(ledger) = stream.groups.get(group)
            {
                let (first, end) = (stream.rows.count_through(from), stream.rows.count_through(to));
                let passed = end.saturating_sub(first);
                let rows = stream.rows.iter_from(first).take(if passed as u64 > *count {
                    passed
                } else {
                    0
                });
                let mut fact = Fact::new(Kind::ReadPastRemoved, key, Some(group), Detail::None);
                for (id, _) in
                    rows.filter(|(id, row)| ledger.standing(*id, row) == Standing::Missed)
                {
                    fact.ids.insert(*id);
                }
                if !fact.ids.is_empty() {
                    self.push(fact);
                }
            }
        }
    }

    /// Two consumers may both have done the work if one claimed the entry while the other held it.
    fn add_earlier_claims(&mut self, acknowledged: &Fact, kind: Kind) {
        let Some(ledger) = self.group_ledger(acknowledged) else { return };
        let mut fact =
            Fact::new(kind, &acknowledged.key, acknowledged.groups.first(), Detail::None);
        for id in acknowledged.ids.iter().take(SEARCHED) {
            if let Some((owner, claimer)) = last_takeover(ledger, id)
                && fact.actors.first().is_none_or(|actor| actor == claimer)
            {
                fact.ids.insert(id);
                add_name(&mut fact.owners, Some(owner));
                add_name(&mut fact.actors, Some(claimer));
            }
        }
        if !fact.ids.is_empty() {
            self.push(fact);
        }
    }

    /// A history read starts after its ID, which surprises if the consumer holds that entry too.
    fn add_bound_left_out(&mut self, reread: &Fact) {
        let words = self.step.words();
        let bound = commands::Reading::of(&words).filter(|_| self.has_one_command).and_then(|it| {
            let place = it.values(Role::Key).position(|key| *key == *reread.key)?;
            Id::from_argument(it.values(Role::After).nth(place)?)
        });
        let group = self.step.server().group(&reread.key, reread.group());
        if let Some((id, group)) = bound.zip(group)
            && group.record(id).is_some_and(|it| it.owner.as_ref() == reread.actors.first())
            && !reread.ids.contains(id)
        {
            let group = reread.groups.first();
            self.push(Fact::new(Kind::BoundLeftOut, &reread.key, group, Detail::Id(id)));
        }
    }

    fn add_dangling_count(&mut self, pending: &Fact) {
        let group = self.step.server().group(&pending.key, pending.group());
        if let Some(count @ 1..) =
            group.map(|group| group.dangling() as u64).filter(|_| self.has_one_command)
        {
            self.push(Fact::new(
                Kind::PendingDangling,
                &pending.key,
                pending.groups.first(),
                Detail::Number(count),
            ));
        }
    }

    fn add_failed_transaction(&mut self) {
        let client =
            self.step.action.client().and_then(|name| self.step.server().clients().get(name));
        if self.step.failed() && client.is_some_and(|client| client.has_failed_transaction()) {
            self.push(Fact::new(Kind::TransactionWillAbort, &Bytes::default(), None, Detail::None));
        }
    }
}

/// The consumer that an entry was last claimed from while it held it, and the one that claimed it.
fn last_takeover(ledger: &GroupLedger, id: Id) -> Option<(&Bytes, &Bytes)> {
    let pairs = ledger.marks_of(id).zip(ledger.marks_of(id).skip(1)).take(SEARCHED);
    pairs.take_while(|(_, earlier)| earlier.standing.is_in_pel()).find_map(|(mark, earlier)| {
        let is_claim = matches!(
            mark.cause,
            Cause::Record(PendingReason::Claimed | PendingReason::ClaimedJustId)
        );
        let is_takeover =
            is_claim && earlier.standing == Standing::Pending && earlier.consumer != mark.consumer;
        earlier.consumer.as_ref().zip(mark.consumer.as_ref()).filter(|_| is_takeover)
    })
}

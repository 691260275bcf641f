//! The checks of a group's pending entries, and of a whole stream. `unread.rs` has the others.

use std::collections::{BTreeMap, BTreeSet};

use pelscope_redis::event::MAX_DELIVERIES;
use pelscope_redis::{Bytes, Consumer, Group, Id, Stream};

use super::finding::{Certainty, Draft, Finding, FindingKind, Remedy};
use super::{DiagnosisOptions, fixes, with_commas};
use crate::base::catalogue::Catalogue;
use crate::base::phrases::name;
use crate::history::{Gap, GapKind};
use crate::tools::rebuild::CLOCK_IDS;

/// An entry is poison from this many deliveries on, if that is also this many times the usual.
const POISON_DELIVERIES: u64 = 10;
const POISON_RATIO: u64 = 3;
/// A stream wants trimming when it has this many finished entries, and the oldest is this old.
const UNTRIMMED_ENTRIES: u64 = 100_000;
const UNTRIMMED_MS: u64 = 7 * 86_400_000;

pub struct GroupCheck<'a> {
    pub stream: &'a Stream,
    pub group: &'a Group,
    /// Those of the stream and those of the group.
    pub gaps: Vec<&'a Gap>,
    pub now: u64,
    pub options: DiagnosisOptions,
    pub catalogue: &'a Catalogue,
}

impl<'a> GroupCheck<'a> {
    pub fn findings(&self) -> impl Iterator<Item = Finding> + use<> {
        let (usual, least_poison) = self.delivery_counts();
        let stalled = self.stalled();
        let findings = [
            self.lost_unread(stalled.is_some()),
            self.dangling(),
            self.poison(usual, least_poison),
            self.silent_consumers(),
            stalled,
            self.released(least_poison),
        ];
        findings.into_iter().flatten()
    }

    /// The count of the gap of this kind, if there is one that is not about a single consumer.
    pub fn gap(&self, kind: GapKind) -> Option<u64> {
        self.gaps.iter().find(|gap| gap.kind == kind && gap.consumer.is_none()).map(|gap| gap.count)
    }

    /// For each consumer that has a gap of this kind, its count.
    pub fn consumer_gaps(&self, kind: GapKind) -> BTreeMap<&'a Bytes, u64> {
        let gaps = self.gaps.iter().filter(|gap| gap.kind == kind);
        gaps.filter_map(|gap| Some((gap.consumer.as_ref()?, gap.count))).collect()
    }

    pub fn silence(&self, consumer: &Consumer) -> u64 {
        self.now.saturating_sub(consumer.seen_at())
    }

    pub fn idle_limit(&self) -> String {
        self.catalogue.duration(self.options.idle)
    }

    pub fn finish(&self, draft: Draft<'_>) -> Option<Finding> {
        Some(draft.finish(self.stream.key(), Some(self.group.name()), self.catalogue))
    }

    fn fix(&self, sentence: &'static str, lines: &dyn Fn() -> Vec<String>) -> Remedy {
        Remedy::Fix(sentence, if self.options.with_fixes { lines() } else { Vec::new() })
    }

    fn has_data(&self, id: Id) -> bool {
        self.group.dangling() == 0 || self.stream.entries().get(&id).is_some()
    }

    fn dangling(&self) -> Option<Finding> {
        let (example, _) = self.group.dangling_queue().next()?;
        let is_complete = self.gap(GapKind::Pending).or(self.gap(GapKind::Dangling)).is_none();
        self.finish(Draft {
            kind: FindingKind::Dangling,
            limit: None,
            count: self.group.dangling() as u64,
            certainty: Certainty::exact_if(is_complete),
            evidence: &["evidence"],
            values: &[("id", &example)],
            example: Some(example),
            remedy: self.fix("clear", &|| fixes::clear_dangling(self.stream, self.group)),
        })
    }

    /// The median delivery count of the ordinary entries, if any, and the least count of poison.
    fn delivery_counts(&self) -> (Option<u64>, u64) {
        let mut entries_with = [0; POISON_DELIVERIES as usize];
        for (_, pending) in self.group.pending().iter() {
            let deliveries = pending.record().deliveries;
            if deliveries < POISON_DELIVERIES {
                entries_with[deliveries as usize] += 1;
            }
        }
        let total: usize = entries_with.iter().sum();
        let passes_half =
            |count: &u64| entries_with[..=*count as usize].iter().sum::<usize>() * 2 > total;
        let usual = (0..POISON_DELIVERIES).find(passes_half);
        (usual, POISON_DELIVERIES.max(usual.unwrap_or(0) * POISON_RATIO))
    }

    fn poison(&self, usual: Option<u64>, least: u64) -> Option<Finding> {
        let counts = self.group.pending().iter().map(|(id, it)| (*id, it.record().deliveries));
        let poison: Vec<_> =
            counts.filter(|&(id, count)| count >= least && self.has_data(id)).collect();
        let (example, _) = *poison.first()?;
        let retried =
            poison.iter().map(|(_, count)| *count).filter(|count| *count < MAX_DELIVERIES);
        let (fatal, most) = (poison.len() - retried.clone().count(), retried.max());
        let evidence = [
            most.map(|_| "retried"),
            most.and(usual).map(|_| "usual"),
            (fatal > 0).then_some("fatal"),
        ];
        let is_copied = poison.iter().all(|(id, _)| fixes::payload(self.stream, *id).is_some());
        let dead_letters = fixes::dead_letter_key(self.stream.key());
        self.finish(Draft {
            kind: FindingKind::Poison,
            limit: Some(least),
            count: poison.len() as u64,
            certainty: Certainty::exact_if(self.gap(GapKind::Pending).is_none()),
            evidence: &evidence.into_iter().flatten().collect::<Vec<_>>(),
            values: &[
                ("most", &with_commas(most.unwrap_or(0))),
                ("usual", &usual.unwrap_or(0)),
                ("fatal", &fatal),
                ("least", &least),
                ("dead", &name(&dead_letters)),
            ],
            example: Some(example),
            remedy: self.fix(if is_copied { "dead-letter" } else { "dead-letter-ids" }, &|| {
                fixes::dead_letter(self.stream, self.group, &poison)
            }),
        })
    }

    fn silent_consumers(&self) -> Option<Finding> {
        let guessed = self.consumer_gaps(GapKind::Consumers);
        let unloaded = self.consumer_gaps(GapKind::Pending);
        let (mut count, mut held, mut shortest, mut ids) = (0, 0u64, u64::MAX, Vec::new());
        let mut first = None;
        let dangling: BTreeSet<_> = self.group.dangling_queue().map(|(id, _)| id).collect();
        for (name, consumer) in self.group.consumers().iter() {
            if self.silence(consumer) < self.options.idle || guessed.contains_key(name) {
                continue;
            }
            let before = ids.len();
            ids.extend(
                consumer.pending().iter().map(|it| it.0).filter(|id| !dangling.contains(id)),
            );
            let own = (ids.len() - before) as u64;
            let own = own.saturating_add(unloaded.get(name).copied().unwrap_or(0));
            if own > 0 {
                (count, held) = (count + 1, held.saturating_add(own));
                shortest = shortest.min(self.silence(consumer));
                first.get_or_insert(name);
            }
        }
        let is_complete = guessed.is_empty() && self.gap(GapKind::Consumers).is_none();
        self.finish(Draft {
            kind: FindingKind::SilentConsumers,
            limit: Some(self.options.idle),
            count,
            certainty: Certainty::exact_if(is_complete),
            evidence: &["evidence"],
            values: &[
                ("held", &with_commas(held)),
                ("name", &name(first?)),
                ("time", &self.catalogue.duration(roughly(shortest))),
                ("idle", &self.idle_limit()),
            ],
            example: ids.first().copied(),
            remedy: self.hand_over(&ids),
        })
    }

    /// Redis does not say when an entry was released. But the IDs say how far the group has read on.
    fn released(&self, least_poison: u64) -> Option<Finding> {
        let is_passed_over = |id: &Id| {
            CLOCK_IDS.contains(&id.ms)
                && self.group.cursor().ms.saturating_sub(id.ms) >= self.options.idle
                && self.group.record(*id).is_some_and(|record| record.deliveries < least_poison)
        };
        let released = self.group.claim_queue().take(self.group.released_with_data());
        let ids: Vec<_> = released.map(|(id, _)| id).filter(is_passed_over).collect();
        self.finish(Draft {
            kind: FindingKind::ReleasedUnclaimed,
            limit: Some(self.options.idle),
            count: ids.len() as u64,
            certainty: Certainty::exact_if(self.gap(GapKind::Pending).is_none()),
            evidence: &["evidence"],
            values: &[("idle", &self.idle_limit())],
            example: Some(*ids.first()?),
            remedy: self.hand_over(&ids),
        })
    }

    fn hand_over(&self, ids: &[Id]) -> Remedy {
        let guessed = self.consumer_gaps(GapKind::Consumers);
        let consumers = self.group.consumers().iter();
        let live = consumers.filter(|(name, consumer)| {
            self.silence(consumer) < self.options.idle && !guessed.contains_key(name)
        });
        let live: Vec<_> = live.map(|(name, _)| name).collect();
        if ids.is_empty() || self.gap(GapKind::Dangling).is_some() {
            Remedy::None("capture")
        } else if live.is_empty() {
            Remedy::None("start-claiming")
        } else {
            let idle = self.options.idle;
            self.fix("claim", &|| fixes::claim(self.stream, self.group, ids, &live, idle))
        }
    }
}

pub fn never_trimmed(
    stream: &Stream,
    gaps: &[&Gap],
    now: u64,
    catalogue: &Catalogue,
) -> Option<Finding> {
    let gap = |kind| gaps.iter().find(|gap| gap.kind == kind).map(|gap| gap.count);
    let length = (stream.entries().len() as u64).saturating_add(gap(GapKind::Entries).unwrap_or(0));
    let (oldest, _) = stream.entries().first().filter(|(id, _)| CLOCK_IDS.contains(&id.ms))?;
    let age = now.saturating_sub(oldest.ms);
    let finished_by = |group: &Group| {
        let read = group.entries_read().unwrap_or(0).max(0) as u64;
        read.saturating_sub(group.pending().len() as u64)
    };
    // An entry may be unfinished in any one of the groups.
    let unfinished = stream.groups().iter().map(|(_, it)| length.saturating_sub(finished_by(it)));
    let finished = length.saturating_sub(unfinished.reduce(u64::saturating_add)?);
    let is_known = gap(GapKind::Counters).or(gap(GapKind::Groups)).is_none();
    let was_never_trimmed = is_known && stream.entries_added() == length;
    let draft = Draft {
        kind: FindingKind::NeverTrimmed,
        limit: Some(UNTRIMMED_MS),
        count: finished,
        certainty: Certainty::AtLeast,
        evidence: &["evidence"],
        values: &[("time", &catalogue.duration(roughly(age)))],
        example: Some(*oldest),
        remedy: Remedy::None("decide"),
    };
    (was_never_trimmed && finished >= UNTRIMMED_ENTRIES && age >= UNTRIMMED_MS)
        .then(|| draft.finish(stream.key(), None, catalogue))
}

/// A duration, rounded down to its largest unit.
pub fn roughly(ms: u64) -> u64 {
    let unit = [86_400_000, 3_600_000, 60_000, 1000].into_iter().find(|unit| ms >= *unit);
    ms - ms % unit.unwrap_or(1)
}

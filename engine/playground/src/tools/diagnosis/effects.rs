//! Counts what a repair does, for its verdict.

use std::collections::BTreeSet;

use pelscope_redis::commands::{Reading, Role};
use pelscope_redis::event::{EntryReason, GroupReason, KeyReason, PendingReason};
use pelscope_redis::{Event, Id, Server};

use super::fixes::payload;
use super::with_commas;
use crate::base::catalogue::Catalogue;

#[derive(Clone, Copy)]
enum Effect {
    Abandoned,
    Dropped,
    RemovedPending,
    RemovedUnread,
    Skipped,
    Claimed,
    Released,
    Cleared,
    Copied,
    Listed,
    Rewound,
    Removed,
    ClaimsAtOnce,
    RemovesConsumer,
}

/// The name of each effect's sentence. The first [`LOSSES`] lose work.
const SENTENCES: [&str; 14] = [
    "abandoned",
    "dropped",
    "removed-pending",
    "removed-unread",
    "skipped",
    "claimed",
    "released",
    "cleared",
    "copied",
    "listed",
    "rewound",
    "removed",
    "claims-at-once",
    "removes-consumer",
];
const LOSSES: usize = 5;

#[derive(Default)]
pub struct Effects {
    counts: [u64; SENTENCES.len()],
    /// The IDs that an XADD has as a value, which is how an entry is dead-lettered.
    listed: BTreeSet<Id>,
    /// Those of them that the XADD gave the entry's fields too.
    copied: BTreeSet<Id>,
}

impl Effects {
    /// `loaded` is the state after the load.
    pub fn add_command(&mut self, reading: &Reading<'_>, loaded: &Server) {
        if reading.command.name == "XADD" {
            let values: Vec<_> = reading.values(Role::Text).collect();
            for id in values.iter().filter_map(|word| printed_id(word)) {
                let streams = loaded.keys().iter().filter_map(|(_, key)| key.stream());
                let mut payloads = streams.filter_map(|stream| payload(stream, id));
                if payloads.any(|fields| fields.iter().all(|word| values.contains(&word))) {
                    self.copied.insert(id);
                }
                self.listed.insert(id);
            }
        }
        self.count(Effect::ClaimsAtOnce, (reading.value(Role::MinIdle) == Some(b"0")).into());
        self.count(Effect::RemovesConsumer, (reading.command.name == "XGROUP DELCONSUMER").into());
    }

    /// `server` is the state after the events.
    pub fn add_events(&mut self, events: &[Event], server: &Server) {
        // The lowest last delivered ID among the groups of one key.
        let mut slowest = None;
        for event in events {
            let (effect, count) = match event {
                Event::Pending { id, reason, dangling, after, .. } => match reason {
                    PendingReason::Dangled => (Effect::RemovedPending, 1),
                    PendingReason::Restored => continue,
                    PendingReason::DroppedByDelref => (Effect::Dropped, 1),
                    _ if after.as_ref().is_some_and(|it| it.owner.is_some()) => {
                        (Effect::Claimed, 1)
                    }
                    _ if after.is_some() => (Effect::Released, 1),
                    _ if *dangling => (Effect::Cleared, 1),
                    _ if self.copied.contains(id) => (Effect::Copied, 1),
                    _ if self.listed.contains(id) => (Effect::Listed, 1),
                    PendingReason::Acknowledged => (Effect::Abandoned, 1),
                    _ => (Effect::Dropped, 1),
                },
                Event::Entry { key, id, reason, .. } if *reason != EntryReason::Added => {
                    slowest.take_if(|(of, _)| *of != key);
                    let (_, cursor) = slowest.get_or_insert_with(|| {
                        let groups =
                            server.stream(key).into_iter().flat_map(|it| it.groups().iter());
                        (key, groups.map(|(_, group)| group.cursor()).min().unwrap_or(Id::MAX))
                    });
                    (if *id > *cursor { Effect::RemovedUnread } else { Effect::Removed }, 1)
                }
                Event::NoAck { .. } => (Effect::Skipped, 1),
                Event::Group { reason: GroupReason::Destroyed, count, .. } => {
                    (Effect::Dropped, *count)
                }
                Event::Group { reason: GroupReason::Moved, before, after, count, .. } => {
                    (if after > before { Effect::Skipped } else { Effect::Rewound }, *count)
                }
                Event::Key { reason: KeyReason::Removed { entries, pending, .. }, .. } => {
                    self.count(Effect::Dropped, *pending);
                    (Effect::RemovedUnread, *entries)
                }
                _ => continue,
            };
            self.count(effect, count);
        }
    }

    fn count(&mut self, effect: Effect, count: u64) {
        self.counts[effect as usize] += count;
    }

    pub fn loses_work(&self) -> bool {
        self.counts[..LOSSES].iter().any(|count| *count > 0)
    }

    /// A sentence for each effect, the losses first.
    pub fn describe(&self, catalogue: &Catalogue) -> Vec<String> {
        let say = |(name, count): (&str, u64)| {
            catalogue.say(&format!("effect.{name}"), &[("n", &with_commas(count))])
        };
        SENTENCES.into_iter().zip(self.counts).filter(|(_, count)| *count > 0).map(say).collect()
    }
}

pub fn printed_id(word: &[u8]) -> Option<Id> {
    Id::from_printed(str::from_utf8(word).ok()?)
}

//! The ordinary commands that build a stream in a given state.
//!
//! A record can be made only for an entry that exists, so a dangling entry is added with
//! placeholder contents and removed at the end.

use std::collections::BTreeSet;

use pelscope_redis::event::{MAX_DELIVERIES, Record};
use pelscope_redis::{Bytes, Id, cli};

use super::PLACEHOLDER;
use super::state::{DEFAULT_IDMP, GroupState, StreamState};
use crate::history::script::command_line;

const IDS_PER_COMMAND: usize = 100;
/// Room for most lines.
const LINE_BYTES: usize = 128;
/// The [`spare_entry`] of a stream that has no other.
const LOWEST: Id = Id { ms: 0, seq: 1 };

#[derive(Clone, Copy, PartialEq)]
pub enum Pace {
    /// Each command has its own time, which gives consumers their idle and inactive times too.
    Timed,
    /// Every command runs now.
    AtOnce,
}

pub struct TimedCommand {
    pub time: u64,
    /// As redis-cli and a stored history read it.
    pub line: String,
}

impl TimedCommand {
    /// Adds keywords, which need no quoting.
    fn plain(&mut self, text: impl AsRef<str>) -> &mut Self {
        self.line.push(' ');
        self.line.push_str(text.as_ref());
        self
    }

    fn number(&mut self, number: u64) -> &mut Self {
        self.plain(itoa::Buffer::new().format(number))
    }

    fn data(&mut self, word: &[u8]) -> &mut Self {
        self.line.push(' ');
        cli::push_quoted_if_needed(&mut self.line, word);
        self
    }

    fn ids<'a>(&mut self, ids: impl IntoIterator<Item = &'a Id>) -> &mut Self {
        for id in ids {
            self.number(id.ms).line.push('-');
            self.line.push_str(itoa::Buffer::new().format(id.seq));
        }
        self
    }
}

struct Planner<'a> {
    /// Quoted, if it needs that.
    key: &'a str,
    placeholder: &'a str,
    now: u64,
    pace: Pace,
    commands: Vec<TimedCommand>,
}

/// The commands, in order of time. None comes after `now`, which is no earlier than any time in
/// the stream. `key` must not exist.
pub fn commands(key: &[u8], stream: &StreamState, now: u64, pace: Pace) -> Vec<TimedCommand> {
    let (key, placeholder) =
        (&cli::quote_if_needed(key), &command_line(PLACEHOLDER.map(str::as_bytes)));
    let mut plan = Planner { key, placeholder, now, pace, commands: Vec::new() };
    let contacts = stream.consumers().map(|it| it.active.unwrap_or(it.seen).min(it.seen));
    let start = contacts.min().unwrap_or(now);

    let ids = stream.records().map(|(id, _)| *id);
    let mut placeholders: BTreeSet<_> = ids.filter(|id| !stream.entries.contains_key(id)).collect();
    let spare_for = |group| spare_entry(stream, group).filter(|_| pace == Pace::Timed);
    let spares = stream.groups.values().filter_map(spare_for);
    placeholders.extend(spares.filter(|id| !stream.entries.contains_key(id)));

    plan.entries(start, stream, &placeholders);
    for (name, group) in &stream.groups {
        plan.group(start, name, group, spare_for(group));
    }
    plan.remove(stream, &placeholders);
    plan.commands.sort_by_key(|command| command.time);
    plan.commands
}

/// Whether the timed commands give exactly this state.
pub fn is_exact(stream: &StreamState) -> bool {
    let lacks_spare_entry =
        |group| finished_consumers(group).next().is_some() && spare_entry(stream, group).is_none();
    // XSETID can put the last ID below a pending one only after a trim.
    stream.records().all(|(id, _)| *id <= stream.last_id)
        && !stream.groups.values().any(lacks_spare_entry)
}

/// The consumers that have been active but own nothing, with the time of that activity.
fn finished_consumers(group: &GroupState) -> impl Iterator<Item = (&Bytes, u64)> {
    let others = group.consumers.iter().filter(|(_, consumer)| !consumer.owns_any);
    others.filter_map(|(name, consumer)| Some((name, consumer.active?)))
}

/// An entry for the [`finished_consumers`] to claim and acknowledge, which makes them active.
fn spare_entry(stream: &StreamState, group: &GroupState) -> Option<Id> {
    finished_consumers(group).next()?;
    // A released entry will do, since its record is made last.
    let owned = group.pending.iter().filter(|(_, record)| record.owner.is_some());
    let owned: BTreeSet<_> = owned.map(|(id, _)| id).collect();
    stream.entries.keys().chain([&LOWEST]).find(|id| !owned.contains(id)).copied()
}

/// Runs of records that one command can make.
fn batches(pending: &[(Id, Record)]) -> impl Iterator<Item = (&Record, Vec<&Id>)> {
    let runs = pending.chunk_by(|a, b| a.1 == b.1).flat_map(|run| run.chunks(IDS_PER_COMMAND));
    runs.map(|run| (&run[0].1, run.iter().map(|(id, _)| id).collect()))
}

impl Planner<'_> {
    fn time_for(&self, wanted: u64) -> u64 {
        if self.pace == Pace::Timed { wanted } else { self.now }
    }

    fn add(&mut self, time: u64, name: &str) -> &mut TimedCommand {
        let (index, mut line) = (self.commands.len(), String::with_capacity(LINE_BYTES));
        line.push_str(name);
        self.commands.push(TimedCommand { time: self.time_for(time), line });
        &mut self.commands[index]
    }

    fn on_key(&mut self, time: u64, name: &str) -> &mut TimedCommand {
        let key = self.key;
        self.add(time, name).plain(key)
    }

    fn entries(&mut self, time: u64, stream: &StreamState, placeholders: &BTreeSet<Id>) {
        let ids: BTreeSet<_> = stream.entries.keys().chain(placeholders).collect();
        let placeholder = self.placeholder;
        for id in &ids {
            let add = self.on_key(time, "XADD").ids([*id]);
            match stream.entries.get(id) {
                Some(Some(fields)) => fields.iter().fold(add, |add, word| add.data(word)),
                _ => add.plain(placeholder),
            };
        }
        if ids.is_empty() {
            // Only a group can make a stream without using up an ID.
            self.on_key(time, "XGROUP CREATE").plain("placeholder 0 MKSTREAM");
            self.on_key(time, "XGROUP DESTROY").plain("placeholder");
        }
        // ENTRIESREAD is capped at entries-added, so that has to be high enough first.
        let most_read = stream.groups.values().filter_map(|group| group.entries_read).max();
        if let Some(read) = most_read.filter(|&read| read > ids.len() as u64) {
            let top = ids.last().map_or(Id::MIN, |id| **id);
            self.on_key(time, "XSETID").plain(format!("{top} ENTRIESADDED {read}"));
        }
        if stream.idmp != DEFAULT_IDMP {
            let [duration, size] = stream.idmp;
            self.on_key(time, "XCFGSET")
                .plain(format!("IDMP-DURATION {duration} IDMP-MAXSIZE {size}"));
        }
    }

    fn group(&mut self, start: u64, name: &[u8], group: &GroupState, spare: Option<Id>) {
        let create = self.on_key(start, "XGROUP CREATE").data(name).ids([&group.last_delivered]);
        if let Some(read) = group.entries_read {
            create.plain(format!("ENTRIESREAD {read}"));
        }
        for (consumer, times) in &group.consumers {
            let born = times.active.unwrap_or(times.seen);
            self.on_key(born, "XGROUP CREATECONSUMER").data(name).data(consumer);
        }
        for ((consumer, active), spare) in finished_consumers(group).zip(spare.iter().cycle()) {
            let claim = self.on_key(active, "XCLAIM").data(name).data(consumer);
            claim.plain(format!("0 {spare} FORCE JUSTID"));
            self.on_key(active, "XACK").data(name).ids([spare]);
        }
        for (record, ids) in batches(&group.pending) {
            if let Some(owner) = &record.owner {
                let active = group.consumers.get(owner).and_then(|consumer| consumer.active);
                self.deliver(name, owner, active.unwrap_or(self.now), record, &ids);
            } else {
                let release = self.on_key(self.now, "XNACK").data(name);
                release.plain(format!("FAIL IDS {}", ids.len())).ids(ids);
                release.plain(format!("RETRYCOUNT {} FORCE", record.deliveries));
            }
        }
        for (consumer, times) in &group.consumers {
            if times.active.is_some_and(|active| self.time_for(active) < self.time_for(times.seen))
            {
                // A claim that finds nothing moves the consumer's seen time alone.
                self.on_key(times.seen, "XCLAIM").data(name).data(consumer).plain("0 0-0");
            }
        }
    }

    fn deliver(&mut self, group: &[u8], owner: &[u8], active: u64, record: &Record, ids: &[&Id]) {
        let time = self.time_for(active);
        // Only a history read delivers later than its consumer was last active.
        let reread = record.delivered_at > time && record.deliveries > 0;
        let idle = time.saturating_sub(record.delivered_at);
        let count = record.deliveries.min(MAX_DELIVERIES) - u64::from(reread);
        let claim = self.on_key(time, "XCLAIM").data(group).data(owner).plain("0");
        claim.ids(ids.iter().copied()).plain("IDLE").number(idle);
        claim.plain("RETRYCOUNT").number(count).plain("FORCE JUSTID");
        if reread {
            // A batch is a run of the group's PEL, so the owner has no other record within it.
            let before = ids[0].previous().unwrap_or_default();
            let key = self.key;
            let read = self.add(record.delivered_at, "XREADGROUP GROUP").data(group).data(owner);
            read.plain(format!("COUNT {} STREAMS", ids.len())).plain(key).ids([&before]);
        }
    }

    fn remove(&mut self, stream: &StreamState, placeholders: &BTreeSet<Id>) {
        // Trimming leaves max-deleted-entry-id alone, which XSETID could not put back to 0-0. It
        // goes first, since after XDEL it can leave an empty node that Redis 8.8.0 fails to load.
        let first = stream.entries.keys().next();
        let (trimmed, deleted): (Vec<&Id>, Vec<_>) =
            placeholders.iter().partition(|id| first.is_none_or(|first| *id < first));
        if !trimmed.is_empty() {
            let threshold = first.map_or("MAXLEN 0".into(), |first| format!("MINID {first}"));
            self.on_key(self.now, "XTRIM").plain(threshold);
        }
        for ids in deleted.chunks(IDS_PER_COMMAND) {
            self.on_key(self.now, "XDEL").ids(ids.iter().copied());
        }
        let StreamState { last_id, entries_added, max_deleted, .. } = stream;
        let last = deleted.last().map_or(last_id, |&top| top.max(last_id));
        let counters = format!("{last} ENTRIESADDED {entries_added} MAXDELETEDID {max_deleted}");
        self.on_key(self.now, "XSETID").plain(counters);
    }
}

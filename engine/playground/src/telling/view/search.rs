//! Sorting and filtering a Pending Entries List, and acting on all that matches.

use pelscope_redis::event::Record;
use pelscope_redis::{Bytes, Group, Id, cli};
use serde::{Deserialize, Serialize};

use super::{PendingRow, Standing, Window};
use crate::history::Playground;
use crate::history::ledger::standing_of;
use crate::history::script::command_line;

/// So that no command holds a real server up for long.
const IDS_IN_COMMAND: usize = 1000;

/// Which rows of a PEL to show, and in what order. What is absent leaves no row out.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct PendingQuery {
    /// Text that the owner's name contains.
    pub owner: String,
    /// The least idle time. A released entry meets any, as it does in a claim.
    pub min_idle: Option<f64>,
    /// The least delivery count.
    pub min_deliveries: Option<f64>,
    /// Pending, released or dangling. A released entry whose data is gone is both of the last.
    pub standing: Option<Standing>,
    /// The lowest ID, or its time part. Other text matches nothing.
    pub from: String,
    /// The highest, likewise.
    pub to: String,
    /// The column to sort by. Equal rows go by ID.
    pub sort: PendingColumn,
    /// The largest come first.
    pub descending: bool,
}

/// A column of a PEL.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum PendingColumn {
    /// The entry's ID.
    #[default]
    Id,
    /// The owner's name; nobody is the smallest.
    Owner,
    /// The idle time; a released entry has the largest.
    Idle,
    /// The delivery count.
    Deliveries,
    /// Pending, then released, then dangling.
    Standing,
}

/// The rows that match a [`PendingQuery`].
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct PendingMatches {
    /// How many match.
    pub total: u32,
    /// Those in the window.
    pub rows: Vec<PendingRow>,
}

impl Playground {
    /// A window on the rows that match. It takes one pass over the PEL, and sorts only the window.
    pub fn search_pending(
        &self,
        key: &[u8],
        group: &[u8],
        query: &PendingQuery,
        window: Window,
    ) -> Option<PendingMatches> {
        let found = self.server().group(key, group)?;
        let mut matches = query.matches(found, self.server().now());
        let total = matches.len();
        let start = window.offset.min(total);
        let end = start.saturating_add(window.limit).min(total);
        if end < total {
            matches.select_nth_unstable(end);
        }
        if start < end {
            matches[..end].select_nth_unstable(start);
        }
        matches[start..end].sort_unstable();
        let row = |&(_, rank): &(u64, u32)| {
            self.pending(key, group, Window { offset: rank as usize, limit: 1 })?.pop()
        };
        let rows = matches[start..end].iter().filter_map(row).collect();
        Some(PendingMatches { total: total as u32, rows })
    }

    /// The script that does the action with the ID `action`, from [`Self::actions`], to every
    /// match. A claim keeps the query's least idle time.
    pub fn act_on_matches(
        &self,
        key: &[u8],
        group: &[u8],
        query: &PendingQuery,
        action: &str,
    ) -> Option<String> {
        let found = self.server().group(key, group)?;
        let matches = query.matches(found, self.server().now());
        let id_at = |&(_, rank): &(u64, u32)| Some(found.pending().at(rank as usize)?.0);
        let first = id_at(matches.iter().min()?)?;
        let model =
            self.actions(key, group, first).concat().into_iter().find(|it| it.id == action)?;
        let model = cli::split(model.script.as_bytes()).ok()?;
        let model: Vec<_> = model.iter().collect();
        let place = model.iter().rposition(|word| *word == first.to_string().as_bytes())?;
        let command = |part: &[(u64, u32)]| {
            // These commands have a number just before their IDs.
            let number = match model[0] {
                b"XCLAIM" => Some(query.min_idle.unwrap_or(0.0) as u64),
                b"XNACK" | b"XACKDEL" => Some(part.len() as u64),
                _ => None,
            };
            let before = model[..place - usize::from(number.is_some())].iter().copied();
            let ids = part.iter().filter_map(id_at).map(|id| id.to_string());
            let own: Vec<_> = number.map(|n| n.to_string()).into_iter().chain(ids).collect();
            let after = model[place + 1..].iter().copied();
            command_line(before.chain(own.iter().map(String::as_bytes)).chain(after))
        };
        Some(matches.chunks(IDS_IN_COMMAND).map(command).collect::<Vec<_>>().join("\n"))
    }
}

impl PendingQuery {
    /// Each match's place in the sort and its rank in the PEL, in the order of the IDs.
    fn matches(&self, group: &Group, now: u64) -> Vec<(u64, u32)> {
        let (Some(from), Some(to)) = (bound(&self.from, 0), bound(&self.to, u64::MAX)) else {
            return Vec::new();
        };
        let mut dangling = Vec::new();
        if self.standing.is_some() || self.sort == PendingColumn::Standing {
            dangling.extend(group.dangling_queue().map(|(id, _)| id));
            dangling.sort_unstable();
        }
        let mut dangling = dangling.into_iter().filter(|id| *id >= from).peekable();
        let mut owners = Owners::new(group, &self.owner);
        let ranks = group.pending().count_below(&from)..group.pending().count_through(&to);
        let mut matches = Vec::with_capacity(ranks.len());
        for (rank, (id, pending)) in ranks.clone().zip(group.pending().iter_from(ranks.start)) {
            let record = pending.record();
            let standing = standing_of(record, dangling.next_if_eq(id).is_some());
            let idle = if record.owner.is_some() { record.idle(now) } else { u64::MAX };
            let is_match = self.has_standing(record, standing)
                && self.min_idle.is_none_or(|least| idle as f64 >= least)
                && self.min_deliveries.is_none_or(|least| record.deliveries as f64 >= least)
                && (self.owner.is_empty() || owners.is_wanted(record));
            if is_match {
                let place = match self.sort {
                    PendingColumn::Id => rank as u64,
                    PendingColumn::Owner => owners.rank(record).map_or(0, |rank| rank as u64 + 1),
                    PendingColumn::Idle => idle,
                    PendingColumn::Deliveries => record.deliveries,
                    PendingColumn::Standing => standing as u64,
                };
                matches.push((if self.descending { !place } else { place }, rank as u32));
            }
        }
        matches
    }

    fn has_standing(&self, record: &Record, standing: Standing) -> bool {
        match self.standing {
            Some(Standing::Released) => record.owner.is_none(),
            wanted => wanted.is_none_or(|wanted| wanted == standing),
        }
    }
}

/// One end of a range of IDs. A part that is left out is `missing`.
fn bound(text: &str, missing: u64) -> Option<Id> {
    let (ms, seq) = text.trim().split_once('-').unwrap_or((text.trim(), ""));
    let part = |part: &str| if part.is_empty() { Some(missing) } else { part.parse().ok() };
    Some(Id { ms: part(ms)?, seq: part(seq)? })
}

/// A group's consumers by rank, so that a pass over the PEL searches no name twice.
struct Owners<'a> {
    names: Vec<&'a Bytes>,
    wanted: Vec<bool>,
    /// Neighbouring records often have the same owner.
    last: usize,
}

impl<'a> Owners<'a> {
    fn new(group: &'a Group, text: &str) -> Self {
        let names: Vec<_> = group.consumers().iter().map(|(name, _)| name).collect();
        let wanted = names.iter().map(|name| name.label().contains(text)).collect();
        Self { names, wanted, last: 0 }
    }

    fn rank(&mut self, record: &Record) -> Option<usize> {
        let owner = record.owner.as_ref()?;
        if self.names.get(self.last) != Some(&owner) {
            self.last = self.names.binary_search(&owner).ok()?;
        }
        Some(self.last)
    }

    fn is_wanted(&mut self, record: &Record) -> bool {
        self.rank(record).is_some_and(|rank| self.wanted[rank])
    }
}

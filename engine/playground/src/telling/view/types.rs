//! What views are made of. Times and durations are milliseconds as `f64`, which is exact below
//! the clock's limit; IDs and delivery counts are text.

use pelscope_redis::{Bytes, Id, Release};
use serde::Serialize;

use crate::base::note::{Note, Suggestion};
pub use crate::history::ledger::{Cause, OtherCause, Standing};

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Overview {
    /// The server that answers.
    pub server: Release,
    /// How many of the first steps are set-up.
    pub setup_steps: u32,
    /// The set-up rebuilds a real stream.
    pub loaded: bool,
    pub start: f64,
    pub now: f64,
    pub position: u32,
    pub length: u32,
    pub can_undo: bool,
    /// Steps with the same branch and index are the same, except for a growing clock move.
    pub branch: u32,
    /// Histories left behind by a reset or by running from the past, newest first.
    pub set_aside: Vec<SetAside>,
    pub clients: Vec<ClientView>,
    pub key_count: u32,
    /// The stream that the latest steps were about.
    pub focus: Option<Bytes>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct SetAside {
    pub branch: u32,
    /// The steps that were left behind.
    pub steps: u32,
    /// The position at which they were left.
    pub at: u32,
    /// The last command among them, shortened.
    pub line: String,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ClientView {
    pub name: Bytes,
    /// The command that it is blocked on.
    pub waiting: Option<String>,
    pub until: Option<f64>,
    /// How many commands it has queued, inside MULTI.
    pub queued: Option<u32>,
    pub resp3: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct KeyView {
    pub name: Bytes,
    /// A string key's value, shortened; absent for a stream.
    pub value: Option<String>,
    pub ttl: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct StreamView {
    pub key: Bytes,
    pub length: u32,
    /// Entries, deleted ones included.
    pub rows: u32,
    /// The row of the first entry that the last step touched.
    pub focus: Option<u32>,
    /// The first [`GROUPS_SHOWN`] groups.
    pub groups: Vec<GroupView>,
    pub group_count: u32,
}

pub const GROUPS_SHOWN: usize = 50;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct GroupView {
    pub name: Bytes,
    pub cursor: Id,
    /// Absent where Redis says nil.
    pub lag: Option<String>,
    /// Rows in its PEL: pending, released and dangling together.
    pub records: u32,
    /// The PEL row of the first entry that the last step touched.
    pub focus: Option<u32>,
    pub consumers: u32,
    pub tally: Tally,
}

/// How many entries stand where in one group.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Tally {
    pub unread: u32,
    pub pending: u32,
    pub released: u32,
    pub dangling: u32,
    pub acknowledged: u32,
    pub no_ack: u32,
    pub dropped: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct EntryRow {
    pub id: Id,
    /// Names and values as they would be typed, shortened; absent once deleted.
    pub fields: Option<String>,
    /// The last step added or deleted it.
    pub touched: bool,
    /// One for each group of the [`StreamView`].
    pub cells: Vec<Cell>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Cell {
    pub standing: Standing,
    pub owner: Option<Bytes>,
    /// A released entry's place in line, from 1.
    pub place: Option<u32>,
    pub last_delivered: bool,
    pub touched: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct PendingRow {
    pub id: Id,
    /// Absent, like `idle`, once released.
    pub owner: Option<Bytes>,
    pub idle: Option<f64>,
    pub deliveries: String,
    /// The count is the largest there is, as FATAL sets it.
    pub maxed: bool,
    pub dangling: bool,
    pub place: Option<u32>,
    pub touched: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ConsumerRow {
    pub name: Bytes,
    pub pending: u32,
    pub idle: f64,
    /// Absent until it has been given a pending entry.
    pub inactive: Option<f64>,
}

/// What the last step did in one group.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Transitions {
    pub key: Bytes,
    pub group: Bytes,
    pub moves: Vec<Move>,
    /// Entries that the step removed from the stream.
    pub deleted: u32,
    /// Entries that the step acknowledged, or ACKED spared, and that are still in the stream.
    pub kept: u32,
    /// This group is why ACKED spared an entry.
    pub holds: bool,
}

/// Entries that went the same way for the same reason.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Move {
    /// Absent for an entry that was just added.
    pub from: Option<Standing>,
    pub to: Standing,
    pub cause: Cause,
    pub count: u32,
    pub first: Id,
}

/// One entry's life in one group, or in the stream itself.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Life {
    pub group: Option<Bytes>,
    pub standing: Option<Standing>,
    /// The latest [`MOMENTS_SHOWN`], oldest first, after `earlier` that are left out.
    pub moments: Vec<Moment>,
    pub earlier: u32,
}

pub const MOMENTS_SHOWN: usize = 50;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Moment {
    /// The position just after the step.
    pub position: u32,
    pub at: f64,
    pub text: String,
}

/// One step as a console shows it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct LogEntry {
    /// The position just after the step.
    pub position: u32,
    /// Absent for a clock move.
    pub client: Option<Bytes>,
    /// The command or directive, which `runScript` reads back.
    pub line: String,
    /// The line of the pasted text that it was read from, counted from 1.
    pub source_line: Option<u32>,
    /// How far a clock move went.
    pub advanced: Option<f64>,
    pub reply: Printed,
    pub blocked: bool,
    pub woken: Vec<Printed>,
    pub notes: Vec<Note>,
    /// The same command in each of its modes, if it has any.
    pub variants: Vec<Suggestion>,
}

/// The start of what redis-cli prints for one client.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Printed {
    pub client: Bytes,
    pub text: String,
    /// `text` is cut short; the whole is in the `Step`.
    pub cut: bool,
    pub error: bool,
}

//! What views are made of. Times and durations are milliseconds as `f64`, which is exact below
//! the clock's limit; IDs and delivery counts are text.

use pelscope_redis::{Bytes, Id, Release};
use serde::Serialize;

use crate::base::note::{Note, Suggestion};
pub use crate::history::ledger::{Cause, OtherCause, Standing};

/// The history, the clock and the clients.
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
    /// The clock at the start of the history.
    pub start: f64,
    /// The clock.
    pub now: f64,
    /// The steps taken so far.
    pub position: u32,
    /// The steps in the history, those after the position included.
    pub length: u32,
    /// An undo would move.
    pub can_undo: bool,
    /// Steps with the same branch and index are the same, except for a growing clock move.
    pub branch: u32,
    /// Histories left behind by a reset or by running from the past, newest first.
    pub set_aside: Vec<SetAside>,
    /// The first clients, by name.
    pub clients: Vec<ClientView>,
    /// How many keys there are.
    pub key_count: u32,
    /// The stream that the latest steps were about.
    pub focus: Option<Bytes>,
}

/// A history that was left behind.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct SetAside {
    /// Its number, for bringing it back.
    pub branch: u32,
    /// The steps that were left behind.
    pub steps: u32,
    /// The position at which they were left.
    pub at: u32,
    /// The last command among them, shortened.
    pub line: String,
}

/// One connection.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ClientView {
    /// Its name in the history.
    pub name: Bytes,
    /// The command that it is blocked on.
    pub waiting: Option<String>,
    /// When its wait times out.
    pub until: Option<f64>,
    /// How many commands it has queued, inside MULTI.
    pub queued: Option<u32>,
    /// It has chosen RESP3.
    pub resp3: bool,
}

/// One key.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct KeyView {
    /// Its name.
    pub name: Bytes,
    /// A string key's value, shortened; absent for a stream.
    pub value: Option<String>,
    /// The time until it expires.
    pub ttl: Option<f64>,
}

/// A stream and its groups, without their rows.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct StreamView {
    /// Its key.
    pub key: Bytes,
    /// The entries that it holds.
    pub length: u32,
    /// Entries, deleted ones included.
    pub rows: u32,
    /// The row of the first entry that the last step touched.
    pub focus: Option<u32>,
    /// The first [`GROUPS_SHOWN`] groups.
    pub groups: Vec<GroupView>,
    /// How many groups it has.
    pub group_count: u32,
}

/// How many of a stream's groups the views cover.
pub const GROUPS_SHOWN: usize = 50;

/// One consumer group.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct GroupView {
    /// Its name.
    pub name: Bytes,
    /// Its last delivered ID.
    pub cursor: Id,
    /// Absent where Redis says nil.
    pub lag: Option<String>,
    /// Rows in its PEL: pending, released and dangling together.
    pub records: u32,
    /// The PEL row of the first entry that the last step touched.
    pub focus: Option<u32>,
    /// How many consumers it has.
    pub consumers: u32,
    /// How many entries stand where.
    pub tally: Tally,
}

/// How many entries stand where in one group.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Tally {
    /// Those that `>` will deliver.
    pub unread: u32,
    /// Those that a consumer holds.
    pub pending: u32,
    /// Those that XNACK handed back.
    pub released: u32,
    /// Those in the PEL and gone from the stream.
    pub dangling: u32,
    /// Those that the group finished.
    pub acknowledged: u32,
    /// Those read with NOACK.
    pub no_ack: u32,
    /// Those that left the PEL unfinished.
    pub dropped: u32,
}

/// One entry in the stream's table.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct EntryRow {
    /// Its ID.
    pub id: Id,
    /// Names and values as they would be typed, shortened; absent once deleted.
    pub fields: Option<String>,
    /// The last step added or deleted it.
    pub touched: bool,
    /// One for each group of the [`StreamView`].
    pub cells: Vec<Cell>,
}

/// One entry in one group.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Cell {
    /// Where it stands.
    pub standing: Standing,
    /// The consumer that holds it.
    pub owner: Option<Bytes>,
    /// A released entry's place in line, from 1.
    pub place: Option<u32>,
    /// It is the group's last delivered ID.
    pub last_delivered: bool,
    /// The last step changed it in this group.
    pub touched: bool,
}

/// One row of a Pending Entries List.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct PendingRow {
    /// The entry's ID.
    pub id: Id,
    /// Absent, like `idle`, once released.
    pub owner: Option<Bytes>,
    /// The time since its last delivery.
    pub idle: Option<f64>,
    /// How many times it has been delivered.
    pub deliveries: String,
    /// The count is the largest there is, as FATAL sets it.
    pub maxed: bool,
    /// The entry is gone from the stream.
    pub dangling: bool,
    /// A released entry's place in line, from 1.
    pub place: Option<u32>,
    /// The last step changed it.
    pub touched: bool,
}

/// One consumer of a group.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ConsumerRow {
    /// Its name.
    pub name: Bytes,
    /// How many entries it holds.
    pub pending: u32,
    /// The time since it last tried to read or claim.
    pub idle: f64,
    /// Absent until it has been given a pending entry.
    pub inactive: Option<f64>,
}

/// What the last step did in one group.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Transitions {
    /// The stream.
    pub key: Bytes,
    /// The group.
    pub group: Bytes,
    /// The ways that entries went.
    pub moves: Vec<Move>,
    /// Entries that the step removed from the stream.
    pub deleted: u32,
    /// Entries that the step acknowledged, or ACKED spared, and that are still in the stream.
    pub kept: u32,
    /// This group is why ACKED spared an entry.
    pub holds: bool,
    /// It is so because it has that entry pending, and not only unread.
    pub holds_pending: bool,
}

/// Entries that went the same way for the same reason.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Move {
    /// Absent for an entry that was just added.
    pub from: Option<Standing>,
    /// Where they stand after the move.
    pub to: Standing,
    /// What moved them.
    pub cause: Cause,
    /// How many went this way.
    pub count: u32,
    /// The ID of the first.
    pub first: Id,
}

/// One entry's life in one group, or in the stream itself.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Life {
    /// The group; absent for the stream itself.
    pub group: Option<Bytes>,
    /// Where it stands in the group now.
    pub standing: Option<Standing>,
    /// The latest [`MOMENTS_SHOWN`], oldest first, after `earlier` that are left out.
    pub moments: Vec<Moment>,
    /// How many earlier moments are left out.
    pub earlier: u32,
}

/// How many moments a [`Life`] holds at most.
pub const MOMENTS_SHOWN: usize = 50;

/// One thing that happened to an entry.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Moment {
    /// The position just after the step.
    pub position: u32,
    /// The clock then.
    pub at: f64,
    /// What happened.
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
    /// Its reply.
    pub reply: Printed,
    /// The reply that its paste showed, if it showed one.
    pub shown: Option<crate::input::paste::Shown>,
    /// The client now waits.
    pub blocked: bool,
    /// The replies of the first waiting clients that it answered.
    pub woken: Vec<Printed>,
    /// How many waiting clients it answered in all.
    pub woken_count: u32,
    /// What happened, and why.
    pub notes: Vec<Note>,
    /// The same command in each of its modes, if it has any.
    pub variants: Vec<Suggestion>,
}

/// The start of what redis-cli prints for one client.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Printed {
    /// The client that gets it.
    pub client: Bytes,
    /// The text.
    pub text: String,
    /// `text` is cut short; the whole is in the `Step`.
    pub cut: bool,
    /// It is an error.
    pub error: bool,
}

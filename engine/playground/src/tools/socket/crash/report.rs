//! Findings as sentences, each with a history that shows it.

use pelscope_redis::{Id, commands};
use serde::Serialize;

use super::Trial;
use super::points::data_command;
use super::tally::Flaw;
use crate::history::script::{Action, Writer};

/// What can go wrong with an entry, the worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum CrashFindingKind {
    /// It was never done, and cannot come back.
    Lost,
    /// It is still pending or unread.
    Stuck,
    /// It was done more than once.
    Repeated,
}

/// What went wrong with one entry.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct CrashFinding {
    /// What went wrong.
    pub kind: CrashFindingKind,
    /// The entry.
    pub id: Id,
    /// The finding as a sentence.
    pub text: String,
    /// When the worker was killed. It is absent if this happens with no crash.
    pub point: Option<String>,
    /// How many runs showed it.
    pub runs: usize,
    /// The shortest stored history that shows it.
    pub history: String,
    /// The steps in that history.
    pub steps: usize,
}

impl CrashFinding {
    /// The finding with the lowest rank is shown. One that needs no crash comes first.
    pub(super) fn rank(&self) -> (bool, usize, &str) {
        (self.point.is_some(), self.steps, &self.text)
    }
}

/// The result of a crash test.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct CrashReport {
    /// Whether no entry was lost or stuck.
    pub passed: bool,
    /// The result as a sentence or two.
    pub summary: String,
    /// How many crash points were tried.
    pub points: usize,
    /// How many more points the worker did not come to again, since it did not repeat its first run.
    pub unreached: usize,
    /// The findings, the worst first.
    pub findings: Vec<CrashFinding>,
}

impl CrashReport {
    pub(super) fn new(findings: Vec<CrashFinding>, points: usize, unreached: usize) -> Self {
        let count = |kind| findings.iter().filter(|finding| finding.kind == kind).count();
        let (lost, stuck) = (count(CrashFindingKind::Lost), count(CrashFindingKind::Stuck));
        let repeated = count(CrashFindingKind::Repeated);
        let passed = lost + stuck == 0;
        let mut summary = match passed {
            true => {
                format!("Passed: {points} crash points were tried, and no entry was lost or stuck.")
            }
            false => format!(
                "Failed: {points} crash points were tried. Entries lost: {lost}. Entries stuck: {stuck}."
            ),
        };
        if repeated > 0 {
            summary += " A crash can make the worker repeat an entry, so its work must be safe to do twice.";
        }
        if unreached > 0 {
            summary += &format!(
                " Points not tried, because the worker did not send those commands again: {unreached}."
            );
        }
        Self { passed, summary, points, unreached, findings }
    }
}

pub fn findings(trial: &Trial) -> Vec<CrashFinding> {
    let mut flaws = trial.watch.tally.flaws(trial.server());
    // Two streams can have the same ID.
    flaws.sort_by_key(|flaw| (flaw.kind, flaw.id));
    flaws.dedup_by_key(|flaw| (flaw.kind, flaw.id));
    if flaws.is_empty() {
        return Vec::new();
    }
    let (history, steps) = short_history(trial);
    let point = trial.crash_point();
    let when = match &point {
        Some(point) => format!("if the worker crashes {point}"),
        None => "even with no crash".into(),
    };
    let finding = |flaw: &Flaw<'_>| {
        let (kind, id) = (flaw.kind, flaw.id);
        let (verb, detail) = match kind {
            CrashFindingKind::Lost => ("is lost", why_lost(flaw)),
            CrashFindingKind::Stuck => ("is stuck", why_stuck(flaw, trial)),
            CrashFindingKind::Repeated => ("is done more than once", String::new()),
        };
        let text = format!("{id} of {} {verb} {when}.{detail}", flaw.source.key.label());
        CrashFinding {
            kind,
            id,
            text,
            point: point.clone(),
            runs: 1,
            history: history.clone(),
            steps,
        }
    };
    flaws.iter().map(finding).collect()
}

fn why_lost(flaw: &Flaw<'_>) -> String {
    match &flaw.source.group {
        Some(group) => format!(
            " The worker never does it, and the group {} will not deliver it again.",
            group.label()
        ),
        None => " The worker reads past it, and never does it.".into(),
    }
}

fn why_stuck(flaw: &Flaw<'_>, trial: &Trial) -> String {
    let group =
        flaw.source.group.as_ref().and_then(|it| trial.server().group(&flaw.source.key, it));
    let Some(record) = group.and_then(|group| group.record(flaw.id)) else {
        return " The worker does not read it.".into();
    };
    if trial.is_endless {
        return " It is still pending, and the worker retries without a limit.".into();
    }
    let state = match &record.owner {
        Some(owner) => format!("It stays pending for {}", owner.label()),
        None => "It stays released".into(),
    };
    format!(" {state}, and the worker neither claims nor acknowledges it.")
}

/// The trial's history and its length, without handshakes, and without the idle rounds at its end.
fn short_history(trial: &Trial) -> (String, usize) {
    let playground = &trial.playground;
    let mut writer = Writer::new(playground.start(), playground.setup());
    let mut steps = 0;
    for index in 0..trial.telling_steps {
        let Some(action) = playground.history().action(index) else { break };
        if index < playground.setup().steps || is_worth_showing(&action) {
            writer.action(action);
            steps += 1;
        }
    }
    (writer.finish(), steps)
}

fn is_worth_showing(action: &Action<'_>) -> bool {
    let Action::Command { words, .. } = action else { return true };
    data_command(&words.clone().collect::<Vec<_>>()).is_some()
        || commands::resolve(words.clone()).is_some_and(|command| {
            matches!(
                command.name,
                "MULTI" | "DISCARD" | "FLUSHALL" | "FLUSHDB" | "CONFIG SET" | "QUIT"
            )
        })
}

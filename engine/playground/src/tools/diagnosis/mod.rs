//! Finds what is wrong with a stream, and turns a rehearsed fix into commands for the real server.
//! See docs/real-streams.md.
//!
//! Findings read the state at the position, and the gaps of a partial load. So they are the same
//! after a reload, and one goes away when a fix for it is rehearsed.

mod checks;
mod effects;
mod finding;
mod fixes;
mod repair;
mod unread;

use std::cmp::Reverse;
use std::collections::BTreeMap;

pub use finding::{Certainty, Finding, FindingKind};
pub use repair::{Rehearsal, Repair};
use serde::Serialize;

use self::checks::GroupCheck;
use super::rebuild::describe_gaps;
use crate::base::catalogue::Catalogue;
use crate::history::{Gap, GapKind, Playground};

/// How to diagnose.
#[derive(Clone, Copy, Debug)]
pub struct DiagnosisOptions {
    /// A consumer is silent when it has not read or claimed for this many milliseconds.
    pub idle: u64,
    /// Whether to write out each fix, which can be long.
    pub with_fixes: bool,
}

impl Default for DiagnosisOptions {
    fn default() -> Self {
        Self { idle: 300_000, with_fixes: true }
    }
}

/// What is wrong with a playground's streams.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Diagnosis {
    /// The worst first.
    pub findings: Vec<Finding>,
    /// What the load did not know, where that could hide a finding.
    pub unknown: Vec<String>,
    /// What else it left out. The findings allow for that, and the playground's tables do not.
    pub left_out: Vec<String>,
}

/// Checks every stream, as it is at the position. `catalogue` is one from `rebuild::catalogue`.
pub fn diagnose(
    playground: &Playground,
    options: DiagnosisOptions,
    catalogue: &Catalogue,
) -> Diagnosis {
    let (server, all_gaps) = (playground.server(), playground.setup().gaps());
    let mut gaps = BTreeMap::<(&[u8], Option<&[u8]>), Vec<&Gap>>::new();
    for gap in all_gaps {
        let is_of_group =
            matches!(gap.kind, GapKind::Unread | GapKind::Pending | GapKind::Consumers);
        gaps.entry((&gap.key, is_of_group.then_some(&gap.group))).or_default().push(gap);
    }
    let gaps_of = |key, group| gaps.get(&(key, group)).map_or(&[][..], Vec::as_slice);

    let mut findings = Vec::new();
    for stream in server.keys().iter().filter_map(|(_, key)| key.stream()) {
        let stream_gaps = gaps_of(stream.key(), None);
        for (name, group) in stream.groups().iter() {
            let gaps = [stream_gaps, gaps_of(stream.key(), Some(name))].concat();
            let check = GroupCheck { stream, group, gaps, now: server.now(), options, catalogue };
            findings.extend(check.findings());
        }
        findings.extend(checks::never_trimmed(stream, stream_gaps, server.now(), catalogue));
    }
    findings.sort_by_key(|finding| (finding.kind, Reverse(finding.count)));

    let hides_findings = |gap: &Gap| match gap.kind {
        GapKind::Payloads | GapKind::Entries => false,
        GapKind::Unread => gap.count == 0,
        _ => true,
    };
    let describe = |hides: bool| {
        describe_gaps(all_gaps.iter().filter(|gap| hides_findings(gap) == hides), catalogue)
    };
    Diagnosis { findings, unknown: describe(true), left_out: describe(false) }
}

/// `20000` as `20,000`.
fn with_commas(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", with_commas(number / 1000), number % 1000),
    }
}

//! A finding, and how its sentences are put together.

use pelscope_redis::{Bytes, Id};
use serde::Serialize;

use super::with_commas;
use crate::base::catalogue::{Catalogue, Values};

/// What is wrong. The worst kinds come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum FindingKind {
    /// Entries were removed before the group read them.
    LostUnread,
    /// Pending entries have no data.
    Dangling,
    /// Entries were delivered far more often than the rest, or marked FATAL.
    Poison,
    /// Consumers hold work and have stopped reading. The count is of consumers.
    SilentConsumers,
    /// Entries wait for a group that nobody reads.
    StalledGroup,
    /// Entries were released, and the group reads on without claiming them.
    ReleasedUnclaimed,
    /// Entries that every group has finished are never trimmed.
    NeverTrimmed,
}

impl FindingKind {
    /// The name of its sentences in catalogue/*/rebuild.txt.
    fn sentences(self) -> &'static str {
        ["lost", "dangling", "poison", "silent", "stalled", "released", "untrimmed"][self as usize]
    }
}

/// How far a count can be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Certainty {
    /// It is the true number.
    Exact,
    /// The true number may be higher.
    AtLeast,
    /// There is no count.
    Unknown,
}

impl Certainty {
    pub(super) fn exact_if(is_exact: bool) -> Self {
        if is_exact { Self::Exact } else { Self::AtLeast }
    }
}

/// One thing that is wrong with a stream or one of its groups.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Finding {
    /// What is wrong.
    pub kind: FindingKind,
    /// The stream's key.
    pub key: Bytes,
    /// The group, unless it is about the whole stream.
    pub group: Option<Bytes>,
    /// How many entries or consumers. It is absent where the counters cannot tell.
    #[cfg_attr(feature = "typescript", ts(type = "number | null"))]
    pub count: Option<u64>,
    /// How far `count` can be trusted.
    pub certainty: Certainty,
    /// The finding and its evidence, as whole sentences.
    pub text: String,
    /// The words that follow the count.
    pub title: String,
    /// What shows it.
    pub evidence: String,
    /// The rule by which it is reported.
    pub threshold: String,
    /// That rule's number, if it has one: deliveries for poison, and otherwise milliseconds.
    #[cfg_attr(feature = "typescript", ts(type = "number | null"))]
    pub limit: Option<u64>,
    /// What the worker's code must change so that it does not recur.
    pub prevention: String,
    /// What the fix does, or why there is none.
    pub remedy: String,
    /// Whether there is a fix.
    pub has_fix: bool,
    /// The fix, as lines for redis-cli.
    pub fix: Vec<String>,
    /// One of the entries, if any is loaded.
    pub example: Option<Id>,
}

/// What a check has found, before it is put into words.
pub struct Draft<'a> {
    pub kind: FindingKind,
    pub count: u64,
    pub certainty: Certainty,
    /// Which of the kind's sentences give the evidence.
    pub evidence: &'a [&'a str],
    pub values: &'a Values<'a>,
    pub limit: Option<u64>,
    pub example: Option<Id>,
    pub remedy: Remedy,
}

/// Each has the name of the sentence that describes it.
pub enum Remedy {
    Fix(&'static str, Vec<String>),
    None(&'static str),
}

impl Draft<'_> {
    pub fn finish(self, key: &Bytes, group: Option<&Bytes>, catalogue: &Catalogue) -> Finding {
        let Self { kind, count, certainty, example, .. } = self;
        let (n, group_name) =
            (with_commas(count), crate::base::phrases::name(group.unwrap_or(key)));
        let values = [&[("n", &n as _), ("group", &group_name as _)], self.values].concat();
        let say = |part: &str| catalogue.say(&format!("{}.{part}", kind.sentences()), &values);

        let title = say("title");
        let mut text = match certainty {
            Certainty::Exact => catalogue.say("finding.exact", &[("n", &n), ("title", &title)]),
            Certainty::AtLeast => catalogue.say("finding.least", &[("n", &n), ("title", &title)]),
            Certainty::Unknown => catalogue.say("finding.unknown", &[("title", &title)]),
        };
        let mut evidence = String::new();
        self.evidence.iter().for_each(|part| catalogue.add_sentence(&mut evidence, &say(part)));
        catalogue.add_sentence(&mut text, &evidence);
        let (remedy, fix) = match self.remedy {
            Remedy::Fix(sentence, lines) => (sentence, Some(lines)),
            Remedy::None(sentence) => (sentence, None),
        };
        Finding {
            kind,
            key: key.clone(),
            group: group.cloned(),
            count: (certainty != Certainty::Unknown).then_some(count),
            certainty,
            text,
            title,
            evidence,
            threshold: say("threshold"),
            limit: self.limit,
            prevention: say("prevention"),
            remedy: catalogue.say(&format!("remedy.{remedy}"), &values),
            has_fix: fix.is_some(),
            fix: fix.unwrap_or_default(),
            example,
        }
    }
}

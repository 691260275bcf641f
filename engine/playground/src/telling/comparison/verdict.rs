//! What a column's steps cost whom. It is chosen from the facts that explain those steps.

use pelscope_redis::commands::Reading;
use pelscope_redis::{Bytes, WordIter};
use serde::Serialize;

use crate::base::catalogue::Catalogue;
use crate::base::phrases::name;
use crate::history::{Playground, Step};
use crate::telling::explain::{Fact, Kind, Rank, spell_ids, spell_names};

const GROUPS_NAMED: usize = 6;

/// The worst that a column's steps did.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Cost {
    /// No work is lost or repeated.
    Nothing,
    /// Work may be done twice.
    Repeated,
    /// Nothing is lost yet, and a crash would lose work.
    AtRisk,
    /// The server refused a command.
    Refused,
    /// Work or data is lost.
    Lost,
    /// Between servers: some step answers differently.
    Differs,
}

/// What a column opens with.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "ColumnVerdict"))]
pub struct Verdict {
    /// The worst that happened.
    pub cost: Cost,
    /// A few words on who pays.
    pub title: String,
    /// One sentence on why. It may be empty.
    pub reason: String,
}

/// The facts that make a verdict, the weightiest first, each with the name of its sentences in
/// catalogue/*/compare.txt. A refusal weighs less than a loss and more than the rest.
const WEIGHTY: [(Kind, Cost, &str); 20] = [
    (Kind::KeyRemovedWithGroups, Cost::Lost, "key"),
    (Kind::KeyExpiredWithGroups, Cost::Lost, "key"),
    (Kind::GroupDestroyedWithPending, Cost::Lost, "group"),
    (Kind::DroppedByDelref, Cost::Lost, "dropped"),
    (Kind::DroppedWithConsumer, Cost::Lost, "dropped"),
    (Kind::RemovedUnread, Cost::Lost, "unread"),
    (Kind::LeftDangling, Cost::Lost, "dangling"),
    (Kind::DroppedByClaim, Cost::Lost, "dropped"),
    (Kind::CursorMovedOn, Cost::AtRisk, "skipped"),
    (Kind::ReadWithNoAck, Cost::AtRisk, "noack"),
    (Kind::CursorMovedBack, Cost::Repeated, "rewound"),
    (Kind::DeliveredAsNew, Cost::Repeated, "again"),
    (Kind::ClaimedFromOwner, Cost::Repeated, "claimed"),
    (Kind::ClaimedJustId, Cost::Repeated, "claimed"),
    (Kind::ReleasedFatal, Cost::Nothing, "fatal"),
    (Kind::ReleasedFail, Cost::Nothing, "fail"),
    (Kind::ReleasedSilent, Cost::Nothing, "silent"),
    (Kind::KeptForPending, Cost::Nothing, "kept"),
    (Kind::KeptForUnread, Cost::Nothing, "kept"),
    (Kind::Delivered, Cost::Nothing, "pending"),
];

/// What has been gathered from a column's steps.
#[derive(Clone)]
pub struct Evidence {
    /// The index of the next step to gather.
    next: usize,
    /// The weightiest fact, with its place in [`WEIGHTY`].
    weightiest: Option<(usize, Fact)>,
    losses: usize,
    is_refused: bool,
    pub groups: Vec<Bytes>,
}

impl From<usize> for Evidence {
    fn from(first_step: usize) -> Self {
        Self {
            next: first_step,
            weightiest: None,
            losses: 0,
            is_refused: false,
            groups: Vec::new(),
        }
    }
}

impl Evidence {
    /// The evidence of all the steps. The last is not remembered, since a clock may lengthen it.
    pub fn through(&mut self, playground: &mut Playground) -> Self {
        while self.next + 1 < playground.len() {
            self.add(playground.step(self.next));
        }
        let mut all = self.clone();
        all.add(playground.step(self.next));
        all
    }

    fn add(&mut self, step: Option<Step<'_>>) {
        let Some(step) = step else { return };
        self.next += 1;
        self.is_refused |= step.failed();
        for fact in step.facts() {
            for group in &fact.groups {
                if self.groups.len() < GROUPS_NAMED && !self.groups.contains(group) {
                    self.groups.push(group.clone());
                }
            }
            self.losses += usize::from(fact.kind.rank() == Rank::Loss);
            // A claim repeats work only if it takes the entry from another consumer.
            let is_claim = matches!(fact.kind, Kind::ClaimedFromOwner | Kind::ClaimedJustId);
            let changes_hands = fact.owners.iter().any(|owner| !fact.actors.contains(owner));
            let place = WEIGHTY
                .iter()
                .position(|row| row.0 == fact.kind)
                .filter(|_| !is_claim || changes_hands);
            if let Some(place) =
                place.filter(|place| self.weightiest.as_ref().is_none_or(|it| *place < it.0))
            {
                self.weightiest = Some((place, fact));
            }
        }
    }

    pub fn verdict(&self, catalogue: &Catalogue) -> Verdict {
        let weightiest = self.weightiest.as_ref().map(|(place, fact)| (WEIGHTY[*place], fact));
        let plain =
            |cost, key| Verdict { cost, title: catalogue.say(key, &[]), reason: String::new() };
        let ((_, cost, sentence), fact) = match weightiest {
            Some(found @ ((_, Cost::Lost, _), _)) => found,
            _ if self.is_refused => return plain(Cost::Refused, "verdict.refused"),
            Some(found) => found,
            None => return plain(Cost::Nothing, "verdict.nothing"),
        };
        let say = |part: &str| {
            catalogue.say(
                &[part, sentence].concat(),
                &[
                    ("key", &name(&fact.key)),
                    ("group", &spell_names(catalogue, &fact.groups)),
                    ("groups", &fact.groups.len()),
                    ("ids", &spell_ids(catalogue, &fact.ids)),
                    ("count", &fact.ids.len()),
                    ("who", &spell_names(catalogue, &fact.actors)),
                ],
            )
        };
        let mut reason = say("because.");
        if self.losses > 1 {
            catalogue.add_sentence(&mut reason, &catalogue.say("because.more", &[]));
        }
        Verdict { cost, title: say("verdict."), reason }
    }
}

/// The verdict on one server, given the first steps that the servers answer differently.
pub fn between_servers(playground: &mut Playground, differing: &[u32]) -> Verdict {
    let refuses = |index: &u32| playground.step(*index as usize).is_some_and(|step| step.failed());
    let (cost, key, index) = match (differing.iter().copied().find(refuses), differing.first()) {
        (Some(index), _) => (Cost::Refused, "verdict.server-refuses", index),
        (None, Some(index)) => (Cost::Differs, "verdict.server-differs", *index),
        (None, None) => (Cost::Nothing, "verdict.server-same", 0),
    };
    let title = playground.catalogue().say(key, &[("step", &(index + 1))]);
    Verdict { cost, title, reason: String::new() }
}

/// When to use a command: the sentence `use.NAME` for one of its keywords, or else for its name.
pub fn use_when(words: WordIter<'_>, catalogue: &Catalogue) -> Option<String> {
    let words: Vec<_> = words.collect();
    let reading = Reading::of(&words)?;
    let mut names =
        reading.keywords().map(|(_, keyword)| keyword.name).chain([reading.command.name]);
    let advice = |name| catalogue.entries().find(|(key, _)| key.strip_prefix("use.") == Some(name));
    names.find_map(advice).map(|(_, sentence)| sentence.into())
}

#[test]
fn every_kind_of_loss_has_a_verdict() {
    for kind in Kind::ALL.iter().filter(|kind| kind.rank() == Rank::Loss) {
        assert!(WEIGHTY.iter().any(|row| (row.0, row.1) == (*kind, Cost::Lost)), "{kind:?}");
    }
}

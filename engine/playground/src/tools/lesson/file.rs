//! What a lesson's data file holds. Scripts and replies are lists of lines.

use std::collections::{BTreeMap, BTreeSet};

use pelscope_redis::Id;
use serde::de::Error;
use serde::{Deserialize, Deserializer};

use super::{COMMON_TRAPS, Condition, FILE_BYTES, LessonError};

/// One lesson.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct LessonFile {
    /// Links and stored progress name the lesson by this, so it never changes.
    pub id: String,
    /// The key that goals and traps are about.
    pub stream: String,
    /// The servers on which its set-up and its solution work.
    #[cfg_attr(feature = "typescript", ts(as = "Vec<pelscope_redis::Release>"))]
    pub servers: Vec<String>,
    /// The script that makes the situation.
    pub setup: Vec<String>,
    /// The questions that come before the task.
    pub predictions: Vec<Prediction>,
    /// What the learner must bring about.
    pub goals: Vec<Goal>,
    /// What the learner must never do.
    pub traps: Vec<Trap>,
    /// A script that passes.
    pub solution: Vec<String>,
    /// Other right routes.
    pub alternatives: Vec<Vec<String>>,
    /// Scripts that fail.
    pub mistakes: Vec<Mistake>,
    /// In English. A translation is a file that holds only this.
    pub text: LessonText,
}

/// A question on what some commands will do.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct Prediction {
    /// Runs on a fork of the set-up.
    pub run: Vec<String>,
    /// What the last command prints, which bears the answer out.
    pub reply: Vec<String>,
    /// The right option, from 0.
    pub answer: usize,
}

/// Met while `when` holds for each of its entries.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct Goal {
    /// It names the goal's sentence.
    pub id: String,
    /// The group that it is about.
    #[cfg_attr(feature = "typescript", ts(skip))]
    pub group: String,
    /// The entries that it is about.
    #[serde(default, deserialize_with = "ids")]
    #[cfg_attr(feature = "typescript", ts(skip))]
    pub entries: Vec<Id>,
    /// What must hold.
    #[cfg_attr(feature = "typescript", ts(skip))]
    pub when: Condition,
}

/// Springs at the first step after which, for any of its entries, `when` holds and `unless` does
/// not. No later step makes up for that. Traps with the same ID share a sentence.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Trap {
    /// It names the trap's sentence.
    pub id: String,
    /// The group that it is about.
    #[cfg_attr(feature = "typescript", ts(skip))]
    pub group: String,
    /// The entries that it is about.
    #[serde(deserialize_with = "ids")]
    #[cfg_attr(feature = "typescript", ts(skip))]
    pub entries: Vec<Id>,
    /// What springs it.
    #[cfg_attr(feature = "typescript", ts(skip))]
    pub when: Option<Condition>,
    /// What keeps it from springing.
    #[cfg_attr(feature = "typescript", ts(skip))]
    pub unless: Option<Condition>,
}

/// A tempting wrong answer.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct Mistake {
    /// What the learner might type.
    pub script: Vec<String>,
    /// The trap that it springs; absent if it only leaves a goal unmet.
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub trap: Option<String>,
}

/// A lesson's words in one language. Backticks mark code.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct LessonText {
    /// The lesson's name.
    pub title: String,
    /// What it teaches, in a few words.
    pub summary: String,
    /// The story, in paragraphs.
    pub situation: Vec<String>,
    /// One for each prediction.
    pub predictions: Vec<PredictionText>,
    /// What the learner is asked to do.
    pub task: String,
    /// By the goal's `id`.
    pub goals: BTreeMap<String, String>,
    /// What went wrong, by the trap's `id`.
    pub traps: BTreeMap<String, String>,
    /// Help with the task.
    pub hint: String,
    /// Advice for real systems.
    pub production: Vec<String>,
}

/// A prediction's words.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct PredictionText {
    /// What is asked.
    pub question: String,
    /// The answers to choose from.
    pub options: Vec<String>,
    /// Why the right one is right.
    pub because: String,
}

fn ids<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Id>, D::Error> {
    let read = |text: &String| {
        Id::from_printed(text).ok_or_else(|| D::Error::custom(format!("`{text}` is not an ID")))
    };
    Vec::<String>::deserialize(deserializer)?.iter().map(read).collect()
}

fn require(holds: bool, cause: impl Into<String>) -> Result<(), LessonError> {
    if holds { Ok(()) } else { Err(LessonError::Invalid(cause.into())) }
}

/// Each ID has a sentence, and each sentence an ID.
fn require_sentences(
    kind: &str,
    ids: &BTreeSet<&str>,
    sentences: &BTreeMap<String, String>,
) -> Result<(), LessonError> {
    for id in ids {
        require(sentences.contains_key(*id), format!("the {kind} `{id}` has no text"))?;
    }
    sentences.keys().try_for_each(|id| {
        let is_known = ids.contains(&id[..]) || COMMON_TRAPS.contains(&&id[..]);
        require(is_known, format!("there is no {kind} `{id}`"))
    })
}

impl LessonFile {
    /// Refuses a misspelt or empty condition, which would otherwise let every answer pass.
    pub fn read(json: &str) -> Result<Self, LessonError> {
        if json.len() > FILE_BYTES {
            return Err(LessonError::FileTooLarge);
        }
        let lesson: Self =
            serde_json::from_str(json).map_err(|error| LessonError::Invalid(error.to_string()))?;
        lesson.check_rules()?;
        lesson.check_text(&lesson.text)?;
        Ok(lesson)
    }

    /// Checks that `text` has words for each prediction, goal and trap, and for nothing else.
    pub fn check_text(&self, text: &LessonText) -> Result<(), LessonError> {
        let asked = self.predictions.len() == text.predictions.len();
        require(asked, "each prediction needs one question")?;
        for (prediction, text) in self.predictions.iter().zip(&text.predictions) {
            let answer = prediction.answer;
            require(answer < text.options.len(), format!("there is no option {answer}"))?;
        }
        require_sentences("goal", &self.goals.iter().map(|it| &it.id[..]).collect(), &text.goals)?;
        require_sentences("trap", &self.traps.iter().map(|it| &it.id[..]).collect(), &text.traps)
    }

    fn check_rules(&self) -> Result<(), LessonError> {
        require(!self.goals.is_empty(), "it has no goal")?;
        let mut seen = BTreeSet::new();
        for Goal { id, entries, when, .. } in &self.goals {
            require(seen.insert(id), format!("there is more than one goal `{id}`"))?;
            require(!when.is_empty(), format!("the goal `{id}` has no condition"))?;
            let named = !entries.is_empty() || !when.is_about_entries();
            require(named, format!("the goal `{id}` names no entries"))?;
        }
        for Trap { id, entries, when, unless, .. } in &self.traps {
            let conditions = || when.iter().chain(unless);
            let stated = conditions().next().is_some() && !conditions().any(Condition::is_empty);
            require(stated, format!("the trap `{id}` has no condition"))?;
            require(!entries.is_empty(), format!("the trap `{id}` names no entries"))?;
        }
        self.mistakes.iter().filter_map(|mistake| mistake.trap.as_ref()).try_for_each(|id| {
            let known =
                self.traps.iter().any(|trap| trap.id == *id) || COMMON_TRAPS.contains(&&id[..]);
            require(known, format!("there is no trap `{id}`"))
        })
    }
}

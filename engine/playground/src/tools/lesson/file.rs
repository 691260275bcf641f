//! What a lesson's data file holds. Scripts and replies are lists of lines.

use std::collections::{BTreeMap, BTreeSet};

use pelscope_redis::Id;
use serde::de::Error;
use serde::{Deserialize, Deserializer};

use super::{Condition, FILE_BYTES, LessonError};

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct LessonFile {
    /// Links and stored progress name the lesson by this, so it never changes.
    pub id: String,
    /// The key that goals and traps are about.
    pub stream: String,
    pub setup: Vec<String>,
    pub predictions: Vec<Prediction>,
    pub goals: Vec<Goal>,
    pub traps: Vec<Trap>,
    pub solution: Vec<String>,
    /// Other right routes.
    pub alternatives: Vec<Vec<String>>,
    pub mistakes: Vec<Mistake>,
    /// In English. A translation is a file that holds only this.
    pub text: LessonText,
}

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
    pub id: String,
    #[cfg_attr(feature = "typescript", ts(skip))]
    pub group: String,
    #[serde(default, deserialize_with = "ids")]
    #[cfg_attr(feature = "typescript", ts(skip))]
    pub entries: Vec<Id>,
    #[cfg_attr(feature = "typescript", ts(skip))]
    pub when: Condition,
}

/// Springs at the first step after which, for any of its entries, `when` holds and `unless` does
/// not. No later step makes up for that.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Trap {
    pub id: String,
    #[cfg_attr(feature = "typescript", ts(skip))]
    pub group: String,
    #[serde(deserialize_with = "ids")]
    #[cfg_attr(feature = "typescript", ts(skip))]
    pub entries: Vec<Id>,
    #[cfg_attr(feature = "typescript", ts(skip))]
    pub when: Option<Condition>,
    #[cfg_attr(feature = "typescript", ts(skip))]
    pub unless: Option<Condition>,
}

/// A tempting wrong answer.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct Mistake {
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
    pub title: String,
    pub summary: String,
    pub situation: Vec<String>,
    pub predictions: Vec<PredictionText>,
    pub task: String,
    /// By the goal's `id`.
    pub goals: BTreeMap<String, String>,
    /// What went wrong, by the trap's `id`.
    pub traps: BTreeMap<String, String>,
    pub hint: String,
    pub production: Vec<String>,
}

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct PredictionText {
    pub question: String,
    pub options: Vec<String>,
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

/// Each ID has one sentence, and each sentence one ID.
fn require_sentences<'a>(
    kind: &str,
    ids: impl Iterator<Item = &'a String>,
    sentences: &BTreeMap<String, String>,
) -> Result<(), LessonError> {
    let mut seen = BTreeSet::new();
    for id in ids {
        require(seen.insert(id), format!("there is more than one {kind} `{id}`"))?;
        require(sentences.contains_key(id), format!("the {kind} `{id}` has no text"))?;
    }
    sentences
        .keys()
        .try_for_each(|id| require(seen.contains(id), format!("there is no {kind} `{id}`")))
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
        require_sentences("goal", self.goals.iter().map(|goal| &goal.id), &text.goals)?;
        require_sentences("trap", self.traps.iter().map(|trap| &trap.id), &text.traps)
    }

    fn check_rules(&self) -> Result<(), LessonError> {
        require(!self.goals.is_empty(), "it has no goal")?;
        for Goal { id, entries, when, .. } in &self.goals {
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
            let known = self.traps.iter().any(|trap| trap.id == *id);
            require(known, format!("there is no trap `{id}`"))
        })
    }
}

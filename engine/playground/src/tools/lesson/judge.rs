//! Judges a history by its states and events, never by the commands that were typed.

use pelscope_redis::Id;
use serde::Serialize;

use super::condition::Journal;
use super::{Condition, Goal, HISTORY_LINES, LessonError, LessonFile, Trap};
use crate::Playground;
use crate::base::limits::Limit;
use crate::history::script::DEFAULT_CLIENT;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Verdict {
    /// Every goal is met, and no trap was sprung.
    pub passed: bool,
    pub goals: Vec<GoalResult>,
    /// The first trap that was sprung.
    pub trap: Option<Sprung>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct GoalResult {
    pub id: String,
    pub met: bool,
    /// The goal's entries for which it holds.
    pub done: Vec<Id>,
    pub left: Vec<Id>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Sprung {
    pub id: String,
    /// The index of the step that sprang it, which is the last position that was safe.
    pub step: u32,
    pub entries: Vec<Id>,
}

/// Judges the end of a stored history, which must begin with the lesson's set-up.
pub fn judge(lesson: &LessonFile, stored: &str) -> Result<Verdict, LessonError> {
    if stored.lines().nth(HISTORY_LINES).is_some() {
        return Err(LessonError::HistoryTooLong);
    }
    let mut playground =
        Playground::restore(stored).map_err(|error| LessonError::BadHistory(error.to_string()))?;
    let first = steps_of_setup(lesson, &playground)?;

    let mut journal = Journal::new(&lesson.stream);
    let mut trap = None;
    for index in first..playground.len() {
        playground.seek(index + 1);
        if let Some(step) = playground.last_step() {
            step.outcome().events.iter().for_each(|event| journal.record(event));
        }
        trap = trap
            .or_else(|| lesson.traps.iter().find_map(|t| t.spring(&playground, &journal, index)));
    }
    let goals: Vec<_> = lesson.goals.iter().map(|goal| goal.check(&playground, &journal)).collect();
    Ok(Verdict { passed: trap.is_none() && goals.iter().all(|goal| goal.met), goals, trap })
}

/// How many of the playground's steps are the set-up. It may have started at any time.
fn steps_of_setup(lesson: &LessonFile, playground: &Playground) -> Result<usize, LessonError> {
    let invalid = |limit: Limit| LessonError::Invalid(limit.to_string());
    let mut setup = Playground::starting(playground.start()).map_err(invalid)?;
    setup.run_script(&lesson.setup.join("\n"), &DEFAULT_CLIENT.into()).map_err(invalid)?;
    let same = setup.history().shared_with(playground.history()) == setup.len();
    if same { Ok(setup.len()) } else { Err(LessonError::NotSetUp) }
}

impl Goal {
    fn check(&self, playground: &Playground, journal: &Journal) -> GoalResult {
        let holds = |id: &Id| self.when.holds(playground, journal, &self.group, *id);
        let (done, left): (Vec<_>, Vec<_>) = self.entries.iter().copied().partition(holds);
        // A goal without entries is about the group, and ignores the ID.
        let met = if self.entries.is_empty() { holds(&Id::MIN) } else { left.is_empty() };
        GoalResult { id: self.id.clone(), met, done, left }
    }
}

impl Trap {
    fn spring(&self, playground: &Playground, journal: &Journal, step: usize) -> Option<Sprung> {
        let caught = |id: &Id| {
            let holds = |part: &Condition| part.holds(playground, journal, &self.group, *id);
            self.when.as_ref().is_none_or(holds) && !self.unless.as_ref().is_some_and(holds)
        };
        let entries: Vec<_> = self.entries.iter().copied().filter(caught).collect();
        (!entries.is_empty()).then(|| Sprung { id: self.id.clone(), step: step as u32, entries })
    }
}

//! Judges a history by its states and the ledger's marks, never by the commands that were typed.

use pelscope_redis::event::KeyReason;
use pelscope_redis::{Event, Id};
use serde::Serialize;

use super::condition::{Subject, Verb};
use super::{Goal, HISTORY_STEPS, LessonError, LessonFile, Trap};
use crate::base::limits::Limit;
use crate::history::script::DEFAULT_CLIENT;
use crate::history::{Playground, World};

/// The stream went, or a group that had begun its work.
const DESTROYED: &str = "destroyed";
/// A finished entry was put back to work.
const REPEATED: &str = "repeated";
/// An entry was finished before a goal for it was met. Only repeating it could meet that now.
const TOO_SOON: &str = "tooSoon";
/// The traps that every lesson has. Their sentences are in `lessons/common/`.
pub const COMMON_TRAPS: [&str; 3] = [DESTROYED, REPEATED, TOO_SOON];

/// How a lesson stands.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Verdict {
    /// Every goal is met, and no trap was sprung.
    pub passed: bool,
    /// One for each goal, in order.
    pub goals: Vec<GoalResult>,
    /// The first trap that was sprung.
    pub trap: Option<Sprung>,
}

/// How one goal stands.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct GoalResult {
    /// The goal's ID.
    pub id: String,
    /// It holds for all of its entries.
    pub met: bool,
    /// The goal's entries for which it holds.
    pub done: Vec<Id>,
    /// Those for which it does not.
    pub left: Vec<Id>,
}

/// A trap that was sprung.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Sprung {
    /// The trap's ID.
    pub id: String,
    /// The index of the step that sprang it, which is the last position that was safe.
    pub step: u32,
    /// The entries that it caught.
    pub entries: Vec<Id>,
}

/// Judges a playground at its position. Its history must begin with the lesson's set-up.
pub fn judge(lesson: &LessonFile, playground: &Playground) -> Result<Verdict, LessonError> {
    if playground.position() > HISTORY_STEPS {
        return Err(LessonError::HistoryTooLong);
    }
    let mut replay = playground.fork();
    let judge = Judge { lesson, setup_steps: steps_of_setup(lesson, &replay)? };
    replay.seek(judge.setup_steps);
    let trap = (judge.setup_steps..replay.len()).find_map(|index| {
        let before = replay.world().clone();
        replay.seek(index + 1);
        let (id, entries) = judge.trap(&before, replay.last_step()?.events(), replay.world())?;
        Some(Sprung { id: id.into(), step: index as u32, entries })
    });
    let goals: Vec<_> = lesson.goals.iter().map(|it| judge.goal(it, playground.world())).collect();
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

struct Judge<'a> {
    lesson: &'a LessonFile,
    setup_steps: usize,
}

/// A trap's ID, with the entries that it caught.
type Catch<'a> = (&'a str, Vec<Id>);

impl<'a> Judge<'a> {
    fn subject<'w>(&'w self, world: &'w World, group: &'w str, id: Id) -> Subject<'w> {
        let (key, group) = (self.lesson.stream.as_bytes(), group.as_bytes());
        Subject { world, key, group, id, setup_steps: self.setup_steps }
    }

    fn goal(&self, goal: &Goal, world: &World) -> GoalResult {
        let holds = |id: &Id| goal.when.holds(self.subject(world, &goal.group, *id));
        let (done, left): (Vec<_>, Vec<_>) = goal.entries.iter().copied().partition(holds);
        // A goal without entries is about the group, and ignores the ID.
        let met = if goal.entries.is_empty() { holds(&Id::MIN) } else { left.is_empty() };
        GoalResult { id: goal.id.clone(), met, done, left }
    }

    /// The trap that one step springs. The lesson's own say more than the last two common ones.
    fn trap(&self, before: &World, events: &[Event], world: &World) -> Option<Catch<'a>> {
        let own = |trap: &'a Trap| {
            self.catch(&trap.id, world, &trap.group, &trap.entries, &|subject| {
                trap.when.as_ref().is_none_or(|when| when.holds(subject))
                    && !trap.unless.as_ref().is_some_and(|unless| unless.holds(subject))
            })
        };
        let too_soon = |goal: &Goal| {
            self.catch(TOO_SOON, world, &goal.group, &goal.entries, &|subject| {
                subject.latest(&[Verb::Acknowledged, Verb::NoAck]).is_some()
                    && !goal.when.is_handled(subject)
            })
        };
        let repeated = |(group, entries): (&str, &[Id])| {
            self.catch(REPEATED, world, group, entries, &|subject| self.is_repeated(subject))
        };
        (events.iter().find_map(|event| self.destroyed(before, event)))
            .or_else(|| self.lesson.traps.iter().find_map(own))
            .or_else(|| self.named_entries().find_map(repeated))
            .or_else(|| self.lesson.goals.iter().find_map(too_soon))
    }

    fn catch(
        &self,
        trap: &'a str,
        world: &World,
        group: &str,
        entries: &[Id],
        catches: &dyn Fn(Subject<'_>) -> bool,
    ) -> Option<Catch<'a>> {
        let is_caught = |id: &Id| catches(self.subject(world, group, *id));
        let caught: Vec<_> = entries.iter().copied().filter(is_caught).collect();
        (!caught.is_empty()).then_some((trap, caught))
    }

    /// The group and the entries of each goal and trap.
    fn named_entries(&self) -> impl Iterator<Item = (&'a str, &'a [Id])> {
        let goals = self.lesson.goals.iter().map(|goal| (&goal.group[..], &goal.entries[..]));
        goals.chain(self.lesson.traps.iter().map(|trap| (&trap.group[..], &trap.entries[..])))
    }

    /// The marks go with a group, so the other traps could not see what a new one repeats.
    fn destroyed(&self, before: &World, event: &Event) -> Option<Catch<'a>> {
        let (key, gone) = match event {
            Event::Key { key, reason: KeyReason::Removed { .. } | KeyReason::Renamed { .. } } => {
                (key, None)
            }
            Event::Group { key, group, after: None, .. } => (key, Some(&**group)),
            _ => return None,
        };
        self.named_entries().filter(|_| **key == *self.lesson.stream.as_bytes()).find_map(
            |(group, entries)| {
                self.catch(DESTROYED, before, group, entries, &|subject| {
                    gone.is_none_or(|gone| {
                        gone == subject.group && subject.marks().next().is_some()
                    })
                })
            },
        )
    }

    fn is_repeated(&self, subject: Subject<'_>) -> bool {
        // The story may be that the set-up finished an entry by mistake.
        let is_asked_for = self.lesson.goals.iter().any(|goal| {
            goal.group.as_bytes() == subject.group
                && goal.entries.contains(&subject.id)
                && goal.when.asks_for_handling()
        });
        let is_any = |verbs: &[Verb], mark| verbs.iter().any(|verb| verb.describes(mark, None));
        let handlings = [Verb::Delivered, Verb::Reread, Verb::Claimed, Verb::Released, Verb::NoAck];
        let mut from_last_handling = subject.marks().skip_while(|mark| !is_any(&handlings, mark));
        from_last_handling.next().is_some_and(|mark| subject.is_after_setup(mark))
            && from_last_handling.any(|mark| {
                is_any(&[Verb::Acknowledged, Verb::NoAck], mark)
                    && (subject.is_after_setup(mark) || !is_asked_for)
            })
    }
}

//! One history: its steps, with checkpoints to replay them from. No event is stored, because the
//! engine is deterministic and any step can be taken again.

use std::ops::Range;
use std::rc::Rc;

use pelscope_redis::{Bytes, Outcome};

use super::ledger::Ledger;
use super::script::{Action, DEFAULT_CLIENT};
use super::steps::Steps;
use super::writer::Writer;
use super::{Origin, Setup, Start, World};
use crate::base::phrases::spell_words;

/// The most work between the latest checkpoints, which keeps undo well within a frame.
const RECENT_SPACING: u64 = 4_000;
const RECENT_CHECKPOINTS: usize = 4;
/// Older ones are thinned to this, since each keeps alive whatever has changed after it.
const OLD_SPACING: u64 = 16_000;

#[derive(Clone)]
pub struct History {
    pub start: Start,
    pub setup: Setup,
    steps: Steps,
    /// By position, the start first.
    checkpoints: Vec<Checkpoint>,
}

#[derive(Clone)]
struct Checkpoint {
    world: Rc<World>,
    /// Of the step that led here. Only recent checkpoints keep it.
    outcome: Option<Rc<Outcome>>,
}

/// A place in a history.
#[derive(Clone)]
pub struct Cursor {
    pub world: World,
    /// Of the step that led here, if it is known.
    pub outcome: Option<Rc<Outcome>>,
}

impl Checkpoint {
    fn cursor(&self) -> Cursor {
        Cursor { world: World::clone(&self.world), outcome: self.outcome.clone() }
    }
}

impl History {
    pub fn new(start: Start) -> Self {
        let first = Checkpoint { world: Rc::new(World::new(start)), outcome: None };
        Self { start, setup: Setup::default(), steps: Steps::default(), checkpoints: vec![first] }
    }

    pub fn len(&self) -> usize {
        self.steps.len()
    }

    pub fn get(&self, index: usize) -> Option<(Action<'_>, &Origin)> {
        self.steps.get(index)
    }

    pub fn action(&self, index: usize) -> Option<Action<'_>> {
        self.get(index).map(|(action, _)| action)
    }

    /// How many steps the two begin with alike.
    pub fn shared_with(&self, other: &Self) -> usize {
        if self.start == other.start { self.steps.shared_with(&other.steps) } else { 0 }
    }

    /// Whether it takes more than `most` bytes once it is saved.
    pub fn is_larger_than(&self, most: usize) -> bool {
        self.steps.is_larger_than(most as u64)
    }

    pub fn beginning(&self) -> Cursor {
        self.checkpoints[0].cursor()
    }

    /// Adds a step, and takes `cursor`, which stands at the end, through it.
    pub fn push(&mut self, action: &Action<'_>, origin: Origin, cursor: &mut Cursor) {
        self.steps.push(action, origin);
        self.step(cursor);
    }

    /// Replaces the last step's origin. `cursor` stands at the end.
    pub fn set_last_origin(&mut self, origin: Origin, cursor: &mut Cursor) {
        origin.pasted.iter().for_each(|pasted| cursor.world.learn(pasted));
        self.drop_checkpoints_after(self.len().saturating_sub(1));
        self.steps.set_last_origin(origin);
    }

    /// Lengthens the last step if it is a clock move, and says whether it was. `cursor` stands at
    /// the end.
    pub fn lengthen(&mut self, ms: u64, cursor: &mut Cursor) -> bool {
        let Some(last) = self.len().checked_sub(1) else { return false };
        let Some(Action::Advance(before @ 1..)) = self.action(last) else { return false };
        self.steps.truncate(last);
        self.drop_checkpoints_after(last);
        self.steps.push(&Action::Advance(before + ms), Origin::default());

        // Two moves come to the same as one, so only the new part is taken.
        let (work, mut outcome) = (cursor.world.work, Outcome::default());
        cursor.world.position = last;
        cursor.world.take(&Action::Advance(ms), &mut outcome);
        cursor.world.work = work;
        if let Some(pelscope_redis::Event::Clock { before: from, .. }) = outcome.events.first_mut()
        {
            *from -= before;
        }
        cursor.outcome = Some(Rc::new(outcome));
        true
    }

    /// Keeps the first `len` steps. A load that is cut short is no longer that load.
    pub fn truncate(&mut self, len: usize) {
        self.steps.truncate(len);
        self.drop_checkpoints_after(len);
        if len < self.setup.steps {
            self.setup = Setup { steps: len, loaded: None };
        }
    }

    /// Frees the checkpoints past `position`. They are made again when they are needed.
    pub fn drop_checkpoints_after(&mut self, position: usize) {
        self.checkpoints.truncate(self.checkpoints_through(position));
    }

    fn checkpoints_through(&self, position: usize) -> usize {
        self.checkpoints.partition_point(|checkpoint| checkpoint.world.position <= position)
    }

    /// Moves `cursor` to the best place from which to replay up to `position`.
    pub fn approach(&self, cursor: &mut Cursor, position: usize) {
        let checkpoint = &self.checkpoints[self.checkpoints_through(position) - 1];
        if !(checkpoint.world.position..=position).contains(&cursor.world.position) {
            *cursor = checkpoint.cursor();
        }
    }

    /// Moves `cursor` to `position`, with the outcome of the step that leads there.
    pub fn seek(&mut self, cursor: &mut Cursor, position: usize) {
        self.approach(cursor, position);
        if cursor.world.position == position && cursor.outcome.is_none() {
            self.approach(cursor, position.saturating_sub(1));
        }
        while cursor.world.position < position {
            self.step(cursor);
        }
    }

    /// Takes `cursor` through the next step.
    pub fn step(&mut self, cursor: &mut Cursor) {
        if self.needs_checkpoint(cursor) {
            self.add_checkpoint(cursor);
        }
        let (action, origin) =
            self.steps.get(cursor.world.position).expect("a step after the cursor");
        cursor.outcome.take_if(|outcome| Rc::strong_count(outcome) > 1);
        let outcome =
            Rc::get_mut(cursor.outcome.get_or_insert_default()).expect("it has one owner");
        cursor.world.take(&action, outcome);
        if let Some(number) = origin.number() {
            cursor.world.last_authored = (cursor.world.position, number);
        }
        origin.pasted.iter().for_each(|pasted| cursor.world.learn(pasted));
        if cursor.world.position == self.setup.steps && self.setup.loaded.is_some() {
            cursor.world.ledger = Ledger::of_loaded(&cursor.world.server, self.setup.steps as u32);
            outcome.events.clear();
            cursor.world.work += RECENT_SPACING;
        }
    }

    pub fn needs_checkpoint(&self, cursor: &Cursor) -> bool {
        let latest = &self.checkpoints[self.checkpoints.len() - 1].world;
        cursor.world.position > latest.position && cursor.world.work >= latest.work + RECENT_SPACING
    }

    /// Adds a checkpoint at `cursor`, unless there is one there or later.
    pub fn add_checkpoint(&mut self, cursor: &Cursor) {
        if self.checkpoints.last().is_some_and(|last| last.world.position >= cursor.world.position)
        {
            return;
        }
        let world = Rc::new(cursor.world.clone());
        self.checkpoints.push(Checkpoint { world, outcome: cursor.outcome.clone() });
        if let Some(older) = self.checkpoints.len().checked_sub(RECENT_CHECKPOINTS + 2) {
            self.checkpoints[older + 1].outcome = None;
            let work_at = |index: usize| self.checkpoints[index].world.work;
            if work_at(older + 2) - work_at(older) <= OLD_SPACING {
                self.checkpoints.remove(older + 1);
            }
        }
    }

    /// Adds the stored lines of some steps to `writer`, until it has `most_bytes`. It returns the
    /// position that it reached.
    pub fn write(&self, writer: &mut Writer, steps: Range<usize>, most_bytes: usize) -> usize {
        let mut position = steps.start;
        while let Some((action, origin)) = self.get(position).filter(|_| position < steps.end)
            && writer.len() < most_bytes
        {
            writer.step(action, origin);
            position += 1;
        }
        position
    }

    /// The last command from position `from` on, shortened, or the last step if only the clock moved.
    pub fn last_command(&self, from: usize) -> String {
        const BYTES: usize = 120;
        let mut steps = (from..self.len()).rev().filter_map(|index| self.action(index));
        match steps
            .clone()
            .find(|step| matches!(step, Action::Command { .. }))
            .or_else(|| steps.next())
        {
            Some(Action::Command { words, .. }) => spell_words(words, BYTES),
            other => other.map(|step| step.line()).unwrap_or_default(),
        }
    }

    /// The client that is current in the stored form after `position` steps.
    pub fn client_at(&self, position: usize) -> Bytes {
        let sender = |index| match self.action(index)? {
            Action::Command { client, .. } | Action::Unsent { client, .. } => Some(client.clone()),
            Action::Advance(_) | Action::Disconnect(_) => None,
        };
        (0..position.min(self.len())).rev().find_map(sender).unwrap_or(DEFAULT_CLIENT.into())
    }
}

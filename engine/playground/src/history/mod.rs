//! A history is a script, with checkpoints to replay it from. No reply or event is stored: the
//! engine is deterministic, so any step can be taken again.

mod steps;
mod world;

use std::ops::Range;
use std::rc::Rc;

use pelscope_redis::{Bytes, Outcome};
use steps::Steps;
pub use world::{World, is_help};

use crate::script::{Action, DEFAULT_CLIENT, Writer};

/// The most work between the latest checkpoints, which keeps undo well within a frame.
const RECENT_SPACING: u64 = 4_000;
const RECENT_CHECKPOINTS: usize = 4;
/// Older ones are thinned to this, since each keeps alive whatever has changed after it.
const OLD_SPACING: u64 = 16_000;

#[derive(Clone)]
pub struct History {
    steps: Steps,
    /// By position, the start first.
    checkpoints: Vec<Rc<World>>,
}

/// A place in a history.
#[derive(Clone)]
pub struct Cursor {
    pub world: World,
    /// Of the step that led here, unless the place was reached through a checkpoint.
    pub outcome: Option<Rc<Outcome>>,
}

impl History {
    pub fn new(start: u64) -> Self {
        Self { steps: Steps::default(), checkpoints: vec![Rc::new(World::new(start))] }
    }

    pub fn start(&self) -> u64 {
        self.checkpoints[0].server.now()
    }

    pub fn len(&self) -> usize {
        self.steps.len()
    }

    pub fn action(&self, index: usize) -> Option<Action<'_>> {
        self.steps.get(index)
    }

    pub fn shared_with(&self, other: &Self) -> usize {
        if self.start() == other.start() { self.steps.shared_with(&other.steps) } else { 0 }
    }

    pub fn beginning(&self) -> Cursor {
        Cursor { world: World::clone(&self.checkpoints[0]), outcome: None }
    }

    /// Adds a step, and takes `cursor`, which stands at the end, through it.
    pub fn push(&mut self, action: &Action<'_>, cursor: &mut Cursor) {
        self.steps.push(action);
        self.step(cursor);
    }

    /// Lengthens the last step, if it is a clock move in which nothing happened.
    pub fn lengthen(&mut self, ms: u64, cursor: &mut Cursor) -> bool {
        let Some(last) = self.len().checked_sub(1) else { return false };
        let Some(Action::Advance(before @ 1..)) = self.action(last) else { return false };
        if cursor.world.ledger.lit() as usize == self.len() {
            return false;
        }
        self.truncate(last);
        self.steps.push(&Action::Advance(before + ms));
        // Two moves come to the same as one, so only the new part is taken.
        let work = cursor.world.work;
        cursor.world.position = last;
        cursor.world.take(&Action::Advance(ms), &mut Outcome::default());
        cursor.world.work = work;
        cursor.outcome = None;
        true
    }

    pub fn truncate(&mut self, len: usize) {
        self.steps.truncate(len);
        self.checkpoints.truncate(self.checkpoints.partition_point(|world| world.position <= len));
    }

    /// Frees what can be worked out again.
    pub fn drop_checkpoints(&mut self) {
        self.checkpoints.truncate(1);
    }

    pub fn seek(&mut self, cursor: &mut Cursor, position: usize) {
        let passed = self.checkpoints.partition_point(|world| world.position <= position);
        let checkpoint = &self.checkpoints[passed - 1];
        if !(checkpoint.position..=position).contains(&cursor.world.position) {
            *cursor = Cursor { world: World::clone(checkpoint), outcome: None };
        }
        while cursor.world.position < position {
            self.step(cursor);
        }
    }

    /// Takes `cursor` through the next step.
    pub fn step(&mut self, cursor: &mut Cursor) {
        let action = self.steps.get(cursor.world.position).expect("a step after the cursor");
        cursor.outcome.take_if(|outcome| Rc::strong_count(outcome) > 1);
        let outcome =
            Rc::get_mut(cursor.outcome.get_or_insert_default()).expect("it has one owner");
        cursor.world.take(&action, outcome);
        let latest = &self.checkpoints[self.checkpoints.len() - 1];
        if cursor.world.position > latest.position
            && cursor.world.work >= latest.work + RECENT_SPACING
        {
            self.add_checkpoint(&cursor.world);
        }
    }

    fn add_checkpoint(&mut self, world: &World) {
        self.checkpoints.push(Rc::new(world.clone()));
        if let Some(older) = self.checkpoints.len().checked_sub(RECENT_CHECKPOINTS + 2)
            && self.checkpoints[older + 2].work - self.checkpoints[older].work <= OLD_SPACING
        {
            self.checkpoints.remove(older + 1);
        }
    }

    pub fn save(&self) -> String {
        self.write(Writer::new(self.start()), 0..self.len())
    }

    pub fn write(&self, mut writer: Writer, steps: Range<usize>) -> String {
        steps.map_while(|index| self.action(index)).for_each(|action| writer.action(action));
        writer.finish()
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

//! Reading past steps, by taking them again or from the replies that were kept.

use std::rc::Rc;

use pelscope_redis::{Protocol, Reply};

use super::script::Action;
use super::timeline::Cursor;
use super::{History, Origin, Playground, Step};

/// Roughly how much memory kept replies may take. Past this they start again from nothing.
const KEPT_BYTES: u64 = 96 << 20;
const BYTES_PER_REPLY: u64 = 48;
/// A reader who goes back by at most this many steps is likely to go further back.
const NEARBY: usize = 64;

/// Where the last past step was read, which makes reading them in order cheap.
pub struct PastCursor {
    branch: usize,
    cursor: Cursor,
    /// Places before the cursor, closer together near it, which make reading backwards cheap.
    trail: Vec<Cursor>,
}

/// The replies of a run of steps in one branch, so that reading one takes no step again.
#[derive(Default)]
pub struct KeptReplies {
    branch: usize,
    first: usize,
    replies: Vec<(Option<Reply>, Protocol)>,
    bytes: u64,
}

impl KeptReplies {
    /// Keeps the reply of the step that led to `cursor`, which is about to take another.
    pub fn keep(&mut self, branch: usize, history: &mut History, cursor: &mut Cursor) {
        // First, so that the checkpoint has the whole outcome.
        if history.needs_checkpoint(cursor) {
            history.add_checkpoint(cursor);
        }
        let Some(outcome) = &mut cursor.outcome else { return };
        let index = cursor.world.position - 1;
        if self.get(branch, index).is_some() {
            return;
        }
        if (branch, index) != (self.branch, self.first + self.replies.len())
            || self.bytes > KEPT_BYTES
        {
            self.replies.clear();
            (self.branch, self.first, self.bytes) = (branch, index, 0);
        }
        self.bytes += BYTES_PER_REPLY + outcome.size;
        let reply = match Rc::get_mut(outcome) {
            Some(unshared) => unshared.reply.take(),
            None => outcome.reply.clone(),
        };
        self.replies.push((reply, outcome.protocol));
    }

    fn get(&self, branch: usize, index: usize) -> Option<&(Option<Reply>, Protocol)> {
        self.replies.get(index.checked_sub(self.first).filter(|_| branch == self.branch)?)
    }
}

impl Playground {
    /// The step that leads from position `index` to the next.
    pub fn step(&mut self, index: usize) -> Option<Step<'_>> {
        self.step_of(self.current, index)
    }

    /// The step that led to the position.
    pub fn last_step(&self) -> Option<Step<'_>> {
        self.step_before(self.current, &self.present)
    }

    /// A step of any branch that there has been.
    pub fn step_of(&mut self, branch: usize, index: usize) -> Option<Step<'_>> {
        if (branch, index + 1) == (self.current, self.position()) {
            return self.last_step();
        }
        let history =
            &mut self.branches.get_mut(branch).filter(|it| index < it.history.len())?.history;
        self.past.take_if(|past| past.branch != branch);
        let past = self.past.get_or_insert_with(|| PastCursor {
            branch,
            cursor: history.beginning(),
            trail: Vec::new(),
        });
        let PastCursor { cursor, trail, .. } = past;
        let is_going_back = (index + 2..=index + NEARBY).contains(&cursor.world.position);
        trail.truncate(if is_going_back {
            trail.partition_point(|it| it.world.position <= index)
        } else {
            0
        });
        if let Some(nearest) = trail.last() {
            *cursor = nearest.clone();
        }
        history.approach(cursor, index + 1);
        if cursor.world.position <= index || cursor.outcome.is_none() {
            history.approach(cursor, index);
            while cursor.world.position <= index {
                self.replies.keep(branch, history, cursor);
                history.step(cursor);
                if is_going_back && index.saturating_sub(cursor.world.position).is_power_of_two() {
                    trail.push(Cursor { world: cursor.world.clone(), outcome: None });
                }
            }
        }
        self.step_before(branch, &self.past.as_ref()?.cursor)
    }

    /// What a step asked for and where it came from, which needs no replay.
    pub fn action_of(&self, branch: usize, index: usize) -> Option<(Action<'_>, &Origin)> {
        self.branches.get(branch)?.history.get(index)
    }

    /// A step's reply and its protocol, if it has one. This is quicker than [`Self::step_of`].
    pub fn reply_of(&mut self, branch: usize, index: usize) -> Option<(&Reply, Protocol)> {
        if self.replies.get(branch, index).is_none() {
            let outcome = self.step_of(branch, index)?.outcome();
            return Some((outcome.reply.as_ref()?, outcome.protocol));
        }
        let (reply, protocol) = self.replies.get(branch, index)?;
        Some((reply.as_ref()?, *protocol))
    }

    fn step_before<'a>(&'a self, branch: usize, cursor: &'a Cursor) -> Option<Step<'a>> {
        let history = &self.branches[branch].history;
        let (action, origin) = history.get(cursor.world.position.checked_sub(1)?)?;
        Some(Step {
            action,
            origin,
            outcome: cursor.outcome.as_deref()?,
            world: &cursor.world,
            setup: &history.setup,
            catalogue: &self.catalogue,
        })
    }
}

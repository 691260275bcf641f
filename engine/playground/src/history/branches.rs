//! Moving through a history, and the branches that are set aside from it.

use pelscope_redis::Release;

use super::journal::Saved;
use super::timeline::Cursor;
use super::{History, Playground, Start};
use crate::base::limits::Limit;

/// One of a playground's histories.
pub struct Branch {
    pub history: History,
    /// The earlier branch that has its first steps, and how many. Only the rest needs saving.
    pub parent: Option<(usize, usize)>,
    /// Another branch begins with this many of its steps, so a playing clock may not lengthen them.
    pub fixed_steps: usize,
    /// How many of its steps the branch that followed it has too.
    pub left_at: usize,
    /// The branch and position that undo returns to from the start.
    pub replaced: Option<(usize, usize)>,
    /// How much of it has been saved.
    pub saved: Option<Saved>,
}

impl Branch {
    pub fn new(history: History) -> Self {
        Self { history, parent: None, fixed_steps: 0, left_at: 0, replaced: None, saved: None }
    }
}

impl Playground {
    /// The number of the current history. Histories are numbered in the order that they began.
    pub fn branch(&self) -> usize {
        self.current
    }

    /// Goes backwards or forwards, at most to the end. Running from the past starts a branch.
    pub fn seek(&mut self, position: usize) {
        let history = &mut self.branches[self.current].history;
        history.seek(&mut self.present, position.min(history.len()));
    }

    /// Whether [`Self::undo`] would move.
    pub fn can_undo(&self) -> bool {
        self.position() > 0 || self.branches[self.current].replaced.is_some()
    }

    /// Goes back a step or, at the start, to what a reset replaced. It says whether it moved.
    pub fn undo(&mut self) -> bool {
        match (self.position(), self.branches[self.current].replaced) {
            (0, None) => return false,
            (0, Some((branch, position))) => self.switch_to(branch, position),
            (position, _) => self.seek(position - 1),
        }
        true
    }

    /// Goes forwards a step, and says whether there was one.
    pub fn redo(&mut self) -> bool {
        let position = self.position();
        self.seek(position + 1);
        self.position() > position
    }

    /// Starts afresh on the same server, and sets the history aside.
    pub fn reset(&mut self) {
        if !self.is_empty() {
            self.begin(Start { now: self.reset_time, ..self.start() });
        }
    }

    /// Goes on from where `other` stands, and sets this history aside.
    pub fn adopt(&mut self, other: &Self) {
        self.replace(other.present.clone(), other.history_so_far());
    }

    /// Adds the steps that `other` has taken as a history that is set aside, unless they are here.
    pub fn set_aside(&mut self, other: &Self) {
        if self.find(other).is_none() {
            let history = other.history_so_far();
            let shared = self.history().shared_with(&history);
            let added = self.add_branch(history, shared);
            self.branches[added].left_at = shared;
        }
    }

    /// A history that begins with the steps that `other` has taken, if there is one.
    pub fn find(&mut self, other: &Self) -> Option<usize> {
        let steps = other.position();
        let holds = |branch: &Branch| {
            branch.history.start == other.start()
                && branch.history.shared_with(other.history()) >= steps
        };
        let found = self.branches.iter().position(holds)?;
        self.fix_steps(found, steps);
        Some(found)
    }

    /// Goes to the end of a history that was set aside, and says whether there is one.
    pub fn bring_back(&mut self, branch: usize) -> bool {
        let exists = branch < self.branches.len();
        if exists {
            self.switch_to(branch, usize::MAX);
        }
        exists
    }

    /// Each history that is set aside and has steps that no later one has, newest first: its
    /// number, the position from which its steps are its own, and the history.
    pub(crate) fn histories_set_aside(&self) -> impl Iterator<Item = (usize, usize, &History)> {
        let others =
            self.branches.iter().enumerate().rev().filter(|(index, _)| *index != self.current);
        others
            .filter(|(_, branch)| branch.left_at < branch.history.len())
            .map(|(index, branch)| (index, branch.left_at, &branch.history))
    }

    /// An independent playground with the steps so far. It copies no state.
    pub fn fork(&self) -> Self {
        let mut fork = self.sibling(self.history_so_far());
        fork.present = self.present.clone();
        fork
    }

    /// Like [`Self::fork`], from any position of any history.
    pub fn fork_at(&self, branch: usize, position: usize) -> Option<Self> {
        let whole = &self.branches.get(branch).filter(|it| position <= it.history.len())?.history;
        if (branch, position) == (self.current, self.position()) {
            return Some(self.fork());
        }
        let mut history = whole.clone();
        history.truncate(position);
        let mut fork = self.sibling(history);
        fork.seek(position);
        Some(fork)
    }

    /// A playground that has taken the same steps on another server, and stands where this does.
    pub fn replayed_on(&self, release: Release) -> Result<Self, Limit> {
        let mut history = History::new(Start { release, ..self.start() });
        history.setup = self.setup().clone();
        let mut other = self.sibling(history);
        for (action, origin) in (0..self.len()).filter_map(|index| self.history().get(index)) {
            other.take(&action, origin.clone())?;
        }
        other.seek(self.position());
        Ok(other)
    }

    /// Replays the history on another server, and sets this one aside. It returns the index of the
    /// first step that answers differently.
    pub fn change_server(&mut self, release: Release) -> Result<Option<usize>, Limit> {
        if release == self.start().release {
            return Ok(None);
        }
        let mut other = self.replayed_on(release)?;
        let difference = self.first_difference(&mut other);
        self.replace(other.present.clone(), other.history().clone());
        Ok(difference)
    }

    /// The first step that gets another reply in `other`, which has the same steps.
    pub fn first_difference(&mut self, other: &mut Self) -> Option<usize> {
        (0..self.len()).find(|&index| self.answers_differently(other, index))
    }

    /// Whether a step gets another reply in `other`, for its own client or one that it wakes.
    pub fn answers_differently(&mut self, other: &mut Self, index: usize) -> bool {
        let replies = |playground: &mut Self| {
            let outcome = playground.step(index)?.outcome();
            let woken = outcome.woken.iter().map(|woken| woken.reply.clone());
            Some(outcome.reply.iter().cloned().chain(woken).collect::<Vec<_>>())
        };
        replies(self) != replies(other)
    }

    /// A playground with this one's settings, at the start of `history`.
    fn sibling(&self, history: History) -> Self {
        Self {
            reset_time: self.reset_time,
            catalogue: self.catalogue.clone(),
            heap_in_use: self.heap_in_use,
            ..Self::around(history)
        }
    }

    fn history_so_far(&self) -> History {
        let mut history = self.history().clone();
        history.truncate(self.position());
        history
    }

    /// Goes on in a new branch that has the steps so far.
    pub(super) fn branch_from_here(&mut self) {
        let replaced = self.branches[self.current].replaced;
        self.branch_off(self.history_so_far(), self.position(), replaced);
    }

    /// Goes on in a new, empty branch.
    pub(super) fn begin(&mut self, start: Start) {
        let history = History::new(start);
        self.replace(history.beginning(), history);
    }

    fn replace(&mut self, present: Cursor, history: History) {
        let shared = self.history().shared_with(&history);
        self.branch_off(history, shared, Some((self.current, self.position())));
        self.present = present;
    }

    fn branch_off(&mut self, history: History, shared: usize, replaced: Option<(usize, usize)>) {
        self.branches[self.current].left_at = shared;
        self.current = self.add_branch(history, shared);
        self.branches[self.current].replaced = replaced;
    }

    /// Adds a history that begins with `shared` steps of the current one, and returns its number.
    fn add_branch(&mut self, history: History, shared: usize) -> usize {
        let setup = self.setup();
        let inherited = setup.loaded.as_ref().filter(|_| shared >= setup.steps);
        let can_fork = shared > 0 && inherited == history.setup.loaded.as_ref();
        let parent = can_fork.then_some((self.current, shared));
        self.fix_steps(self.current, shared);
        self.branches.push(Branch { parent, fixed_steps: shared, ..Branch::new(history) });
        self.branches.len() - 1
    }

    fn fix_steps(&mut self, branch: usize, steps: usize) {
        let fixed = &mut self.branches[branch].fixed_steps;
        *fixed = steps.max(*fixed);
    }

    pub(super) fn switch_to(&mut self, branch: usize, position: usize) {
        if branch == self.current {
            return self.seek(position);
        }
        self.branches[self.current].left_at =
            self.history().shared_with(&self.branches[branch].history);
        self.stand_at(branch, position);
    }

    pub(super) fn stand_at(&mut self, branch: usize, position: usize) {
        self.current = branch;
        self.present = self.history().beginning();
        self.seek(position);
    }
}

//! The playground itself: taking steps, within the limits.

use pelscope_redis::{Bytes, Outcome, Server, Words, cli};

use super::branches::Branch;
use super::replay::{KeptReplies, PastCursor};
use super::script::Action;
use super::timeline::Cursor;
use super::{History, Origin, Setup, Start, World};
use crate::base::catalogue::Catalogue;
use crate::base::limits::{self, Limit};

/// A Redis server with a history.
///
/// Each command, clock move or disconnection is a step. The *position* is the number of steps
/// taken so far. Nothing that has run is ever destroyed: taking a step from the past starts a
/// branch and sets the later steps aside. A call that returns a [`Limit`] has changed nothing.
///
/// ```
/// use pelscope::Playground;
///
/// let mut playground = Playground::default();
/// let client = "main".into();
/// playground.run(&client, "XADD orders * item mug")?;
/// assert_eq!(playground.last_step().unwrap().text(), "\"1710000000000-0\"");
///
/// playground.seek(0);
/// playground.run(&client, "XLEN orders")?;
/// assert_eq!(playground.last_step().unwrap().text(), "(integer) 0");
/// # Ok::<(), pelscope::limits::Limit>(())
/// ```
pub struct Playground {
    /// Every history there has been, oldest first.
    pub(super) branches: Vec<Branch>,
    pub(super) current: usize,
    pub(super) present: Cursor,
    pub(super) past: Option<PastCursor>,
    pub(super) replies: KeptReplies,
    /// The clock after a reset.
    pub(super) reset_time: u64,
    /// The branch that the stored text from `save_changes` has got to.
    pub(super) saving_branch: usize,
    pub(super) catalogue: Catalogue,
    pub(super) heap_in_use: fn() -> usize,
}

impl Default for Playground {
    fn default() -> Self {
        Self::around(History::new(Start::default()))
    }
}

impl Playground {
    /// A Redis 8.8 whose clock stands at `now`, in Unix milliseconds.
    pub fn new(now: u64) -> Result<Self, Limit> {
        Self::starting(Start { now, ..Start::default() })
    }

    /// A playground with the given server and clock.
    pub fn starting(start: Start) -> Result<Self, Limit> {
        if start.now > limits::CLOCK_MS {
            Err(Limit::Clock)
        } else {
            Ok(Self::around(History::new(start)))
        }
    }

    pub(super) fn around(history: History) -> Self {
        Self {
            present: history.beginning(),
            reset_time: history.start.now,
            branches: vec![Branch::new(history)],
            current: 0,
            past: None,
            replies: KeptReplies::default(),
            saving_branch: 0,
            catalogue: Catalogue::english(),
            heap_in_use: || 0,
        }
    }

    /// Changes the language of its sentences.
    pub fn set_catalogue(&mut self, catalogue: Catalogue) {
        self.catalogue = catalogue;
    }

    /// Gives the means to enforce [`limits::MEMORY_BYTES`].
    pub fn set_heap_gauge(&mut self, heap_in_use: fn() -> usize) {
        self.heap_in_use = heap_in_use;
    }

    /// The sentences of its language.
    pub fn catalogue(&self) -> &Catalogue {
        &self.catalogue
    }

    /// The server, as it is at the position.
    pub fn server(&self) -> &Server {
        &self.present.world.server
    }

    /// The server and clock that the history starts from.
    pub fn start(&self) -> Start {
        self.history().start
    }

    /// The history's set-up.
    pub fn setup(&self) -> &Setup {
        &self.history().setup
    }

    /// Declares the steps so far to be set-up, which a console folds away.
    pub fn end_setup(&mut self) {
        // A load's set-up ends where its ledger starts.
        if self.setup().loaded.is_none() {
            self.branches[self.current].history.setup.steps = self.position();
        }
    }

    /// The steps taken so far.
    pub fn position(&self) -> usize {
        self.present.world.position
    }

    /// The steps in the history, those after the position included.
    pub fn len(&self) -> usize {
        self.history().len()
    }

    /// Whether the history has no step.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub(crate) fn history(&self) -> &History {
        &self.branches[self.current].history
    }

    pub(crate) fn world(&self) -> &World {
        &self.present.world
    }

    /// What came of the step that led to the position.
    pub fn outcome(&self) -> Option<&Outcome> {
        self.present.outcome.as_deref()
    }

    /// Runs one line, read as redis-cli reads it.
    pub fn run(&mut self, client: &Bytes, line: &str) -> Result<(), Limit> {
        if line.len() > limits::LINE_BYTES {
            return Err(Limit::Line);
        }
        match cli::split(line.as_bytes()) {
            Ok(words) if !words.is_empty() => self.command(client, &words),
            _ => self.take_one(&Action::Unsent { client, line: line.as_bytes() }),
        }
    }

    /// Runs a command that is already split into words.
    pub fn command(&mut self, client: &Bytes, words: &Words) -> Result<(), Limit> {
        self.take_one(&Action::Command { client, words: words.iter() })
    }

    /// Moves the clock, and fires the timers on the way.
    pub fn advance(&mut self, ms: u64) -> Result<(), Limit> {
        self.take_one(&Action::Advance(ms))
    }

    /// Like [`Self::advance`], but it lengthens a clock move in which nothing happened.
    pub fn tick(&mut self, ms: u64) -> Result<(), Limit> {
        let branch = &self.branches[self.current];
        let is_own_last_step = self.position() == self.len()
            && self.len() > branch.fixed_steps.max(self.setup().steps);
        if is_own_last_step && self.present.world.is_after_quiet_move && self.lengthen(ms)? {
            return Ok(());
        }
        self.advance(ms)
    }

    /// Adds `ms` to the last step if that is a clock move, and says whether it is.
    pub(super) fn lengthen(&mut self, ms: u64) -> Result<bool, Limit> {
        self.check_clock(ms)?;
        self.past = None;
        Ok(self.branches[self.current].history.lengthen(ms, &mut self.present))
    }

    /// Ends a client's wait or transaction. What its consumers have pending stays.
    pub fn disconnect(&mut self, client: &Bytes) -> Result<(), Limit> {
        self.take_one(&Action::Disconnect(client))
    }

    fn check_clock(&self, ms: u64) -> Result<(), Limit> {
        if ms > limits::CLOCK_MS - self.server().now() { Err(Limit::Clock) } else { Ok(()) }
    }

    fn take_one(&mut self, action: &Action<'_>) -> Result<(), Limit> {
        self.within_limits(|playground| playground.take(action, Origin::default()))
    }

    /// Takes a step. After an error the history must be put back, so call this inside
    /// [`Self::within_limits`] or [`Self::all_or_nothing`].
    pub(crate) fn take(&mut self, action: &Action<'_>, origin: Origin) -> Result<(), Limit> {
        if let Action::Advance(ms) = action {
            self.check_clock(*ms)?;
        }
        if self.position() >= limits::STEPS {
            return Err(Limit::Steps);
        }
        if (self.heap_in_use)() > limits::MEMORY_BYTES {
            self.make_room()?;
        }
        if self.position() < self.len() {
            self.branch_from_here();
        }
        let history = &mut self.branches[self.current].history;
        self.replies.keep(self.current, history, &mut self.present);
        history.push(action, origin, &mut self.present);
        if self.outcome().is_some_and(Outcome::is_overrun) { Err(Limit::Reply) } else { Ok(()) }
    }

    /// Replaces the origin of the step that was just taken.
    pub(crate) fn set_last_origin(&mut self, origin: Origin) {
        self.past = None;
        self.branches[self.current].history.set_last_origin(origin, &mut self.present);
    }

    /// Like [`Self::all_or_nothing`], and it refuses a history that could not be opened again.
    pub(crate) fn within_limits<T>(
        &mut self,
        work: impl FnOnce(&mut Self) -> Result<T, Limit>,
    ) -> Result<T, Limit> {
        // The header is small, and is not measured.
        const MOST: usize = limits::SCRIPT_BYTES - (1 << 20);
        self.all_or_nothing(|playground| {
            let result = work(playground)?;
            if playground.history().is_larger_than(MOST) { Err(Limit::Saved) } else { Ok(result) }
        })
    }

    /// Takes back the steps of `work` if it fails.
    pub(crate) fn all_or_nothing<T, E>(
        &mut self,
        work: impl FnOnce(&mut Self) -> Result<T, E>,
    ) -> Result<T, E> {
        let (branches, branch) = (self.branches.len(), self.current);
        let (len, position) = (self.len(), self.position());
        let empty = self.is_empty().then(|| self.history().clone());
        work(self).inspect_err(|_| self.put_back(branches, branch, len, position, empty))
    }

    #[cold]
    fn put_back(
        &mut self,
        branches: usize,
        branch: usize,
        len: usize,
        position: usize,
        empty: Option<History>,
    ) {
        self.branches.truncate(branches);
        let history = &mut self.branches[branch].history;
        history.truncate(len);
        // A stored history may have given an empty one another start.
        if let Some(empty) = empty {
            *history = empty;
        }
        (self.past, self.replies) = Default::default();
        self.stand_at(branch, position);
    }

    /// Frees what can be worked out again.
    fn make_room(&mut self) -> Result<(), Limit> {
        (self.past, self.replies) = Default::default();
        for (index, branch) in self.branches.iter_mut().enumerate() {
            if index != self.current {
                branch.history.drop_checkpoints_after(0);
            }
        }
        if (self.heap_in_use)() > limits::MEMORY_BYTES { Err(Limit::Memory) } else { Ok(()) }
    }
}

//! A server with a history that can be rewound, branched and forked.

use pelscope_redis::{Bytes, Outcome, Server, Words, cli};

use crate::catalogue::Catalogue;
use crate::history::{Cursor, History, World};
use crate::limits::{self, Limit};
use crate::paste::{self, PasteReport};
use crate::script::{Action, DEFAULT_START};
use crate::step::Step;

/// A Redis server with a history.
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
    /// Every history there has been, so that nothing is destroyed and old steps stay readable.
    pub(crate) branches: Vec<Branch>,
    pub(crate) current: usize,
    present: Cursor,
    /// Where the last past step was read, which makes reading them in order cheap.
    reader: Option<(usize, Cursor)>,
    /// The clock after a reset.
    pub(crate) home: u64,
    catalogue: Catalogue,
    heap_in_use: fn() -> usize,
}

pub(crate) struct Branch {
    pub history: History,
    /// How much of it the branch that followed has too.
    pub left_at: usize,
    /// The branch and position that undo returns to from the start.
    pub replaced: Option<(usize, usize)>,
}

impl Default for Playground {
    fn default() -> Self {
        let history = History::new(DEFAULT_START);
        Self {
            present: history.beginning(),
            branches: vec![Branch { history, left_at: 0, replaced: None }],
            current: 0,
            reader: None,
            home: DEFAULT_START,
            catalogue: Catalogue::english(),
            heap_in_use: || 0,
        }
    }
}

impl Playground {
    /// A playground whose clock stands at `start`, in Unix milliseconds.
    pub fn new(start: u64) -> Result<Self, Limit> {
        let mut playground = Self { home: start, ..Self::default() };
        playground.set_start(start)?;
        Ok(playground)
    }

    /// Sets the clock, if the history is empty.
    pub(crate) fn set_start(&mut self, start: u64) -> Result<(), Limit> {
        if start > limits::CLOCK_MS {
            return Err(Limit::Clock);
        }
        if self.is_empty() {
            self.branches[self.current].history = History::new(start);
            self.present = self.history().beginning();
        }
        Ok(())
    }

    pub fn set_catalogue(&mut self, catalogue: Catalogue) {
        self.catalogue = catalogue;
    }

    /// Gives the means to enforce [`limits::MEMORY_BYTES`].
    pub fn set_heap_gauge(&mut self, heap_in_use: fn() -> usize) {
        self.heap_in_use = heap_in_use;
    }

    pub fn catalogue(&self) -> &Catalogue {
        &self.catalogue
    }

    pub fn server(&self) -> &Server {
        &self.present.world.server
    }

    /// The clock at the start of the history.
    pub fn start(&self) -> u64 {
        self.history().start()
    }

    pub fn position(&self) -> usize {
        self.present.world.position
    }

    /// The steps in the history, those after the position included.
    pub fn len(&self) -> usize {
        self.history().len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn branch(&self) -> usize {
        self.current
    }

    pub(crate) fn history(&self) -> &History {
        &self.branches[self.current].history
    }

    pub(crate) fn world(&self) -> &World {
        &self.present.world
    }

    /// Runs one line, read as redis-cli reads it.
    pub fn run(&mut self, client: &Bytes, line: &str) -> Result<(), Limit> {
        if line.len() > limits::LINE_BYTES {
            return Err(Limit::Line);
        }
        match cli::split(line.as_bytes()) {
            Ok(words) if !words.is_empty() => self.command(client, &words),
            _ => self.unsent(client, line.as_bytes()),
        }
    }

    /// Runs a script or a paste. If it passes a limit, none of it has run.
    pub fn run_script(&mut self, text: &str, client: &Bytes) -> Result<PasteReport, Limit> {
        if text.len() > limits::SCRIPT_BYTES {
            return Err(Limit::Script);
        }
        self.all_or_nothing(|playground| paste::run(playground, text, client))
    }

    /// Takes back the steps of `work` if it fails.
    pub(crate) fn all_or_nothing<T, E>(
        &mut self,
        work: impl FnOnce(&mut Self) -> Result<T, E>,
    ) -> Result<T, E> {
        let (branches, branch) = (self.branches.len(), self.current);
        let (start, len, position) = (self.start(), self.len(), self.position());
        work(self).inspect_err(|_| {
            self.branches.truncate(branches);
            let history = &mut self.branches[branch].history;
            history.truncate(len);
            if len == 0 {
                *history = History::new(start);
            }
            self.reader = None;
            self.stand_at(branch, position);
        })
    }

    pub fn command(&mut self, client: &Bytes, words: &Words) -> Result<(), Limit> {
        self.take(&Action::Command { client, words: words.iter() })
    }

    /// Records a line that redis-cli would not send.
    pub fn unsent(&mut self, client: &Bytes, line: &[u8]) -> Result<(), Limit> {
        self.take(&Action::Unsent { client, line })
    }

    pub fn advance(&mut self, ms: u64) -> Result<(), Limit> {
        self.check_clock(ms)?;
        self.take(&Action::Advance(ms))
    }

    /// Like [`Self::advance`], but it lengthens a clock move in which nothing happened.
    pub fn tick(&mut self, ms: u64) -> Result<(), Limit> {
        self.check_clock(ms)?;
        let history = &mut self.branches[self.current].history;
        if self.present.world.position == history.len() && history.lengthen(ms, &mut self.present) {
            self.reader = None;
            return Ok(());
        }
        self.advance(ms)
    }

    pub fn disconnect(&mut self, client: &Bytes) -> Result<(), Limit> {
        self.take(&Action::Disconnect(client))
    }

    fn check_clock(&self, ms: u64) -> Result<(), Limit> {
        if ms > limits::CLOCK_MS - self.server().now() { Err(Limit::Clock) } else { Ok(()) }
    }

    fn take(&mut self, action: &Action<'_>) -> Result<(), Limit> {
        if self.position() >= limits::STEPS {
            return Err(Limit::Steps);
        }
        if (self.heap_in_use)() > limits::MEMORY_BYTES {
            self.make_room()?;
        }
        self.all_or_nothing(|this| {
            if this.position() < this.len() {
                this.branch_off(this.history_so_far(), this.branches[this.current].replaced);
            }
            this.branches[this.current].history.push(action, &mut this.present);
            if this.outcome().is_overrun() { Err(Limit::Reply) } else { Ok(()) }
        })
    }

    fn make_room(&mut self) -> Result<(), Limit> {
        self.reader = None;
        for (index, branch) in self.branches.iter_mut().enumerate() {
            if index != self.current {
                branch.history.drop_checkpoints();
            }
        }
        if (self.heap_in_use)() > limits::MEMORY_BYTES { Err(Limit::Memory) } else { Ok(()) }
    }

    /// What came of the step that was just taken.
    ///
    /// # Panics
    /// If the position has been changed since in another way.
    pub fn outcome(&self) -> &Outcome {
        self.present.outcome.as_deref().expect("a step was just taken")
    }

    /// The step that leads from position `index` to the next.
    pub fn step(&mut self, index: usize) -> Option<Step<'_>> {
        self.step_of(self.current, index)
    }

    /// The step that led to the position.
    pub fn last_step(&mut self) -> Option<Step<'_>> {
        self.step(self.position().checked_sub(1)?)
    }

    /// A step of any branch that there has been.
    pub fn step_of(&mut self, branch: usize, index: usize) -> Option<Step<'_>> {
        let history =
            &mut self.branches.get_mut(branch).filter(|b| index < b.history.len())?.history;
        let is_after =
            |cursor: &Cursor| cursor.world.position == index + 1 && cursor.outcome.is_some();
        let cursor = if branch == self.current && is_after(&self.present) {
            &self.present
        } else {
            self.reader.take_if(|reader| reader.0 != branch);
            let (_, cursor) = self.reader.get_or_insert_with(|| (branch, history.beginning()));
            if !is_after(cursor) {
                history.seek(cursor, index);
                history.step(cursor);
            }
            cursor
        };
        Some(Step {
            action: history.action(index)?,
            outcome: cursor.outcome.as_deref()?,
            world: &cursor.world,
            catalogue: &self.catalogue,
        })
    }

    /// Goes backwards or forwards, at most to the end. Running from the past starts a branch.
    pub fn seek(&mut self, position: usize) {
        let history = &mut self.branches[self.current].history;
        history.seek(&mut self.present, position.min(history.len()));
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

    pub fn redo(&mut self) -> bool {
        let position = self.position();
        self.seek(position + 1);
        self.position() > position
    }

    /// Starts afresh. The history is set aside, and is not part of what is saved next.
    pub fn reset(&mut self) {
        if !self.is_empty() {
            let history = History::new(self.home);
            self.replace(history.beginning(), history);
        }
    }

    /// Goes on from where `other` stands, and sets this history aside.
    pub fn adopt(&mut self, other: &Self) {
        self.replace(other.present.clone(), other.history_so_far());
    }

    /// Goes to the end of a branch that was set aside, and says whether there is one.
    pub fn bring_back(&mut self, branch: usize) -> bool {
        let exists = branch < self.branches.len();
        if exists {
            self.switch_to(branch, usize::MAX);
        }
        exists
    }

    /// An independent playground with the steps so far. It copies no state.
    pub fn fork(&self) -> Self {
        Self {
            branches: vec![Branch { history: self.history_so_far(), left_at: 0, replaced: None }],
            current: 0,
            present: self.present.clone(),
            reader: None,
            home: self.home,
            catalogue: self.catalogue.clone(),
            heap_in_use: self.heap_in_use,
        }
    }

    fn history_so_far(&self) -> History {
        let mut history = self.history().clone();
        history.truncate(self.position());
        history
    }

    fn replace(&mut self, present: Cursor, history: History) {
        self.branch_off(history, Some((self.current, self.position())));
        self.present = present;
    }

    fn branch_off(&mut self, history: History, replaced: Option<(usize, usize)>) {
        self.branches[self.current].left_at = self.history().shared_with(&history);
        self.current = self.branches.len();
        self.branches.push(Branch { history, left_at: 0, replaced });
    }

    fn switch_to(&mut self, branch: usize, position: usize) {
        self.branches[self.current].left_at =
            self.history().shared_with(&self.branches[branch].history);
        self.stand_at(branch, position);
    }

    fn stand_at(&mut self, branch: usize, position: usize) {
        self.current = branch;
        self.present = self.history().beginning();
        self.seek(position);
    }
}

//! Saving one history, and opening stored text again. What is stored is replayed strictly, so that
//! it never depends on the rules for pastes.

use std::fmt;
use std::ops::Range;
use std::rc::Rc;

use pelscope_redis::commands::{Reading, Role};
use pelscope_redis::{Bytes, Words};

use super::script::{self, Action, DEFAULT_CLIENT, FORMAT, Line, ScriptError, StoredLine};
use super::writer::Writer;
use super::{History, Origin, Pasted, Playground, Start};
use crate::base::catalogue::Catalogue;
use crate::base::limits::{self, Limit};

/// Why a stored history did not open.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RestoreError {
    /// Counted from 1.
    pub line: usize,
    /// What is wrong with that line.
    pub cause: ScriptError,
}

impl RestoreError {
    /// The line and the cause, as a sentence.
    pub fn describe(&self, catalogue: &Catalogue) -> String {
        let cause = self.cause.describe(catalogue);
        catalogue.say("script.line", &[("line", &self.line), ("cause", &cause)])
    }
}

impl fmt::Display for RestoreError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.describe(&Catalogue::english()))
    }
}

impl std::error::Error for RestoreError {}

impl Playground {
    /// The whole history, the steps after the position included.
    ///
    /// ```
    /// use pelscope::Playground;
    ///
    /// let mut playground = Playground::default();
    /// playground.run_script("XADD s * n 1\n:advance 1m", &"main".into())?;
    /// let reopened = Playground::restore(&playground.save())?;
    /// assert_eq!(reopened.server().now(), 1_710_000_060_000);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn save(&self) -> String {
        self.save_branch(self.current).unwrap_or_default()
    }

    /// Like [`Self::save`], for any history that there has been.
    pub fn save_branch(&self, branch: usize) -> Option<String> {
        let history = &self.branches.get(branch)?.history;
        let mut writer = Writer::new(history.start, &history.setup);
        history.write(&mut writer, 0..history.len(), usize::MAX);
        Some(writer.finish())
    }

    /// The lines of a stored history before its first step.
    pub fn save_header(&self) -> String {
        Writer::new(self.start(), self.setup()).finish()
    }

    /// The lines of [`Self::save`] for some of the steps.
    ///
    /// ```
    /// use pelscope::Playground;
    ///
    /// let mut whole = Playground::default();
    /// whole.run_script(":client b\nPING\n:advance 1s\nPING\n:client main\nPING", &"main".into())?;
    /// let mut copy = Playground::restore(&(whole.save_header() + &whole.save_steps(0..2)))?;
    /// assert_eq!(copy.shared_steps(&whole, whole.branch()), Some(2));
    /// copy.replay_steps(&whole.save_steps(2..4))?;
    /// assert_eq!(copy.save(), whole.save());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn save_steps(&self, steps: Range<usize>) -> String {
        let mut writer = Writer::continuing(self.history().client_at(steps.start));
        self.history().write(&mut writer, steps, usize::MAX);
        writer.finish()
    }

    /// Takes the steps that [`Self::save_steps`] wrote from this position: all of them, or none.
    pub fn replay_steps(&mut self, steps: &str) -> Result<(), RestoreError> {
        let client = self.history().client_at(self.position());
        self.all_or_nothing(|playground| {
            Replay { playground, client, is_appending: false, first_branch: 0, is_fresh: false }
                .lines(steps, 3)
        })
    }

    /// How many steps this history and a branch of `other` begin with alike.
    pub fn shared_steps(&self, other: &Self, branch: usize) -> Option<usize> {
        Some(self.history().shared_with(&other.branches.get(branch)?.history))
    }

    /// The history's last command, shortened, to tell it from others in a list.
    pub fn last_command(&self) -> String {
        self.history().last_command(0)
    }

    /// The first `most` keys that the history's commands name. A link holds their data even if a
    /// later step deletes them.
    pub fn keys_named(&self, most: usize) -> Vec<Bytes> {
        let mut keys = Vec::new();
        for action in (0..self.len()).filter_map(|index| self.history().action(index)) {
            let Action::Command { words, .. } = action else { continue };
            let words: Vec<_> = words.collect();
            for key in Reading::of(&words).iter().flat_map(|reading| reading.values(Role::Key)) {
                if keys.len() < most && !keys.iter().any(|known: &Bytes| **known == *key) {
                    keys.push(key.into());
                }
            }
        }
        keys
    }

    /// Opens what [`Self::save`] wrote, at its end.
    pub fn restore(stored: &str) -> Result<Self, RestoreError> {
        Self::default().replay(stored)
    }

    /// Like [`Self::restore`], on an empty playground that has been given its settings.
    pub fn replay(mut self, stored: &str) -> Result<Self, RestoreError> {
        self.append_stored(stored)?;
        Ok(self)
    }

    /// A playground that has steps already keeps its own server, clock and set-up.
    pub(crate) fn append_stored(&mut self, stored: &str) -> Result<(), RestoreError> {
        let is_appending = !self.is_empty();
        if !is_appending {
            // A history of format 1 names no server, and is of Redis 8.8.
            if self.branches[self.current].saved.is_some() || self.current + 1 < self.branches.len()
            {
                self.begin(Start::default());
            }
            self.branches[self.current].history = History::new(Start::default());
            self.branches[self.current].parent = None;
        }
        // The text's first history is the current one, and its others come after it.
        let (client, first_branch) = (DEFAULT_CLIENT.into(), self.current);
        Replay { playground: self, client, is_appending, first_branch, is_fresh: false }
            .lines(stored, 1)
    }
}

/// Stored text, as it is replayed.
struct Replay<'a> {
    playground: &'a mut Playground,
    client: Bytes,
    /// The text is added to other work, where its numbers for histories and steps mean nothing.
    is_appending: bool,
    /// The playground's number for the text's history 0.
    first_branch: usize,
    /// A `:fresh` line has not had its `:start` yet.
    is_fresh: bool,
}

impl Replay<'_> {
    /// `first` numbers the first line. Lines 1 and 2 must be `:pelscope` and `:start`.
    fn lines(&mut self, stored: &str, first: usize) -> Result<(), RestoreError> {
        if stored.len() > limits::SCRIPT_BYTES {
            return Err(RestoreError { line: 1, cause: Limit::Script.into() });
        }
        let mut words = Words::default();
        let mut lines = stored.lines();
        for number in first.. {
            // A header that is cut short is read as blank lines, and so refused.
            let Some(text) = lines.next().or((number <= 2).then_some("")) else { break };
            let result = match script::read_line(text.as_bytes(), &mut words) {
                Ok(line) => self.line(number, line, &words),
                Err(ScriptError::Quoting(_)) if number == 1 => Err(ScriptError::Header),
                Err(cause) => Err(cause),
            };
            result.map_err(|cause| RestoreError { line: number, cause })?;
        }
        Ok(())
    }

    fn line(&mut self, number: usize, line: Line, words: &Words) -> Result<(), ScriptError> {
        let client = &self.client;
        let action = match (number, &line) {
            (1, Line::Stored(StoredLine::Format(1..=FORMAT))) | (3.., Line::Blank) => return Ok(()),
            (1, Line::Stored(StoredLine::Format(1..))) => return Err(ScriptError::NewerFormat),
            (2, Line::Stored(line @ StoredLine::Start(_))) | (3.., Line::Stored(line)) => {
                return self.stored_line(line.clone(), number);
            }
            (..=2, _) => return Err(ScriptError::Header),
            (_, Line::Command) => Action::Command { client, words: words.iter() },
            (_, Line::Unsent(line)) => Action::Unsent { client, line },
            (_, Line::Advance(ms)) => Action::Advance(*ms),
            (_, Line::Disconnect(name)) => Action::Disconnect(name),
            (_, Line::Client(name)) => {
                self.client = name.clone();
                return Ok(());
            }
        };
        Ok(self.playground.take(&action, Origin::default())?)
    }

    fn stored_line(&mut self, line: StoredLine, number: usize) -> Result<(), ScriptError> {
        let start = self.playground.start();
        match line {
            StoredLine::Shown(reply) => self.annotate(&|pasted| pasted.shown = Some(reply.clone())),
            StoredLine::Alias(alias) => self.annotate(&|pasted| pasted.aliases.push(alias.clone())),
            StoredLine::Variable(name, value) => {
                self.annotate(&|pasted| pasted.variable = Some((name.clone(), value.clone())))
            }
            StoredLine::Tick(ms) => require(self.is_at_end() && self.playground.lengthen(ms)?),
            StoredLine::Format(_) => Err(ScriptError::Header),
            StoredLine::Fork { .. } | StoredLine::Fresh | StoredLine::Resume(_)
                if self.is_appending =>
            {
                Err(ScriptError::SeveralHistories)
            }
            StoredLine::Start(_) if self.is_appending => require(number == 2),
            _ if self.is_appending => Ok(()),
            StoredLine::Start(now) if now > limits::CLOCK_MS => Err(Limit::Clock.into()),
            StoredLine::Start(now) => {
                require(number == 2 || std::mem::take(&mut self.is_fresh))?;
                self.restart(Start { now, ..start })
            }
            StoredLine::Server(release) => self.restart(Start { release, ..start }),
            StoredLine::Setup(steps) => {
                let history = self.history();
                history.setup.steps = steps;
                require(history.setup.loaded.is_none())
            }
            StoredLine::Loaded => {
                self.history().setup.loaded = Some(Rc::default());
                require(self.playground.is_empty())
            }
            StoredLine::Unknown(gap) => {
                let gaps = self.history().setup.loaded.as_mut().ok_or(ScriptError::Header)?;
                Rc::make_mut(gaps).push(gap);
                Ok(())
            }
            StoredLine::Fresh => {
                self.is_fresh = true;
                self.playground.begin(Start::default());
                self.go_on()
            }
            StoredLine::Fork { branch, steps } => {
                let branch = branch.saturating_add(self.first_branch);
                require(
                    self.playground
                        .branches
                        .get(branch)
                        .is_some_and(|it| steps <= it.history.len()),
                )?;
                self.playground.switch_to(branch, steps);
                self.playground.branch_from_here();
                self.go_on()
            }
            StoredLine::Resume(branch) => {
                require(self.playground.bring_back(branch.saturating_add(self.first_branch)))?;
                self.go_on()
            }
        }
    }

    fn history(&mut self) -> &mut History {
        &mut self.playground.branches[self.playground.current].history
    }

    fn is_at_end(&self) -> bool {
        !self.playground.is_empty() && self.playground.position() == self.playground.len()
    }

    /// Gives a history that has no step yet another start.
    fn restart(&mut self, start: Start) -> Result<(), ScriptError> {
        require(self.playground.is_empty())?;
        *self.history() = History::new(start);
        self.playground.stand_at(self.playground.current, 0);
        Ok(())
    }

    /// After a move to another history, its own last client is current.
    fn go_on(&mut self) -> Result<(), ScriptError> {
        self.client = self.playground.history().client_at(self.playground.position());
        Ok(())
    }

    fn annotate(&mut self, change: &dyn Fn(&mut Pasted)) -> Result<(), ScriptError> {
        require(self.is_at_end())?;
        let last = self.playground.history().get(self.playground.len() - 1);
        let mut origin = last.map(|(_, origin)| origin.clone()).unwrap_or_default();
        change(Rc::make_mut(origin.pasted.get_or_insert_default()));
        self.playground.set_last_origin(origin);
        Ok(())
    }
}

fn require(is_in_place: bool) -> Result<(), ScriptError> {
    if is_in_place { Ok(()) } else { Err(ScriptError::Header) }
}

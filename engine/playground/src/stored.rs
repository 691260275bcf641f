//! Saving a history and opening it again. What is stored is replayed strictly, so that it never
//! depends on the rules for pastes.

use std::fmt;
use std::ops::Range;

use pelscope_redis::{Bytes, Words};

use crate::Playground;
use crate::catalogue::Catalogue;
use crate::limits::{self, Limit};
use crate::script::{self, DEFAULT_CLIENT, FORMAT, Line, ScriptError, Writer};

/// Why a stored history did not open.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RestoreError {
    /// Counted from 1.
    pub line: usize,
    pub cause: ScriptError,
}

impl RestoreError {
    pub fn describe(self, catalogue: &Catalogue) -> String {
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
        self.history().save()
    }

    pub fn save_branch(&self, branch: usize) -> Option<String> {
        Some(self.branches.get(branch)?.history.save())
    }

    /// The lines of a stored history before its first step.
    pub fn save_header(&self) -> String {
        Writer::new(self.start()).finish()
    }

    /// The lines of [`Self::save`] for some of the steps, so that a change need not save them all.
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
        self.history().write(Writer::continuing(self.history().client_at(steps.start)), steps)
    }

    /// Takes the steps that [`Self::save_steps`] wrote from this position: all of them, or none.
    pub fn replay_steps(&mut self, steps: &str) -> Result<(), RestoreError> {
        let client = self.history().client_at(self.position());
        self.all_or_nothing(|playground| playground.replay_lines(steps, 3, client))
    }

    /// How many steps this history and a branch of `other` begin with alike.
    pub fn shared_steps(&self, other: &Self, branch: usize) -> Option<usize> {
        Some(self.history().shared_with(&other.branches.get(branch)?.history))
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

    pub(crate) fn append_stored(&mut self, stored: &str) -> Result<(), RestoreError> {
        self.replay_lines(stored, 1, DEFAULT_CLIENT.into())
    }

    /// `first` numbers the first line; the header is lines 1 and 2.
    fn replay_lines(
        &mut self,
        stored: &str,
        first: usize,
        mut client: Bytes,
    ) -> Result<(), RestoreError> {
        if stored.len() > limits::SCRIPT_BYTES {
            return Err(RestoreError { line: 1, cause: ScriptError::Limit(Limit::Script) });
        }
        let mut words = Words::default();
        let mut lines = stored.lines();
        for line in first.. {
            // A header that is cut short is read as blank lines, and so refused.
            let Some(text) = lines.next().or((line <= 2).then_some("")) else { break };
            script::read_line(text.as_bytes(), &mut words)
                .and_then(|read| self.replay_line(line, read, &words, &mut client))
                .map_err(|cause| match cause {
                    ScriptError::Quoting(_) if line == 1 => ScriptError::Header,
                    cause => cause,
                })
                .map_err(|cause| RestoreError { line, cause })?;
        }
        Ok(())
    }

    fn replay_line(
        &mut self,
        number: usize,
        line: Line,
        words: &Words,
        client: &mut Bytes,
    ) -> Result<(), ScriptError> {
        match (number, line) {
            (1, Line::Format(FORMAT)) | (3.., Line::Blank) => Ok(()),
            (1, Line::Format(format)) if format > FORMAT => return Err(ScriptError::NewerFormat),
            (2, Line::Start(start)) => self.set_start(start),
            (..=2, _) | (_, Line::Format(_) | Line::Start(_)) => return Err(ScriptError::Header),
            (_, Line::Command) => self.command(client, words),
            (_, Line::Unsent(line)) => self.unsent(client, &line),
            (_, Line::Advance(ms)) => self.advance(ms),
            (_, Line::Disconnect(name)) => self.disconnect(&name),
            (_, Line::Client(name)) => {
                *client = name;
                Ok(())
            }
        }
        .map_err(ScriptError::Limit)
    }
}

//! An author's example, which a reader steps through and may type between.
//!
//! The reader's place is not kept here. Each of the author's steps carries its number in the
//! history, so undo, redo and bringing back a history all keep the place right.

use pelscope_redis::Bytes;

use crate::base::limits::Limit;
use crate::history::script::{Action, DEFAULT_CLIENT, Writer};
use crate::history::{Origin, Playground};
use crate::input::paste::{self, Notice, Notices, PasteReport, Request, Runner, Statement};

/// A script, read once and run a command at a time.
///
/// ```
/// use pelscope::Playground;
/// use pelscope::walkthrough::Walkthrough;
///
/// let mut playground = Playground::default();
/// let walk = Walkthrough::new("> XADD s * n 1\n\"1500000000000-0\"\n> XDEL s 1500000000000-0", &playground)?;
/// playground.advance(1000)?;
/// walk.go_to(&mut playground, 2)?;
/// assert_eq!(playground.last_step().unwrap().action().line(), "XDEL s 1710000001000-0");
/// # Ok::<(), pelscope::limits::Limit>(())
/// ```
pub struct Walkthrough {
    statements: Vec<Statement>,
    notices: Vec<Notice>,
    /// The position at which the example starts.
    floor: usize,
}

/// How one of the author's commands went.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    /// It gave the reply that is written, or no error where none is written.
    Ran,
    /// It gave an error.
    Failed,
    /// It gave another reply than the one that is written.
    Differs,
}

impl Walkthrough {
    /// Reads `script`, which is to run from where `playground` stands.
    pub fn new(script: &str, playground: &Playground) -> Result<Self, Limit> {
        let (mut statements, notices) = paste::read(script, playground.catalogue())?;
        // A variable that never held a reply needs no step to forget it.
        let set: Vec<_> = statements.iter().filter_map(|it| it.call.variable.clone()).collect();
        statements.retain(|statement| match &statement.request {
            Request::Forget(name) => {
                set.contains(name) || playground.world().variables.get(name).is_some()
            }
            _ => true,
        });
        Ok(Self {
            statements,
            notices: notices.finish(playground.catalogue()),
            floor: playground.position(),
        })
    }

    /// What reading the script dropped, rewrote or could not read.
    pub fn notices(&self) -> &[Notice] {
        &self.notices
    }

    /// For each command: its line, the first line of its written reply, and the line after that
    /// reply. Lines are counted from 1.
    pub fn lines(&self) -> impl Iterator<Item = [u32; 3]> {
        self.statements.iter().map(|it| [it.line, it.shown_lines.start, it.shown_lines.end])
    }

    /// The commands as a reader would type them: one on a line, with no prompt, reply or prose.
    pub fn commands(&self) -> String {
        let mut writer = Writer::continuing(DEFAULT_CLIENT.into());
        for statement in &self.statements {
            match statement.request {
                Request::Command => writer.command(statement.words.iter()),
                Request::Advance(ms) => writer.action(Action::Advance(ms)),
                _ => {}
            }
        }
        writer.finish()
    }

    /// How many of the author's commands have run.
    pub fn done(&self, playground: &Playground) -> usize {
        let (position, number) = playground.world().last_authored;
        if position > self.floor { number } else { 0 }
    }

    /// How the commands from number `from` on went, counted from 0, as far as they have run.
    pub fn marks(&self, playground: &mut Playground, from: usize, most: usize) -> Vec<Mark> {
        let is_wanted = |index: &usize| number(playground, *index).is_some_and(|it| it > from);
        let indexes: Vec<_> =
            (self.floor..playground.world().last_authored.0).filter(is_wanted).take(most).collect();
        let mark = |(index, statement): (usize, &Statement)| {
            let shown = statement
                .shown
                .as_ref()
                .and_then(|_| playground.shown_of(playground.branch(), index));
            match playground.reply_of(playground.branch(), index) {
                _ if shown.is_some_and(|shown| !shown.agrees) => Mark::Differs,
                Some((reply, _)) if reply.is_error() => Mark::Failed,
                _ => Mark::Ran,
            }
        };
        indexes.into_iter().zip(self.statements.iter().skip(from)).map(mark).collect()
    }

    /// Goes forwards or back, to where `count` of the author's commands have run. Commands that
    /// come next in the history are redone, so nothing is set aside.
    pub fn go_to(&self, playground: &mut Playground, count: usize) -> Result<PasteReport, Limit> {
        let (done, count) = (self.done(playground), count.min(self.statements.len()));
        let (first, mut notices) = (playground.position(), Notices::default());
        if count < done {
            let last = (self.floor..first).rfind(|&index| number(playground, index) == Some(count));
            playground.seek(last.map_or(self.floor, |index| index + 1));
        } else if count > done {
            let ahead =
                (first..playground.len()).take_while(|&index| authored(playground, index) > 0);
            let redone =
                ahead.filter(|&index| number(playground, index).is_some()).take(count - done);
            let end = redone.last().map_or(first, |index| index + 1);
            playground.within_limits(|playground| {
                playground.seek(end);
                (self.done(playground)..count)
                    .try_for_each(|index| self.run(playground, index, &mut notices))
            })?;
        }
        let client = count.checked_sub(1).and_then(|last| self.statements[last].client.as_ref());
        Ok(PasteReport {
            notices: notices.finish(playground.catalogue()),
            client: client.map_or(DEFAULT_CLIENT.into(), Bytes::label),
            first: first.min(playground.position()) as u32,
        })
    }

    /// Takes the steps that the reader took in `old` again, from where `playground` stands. The
    /// example then starts there.
    pub fn move_to(&mut self, playground: &mut Playground, old: &Playground) -> Result<(), Limit> {
        let from = std::mem::replace(&mut self.floor, playground.position());
        playground.within_limits(|playground| {
            for (action, origin) in
                (from..old.position()).filter_map(|index| old.history().get(index))
            {
                match origin.authored {
                    0 => playground.take(&action, origin.clone())?,
                    Origin::PRELUDE => {}
                    number => self.run(playground, number as usize - 1, &mut Notices::default())?,
                }
            }
            Ok(())
        })
    }

    fn run(
        &self,
        playground: &mut Playground,
        index: usize,
        notices: &mut Notices,
    ) -> Result<(), Limit> {
        let Some(statement) = self.statements.get(index) else { return Ok(()) };
        let (before, authored) = (playground.position(), index as u32 + 1);
        Runner { playground, notices, client: &DEFAULT_CLIENT.into(), authored }.run(statement)?;
        if playground.position() == before {
            // A command that could not be sent must still count as done.
            playground.take(
                &Action::Advance(0),
                Origin { line: statement.line, authored, pasted: None },
            )?;
        }
        Ok(())
    }
}

fn authored(playground: &Playground, index: usize) -> u32 {
    playground.history().get(index).map_or(0, |(_, origin)| origin.authored)
}

/// The number of the author's command that a step completes, counted from 1.
fn number(playground: &Playground, index: usize) -> Option<usize> {
    playground.history().get(index)?.1.number()
}

impl Playground {
    /// The steps so far as a writer would type them. If a paste's rules would change one of them,
    /// it is the stored form instead.
    pub fn example_script(&self) -> String {
        let actions = || (0..self.position()).filter_map(|index| self.history().action(index));
        let may_wait = |action: &Action<'_>| match action {
            Action::Command { words, .. } => {
                words.clone().any(|word| word.eq_ignore_ascii_case(b"BLOCK"))
            }
            _ => false,
        };
        // A script that names its first client has its reads wait on their own clients.
        let is_named = actions().any(|action| may_wait(&action));
        let mut writer = Writer::continuing(if is_named { "" } else { DEFAULT_CLIENT }.into());
        actions().for_each(|action| writer.action(action));
        let script = writer.finish();
        let usual = Bytes::from(DEFAULT_CLIENT);
        let is_same = |(statement, action): (&Statement, Action<'_>)| {
            let step = Statement::exactly(&action, 0);
            let is_sent = matches!(step.request, Request::Command | Request::Unsent(_));
            (&statement.request, &statement.words) == (&step.request, &step.words)
                && (!is_sent
                    || action.client() == Some(statement.client.as_ref().unwrap_or(&usual)))
        };
        let is_exact = paste::read(&script, self.catalogue()).is_ok_and(|(statements, _)| {
            statements.len() == self.position() && statements.iter().zip(actions()).all(is_same)
        });
        if is_exact { script } else { self.save_header() + &self.save_steps(0..self.position()) }
    }
}

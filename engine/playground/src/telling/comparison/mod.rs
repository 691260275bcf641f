//! Variants of a command, or several servers, each on its own fork of one state.

mod verdict;

use pelscope_redis::{Bytes, Release};
use serde::Serialize;
use verdict::Evidence;
pub use verdict::{Cost, Verdict};

use crate::base::limits::{COLUMNS, Limit};
use crate::history::script::Action;
use crate::history::{Playground, RestoreError};
use crate::input::paste::Notice;

/// A column leads with at most this many steps.
const STEPS_SHOWN: usize = 4;

/// What makes one column different from the others.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Variant {
    /// The column's heading. If it is empty, the script's mode is used, where it has one.
    pub label: String,
    /// What the column runs first.
    pub script: String,
    /// The server that the base is replayed on, if the columns compare servers.
    pub server: Option<Release>,
}

/// Something that went to every column.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "ComparisonInput"))]
#[serde(untagged)]
pub enum Input {
    /// Text, as it was typed.
    Typed(String),
    /// The milliseconds for which the clock played.
    Played(u32),
}

/// One column, for drawing.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct ColumnView {
    /// What it ran.
    pub variant: Variant,
    /// The position after the variant. Later steps went to every column.
    pub end: u32,
    /// The indexes of the steps to lead with: the variant's last commands or, between servers, the
    /// first steps that answer differently.
    pub shown: Vec<u32>,
    /// Its current client.
    pub client: Bytes,
    /// What could not be read in the variant.
    pub notices: Vec<Notice>,
    /// What its steps cost whom.
    pub verdict: Verdict,
    /// When to use its mode, if it has one.
    pub use_when: Option<String>,
    /// The first few groups that its steps were about.
    pub groups: Vec<Bytes>,
}

struct Column {
    variant: Variant,
    playground: Playground,
    end: usize,
    client: Bytes,
    notices: Vec<Notice>,
    evidence: Evidence,
}

/// Columns that start from one state. A call that returns a [`Limit`] has changed nothing.
///
/// ```
/// use pelscope::Playground;
/// use pelscope::comparison::{Comparison, Cost, Variant};
///
/// let (mut base, client) = (Playground::default(), "main".into());
/// base.run_script("XADD s 1-0 a b\nXGROUP CREATE s g 0", &client)?;
/// let variant = |script: &str| Variant { script: script.into(), ..Variant::default() };
/// let mut comparison = Comparison::new(&base, client);
/// comparison.set_variants(vec![variant("XDELEX s ACKED IDS 1 1-0"), variant("XDEL s 1-0")])?;
///
/// let costs: Vec<_> = comparison.columns().iter().map(|column| column.verdict.cost).collect();
/// assert_eq!(costs, [Cost::Nothing, Cost::Lost]);
/// # Ok::<(), pelscope::limits::Limit>(())
/// ```
pub struct Comparison {
    base: Playground,
    client: Bytes,
    columns: Vec<Column>,
    later: Vec<Input>,
    /// Between servers: the first steps that answer differently, and how far that has been checked.
    differing: (Vec<u32>, usize),
}

impl Comparison {
    /// A comparison with no column yet, from where `base` stands. Variants are sent by `client`.
    pub fn new(base: &Playground, client: Bytes) -> Self {
        Self {
            base: base.fork(),
            client,
            columns: Vec::new(),
            later: Vec::new(),
            differing: Default::default(),
        }
    }

    /// What went to every column, in order.
    pub fn later(&self) -> &[Input] {
        &self.later
    }

    /// A column's playground.
    pub fn column(&self, index: usize) -> Option<&Playground> {
        self.columns.get(index).map(|column| &column.playground)
    }

    /// Gives every column the language of `other`.
    pub fn speak_as(&mut self, other: &Playground) {
        let columns = self.columns.iter_mut().map(|column| &mut column.playground);
        columns.chain([&mut self.base]).for_each(|it| it.set_catalogue(other.catalogue().clone()));
    }

    /// Forks afresh for each variant, and repeats the later input there.
    pub fn set_variants(&mut self, variants: Vec<Variant>) -> Result<(), Limit> {
        if variants.len() > COLUMNS {
            return Err(Limit::Columns);
        }
        let mut columns = Vec::new();
        for variant in variants {
            let mut column = self.empty_column(variant)?;
            column.notices = column.run(&column.variant.script.clone())?;
            column.end = column.playground.position();
            for input in &self.later {
                match input {
                    Input::Typed(text) => drop(column.run(text)?),
                    Input::Played(ms) => column.playground.advance(u64::from(*ms))?,
                }
            }
            columns.push(column);
        }
        (self.columns, self.differing) = (columns, Default::default());
        Ok(())
    }

    /// Adds a column that was saved. Its `steps` are replayed strictly, so that what is stored
    /// never depends on the rules for pastes. The first `own` of them are the variant's.
    pub fn restore_column(
        &mut self,
        variant: Variant,
        steps: &str,
        own: usize,
        client: Bytes,
    ) -> Result<(), RestoreError> {
        let room = if self.columns.len() < COLUMNS { Ok(()) } else { Err(Limit::Columns) };
        let column = room.and_then(|()| self.empty_column(variant));
        let mut column = column.map_err(|limit| RestoreError { line: 1, cause: limit.into() })?;
        column.playground.replay_steps(steps)?;
        column.end = column.end.saturating_add(own).min(column.playground.position());
        self.columns.push(Column { client, ..column });
        Ok(())
    }

    /// Notes an input whose steps the restored columns have already.
    pub fn restore_input(&mut self, input: Input) {
        self.later.push(input);
    }

    /// Sends text to every column, and returns the first column's notices.
    pub fn run(&mut self, text: &str) -> Result<Vec<Notice>, Limit> {
        let (mut first, mut did_something) = (None, false);
        self.change_all(&mut |column| {
            let before = (column.playground.position(), column.client.clone());
            first.get_or_insert(column.run(text)?);
            did_something |= before != (column.playground.position(), column.client.clone());
            Ok(())
        })?;
        if did_something {
            self.later.push(Input::Typed(text.into()));
        }
        Ok(first.unwrap_or_default())
    }

    /// Moves every column's clock, as a playing clock does.
    pub fn tick(&mut self, ms: u32) -> Result<(), Limit> {
        let played = match self.later.last() {
            Some(Input::Played(played)) => played.checked_add(ms),
            _ => None,
        };
        self.change_all(&mut |column| match played {
            Some(_) => column.playground.tick(ms.into()),
            None => column.playground.advance(ms.into()),
        })?;
        self.later.truncate(self.later.len() - usize::from(played.is_some()));
        self.later.push(Input::Played(played.unwrap_or(ms)));
        Ok(())
    }

    /// Takes back the last thing that went to every column.
    pub fn undo(&mut self) -> Result<(), Limit> {
        let last = self.later.pop();
        let variants = self.columns.iter().map(|column| column.variant.clone()).collect();
        self.set_variants(variants).inspect_err(|_| self.later.extend(last))
    }

    /// Every column, with its verdict.
    pub fn columns(&mut self) -> Vec<ColumnView> {
        self.find_differences();
        let (first, differing) = (self.base.position(), &self.differing.0);
        let view = |column: &mut Column| {
            let Column { variant, playground, end, .. } = column;
            let evidence = column.evidence.through(playground);
            let commands =
                (first..*end).filter_map(|index| match playground.history().action(index)? {
                    Action::Command { words, .. } => Some((index as u32, words)),
                    _ => None,
                });
            let mut shown: Vec<_> =
                commands.clone().rev().take(STEPS_SHOWN).map(|it| it.0).collect();
            shown.reverse();
            let use_when = commands
                .map(|it| it.1)
                .find_map(|words| verdict::use_when(words, playground.catalogue()));
            if variant.server.is_some() {
                shown =
                    differing.iter().copied().filter(|index| (*index as usize) < *end).collect();
            }
            ColumnView {
                variant: variant.clone(),
                end: *end as u32,
                shown,
                client: column.client.clone(),
                notices: column.notices.clone(),
                verdict: match variant.server {
                    Some(_) => verdict::between_servers(playground, differing),
                    None => evidence.verdict(playground.catalogue()),
                },
                use_when,
                groups: evidence.groups,
            }
        };
        self.columns.iter_mut().map(view).collect()
    }

    fn empty_column(&self, mut variant: Variant) -> Result<Column, Limit> {
        if variant.label.is_empty() {
            let mut modes = self.base.variants(&variant.script).into_iter();
            let mode = modes.find(|mode| mode.script.eq_ignore_ascii_case(&variant.script));
            let label =
                variant.server.map(|server| server.title().into()).or(mode.map(|mode| mode.label));
            variant.label = label.unwrap_or_default();
        }
        let playground = match variant.server {
            Some(server) if server != self.base.start().release => self.base.replayed_on(server)?,
            _ => self.base.fork(),
        };
        let end = playground.position();
        let (client, evidence) = (self.client.clone(), Evidence::from(end));
        Ok(Column { variant, playground, end, client, notices: Vec::new(), evidence })
    }

    /// Changes every column, or none.
    fn change_all(
        &mut self,
        change: &mut dyn FnMut(&mut Column) -> Result<(), Limit>,
    ) -> Result<(), Limit> {
        let mut columns: Vec<_> = self.columns.iter().map(Column::fork).collect();
        columns.iter_mut().try_for_each(change)?;
        self.columns = columns;
        Ok(())
    }

    fn find_differences(&mut self) {
        let Some((first, others)) = self.columns.split_first_mut() else { return };
        let (found, checked) = &mut self.differing;
        while first.variant.server.is_some()
            && *checked < first.playground.len()
            && found.len() < STEPS_SHOWN
        {
            if others
                .iter_mut()
                .any(|other| first.playground.answers_differently(&mut other.playground, *checked))
            {
                found.push(*checked as u32);
            }
            *checked += 1;
        }
    }
}

impl Column {
    fn fork(&self) -> Self {
        Self {
            variant: self.variant.clone(),
            playground: self.playground.fork(),
            end: self.end,
            client: self.client.clone(),
            notices: self.notices.clone(),
            evidence: self.evidence.clone(),
        }
    }

    fn run(&mut self, text: &str) -> Result<Vec<Notice>, Limit> {
        let report = self.playground.run_script_once(text, &self.client)?;
        self.client = Bytes::from_label(&report.client);
        Ok(report.notices)
    }
}

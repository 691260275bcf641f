//! Turns a step's events into one or two notes: what happened, and what did not or was lost.

mod classify;
mod findings;
mod suggest;
mod wording;

use classify::Rank;
use findings::Finding;
use pelscope_redis::{Id, cli, commands};

use crate::assist;
use crate::history::is_help;
use crate::note::Note;
use crate::script::{Action, ScriptError};
use crate::step::Step;

/// A transaction can do many things; beyond these, a note only counts them.
const FINDINGS_PER_NOTE: usize = 3;
const SUGGESTIONS_PER_NOTE: usize = 3;

pub fn notes(step: &Step<'_>) -> Vec<Note> {
    let findings = findings::gather(step);
    let ranked = |rank| findings.iter().filter(|found| found.rank == rank).collect::<Vec<_>>();
    let (mut first, mut second) = (ranked(Rank::Main), ranked(Rank::Warning));
    if first.is_empty() {
        first = std::mem::take(&mut second);
    }
    if second.is_empty() {
        // An aside may add to what went well, but would only distract from a warning.
        if first.len() < 2 && first.iter().all(|found| found.rank == Rank::Main) {
            first.extend(ranked(Rank::Aside).first());
        }
        if first.is_empty() {
            return vec![eventless_note(step)];
        }
        second = first.split_off(1);
    }
    [first, second].iter().filter(|part| !part.is_empty()).map(|part| note(step, part)).collect()
}

fn note(step: &Step<'_>, findings: &[&Finding<'_>]) -> Note {
    let mut note = Note { text: String::new(), warning: false, suggestions: Vec::new() };
    let mut append = |sentence: String| {
        let both = step.catalogue.say("list.sentences", &[("a", &note.text), ("b", &sentence)]);
        note.text = if note.text.is_empty() { sentence } else { both };
    };
    for finding in findings.iter().take(FINDINGS_PER_NOTE) {
        append(wording::sentence(step, finding));
        note.warning |= finding.rank == Rank::Warning;
        note.suggestions.extend(suggest::next_commands(step, finding));
    }
    if let Some(count @ 1..) = findings.len().checked_sub(FINDINGS_PER_NOTE) {
        append(step.catalogue.say("step.more", &[("count", &count)]));
    }
    note.suggestions.dedup();
    note.suggestions.truncate(SUGGESTIONS_PER_NOTE);
    note
}

fn eventless_note(step: &Step<'_>) -> Note {
    let catalogue = step.catalogue;
    let (text, warning) = match (&step.action, step.command()) {
        (Action::Unsent { line, .. }, _) => match cli::split(line) {
            Err(cause) => (ScriptError::Quoting(cause).describe(catalogue), true),
            Ok(_) => (catalogue.say("step.blank", &[]), false),
        },
        (Action::Command { words, .. }, _) if is_help(words.clone()) => {
            (catalogue.say("step.help", &[]), false)
        }
        (_, Some(command)) => (assist::about(command, catalogue), false),
        _ => (catalogue.say("step.nothing", &[]), false),
    };
    Note { text, warning, suggestions: Vec::new() }
}

impl<'a> Step<'a> {
    fn words(&self) -> Vec<&'a [u8]> {
        match &self.action {
            Action::Command { words, .. } => words.clone().collect(),
            _ => Vec::new(),
        }
    }

    fn command(&self) -> Option<&'static commands::Command> {
        let Action::Command { words, .. } = &self.action else { return None };
        commands::resolve(words.clone())
    }

    fn is(&self, name: &str) -> bool {
        self.command().is_some_and(|command| command.name == name)
    }

    /// Whether the entry is in the stream now, if it ever has been.
    fn is_live(&self, key: &[u8], id: Id) -> Option<bool> {
        Some(self.world.ledger.stream(key)?.rows.get(&id)?.is_live())
    }
}

//! Explains a step: its events become typed [`Fact`]s, and those become one or two notes, on what
//! happened and on what did not or was lost.

mod classify;
mod consequences;
mod fact;
mod gaps;
mod gather;
mod substitutes;
mod suggest;
mod wording;

pub use fact::{Detail, Fact, Kind, Rank};
use pelscope_redis::cli;
pub(super) use wording::{spell_ids, spell_names};

use super::assist;
use crate::base::note::{Note, Suggestion};
use crate::history::script::{Action, ScriptError};
use crate::history::{Step, is_help};

/// A transaction can do many things. Beyond these, a note only says that there are more.
const FACTS_PER_NOTE: usize = 3;
const SUGGESTIONS_PER_NOTE: usize = 3;

impl Step<'_> {
    /// What the step did and did not do.
    pub fn facts(&self) -> Vec<Fact> {
        gather::facts(self)
    }

    /// What a reader could do about one of the step's facts.
    pub fn suggestions(&self, fact: &Fact) -> Vec<Suggestion> {
        suggest::next_commands(self, fact)
    }

    /// One or two notes on what happened and why. A step that rebuilds a loaded stream has none.
    pub fn notes(&self) -> Vec<Note> {
        if self.setup.loaded.is_some() && self.world.position <= self.setup.steps {
            return Vec::new();
        }
        let facts = self.facts();
        let ranked = |ranks: &[Rank]| {
            let of_rank = |&rank: &Rank| facts.iter().filter(move |fact| fact.kind.rank() == rank);
            ranks.iter().flat_map(of_rank).collect::<Vec<_>>()
        };
        let mut first = ranked(&[Rank::Main]);
        let mut second = ranked(&[Rank::Loss, Rank::Warning, Rank::Safeguard]);
        if first.is_empty() {
            first = std::mem::take(&mut second);
        }
        if second.is_empty() {
            // An aside may add to what went well, but would only distract from a warning.
            if first.len() < 2 && first.iter().all(|fact| fact.kind.rank() == Rank::Main) {
                first.extend(ranked(&[Rank::Aside]).first());
            }
            if first.is_empty() {
                return vec![self.note_without_facts()];
            }
            second = first.split_off(1);
        }
        [first, second].iter().filter(|part| !part.is_empty()).map(|part| self.note(part)).collect()
    }

    fn note(&self, facts: &[&Fact]) -> Note {
        let mut note =
            Note { text: String::new(), warning: false, loss: false, suggestions: Vec::new() };
        for fact in facts.iter().take(FACTS_PER_NOTE) {
            self.catalogue.add_sentence(&mut note.text, &wording::sentence(self, fact));
            note.loss |= fact.kind.rank() == Rank::Loss;
            note.warning |= note.loss || fact.kind.rank() == Rank::Warning;
            note.suggestions.extend(self.suggestions(fact));
        }
        if facts.len() > FACTS_PER_NOTE {
            self.catalogue.add_sentence(&mut note.text, &self.catalogue.say("step.more", &[]));
        }
        note.suggestions.dedup();
        note.suggestions.truncate(SUGGESTIONS_PER_NOTE);
        note
    }

    fn note_without_facts(&self) -> Note {
        let catalogue = self.catalogue;
        let (text, warning) = match (&self.action, self.command()) {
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
        Note { text, warning, loss: false, suggestions: Vec::new() }
    }
}

//! The forgiving reader in front of scripts.

mod forms;
mod ids;
mod lexer;
mod notices;
mod reader;
mod send;
mod shell;
mod text;

use notices::{Notices, Weight};
use pelscope_redis::Bytes;
use reader::Reader;
use serde::Serialize;

use crate::base::limits::{Limit, PASTE_LINES, SCRIPT_BYTES};
use crate::base::note::Note;
use crate::history::script::ScriptError;
use crate::{Playground, RestoreError};

/// What a paste did besides taking steps.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct PasteReport {
    pub notices: Vec<Notice>,
    /// The client that was current at the end.
    pub client: String,
}

/// Something in a paste that was dropped, rewritten or could not be read.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Notice {
    /// Counted from 1.
    pub line: u32,
    /// The line was meant to run and did not.
    pub failed: bool,
    pub note: Note,
}

impl Playground {
    /// Runs a script, or text as people paste it: a transcript, Markdown or calls of redis-cli.
    pub fn run_script(&mut self, text: &str, client: &Bytes) -> Result<PasteReport, Limit> {
        if text.len() > SCRIPT_BYTES {
            return Err(Limit::Script);
        }
        self.within_limits(|playground| run(playground, text, client))
    }
}

fn run(playground: &mut Playground, text: &str, client: &Bytes) -> Result<PasteReport, Limit> {
    let (mut notices, mut client) = (Notices::default(), client.clone());
    let (blank, content) = text.split_at(text.len() - text::trim_start(text.as_bytes()).len());
    if text.contains('\0') {
        notices.line = 1;
        notices.about(Weight::Failed, "paste.nul", b"");
    } else if content.starts_with(":pelscope") {
        notices = run_stored(playground, content, blank.matches('\n').count() as u32)?;
    } else if memchr::memchr_iter(b'\n', text.trim_ascii_end().as_bytes()).count() >= PASTE_LINES {
        return Err(Limit::Lines);
    } else {
        let mut reader = Reader::new(playground, text, &client);
        reader.read()?;
        (notices, client) = (reader.lexer.notices, reader.client);
    }
    Ok(PasteReport { notices: notices.finish(playground.catalogue()), client: client.label() })
}

/// A stored history is read strictly even when it is pasted.
fn run_stored(
    playground: &mut Playground,
    stored: &str,
    lines_above: u32,
) -> Result<Notices, Limit> {
    let (mut notices, had_steps) = (Notices::default(), !playground.is_empty());
    notices.line = lines_above + 1;
    match playground.all_or_nothing(|playground| playground.append_stored(stored)) {
        Ok(()) if had_steps => notices.about(Weight::Warned, "paste.clock", b""),
        Ok(()) => {}
        Err(RestoreError { cause: ScriptError::Limit(limit), .. }) => return Err(limit),
        Err(RestoreError { line, cause }) => {
            notices.line = lines_above + line as u32;
            notices.failure("paste.damaged", &cause.describe(playground.catalogue()));
        }
    }
    Ok(notices)
}

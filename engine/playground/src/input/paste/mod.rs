//! Runs text as people paste it: a script, a transcript, Markdown, or calls of redis-cli.
//!
//! There are three stages, and only the second and third see a playground.
//!
//! 1. `parser` turns the text into statements. For each line, `markup` removes what is around a
//!    command, `classify` says what kind of line it is, and `lexer` or `shell` splits it into words.
//! 2. `runner` sends one statement, with the `ids` of this server and after any `clock` move that
//!    the paste shows. `agreement` compares its reply with the `shown` one.
//! 3. If the paste went wrong, `offers` tries it on the state that it `assumed`, and on none.
//!
//! None of them knows a command's grammar. They ask the specification, through `Reading`.

mod agreement;
mod assumed;
mod classify;
mod clock;
mod evidence;
mod ids;
mod lexer;
mod markup;
mod notices;
mod offers;
mod parser;
mod runner;
mod shell;
mod shown;
mod statement;
mod text;

pub use agreement::Shown;
pub use assumed::{AssumedPending, AssumedState};
pub(crate) use notices::Notices;
use notices::Weight;
use parser::Parser;
use pelscope_redis::Bytes;
pub(crate) use runner::Runner;
use serde::Serialize;
pub(crate) use statement::{Request, Statement};

use crate::base::catalogue::Catalogue;
use crate::base::limits::{Limit, PASTE_LINES, SCRIPT_BYTES};
use crate::base::note::Note;
use crate::history::script::ScriptError;
use crate::history::{Playground, RestoreError};

/// What a paste did besides taking steps.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct PasteReport {
    /// What was dropped, rewritten or could not be read.
    pub notices: Vec<Notice>,
    /// The client that was current at the end.
    pub client: String,
    /// The position from which its steps start.
    pub first: u32,
}

/// Something in a paste that was dropped, rewritten or could not be read.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Notice {
    /// Counted from 1.
    pub line: u32,
    /// The line was meant to run and did not.
    pub failed: bool,
    /// What happened, and what to do about it.
    pub note: Note,
}

impl Playground {
    /// Runs a script, or text as people paste it: a transcript, Markdown or calls of redis-cli.
    pub fn run_script(&mut self, text: &str, client: &Bytes) -> Result<PasteReport, Limit> {
        self.paste(text, client, Some(offers::add))
    }

    /// Like [`Self::run_script`], but it never offers to run the text again on another state.
    /// A build that calls only this is smaller.
    pub fn run_script_once(&mut self, text: &str, client: &Bytes) -> Result<PasteReport, Limit> {
        self.paste(text, client, None)
    }

    fn paste(
        &mut self,
        text: &str,
        client: &Bytes,
        offer: Option<offers::Add>,
    ) -> Result<PasteReport, Limit> {
        check_size(text)?;
        self.within_limits(|playground| {
            let (rewound, text) = offer.map_or((false, text), |_| offers::rewind(playground, text));
            let (branch, first) = (playground.branch(), playground.position());
            let mut ran = run(playground, text, client)?;
            if let Some(add) = offer.filter(|_| ran.problems > 0 && !rewound) {
                add(&|| playground.fork_at(branch, first), text, client, &mut ran);
            }
            let notices = ran.notices.finish(playground.catalogue());
            Ok(PasteReport { notices, client: ran.client.label(), first: first as u32 })
        })
    }
}

/// What came of running a paste.
struct Ran {
    notices: Notices,
    client: Bytes,
    /// The sum of its statements' trouble.
    problems: usize,
}

fn check_size(text: &str) -> Result<(), Limit> {
    let breaks = || memchr::memchr_iter(b'\n', text.trim_ascii_end().as_bytes()).count();
    match text.len() {
        length if length > SCRIPT_BYTES => Err(Limit::Script),
        PASTE_LINES.. if stored_part(text).is_none() && breaks() >= PASTE_LINES => {
            Err(Limit::Lines)
        }
        _ => Ok(()),
    }
}

/// The text from `:pelscope` on, if it is a stored history.
fn stored_part(text: &str) -> Option<&str> {
    let content = &text[text.len() - text::trim_start(text.as_bytes()).len()..];
    content.starts_with(":pelscope").then_some(content)
}

fn run(playground: &mut Playground, text: &str, client: &Bytes) -> Result<Ran, Limit> {
    if stored_part(text).is_some() {
        let notices = run_stored(playground, text)?;
        return Ok(Ran { notices, client: client.clone(), problems: 0 });
    }
    let catalogue = playground.catalogue().clone();
    let (mut parser, mut statement) = (Parser::new(text, &catalogue), Statement::default());
    let mut problems = 0;
    while parser.read(&mut statement)? {
        let notices = parser.notices();
        let trouble = Runner { playground, notices, client, authored: 0 }.run(&statement)?;
        // A line that was typed has its explanation, which says what is missing.
        if trouble != runner::Trouble::None && (statement.is_transcript || !parser.is_lone()) {
            problems += trouble as usize;
        }
    }
    let client = parser.client().unwrap_or(client).clone();
    Ok(Ran { notices: parser.finish(), client, problems })
}

/// The statements of a text, to be run later, and what reading them has to tell.
pub(crate) fn read(text: &str, catalogue: &Catalogue) -> Result<(Vec<Statement>, Notices), Limit> {
    check_size(text)?;
    let mut statements = Vec::new();
    if stored_part(text).is_some() {
        let mut scratch = Playground::default();
        scratch.set_catalogue(catalogue.clone());
        let notices = run_stored(&mut scratch, text)?;
        let is_step = |(_, line): &(u32, &[u8])| statement::is_stored_step(line);
        for (index, (line, _)) in (1..).zip(text::Lines::new(text)).filter(is_step).enumerate() {
            let action = scratch.history().action(index);
            statements.extend(action.map(|action| Statement::exactly(&action, line)));
        }
        return Ok((statements, notices));
    }
    let (mut parser, mut statement) = (Parser::new(text, catalogue), Statement::default());
    while parser.read(&mut statement)? {
        statements.push(statement.clone());
    }
    Ok((statements, parser.finish()))
}

/// A stored history is read strictly even when it is pasted.
fn run_stored(playground: &mut Playground, text: &str) -> Result<Notices, Limit> {
    let stored = stored_part(text).unwrap_or(text);
    let lines_above = text[..text.len() - stored.len()].matches('\n').count() as u32;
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

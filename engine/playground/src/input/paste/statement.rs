//! One thing that a paste asks for. It holds no fact about a playground, so it can run at any time.

use std::ops::Range;

use pelscope_redis::{Bytes, Id, Words};

use super::text::{first_word, listed, trim_start};
use crate::history::script::Action;

/// A command or a directive, with what the paste says about it.
#[derive(Clone, Debug, Default)]
pub struct Statement {
    pub request: Request,
    /// The command's words, as the author wrote them.
    pub words: Words,
    /// The line on which it starts, counted from 1.
    pub line: u32,
    /// The client that the paste names for it.
    pub client: Option<Bytes>,
    /// It was copied from a terminal, as its prompt, its redis-cli or its reply shows.
    pub is_transcript: bool,
    /// If it has to wait, the author meant its own client to wait.
    pub may_wait: bool,
    /// The reply that the author got.
    pub shown: Option<Bytes>,
    /// The lines of that reply. With no reply this is empty, and starts after the command.
    pub shown_lines: Range<u32>,
    /// An ID that a comment gives as its reply.
    pub commented_id: Option<Id>,
    /// An unquoted word that only a shell would understand, though no shell ran it.
    pub shell_word: Option<Bytes>,
    /// When MONITOR saw it.
    pub seen: Option<Seen>,
    pub call: CliCall,
}

/// What a [`Statement`] asks for.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Request {
    #[default]
    Command,
    /// A clock move, in milliseconds.
    Advance(u64),
    Disconnect(Bytes),
    /// A line that redis-cli would not send.
    Unsent(Bytes),
    /// A shell variable takes a value that only a shell would know.
    Forget(Bytes),
}

/// The time on a line of MONITOR's output, in milliseconds.
#[derive(Clone, Copy, Debug)]
pub struct Seen {
    pub at: u64,
    /// Since the line before, if there is one.
    pub elapsed: Option<u64>,
}

/// What redis-cli and the shell around it add to a command.
#[derive(Clone, Debug, Default)]
pub struct CliCall {
    /// How many times it is sent, if that is given.
    pub repeat: Option<u64>,
    /// The milliseconds between two of those times.
    pub interval: u64,
    pub is_resp3: bool,
    /// The variable that takes the reply.
    pub variable: Option<Bytes>,
    /// The indexes of the words in which the shell would expand variables, in order.
    pub expanded: Vec<usize>,
}

impl Statement {
    /// A step of a stored history.
    pub fn exactly(action: &Action<'_>, line: u32) -> Self {
        let (client, shown_lines) = (action.client().cloned(), line + 1..line + 1);
        let mut statement = Self { line, client, shown_lines, may_wait: true, ..Self::default() };
        match *action {
            Action::Command { ref words, .. } => statement.words = words.clone().collect(),
            Action::Unsent { line, .. } => statement.request = Request::Unsent(line.into()),
            Action::Advance(ms) => statement.request = Request::Advance(ms),
            Action::Disconnect(client) => statement.request = Request::Disconnect(client.clone()),
        }
        statement
    }

    /// Makes it blank, and keeps the memory of its words.
    pub fn clear(&mut self) {
        *self = Self { words: std::mem::take(&mut self.words), ..Self::default() };
        self.words.clear();
    }
}

/// Whether a line of a stored history is a step.
pub fn is_stored_step(line: &[u8]) -> bool {
    match first_word(trim_start(line)).0 {
        b"" | b"#" => false,
        name @ [b':', ..] => listed(":advance :disconnect :unsent", name),
        _ => true,
    }
}

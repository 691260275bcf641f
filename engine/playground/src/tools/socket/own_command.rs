//! `PELSCOPE`, with which a test in any language moves the clock and asks who is blocked.

use pelscope_redis::{Reply, Words};

use crate::history::script::{read_duration, read_number};

const HELP: [&str; 3] = [
    "PELSCOPE ADVANCE ms: moves the clock, and replies with the new time in Unix ms.",
    "PELSCOPE BLOCKED: lists the clients that wait in a blocking read.",
    "PELSCOPE HISTORY: replies with the history, as a file that the page opens.",
];

/// What a `PELSCOPE` request asks for.
pub enum OwnCommand {
    Advance(u64),
    Blocked,
    History,
    /// The help, or an error.
    Answer(Reply),
}

impl OwnCommand {
    /// It is absent for any other command.
    pub fn read(request: &Words) -> Option<Self> {
        let mut words = request.iter();
        words.next().filter(|name| name.eq_ignore_ascii_case(b"PELSCOPE"))?;
        let subcommand = words.next().unwrap_or_default().to_ascii_uppercase();
        Some(match (&subcommand[..], words.next(), words.next()) {
            (b"ADVANCE", Some(time), None) => match read_number(time).or(read_duration(time)) {
                Some(ms) => Self::Advance(ms),
                None => Self::error("PELSCOPE ADVANCE needs a whole number of milliseconds"),
            },
            (b"BLOCKED", None, _) => Self::Blocked,
            (b"HISTORY", None, _) => Self::History,
            (b"HELP", None, _) => Self::Answer(Reply::Array(HELP.map(Reply::Status).into())),
            _ => Self::error("PELSCOPE takes ADVANCE ms, BLOCKED, HISTORY or HELP"),
        })
    }

    pub fn error(text: &str) -> Self {
        Self::Answer(error(text))
    }
}

pub fn error(text: &str) -> Reply {
    Reply::Error(format!("ERR {text}").into_bytes())
}

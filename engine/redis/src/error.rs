//! Error replies. Each keeps Redis's exact text beside the kind of fault that explains it.

use crate::args::before_nul;
use crate::event::Fault;
use crate::{Event, Reply};

pub type Result<T = Reply> = std::result::Result<T, Error>;

/// Boxed, so that results stay small.
pub struct Error(Box<(Vec<u8>, Fault)>);

impl Error {
    /// Each `%` in `template` stands for one of `values`. Without a code in front, it gets `ERR`.
    pub fn with(fault: Fault, template: &str, values: &[&[u8]]) -> Self {
        let mut line = if template.starts_with('-') { Vec::new() } else { b"ERR ".to_vec() };
        let mut values = values.iter();
        for byte in template.trim_start_matches('-').bytes() {
            match if byte == b'%' { values.next() } else { None } {
                Some(value) => line.extend_from_slice(before_nul(value)),
                None => line.push(byte),
            }
        }
        line.truncate(line.iter().rposition(|byte| !b"\r\n".contains(byte)).map_or(0, |at| at + 1));
        line.iter_mut().filter(|byte| b"\r\n".contains(byte)).for_each(|byte| *byte = b' ');
        Self(Box::new((line, fault)))
    }

    pub fn new(fault: Fault, text: &str) -> Self {
        Self::with(fault, text, &[])
    }

    pub fn other(text: &str) -> Self {
        Self::new(Fault::Other, text)
    }

    pub fn number(text: &str) -> Self {
        Self::new(Fault::Number, text)
    }

    pub fn syntax() -> Self {
        Self::new(Fault::Syntax, "syntax error")
    }

    pub fn syntax_because(cause: &str) -> Self {
        Self::with(Fault::Syntax, "syntax error, %", &[cause.as_bytes()])
    }

    pub fn arity(name: &str) -> Self {
        let name: Vec<u8> = name
            .bytes()
            .map(|byte| if byte == b' ' { b'|' } else { byte.to_ascii_lowercase() })
            .collect();
        Self::with(Fault::Syntax, "wrong number of arguments for '%' command", &[&name])
    }

    pub fn subcommand_syntax(command: &str, subcommand: &[u8]) -> Self {
        let template = "unknown subcommand or wrong number of arguments for '%'. Try % HELP.";
        Self::with(Fault::Syntax, template, &[subcommand, command.as_bytes()])
    }

    pub fn invalid_id(word: &[u8]) -> Self {
        let fault = Fault::InvalidId { word: word.into() };
        Self::new(fault, "Invalid stream ID specified as stream command argument")
    }

    pub fn wrong_type(key: &[u8]) -> Self {
        let fault = Fault::WrongType { key: key.into() };
        Self::new(fault, "-WRONGTYPE Operation against a key holding the wrong kind of value")
    }

    pub fn no_key(key: &[u8]) -> Self {
        Self::new(Fault::NoKey { key: key.into() }, "no such key")
    }

    pub fn no_key_or_group(key: &[u8], group: &[u8], context: &str) -> Self {
        let fault = Fault::NoGroup { key: key.into(), group: group.into() };
        let template = "-NOGROUP No such key '%' or consumer group '%'%";
        Self::with(fault, template, &[key, group, context.as_bytes()])
    }

    pub fn no_group(key: &[u8], group: &[u8]) -> Self {
        let fault = Fault::NoGroup { key: key.into(), group: group.into() };
        Self::with(fault, "-NOGROUP No such consumer group '%' for key name '%'", &[group, key])
    }

    /// The text after `ERR `.
    pub fn cause(&self) -> &[u8] {
        self.0.0.strip_prefix(b"ERR ").unwrap_or(&self.0.0)
    }

    pub fn report(self, events: &mut Vec<Event>) -> Reply {
        let (line, reason) = *self.0;
        events.push(Event::Rejected { reason });
        Reply::Error(line)
    }
}

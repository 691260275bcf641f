//! Splits what was copied from a terminal into replies and other lines.

use std::borrow::Cow;

use pelscope_redis::{Bytes, Id};
use serde_json::{Deserializer, Value};

use super::LoadError;
use super::reply::ReplyValue;
use super::terminal::{Marker, TerminalParser};

pub enum Scanned<'a> {
    /// A reply that is a list or a map.
    Reply(ReplyValue),
    Line(Cow<'a, str>),
}

pub struct Scanner<'a> {
    rest: &'a str,
    /// The number of the line that `rest` starts in.
    pub line: usize,
    /// Whether JSON is `--quoted-json`, if a command line has said.
    is_quoted: Option<bool>,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { rest: text, line: 1, is_quoted: None }
    }

    /// Damage is an error only in a reply about a stream.
    pub fn next(&mut self) -> Result<Option<Scanned<'a>>, LoadError> {
        let Some(line) = self.peek() else { return Ok(None) };
        let reply = if line.trim_start().starts_with(['{', '[']) {
            self.json()?
        } else if Marker::starting(&line).is_some_and(|marker| marker.index == 1) {
            self.terminal(line.clone())?
        } else {
            self.skip_line();
            None
        };
        if reply.is_none() && line.contains("-json") {
            self.is_quoted = Some(line.contains("--quoted-json"));
        }
        Ok(Some(reply.map_or(Scanned::Line(line), Scanned::Reply)))
    }

    /// The next line that is not blank. redis-cli prints only ASCII, so other spaces and quotes
    /// are the work of a chat program or an editor.
    fn peek(&mut self) -> Option<Cow<'a, str>> {
        loop {
            match self.rest.lines().next()? {
                line if line.trim().is_empty() => self.skip_line(),
                line if line.is_ascii() => return Some(line.into()),
                line => {
                    let spaced = line.replace(['\u{a0}', '\u{3000}'], " ");
                    return Some(spaced.replace(['“', '”'], "\"").into());
                }
            }
        }
    }

    fn skip_line(&mut self) {
        self.rest = self.rest.split_once('\n').map_or("", |(_, rest)| rest);
        self.line += 1;
    }

    /// Reads the list that starts on this line.
    fn terminal(&mut self, first: Cow<'a, str>) -> Result<Option<ReplyValue>, LoadError> {
        let is_wanted = is_about_stream(&first);
        let (mut parser, mut next) = (TerminalParser::default(), Some(first));
        while let Some(line) = next {
            let read = parser.read(&line, self.line);
            self.skip_line();
            if let Err(error) = read {
                return if is_wanted { Err(error) } else { Ok(None) };
            }
            next = self.peek().filter(|line| parser.continues_with(line));
        }
        if !is_wanted {
            return Ok(parser.finish().ok());
        }
        // Something such as a pager's prompt in mid-reply must not pass for the reply's end.
        let resumes = self.rest.lines().find_map(Marker::starting).is_some_and(|it| it.index > 1);
        if resumes { Err(LoadError::BadLine(self.line)) } else { parser.finish().map(Some) }
    }

    fn json(&mut self) -> Result<Option<ReplyValue>, LoadError> {
        let text = self.rest.trim_start();
        let is_wanted = is_about_stream(text);
        let mut values = Deserializer::from_str(text).into_iter::<Value>();
        let value = match values.next() {
            Some(Ok(value)) => value,
            Some(Err(error)) if is_wanted => return Err(LoadError::of_json(&error, self.line)),
            _ => {
                self.skip_line();
                return Ok(None);
            }
        };
        let (read, rest) = text.split_at(values.byte_offset());
        self.line += read.matches('\n').count();
        self.rest = rest;
        let is_ambiguous = || read.contains(r"\\") && could_be_quoted(&value);
        let reply = match self.is_quoted {
            Some(true) => ReplyValue::from_json(value, Bytes::from_label, 0),
            None if is_ambiguous() => Err(LoadError::WhichJson),
            _ => ReplyValue::from_json(value, |text| text.into(), 0),
        };
        if is_wanted { reply.map(Some) } else { Ok(reply.ok()) }
    }
}

/// Whether a reply that starts like this is one of XINFO's, or a list by entry ID.
fn is_about_stream(start: &str) -> bool {
    let start = start.chars().filter(|c| !c.is_whitespace()).take(64).collect::<String>();
    let mut parts = start.split('"');
    let (before, first) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
    let is_nested = before.matches([')', '#', '[', '{']).count() > 1;
    match first {
        // `jq -S` puts "entries" first.
        "length" | "entries" => !is_nested,
        _ => is_nested && (first == "name" || Id::from_printed(first).is_some()),
    }
}

/// Whether every string is as `--quoted-json` escapes one.
fn could_be_quoted(value: &Value) -> bool {
    match value {
        Value::String(text) => is_escaped(text.as_bytes()),
        Value::Array(items) => items.iter().all(could_be_quoted),
        Value::Object(map) => map.values().all(could_be_quoted),
        _ => true,
    }
}

fn is_escaped(mut text: &[u8]) -> bool {
    loop {
        text = match text {
            [] => return true,
            [b'\\', b'x' | b'n' | b'r' | b't' | b'a' | b'b' | b'"' | b'\\', rest @ ..] => rest,
            [b'\\' | b'"', ..] => return false,
            [b' '..=b'~', rest @ ..] => rest,
            _ => return false,
        };
    }
}

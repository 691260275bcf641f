//! Finds the stream's reply, its key and a TIME reply among whatever was copied from a terminal.

use pelscope_redis::{Bytes, Words, cli};
use serde_json::{Deserializer, Value};

use super::node::Node;
use super::terminal::{Marker, Reader};
use super::{LoadError, REPLY_BYTES};

pub struct Pasted {
    pub reply: Node,
    /// From the command line above the reply.
    pub key: Option<Bytes>,
    /// From the last TIME reply, in milliseconds.
    pub time: Option<u64>,
}

struct Scanner<'a> {
    rest: &'a str,
    /// The number of the line that `rest` starts in.
    line: usize,
    quoted_json: bool,
}

pub fn read(text: &str) -> Result<Pasted, LoadError> {
    if text.len() > REPLY_BYTES {
        return Err(LoadError::TooLarge);
    }
    let rest = text.trim_start_matches('\u{feff}');
    let mut scanner = Scanner { rest, line: 1, quoted_json: false };
    let (mut found, mut key, mut time, mut absence) = (None, None, None, LoadError::NoReply);
    while let Some(line) = scanner.peek() {
        let reply = if line.trim_start().starts_with(['{', '[']) {
            scanner.json()?
        } else if Marker::starting(&line).is_some_and(|marker| marker.index == 1) {
            scanner.terminal(&line)?
        } else {
            if line.trim() == "radix-tree-keys" {
                absence = LoadError::RawOutput;
            }
            if let Some(named) = key_in(&line) {
                key = Some(named);
                scanner.quoted_json = line.contains("--quoted-json");
            }
            scanner.skip_line();
            None
        };
        match reply {
            Some(reply) if reply.get("first-entry").is_some() => absence = LoadError::NotFull,
            Some(reply) if reply.get("length").is_none() => time = time_in(&reply).or(time),
            Some(_) if found.is_some() => return Err(LoadError::SeveralReplies),
            Some(reply) => found = Some((reply, key.take())),
            None => {}
        }
    }
    let (reply, key) = found.ok_or(absence)?;
    Ok(Pasted { reply, key, time })
}

impl Scanner<'_> {
    /// The next line that is not blank. redis-cli prints only ASCII, so other spaces and quotes
    /// are the work of a chat program or an editor.
    fn peek(&mut self) -> Option<String> {
        loop {
            let line = self.rest.lines().next()?;
            if !line.trim().is_empty() {
                return Some(line.replace(['\u{a0}', '\u{3000}'], " ").replace(['“', '”'], "\""));
            }
            self.skip_line();
        }
    }

    fn skip_line(&mut self) {
        self.rest = self.rest.split_once('\n').map_or("", |(_, rest)| rest);
        self.line += 1;
    }

    /// Reads the list that starts on this line. Only the stream's reply has to be readable.
    fn terminal(&mut self, first: &str) -> Result<Option<Node>, LoadError> {
        let is_stream = first.trim_start()[2..].trim_start().starts_with("\"length\"");
        let (mut reader, mut next) = (Reader::default(), Some(first.to_owned()));
        while let Some(line) = next {
            let read = reader.read(&line, self.line);
            self.skip_line();
            if let Err(error) = read {
                return if is_stream { Err(error) } else { Ok(None) };
            }
            next = self.peek().filter(|line| reader.continues_with(line));
        }
        if !is_stream {
            return Ok(reader.finish().ok());
        }
        // Something such as a pager's prompt in mid-reply must not pass for the reply's end.
        let resumes = self.rest.lines().find_map(Marker::starting).is_some_and(|it| it.index > 1);
        if resumes { Err(LoadError::BadLine(self.line)) } else { reader.finish().map(Some) }
    }

    fn json(&mut self) -> Result<Option<Node>, LoadError> {
        let text = self.rest.trim_start();
        let start: String = text.chars().filter(|c| !c.is_whitespace()).take(24).collect();
        // `jq -S` puts "entries" first.
        let is_stream =
            ["\"length\"", "\"entries\""].iter().any(|name| start[1..].starts_with(name));
        if !is_stream && !start.starts_with("[\"") {
            self.skip_line();
            return Ok(None);
        }
        let mut values = Deserializer::from_str(text).into_iter::<Value>();
        match values.next() {
            Some(Ok(value)) => {
                let (read, rest) = text.split_at(values.byte_offset());
                self.line += read.matches('\n').count();
                self.rest = rest;
                let bytes =
                    if self.quoted_json { Bytes::from_label } else { |text: &str| text.into() };
                match Node::from_json(value, bytes, 0) {
                    Err(_) if !is_stream => Ok(None),
                    node => node.map(Some),
                }
            }
            Some(Err(error)) if is_stream => Err(match error {
                _ if error.is_eof() => LoadError::Unfinished,
                _ if error.to_string().starts_with("recursion") => LoadError::TooDeep,
                _ => LoadError::BadJson(self.line + error.line() - 1),
            }),
            _ => {
                self.skip_line();
                Ok(None)
            }
        }
    }
}

/// The key in `... XINFO STREAM key ...`.
fn key_in(line: &str) -> Option<Bytes> {
    let start = line.to_ascii_uppercase().find("XINFO")?;
    let (mut rest, mut words) = (&line.as_bytes()[start..], Words::default());
    for _ in 0..3 {
        cli::take_word(&mut rest, &mut words).ok()?;
    }
    let mut words = words.iter().skip(1);
    words.next().filter(|word| word.eq_ignore_ascii_case(b"STREAM"))?;
    words.next().map(Bytes::from)
}

fn time_in(reply: &Node) -> Option<u64> {
    let number = |node: &Node| str::from_utf8(&node.text()?).ok()?.parse::<u64>().ok();
    match reply.each(number)?[..] {
        [seconds @ 1_000_000_000..10_000_000_000, micros @ ..1_000_000] => {
            Some(seconds * 1000 + micros / 1000)
        }
        _ => None,
    }
}

//! Reads back a list or a map as redis-cli prints it on a terminal.
//!
//! ```text
//! 8# "entries" =>
//!     1) 1) "1-0"
//!        2) 1) "item"
//! ```

use pelscope_redis::{Words, cli};

use super::reply::ReplyValue;
use super::{LoadError, REPLY_DEPTH};

/// `3) ` before an item of a list, or `3# ` before a pair of a map.
pub struct Marker<'a> {
    pub index: usize,
    pub is_pair: bool,
    pub rest: &'a str,
}

impl<'a> Marker<'a> {
    pub fn starting(text: &'a str) -> Option<Self> {
        let text = text.trim_start();
        let (digits, rest) = text.split_at(text.find(|c: char| !c.is_ascii_digit())?);
        let after = rest.strip_prefix([')', '#'])?;
        Some(Self { index: digits.parse().ok()?, is_pair: rest.starts_with('#'), rest: after })
    }
}

/// A list whose last item may not have come yet.
struct OpenList {
    /// Where its markers end. Their digits are right-aligned.
    column: usize,
    count: usize,
    items: Vec<ReplyValue>,
}

#[derive(Default)]
pub struct TerminalParser {
    open: Vec<OpenList>,
    /// The last marker has no value yet.
    expecting: bool,
}

impl TerminalParser {
    /// Whether `line` can be part of the reply, rather than the start of something else.
    pub fn continues_with(&self, line: &str) -> bool {
        Marker::starting(line).is_some_and(|marker| self.expecting || marker.index > 1)
    }

    pub fn read(&mut self, line: &str, number: usize) -> Result<(), LoadError> {
        let mut rest = line.trim_end();
        let width = rest.len();
        while let Some(marker) = Marker::starting(rest) {
            self.enter(marker.index, width - marker.rest.len(), number)?;
            rest = marker.rest.trim_start();
            if marker.is_pair {
                let (key, value) = rest.split_once("=>").ok_or(LoadError::BadLine(number))?;
                self.push(scalar(key.trim_end()).ok_or(LoadError::BadLine(number))?);
                rest = value.trim_start();
            }
        }
        if !rest.is_empty() {
            self.push(scalar(rest).ok_or(LoadError::BadLine(number))?);
            self.expecting = false;
        }
        Ok(())
    }

    fn enter(&mut self, index: usize, column: usize, number: usize) -> Result<(), LoadError> {
        if index == 1 && (self.expecting || self.open.is_empty()) {
            if self.open.len() == REPLY_DEPTH {
                return Err(LoadError::TooDeep);
            }
            self.open.push(OpenList { column, count: 0, items: Vec::new() });
        } else {
            // A selection often starts after the first line's indentation, so the second line
            // is the one that shows where the outer list stands.
            if let [outer @ OpenList { count: 1, .. }] = &mut self.open[..] {
                outer.column = column;
            }
            // Documentation often loses the space that aligns items 1 to 9 with item 10.
            let follows =
                |open: &OpenList| open.count + 1 == index && open.column.abs_diff(column) <= 1;
            let depth = self.open.iter().position(follows).filter(|_| !self.expecting);
            self.close_above(depth.ok_or(LoadError::Misplaced(number))?);
        }
        if let Some(open) = self.open.last_mut() {
            (open.count, open.column) = (index, column);
        }
        self.expecting = true;
        Ok(())
    }

    fn push(&mut self, value: ReplyValue) {
        if let Some(open) = self.open.last_mut() {
            open.items.push(value);
        }
    }

    fn close_above(&mut self, depth: usize) {
        while self.open.len() > depth + 1
            && let Some(closed) = self.open.pop()
        {
            self.push(ReplyValue::List(closed.items));
        }
    }

    pub fn finish(mut self) -> Result<ReplyValue, LoadError> {
        self.close_above(0);
        let outer = self.open.pop().filter(|_| !self.expecting);
        outer.map(|outer| ReplyValue::List(outer.items)).ok_or(LoadError::Unfinished)
    }
}

fn scalar(text: &str) -> Option<ReplyValue> {
    if let Some(digits) = text.strip_prefix("(integer) ") {
        return digits.parse().ok().map(ReplyValue::Integer);
    }
    match text {
        "(nil)" => Some(ReplyValue::Nil),
        "(empty array)" | "(empty hash)" | "(empty list or set)" => {
            Some(ReplyValue::List(Vec::new()))
        }
        _ if text.starts_with('"') => {
            let (mut rest, mut words) = (text.as_bytes(), Words::default());
            cli::take_word(&mut rest, &mut words).ok()?;
            words
                .iter()
                .next()
                .filter(|_| rest.is_empty())
                .map(|word| ReplyValue::Text(word.into()))
        }
        _ => None,
    }
}

//! A reply as a client sees it, and as `redis-cli --no-raw` prints it.

use super::quoting::push_escaped_byte;
use crate::args;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Frame<'a> {
    Status(&'a [u8]),
    Error(&'a [u8]),
    Integer(i64),
    Bulk(&'a [u8]),
    Nil,
    Array(Vec<Frame<'a>>),
    Map(Vec<(Frame<'a>, Frame<'a>)>),
}

impl<'a> Frame<'a> {
    /// Reads wire bytes that [`Reply::encode`](crate::Reply::encode) or Redis wrote.
    pub fn parse(mut wire: &'a [u8]) -> Option<Self> {
        Self::take(&mut wire)
    }

    fn take(wire: &mut &'a [u8]) -> Option<Self> {
        let (kind, rest) = wire.split_first()?;
        let (line, rest) = rest.split_at(rest.iter().position(|&byte| byte == b'\r')?);
        *wire = rest.get(2..)?;
        Some(match (kind, args::canonical_integer(line)) {
            (b'+', _) => Self::Status(line),
            (b'-', _) => Self::Error(line),
            (b':', Some(number)) => Self::Integer(number),
            (b'_', _) | (_, Some(..0)) => Self::Nil,
            (b'$', Some(length)) => {
                let (bytes, rest) = wire.split_at_checked(length as usize)?;
                *wire = rest.get(2..)?;
                Self::Bulk(bytes)
            }
            (b'*', Some(count)) => {
                let mut items = Vec::with_capacity(wire.len().min(count as usize));
                for _ in 0..count {
                    items.push(Self::take(wire)?);
                }
                Self::Array(items)
            }
            (b'%', Some(count)) => {
                let mut pairs = Vec::new();
                for _ in 0..count {
                    pairs.push((Self::take(wire)?, Self::take(wire)?));
                }
                Self::Map(pairs)
            }
            _ => return None,
        })
    }

    /// Without the last newline.
    pub fn text(&self) -> String {
        let mut text = String::with_capacity(64);
        self.print(&mut text, 0);
        text
    }

    fn print(&self, text: &mut String, indent: usize) {
        match self {
            Self::Status(line) => text.push_str(&String::from_utf8_lossy(line)),
            Self::Error(line) => {
                text.push_str("(error) ");
                text.push_str(&String::from_utf8_lossy(line));
            }
            Self::Integer(number) => {
                text.push_str("(integer) ");
                text.push_str(itoa::Buffer::new().format(*number));
            }
            Self::Bulk(bytes) => print_quoted(text, bytes),
            Self::Nil => text.push_str("(nil)"),
            Self::Array(items) if items.is_empty() => text.push_str("(empty array)"),
            Self::Map(pairs) if pairs.is_empty() => text.push_str("(empty hash)"),
            Self::Array(items) => {
                for (index, item) in items.iter().enumerate() {
                    let indent = print_number(text, indent, index, items.len(), ") ");
                    item.print(text, indent);
                }
            }
            Self::Map(pairs) => {
                for (index, (key, value)) in pairs.iter().enumerate() {
                    let indent = print_number(text, indent, index, pairs.len(), "# ");
                    key.print(text, indent);
                    text.push_str(" => ");
                    if value.spans_lines() {
                        text.push('\n');
                        print_spaces(text, indent);
                    }
                    value.print(text, indent);
                }
            }
        }
    }

    fn spans_lines(&self) -> bool {
        match self {
            Self::Array(items) => items.len() > 1 || items.iter().any(Self::spans_lines),
            Self::Map(pairs) => pairs.len() > 1 || pairs.iter().any(|pair| pair.1.spans_lines()),
            _ => false,
        }
    }
}

/// Starts an item's line, and returns the indentation of what it holds.
fn print_number(text: &mut String, indent: usize, index: usize, count: usize, mark: &str) -> usize {
    let mut buffer = itoa::Buffer::new();
    let (number, width) = (buffer.format(index + 1), count.ilog10() as usize + 1);
    if index > 0 {
        text.push('\n');
        print_spaces(text, indent);
    }
    print_spaces(text, width - number.len());
    text.push_str(number);
    text.push_str(mark);
    indent + width + mark.len()
}

fn print_spaces(text: &mut String, count: usize) {
    (0..count).for_each(|_| text.push(' '));
}

fn print_quoted(text: &mut String, bytes: &[u8]) {
    text.push('"');
    for &byte in bytes {
        if matches!(byte, b'"' | b'\\') {
            text.push('\\');
        }
        match byte {
            b' '..=b'~' => text.push(char::from(byte)),
            _ => push_escaped_byte(text, byte),
        }
    }
    text.push('"');
}

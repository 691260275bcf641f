//! The reply that a paste shows for a command: where it is, and the values in it.
//!
//! A reply is read as a flat list of values. Its indentation is not needed, which pages often lose.

use std::ops::Range;

use pelscope_redis::{Bytes, Id, Words, cli};

use super::classify::{self, Kind};
use super::markup;
use super::text::{Lines, first_word, listed, read_id, span, trim_start};
use crate::history::script::read_number;

/// How many lines of prose and fences may stand between a command and its reply.
const MOST_LINES_BETWEEN: usize = 8;

/// One value of a shown reply.
#[derive(Clone, Debug, Default)]
pub struct Leaf {
    pub kind: LeafKind,
    pub text: Vec<u8>,
    /// How many markers such as `2)` stand before it on its line.
    pub markers: usize,
    /// The number in the last of those.
    pub number: u64,
    /// How many of those are `1)`, which opens a list.
    pub opened: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum LeafKind {
    /// Bare text, which could be of any type.
    #[default]
    Bare,
    Quoted,
    Integer,
    Nil,
    Empty,
    Error,
    /// `...`: the author left out the rest.
    Ellipsis,
}

/// The reply at the start of `lines`, and its line numbers. Only after a prompt or a call of
/// redis-cli, which `may_be_raw` says, can bare words be a reply.
pub fn find(mut lines: Lines<'_>, may_be_raw: bool) -> (Option<Bytes>, Range<u32>) {
    let after = lines.number + 1;
    let is_raw_line = |line: &[u8]| {
        let is_word = matches!(first_word(line), ([b'0'..=b'9' | b'a'..=b'z' | 0x80.., ..], []));
        is_word
            && !classify::ends_as_sentence(line)
            && !markup::starts_anew(line)
            && !line.ends_with(b">")
    };
    let is_raw = may_be_raw && is_raw_line(trim_start(lines.peek()));
    for _ in 0..MOST_LINES_BETWEEN {
        let line = trim_start(lines.peek());
        let is_between = line.is_empty()
            || markup::is_fence(line)
            || (!markup::starts_anew(line)
                && !line.starts_with(b":")
                && !classify::is_command(markup::strip(line).text)
                && classify::kind(line) == Kind::Prose);
        if is_raw || !is_between || lines.next().is_none() {
            break;
        }
    }
    let (first, mut text) = (lines.number + 1, Vec::new());
    let indent = lines.peek().len() - trim_start(lines.peek()).len();
    loop {
        let whole = markup::strip_lone_backtick(lines.peek());
        let line = trim_start(whole);
        // Further down, `1) Open a terminal` is more likely to be a list than a reply.
        let is_list_item = first > after
            && matches!(first_word(line), ([.., b')'], [b'A'..=b'Z' | b'a'..=b'z' | 0x80.., ..]))
            && line[0].is_ascii_digit()
            && text.is_empty();
        let goes_on = !text.is_empty() && listed("... …", line);
        if is_list_item || !(classify::is_reply(line) || goes_on || (is_raw && is_raw_line(line))) {
            break;
        }
        text.extend_from_slice(whole[indent.min(whole.len() - line.len())..].trim_ascii_end());
        text.push(b'\n');
        lines.next();
    }
    match text.pop() {
        Some(_) => (Some(text[..].into()), first..lines.number + 1),
        None => (None, after..after),
    }
}

/// The ID in a comment such as `# => 1-0` or `# Returns: "1-0"`.
pub fn commented_id(line: &[u8]) -> Option<Id> {
    let line = Some(trim_start(line)).filter(|line| {
        markup::is_comment(line) || listed(super::lexer::ARROWS, first_word(line).0)
    })?;
    let (mut word, mut rest) = first_word(line);
    while matches!(word, [.., b':' | b'>']) || listed("# // -- → returns Returns", word) {
        (word, rest) = first_word(rest);
    }
    let word = span(word, |byte| !byte.is_ascii_alphanumeric()).1;
    read_id(span(word, |byte| b"-0123456789".contains(byte)).0)
}

/// The values of a reply, in order.
pub fn leaves(reply: &[u8]) -> Vec<Leaf> {
    let (mut leaves, mut leaf) = (Vec::new(), Leaf::default());
    for line in reply.split(|byte| *byte == b'\n') {
        let mut rest = trim_start(line);
        while !rest.is_empty() {
            if let (digits @ [_, ..], [b')' | b'#', after @ ..]) = span(rest, u8::is_ascii_digit) {
                leaf.number = read_number(digits).unwrap_or(0);
                leaf.markers += 1;
                leaf.opened += usize::from(leaf.number == 1);
                rest = trim_start(after);
                continue;
            }
            let (word, after) = first_word(rest);
            let (kind, text, tail): (_, &[u8], &[u8]) = match word {
                b"(integer)" => (LeafKind::Integer, first_word(after).0, &[]),
                b"(nil)" => (LeafKind::Nil, &[], &[]),
                b"(empty" => (LeafKind::Empty, &[], &[]),
                b"(error)" => (LeafKind::Error, after, &[]),
                b"..." | [0xe2, 0x80, 0xa6] => (LeafKind::Ellipsis, &[], &[]),
                // How long redis-cli waited.
                [b'(', b'0'..=b'9', .., b's', b')'] => break,
                [b'"', ..] => (LeafKind::Quoted, rest, &[]),
                _ if matches!(after, [b'#' | b'<' | b'/' | b'(', ..]) => {
                    (LeafKind::Bare, word, &[])
                }
                _ => (LeafKind::Bare, rest, &[]),
            };
            (leaf.kind, leaf.text, rest) = (kind, text.to_vec(), tail);
            let (mut quoted, mut words) = (text, Words::default());
            if kind == LeafKind::Quoted && cli::take_word(&mut quoted, &mut words).is_ok() {
                leaf.text = words.iter().next().unwrap_or_default().to_vec();
                rest = trim_start(trim_start(quoted).strip_prefix(b"=>").unwrap_or_default());
            }
            leaves.push(std::mem::take(&mut leaf));
        }
    }
    leaves
}

impl Leaf {
    pub fn id(&self) -> Option<Id> {
        read_id(&self.text)
    }

    pub fn count(&self) -> Option<u64> {
        read_number(&self.text)
    }
}

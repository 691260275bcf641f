//! Splits a command into words as redis-cli does, mending what copying did to it. A command may
//! run over several lines.

use pelscope_redis::Words;
use pelscope_redis::cli::{self, BadQuoting};
use pelscope_redis::commands::{Reading, Role};

use super::classify::{self, Kind};
use super::markup;
use super::notices::{Notices, Remark, Weight};
use super::text::{
    Lines, at_boundary, first_word, listed, strip_invisible, strip_space, trim_start,
};

/// Whole words that a shell, a web page or a word processor has disguised.
const DISGUISES: [(&str, &str); 7] =
    [("\\*", "*"), ("\\>", ">"), ("\\$", "$"), ("&gt;", ">"), ("＞", ">"), ("–", "-"), ("—", "-")];

/// Each row's marks open and close a word in any combination.
const QUOTES: [&[&str]; 3] = [&["“", "”", "„"], &["‘", "’"], &["&quot;"]];

/// With `#tag` and the [`ARROWS`], these start a comment only where they cannot be a value.
const COMMENT_MARKS: &str = "-- <- <-- << ←";
/// Marks that lead from a command to its reply.
pub const ARROWS: &str = "-> --> => →";
/// Each is held against the whole command so far, so their number is limited.
const MOST_WRAPPED_LINES: usize = 200;

#[derive(Clone, Copy)]
pub enum Unreadable {
    Quoting(BadQuoting),
    /// A final backslash has no line to join.
    CutShort,
}

pub struct Lexer<'a> {
    pub lines: Lines<'a>,
    pub notices: Notices,
    /// The command that was read last.
    pub words: Words,
    /// The comment after it, if any.
    pub comment: &'a [u8],
    /// The first of its words that only a shell would understand.
    pub shell_word: Option<&'a [u8]>,
    /// How far the line that it starts on is indented.
    pub indent: usize,
    /// What is left of the current line.
    pub rest: &'a [u8],
    /// The word in the making, when it is not a plain run of bytes.
    pub word: Vec<u8>,
    /// A search for a closing quote has failed up to this line. Not repeating it keeps the work
    /// linear, and the same goes for `uncurled`.
    unclosed: u32,
    uncurled: u32,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str) -> Self {
        Self {
            lines: Lines::new(text),
            notices: Notices::default(),
            words: Words::default(),
            comment: &[],
            shell_word: None,
            indent: 0,
            rest: &[],
            word: Vec::new(),
            unclosed: 0,
            uncurled: 0,
        }
    }

    /// Reads the command that starts with `text` into `words`.
    pub fn read(&mut self, text: &'a [u8]) -> Result<(), Unreadable> {
        self.begin(text);
        let mut may_be_comment = true;
        for wrapped in 0.. {
            while self.find_word()? {
                let word = first_word(self.rest).0;
                if may_be_comment
                    && (word.starts_with(b"#")
                        || listed(COMMENT_MARKS, word)
                        || listed(ARROWS, word))
                {
                    may_be_comment = false;
                    if self.is_at_comment() {
                        self.drop_comment();
                        continue;
                    }
                    self.notices.about(Weight::Told, "paste.not-comment", word);
                }
                if let [b'$', b'(' | b'A'..=b'{', ..] | b"&&" | b"|" | b">/dev/null" = word {
                    self.shell_word = self.shell_word.or(Some(word));
                }
                if !self.take_disguised() {
                    self.take_word()?;
                }
            }
            if wrapped == MOST_WRAPPED_LINES || !self.is_wrapped() {
                break;
            }
            self.join();
        }
        Ok(())
    }

    /// The command is whole without the rest of the line, and that is a reply or does not fit.
    fn is_at_comment(&self) -> bool {
        let mut words: Vec<&[u8]> = self.words.iter().collect();
        let is_whole = classify::is_complete(&words);
        words.extend(classify::rough_words(self.rest));
        let (mark, rest) = first_word(self.rest);
        let gives_reply = listed(ARROWS, mark) && classify::is_reply(rest);
        is_whole && (gives_reply || !classify::is_complete(&words))
    }

    /// The next line carries on with the command, though no backslash says so.
    fn is_wrapped(&self) -> bool {
        let line = self.lines.peek();
        let text = trim_start(line);
        if matches!(text, [] | [b':' | b'.' | b'`' | b'{', ..])
            || markup::is_comment(text)
            || markup::starts_anew(text)
            || markup::strip_bullet(text).is_some()
        {
            return false;
        }
        let mut words: Vec<&[u8]> = self.words.iter().collect();
        let (count, was_whole) = (words.len(), classify::is_complete(&words));
        words.extend(classify::rough_words(text));
        let Some(reading) = Reading::of(&words).filter(|it| it.command.name.starts_with('X'))
        else {
            return false;
        };
        let is_indented = line.len() - text.len() > self.indent;
        match (reading.role(count), classify::kind(text)) {
            // It starts with one of the command's keywords.
            (None, _) => reading.meanings.len() == words.len() && text[0].is_ascii_uppercase(),
            (_, Kind::Reply | Kind::Code) => false,
            // `type` and `time` are likelier to be fields than commands.
            (_, Kind::Command) if text[0].is_ascii_uppercase() => false,
            _ if classify::ends_as_sentence(text) => false,
            (Some(role), _) => {
                let is_open = !was_whole || (is_indented && role == Role::Text);
                is_open && classify::is_well_formed(&reading)
            }
        }
    }

    pub fn begin(&mut self, text: &'a [u8]) {
        (self.rest, self.comment, self.shell_word) = (text, &[], None);
        self.words.clear();
    }

    /// Moves to the start of the next word, past spaces, continuations and a comment.
    #[inline]
    pub fn find_word(&mut self) -> Result<bool, Unreadable> {
        loop {
            match self.rest {
                [] => return Ok(false),
                [b' ' | b'\t' | b'\r', rest @ ..] => self.rest = rest,
                [b'\\', rest @ ..] if trim_start(rest).is_empty() => {
                    if self.lines.is_done() || markup::is_prompted(trim_start(self.lines.peek())) {
                        return Err(Unreadable::CutShort);
                    }
                    self.join();
                }
                [b'#', rest @ ..] if at_boundary(rest) => self.drop_comment(),
                [b'/', b'/', b' ', _, ..] => self.drop_comment(),
                [0x80..=0xff, ..] if trim_start(self.rest).len() < self.rest.len() => {
                    self.rest = trim_start(self.rest);
                    self.notices.remark(Remark::Spaces);
                }
                _ => return Ok(true),
            }
        }
    }

    pub fn drop_comment(&mut self) {
        self.comment = std::mem::take(&mut self.rest);
        self.notices.remark(Remark::Comment);
    }

    pub fn join(&mut self) {
        self.rest = self.lines.next().unwrap_or_default();
        self.notices.remark(Remark::Joined);
    }

    /// Takes the next word if it is in curly quotes or is one of the [`DISGUISES`].
    #[inline]
    pub fn take_disguised(&mut self) -> bool {
        matches!(self.rest, [b'\\' | b'&' | 0x80.., ..]) && self.unmask()
    }

    fn unmask(&mut self) -> bool {
        let (word, _) = first_word(self.rest);
        // A dash that is being stored is meant as it stands.
        let name = self.words.iter().next().unwrap_or_default();
        let stores = name.eq_ignore_ascii_case(b"XADD") || name.eq_ignore_ascii_case(b"SET");
        if let Some((_, plain)) = DISGUISES.iter().find(|pair| pair.0.as_bytes() == word)
            && !(stores && *plain == "-")
        {
            self.words.push(plain.as_bytes());
            self.rest = &self.rest[word.len()..];
            self.notices.rewrote("paste.symbol", word, plain.as_bytes());
            return true;
        }
        QUOTES.iter().any(|marks| self.take_curly(marks))
    }

    fn take_curly(&mut self, marks: &[&str]) -> bool {
        let strip = |text: &'a [u8]| marks.iter().find_map(|m| text.strip_prefix(m.as_bytes()));
        let Some(inner) = strip(self.rest).filter(|_| self.uncurled < self.lines.number) else {
            return false;
        };
        for end in 0..inner.len() {
            if let Some(rest) = strip(&inner[end..]).filter(|rest| at_boundary(rest)) {
                self.words.push(&inner[..end]);
                self.rest = rest;
                self.notices.remark(Remark::Quotes);
                return true;
            }
        }
        self.uncurled = self.lines.number;
        false
    }

    fn take_word(&mut self) -> Result<(), Unreadable> {
        let is_plain = |byte: &u8| byte.is_ascii_graphic() && !matches!(byte, b'"' | b'\'' | b'\\');
        let (plain, rest) =
            self.rest.split_at(self.rest.iter().take_while(|b| is_plain(b)).count());
        if let [b' ', after @ ..] | after @ [] = rest {
            self.rest = after;
            self.words.push(plain);
            return Ok(());
        }
        self.rest = rest;
        self.word.clear();
        self.word.extend_from_slice(plain);
        while let Some(byte) = self.next_in_word() {
            self.word.push(byte);
            if matches!(byte, b'"' | b'\'') {
                self.copy_quoted(byte, |quote, next| quote == b'"' || next == b'\'')?;
                self.word.push(byte);
            }
        }
        cli::take_word(&mut self.word.as_slice(), &mut self.words).map_err(Unreadable::Quoting)?;
        Ok(())
    }

    /// The next byte outside quotes, unless the word ends here.
    pub fn next_in_word(&mut self) -> Option<u8> {
        loop {
            if let Some(rest) = strip_invisible(self.rest) {
                self.rest = rest;
                self.notices.remark(Remark::Spaces);
            } else if self.rest == b"\\" && self.can_join() {
                self.join();
            } else {
                let (byte, rest) = self.rest.split_first()?;
                if strip_space(self.rest).is_some() {
                    return None;
                }
                self.rest = rest;
                return Some(*byte);
            }
        }
    }

    /// A backslash that ends a word may be a value's own, as in `C:\`.
    fn can_join(&self) -> bool {
        let next = trim_start(self.lines.peek());
        let is_command = next.len() == self.lines.peek().len() && classify::is_command(next);
        !(next.is_empty() || is_command || markup::starts_anew(next) || classify::is_reply(next))
    }

    /// Copies the text up to the closing `quote` into `word`, over as many lines as it takes.
    /// `escapes` says whether a backslash inside that quote shields the next byte.
    pub fn copy_quoted(
        &mut self,
        quote: u8,
        escapes: fn(u8, u8) -> bool,
    ) -> Result<(), Unreadable> {
        let opening = self.lines.clone();
        loop {
            let length = match self.rest {
                [b'\\', next, ..] if escapes(quote, *next) => 2,
                [first, rest @ ..] if *first == quote => {
                    let carried = self.lines.number > opening.number;
                    // On a later line, a quote with a word after it opens a value of its own.
                    if carried && rest.first().is_some_and(u8::is_ascii_alphanumeric) {
                        break;
                    }
                    if carried {
                        self.notices.remark(Remark::Joined);
                    }
                    self.rest = rest;
                    return Ok(());
                }
                [_, ..] => 1,
                [] if opening.number < self.unclosed
                    || self.lines.upcoming().is_empty()
                    || markup::starts_anew(self.lines.peek()) =>
                {
                    break;
                }
                [] => {
                    self.word.push(b'\n');
                    self.rest = self.lines.next().unwrap_or_default();
                    continue;
                }
            };
            let (copied, rest) = self.rest.split_at(length);
            self.word.extend_from_slice(copied);
            self.rest = rest;
        }
        self.unclosed = self.unclosed.max(self.lines.number);
        self.lines = opening;
        Err(Unreadable::Quoting(BadQuoting::Unclosed))
    }
}

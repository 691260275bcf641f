//! Lines and words, with the spaces that web pages and input methods put between them.

/// The lines of a paste that have not been read yet.
#[derive(Clone)]
pub struct Lines<'a> {
    rest: &'a [u8],
    ending: u8,
    /// Of the line that was read last, counted from 1.
    pub number: u32,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        let ending = if text.contains('\n') { b'\n' } else { b'\r' };
        Self { rest: text.as_bytes(), ending, number: 0 }
    }

    /// All the text after the line that was read last.
    pub fn upcoming(&self) -> &'a [u8] {
        self.rest
    }

    pub fn peek(&self) -> &'a [u8] {
        self.clone().next().unwrap_or_default()
    }

    /// Nothing but blank lines is left.
    pub fn is_done(&self) -> bool {
        self.upcoming().trim_ascii_start().is_empty()
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = &'a [u8];

    fn next(&mut self) -> Option<&'a [u8]> {
        self.upcoming().first()?;
        let end = memchr::memchr(self.ending, self.rest).unwrap_or(self.rest.len());
        let line = &self.rest[..end];
        self.rest = self.rest.get(end + 1..).unwrap_or_default();
        self.number += 1;
        Some(line.strip_suffix(b"\r").unwrap_or(line))
    }
}

/// The text after a leading space: plain, non-breaking, typographic or full-width.
pub fn strip_space(text: &[u8]) -> Option<&[u8]> {
    match text {
        [b' ' | b'\t' | b'\r' | b'\n', rest @ ..]
        | [0xc2, 0x85 | 0xa0, rest @ ..]
        | [0xe2, 0x80, 0x80..=0x8a | 0xa8 | 0xa9 | 0xaf, rest @ ..]
        | [0xe2, 0x81, 0x9f, rest @ ..]
        | [0xe3, 0x80, 0x80, rest @ ..] => Some(rest),
        _ => None,
    }
}

/// The text after a leading zero-width space, direction mark, byte order mark or colour code.
pub fn strip_invisible(text: &[u8]) -> Option<&[u8]> {
    match text {
        [0xe2, 0x80, 0x8b | 0x8e | 0x8f, rest @ ..]
        | [0xe2, 0x81, 0xa0, rest @ ..]
        | [0xef, 0xbb, 0xbf, rest @ ..] => Some(rest),
        [0x1b, b'[', code @ ..] => {
            span(code, |byte| b"0123456789;".contains(byte)).1.strip_prefix(b"m")
        }
        _ => None,
    }
}

pub fn trim_start(mut text: &[u8]) -> &[u8] {
    while !text.first().is_some_and(u8::is_ascii_graphic)
        && let Some(rest) = strip_space(text).or_else(|| strip_invisible(text))
    {
        text = rest;
    }
    text
}

/// A word ends where `text` starts.
pub fn at_boundary(text: &[u8]) -> bool {
    text.is_empty() || strip_space(text).is_some()
}

/// The first word of `text`, quotes and all, and the text from the next word on.
pub fn first_word(text: &[u8]) -> (&[u8], &[u8]) {
    let ends = |rest: &[u8]| at_boundary(rest) || strip_invisible(rest).is_some();
    let mut rest = text;
    while let [first, tail @ ..] = rest
        && (first.is_ascii_graphic() || !ends(rest))
    {
        rest = tail;
    }
    (before(text, rest), trim_start(rest))
}

/// The part of `text` in front of its tail `rest`.
pub fn before<'a>(text: &'a [u8], rest: &[u8]) -> &'a [u8] {
    &text[..text.len() - rest.len()]
}

/// Splits `text` after the bytes at its start that `belongs` accepts.
pub fn span(text: &[u8], belongs: fn(&u8) -> bool) -> (&[u8], &[u8]) {
    text.split_at(text.iter().take_while(|byte| belongs(byte)).count())
}

/// `word` is in `list`, which has a space between words.
pub fn listed(list: &str, word: &[u8]) -> bool {
    list.as_bytes().split(|byte| *byte == b' ').any(|item| item == word)
}

pub fn unquoted(word: &[u8]) -> &[u8] {
    match word {
        [b'"', inner @ .., b'"'] | [b'\'', inner @ .., b'\''] => inner,
        _ => word,
    }
}

pub fn contains(text: &[u8], part: &[u8]) -> bool {
    text.windows(part.len()).any(|window| window == part)
}

/// Seconds with an optional fraction, such as `1.5`, as whole milliseconds.
pub fn read_seconds(word: &[u8]) -> Option<u64> {
    let (whole, fraction) = span(word, |byte| *byte != b'.');
    let mut digits = [whole, fraction.get(1..).unwrap_or_default(), b"000"].concat();
    digits.truncate(whole.len() + 3);
    word.first().and(crate::history::script::read_number(&digits))
}

/// An ID as Redis prints it.
pub fn read_id(word: &[u8]) -> Option<pelscope_redis::Id> {
    pelscope_redis::Id::from_printed(str::from_utf8(word).ok()?)
}

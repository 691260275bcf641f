//! redis-cli's quoting, in both directions.

use crate::Words;

/// Why redis-cli would answer a line with `Invalid argument(s)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BadQuoting {
    /// A quote is opened and never closed.
    Unclosed,
    /// A closing quote is not followed by a space.
    TextAfterQuote,
}

const ESCAPES: [(u8, u8); 5] = [(b'n', b'\n'), (b'r', b'\r'), (b't', b'\t'), (b'a', 7), (b'b', 8)];

/// Splits a line as redis-cli does.
pub fn split(mut line: &[u8]) -> Result<Words, BadQuoting> {
    let mut words = Words::with_capacity(line.len() + 64);
    while take_word(&mut line, &mut words)? {}
    Ok(words)
}

/// Moves the first word of `line` to `words`, and says whether there was one.
#[inline]
pub fn take_word(line: &mut &[u8], words: &mut Words) -> Result<bool, BadQuoting> {
    let mut text = *line;
    while let [first, rest @ ..] = text
        && is_space(*first)
    {
        text = rest;
    }
    let (bare, rest) = text.split_at(bare_length(text));
    *line = rest;
    match rest {
        [b'"' | b'\'', ..] => take_quoted_word(bare, line, words)?,
        _ if bare.is_empty() => return Ok(false),
        _ => words.push(bare),
    }
    Ok(true)
}

/// How many bytes come before the first space, quote or NUL.
#[inline]
fn bare_length(text: &[u8]) -> usize {
    const ONES: u64 = u64::MAX / 255;
    // Eight bytes at a time, it passes over those above `'`, of which none can end the text.
    let mut length = 0;
    while let Some(chunk) = text[length..].first_chunk() {
        let chunk = u64::from_le_bytes(*chunk);
        let low_bytes = chunk.wrapping_sub(ONES * (b'\'' as u64 + 1)) & !chunk & (ONES << 7);
        length += low_bytes.trailing_zeros() as usize / 8;
        if low_bytes != 0 {
            break;
        }
    }
    let ends = |byte: &u8| matches!(byte, b' ' | b'\t' | b'\n' | b'\r' | 0 | b'"' | b'\'');
    text[length..].iter().position(ends).map_or(text.len(), |more| length + more)
}

/// Takes the quoted text that `line` starts with, and adds it to `words` behind `start`.
#[cold]
fn take_quoted_word(start: &[u8], line: &mut &[u8], words: &mut Words) -> Result<(), BadQuoting> {
    let (mut word, quote) = (start.to_vec(), line[0]);
    *line = &line[1..];
    take_quoted(line, quote, &mut word)?;
    words.push(&word);
    Ok(())
}

fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

fn take_quoted(line: &mut &[u8], quote: u8, word: &mut Vec<u8>) -> Result<(), BadQuoting> {
    loop {
        let (byte, rest) = match *line {
            [] | [0, ..] => return Err(BadQuoting::Unclosed),
            [b'\\', b'\'', rest @ ..] => (b'\'', rest),
            [first, rest @ ..] if *first == quote => {
                *line = rest;
                let ends = rest.first().is_none_or(|&next| next == 0 || is_space(next));
                return if ends { Ok(()) } else { Err(BadQuoting::TextAfterQuote) };
            }
            [first, rest @ ..] if quote == b'"' => unescape(*first, rest),
            [first, rest @ ..] => (*first, rest),
        };
        word.push(byte);
        *line = rest;
    }
}

/// The byte that double-quoted text starts with, and the text after it.
fn unescape(first: u8, rest: &[u8]) -> (u8, &[u8]) {
    let digit = |byte: &u8| char::from(*byte).to_digit(16);
    if first != b'\\' {
        return (first, rest);
    }
    if let [b'x', high, low, rest @ ..] = rest
        && let (Some(high), Some(low)) = (digit(high), digit(low))
    {
        return ((high * 16 + low) as u8, rest);
    }
    match rest {
        [letter @ 1..=255, rest @ ..] => {
            (ESCAPES.iter().find(|(name, _)| name == letter).map_or(*letter, |pair| pair.1), rest)
        }
        _ => (first, rest),
    }
}

/// `bytes` as text that loses nothing: UTF-8 stays, and other bytes and `\` are escaped.
pub fn label(bytes: &[u8]) -> String {
    let mut text = String::new();
    push_escaped(&mut text, bytes, '\\');
    text
}

/// The inverse of [`label`].
pub fn unlabel(label: &str) -> Vec<u8> {
    let (mut text, mut bytes) = (label.as_bytes(), Vec::new());
    while let [first, rest @ ..] = text {
        let (byte, rest) = unescape(*first, rest);
        bytes.push(byte);
        text = rest;
    }
    bytes
}

/// One word in double quotes, which [`split`] reads back as the same bytes.
pub fn quote(word: &[u8]) -> String {
    let mut text = String::from('"');
    push_escaped(&mut text, word, '"');
    text.push('"');
    text
}

/// One word as a person would type it. Anything that a script or a paste might read as a
/// comment, a directive, a variable or a continuation is quoted.
pub fn quote_if_needed(word: &[u8]) -> String {
    let mut text = String::new();
    push_quoted_if_needed(&mut text, word);
    text
}

/// Appends what [`quote_if_needed`] returns.
pub fn push_quoted_if_needed(text: &mut String, word: &[u8]) {
    let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"-_+*.:/=~(>@".contains(byte);
    let needs_quotes = match word {
        b"$" => false,
        b"" | b"//" | [b':', ..] => true,
        _ => !word.iter().all(is_plain),
    };
    let quote = if needs_quotes { "\"" } else { "" };
    text.push_str(quote);
    push_escaped(text, word, '"');
    text.push_str(quote);
}

fn push_escaped(text: &mut String, bytes: &[u8], delimiter: char) {
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            match character {
                '\0'..='\x1f' | '\x7f' => push_escaped_byte(text, character as u8),
                _ if character == '\\' || character == delimiter => {
                    text.push('\\');
                    text.push(character);
                }
                _ => text.push(character),
            }
        }
        chunk.invalid().iter().for_each(|&byte| push_escaped_byte(text, byte));
    }
}

pub(super) fn push_escaped_byte(text: &mut String, byte: u8) {
    let hex = |digit: u8| char::from(b"0123456789abcdef"[usize::from(digit)]);
    text.push('\\');
    match ESCAPES.iter().find(|(_, escaped)| *escaped == byte) {
        Some((name, _)) => text.push(char::from(*name)),
        None => ['x', hex(byte >> 4), hex(byte & 15)].into_iter().for_each(|c| text.push(c)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn splits_as_redis_cli_does() {
        let words = split(br#" a "b \x41\n" 'c\'\n' d"e f" # "" "#).unwrap();
        let expected: [&[u8]; 6] = [b"a", b"b A\n", b"c'\\n", b"de f", b"#", b""];
        assert_eq!(words.iter().collect::<Vec<_>>(), expected);
        assert_eq!(split(b"a \"b"), Err(BadQuoting::Unclosed));
        assert_eq!(split(b"a 'b'c"), Err(BadQuoting::TextAfterQuote));
    }

    #[test]
    fn every_pair_of_bytes_survives_quoting_and_labelling() {
        for word in (0..=u16::MAX).map(u16::to_le_bytes) {
            for text in [quote(&word), quote_if_needed(&word)] {
                assert_eq!(split(text.as_bytes()), Ok(Words::from_iter([word])));
            }
            assert_eq!(unlabel(&label(&word)), word);
        }
    }
}

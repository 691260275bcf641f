//! Reading a command's arguments as Redis reads them, with the odd forms that it accepts.

use crate::error::{Error, Result};
use crate::{Bytes, Id};

const LONGEST_ID: usize = 127;

/// The arguments not yet read.
#[derive(Clone, Copy)]
pub struct Args<'a>(pub &'a [&'a [u8]]);

impl<'a> Args<'a> {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The next word, which the command's arity or an earlier check has promised.
    pub fn word(&mut self) -> &'a [u8] {
        self.0.split_off_first().copied().unwrap_or_default()
    }

    /// Takes `keyword` if it is next and at least `following` words come after it.
    #[inline]
    pub fn keyword(&mut self, keyword: &str, following: usize) -> bool {
        let found = self.0.len() > following && is(self.0[0], keyword);
        self.0 = &self.0[usize::from(found)..];
        found
    }

    pub fn flag(&mut self, keyword: &str) -> bool {
        self.keyword(keyword, 0)
    }

    /// Takes `keyword` and its value, if they are next.
    pub fn option(&mut self, keyword: &str) -> Option<&'a [u8]> {
        self.keyword(keyword, 1).then(|| self.word())
    }

    /// Takes the `count` words of an `IDS count id...` block.
    pub fn id_block(
        &mut self,
        count: &[u8],
        most: i64,
        bad_count: Error,
        too_few: Error,
    ) -> Result<Self> {
        let count = canonical_integer(count).filter(|count| (1..=most).contains(count));
        let count = count.ok_or(bad_count)?;
        let block = self.0.split_off(..usize::try_from(count).unwrap_or(usize::MAX));
        block.map(Self).ok_or(too_few)
    }

    pub fn ids(self) -> Result<Vec<Id>> {
        let mut ids = Vec::with_capacity(self.0.len());
        for word in self.0 {
            ids.push(id(word)?);
        }
        Ok(ids)
    }
}

/// Redis reads keywords and IDs, and quotes words in errors, only as far as a NUL.
pub fn before_nul(word: &[u8]) -> &[u8] {
    &word[..word.iter().position(|&byte| byte == 0).unwrap_or(word.len())]
}

#[inline]
pub fn is(word: &[u8], keyword: &str) -> bool {
    match word.split_at_checked(keyword.len()) {
        // Keywords are usually sent in capitals, which is much the quicker to check.
        Some((word, [] | [0, ..])) => {
            word == keyword.as_bytes() || word.eq_ignore_ascii_case(keyword.as_bytes())
        }
        _ => false,
    }
}

pub fn digits(word: &[u8]) -> Option<u64> {
    let mut number: u64 = 0;
    for byte in word {
        let digit = u64::from(Some(byte.wrapping_sub(b'0')).filter(|&digit| digit < 10)?);
        // The first test spares wasm its slow 64-bit overflow check on all but the longest numbers.
        number = match number {
            ..1_000_000_000_000_000_000 => number * 10 + digit,
            1_000_000_000_000_000_000..=1_844_674_407_370_955_161 => {
                (number * 10).checked_add(digit)?
            }
            _ => return None,
        };
    }
    (!word.is_empty()).then_some(number)
}

/// A number with no `+`, spaces or leading zeros.
pub fn canonical_integer(word: &[u8]) -> Option<i64> {
    match word {
        b"0" => Some(0),
        [b'1'..=b'9', ..] => digits(word)?.try_into().ok(),
        [b'-', b'1'..=b'9', ..] => 0i64.checked_sub_unsigned(digits(&word[1..])?),
        _ => None,
    }
}

pub fn integer(word: &[u8]) -> Result<i64> {
    canonical_integer(word).ok_or(Error::NotAnInteger)
}

/// A whole number that is not below zero.
pub fn natural(word: &[u8], if_negative: Error) -> Result<u64> {
    integer(word)?.try_into().map_err(|_| if_negative)
}

/// A count that may be larger than any collection.
pub fn saturated(count: i64) -> usize {
    count.max(0).try_into().unwrap_or(usize::MAX)
}

/// Half of an ID. Spaces and a sign may lead, and a minus that is not plain wraps around.
fn id_part(word: &[u8]) -> Option<u64> {
    digits(word).or_else(|| signed_id_part(word))
}

#[cold]
fn signed_id_part(word: &[u8]) -> Option<u64> {
    let spaces = word.iter().take_while(|byte| matches!(byte, b' ' | b'\t'..=b'\r')).count();
    match &word[spaces..] {
        [b'-', ..] if canonical_integer(word).is_some() => None,
        [b'-', rest @ ..] => digits(rest).map(u64::wrapping_neg),
        [b'+', rest @ ..] | rest => digits(rest),
    }
}

/// The time, and the text after the dash if there is one.
fn split_id(word: &[u8]) -> Option<(u64, Option<&[u8]>)> {
    let end = word.iter().position(|byte| matches!(byte, b'-' | 0)).unwrap_or(word.len());
    let sequence = word[end..].strip_prefix(b"-").map(before_nul);
    Some((id_part(&word[..end]).filter(|_| word.len() <= LONGEST_ID)?, sequence))
}

fn id_ending(word: &[u8], bare_seq: u64) -> Result<Id> {
    let read = |(ms, seq): (u64, Option<&[u8]>)| {
        Some(Id { ms, seq: seq.map_or(Some(bare_seq), id_part)? })
    };
    split_id(word).and_then(read).ok_or_else(|| Error::InvalidId(word.into()))
}

pub fn id(word: &[u8]) -> Result<Id> {
    id_ending(word, 0)
}

/// The time in `ms-*`.
pub fn id_without_sequence(word: &[u8]) -> Option<u64> {
    split_id(word).filter(|(_, seq)| *seq == Some(b"*")).map(|(ms, _)| ms)
}

/// An ID, `-` or `+`.
pub fn id_or_edge(word: &[u8], bare_seq: u64) -> Result<Id> {
    match before_nul(word) {
        b"-" => Ok(Id::MIN),
        b"+" => Ok(Id::MAX),
        _ => id_ending(word, bare_seq),
    }
}

pub fn range_start(word: &[u8]) -> Result<Id> {
    bound(word, 0, Id::next, Error::InvalidStartId)
}

pub fn range_end(word: &[u8]) -> Result<Id> {
    bound(word, u64::MAX, Id::previous, Error::InvalidEndId)
}

/// One end of a range. After `(` the ID itself is left out, so the end moves `inwards`.
fn bound(
    word: &[u8],
    bare_seq: u64,
    inwards: fn(Id) -> Option<Id>,
    at_edge: fn(Bytes) -> Error,
) -> Result<Id> {
    match word {
        [b'(', excluded @ ..] if !excluded.is_empty() => {
            inwards(id_ending(excluded, bare_seq)?).ok_or_else(|| at_edge(word.into()))
        }
        _ => id_or_edge(word, bare_seq),
    }
}

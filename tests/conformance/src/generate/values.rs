//! The arguments that commands are made of.

use std::ops::Range;

use pelscope_redis::Capability;

use super::{Generator, Line};
use crate::Word;

#[rustfmt::skip]
const ODD_NUMBERS: &[&str] = &[
    "0", "-1", "-2", "-0", "+1", "01", " 1", "1 ", "", "1.5", "1e3", "0x10", "many", "10000", "10001",
    "86400", "86401", "2147483647", "2147483648", "4294967296", "1709999999999", "1710000000000",
    "576460752303423488", "9223372036854775806", "9223372036854775807", "9223372036854775808",
    "-9223372036854775808", "18446744073709551615",
];

#[rustfmt::skip]
const ODD_IDS: &[&str] = &[
    "0", "0-0", "0-1", "0-*", "1-*", "*", "*-1", "-", "+", "$", ">", "(", "(-", "(+", "(0-0", "(1", "((1",
    "", "007-01", "+8", " 9", "9 ", "11-+1", "10-", "-1", "1--1", "1- -1", " -1", "1-2-3", "1-x", "1\0x",
    "1-18446744073709551615", "(1-18446744073709551615", "9223372036854775807-1",
    "9223372036854775808-9223372036854775808", "18446744073709551615", "18446744073709551615-*",
    "18446744073709551615-18446744073709551614", "18446744073709551615-18446744073709551615",
    "(18446744073709551615-18446744073709551615", "18446744073709551616", "1-18446744073709551616",
];

#[rustfmt::skip]
const KEYWORDS: &[&str] = &[
    "ACKED", "BLOCK", "CLAIM", "COUNT", "DELREF", "ENTRIESADDED", "ENTRIESREAD", "FAIL", "FATAL", "FORCE",
    "FULL", "GROUP", "HELP", "IDLE", "IDMP", "IDMPAUTO", "IDMP-DURATION", "IDMP-MAXSIZE", "IDS", "JUSTID",
    "KEEPREF", "LASTID", "LIMIT", "MAXDELETEDID", "MAXLEN", "MINID", "MKSTREAM", "NOACK", "NOMKSTREAM",
    "RETRYCOUNT", "SILENT", "STREAMS", "TIME", "~", "=", "1", "2", "bogus", "two\r\nlines", "COUNT\0x",
];

/// Integers at each edge of a listpack's encodings, which decide where a storage node ends.
#[rustfmt::skip]
const EDGE_VALUES: &[&str] = &[
    "", "0", "127", "128", "-1", "4095", "4096", "-4096", "-4097", "32767", "32768", "8388607", "8388608",
    "2147483647", "2147483648", "9223372036854775807", "9223372036854775808", "-9223372036854775808",
    "007", "-0", "a \"b\" \\ 'c'", "tab\there\x07\x08", "$(x) `y` #z", "日本",
];

impl Generator {
    pub(super) fn chance(&mut self, percent: u32) -> bool {
        self.random.u32(..100) < percent
    }

    pub(super) fn pick<'a, T>(&mut self, choices: &'a [T]) -> &'a T {
        &choices[self.random.usize(..choices.len())]
    }

    pub(super) fn one_of(&mut self, choices: &[&str]) -> Word {
        Word::from(*self.pick(choices))
    }

    fn odd(&mut self) -> bool {
        self.chance(self.odd_values)
    }

    pub(super) fn junk(&mut self) -> Word {
        match self.random.u32(..40) {
            0 => vec![b'1'; *self.pick(&[127, 128, 129, 200])],
            1..10 => self.one_of(ODD_NUMBERS),
            10..20 => self.one_of(ODD_IDS),
            _ => self.one_of(KEYWORDS),
        }
    }

    pub(super) fn number(&mut self, range: Range<u64>) -> Word {
        self.random.u64(range).to_string().into()
    }

    /// A number that is usually in `range`.
    pub(super) fn count(&mut self, range: Range<u64>) -> Word {
        if self.odd() { self.one_of(ODD_NUMBERS) } else { self.number(range) }
    }

    /// A span of time, of a size that the clock's moves can reach.
    pub(super) fn span(&mut self) -> Word {
        let usual = ["0", "0", "0", "1", "2", "10", "10", "100", "500", "1000", "60000"];
        if self.odd() { self.one_of(ODD_NUMBERS) } else { self.one_of(&usual) }
    }

    /// Sometimes an option, otherwise nothing.
    pub(super) fn maybe(&mut self, percent: u32, make: impl FnOnce(&mut Self) -> Line) -> Line {
        if self.chance(percent) { make(self) } else { Line::default() }
    }

    pub(super) fn flag(&mut self, percent: u32, keyword: &str) -> Line {
        self.maybe(percent, |_| Line::of(keyword))
    }

    pub(super) fn counted(&mut self, percent: u32, keyword: &str, range: Range<u64>) -> Line {
        self.maybe(percent, |it| Line::of(keyword).word(it.count(range)))
    }

    pub(super) fn timed(&mut self, percent: u32, keyword: &str) -> Line {
        self.maybe(percent, |it| Line::of(keyword).word(it.span()))
    }

    /// Options that Redis takes in any order.
    pub(super) fn shuffled<const N: usize>(&mut self, mut options: [Line; N]) -> Line {
        if self.chance(30) {
            self.random.shuffle(&mut options);
        }
        options.into_iter().fold(Line::default(), Line::then)
    }

    pub(super) fn policy(&mut self) -> Line {
        self.maybe(self.if_able(Capability::DeletionPolicies, 80), |it| {
            Line::of(it.pick::<&str>(&["KEEPREF", "DELREF", "ACKED", "ACKED"]))
        })
    }

    fn name(&mut self, pool: fn(&Self) -> &[Word]) -> Word {
        let at = self.random.usize(..pool(self).len());
        if self.chance(2) { "other".into() } else { pool(self)[at].clone() }
    }

    pub(super) fn key(&mut self) -> Word {
        self.name(|it| &it.keys)
    }

    pub(super) fn group(&mut self) -> Word {
        self.name(|it| &it.groups)
    }

    pub(super) fn consumer(&mut self) -> Word {
        self.name(|it| &it.consumers)
    }

    pub(super) fn fields(&mut self) -> Line {
        let names: &[&str] = match self.random.u32(..12) {
            0 => &["a", "b"],
            1 => &["b", "a"],
            2 => &["f", "f", "12"],
            _ => &["f"],
        };
        names.iter().fold(Line::default(), |line, name| line.word(name).word(self.value()))
    }

    fn value(&mut self) -> Word {
        match self.random.u32(..100) {
            0 => vec![b'v'; *self.pick(&[63, 64, 125, 126, 127, 300, 1000, 4095, 4096])],
            1..4 => (0..self.random.u32(..40)).map(|_| self.random.u8(..)).collect(),
            4..15 => self.one_of(EDGE_VALUES),
            _ => self.number(0..3),
        }
    }

    pub(super) fn last_id(&self, key: &Word) -> (u64, u64) {
        let about = self.peek(Line::of("XINFO STREAM").word(key));
        about.field("last-generated-id").map_or((0, 0), |id| split_id(id.bytes()))
    }

    /// An ID above the stream's last.
    pub(super) fn next_id(&mut self, key: &Word) -> Word {
        if self.odd() {
            return self.one_of(ODD_IDS);
        }
        let (ms, sequence) = self.last_id(key);
        let gap = *self.pick(&[1, 1, 1, 1, 1, 1, 1, 2, 3, 200, 70_000]);
        match self.random.u32(..10) {
            0 => format!("{ms}-*"),
            1 | 2 => format!("{ms}-{}", sequence.wrapping_add(gap)),
            3 => format!("{}", ms.wrapping_add(gap)),
            _ => format!("{}-0", ms.wrapping_add(gap)),
        }
        .into()
    }

    /// An entry's ID, or one near it.
    pub(super) fn id(&mut self, key: &Word) -> Word {
        if self.odd() {
            return self.one_of(ODD_IDS);
        }
        let listing = match self.chance(60) {
            true => Line::of("XRANGE").word(key).keywords("- + COUNT"),
            false => Line::of("XREVRANGE").word(key).keywords("+ - COUNT"),
        };
        let listing = listing.word(self.number(1..12));
        let (ms, sequence) = match self.peek(listing).items().last() {
            Some(entry) if self.chance(92) => split_id(entry.items()[0].bytes()),
            _ => self.last_id(key),
        };
        match self.random.u32(..20) {
            0 => format!("{ms}"),
            1 => format!("{}-0", ms.saturating_sub(1)),
            2 => format!("{}-0", ms.wrapping_add(1)),
            3 => format!("{ms}-{}", sequence.wrapping_add(1)),
            _ => format!("{ms}-{sequence}"),
        }
        .into()
    }

    /// A few IDs, most of them pending in the group.
    pub(super) fn ids(&mut self, key: &Word, group: &Word) -> Line {
        let pending = self.peek(Line::of("XPENDING").word(key).word(group).keywords("- + 12"));
        let count = *self.pick(&[1, 1, 1, 1, 2, 2, 3, 9]);
        let one = |_| match pending.items() {
            rows @ [_, ..] if self.chance(75) => self.pick(rows).items()[0].bytes().to_vec(),
            _ => self.id(key),
        };
        Line((0..count).map(one).collect())
    }

    /// `IDS n id...`
    pub(super) fn id_block(&mut self, key: &Word, group: &Word) -> Line {
        let ids = self.ids(key, group);
        let count = ids.0.len() as u64;
        Line::of("IDS").word(self.count(count..count + 1)).then(ids)
    }

    /// One end of a range; `open` is the form that takes in everything.
    pub(super) fn bound(&mut self, key: &Word, open: &str) -> Word {
        match self.random.u32(..10) {
            0..6 => open.into(),
            6 => [b"(".to_vec(), self.id(key)].concat(),
            _ => self.id(key),
        }
    }
}

fn split_id(id: &[u8]) -> (u64, u64) {
    let parts = || {
        let (ms, sequence) = str::from_utf8(id).ok()?.split_once('-')?;
        Some((ms.parse().ok()?, sequence.parse().ok()?))
    };
    parts().expect("the engine prints whole IDs")
}

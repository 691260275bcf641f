//! The small pieces that sentences are made of.

use pelscope_redis::event::MAX_DELIVERIES;
use pelscope_redis::{Release, WordIter, cli};

use crate::base::catalogue::Catalogue;

const NAME_BYTES: usize = 60;

/// `bytes` as a label of about `most` bytes, so that a huge value is never copied whole.
pub fn shorten(bytes: &[u8], most: usize, spell: fn(&[u8]) -> String) -> String {
    let starts_character = |at: &usize| bytes.get(*at).is_none_or(|byte| byte & 0xc0 != 0x80);
    let end = (most..most + 3).find(starts_character).unwrap_or(most + 3);
    match bytes.get(..end) {
        Some(start) if end < bytes.len() => spell(start) + "…",
        _ => spell(bytes),
    }
}

/// Words as they would be typed, cut to about `most` bytes.
pub fn spell_words(words: WordIter<'_>, most: usize) -> String {
    let mut text = String::new();
    for word in words {
        text.push_str(if text.is_empty() { "" } else { " " });
        if text.len() > most {
            return text + "…";
        }
        text.push_str(&shorten(word, most, cli::quote_if_needed));
    }
    text
}

/// A key, group, consumer or client in a sentence. Quotes show where an odd name starts and ends.
pub fn name(bytes: &[u8]) -> String {
    let odd = bytes.is_empty() || bytes.contains(&b' ');
    shorten(bytes, NAME_BYTES, if odd { cli::quote } else { cli::label })
}

impl Catalogue {
    /// `a, b and c`.
    pub(crate) fn list(&self, items: &[String]) -> String {
        let mut list = String::new();
        for (index, item) in items.iter().enumerate() {
            let key = if index + 1 == items.len() { "list.and" } else { "list.comma" };
            list = if index == 0 {
                item.clone()
            } else {
                self.say(key, &[("earlier", &list), ("next", item)])
            };
        }
        list
    }

    /// Appends a sentence to `text`, with a space between if the language has one.
    pub(crate) fn add_sentence(&self, text: &mut String, sentence: &str) {
        *text = match text.is_empty() {
            true => sentence.into(),
            false => self.say("list.sentences", &[("earlier", text), ("next", &sentence)]),
        };
    }

    /// Exact, in as few units as that allows: `1 min 30 s`, `59.999 s`.
    pub(crate) fn duration(&self, ms: u64) -> String {
        const UNITS: [(&str, u64); 3] =
            [("unit.d", 86_400_000), ("unit.h", 3_600_000), ("unit.min", 60_000)];
        let (mut text, mut rest) = (String::new(), ms);
        let mut add = |unit, amount: String| {
            text.push_str(if text.is_empty() { "" } else { " " });
            text.push_str(&self.say(unit, &[("n", &amount)]));
        };
        // Thresholds of a minute or so are usually thought of in seconds.
        for (unit, size) in UNITS.into_iter().filter(|_| ms >= 120_000) {
            if rest >= size {
                add(unit, (rest / size).to_string());
                rest %= size;
            }
        }
        match (rest / 1000, rest % 1000) {
            (0, 0) if ms > 0 => {}
            (seconds, 0) => add("unit.s", seconds.to_string()),
            (0, ms) => add("unit.ms", ms.to_string()),
            (seconds, ms) => {
                add("unit.s", format!("{seconds}.{ms:03}").trim_end_matches('0').into())
            }
        }
        text
    }

    /// Says that there is no such server, and names those that there are and the nearest.
    pub fn unknown_server(&self, typed: &[u8]) -> String {
        let names = self.list(&Release::ALL.map(|release| release.name().into()));
        let nearest = super::spelling::nearest_release(typed).name();
        self.say(
            "script.server",
            &[("name", &name(typed)), ("names", &names), ("nearest", &nearest)],
        )
    }

    /// A delivery count, with a word for the one that FATAL sets.
    pub(crate) fn deliveries(&self, count: u64) -> String {
        if count == MAX_DELIVERIES { self.say("count.max", &[]) } else { count.to_string() }
    }
}

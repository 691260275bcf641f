//! IDs from the author's clock, and placeholders where an ID belongs.

use pelscope_redis::tree::Tree;
use pelscope_redis::{Bytes, Id, Server};

use super::text::{first_word, listed, span, trim_start};
use crate::base::note::Suggestion;
use crate::history::script;

/// How near to a shown ID a bound must be to count as read off the same clock.
const SAME_CLOCK_MS: u64 = 86_400_000;
const MOST_OFFERED: usize = 3;

/// What a command does with an ID.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Entry,
    /// It divides the stream just before the ID.
    Before,
    /// It divides the stream just after the ID.
    After,
}

/// Finds the words of a command that are IDs, so that values are never taken for them.
pub struct Slots<'a> {
    words: &'a [&'a [u8]],
    name: Vec<u8>,
    /// Where the words after IDS or STREAMS start, or the threshold after MINID is.
    list: usize,
}

impl<'a> Slots<'a> {
    pub fn new(words: &'a [&'a [u8]]) -> Self {
        let name = words.first().map(|name| name.to_ascii_uppercase()).unwrap_or_default();
        let after = |keyword: &[u8], from: usize| {
            let found = words.iter().skip(from).position(|word| word.eq_ignore_ascii_case(keyword));
            found.map_or(words.len(), |index| from + index + 1)
        };
        let list = match &name[..] {
            b"XREAD" => after(b"STREAMS", 1),
            b"XREADGROUP" => after(b"STREAMS", 4),
            b"XDELEX" => after(b"IDS", 2) + 1,
            b"XNACK" | b"XACKDEL" => after(b"IDS", 3) + 1,
            b"XPENDING" if after(b"IDLE", 3) == 4 && words.len() > 4 => 5,
            b"XPENDING" => 3,
            _ => {
                let at = after(b"MINID", 2);
                let is_option = |word: &&[u8]| !matches!(word, [b'*' | b'0'..=b'9', ..]);
                let in_options = words.iter().take(at).skip(2).all(is_option);
                let is_marked = words.get(at).is_some_and(|word| listed("= ~", word));
                if in_options { at + usize::from(is_marked) } else { words.len() }
            }
        };
        Self { words, name, list }
    }

    /// The key that the word at `index` is an ID in, if it is an ID.
    fn get(&self, index: usize) -> Option<(&'a [u8], Role)> {
        let (words, list) = (self.words, self.list);
        let is_number = |word: &[u8]| span(word, u8::is_ascii_digit).1.is_empty();
        let (key, role) = match (&self.name[..], index) {
            (b"XACK", 3..) | (b"XDEL", 2..) | (b"XIDMPRECORD", 4) | (b"XCLAIM", 5) => {
                (1, Role::Entry)
            }
            // Their options take numbers, which an ID with both of its halves is not.
            (b"XCLAIM", 6..) if !is_number(words[index]) => (1, Role::Entry),
            (b"XNACK" | b"XACKDEL" | b"XDELEX", _) if index >= list => {
                (index == list || !is_number(words[index])).then_some((1, Role::Entry))?
            }
            (b"XRANGE", 2) | (b"XREVRANGE", 3) | (b"XAUTOCLAIM", 5) => (1, Role::Before),
            (b"XRANGE", 3) | (b"XREVRANGE" | b"XSETID", 2) => (1, Role::After),
            (b"XPENDING" | b"XADD" | b"XTRIM", _) if index == list => (1, Role::Before),
            (b"XPENDING", _) if index == list + 1 => (1, Role::After),
            (b"XGROUP", 4) if words[1].len() <= b"CREATE".len() => (2, Role::After),
            (b"XREAD" | b"XREADGROUP", _) => {
                let streams = (words.len() - list) / 2;
                (index >= list + streams).then(|| (index - streams, Role::After))?
            }
            _ => return None,
        };
        Some((words[key], role))
    }

    pub fn is_id(&self, index: usize) -> bool {
        self.get(index).is_some()
    }

    /// The first word that stands for something that the reader was meant to fill in.
    pub fn placeholder(&self) -> Option<usize> {
        (1..self.words.len()).find(|&index| match self.words[index] {
            [b'<', _, .., b'>'] | b"..." | [0xe2, 0x80, 0xa6] => true,
            [b'[', b'A'..=b'Z' | b'a'..=b'z', ..] => true,
            [b'$', b'A'..=b'Z' | b'a'..=b'z' | b'{', ..] => true,
            [b'$' | b'{' | b'<', _, ..] => self.is_id(index),
            word => {
                let is_id = |part: &[u8]| part.eq_ignore_ascii_case(b"id");
                let is_name = word.windows(2).any(is_id);
                is_name && self.is_id(index) && !listed("IDLE JUSTID LASTID", word)
            }
        })
    }

    /// The command with real IDs at `index`: its group's pending ones, or else the stream's.
    pub fn offers(&self, index: usize, server: &Server) -> Vec<Suggestion> {
        let stream = self.get(index).and_then(|(key, _)| server.stream(key));
        let Some(stream) = stream else { return Vec::new() };
        let has_group = listed("XACK XNACK XACKDEL XCLAIM XAUTOCLAIM XPENDING", &self.name);
        let group = stream.groups().get(self.words[2]).filter(|_| has_group);
        let id_at = |rank| match group {
            Some(group) => group.pending().at(rank).map(|record| record.0),
            None => stream.entries().at(rank).map(|entry| entry.0),
        };
        let offer = |id: Id| {
            let id = id.to_string();
            let filled = |at| if at == index { id.as_bytes() } else { self.words[at] };
            let script = script::command_line((0..self.words.len()).map(filled));
            Suggestion { id: "fill-in".into(), label: script.clone(), script }
        };
        (0..MOST_OFFERED).filter_map(id_at).map(offer).collect()
    }
}

/// The ID that a line shows as a reply: `"1-0"`, `2) "1-0"` from EXEC, or `# => 1-0`.
pub fn shown(line: &[u8]) -> Option<Id> {
    let (mut word, mut rest) = first_word(trim_start(line));
    if word.ends_with(b")") {
        (word, rest) = first_word(rest);
    }
    while matches!(word, [.., b':' | b'>']) || listed("# // → returns Returns", word) {
        (word, rest) = first_word(rest);
    }
    let id =
        span(span(word, |byte| !byte.is_ascii_alphanumeric()).1, |b| b"-0123456789".contains(b));
    Id::from_printed(str::from_utf8(id.0).ok()?)
}

/// For each stream, the IDs that the author got, with the ones that the same XADDs got here.
#[derive(Default)]
pub struct IdMap(Tree<Bytes, Tree<Id, Id>>);

impl IdMap {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn learn(&mut self, key: &Bytes, theirs: Id, ours: Id) {
        let mut ids = self.0.remove(key).unwrap_or_default();
        ids.insert(theirs, ours);
        self.0.insert(key.clone(), ids);
    }

    /// What the word at `index` has to be here, if that is something else.
    pub fn translate(&self, slots: &Slots<'_>, index: usize, server: &Server) -> Option<String> {
        let (key, role) = slots.get(index)?;
        let word = str::from_utf8(slots.words[index]).ok()?;
        let (mark, text) = word.split_at(usize::from(word.starts_with('(')));
        let is_end = role == Role::After && !listed("XREAD XREADGROUP XGROUP XSETID", &slots.name);
        let seq = if is_end { u64::MAX } else { 0 };
        let id = Id::from_printed(text).or_else(|| Some(Id { ms: text.parse().ok()?, seq }))?;
        let ids = self.0.get(key)?;
        let ours = match ids.get(&id) {
            Some(ours) => *ours,
            None if role == Role::Entry => return None,
            None if server.stream(key)?.entries().get(&id).is_some() => return None,
            None => bound(ids, id, (role == Role::After) == mark.is_empty())?,
        };
        (ours != id).then(|| format!("{mark}{ours}"))
    }
}

/// An ID that divides our entries as `id`, which is none of theirs, divides the author's.
fn bound(ids: &Tree<Id, Id>, id: Id, after: bool) -> Option<Id> {
    let rank = ids.count_below(&id);
    let (below, above) = (rank.checked_sub(1).and_then(|rank| ids.at(rank)), ids.at(rank));
    let is_near = |pair: &(Id, Id)| pair.0 != pair.1 && pair.0.ms.abs_diff(id.ms) < SAME_CLOCK_MS;
    if id.ms < SAME_CLOCK_MS || !(below.is_some_and(is_near) || above.is_some_and(is_near)) {
        return None;
    }
    match (below.map(|pair| pair.1), above.map(|pair| pair.1), after) {
        (Some(ours), _, true) | (_, Some(ours), false) => Some(ours),
        (Some(Id { ms, seq }), None, false) => Some(Id { ms, seq: seq.checked_add(1)? }),
        (None, Some(Id { ms, seq: 0 }), true) => Some(Id { ms: ms.checked_sub(1)?, seq: 0 }),
        (None, Some(Id { ms, seq }), true) => Some(Id { ms, seq: seq - 1 }),
        (None, None, _) => None,
    }
}

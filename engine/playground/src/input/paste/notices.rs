//! Collects what a paste has to be told, merged so that a long one gets a short report.

use pelscope_redis::cli;

use super::Notice;
use crate::base::catalogue::Catalogue;
use crate::base::note::{Note, Suggestion};
use crate::history::script::advance_line;

/// Notices of one kind beyond this many are only counted.
const MOST_OF_A_KIND: usize = 10;
const MOST_BYTES_QUOTED: usize = 60;

/// Routine tidying, which is told once with the number of lines that it applied to.
#[derive(Clone, Copy)]
pub enum Remark {
    Prompt,
    Markdown,
    Launcher,
    Skipped,
    Comment,
    Joined,
    Spaces,
    Quotes,
    Code,
    Synopsis,
}

const REMARKS: [&str; 10] = [
    "paste.prompt",
    "paste.markdown",
    "paste.launcher",
    "paste.skipped",
    "paste.comment",
    "paste.joined",
    "paste.spaces",
    "paste.quotes",
    "paste.code",
    "paste.synopsis",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Weight {
    Told,
    Warned,
    Failed,
}

struct Item {
    key: &'static str,
    from: String,
    to: String,
    weight: Weight,
    suggestions: Vec<Suggestion>,
    first: u32,
    last: u32,
    count: u32,
}

#[derive(Default)]
pub struct Notices {
    /// The line on which the command being read starts.
    pub line: u32,
    items: Vec<Item>,
    /// Commands that stand inside other text, one on a line, and the line of the first.
    unrun: (String, u32),
}

impl Notices {
    pub fn remark(&mut self, remark: Remark) {
        self.add(Weight::Told, REMARKS[remark as usize], "", "");
    }

    pub fn rewrote(&mut self, key: &'static str, from: &[u8], to: &[u8]) {
        self.add(Weight::Told, key, &excerpt(from), &excerpt(to));
    }

    /// `part` is the part of the line that the sentence names.
    pub fn about(&mut self, weight: Weight, key: &'static str, part: &[u8]) {
        self.add(weight, key, &excerpt(part), "");
    }

    pub fn failure(&mut self, key: &'static str, cause: &str) {
        self.add(Weight::Failed, key, cause, "");
    }

    pub fn moved_clock(&mut self, key: &'static str, ms: u64) {
        self.add(Weight::Told, key, &advance_line(ms)[":advance ".len()..], "");
    }

    /// Names a command that was not run. One action runs them all.
    pub fn offer_command(&mut self, command: &[u8]) {
        let (script, line) = &mut self.unrun;
        if script.is_empty() {
            *line = self.line;
        }
        *script += &String::from_utf8_lossy(command);
        script.push('\n');
    }

    /// A notice with one action. `key` names its sentence, and `label` the action's.
    pub fn offer(
        &mut self,
        key: &'static str,
        from: &str,
        (id, label): (&str, String),
        script: String,
    ) {
        self.add(Weight::Warned, key, from, "");
        if let Some(item) = self.items.last_mut() {
            item.suggestions = vec![Suggestion { id: id.into(), label, script }];
        }
    }

    /// Adds next steps to the notice that was just made.
    pub fn suggest(&mut self, suggestions: Vec<Suggestion>) {
        let is_new = |item: &&mut Item| item.first == self.line && !item.from.is_empty();
        if let Some(item) = self.items.last_mut().filter(is_new) {
            item.suggestions = suggestions;
        }
    }

    fn add(&mut self, weight: Weight, key: &'static str, from: &str, to: &str) {
        let line = self.line;
        let mut of_its_kind = 0;
        for item in self.items.iter_mut().filter(|item| item.key == key) {
            // Each failure keeps its own line number.
            if item.from == from && item.to == to && (weight != Weight::Failed || from.is_empty()) {
                item.count += u32::from(item.last != line);
                item.last = line;
                return;
            }
            of_its_kind += 1;
        }
        if of_its_kind >= MOST_OF_A_KIND {
            let key = if weight == Weight::Failed { "paste.more-failed" } else { "paste.more" };
            return self.add(weight, key, "", "");
        }
        let (from, to, suggestions) = (from.into(), to.into(), Vec::new());
        self.items.push(Item {
            key,
            from,
            to,
            weight,
            suggestions,
            first: line,
            last: line,
            count: 1,
        });
    }

    pub fn finish(mut self, catalogue: &Catalogue) -> Vec<Notice> {
        let (script, line) = std::mem::take(&mut self.unrun);
        if !script.is_empty() {
            let named = script.lines().take(MOST_OF_A_KIND).map(|line| excerpt(line.as_bytes()));
            let named = named.collect::<Vec<_>>().join("; ");
            self.line = line;
            self.offer("paste.unrun", &named, ("run", catalogue.say("paste.run", &[])), script);
        }
        let notice = |Item { key, from, to, weight, suggestions, first, count, .. }| {
            let text = catalogue.say(key, &[("count", &count), ("from", &from), ("to", &to)]);
            let note = Note { text, warning: weight != Weight::Told, loss: false, suggestions };
            Notice { line: first, failed: weight == Weight::Failed, note }
        };
        self.items.into_iter().map(notice).collect()
    }
}

fn excerpt(text: &[u8]) -> String {
    let starts_character = |at: &usize| text.get(*at).is_none_or(|byte| byte & 0xc0 != 0x80);
    let kept =
        &text[..(0..=text.len().min(MOST_BYTES_QUOTED)).rfind(starts_character).unwrap_or(0)];
    let shown = str::from_utf8(kept).map_or_else(|_| cli::label(kept), String::from);
    if kept.len() < text.len() { shown + "…" } else { shown }
}

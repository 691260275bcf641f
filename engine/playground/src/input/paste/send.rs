//! Sends a command that has been read: with our IDs, and so that it stalls nothing.

use pelscope_redis::event::{EntryReason, Why};
use pelscope_redis::{Bytes, Event, Id, Server, Words};

use super::ids::Slots;
use super::notices::Weight;
use super::reader::Reader;
use super::text::{first_word, listed, trim_start};
use crate::base::limits::{LINE_BYTES, Limit};
use crate::history::script::Action;

impl Reader<'_> {
    pub fn send(&mut self) -> Result<(), Limit> {
        if self.lexer.words.packed().len() > 4 * LINE_BYTES {
            return Err(Limit::Line);
        }
        if !self.ids.is_empty() || self.shell.has_variables() {
            self.use_our_ids();
        }
        let side = self.block_option().and_then(|at| self.avoid_stalling(at));
        let client = side.as_ref().unwrap_or(&self.client);
        self.playground
            .take(&Action::Command { client, words: self.lexer.words.iter() }, self.origin())?;
        let events = self.playground.outcome().map_or(&[][..], |outcome| &outcome.events);
        if self.lexer.has_blank || matches!(events, [.., Event::Rejected { .. }]) {
            self.name_placeholder();
        }
        Ok(())
    }

    /// The key and ID of one of the entries that the last step added.
    pub fn added(&self, rank: usize) -> Option<(Bytes, Id)> {
        let added = |event: &Event| match event {
            Event::Entry { key, id, reason: EntryReason::Added }
            | Event::Unchanged { key, id: Some(id), reason: Why::Duplicate, .. } => {
                Some((key.clone(), *id))
            }
            _ => None,
        };
        self.playground.outcome()?.events.iter().filter_map(added).nth(rank)
    }

    fn use_our_ids(&mut self) {
        let theirs = std::mem::take(&mut self.lexer.words);
        let words: Vec<&[u8]> = theirs.iter().collect();
        let slots = Slots::new(&words);
        for (index, word) in words.iter().enumerate() {
            let translated = self.ids.translate(&slots, index, self.playground.server());
            let captured = self.shell.value(word).filter(|_| slots.is_id(index));
            let ours = translated.as_ref().map(String::as_bytes).or(captured);
            if let Some(ours) = ours {
                self.lexer.notices.rewrote("paste.id", word, ours);
            }
            self.lexer.words.push(ours.unwrap_or(word));
        }
    }

    /// Where a read has its BLOCK.
    fn block_option(&self) -> Option<usize> {
        let mut words = self.lexer.words.iter();
        words.next()?.get(..5).filter(|name| name.eq_ignore_ascii_case(b"XREAD"))?;
        let mut at = 1;
        while let Some(word) = words.next() {
            if word.eq_ignore_ascii_case(b"BLOCK") {
                return Some(at);
            }
            let names =
                if word.eq_ignore_ascii_case(b"GROUP") { words.nth(1).map(|_| 2)? } else { 0 };
            at += 1 + names;
        }
        None
    }

    /// The client to send a read from, if it would hold up the rest of the paste on its own.
    fn avoid_stalling(&mut self, block: usize) -> Option<Bytes> {
        let next =
            self.lexer.lines.clone().map(trim_start).find(|line| !matches!(line, [] | [b'#', ..]));
        let next = first_word(next.unwrap_or_default()).0;
        let means_to_wait =
            self.named_client || self.is_lone() || listed(":client :disconnect", next);
        if means_to_wait || is_waiting(self.playground.server(), &self.client) {
            return None;
        }
        let words: Vec<&[u8]> = self.lexer.words.iter().collect();
        let mut trial = self.playground.server().clone();
        trial.execute(&self.client, &words);
        if !is_waiting(&trial, &self.client) {
            return None;
        }
        // The author's wait ran out. A client that still waited would take their next entry.
        if next == b"(nil)" {
            let kept = words.iter().enumerate().filter(|(at, _)| !(block..block + 2).contains(at));
            self.lexer.words = kept.map(|(_, word)| *word).collect::<Words>();
            self.lexer.notices.about(Weight::Told, "paste.timed-out", b"");
            return None;
        }
        loop {
            self.side_clients += 1;
            let side = Bytes::from(format!("reader-{}", self.side_clients).as_str());
            if trial.clients().get(&side).is_none() {
                self.lexer.notices.about(Weight::Told, "paste.side-client", &side);
                return Some(side);
            }
        }
    }

    fn name_placeholder(&mut self) {
        let words: Vec<&[u8]> = self.lexer.words.iter().collect();
        let slots = Slots::new(&words);
        let is_shell =
            |word: &&&[u8]| matches!(word, [b'$', b'(', ..]) || listed("&& | & >/dev/null", word);
        if let Some(word) = words.iter().find(is_shell) {
            self.lexer.notices.about(Weight::Warned, "paste.shell-word", word);
        } else if let Some(index) = slots.placeholder() {
            let offers = slots.offers(index, self.playground.server());
            let key = if offers.is_empty() { "paste.placeholder" } else { "paste.placeholder-id" };
            self.lexer.notices.about(Weight::Warned, key, words[index]);
            self.lexer.notices.suggest(offers);
        }
    }
}

fn is_waiting(server: &Server, client: &Bytes) -> bool {
    server.clients().get(client).is_some_and(|client| client.waiting().is_some())
}

//! The allowed differences from Redis: `radix-tree-nodes`, HELP's wording, HELLO's server details
//! and the order of KEYS and CONFIG GET. Nothing else is hidden from a comparison.

use std::collections::{BTreeMap, VecDeque};

use crate::{Answer, Input, Wire, Word, is};

#[derive(Default)]
struct Client<'a> {
    unanswered: VecDeque<&'a [Word]>,
    transaction: Vec<&'a [Word]>,
}

/// Masks the answers to each input of `script`, following every reply back to its command.
pub fn mask(script: &[Input], steps: &mut [Vec<Answer>]) {
    let mut clients = BTreeMap::<&Word, Client>::new();
    for (input, answers) in script.iter().zip(steps) {
        match input {
            Input::Command { client, words } => {
                let client = clients.entry(client).or_default();
                client.unanswered.push_back(words);
            }
            Input::Disconnect(client) => drop(clients.remove(client)),
            Input::Advance(_) => {}
        }
        for answer in answers {
            if let Some(client) = clients.get_mut(&answer.client) {
                client.mask(&mut answer.wire);
            }
        }
    }
}

impl Client<'_> {
    fn mask(&mut self, bytes: &mut Vec<u8>) {
        let Some(words) = self.unanswered.pop_front() else {
            return;
        };
        if bytes == b"+QUEUED\r\n" {
            self.transaction.push(words);
        } else if is(words, 0, "EXEC") {
            let queued = std::mem::take(&mut self.transaction);
            edit(bytes, |replies| {
                for (words, reply) in queued.into_iter().zip(replies) {
                    if let (Some(rule), Wire::Nest(_, items)) = (rule_for(words), reply) {
                        rule(items);
                    }
                }
            });
        } else if is(words, 0, "DISCARD") && bytes == b"+OK\r\n" {
            self.transaction.clear();
        } else if let Some(rule) = rule_for(words) {
            edit(bytes, rule);
        }
    }
}

fn edit(bytes: &mut Vec<u8>, change: impl FnOnce(&mut Vec<Wire>)) {
    if let Wire::Nest(kind, mut items) = Wire::parse(bytes) {
        change(&mut items);
        bytes.clear();
        Wire::Nest(kind, items).encode(bytes);
    }
}

fn rule_for(words: &[Word]) -> Option<fn(&mut Vec<Wire>)> {
    let named = |name| is(words, 0, name);
    if (named("XINFO") || named("XGROUP") || named("CONFIG")) && is(words, 1, "HELP") {
        Some(|lines| *lines = vec![masked()])
    } else if named("XINFO") && is(words, 1, "STREAM") {
        Some(|record| hide(record, &["radix-tree-nodes"]))
    } else if named("HELLO") {
        Some(|record| hide(record, &["server", "version", "id", "modules"]))
    } else if named("KEYS") {
        Some(|keys| keys.sort())
    } else if named("CONFIG") {
        Some(|record| record.as_chunks_mut::<2>().0.sort())
    } else {
        None
    }
}

fn hide(record: &mut [Wire], names: &[&str]) {
    for [name, value] in record.as_chunks_mut::<2>().0 {
        if names.iter().any(|hidden| hidden.as_bytes() == name.bytes()) {
            *value = masked();
        }
    }
}

fn masked() -> Wire {
    Wire::Line(b"(masked)".to_vec())
}

//! Hides the differences that docs/commands.md lists, and nothing else, from a comparison.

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
        if is(words, 0, "XADD") || is(words, 0, "EXEC") {
            settle_exhausted_sequence(bytes);
        }
        if bytes == b"+QUEUED\r\n" {
            self.transaction.push(words);
        } else if is(words, 0, "EXEC") {
            let queued = std::mem::take(&mut self.transaction);
            edit(bytes, |reply| {
                for (words, reply) in queued.into_iter().zip(items(reply)) {
                    if let Some(rule) = rule_for(words).filter(|_| !reply.is_error()) {
                        rule(reply);
                    }
                }
            });
        } else if is(words, 0, "QUIT") {
            *self = Self::default();
        } else if is(words, 0, "DISCARD") && bytes == b"+OK\r\n" {
            self.transaction.clear();
        } else if let Some(rule) = rule_for(words) {
            edit(bytes, rule);
        }
    }
}

/// When `ms-*` has no sequence number left, Redis 7.0 gives one of two errors, by chance.
fn settle_exhausted_sequence(bytes: &mut Vec<u8>) {
    const SOMETIMES: &[u8] = b"-ERR Elements are too large to be stored";
    const USUAL: &[u8] =
        b"-ERR The ID specified in XADD is equal or smaller than the target stream top item";
    while let Some(at) = bytes.windows(SOMETIMES.len()).position(|part| part == SOMETIMES) {
        bytes.splice(at..at + SOMETIMES.len(), USUAL.iter().copied());
    }
}

/// It leaves an error as it is.
fn edit(bytes: &mut Vec<u8>, change: impl FnOnce(&mut Wire)) {
    let mut reply = Wire::parse(bytes);
    if !reply.is_error() {
        change(&mut reply);
        bytes.clear();
        reply.encode(bytes);
    }
}

fn items(reply: &mut Wire) -> &mut [Wire] {
    match reply {
        Wire::Nest(_, items) => items,
        _ => &mut [],
    }
}

fn rule_for(words: &[Word]) -> Option<fn(&mut Wire)> {
    let named = |name| is(words, 0, name);
    let has_help = ["XINFO", "XGROUP", "CONFIG", "CLIENT"].into_iter().any(named);
    let is_client_id = named("CLIENT") && is(words, 1, "ID");
    if has_help && is(words, 1, "HELP") || is_client_id || named("INFO") || named("COMMAND") {
        Some(keep_only_the_type)
    } else if named("XINFO") && is(words, 1, "STREAM") {
        Some(|record| hide(record, &["radix-tree-nodes"]))
    } else if named("HELLO") {
        Some(|record| hide(record, &["server", "id", "modules"]))
    } else if named("KEYS") {
        Some(|keys| items(keys).sort())
    } else if named("SCAN") {
        Some(|reply| items(reply).iter_mut().for_each(|part| items(part).sort()))
    } else if named("CONFIG") {
        Some(|record| items(record).as_chunks_mut::<2>().0.sort())
    } else {
        None
    }
}

fn keep_only_the_type(reply: &mut Wire) {
    match reply {
        Wire::Line(line) => *line = [&line[..1], b"(masked)"].concat(),
        Wire::Blob(_, text) => *text = b"(masked)".to_vec(),
        Wire::Nest(b'%', items) => *items = vec![masked(); 2],
        Wire::Nest(_, items) => *items = vec![masked()],
    }
}

fn hide(record: &mut Wire, names: &[&str]) {
    for [name, value] in items(record).as_chunks_mut::<2>().0 {
        if names.iter().any(|hidden| hidden.as_bytes() == name.bytes()) {
            *value = masked();
        }
    }
}

fn masked() -> Wire {
    Wire::Line(b"(masked)".to_vec())
}

//! Completes a placeholder from what the server holds now.

use pelscope_redis::tree::Tree;
use pelscope_redis::{Bytes, Id, SETTINGS, Server, cli};

use super::MOST_CANDIDATES;

/// What the line has named so far.
#[derive(Default)]
pub struct Named<'a> {
    key: Option<&'a [u8]>,
    group: Option<&'a [u8]>,
}

type Offer<'a> = &'a mut dyn FnMut(&str);

impl<'a> Named<'a> {
    pub fn note(&mut self, token: &str, word: &'a [u8]) {
        match token {
            "key" => self.key = Some(word),
            "group" => self.group = Some(word),
            _ => {}
        }
    }

    pub fn offer_live(&self, server: &Server, placeholder: &str, partial: &str, offer: Offer<'_>) {
        match placeholder {
            "key" => return offer_names(server.keys(), partial, offer),
            "client" => return offer_names(server.clients(), partial, offer),
            "setting" => return SETTINGS.iter().for_each(|setting| offer(setting.name)),
            _ => {}
        }
        // XREADGROUP names its group and consumer before its key.
        let first = self.key.map_or(0, |key| server.keys().count_below(&key.into()));
        for (name, key) in server.keys().iter_from(first).take(MOST_CANDIDATES) {
            let Some(stream) = key.stream().filter(|_| self.key.is_none_or(|key| key == &**name))
            else {
                continue;
            };
            match (placeholder, self.group.and_then(|group| stream.groups().get(group))) {
                ("group", _) => offer_names(stream.groups(), partial, offer),
                ("consumer", Some(group)) => offer_names(group.consumers(), partial, offer),
                ("id" | "start" | "end", Some(group)) if !group.pending().is_empty() => {
                    offer_ids(group.pending(), partial, offer);
                }
                ("id" | "start" | "end", _) => offer_ids(stream.entries(), partial, offer),
                _ => {}
            }
        }
    }
}

fn offer_names<V: Clone>(names: &Tree<Bytes, V>, partial: &str, offer: Offer<'_>) {
    for (name, _) in names.iter_from(names.count_below(&partial.into())).take(MOST_CANDIDATES) {
        offer(&cli::quote_if_needed(name));
    }
}

/// The first IDs, and the first from where `partial` would fall among the longest ones.
fn offer_ids<V: Clone>(ids: &Tree<Id, V>, partial: &str, offer: Offer<'_>) {
    let digits = ids.last().map_or(0, |last| last.0.ms.to_string().len());
    let padded = match partial.split_once('-') {
        Some((_, "")) => format!("{partial}0"),
        Some(_) => partial.into(),
        None => format!("{partial}{}-0", "0".repeat(digits.saturating_sub(partial.len()))),
    };
    for first in [0, ids.count_below(&Id::from_printed(&padded).unwrap_or_default())] {
        ids.iter_from(first).take(MOST_CANDIDATES).for_each(|(id, _)| offer(&id.to_string()));
    }
}

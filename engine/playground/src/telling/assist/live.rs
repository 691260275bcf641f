//! Completes a value from what the server holds now.

use pelscope_redis::commands::Role;
use pelscope_redis::tree::{NameMap, Tree};
use pelscope_redis::{Id, Setting, cli};

use super::{Completion, MOST_CANDIDATES};

impl Completion<'_> {
    /// `key` and `group` are what the line has named so far.
    pub(super) fn offer_live(&mut self, role: Role, key: Option<&[u8]>, group: Option<&[u8]>) {
        let server = self.server;
        match role {
            Role::Key => return self.offer_names(server.keys()),
            Role::Setting => {
                return Setting::available(server.release()).for_each(|it| self.offer(it.name()));
            }
            _ => {}
        }
        // XREADGROUP names its group and consumer before its key, so every stream may be meant.
        let first = key.map_or(0, |key| server.keys().count_below(&key.into()));
        let keys = server.keys().iter_from(first).take(MOST_CANDIDATES);
        let named = keys.filter(|(name, _)| key.is_none_or(|key| key == &**name));
        for stream in named.filter_map(|(_, key)| key.stream()) {
            match (role, group.and_then(|group| stream.groups().get(group))) {
                (Role::Group, _) => self.offer_names(stream.groups()),
                (Role::Consumer, Some(group)) => self.offer_names(group.consumers()),
                (_, Some(group)) if role.is_id() && !group.pending().is_empty() => {
                    self.offer_ids(group.pending())
                }
                _ if role.is_id() => self.offer_ids(stream.entries()),
                _ => {}
            }
        }
    }

    pub(super) fn offer_names<V: Clone + 'static>(&mut self, names: &NameMap<V>) {
        for (name, _) in
            names.iter_from(names.count_below(&self.partial.into())).take(MOST_CANDIDATES)
        {
            self.offer(&cli::quote_if_needed(name));
        }
    }

    /// The first IDs, and the first from where the typed part would fall among the longest ones.
    fn offer_ids<V: Clone>(&mut self, ids: &Tree<Id, V>) {
        let partial = self.partial;
        let digits = ids.last().map_or(0, |last| last.0.ms.to_string().len());
        let padded = match partial.split_once('-') {
            Some((_, "")) => format!("{partial}0"),
            Some(_) => partial.into(),
            None => format!("{partial}{}-0", "0".repeat(digits.saturating_sub(partial.len()))),
        };
        for first in [0, ids.count_below(&Id::from_printed(&padded).unwrap_or_default())] {
            ids.iter_from(first)
                .take(MOST_CANDIDATES)
                .for_each(|(id, _)| self.offer(&id.to_string()));
        }
    }
}

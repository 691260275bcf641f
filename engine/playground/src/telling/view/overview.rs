//! The history, the clients and the keys.

use pelscope_redis::cli;

use super::{ClientView, KeyView, Overview, SetAside, Window};
use crate::base::phrases::shorten;
use crate::history::Playground;
use crate::history::script::command_line;

const CLIENTS_SHOWN: usize = 100;
const VALUE_BYTES: usize = 200;

impl Playground {
    /// The history, the clock and the clients.
    pub fn overview(&self) -> Overview {
        let set_aside = self.histories_set_aside().map(|(branch, at, history)| SetAside {
            branch: branch as u32,
            steps: (history.len() - at) as u32,
            at: at as u32,
            line: history.last_command(at),
        });
        let clients = self.server().clients().iter().map(|(name, client)| ClientView {
            name: name.clone(),
            waiting: client.waiting().map(|wait| command_line(wait.words())),
            until: client.waiting().and_then(|wait| wait.until()).map(|time| time as f64),
            queued: client.queued().map(|count| count as u32),
            resp3: client.protocol() == pelscope_redis::Protocol::Resp3,
        });
        let focus = self
            .world()
            .ledger
            .focus()
            .filter(|key| self.server().stream(key).is_some())
            .or_else(|| {
                self.server().keys().iter().find(|key| key.1.stream().is_some()).map(|key| &key.0)
            });
        Overview {
            server: self.start().release,
            setup_steps: self.setup().steps as u32,
            loaded: self.setup().loaded.is_some(),
            start: self.start().now as f64,
            now: self.server().now() as f64,
            position: self.position() as u32,
            length: self.len() as u32,
            can_undo: self.can_undo(),
            branch: self.branch() as u32,
            set_aside: set_aside.collect(),
            clients: clients.take(CLIENTS_SHOWN).collect(),
            key_count: self.server().keys().len() as u32,
            focus: focus.cloned(),
        }
    }

    /// The keys, by name.
    pub fn keys(&self, window: Window) -> Vec<KeyView> {
        let keys = self.server().keys().iter_from(window.offset).take(window.limit);
        keys.map(|(name, key)| KeyView {
            name: name.clone(),
            value: key.string().map(|value| shorten(value, VALUE_BYTES, cli::quote)),
            ttl: key.expires_at().map(|time| time.saturating_sub(self.server().now()) as f64),
        })
        .collect()
    }
}

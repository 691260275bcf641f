//! The history, the clients and the keys.

use pelscope_redis::cli;

use super::{ClientView, KeyView, Overview, SetAside, Window};
use crate::Playground;
use crate::phrases::shorten;
use crate::script::command_line;

const SET_ASIDE_SHOWN: usize = 20;
const CLIENTS_SHOWN: usize = 100;
const VALUE_BYTES: usize = 200;

impl Playground {
    pub fn overview(&self) -> Overview {
        let branches = self.branches.iter().enumerate().rev();
        let set_aside = branches
            .filter(|(index, branch)| {
                *index != self.current && branch.left_at < branch.history.len()
            })
            .map(|(index, branch)| SetAside {
                branch: index as u32,
                steps: (branch.history.len() - branch.left_at) as u32,
                at: branch.left_at as u32,
            });
        let clients = self.server().clients().iter().map(|(name, client)| ClientView {
            name: name.clone(),
            waiting: client.waiting().map(|wait| command_line(wait.words())),
            until: client.waiting().and_then(|wait| wait.until()).map(|time| time as f64),
            queued: client.queued().map(|count| count as u32),
            resp3: client.protocol() == pelscope_redis::Protocol::Resp3,
        });
        let mut touched = self.world().ledger.touched().iter();
        let focus = touched.find(|key| self.server().stream(key).is_some()).or_else(|| {
            self.server().keys().iter().find(|key| key.1.stream().is_some()).map(|key| &key.0)
        });
        Overview {
            start: self.history().start() as f64,
            now: self.server().now() as f64,
            position: self.position() as u32,
            length: self.len() as u32,
            can_undo: self.position() > 0 || self.branches[self.current].replaced.is_some(),
            branch: self.current as u32,
            set_aside: set_aside.take(SET_ASIDE_SHOWN).collect(),
            clients: clients.take(CLIENTS_SHOWN).collect(),
            key_count: self.server().keys().len() as u32,
            focus: focus.cloned(),
        }
    }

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

//! Giving a client another name in steps that it has already taken.

use pelscope_redis::Bytes;

use super::Playground;
use super::script::Action;

impl Playground {
    /// Whether a client with this name is connected, or is in any step from `first` on.
    pub(crate) fn has_client_since(&self, first: usize, name: &Bytes) -> bool {
        let is_named = |action: Action<'_>| match action {
            Action::Command { client, .. }
            | Action::Unsent { client, .. }
            | Action::Disconnect(client) => client == name,
            Action::Advance(_) => false,
        };
        self.server().clients().get(name).is_some()
            || (first..self.len()).filter_map(|index| self.history().action(index)).any(is_named)
    }

    /// Takes the steps from `first` on again, with the commands of `old` sent by `new`. No reply
    /// changes, if `new` is a name that [`Self::has_client_since`] does not find. No other branch
    /// may begin with those steps.
    pub(crate) fn rename_client(&mut self, first: usize, old: &Bytes, new: &Bytes) {
        let before = self.history().clone();
        self.branches[self.current].history.truncate(first);
        self.branches[self.current].history.setup = before.setup.clone();
        (self.past, self.replies) = Default::default();
        self.stand_at(self.current, first);
        for (mut action, origin) in (first..before.len()).filter_map(|index| before.get(index)) {
            if let Action::Command { client, .. } = &mut action
                && *client == old
            {
                *client = new;
            }
            self.branches[self.current].history.push(&action, origin.clone(), &mut self.present);
        }
    }
}

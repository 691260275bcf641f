//! The commands behind the buttons that act on a pending entry.

use pelscope_redis::{Bytes, Capability, Group, Id};

use crate::base::note::Suggestion;
use crate::base::phrases::name;
use crate::history::Playground;
use crate::history::script::command_line;

/// The names that a command's template is filled with.
pub struct Target<'a> {
    pub key: &'a [u8],
    pub group: &'a [u8],
    pub consumer: &'a [u8],
    pub id: Id,
}

impl Target<'_> {
    /// The command, with `{key}`, `{group}`, `{consumer}` and `{id}` replaced and quoted.
    pub fn fill(&self, template: &str) -> String {
        let id = self.id.to_string();
        command_line(template.split(' ').map(|word| match word {
            "{key}" => self.key,
            "{group}" => self.group,
            "{consumer}" => self.consumer,
            "{id}" => id.as_bytes(),
            word => word.as_bytes(),
        }))
    }
}

/// A consumer of the group other than `owner`, made up if there is none.
pub fn other_consumer(group: &Group, owner: Option<&Bytes>) -> Bytes {
    let made_up =
        || Bytes::from(if owner.is_some_and(|owner| **owner == *b"bob") { "carol" } else { "bob" });
    let mut consumers = group.consumers().iter().map(|(name, _)| name);
    consumers.find(|name| Some(*name) != owner).map_or_else(made_up, Bytes::clone)
}

impl Playground {
    /// What this server can do with a pending entry, in a section for each command. A suggestion's
    /// `id` is the command's name and its mode, such as `XNACK SILENT`.
    pub fn actions(&self, key: &[u8], group: &[u8], id: Id) -> Vec<Vec<Suggestion>> {
        let found = self.server().group(key, group);
        let Some((found, record)) = found.and_then(|found| Some((found, found.record(id)?))) else {
            return Vec::new();
        };
        let claimer = other_consumer(found, record.owner.as_ref());
        let target = Target { key, group, consumer: &claimer, id };
        let single = |command: &str, label, template| {
            let label = self.catalogue().say(label, &[("subject", &name(&claimer))]);
            vec![Suggestion { id: command.into(), label, script: target.fill(template) }]
        };
        let has_data =
            self.server().stream(key).is_some_and(|stream| stream.entries().get(&id).is_some());
        let claim_label = if has_data { "act.claim" } else { "act.drop" };
        let mut sections = vec![
            single("XACK", "act.ack", "XACK {key} {group} {id}"),
            self.variants(&target.fill("XNACK {key} {group} FAIL IDS 1 {id}")),
            single("XCLAIM", claim_label, "XCLAIM {key} {group} {consumer} 0 {id}"),
            self.variants(&target.fill("XACKDEL {key} {group} KEEPREF IDS 1 {id}")),
        ];
        if !self.server().release().has(Capability::DeletionPolicies) && has_data {
            sections.push(single("XDEL", "act.delete", "XDEL {key} {id}"));
        }
        sections.retain(|section| !section.is_empty());
        sections
    }
}

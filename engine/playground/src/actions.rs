//! The commands behind buttons.

use pelscope_redis::{Bytes, Id, Server, commands};

use crate::Playground;
use crate::catalogue::Catalogue;
use crate::note::Suggestion;
use crate::phrases::name;
use crate::script::command_line;

// In a template, %k is the key, %g the group, %c a consumer and %i an ID.
pub const ACK: &str = "XACK %k %g %i";

pub fn fill(template: &str, key: &[u8], group: &[u8], consumer: &[u8], id: Id) -> String {
    let id = id.to_string();
    command_line(template.split(' ').map(|word| match word {
        "%k" => key,
        "%g" => group,
        "%c" => consumer,
        "%i" => id.as_bytes(),
        word => word.as_bytes(),
    }))
}

pub fn offer(catalogue: &Catalogue, label: &str, subject: &str, script: String) -> Suggestion {
    Suggestion { label: catalogue.say(label, &[("a", &subject)]), script }
}

/// A consumer of the group other than `owner`, made up if there is none.
pub fn other_consumer(server: &Server, key: &[u8], group: &[u8], owner: &[u8]) -> Bytes {
    let group = server.stream(key).and_then(|stream| stream.groups().get(group));
    let mut consumers = group.into_iter().flat_map(|group| group.consumers().iter());
    let made_up = || Bytes::from(if owner == b"bob" { "carol" } else { "bob" });
    consumers.find(|consumer| *consumer.0 != *owner).map_or_else(made_up, |other| other.0.clone())
}

/// A command in each of its modes; empty if it has none.
pub fn variants(catalogue: &Catalogue, words: &[&[u8]]) -> Vec<Suggestion> {
    let modes = commands::modes(words);
    let option = modes.last().map_or("", |mode| mode.0);
    let labelled = |(mode, words): &(&str, pelscope_redis::Words)| {
        let (label, subject) =
            if mode.is_empty() { ("act.without", option) } else { ("act.with", *mode) };
        offer(catalogue, label, subject, command_line(words.iter()))
    };
    modes.iter().map(labelled).collect()
}

impl Playground {
    /// What can be done with a pending entry, in sections: ack, nack, claim, ack and delete.
    pub fn actions(&self, key: &[u8], group: &[u8], id: Id) -> Vec<Vec<Suggestion>> {
        let found = self.server().stream(key).and_then(|stream| stream.groups().get(group));
        let Some(pending) = found.and_then(|group| group.pending().get(&id)) else {
            return Vec::new();
        };
        let owner = pending.record().owner.as_deref().unwrap_or_default();
        let claimer = other_consumer(self.server(), key, group, owner);
        let script = |template| fill(template, key, group, &claimer, id);
        let single = |label, template| {
            vec![offer(self.catalogue(), label, &name(&claimer), script(template))]
        };
        vec![
            single("act.ack", ACK),
            self.variants(&script("XNACK %k %g FAIL IDS 1 %i")),
            single("act.claim", "XCLAIM %k %g %c 0 %i"),
            self.variants(&script("XACKDEL %k %g KEEPREF IDS 1 %i")),
        ]
    }

    pub fn variants(&self, line: &str) -> Vec<Suggestion> {
        let words = pelscope_redis::cli::split(line.as_bytes()).unwrap_or_default();
        variants(self.catalogue(), &words.iter().collect::<Vec<_>>())
    }
}

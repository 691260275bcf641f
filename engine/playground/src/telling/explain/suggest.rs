//! The obvious next command, where there is one. Each is offered only where it will do what its
//! label says.

use pelscope_redis::commands::{Reading, Role};
use pelscope_redis::{Bytes, Group, Id};

use super::fact::{Detail, Fact, Kind};
use super::gather::NAMED;
use super::substitutes;
use crate::base::note::Suggestion;
use crate::base::phrases::name;
use crate::base::spelling::edit_distance;
use crate::history::Step;
use crate::history::script::{advance_line, command_line};
use crate::telling::actions::{Target, other_consumer};

/// A read that is offered takes at most this many entries.
const READ_AT_MOST: usize = 10;

pub fn next_commands(step: &Step<'_>, fact: &Fact) -> Vec<Suggestion> {
    let client = step.action.client().and_then(|client| step.server().clients().get(client));
    let can_send =
        client.is_none_or(|client| client.waiting().is_none() && client.queued().is_none());
    let words = step.words();
    let offers = Offers { step, fact, reading: Reading::of(&words) };
    match (fact.kind, &fact.detail) {
        (Kind::NotIdle, Detail::Idle { needed, .. }) => offers.wait_until_idle(*needed),
        (Kind::BlockedUntil, _) => offers.wait_for_timeout(),
        _ if !can_send => None,
        (Kind::NoEntry | Kind::InvalidId, _) => return offers.pending_ids().unwrap_or_default(),
        _ => offers.for_error().or_else(|| offers.for_group()),
    }
    .into_iter()
    .collect()
}

struct Offers<'a> {
    step: &'a Step<'a>,
    fact: &'a Fact,
    reading: Option<Reading<'a>>,
}

impl Offers<'_> {
    /// `id` names the label in the catalogue, and `subject` is the value in it.
    fn offer(&self, id: &str, subject: &str, script: String) -> Option<Suggestion> {
        let label = self.step.catalogue.say(&format!("try.{id}"), &[("subject", &subject)]);
        Some(Suggestion { id: id.into(), label, script })
    }

    fn wait(&self, ms: u64) -> Option<Suggestion> {
        let is_possible =
            ms <= crate::base::limits::CLOCK_MS.saturating_sub(self.step.server().now());
        self.offer("wait", &self.step.catalogue.duration(ms), advance_line(ms))
            .filter(|_| is_possible)
    }

    /// The step may have delivered the entry since, so its idle time is looked up again.
    fn wait_until_idle(&self, needed: u64) -> Option<Suggestion> {
        let server = self.step.server();
        let group = server.group(&self.fact.key, self.fact.group())?;
        let idle = group.record(self.fact.ids.first())?.idle(server.now());
        self.wait(needed.checked_sub(idle).filter(|ms| *ms > 0)?)
    }

    /// A clock move can begin a wait and end it too.
    fn wait_for_timeout(&self) -> Option<Suggestion> {
        let server = self.step.server();
        let until = server.clients().get(self.fact.actors.first()?)?.waiting()?.until()?;
        self.wait(until.saturating_sub(server.now()))
    }

    /// What to do next in the fact's group.
    fn for_group(&self) -> Option<Suggestion> {
        let Fact { key, ids, .. } = self.fact;
        let stream = self.step.server().stream(key)?;
        let group = stream.groups().get(self.fact.groups.first()?)?;
        let (id, consumer) = (ids.first(), self.reader(group));
        let target = Target { key, group: group.name(), consumer: &consumer, id };
        let in_group =
            |label, template| self.offer(label, &name(group.name()), target.fill(template));
        let (record, has_data) = (group.record(id), stream.entries().get(&id).is_some());
        let behind_cursor = stream.entries().count_through(&group.cursor());
        match self.fact.kind {
            Kind::GroupCreated | Kind::KeptForUnread | Kind::NoHistory | Kind::NotPendingUnread => {
                match stream.entries().len() - behind_cursor {
                    0 => None,
                    1..=READ_AT_MOST => {
                        in_group("read", "XREADGROUP GROUP {group} {consumer} STREAMS {key} >")
                    }
                    _ => in_group(
                        "read",
                        "XREADGROUP GROUP {group} {consumer} COUNT 10 STREAMS {key} >",
                    ),
                }
            }
            Kind::GroupCreatedSkipping if behind_cursor > 0 => {
                in_group("rewind", "XGROUP SETID {key} {group} 0")
            }
            Kind::ReleasedSilent
            | Kind::ReleasedSilentAtZero
            | Kind::ReleasedFail
            | Kind::ReleasedFatal
                if has_data && record?.owner.is_none() =>
            {
                self.offer(
                    "claim",
                    &id.to_string(),
                    target.fill("XCLAIM {key} {group} {consumer} 60000 {id}"),
                )
            }
            Kind::ReleasedPassedOver if group.released_with_data() > 0 => in_group(
                "claim-read",
                "XREADGROUP GROUP {group} {consumer} COUNT 1 CLAIM 60000 STREAMS {key} >",
            ),
            Kind::LeftDangling | Kind::DanglingReread | Kind::DanglingSkipped
                if record.is_some() && !has_data =>
            {
                self.offer("clear", &id.to_string(), target.fill("XACK {key} {group} {id}"))
            }
            Kind::KeptForPending if record.is_some() => {
                in_group("finish", "XACKDEL {key} {group} ACKED IDS 1 {id}")
            }
            Kind::NeverResent if !group.pending().is_empty() => {
                in_group("pending", "XPENDING {key} {group} - + 10")
            }
            Kind::ScanUnfinished => {
                let (place, next) = (self.reading.as_ref()?.position(Role::Start)?, id.to_string());
                self.offer("continue", &next, self.replaced(place, next.as_bytes()))
            }
            _ => None,
        }
    }

    /// How to mend the command.
    fn for_error(&self) -> Option<Suggestion> {
        let (server, Fact { key, .. }) = (self.step.server(), self.fact);
        match (self.fact.kind, &self.fact.detail) {
            (Kind::Typo, Detail::Typo { nearest, .. }) if self.step.failed() => {
                self.instead(0, nearest.as_bytes())
            }
            (Kind::NotOnThisServer, Detail::Lacking { capability, .. }) => {
                let script = substitutes::substitute(&self.step.words(), *capability, server)?;
                self.offer("substitute", server.release().title(), script)
            }
            (Kind::BadSyntax, _) => {
                let name = self.step.command()?.name;
                self.offer("help", name, format!("help {name}"))
            }
            (Kind::WholeNodesOnly, _) if self.step.is("XTRIM") => {
                let reading =
                    self.reading.as_ref().filter(|reading| reading.keyword("LIMIT").is_none())?;
                self.offer("exact", "", self.replaced(reading.keyword("~")?, b"="))
            }
            (Kind::KeyTakenAsEmpty | Kind::NoKey, _) => {
                let keys = &mut server.keys().iter().map(|(name, _)| name);
                self.nearest(Role::Key, key, keys).or_else(|| self.create_group())
            }
            (Kind::GroupTakenAsEmpty | Kind::NoGroup, _) => {
                let groups = &mut server.stream(key)?.groups().iter().map(|(name, _)| name);
                self.nearest(Role::Group, self.fact.group(), groups).or_else(|| self.create_group())
            }
            _ => None,
        }
    }

    fn create_group(&self) -> Option<Suggestion> {
        let group = self.fact.groups.first().filter(|_| self.step.failed())?;
        let target = Target { key: &self.fact.key, group, consumer: &[], id: Id::MIN };
        self.offer("create", &name(group), target.fill("XGROUP CREATE {key} {group} 0 MKSTREAM"))
    }

    /// Who should read next: the consumer that just read this group, or else someone new to the entry.
    fn reader(&self, group: &Group) -> Bytes {
        let own_read = self.reading.as_ref().filter(|reading| {
            reading.command.name == "XREADGROUP" && reading.value(Role::Group) == Some(group.name())
        });
        match own_read.and_then(|reading| reading.value(Role::Consumer)) {
            Some(consumer) => consumer.into(),
            None => other_consumer(group, self.fact.owners.first()),
        }
    }

    /// The same command on each of the first pending IDs, in place of the one that is wrong.
    fn pending_ids(&self) -> Option<Vec<Suggestion>> {
        let reading = self.reading.as_ref()?;
        let group =
            self.step.server().group(reading.value(Role::Key)?, reading.value(Role::Group)?)?;
        let is_wrong = |index: &usize| {
            let word = reading.words[*index];
            reading.role(*index) == Some(Role::Entry)
                && match &self.fact.detail {
                    Detail::Name(invalid) => word == &**invalid,
                    _ => Id::from_argument(word) == Some(self.fact.ids.first()),
                }
        };
        let place = (0..reading.words.len()).find(is_wrong)?;
        let ids = group.pending().iter().take(NAMED);
        ids.map(|(id, _)| self.instead(place, id.to_string().as_bytes())).collect()
    }

    fn nearest(
        &self,
        role: Role,
        typed: &[u8],
        names: &mut dyn Iterator<Item = &Bytes>,
    ) -> Option<Suggestion> {
        const LOOKED_AT: usize = 200;
        const LONGEST: usize = 100;
        let reading = self.reading.as_ref()?;
        let is_typed =
            |index: &usize| reading.role(*index) == Some(role) && reading.words[*index] == typed;
        let is_near = |name: &&Bytes| {
            let allowed = (typed.len() / 3).clamp(1, 3);
            name.len().max(typed.len()) <= LONGEST
                && ***name != *typed
                && edit_distance(name, typed) <= allowed
        };
        self.instead((0..reading.words.len()).find(is_typed)?, names.take(LOOKED_AT).find(is_near)?)
    }

    fn instead(&self, place: usize, right: &[u8]) -> Option<Suggestion> {
        self.offer("instead", &name(right), self.replaced(place, right))
    }

    fn replaced(&self, place: usize, right: &[u8]) -> String {
        let mut words = self.step.words();
        words[place] = right;
        command_line(words)
    }
}

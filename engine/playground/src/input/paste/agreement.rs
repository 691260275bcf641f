//! Whether a reply agrees with the one that a paste shows. It allows for the author's IDs, for
//! times, and for what an older server left out or worded otherwise.

use pelscope_redis::commands::{Reading, Role};
use pelscope_redis::event::{EntryReason, Why};
use pelscope_redis::{Bytes, Event, Id, Outcome, Protocol, Reply, Words};
use serde::Serialize;

use super::shown::{self, Leaf, LeafKind};
use super::text::listed;
use crate::history::{Alias, Playground, Step, World};

/// How far ahead the answer to a waiting read is looked for.
const STEPS_WAITED: usize = 200;

/// Commands whose replies describe the moment or the installation.
const NEVER_THE_SAME: &str = "TIME INFO HELLO COMMAND";
const IDLE_FIELDS: &str = "idle inactive";
const INCIDENTAL_FIELDS: &str = "seen-time active-time radix-tree-keys radix-tree-nodes";

/// The reply that a paste showed for a step.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Shown {
    /// As the paste prints it.
    pub text: String,
    /// The step's reply says the same, allowing for IDs, times and an older server's wording.
    pub agrees: bool,
}

impl Step<'_> {
    /// The reply that its paste showed. A step that waits has no reply to compare it with.
    pub fn shown(&self) -> Option<Shown> {
        let shown = self.origin.pasted.as_ref()?.shown.as_ref()?;
        self.outcome.reply.as_ref()?;
        let agrees = compare(shown, &self.words(), self.outcome, self.world).is_some();
        Some(Shown { text: String::from_utf8_lossy(shown).into_owned(), agrees })
    }
}

impl Playground {
    /// Like [`Step::shown`], but a read that waits is compared with the answer that it gets later.
    pub fn shown_of(&mut self, branch: usize, index: usize) -> Option<Shown> {
        let step = self.step_of(branch, index)?;
        if !step.outcome.blocked {
            return step.shown();
        }
        let shown = step.origin.pasted.as_ref()?.shown.clone()?;
        let (client, words) = (step.action.client()?.clone(), Words::of(&step.words()));
        for later in (index + 1..).take(STEPS_WAITED) {
            let step = self.step_of(branch, later)?;
            if let Some(woken) = step.outcome.woken.iter().find(|woken| woken.client == client) {
                let answer = Outcome {
                    reply: Some(woken.reply.clone()),
                    protocol: woken.protocol,
                    ..Outcome::default()
                };
                let agrees =
                    compare(&shown, &words.iter().collect::<Vec<_>>(), &answer, step.world)
                        .is_some();
                return Some(Shown { text: String::from_utf8_lossy(&shown).into_owned(), agrees });
            }
        }
        None
    }
}

/// What two replies that agree reveal.
#[derive(Default)]
pub struct Agreement {
    /// The author's IDs that were not known before.
    pub aliases: Vec<Alias>,
    /// The most by which an idle time is longer in the paste, in milliseconds.
    pub idle_shortfall: u64,
}

/// Absent if they differ. `world` gives the IDs that are known to be the same entry's.
pub fn compare(
    shown: &[u8],
    words: &[&[u8]],
    outcome: &Outcome,
    world: &World,
) -> Option<Agreement> {
    let (reply, leaves) = (outcome.reply.as_ref()?, shown::leaves(shown));
    let reading = Reading::of(words);
    let name = reading.as_ref().map_or("", |reading| reading.command.name);
    let is_countdown =
        name.ends_with("TTL") && !shown.contains(&b'-') && matches!(reply, Reply::Integer(0..));
    let is_incidental =
        listed(NEVER_THE_SAME, name.as_bytes()) || name.ends_with(" HELP") || name == "CLIENT ID";
    if (is_countdown || is_incidental) && !reply.is_error() && !shown.starts_with(b"(error)") {
        return Some(Agreement::default());
    }
    let new_id = reading.as_ref().and_then(|reading| reading.value(Role::NewId));
    let mut matcher = Matcher {
        leaves: &leaves,
        is_raw: leaves.iter().all(|leaf| leaf.kind == LeafKind::Bare && leaf.markers == 0),
        world,
        key: reading.and_then(|reading| reading.value(Role::Key)).unwrap_or_default().into(),
        added: if new_id.is_none_or(|id| id.ends_with(b"*")) {
            added(&outcome.events)
        } else {
            Vec::new()
        },
        agreement: Agreement::default(),
    };
    // A single value is not a list that holds it.
    let is_list = matches!(reply, Reply::Array(items) if !items.is_empty());
    let is_shown_as_list = leaves.first().is_some_and(|leaf| leaf.opened > 0);
    let is_value =
        matches!(reply, Reply::Integer(_) | Reply::Id(_) | Reply::Bulk(_) | Reply::Status(_));
    let is_cut = leaves.first().is_some_and(|leaf| leaf.kind == LeafKind::Ellipsis);
    if (is_list && !is_shown_as_list && !matcher.is_raw && !is_cut)
        || (is_value && is_shown_as_list)
    {
        return None;
    }
    match reply {
        // Before Redis 7.0 the reply had no list of deleted IDs.
        Reply::Array(items) if name == "XAUTOCLAIM" => {
            items.iter().enumerate().try_for_each(|(index, item)| {
                let is_left_out =
                    index == 2 && matcher.leaves.is_empty() && *item == Reply::Array(Vec::new());
                if is_left_out { Some(()) } else { matcher.reply(item) }
            })?
        }
        _ => matcher.reply(reply)?,
    }
    matcher
        .leaves
        .first()
        .is_none_or(|leaf| leaf.kind == LeafKind::Ellipsis)
        .then_some(matcher.agreement)
}

/// The key and ID of each entry that `events` add, the last first.
pub fn added(events: &[Event]) -> Vec<(Bytes, Id)> {
    let added = |event: &Event| match event {
        Event::Entry { key, id, reason: EntryReason::Added }
        | Event::Unchanged { key, id: Some(id), reason: Why::Duplicate, .. } => {
            Some((key.clone(), *id))
        }
        _ => None,
    };
    events.iter().rev().filter_map(added).collect()
}

/// Follows our reply through the shown values. Each method returns `None` at a difference.
struct Matcher<'a> {
    /// The values that are still to be matched.
    leaves: &'a [Leaf],
    /// redis-cli printed bare values, and nothing for a nil or an empty list.
    is_raw: bool,
    world: &'a World,
    /// The stream that IDs belong to.
    key: Bytes,
    /// The entries whose IDs the command made, the last first.
    added: Vec<(Bytes, Id)>,
    agreement: Agreement,
}

impl<'a> Matcher<'a> {
    fn next(&mut self) -> Option<&'a Leaf> {
        self.leaves.split_off_first()
    }

    /// The author left out the rest. A raw reply is found only up to a value with a space in it.
    fn is_cut_short(&self) -> bool {
        self.leaves.first().map_or(self.is_raw, |leaf| leaf.kind == LeafKind::Ellipsis)
    }

    fn reply(&mut self, reply: &Reply) -> Option<()> {
        match reply {
            _ if self.is_cut_short() => Some(()),
            Reply::Written(_, reply) => self.reply(reply),
            Reply::Id(id) => self.id(*id),
            Reply::Nil | Reply::NilArray => self.nothing(LeafKind::Nil),
            Reply::Array(items) if items.is_empty() => self.nothing(LeafKind::Empty),
            Reply::Map(pairs) if pairs.is_empty() => self.nothing(LeafKind::Empty),
            Reply::Array(items) => match &items[..] {
                // A pending entry's row ends in a time and a delivery count.
                [start @ .., time @ Reply::Integer(_), count @ Reply::Integer(_)]
                    if matches!(start, [Reply::Id(_), ..]) =>
                {
                    self.all(start)?;
                    self.time(time, true)?;
                    self.reply(count)
                }
                _ => self.all(items),
            },
            Reply::Entry(id, fields) => {
                self.id(*id)?;
                self.reply(&fields.clone().map_or(Reply::NilArray, Reply::Fields))
            }
            Reply::Fields(fields) => fields.iter().try_for_each(|word| self.text(word)),
            Reply::Streams(streams) => streams.iter().try_for_each(|(key, entries)| {
                if let Reply::Bulk(key) = key {
                    self.key = key.clone();
                }
                self.reply(key)?;
                self.reply(entries)
            }),
            Reply::Map(pairs) => self.record(pairs),
            Reply::Bulk(bytes) => self.text(bytes),
            Reply::Text(text) | Reply::Status(text) => self.text(text.as_bytes()),
            Reply::Integer(number) => self.text(itoa::Buffer::new().format(*number).as_bytes()),
            Reply::Verbatim(_) => self.text(reply.text(Protocol::Resp2).as_bytes()),
            Reply::Error(line) => {
                let leaf =
                    self.next().filter(|it| matches!(it.kind, LeafKind::Error | LeafKind::Bare))?;
                is_same_error(&leaf.text, line).then_some(())
            }
        }
    }

    fn all(&mut self, items: &[Reply]) -> Option<()> {
        items.iter().try_for_each(|item| self.reply(item))
    }

    fn text(&mut self, ours: &[u8]) -> Option<()> {
        let is_same =
            |leaf: &Leaf| leaf.text == ours && (!ours.is_empty() || leaf.kind == LeafKind::Quoted);
        (self.is_cut_short() || is_same(self.next()?)).then_some(())
    }

    fn nothing(&mut self, kind: LeafKind) -> Option<()> {
        (self.is_raw || self.next()?.kind == kind).then_some(())
    }

    fn time(&mut self, ours: &Reply, is_idle: bool) -> Option<()> {
        /// Anything longer is a Unix time.
        const LONGEST_IDLE: u64 = 500_000_000_000;
        if self.is_cut_short() {
            return Some(());
        }
        if let (Some(theirs @ ..LONGEST_IDLE), Reply::Integer(ours @ 0..), true) =
            (self.next()?.count(), ours, is_idle)
        {
            let shortfall = &mut self.agreement.idle_shortfall;
            *shortfall = theirs.saturating_sub(*ours as u64).max(*shortfall);
        }
        Some(())
    }

    /// An older server has fewer fields, and some in another order.
    fn record(&mut self, pairs: &[(Reply, Reply)]) -> Option<()> {
        let mut unused: Vec<_> = pairs.iter().collect();
        while let Some(leaf) = self.leaves.first()
            && let Some(at) = unused.iter().position(|(name, _)| match name {
                Reply::Text(name) => name.as_bytes() == leaf.text,
                Reply::Bulk(name) => **name == *leaf.text,
                _ => false,
            })
        {
            let value = &unused.remove(at).1;
            self.next();
            match (listed(IDLE_FIELDS, &leaf.text), listed(INCIDENTAL_FIELDS, &leaf.text)) {
                (false, false) => self.reply(value)?,
                (is_idle, _) => self.time(value, is_idle)?,
            }
        }
        (unused.len() < pairs.len()).then_some(())
    }

    fn id(&mut self, ours: Id) -> Option<()> {
        let theirs = self.next()?.id()?;
        let made = self.added.pop_if(|added| added.1 == ours);
        let key = made.as_ref().map_or(&self.key, |made| &made.0).clone();
        let known = self.world.aliases.get(&key);
        if made.is_none() {
            match known.and_then(|ids| ids.get(&theirs)) {
                Some(known) if *known == ours => return Some(()),
                _ if theirs == ours => return Some(()),
                Some(_) => return None,
                None => {}
            }
            // A read may be the first to show an ID that `*` made, if the order of entries holds.
            let rank = known.map_or(0, |ids| ids.count_below(&theirs));
            let neighbour = |rank: usize| known.and_then(|ids| ids.at(rank)).map(|pair| pair.1);
            let is_in_order = neighbour(rank.wrapping_sub(1)).is_none_or(|below| below < ours)
                && neighbour(rank).is_none_or(|above| ours < above);
            (is_in_order && is_from_a_clock(ours) && is_from_a_clock(theirs)).then_some(())?;
        }
        self.agreement.aliases.push(Alias { key, theirs, ours });
        Some(())
    }
}

fn is_from_a_clock(id: Id) -> bool {
    id.ms >= 1_000_000_000_000
}

/// Releases differ in punctuation and case, and in how an error's sentence ends.
fn is_same_error(theirs: &[u8], ours: &[u8]) -> bool {
    let letters = |text: &[u8]| -> Vec<u8> {
        text.iter()
            .filter(|byte| byte.is_ascii_alphanumeric())
            .map(u8::to_ascii_lowercase)
            .collect()
    };
    let (theirs, ours) = (letters(theirs), letters(ours));
    let alike = theirs.iter().zip(&ours).take_while(|(theirs, ours)| theirs == ours).count();
    alike > 0 && 4 * alike >= 3 * theirs.len().min(ours.len())
}

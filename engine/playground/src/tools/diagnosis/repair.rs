//! "Your repair": the commands since a load that changed something, if they would do the same on
//! the real server.

use std::collections::{BTreeMap, BTreeSet};

use pelscope_redis::commands::{Reading, Role};
use pelscope_redis::event::{ClientReason, EntryReason, KeyReason};
use pelscope_redis::{Bytes, Event, Id, Server, Words};
use serde::Serialize;

use super::effects::{Effects, printed_id};
use crate::base::catalogue::Catalogue;
use crate::base::phrases::shorten;
use crate::history::script::{Action, command_line};
use crate::history::{GapKind, Playground, Step};
use crate::tools::rebuild::PLACEHOLDER;

/// The commands that only look, though their answers can depend on what was not loaded.
const LOOKS: [&str; 6] = ["XRANGE", "XREVRANGE", "XREAD", "XLEN", "XPENDING", "XINFO"];
/// How much of a refused command is quoted.
const QUOTED_BYTES: usize = 60;

/// The verdict on the commands since a load.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "RepairVerdict"))]
#[serde(rename_all = "camelCase")]
pub struct Repair {
    /// How many lines the repair has.
    pub commands: u32,
    /// Whether it loses work.
    pub loses_work: bool,
    /// What it does, the losses first.
    pub effects: Vec<String>,
    /// Why there is no repair, with the step's number.
    pub refusal: Option<String>,
}

/// Follows the steps after a load. It remembers how far it has got, so keep it between steps.
pub struct Rehearsal {
    branch: usize,
    /// The index of the next step to follow.
    next: usize,
    loaded: Server,
    /// The loaded state with only the repair's commands run on it, and no time passing.
    trial: Server,
    has_clock_moved: bool,
    /// Each client's open transaction.
    queued: BTreeMap<Bytes, Vec<Words>>,
    /// The IDs that `*` made here, each with its key. The real server will make others.
    made: BTreeSet<(Id, Bytes)>,
    lines: Vec<String>,
    effects: Effects,
    /// The name of the sentence that says why, the step's number, and the step.
    refusal: Option<(&'static str, usize, String)>,
}

impl Rehearsal {
    /// Brings `kept` up to the playground's position. There is none unless a stream was loaded.
    pub fn follow(kept: Option<Self>, playground: &mut Playground) -> Option<Self> {
        let (branch, position, setup) =
            (playground.branch(), playground.position(), playground.setup());
        let next = setup.loaded.as_ref().map(|_| setup.steps).filter(|steps| *steps <= position)?;
        let mut rehearsal = match kept.filter(|kept| kept.branch == branch && kept.next <= position)
        {
            Some(kept) => kept,
            None => {
                Self::new(branch, next, playground.step(next.checked_sub(1)?)?.server().clone())
            }
        };
        for index in rehearsal.next..position {
            let step = playground.step(index)?;
            if rehearsal.refusal.is_none()
                && let Err(why) = rehearsal.take(&step)
            {
                let line = shorten(step.action.line().as_bytes(), QUOTED_BYTES, |start| {
                    String::from_utf8_lossy(start).into()
                });
                rehearsal.refusal = Some((why, index + 1, line));
            }
            // A playing clock can still lengthen a move, so that one is followed again.
            rehearsal.next = index + usize::from(!matches!(step.events(), [Event::Clock { .. }]));
        }
        Some(rehearsal)
    }

    fn new(branch: usize, next: usize, loaded: Server) -> Self {
        let (queued, made, lines, effects) = Default::default();
        let trial = loaded.clone();
        Self {
            branch,
            next,
            loaded,
            trial,
            has_clock_moved: false,
            queued,
            made,
            lines,
            effects,
            refusal: None,
        }
    }

    /// The lines for redis-cli. There are none if the repair is refused.
    pub fn lines(&self) -> &[String] {
        if self.refusal.is_some() { &[] } else { &self.lines }
    }

    /// `catalogue` is one from `rebuild::catalogue`.
    pub fn verdict(&self, catalogue: &Catalogue) -> Repair {
        let refusal = self.refusal.as_ref().map(|(why, step, line)| {
            let why = catalogue.say(&format!("refusal.{why}"), &[]);
            catalogue.say("refusal.step", &[("step", step), ("line", line), ("why", &why)])
        });
        let is_given = refusal.is_none();
        Repair {
            commands: self.lines().len() as u32,
            loses_work: is_given && self.effects.loses_work(),
            effects: if is_given { self.effects.describe(catalogue) } else { Vec::new() },
            refusal,
        }
    }

    fn take(&mut self, step: &Step<'_>) -> Result<(), &'static str> {
        let changes = changes_in(step.events());
        let Action::Command { client, words } = step.action() else {
            self.has_clock_moved |= matches!(step.action(), Action::Advance(_));
            return if changes.is_empty() { Ok(()) } else { Err("clock") };
        };
        let commands = match step.events().first() {
            Some(Event::Client { reason: ClientReason::TransactionOpened, .. }) => {
                self.queued.insert((*client).clone(), vec![Words::of(&[b"MULTI"])]);
                return Ok(());
            }
            Some(Event::Client { reason: ClientReason::Queued, .. }) => {
                self.queued.entry((*client).clone()).or_default().push(words.clone().collect());
                return Ok(());
            }
            Some(Event::Client { reason: ClientReason::TransactionRun { .. }, .. }) => {
                let queued = self.queued.remove(*client).unwrap_or_default();
                [queued, vec![Words::of(&[b"EXEC"])]].concat()
            }
            _ if step.outcome().blocked => return Ok(()),
            _ => vec![words.clone().collect()],
        };
        let commands: Vec<Vec<_>> = commands.iter().map(|words| words.iter().collect()).collect();
        let readings: Vec<_> = commands.iter().filter_map(|words| Reading::of(words)).collect();

        // This comes first: a trim that removes nothing here may remove a lot there.
        if needs_unloaded(step, &readings) {
            return Err("unloaded");
        }
        if changes.is_empty() {
            return Ok(());
        }
        if commands.iter().flatten().any(|word| *word == PLACEHOLDER[1].as_bytes()) {
            return Err("placeholder");
        }
        self.note_made_ids(step.events(), &readings);
        if self.uses_made_id(step.events(), &commands) {
            return Err("made-id");
        }
        let mut tried = Vec::new();
        for words in &commands {
            tried.extend(changes_in(&self.trial.execute(client, words).events));
        }
        if tried != changes {
            return Err(if self.has_clock_moved { "clock" } else { "waiting" });
        }

        readings.iter().for_each(|reading| self.effects.add_command(reading, &self.loaded));
        self.effects.add_events(step.events(), step.server());
        self.lines.extend(commands.into_iter().map(command_line));
        Ok(())
    }

    fn note_made_ids(&mut self, events: &[Event], readings: &[Reading<'_>]) {
        let given = readings.iter().filter_map(|it| Id::from_argument(it.value(Role::NewId)?));
        let given: BTreeSet<_> = given.collect();
        for event in events {
            if let Event::Entry { key, id, reason: EntryReason::Added } = event
                && !given.contains(id)
            {
                self.made.insert((*id, key.clone()));
            }
        }
    }

    fn uses_made_id(&self, events: &[Event], commands: &[Vec<&[u8]>]) -> bool {
        let is_about_one = |event: &Event| match event {
            Event::Entry { reason: EntryReason::Added, .. } => false,
            Event::Entry { key, id, .. }
            | Event::Pending { key, id, .. }
            | Event::NoAck { key, id, .. }
            | Event::Group { key, after: Some(id), .. } => self.made.contains(&(*id, key.clone())),
            _ => false,
        };
        // An entry of the real stream can have the same ID as one that was made in another.
        let is_made = |id: Id| {
            let mut streams = self.loaded.keys().iter().filter_map(|(_, key)| key.stream());
            self.made.range((id, Bytes::default())..).next().is_some_and(|made| made.0 == id)
                && streams.all(|stream| id > stream.last_id())
        };
        let mut named = commands.iter().flatten().filter_map(|word| printed_id(word));
        !self.made.is_empty() && (events.iter().any(is_about_one) || named.any(is_made))
    }
}

/// Whether the step writes, and could do otherwise on the real server for what was not loaded.
fn needs_unloaded(step: &Step<'_>, readings: &[Reading<'_>]) -> bool {
    let lacks_entries = |key: &[u8]| {
        step.setup.gaps().iter().any(|it| it.kind == GapKind::Entries && *it.key == *key)
    };
    let reaches_further = |reading: &Reading<'_>| match reading.command.name {
        "FLUSHALL" | "FLUSHDB" => true,
        "XADD" if reading.keyword("MAXLEN").or(reading.keyword("MINID")).is_none() => false,
        "XADD" | "XTRIM" | "DEL" | "UNLINK" => reading.values(Role::Key).any(lacks_entries),
        _ => false,
    };
    let only_looks = |reading: &Reading<'_>| {
        reading.command.name.split(' ').next().is_some_and(|name| LOOKS.contains(&name))
    };
    !readings.iter().all(only_looks)
        && (step.depends_on_gap().is_some_and(|gap| gap.kind != GapKind::Payloads)
            || !step.failed() && readings.iter().any(reaches_further))
}

/// The events that change data, without the parts that go by the clock.
fn changes_in(events: &[Event]) -> Vec<Event> {
    let timeless = |event: &Event| {
        let mut event = event.clone();
        match &mut event {
            Event::Entry { id, reason: EntryReason::Added, .. } => *id = Id::MIN,
            Event::Pending { before, after, .. } => {
                before.iter_mut().chain(after).for_each(|record| record.delivered_at = 0);
            }
            Event::Key { reason: KeyReason::Expiry { before, after }, .. } => {
                (*before, *after) = (None, None);
            }
            Event::Client { .. }
            | Event::Clock { .. }
            | Event::Inspected { .. }
            | Event::Unchanged { .. }
            | Event::Rejected { .. } => return None,
            _ => {}
        }
        Some(event)
    };
    events.iter().filter_map(timeless).collect()
}

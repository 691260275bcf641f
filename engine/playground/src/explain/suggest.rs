//! The obvious next command, where there is one.

use pelscope_redis::event::{ClientReason, Fault, Why};
use pelscope_redis::{Bytes, Event, Id, commands};

use super::findings::{Finding, NAMED};
use crate::actions::{self, offer};
use crate::note::Suggestion;
use crate::phrases::name;
use crate::script::{advance_line, command_line};
use crate::step::Step;

pub fn meant_command(fault: &Fault) -> Option<&'static str> {
    let Fault::UnknownCommand { name } = fault else { return None };
    Some(commands::nearest(name)?.name)
}

pub fn next_commands(step: &Step<'_>, finding: &Finding<'_>) -> Vec<Suggestion> {
    let (key, group) = (finding.key, finding.groups.first());
    let id = finding.ids.first().copied().unwrap_or_default();
    let from_template = |label, template| {
        let script = actions::fill(template, key, group, &reader(step, finding), id);
        vec![offer(step.catalogue, label, &name(group), script)]
    };
    let offers = match finding.sentence {
        "group.created" | "why.held-unread" | "why.no-history" | "why.not-pending-unread" => {
            from_template("try.read", "XREADGROUP GROUP %g %c STREAMS %k >")
        }
        "group.created-skipping" => from_template("try.rewind", "XGROUP SETID %k %g 0"),
        "nack.silent" | "nack.silent-zero" | "nack.fail" | "nack.fatal" | "why.released-passed" => {
            from_template("try.claim", "XREADGROUP GROUP %g %c COUNT 1 CLAIM 60000 STREAMS %k >")
        }
        "lost.dangling" | "why.dangling-reread" | "why.dangling-skipped" => {
            from_template("try.clear", actions::ACK)
        }
        "why.held-pending" => from_template("try.finish", "XACKDEL %k %g ACKED IDS 1 %i"),
        "why.never-resent" => from_template("try.pending", "XPENDING %k %g - + 10"),
        "why.no-entry" => pending_instead(step, key, group, &|word| names_id(word, id)),
        "why.no-key" | "fault.no-key" => {
            nearest_instead(step, key, &mut step.server().keys().iter().map(|item| &item.0))
        }
        "why.no-group" | "fault.no-group" => {
            let groups = step.server().stream(key).into_iter().flat_map(|s| s.groups().iter());
            nearest_instead(step, group, &mut groups.map(|item| &item.0))
        }
        "why.whole-nodes" if step.is("XTRIM") && step.words().len() == 5 => {
            vec![Suggestion {
                label: step.catalogue.say("try.exact", &[]),
                ..replaced(step, 3, b"=")
            }]
        }
        "why.scan-unfinished" if step.is("XAUTOCLAIM") && step.words().len() > 5 => {
            let next = id.to_string();
            vec![offer(
                step.catalogue,
                "try.continue",
                &next,
                replaced(step, 5, next.as_bytes()).script,
            )]
        }
        "fault.syntax" => {
            let name = step.command().map_or("", |command| command.name);
            vec![offer(step.catalogue, "try.help", name, format!("help {name}"))]
        }
        _ => from_event(step, finding.event),
    };
    if offers.is_empty()
        && matches!(finding.event, Event::Rejected { reason: Fault::NoGroup { .. } })
    {
        return from_template("try.create", "XGROUP CREATE %k %g 0 MKSTREAM");
    }
    offers
}

fn from_event(step: &Step<'_>, event: &Event) -> Vec<Suggestion> {
    let wait = |ms: u64| {
        vec![offer(step.catalogue, "try.wait", &step.catalogue.duration(ms), advance_line(ms))]
    };
    match event {
        Event::Unchanged { reason: Why::NotIdle { idle, needed }, .. } => {
            wait(needed.saturating_sub(*idle))
        }
        Event::Client { reason: ClientReason::Blocked { until: Some(time) }, .. } => {
            wait(time.saturating_sub(step.server().now()))
        }
        Event::Rejected { reason: fault @ Fault::UnknownCommand { name } } => meant_command(fault)
            .map(|meant| instead(step, name, meant.as_bytes()))
            .unwrap_or_default(),
        Event::Rejected { reason: Fault::InvalidId { word: invalid } } => match step.words()[..] {
            [_, key, group, ..] => pending_instead(step, key, group, &|word| word == &**invalid),
            _ => Vec::new(),
        },
        _ => Vec::new(),
    }
}

/// Who should read next: the consumer that just read this group, or else someone new to the entry.
fn reader(step: &Step<'_>, finding: &Finding<'_>) -> Bytes {
    let group = finding.groups.first();
    match step.words()[..] {
        [_, keyword, named, consumer, ..]
            if keyword.eq_ignore_ascii_case(b"GROUP") && named == group =>
        {
            consumer.into()
        }
        _ => actions::other_consumer(step.server(), finding.key, group, finding.owners.first()),
    }
}

fn names_id(word: &[u8], id: Id) -> bool {
    let printed = id.to_string();
    word == printed.as_bytes() || Some(word) == printed.as_bytes().strip_suffix(b"-0")
}

/// The same command on each of the first pending IDs, in place of the last word that `is_wrong`.
fn pending_instead(
    step: &Step<'_>,
    key: &[u8],
    group: &[u8],
    is_wrong: &dyn Fn(&[u8]) -> bool,
) -> Vec<Suggestion> {
    let group = step.server().stream(key).and_then(|stream| stream.groups().get(group));
    let (Some(group), Some(place)) = (group, step.words().into_iter().rposition(is_wrong)) else {
        return Vec::new();
    };
    let with = |id: Id| replaced(step, place, id.to_string().as_bytes());
    group.pending().iter().take(NAMED).map(|record| with(record.0)).collect()
}

fn nearest_instead(
    step: &Step<'_>,
    typed: &[u8],
    names: &mut dyn Iterator<Item = &Bytes>,
) -> Vec<Suggestion> {
    const LOOKED_AT: usize = 200;
    const LONGEST: usize = 100;
    let is_near = |name: &&Bytes| {
        name.len().max(typed.len()) <= LONGEST
            && commands::edit_distance(name, typed) <= (typed.len() / 3).clamp(1, 3)
    };
    names.take(LOOKED_AT).find(is_near).map(|near| instead(step, typed, near)).unwrap_or_default()
}

fn instead(step: &Step<'_>, wrong: &[u8], right: &[u8]) -> Vec<Suggestion> {
    let place = step.words().into_iter().position(|word| word == wrong);
    place.map(|place| replaced(step, place, right)).into_iter().collect()
}

fn replaced(step: &Step<'_>, place: usize, right: &[u8]) -> Suggestion {
    let mut words = step.words();
    words[place] = right;
    offer(step.catalogue, "try.instead", &name(right), command_line(words))
}

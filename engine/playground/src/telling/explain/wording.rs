//! Fills a fact's sentence with its names and numbers.

use std::fmt::Display;

use pelscope_redis::{Bytes, Capability};

use super::fact::{Detail, Fact, Kind};
use super::gather::NAMED;
use crate::base::catalogue::Catalogue;
use crate::base::phrases::name;
use crate::history::Step;
use crate::telling::Ids;

pub fn sentence(step: &Step<'_>, fact: &Fact) -> String {
    let catalogue = step.catalogue;
    let mut values = vec![
        ("key", name(&fact.key)),
        ("ids", spell_ids(catalogue, &fact.ids)),
        ("count", fact.ids.len().to_string()),
        ("group", spell_names(catalogue, &fact.groups)),
        ("groups", fact.groups.len().to_string()),
        ("owner", spell_names(catalogue, &fact.owners)),
        ("who", spell_names(catalogue, &fact.actors)),
        ("actors", fact.actors.len().to_string()),
        ("before", spell_span(catalogue, fact.before)),
        ("after", spell_span(catalogue, fact.after)),
        ("refused", catalogue.say(refusal(step), &[])),
    ];
    values.extend(details(step, &fact.detail));
    if let Some(command) = step.command().filter(|_| fact.kind == Kind::BadSyntax) {
        let syntax = format!("{} {}", command.name, command.syntax(step.server().release()));
        values.push(("syntax", syntax.trim_ascii_end().into()));
    }
    let values: Vec<_> =
        values.iter().map(|(name, value)| (*name, value as &dyn Display)).collect();
    catalogue.say(fact.kind.key(), &values)
}

/// How a sentence about an error begins. Only the step's own error means that nothing changed.
fn refusal(step: &Step<'_>) -> &'static str {
    match step.failed() {
        true => "refused.step",
        false if step.is("EXEC") && step.outcome.woken.is_empty() => "refused.in-transaction",
        false => "refused.one",
    }
}

fn details(step: &Step<'_>, detail: &Detail) -> Vec<(&'static str, String)> {
    let catalogue = step.catalogue;
    match detail {
        Detail::None => Vec::new(),
        Detail::Number(number) => vec![("number", number.to_string())],
        Detail::Id(id) => vec![("id", id.to_string())],
        Detail::Duration(ms) => vec![("duration", catalogue.duration(*ms))],
        Detail::Name(bytes) => vec![("name", name(bytes))],
        Detail::Typo { typed, nearest } => {
            vec![("name", name(typed)), ("nearest", (*nearest).into())]
        }
        Detail::Groups(groups) if groups.is_empty() => {
            vec![("existing", catalogue.say("list.none", &[]))]
        }
        Detail::Groups(groups) => vec![("existing", spell_names(catalogue, groups))],
        Detail::Cursor { id, passed } => {
            vec![("id", id.to_string()), ("number", passed.to_string())]
        }
        Detail::Contents { entries, groups, pending } => vec![
            ("entries", entries.to_string()),
            ("group-count", groups.to_string()),
            ("pending", pending.to_string()),
        ],
        Detail::Idle { idle, needed } => {
            vec![("idle", catalogue.duration(*idle)), ("needed", catalogue.duration(*needed))]
        }
        Detail::TrimLimit { limit, size } => {
            vec![("limit", limit.to_string()), ("number", size.to_string())]
        }
        Detail::Lacking { name, capability } => vec![
            ("name", (*name).into()),
            ("server", step.server().release().title().into()),
            ("since", capability.since().unwrap_or_default().into()),
            ("instead", catalogue.say(substitute(name, *capability), &[])),
        ],
        Detail::Gap(kind) => vec![("unknown", catalogue.say(&format!("gap.{}", kind.name()), &[]))],
    }
}

/// The sentence on the nearest way to do it on a server that lacks it.
fn substitute(name: &str, capability: Capability) -> &'static str {
    match (capability, name) {
        (Capability::Nack, _) => "instead.nack",
        (Capability::DeletionPolicies, "XACKDEL" | "XDELEX") => "instead.delete",
        (Capability::DeletionPolicies, _) => "instead.trim",
        (Capability::ClaimRead, _) => "instead.claim",
        (Capability::ReadNewest, _) => "instead.newest",
        (Capability::Idempotence, _) => "instead.idempotence",
        _ => "instead.leave-out",
    }
}

pub fn spell_names(catalogue: &Catalogue, names: &[Bytes]) -> String {
    let mut spelt: Vec<String> = names.iter().map(|bytes| name(bytes)).collect();
    if let Some(others) = spelt.get_mut(NAMED) {
        *others = catalogue.say("list.others", &[]);
    }
    catalogue.list(&spelt)
}

/// A few IDs in full, or many by their number and bounds.
pub fn spell_ids(catalogue: &Catalogue, ids: &Ids) -> String {
    if ids.len() <= NAMED {
        return catalogue.list(&ids.iter().map(|id| id.to_string()).collect::<Vec<_>>());
    }
    catalogue.say(
        "list.range",
        &[("count", &ids.len()), ("lowest", &ids.first()), ("highest", &ids.last())],
    )
}

fn spell_span(catalogue: &Catalogue, span: Option<(u64, u64)>) -> String {
    let (least, most) = span.unwrap_or_default();
    let text = catalogue.deliveries(least);
    if least == most { text } else { text + "–" + &catalogue.deliveries(most) }
}

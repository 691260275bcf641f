//! Fills a finding's sentence with the actual names and numbers.

use pelscope_redis::Event;
use pelscope_redis::event::{ClientReason, Fault, KeyReason, Why};

use super::findings::{Finding, NAMED, Names, Span};
use super::suggest;
use crate::catalogue::Catalogue;
use crate::phrases::name;
use crate::script::Action;
use crate::step::Step;

pub fn sentence(step: &Step<'_>, finding: &Finding<'_>) -> String {
    let catalogue = step.catalogue;
    let [a, b, c] = details(step, finding);
    let (command, syntax) = step.command().map_or(("", ""), |found| (found.name, found.syntax));
    catalogue.say(
        finding.sentence,
        &[
            ("key", &name(finding.key)),
            ("count", &finding.count),
            ("ids", &ids(catalogue, finding)),
            ("group", &names(catalogue, &finding.groups)),
            ("groups", &finding.groups.0.len()),
            ("owner", &names(catalogue, &finding.owners)),
            ("who", &names(catalogue, &finding.actors)),
            ("whos", &finding.actors.0.len()),
            ("before", &span(catalogue, finding.before)),
            ("after", &span(catalogue, finding.after)),
            ("command", &command),
            ("syntax", &syntax),
            ("a", &a),
            ("b", &b),
            ("c", &c),
        ],
    )
}

/// The values that only this kind of event has.
fn details(step: &Step<'_>, finding: &Finding<'_>) -> [String; 3] {
    let catalogue = step.catalogue;
    let one = |a: String| [a, String::new(), String::new()];
    let two = |a: String, b: String| [a, b, String::new()];
    let from_now = |time: u64| catalogue.duration(time.saturating_sub(step.server().now()));
    match finding.event {
        Event::Entry { key, .. } => one(groups_of(step, key)),
        Event::Group { after, count, .. } => {
            two(count.to_string(), after.unwrap_or_default().to_string())
        }
        Event::Inspected { count, .. } => one(count.to_string()),
        Event::Clock { .. } => match step.action {
            Action::Advance(ms) => one(catalogue.duration(ms)),
            _ => Default::default(),
        },
        Event::Key { reason, .. } => match reason {
            KeyReason::Removed { entries, groups, pending, .. } => {
                [entries, groups, pending].map(u64::to_string)
            }
            KeyReason::Renamed { to } => one(name(to)),
            KeyReason::Expiry { after: Some(time), .. } => one(from_now(*time)),
            KeyReason::LastId { after, .. } => one(after.to_string()),
            _ => Default::default(),
        },
        Event::Client { reason, .. } => match reason {
            ClientReason::Blocked { until: Some(time) } => one(from_now(*time)),
            ClientReason::TransactionRun { commands }
            | ClientReason::TransactionDiscarded { commands } => one(commands.to_string()),
            ClientReason::Protocol { version } => one(u64::from(*version).to_string()),
            _ => Default::default(),
        },
        Event::Unchanged { key, reason, .. } => match reason {
            Why::NoGroup => one(groups_of(step, key)),
            Why::NoConsumer { consumer }
            | Why::ConsumerExists { consumer }
            | Why::NoHistory { consumer } => one(name(consumer)),
            Why::NotIdle { idle, needed } => {
                two(catalogue.duration(*idle), catalogue.duration(*needed))
            }
            Why::NothingNew { pending: count }
            | Why::ReleasedPassedOver { count }
            | Why::BacklogSkipped { count }
            | Why::WholeNodesOnly { size: count } => one(count.to_string()),
            Why::TrimLimit { limit, size } => two(limit.to_string(), size.to_string()),
            _ => Default::default(),
        },
        Event::Rejected { reason } => match reason {
            Fault::UnknownCommand { name: typed } => {
                two(name(typed), suggest::meant_command(reason).unwrap_or_default().into())
            }
            Fault::InvalidId { word } | Fault::MisplacedId { word } => one(name(word)),
            Fault::IdTooSmall { last, .. } => one(last.to_string()),
            Fault::NoGroup { key, .. } => one(groups_of(step, key)),
            _ => Default::default(),
        },
        Event::Pending { .. } | Event::NoAck { .. } | Event::Consumer { .. } => Default::default(),
    }
}

fn groups_of(step: &Step<'_>, key: &[u8]) -> String {
    let groups = step.server().stream(key).into_iter().flat_map(|stream| stream.groups().iter());
    let groups = Names(groups.take(NAMED + 1).map(|group| &group.0).collect());
    if groups.0.is_empty() {
        step.catalogue.say("list.none", &[])
    } else {
        names(step.catalogue, &groups)
    }
}

fn names(catalogue: &Catalogue, names: &Names<'_>) -> String {
    let mut spelt: Vec<String> = names.0.iter().map(|bytes| name(bytes)).collect();
    if let Some(others) = spelt.get_mut(NAMED) {
        *others = catalogue.say("list.others", &[]);
    }
    catalogue.list(&spelt)
}

fn ids(catalogue: &Catalogue, finding: &Finding<'_>) -> String {
    let spelt: Vec<String> = finding.ids.iter().map(ToString::to_string).collect();
    if finding.count <= NAMED {
        return catalogue.list(&spelt);
    }
    catalogue
        .say("list.range", &[("count", &finding.count), ("a", &spelt[0]), ("b", &finding.last_id)])
}

fn span(catalogue: &Catalogue, span: Span) -> String {
    let (least, most) = span.0.unwrap_or_default();
    let text = catalogue.deliveries(least);
    if least == most { text } else { text + "–" + &catalogue.deliveries(most) }
}

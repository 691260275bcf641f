//! Runs each offered action on a fork, and checks that it does what its label says.

use pelscope::Playground;
use pelscope::explain::{Detail, Fact, Kind};
use pelscope::note::Suggestion;
use pelscope_conformance::{Script, Wire, Word, first_client};
use pelscope_redis::commands::Role;
use pelscope_redis::event::MAX_DELIVERIES;
use pelscope_redis::{Bytes, Id};

use crate::state::{Ending, State, ids_in, values};
use crate::{Taken, Verdict, require};

/// What came of an offer.
struct Trial {
    fork: Playground,
    state: State,
    words: Vec<Word>,
    reply: Option<Wire>,
    has_error: bool,
}

impl Trial {
    fn of(taken: &Taken, offer: &Suggestion, client: &[u8]) -> Self {
        let mut fork = taken.playground.fork();
        // A waiting reader could take the entry before the check sees what the offer did to it.
        for (name, other) in taken.playground.server().clients().iter() {
            if other.waiting().is_some() && offer.id != "wait" {
                fork.disconnect(name).unwrap();
            }
        }
        let first = fork.position();
        fork.run_script(&offer.script, &client.into()).unwrap();
        let has_error = (first..fork.position()).any(|index| fork.step(index).unwrap().failed());
        let wire = fork.last_step().unwrap().resp();
        let words = Script::parse(&offer.script).commands().last().unwrap_or_default().to_vec();
        let state = taken.state().then(&words, fork.server());
        Self {
            reply: (!wire.is_empty()).then(|| Wire::parse(&wire)),
            fork,
            state,
            words,
            has_error,
        }
    }

    fn replied(&self, id: Id) -> bool {
        self.reply.as_ref().is_some_and(|reply| ids_in(reply).contains(&id))
    }
}

pub fn check_suggestions(taken: &Taken) -> Verdict {
    let step = taken.playground.last_step().unwrap();
    let client = taken.input.client().cloned().unwrap_or_else(first_client);
    for fact in step.facts() {
        for offer in step.suggestions(&fact) {
            let trial = Trial::of(taken, &offer, &client);
            let holds = does_as_labelled(taken, &fact, &offer, &trial) == Some(true);
            require(holds, format!("{} after {}", offer.id, fact.kind.key()), || {
                format!("{offer:?}")
            })?;
        }
    }
    Ok(())
}

fn does_as_labelled(taken: &Taken, fact: &Fact, offer: &Suggestion, trial: &Trial) -> Option<bool> {
    let (key, id) = (&*fact.key, fact.ids.first());
    let name: &[u8] = fact.groups.first().map_or(&[], |name| name);
    let (was, group) = (taken.state().group(key, name), trial.state.group(key, name));
    let record = trial.state.record(key, name, id);
    let is_acknowledged = || Some(*group?.endings.get(&id)? == Ending::Acknowledged);
    let is_mended = || {
        let facts = trial.fork.last_step().unwrap().facts();
        !facts.iter().any(|it| {
            (it.kind, &it.key, &it.groups, &it.ids, &it.detail)
                == (fact.kind, &fact.key, &fact.groups, &fact.ids, &fact.detail)
        })
    };
    let holds = match (&offer.id[..], &fact.detail) {
        // The command may have a second mistake, but no longer has this one.
        ("instead", _) => {
            let wrong = &taken.changes[0].words;
            let repeats = (1..wrong.len()).any(|at| wrong[..at].contains(&wrong[at]));
            return Some(trial.words != *wrong && (is_mended() || repeats));
        }
        ("wait", Detail::Idle { needed, .. }) => {
            trial.state.now - taken.state().record(key, name, id)?.delivered_at == *needed
        }
        ("wait", _) => {
            let outcome = trial.fork.outcome()?;
            outcome.woken.iter().any(|woken| woken.client == fact.actors[0])
        }
        ("read", _) => group?.cursor > was?.cursor && trial.replied(group?.cursor),
        ("rewind", _) => group?.cursor == Id::MIN,
        ("claim", _) => {
            trial.replied(id) && record?.owner.is_some() && offer.label.contains(&id.to_string())
        }
        ("claim-read", _) => {
            was?.pending.iter().any(|(id, record)| record.owner.is_none() && trial.replied(*id))
        }
        ("clear", _) => is_acknowledged()? && !taken.state().stores(key, id),
        ("finish", _) => is_acknowledged()?,
        ("pending", _) => trial.replied(*was?.pending.keys().next()?),
        ("continue", _) => values(&trial.words, Role::Start) == [id.to_string().into_bytes()],
        ("exact", _) => {
            trial.fork.last_step()?.facts().iter().all(|fact| fact.kind != Kind::WholeNodesOnly)
        }
        ("create", _) => was.is_none() && group.is_some(),
        ("help", _) => !trial.fork.last_step()?.text().is_empty(),
        // What each substitute leaves behind is checked in live/substitutes.rs.
        ("substitute", _) => {
            return Some(
                !trial.fork.last_step()?.facts().iter().any(|it| it.detail == fact.detail),
            );
        }
        (other, _) => unreachable!("no check for {other}"),
    };
    Some(holds && !trial.has_error)
}

/// The buttons of one pending entry, now and then.
pub fn check_actions(taken: &Taken) -> Verdict {
    let (state, position) = (taken.state(), taken.playground.position());
    let groups =
        state.streams.iter().flat_map(|(key, it)| it.groups.iter().map(move |group| (key, group)));
    let records: Vec<_> = groups
        .flat_map(|(key, (name, group))| group.pending.iter().map(move |it| (key, name, it)))
        .collect();
    if position % 16 != 0 || records.is_empty() {
        return Ok(());
    }
    let (key, name, (&id, was)) = records[position / 16 % records.len()];
    for offer in taken.playground.actions(key, name, id).concat() {
        let trial = Trial::of(taken, &offer, b"someone");
        let (record, is_stored) = (trial.state.record(key, name, id), trial.state.stores(key, id));
        let released =
            record.filter(|record| record.owner.is_none()).map(|record| record.deliveries);
        let groups = || trial.state.streams[key].groups.values();
        let holds = match &offer.id[..] {
            "XACK" => record.is_none() && is_stored == state.stores(key, id),
            "XNACK SILENT" => released == Some(was.deliveries.saturating_sub(1)),
            "XNACK FAIL" => released == Some(was.deliveries),
            "XNACK FATAL" => released == Some(MAX_DELIVERIES),
            "XCLAIM" if offer.label.starts_with("Drop") => record.is_none() && !is_stored,
            "XCLAIM" => record.and_then(|record| record.owner.as_ref()).is_some_and(|owner| {
                let is_named = owner.is_empty()
                    || offer.label.contains(Bytes::from(&owner[..]).label().trim());
                Some(owner) != was.owner.as_ref()
                    && (is_named || !owner.is_ascii() || owner.contains(&0))
            }),
            "XDEL" => !is_stored,
            "XACKDEL KEEPREF" => record.is_none() && !is_stored,
            "XACKDEL DELREF" => {
                !is_stored && groups().all(|group| !group.pending.contains_key(&id))
            }
            "XACKDEL ACKED" => {
                let is_needed =
                    groups().any(|group| group.pending.contains_key(&id) || group.cursor < id);
                record.is_none() && is_stored == (is_needed && state.stores(key, id))
            }
            other => unreachable!("no check for {other}"),
        };
        require(holds && !trial.has_error, &offer.id, || format!("{offer:?}"))?;
    }
    Ok(())
}

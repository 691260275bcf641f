//! Everything that the playground says about a step is true: its sentences, the actions that it
//! offers, and the diagram's data. `EPISODES` sets how many generated scripts are tried.

mod diagram;
mod facts;
mod lessons;
mod notes;
mod offers;
mod state;
mod watcher;

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use pelscope::explain::Kind;
use pelscope::{Playground, Start};
use pelscope_conformance::generate::episode_on;
use pelscope_conformance::shrink::shrink;
use pelscope_conformance::{Input, Script};
use pelscope_redis::{Release, Server};
use state::State;
use watcher::{Change, Watcher};

/// A step that has just been taken.
struct Taken<'a> {
    input: &'a Input,
    before: &'a Server,
    playground: &'a Playground,
    changes: &'a [Change],
}

impl Taken<'_> {
    fn state_before(&self) -> &State {
        &self.changes[0].before
    }

    fn state(&self) -> &State {
        &self.changes[self.changes.len() - 1].after
    }
}

/// Something untrue: its kind, which stays the same while a script is shrunk, and the particulars.
type Verdict = Result<(), (String, String)>;

fn require(holds: bool, kind: impl ToString, particulars: impl FnOnce() -> String) -> Verdict {
    if holds { Ok(()) } else { Err((kind.to_string(), particulars())) }
}

/// The first step at which `check` finds something untrue, counted from 1, and what it finds.
fn first_fault(
    script: &Script,
    check: &dyn Fn(&Taken) -> Verdict,
) -> Option<(usize, (String, String))> {
    let mut playground =
        Playground::starting(Start { release: script.release, now: script.start }).unwrap();
    let mut watcher = Watcher::default();
    for (count, input) in (1..).zip(&script.inputs) {
        let before = playground.server().clone();
        match input {
            Input::Command { client, words } => {
                playground.command(&client[..].into(), &words.iter().collect())
            }
            Input::Advance(ms) => playground.advance(*ms),
            Input::Disconnect(client) => playground.disconnect(&client[..].into()),
        }
        .unwrap();
        let changes =
            watcher.watch(input, &before, playground.outcome().unwrap(), playground.server());
        if let Err(fault) =
            check(&Taken { input, before: &before, playground: &playground, changes: &changes })
        {
            return Some((count, fault));
        }
    }
    None
}

/// Fails with a short script for each kind of fault. Every fourth script runs on an older server.
fn for_each_step(usual: u64, check: impl Fn(&Taken) -> Verdict) {
    let episodes = std::env::var("EPISODES").map_or(usual, |count| count.parse().unwrap());
    let mut faults = BTreeMap::new();
    for seed in 0..episodes {
        let other = Release::ALL[seed as usize / 4 % Release::ALL.len()];
        let release = if seed % 4 == 3 { other } else { Release::default() };
        let mut script = episode_on(release, seed);
        let Some((count, (kind, _))) = first_fault(&script, &check) else { continue };
        script.inputs.truncate(count);
        faults.entry(kind.clone()).or_insert_with(|| {
            let fault =
                |script: &Script| first_fault(script, &check).filter(|(_, fault)| fault.0 == kind);
            let short = shrink(script, |script| fault(script).map(|(count, _)| count));
            let (_, (_, particulars)) = fault(&short).unwrap();
            format!("{kind}: {particulars}\n{short}")
        });
    }
    assert!(faults.is_empty(), "\n{}", faults.into_values().collect::<Vec<_>>().join("\n"));
}

#[test]
fn every_fact_holds_and_no_loss_goes_unsaid() {
    let seen = RefCell::new(BTreeSet::new());
    for_each_step(40, |taken| {
        let facts = taken.playground.last_step().unwrap().facts();
        seen.borrow_mut().extend(facts.iter().map(|fact| fact.kind));
        facts.iter().try_for_each(|fact| facts::check(taken, fact))?;
        notes::check(taken, &facts)
    });
    let seen = seen.into_inner();
    let unseen: Vec<_> = Kind::ALL.iter().filter(|kind| !seen.contains(kind)).collect();
    assert!(unseen.len() * 10 < Kind::ALL.len(), "too many facts were never stated: {unseen:?}");
}

#[test]
fn every_offer_does_what_its_label_says() {
    for_each_step(12, |taken| offers::check_suggestions(taken).and(offers::check_actions(taken)));
}

#[test]
fn the_diagram_agrees_with_the_rows_and_the_commands() {
    for_each_step(12, diagram::check);
}

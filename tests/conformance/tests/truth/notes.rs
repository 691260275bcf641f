//! The notes as a whole: they say that nothing changed only if nothing did, and leave no loss out.

use pelscope::catalogue::{CHINESE, Catalogue};
use pelscope::explain::{Fact, Kind};
use pelscope_conformance::is;

use crate::facts::CUT_SHORT;
use crate::state::Ending;
use crate::{Taken, Verdict, require};

pub fn check(taken: &Taken, facts: &[Fact]) -> Verdict {
    let notes = taken.playground.last_step().unwrap().notes();
    let text = notes.iter().map(|note| &note.text[..]).collect::<Vec<_>>().join(" ");
    let says_unchanged = text.to_lowercase().contains("nothing change");
    let is_unchanged = taken.state().streams == taken.state_before().streams;
    require(is_unchanged || !says_unchanged, "nothing changed", || text.clone())?;

    // A name or a list that is missing leaves a gap in its sentence.
    let has_gap = ["  ", " .", " ,", "()"].iter().any(|gap| text.contains(gap));
    require(!has_gap || text.contains('"') || text.contains("..."), "gap", || text.clone())?;

    if taken.playground.position().is_multiple_of(5) {
        let mut chinese = taken.playground.fork();
        chinese.set_catalogue(Catalogue::new(CHINESE));
        let translated = chinese.last_step().unwrap().notes();
        let is_whole =
            translated.len() == notes.len() && translated.iter().all(|it| !it.text.is_ascii());
        require(is_whole, "Chinese", || format!("{translated:?}"))?;
    }

    // In a step of several commands, a later one can make up for a loss.
    let [change] = taken.changes else { return Ok(()) };
    for (key, stream) in change.after.streams.iter().filter(|_| !is(&change.words, 0, "RENAME")) {
        for (name, group) in &stream.groups {
            let Some(was) = change.before.group(key, name) else { continue };
            let endings =
                group.endings.iter().filter(|(id, ending)| was.endings.get(id) != Some(ending));
            let ended = endings.filter_map(|(id, ending)| match ending {
                Ending::Missed => Some((id, &[Kind::RemovedUnread][..])),
                Ending::Dropped => Some((
                    id,
                    &[Kind::DroppedByDelref, Kind::DroppedWithConsumer, Kind::DroppedByClaim],
                )),
                _ => None,
            });
            let dangles = |id: &&_| change.before.stores(key, **id) && !stream.entries.contains(id);
            let dangling =
                group.pending.keys().filter(dangles).map(|id| (id, &[Kind::LeftDangling][..]));
            for (id, kinds) in ended.chain(dangling) {
                let states = |fact: &Fact| {
                    let has_group = fact.groups.len() == CUT_SHORT
                        || fact.groups.iter().any(|it| **it == **name);
                    kinds.contains(&fact.kind) && has_group && fact.ids.contains(*id)
                };
                let is_said = facts.iter().any(states) && notes.iter().any(|note| note.loss);
                require(is_said, format!("unsaid {:?}", kinds[0]), || format!("{id}: {text}"))?;
            }
        }
    }
    Ok(())
}

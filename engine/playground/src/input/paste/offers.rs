//! What to offer when a paste goes wrong: the state that it assumes, or a fresh start. Each offer is
//! tried first, and is made only if the paste then goes better.

use pelscope_redis::Bytes;

use super::assumed::AssumedState;
use super::{Ran, read, run};
use crate::history::Playground;
use crate::history::script::read_number;

/// A longer text is a program's output, and trying it again would take too long.
const MOST_BYTES: usize = 100_000;

/// Obeys a first line of `:seek POSITION` or `:reset`, with which an offer takes back the run that
/// went wrong. It says whether there was one, and returns the rest.
pub fn rewind<'a>(playground: &mut Playground, text: &'a str) -> (bool, &'a str) {
    let (first, rest) = text.split_once('\n').filter(|_| text.starts_with(':')).unwrap_or_default();
    match first.strip_prefix(":seek ").and_then(|position| read_number(position.as_bytes())) {
        Some(position) => playground.seek(position.try_into().unwrap_or(usize::MAX)),
        None if first == ":reset" => playground.reset(),
        None => return (false, text),
    }
    (true, rest)
}

/// The type of [`add`].
pub type Add = fn(&dyn Fn() -> Option<Playground>, &str, &Bytes, &mut Ran);

/// Adds the offers to what `ran` tells. `before` gives the state from before the paste.
pub fn add(before: &dyn Fn() -> Option<Playground>, text: &str, client: &Bytes, ran: &mut Ran) {
    let Some(before) = Some(text).filter(|text| text.len() <= MOST_BYTES).and_then(|_| before())
    else {
        return;
    };
    let catalogue = before.catalogue();
    let text = &if text.contains('\n') { text.into() } else { text.replace('\r', "\n") };
    let Ok((statements, _)) = read(text, catalogue) else { return };
    // A mistyped command is not mended by another state, and the trial shows that.
    let trial = |mut playground: Playground| {
        let script =
            AssumedState::of(&statements, playground.world()).script(playground.server()) + text;
        Some((run(&mut playground, &script, client).ok()?.problems, script))
    };
    let mut fewest = ran.problems;
    ran.notices.line = statements.first().map_or(1, |first| first.line);
    if let Some((problems, script)) = trial(before.fork()).filter(|tried| tried.0 < fewest) {
        let script = format!(":seek {}\n{script}", before.position());
        ran.notices.offer(
            "paste.assumes",
            "",
            ("assume", catalogue.say("paste.build", &[])),
            script,
        );
        fewest = problems;
    }
    if fewest > 0 && !before.server().keys().is_empty() {
        let mut fresh = before.fork();
        fresh.reset();
        if let Some((_, script)) = trial(fresh).filter(|tried| tried.0 < fewest) {
            let action = ("fresh", catalogue.say("paste.fresh", &[]));
            ran.notices.offer("paste.collides", "", action, format!(":reset\n{script}"));
        }
    }
}

//! The same command in each of its modes, for comparing them.

use pelscope_redis::commands::{Meaning, Modes, Reading};
use pelscope_redis::{Release, cli};

use crate::base::catalogue::Catalogue;
use crate::base::note::Suggestion;
use crate::history::Playground;
use crate::history::script::command_line;

/// A command in each mode that `release` has. It is empty if there are not two.
pub fn variants(words: &[&[u8]], release: Release, catalogue: &Catalogue) -> Vec<Suggestion> {
    let reading = Reading::of(words).filter(|it| it.fits() && release.meets(it.command.needs));
    let Some((reading, (choice, place))) = reading.and_then(|it| it.modes.map(|modes| (it, modes)))
    else {
        return Vec::new();
    };
    let trims = reading.keyword("MAXLEN").or(reading.keyword("MINID")).is_some();
    let is_available = choice.keywords.iter().all(|keyword| release.meets(keyword.needs));
    if !is_available || choice.modes == Modes::WhenTrimming && !trims {
        return Vec::new();
    }

    let is_given = matches!(reading.meanings.get(place), Some(Meaning::Keyword(_, given)) if std::ptr::eq(*given, choice));
    let (before, after) = (&words[..place], &words[place + usize::from(is_given)..]);
    let variant = |mode: Option<&str>, label| Suggestion {
        id: [reading.command.name].into_iter().chain(mode).collect::<Vec<_>>().join(" "),
        label,
        script: command_line(
            before.iter().copied().chain(mode.map(str::as_bytes)).chain(after.iter().copied()),
        ),
    };
    let without = match choice.keywords {
        [only] => Some(variant(None, catalogue.say("act.without", &[("subject", &only.name)]))),
        _ => None,
    };
    let with =
        choice.keywords.iter().map(|keyword| variant(Some(keyword.name), keyword.name.into()));
    without.into_iter().chain(with).collect()
}

impl Playground {
    /// A command in each of its modes on this server. It is empty if it has none.
    pub fn variants(&self, line: &str) -> Vec<Suggestion> {
        let words = cli::split(line.as_bytes()).unwrap_or_default();
        variants(&words.iter().collect::<Vec<_>>(), self.server().release(), self.catalogue())
    }
}

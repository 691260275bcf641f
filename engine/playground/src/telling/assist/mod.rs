//! Syntax hints, completion and help, all from the command specification.

mod help;
mod live;

pub use help::{about, help};
use pelscope_redis::commands::{self, Choice, Part, Reading, Remaining, Role, Value};
use pelscope_redis::{Server, cli};
use serde::Serialize;

const MOST_CANDIDATES: usize = 50;
/// Nobody types a longer line by hand.
const LONGEST_LINE: usize = 10_000;
/// What the playground answers itself, each with the hint for its argument.
const DIRECTIVES: [(&str, &str); 4] = [
    ("help", "[command]"),
    (":advance", "<1s|60s|1h>"),
    (":client", "client"),
    (":disconnect", "client"),
];
const STREAM_KEY: &Value = &Value { name: "key", role: Role::Key, symbols: &[] };

/// What to offer for a line that is being typed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Assistance {
    /// The syntax still to come, to show after the line.
    pub hint: String,
    /// The line up to the word being typed. A candidate is completed by appending it to this.
    pub stem: String,
    /// The words that could come next, as far as this server has them.
    pub candidates: Vec<String>,
}

/// The hint and the completions for a line, up to the caret.
///
/// ```
/// use pelscope::{assist::assist, redis::Server};
///
/// let offered = assist(&Server::new(0), "XNACK orders billing F");
/// assert_eq!(offered.candidates, ["FAIL", "FATAL"]);
/// ```
pub fn assist(server: &Server, line: &str) -> Assistance {
    let (stem, partial) = line.split_at(line.rfind(' ').map_or(0, |space| space + 1));
    let words = cli::split(stem.as_bytes()).ok().filter(|_| line.len() <= LONGEST_LINE);
    let Some(words) = words else { return Assistance::default() };
    let mut words: Vec<&[u8]> = words.iter().collect();

    let mut completion = Completion { server, partial, found: Vec::new() };
    completion.after(&words);
    completion.found.truncate(MOST_CANDIDATES);
    if !partial.is_empty() {
        words.push(partial.as_bytes());
    }
    Assistance { hint: hint(server, &words), stem: stem.into(), candidates: completion.found }
}

/// The reading of words that fit so far, if this server has their command.
fn reading_so_far<'a>(server: &Server, words: &'a [&'a [u8]]) -> Option<Reading<'a>> {
    Reading::of(words).filter(|reading| {
        reading.meanings.len() == words.len() && server.release().meets(reading.command.needs)
    })
}

fn directive(words: &[&[u8]]) -> Option<(&'static str, &'static str)> {
    let [name] = words else { return None };
    DIRECTIVES.into_iter().find(|(known, _)| name.eq_ignore_ascii_case(known.as_bytes()))
}

fn hint(server: &Server, words: &[&[u8]]) -> String {
    if let Some((_, hint)) = directive(words) {
        return hint.into();
    }
    let remaining =
        reading_so_far(server, words).map(|reading| reading.remaining).unwrap_or_default();
    let pieces = remaining.iter().map(|piece| piece.syntax(server.release()));
    pieces.filter(|piece| !piece.is_empty()).collect::<Vec<_>>().join(" ")
}

/// The candidates for the word that begins with `partial`.
struct Completion<'a> {
    server: &'a Server,
    partial: &'a str,
    found: Vec<String>,
}

impl Completion<'_> {
    fn offer(&mut self, candidate: &str) {
        let start = candidate.get(..self.partial.len());
        let fits = start.is_some_and(|start| start.eq_ignore_ascii_case(self.partial));
        if fits && !self.found.iter().any(|known| known == candidate) {
            self.found.push(candidate.into());
        }
    }

    fn offer_commands(&mut self) {
        commands::available(self.server.release()).for_each(|command| self.offer(command.name));
    }

    fn after(&mut self, words: &[&[u8]]) {
        match directive(words) {
            _ if words.is_empty() => {
                self.offer_commands();
                DIRECTIVES.iter().for_each(|(name, _)| self.offer(name));
            }
            Some(("help", _)) => self.offer_commands(),
            Some((":advance", _)) => ["1s", "60s", "1h"].iter().for_each(|time| self.offer(time)),
            Some(_) => self.offer_names(self.server.clients()),
            None => {
                reading_so_far(self.server, words).iter().for_each(|reading| self.next_in(reading))
            }
        }
    }

    /// Offers each piece that could come next, up to the first that must.
    fn next_in(&mut self, reading: &Reading<'_>) {
        for piece in &reading.remaining {
            let is_required = match piece {
                Remaining::Part(part) => self.offer_start_of(part, reading),
                Remaining::Choice(choice) => self.offer_choice(choice),
                Remaining::Value(value) => self.offer_value(value, reading),
                Remaining::More(values) => !self.offer_value(&values[0], reading),
            };
            if is_required {
                return;
            }
        }
    }

    /// This and the next two say whether what they offered must come.
    fn offer_start_of(&mut self, part: &Part, reading: &Reading<'_>) -> bool {
        match part {
            Part::Value(value) => self.offer_value(value, reading),
            Part::Repeat(values) => self.offer_value(&values[0], reading),
            Part::Streams(_) => self.offer_value(STREAM_KEY, reading),
            Part::Options(choices) => choices.iter().any(|choice| self.offer_choice(choice)),
            Part::Optional(parts) => {
                parts.iter().find(|part| self.offer_start_of(part, reading));
                false
            }
            Part::Subcommand => {
                let release = self.server.release();
                let subcommands =
                    reading.command.subcommands().filter(|(_, it)| release.meets(it.needs));
                subcommands.for_each(|(name, _)| self.offer(name));
                true
            }
        }
    }

    fn offer_choice(&mut self, choice: &Choice) -> bool {
        let release = self.server.release();
        let keywords = choice.keywords.iter().filter(|keyword| release.meets(keyword.needs));
        keywords.for_each(|keyword| self.offer(keyword.name));
        choice.required
    }

    fn offer_value(&mut self, value: &Value, reading: &Reading<'_>) -> bool {
        value.symbols_in(self.server.release()).for_each(|symbol| self.offer(symbol));
        self.offer_live(value.role, reading.values(Role::Key).last(), reading.value(Role::Group));
        true
    }
}

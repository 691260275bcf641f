//! Syntax hints, completion and help, all from the one command table.

mod help;
mod live;
mod syntax;

pub use help::{about, help};
use live::Named;
use pelscope_redis::commands::{self, COMMANDS};
use pelscope_redis::{Server, Words, cli};
use serde::Serialize;
use syntax::Syntax;

const MOST_CANDIDATES: usize = 50;
/// Nobody types a longer line by hand.
const LONGEST_LINE: usize = 10_000;
const DIRECTIVES: [(&str, &str); 4] = [
    ("help", "[command]"),
    (":advance", "<1s|60s|1h>"),
    (":client", "client"),
    (":disconnect", "client"),
];

/// What to offer for a line that is being typed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Assistance {
    /// The syntax still to come, to show after the line.
    pub hint: String,
    /// The line up to the word being typed. A candidate is completed by appending it to this.
    pub stem: String,
    pub candidates: Vec<String>,
}

/// ```
/// use pelscope::{assist::assist, redis::Server};
///
/// let offered = assist(&Server::new(0), "XNACK orders billing F");
/// assert_eq!(offered.candidates, ["FAIL", "FATAL"]);
/// ```
pub fn assist(server: &Server, line: &str) -> Assistance {
    let start = line.rfind(' ').map_or(0, |space| space + 1);
    let (stem, partial) = line.split_at(start);
    let words = cli::split(stem.as_bytes()).ok().filter(|_| line.len() <= LONGEST_LINE);
    let Some(mut words) = words else { return Assistance::default() };
    let mut candidates = candidates(server, &words, partial);
    candidates.truncate(MOST_CANDIDATES);
    if !partial.is_empty() {
        words.push(partial.as_bytes());
    }
    let hint = follow(&words).map(|(syntax, at, _)| syntax.rest(at)).unwrap_or_default();
    Assistance { hint, stem: stem.into(), candidates }
}

/// The syntax of the command in `words`, how far they get through it, and what they name.
fn follow(words: &Words) -> Option<(Syntax, usize, Named<'_>)> {
    let name = words.iter().next()?;
    let directive =
        DIRECTIVES.iter().find(|(known, _)| name.eq_ignore_ascii_case(known.as_bytes()));
    let command =
        || commands::resolve(words.iter()).map(|command| (command.syntax, command.name_words()));
    let (text, name_words) = directive.map(|directive| (directive.1, 1)).or_else(command)?;
    let (syntax, mut at, mut named) = (Syntax::new(text), 0, Named::default());
    for word in words.iter().skip(name_words) {
        let token = syntax.accept(at, word)?;
        named.note(syntax.token(token), word);
        at = token + 1;
    }
    Some((syntax, at, named))
}

fn command_names() -> impl Iterator<Item = &'static str> {
    COMMANDS.iter().filter(|command| command.name_words() == 1).map(|command| command.name)
}

fn candidates(server: &Server, words: &Words, partial: &str) -> Vec<String> {
    let mut found = Vec::new();
    let mut offer = |candidate: &str| {
        let fits =
            candidate.get(..partial.len()).is_some_and(|start| start.eq_ignore_ascii_case(partial));
        if fits && !found.iter().any(|known| known == candidate) {
            found.push(String::from(candidate));
        }
    };
    if words.is_empty() {
        command_names().chain(DIRECTIVES.map(|directive| directive.0)).for_each(&mut offer);
    } else if let Some((syntax, at, named)) = follow(words) {
        for token in syntax.expected(at).into_iter().map(|token| syntax.token(token)) {
            match token {
                "command" => command_names().for_each(&mut offer),
                "subcommand" => {
                    let container = commands::resolve(words.iter());
                    container
                        .iter()
                        .flat_map(|command| command.subcommands())
                        .for_each(|found| offer(found.0));
                }
                _ if syntax::is_placeholder(token) => {
                    named.offer_live(server, token, partial, &mut offer)
                }
                _ => offer(token),
            }
        }
    }
    found
}

//! The same command in each of its modes, for comparing them.

use super::acknowledge::MODES;
use super::trim::TrimOptions;
use super::{POLICIES, check};
use crate::Words;
use crate::args::{self, Args};

/// Each mode's keyword (empty for "without") with the command in that mode. It is empty if the
/// command has no modes.
pub fn modes(words: &[&[u8]]) -> Vec<(&'static str, Words)> {
    let policies = POLICIES.map(|policy| policy.0);
    let (keywords, options): (&[&str], _) = match check(words).map_or("", |command| command.name) {
        "XNACK" => (&MODES.map(|mode| mode.0), 3..4),
        "XACKDEL" => (&policies, 3..words.len()),
        "XDELEX" => (&policies, 2..words.len()),
        "XTRIM" => (&policies, 2..words.len()),
        "XADD" => (&policies, 2..trim_options_end(words)),
        "XCLAIM" | "XAUTOCLAIM" => (&["", "JUSTID"], 6..words.len()),
        "XREADGROUP" if args::is(words[1], "GROUP") => (
            &["", "NOACK"],
            4..words.iter().skip(4).take_while(|word| !args::is(word, "STREAMS")).count() + 4,
        ),
        _ => return Vec::new(),
    };
    if options.end < options.start {
        return Vec::new();
    }
    let is_mode =
        |word: &[u8]| keywords.iter().any(|keyword| !keyword.is_empty() && args::is(word, keyword));
    let given = options.clone().find(|&index| is_mode(words[index]));
    let leads = words[options.start..].first().is_some_and(|word| args::is(word, "IDS"));
    let place = given.unwrap_or(if leads { options.start } else { options.end });
    if given.is_none() && args::is(words[0], "XNACK") {
        return Vec::new();
    }
    let rewritten = |&keyword: &&'static str| {
        let mode = [keyword.as_bytes()].into_iter().filter(|mode| !mode.is_empty());
        let after = &words[place + usize::from(given.is_some())..];
        (keyword, words[..place].iter().copied().chain(mode).chain(after.iter().copied()).collect())
    };
    keywords.iter().map(rewritten).collect()
}

/// Where XADD's leading trim options end, or 0 if it does not trim.
fn trim_options_end(words: &[&[u8]]) -> usize {
    let (mut args, mut options) = (Args(&words[2..]), TrimOptions::default());
    while args.flag("NOMKSTREAM") || options.take(&mut args).unwrap_or(false) {}
    if options.trims() { words.len() - args.0.len() } else { 0 }
}

//! Looks for differences in generated scripts.

use std::collections::BTreeSet;

use pelscope_redis::Release;

use super::{Difference, Redis};
use crate::generate::episode_on;
use crate::shrink::shrink;
use crate::{Input, Script};

pub struct Search {
    pub release: Release,
    /// Episode `n` of the search is generated from `seed + n`.
    pub seed: u64,
    pub commands: u64,
    /// The search ends early once it has reported this many differences.
    pub most_differences: usize,
}

/// Reports each distinct difference as a short script, ready to be saved as a transcript, and
/// returns the number of commands compared.
pub fn search(plan: &Search, mut report: impl FnMut(String)) -> u64 {
    let mut redis = Redis::of(plan.release);
    let (mut compared, mut reported) = (0, BTreeSet::new());
    let mut seed = plan.seed;
    while compared < plan.commands && reported.len() < plan.most_differences {
        let mut script = episode_on(plan.release, seed);
        let difference = redis.compare(&script);
        if let Some(difference) = &difference {
            script.inputs.truncate(difference.inputs_needed());
        }
        compared += script.commands().count() as u64;
        if let Some(mut difference) = difference {
            let short = shrink(script, |candidate| {
                difference = redis.compare(candidate)?;
                Some(difference.inputs_needed())
            });
            if reported.insert(signature(&short, &difference)) {
                report(format!("# seed {seed}\n{difference}\n{short}"));
            }
        }
        seed = seed.wrapping_add(1);
    }
    compared
}

/// What differences with one cause tend to share: an error, or else the commands involved.
fn signature(script: &Script, difference: &Difference) -> BTreeSet<String> {
    let name = |words: &[crate::Word]| words[0].to_ascii_uppercase().escape_ascii().to_string();
    let replies = [&difference.redis, &difference.engine];
    let errors = replies.into_iter().filter(|reply| reply.starts_with('-'));
    let gist = |error: &String| error.chars().take_while(|&c| c != '\'').take(40).collect();
    let mut signature: BTreeSet<String> = errors.map(gist).collect();
    match script.inputs.last() {
        Some(Input::Command { words, .. }) if !signature.is_empty() => {
            signature.insert(name(words));
        }
        _ => signature.extend(script.commands().map(name)),
    }
    signature
}

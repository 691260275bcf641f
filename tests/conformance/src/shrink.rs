//! Makes a failing script short.

use crate::generate::has_no_one_answer;
use crate::{Input, Script};

/// Removes inputs, clients and words for as long as the script still fails. `fails` returns how
/// many of a script's inputs it takes to fail, and its last success is for the script returned.
pub fn shrink(script: Script, fails: impl FnMut(&Script) -> Option<usize>) -> Script {
    let mut shrinker = Shrinker { best: script, fails };
    loop {
        let before = shrinker.best.clone();
        shrinker.drop_inputs();
        shrinker.merge_clients();
        shrinker.drop_words();
        if shrinker.best == before {
            return before;
        }
    }
}

struct Shrinker<F> {
    best: Script,
    fails: F,
}

impl<F: FnMut(&Script) -> Option<usize>> Shrinker<F> {
    fn attempt(&mut self, change: impl FnOnce(&mut Vec<Input>)) -> bool {
        let mut candidate = self.best.clone();
        change(&mut candidate.inputs);
        if candidate != self.best
            && !candidate.commands().any(has_no_one_answer)
            && let Some(needed) = (self.fails)(&candidate)
        {
            candidate.inputs.truncate(needed);
            self.best = candidate;
            return true;
        }
        false
    }

    fn drop_inputs(&mut self) {
        let mut size = self.best.inputs.len();
        while size > 1 {
            size = size.div_ceil(2);
            let mut at = 0;
            while at + size <= self.best.inputs.len() {
                if !self.attempt(|inputs| drop(inputs.drain(at..at + size))) {
                    at += size;
                }
            }
        }
    }

    fn merge_clients(&mut self) {
        for at in 0..self.best.inputs.len() {
            self.attempt(|inputs| {
                if let Some(Input::Command { client, .. }) = inputs.get_mut(at) {
                    *client = crate::first_client();
                }
            });
        }
    }

    fn drop_words(&mut self) {
        for at in 0..self.best.inputs.len() {
            for size in [3, 2, 1] {
                let mut word = 1;
                while let Some(Input::Command { words, .. }) = self.best.inputs.get(at)
                    && word + size <= words.len()
                    // Without its arguments, CONFIG GET or SET could reach beyond the stream settings.
                    && !crate::is(words, 0, "CONFIG")
                {
                    let dropped = self.attempt(|inputs| {
                        if let Input::Command { words, .. } = &mut inputs[at] {
                            words.drain(word..word + size);
                        }
                    });
                    word += usize::from(!dropped);
                }
            }
        }
    }
}

//! The patterns of KEYS and CONFIG GET.

pub fn matches(mut pattern: &[u8], mut text: &[u8]) -> bool {
    if text.is_empty() {
        return matches!(pattern, b"" | b"*");
    }
    // Going back only to the last star is enough, and keeps the work polynomial.
    let mut last_star: Option<(&[u8], &[u8])> = None;
    loop {
        if let [b'*', rest @ ..] = pattern {
            (pattern, last_star) = (rest, Some((rest, text)));
        } else if let [byte, rest @ ..] = text {
            if take_one(&mut pattern, *byte) {
                text = rest;
            } else if let Some((after_star, [_, retry @ ..])) = last_star {
                (pattern, text, last_star) = (after_star, retry, Some((after_star, retry)));
            } else {
                return false;
            }
        } else {
            return pattern.is_empty();
        }
    }
}

/// Takes the part of the pattern that stands for one byte, and says whether `byte` fits it.
fn take_one(pattern: &mut &[u8], byte: u8) -> bool {
    let (fits, rest) = match *pattern {
        [] => return false,
        [b'?', rest @ ..] => (true, rest),
        [b'[', b'^', set @ ..] => {
            let (listed, rest) = take_set(set, byte);
            (!listed, rest)
        }
        [b'[', set @ ..] => take_set(set, byte),
        [b'\\', literal, rest @ ..] | [literal, rest @ ..] => (*literal == byte, rest),
    };
    *pattern = rest;
    fits
}

fn take_set(mut set: &[u8], byte: u8) -> (bool, &[u8]) {
    let mut listed = false;
    loop {
        let (from, to, rest) = match set {
            [] => return (listed, set),
            [b']', rest @ ..] => return (listed, rest),
            [b'\\', only, rest @ ..] => (only, only, rest),
            [from, b'-', to, rest @ ..] => (from, to, rest),
            [only, rest @ ..] => (only, only, rest),
        };
        listed |= (from.min(to)..=from.max(to)).contains(&&byte);
        set = rest;
    }
}

//! Finds the name that a mistyped one was meant to be.

use pelscope_redis::Release;
use pelscope_redis::commands::{self, Command};

/// The command that `typed` is most likely a typo for.
pub fn nearest_command(typed: &[u8], release: Release) -> Option<&'static Command> {
    // HSET, ZADD and LRANGE are Redis's commands for other types, and no typos.
    let initial = typed.first()?.to_ascii_uppercase();
    let is_candidate = |command: &&Command| {
        let is_another_type = b"HLMPSZ".contains(&initial) && command.name.as_bytes()[0] != initial;
        command.name.len().abs_diff(typed.len()) <= 2 && !is_another_type
    };
    let distance = |command: &&Command| edit_distance(command.name.as_bytes(), typed);
    let best = commands::available(release).filter(is_candidate).min_by_key(distance);
    best.filter(|command| distance(command) <= (typed.len() / 3).clamp(1, 2))
}

/// The release to suggest for an unknown name: the one of its product with the nearest version.
pub fn nearest_release(name: &[u8]) -> Release {
    let version = |name: &[u8]| {
        let mut numbers = name.split(|byte| !byte.is_ascii_digit()).filter(|part| !part.is_empty());
        let mut number = || str::from_utf8(numbers.next()?).ok()?.parse::<u64>().ok();
        (number().unwrap_or(u64::MAX), number().unwrap_or(u64::MAX))
    };
    let product = if matches!(name, [b'v' | b'V', b'a' | b'A', ..]) { "valkey" } else { "redis" };
    let distance = |release: &Release| {
        let (ours, theirs) = (version(release.name().as_bytes()), version(name));
        // From another major version, the nearest minor one is the first or the last.
        let minor = if ours.0 == theirs.0 {
            theirs.1
        } else if ours.0 < theirs.0 {
            u64::MAX
        } else {
            0
        };
        (ours.0.abs_diff(theirs.0), ours.1.abs_diff(minor))
    };
    let own = Release::ALL.into_iter().filter(|release| release.product() == product);
    own.min_by_key(distance).unwrap_or_default()
}

#[test]
fn an_unknown_release_gets_the_nearest() {
    for (typed, nearest) in [
        ("redis-8.2", "redis-8.6"),
        ("8.10", "redis-8.8"),
        ("redis-6.2", "redis-7.0"),
        ("redis-9.0", "redis-8.8"),
        ("Redis 7.2.4", "redis-7.2"),
        ("valkey-8", "valkey-9.1"),
        ("latest", "redis-8.8"),
    ] {
        assert_eq!(nearest_release(typed.as_bytes()).name(), nearest, "{typed}");
    }
}

/// Insertions, deletions, replacements and swaps of neighbours, with case ignored.
pub fn edit_distance(a: &[u8], b: &[u8]) -> usize {
    let width = b.len() + 1;
    let mut table = vec![0; (a.len() + 1) * width];
    let same = |i: usize, j: usize| a[i - 1].eq_ignore_ascii_case(&b[j - 1]);
    for cell in 0..table.len() {
        let (i, j) = (cell / width, cell % width);
        table[cell] = i + j;
        if i > 0 && j > 0 {
            let replaced = table[cell - width - 1] + usize::from(!same(i, j));
            table[cell] = replaced.min(table[cell - 1].min(table[cell - width]) + 1);
        }
        if i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j) {
            table[cell] = table[cell].min(table[cell - 2 * width - 2] + 1);
        }
    }
    table[table.len() - 1]
}

//! How much time a shown reply proves to have passed before its command.

use pelscope_redis::Bytes;
use pelscope_redis::commands::{Reading, Role};

use super::{agreement, shown};
use crate::base::limits::CLOCK_MS;
use crate::history::World;

/// A shorter idle time only shows how fast the author types.
const LEAST_IDLE_MS: u64 = 1000;

/// The clock move, in milliseconds, after which the command gives the reply that is shown.
pub fn time_shown(shown: &[u8], words: &[&[u8]], client: &Bytes, world: &World) -> Option<u64> {
    let reading = Reading::of(words)?;
    let group = world.server.group(reading.value(Role::Key)?, reading.value(Role::Group)?)?;
    let min_idle = reading.value(Role::MinIdle).and_then(crate::history::script::read_number);
    if min_idle.is_none() && !matches!(reading.command.name, "XPENDING" | "XINFO CONSUMERS") {
        return None;
    }
    let now = world.server.now();
    let try_after = |ms: u64| {
        let mut server = world.server.clone();
        server.advance(Some(ms).filter(|ms| *ms <= CLOCK_MS - now)?);
        let agreement = agreement::compare(shown, words, &server.execute(client, words), world)?;
        Some(ms + Some(agreement.idle_shortfall).filter(|ms| *ms >= LEAST_IDLE_MS).unwrap_or(0))
    };
    // A claim that succeeded shows that its entries had been idle for long enough.
    let until_claimable = || {
        let aliases = world.aliases.get(reading.value(Role::Key)?);
        let idle = |theirs| {
            let ours = aliases.and_then(|ids| ids.get(&theirs)).unwrap_or(&theirs);
            Some(group.record(*ours)?.idle(now))
        };
        let least = shown::leaves(shown).iter().filter_map(|leaf| idle(leaf.id()?)).min();
        try_after(min_idle?.saturating_sub(least.unwrap_or(0)))
    };
    try_after(0).or_else(until_claimable).filter(|ms| (1..=CLOCK_MS - now).contains(ms))
}

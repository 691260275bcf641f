//! Commands on whole keys.

use crate::args::{self, Args};
use crate::error::{Error, Result};
use crate::event::Why;
use crate::server::Call;
use crate::{Capability, Key, Reply, glob};

const TYPES: [&str; 6] = ["string", "list", "set", "zset", "hash", "stream"];

pub fn del(call: &mut Call<'_>, args: Args<'_>) -> Result {
    let mut removed = 0;
    for key in args.0 {
        match call.server.keys.remove(key, false, call.events) {
            true => removed += 1,
            false => call.unchanged(key, None, Why::NoKey),
        }
    }
    Ok(Reply::Integer(removed))
}

pub fn exists(call: &mut Call<'_>, args: Args<'_>) -> Result {
    Ok(Reply::count(args.0.iter().filter(|key| call.server.keys().get(key).is_some()).count()))
}

fn type_name(key: &Key) -> &'static str {
    if key.stream().is_some() { "stream" } else { "string" }
}

pub fn type_of(call: &mut Call<'_>, mut args: Args<'_>) -> Result {
    Ok(Reply::Status(call.server.keys().get(args.word()).map_or("none", type_name)))
}

pub fn dbsize(call: &mut Call<'_>, _: Args<'_>) -> Result {
    Ok(Reply::count(call.server.keys().len()))
}

fn matching(call: &mut Call<'_>, pattern: &[u8], wanted_type: Option<&[u8]>) -> Reply {
    call.server.work += call.server.keys().len() as u64;
    let found = call.server.keys().iter().filter(|(name, key)| {
        glob::matches(pattern, name) && wanted_type.is_none_or(|it| args::is(it, type_name(key)))
    });
    Reply::Array(found.map(|(name, _)| Reply::Bulk(name.clone())).collect())
}

pub fn keys(call: &mut Call<'_>, mut args: Args<'_>) -> Result {
    Ok(matching(call, args.word(), None))
}

/// COUNT is only a hint in Redis, so the first call returns every match and ends the scan.
pub fn scan(call: &mut Call<'_>, mut args: Args<'_>) -> Result {
    let cursor = args::digits(args.word()).ok_or(Error::InvalidCursor)?;
    let (mut pattern, mut wanted_type): (&[u8], _) = (b"*", None);
    while !args.is_empty() {
        if let Some(given) = args.option("MATCH") {
            pattern = given;
        } else if let Some(name) = args.option("TYPE") {
            let is_known = TYPES.iter().any(|known| args::is(name, known));
            if !is_known && call.server.release.has(Capability::ScanChecksType) {
                return Err(Error::UnknownType(name.into()));
            }
            wanted_type = Some(name);
        } else if args::integer(args.option("COUNT").ok_or(Error::Syntax)?)? < 1 {
            return Err(Error::Syntax);
        }
    }
    let found = match cursor {
        0 => matching(call, pattern, wanted_type),
        _ => Reply::Array(Vec::new()),
    };
    Ok(Reply::Array(vec![Reply::Text("0"), found]))
}

pub fn rename(call: &mut Call<'_>, mut args: Args<'_>) -> Result {
    let (from, to) = (args.word(), args.word());
    call.server.keys().get(from).ok_or_else(|| Error::NoKey(from.into()))?;
    if from != to {
        call.server.keys.rename(from, to, call.events);
        if let Ok(Some(stream)) = call.server.keys.stream_mut(to) {
            stream.idempotence.resume_sweeps();
            call.server.idempotence_timers.schedule(stream);
        }
    }
    Ok(Reply::OK)
}

pub fn flush(call: &mut Call<'_>, mut args: Args<'_>) -> Result {
    let _mode = args.flag("SYNC") || args.flag("ASYNC");
    if !args.is_empty() {
        return Err(Error::Syntax);
    }
    for (name, _) in call.server.keys().clone().iter() {
        call.server.keys.remove(name, false, call.events);
    }
    Ok(Reply::OK)
}

/// The time that is `amount` units of `unit_ms` after `base`, if that can be counted.
pub fn expiry_time(amount: i64, unit_ms: i64, base: u64, command: &'static str) -> Result<i64> {
    let time = amount.checked_mul(unit_ms).and_then(|ms| ms.checked_add_unsigned(base));
    time.ok_or(Error::InvalidExpiry(command))
}

/// Sets a key's expiry, or removes the key if that time has come.
fn expire_at(call: &mut Call<'_>, key: &[u8], time: i64) {
    if time <= call.server.now as i64 {
        call.server.keys.remove(key, true, call.events);
    } else {
        call.server.keys.set_expiry(key, Some(time as u64), call.events);
    }
}

/// Like [`expire_at`], for a key that SET has just written.
pub fn expire_new_key_at(call: &mut Call<'_>, key: &[u8], time: i64) {
    if time == call.server.now as i64 && !call.server.release.has(Capability::SetExpiresAtOnce) {
        call.server.keys.set_expiry(key, Some(time as u64), call.events);
    } else {
        expire_at(call, key, time);
    }
}

pub fn expire(call: &mut Call<'_>, args: Args<'_>) -> Result {
    expire_in(call, args, 1000, "EXPIRE")
}

pub fn pexpire(call: &mut Call<'_>, args: Args<'_>) -> Result {
    expire_in(call, args, 1, "PEXPIRE")
}

fn expire_in(call: &mut Call<'_>, mut args: Args<'_>, unit_ms: i64, name: &'static str) -> Result {
    let (key, amount, mut given) = (args.word(), args.word(), [false; 4]);
    while !args.is_empty() {
        let index = ["NX", "XX", "GT", "LT"].iter().position(|condition| args.flag(condition));
        given[index.ok_or_else(|| Error::UnsupportedOption(args.word().into()))?] = true;
    }
    let [if_none, if_some, if_later, if_sooner] = given;
    if if_none && (if_some || if_later || if_sooner) {
        return Err(Error::NxWithOtherCondition);
    } else if if_later && if_sooner {
        return Err(Error::GtWithLt);
    }
    let time = expiry_time(args::integer(amount)?, unit_ms, call.server.now, name)?;
    let Some(found) = call.server.keys().get(key) else {
        return call.no_key(key, Reply::Integer(0));
    };
    let refused = match found.expires_at() {
        Some(set) => if_none || if_later && time <= set as i64 || if_sooner && time >= set as i64,
        None => if_some || if_later,
    };
    if !refused {
        expire_at(call, key, time);
    }
    Ok(Reply::Integer(i64::from(!refused)))
}

pub fn ttl(call: &mut Call<'_>, mut args: Args<'_>) -> Result {
    time_left(call, args.word(), 1000)
}

pub fn pttl(call: &mut Call<'_>, mut args: Args<'_>) -> Result {
    time_left(call, args.word(), 1)
}

fn time_left(call: &mut Call<'_>, key: &[u8], unit_ms: u64) -> Result {
    let Some(found) = call.server.keys().get(key) else {
        return call.no_key(key, Reply::Integer(-2));
    };
    let rounded = |time: u64| (time.saturating_sub(call.server.now) + unit_ms / 2) / unit_ms;
    Ok(found.expires_at().map(rounded).map_or(Reply::Integer(-1), Reply::unsigned))
}

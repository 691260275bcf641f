//! Commands on whole keys, and the two on strings that stream examples use.

use crate::args::{self, Args};
use crate::error::{Error, Result};
use crate::event::{Fault, Why};
use crate::server::Call;
use crate::{Reply, glob};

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
    Ok(Reply::count(args.0.iter().filter(|key| call.server.keys().get(**key).is_some()).count()))
}

pub fn type_of(call: &mut Call<'_>, mut args: Args<'_>) -> Result {
    let key = call.server.keys().get(args.word());
    Ok(Reply::Status(
        key.map_or("none", |key| if key.stream().is_some() { "stream" } else { "string" }),
    ))
}

pub fn keys(call: &mut Call<'_>, mut args: Args<'_>) -> Result {
    let pattern = args.word();
    let found = call.server.keys().iter().filter(|(name, _)| glob::matches(pattern, name));
    Ok(Reply::Array(found.map(|(name, _)| Reply::Bulk(name.clone())).collect()))
}

pub fn rename(call: &mut Call<'_>, mut args: Args<'_>) -> Result {
    let (from, to) = (args.word(), args.word());
    call.server.keys().get(from).ok_or_else(|| Error::no_key(from))?;
    if from != to {
        call.server.keys.rename(from, to, call.events);
        call.server.idempotent.remove(from);
        call.server.idempotent.remove(to);
        if call.server.stream(to).is_some_and(|stream| stream.idempotence.producers() > 0) {
            call.server.idempotent.insert(to.into(), ());
        }
    }
    Ok(Reply::OK)
}

pub fn flush(call: &mut Call<'_>, mut args: Args<'_>) -> Result {
    let _mode = args.flag("SYNC") || args.flag("ASYNC");
    if !args.is_empty() {
        return Err(Error::syntax());
    }
    for (name, _) in call.server.keys().clone().iter() {
        call.server.keys.remove(name, false, call.events);
    }
    Ok(Reply::OK)
}

/// `amount` units of `unit_ms` after `base`, if that can be counted.
fn expiry(amount: i64, unit_ms: i64, base: u64, command: &str) -> Result<i64> {
    let time = amount.checked_mul(unit_ms).and_then(|ms| ms.checked_add_unsigned(base));
    time.ok_or_else(|| invalid_expiry(command))
}

fn invalid_expiry(command: &str) -> Error {
    Error::with(Fault::Number, "invalid expire time in '%' command", &[command.as_bytes()])
}

pub fn expire(call: &mut Call<'_>, mut args: Args<'_>) -> Result {
    let (key, seconds, mut given) = (args.word(), args.word(), [false; 4]);
    while !args.is_empty() {
        let index = ["NX", "XX", "GT", "LT"].iter().position(|condition| args.flag(condition));
        given[index
            .ok_or_else(|| Error::with(Fault::Syntax, "Unsupported option %", &[args.word()]))?] =
            true;
    }
    let [if_none, if_some, if_later, if_sooner] = given;
    let clash = |options: &str| {
        Err(Error::with(
            Fault::Syntax,
            "% options at the same time are not compatible",
            &[options.as_bytes()],
        ))
    };
    if if_none && (if_some || if_later || if_sooner) {
        return clash("NX and XX, GT or LT");
    } else if if_later && if_sooner {
        return clash("GT and LT");
    }
    let time = expiry(args::integer(seconds)?, 1000, call.server.now, "expire")?;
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

fn expire_at(call: &mut Call<'_>, key: &[u8], time: i64) {
    if time <= call.server.now as i64 {
        call.server.keys.remove(key, true, call.events);
    } else {
        call.server.keys.set_expiry(key, Some(time as u64), call.events);
    }
}

pub fn ttl(call: &mut Call<'_>, mut args: Args<'_>) -> Result {
    let key = args.word();
    let Some(found) = call.server.keys().get(key) else {
        return call.no_key(key, Reply::Integer(-2));
    };
    let seconds = |time: u64| Reply::unsigned((time.saturating_sub(call.server.now) + 500) / 1000);
    Ok(found.expires_at().map_or(Reply::Integer(-1), seconds))
}

pub fn get(call: &mut Call<'_>, mut args: Args<'_>) -> Result {
    let key = args.word();
    let Some(found) = call.server.keys().get(key) else { return call.no_key(key, Reply::Nil) };
    found.string().cloned().map(Reply::Bulk).ok_or_else(|| Error::wrong_type(key))
}

/// The keyword, the milliseconds in a unit, and whether it counts from now.
const LIFETIMES: [(&str, i64, bool); 5] = [
    ("EX", 1000, true),
    ("PX", 1, true),
    ("EXAT", 1000, false),
    ("PXAT", 1, false),
    ("KEEPTTL", 0, false),
];

pub fn set(call: &mut Call<'_>, mut args: Args<'_>) -> Result {
    let (key, value) = (args.word(), args.word());
    let (mut must_exist, mut returns_old, mut lifetime) = (None, false, None::<(usize, &[u8])>);
    while !args.is_empty() {
        let clashes =
            if let Some(index) = ["NX", "XX"].iter().position(|condition| args.flag(condition)) {
                must_exist.replace(index == 1).is_some_and(|earlier| earlier != (index == 1))
            } else if let Some(index) =
                LIFETIMES.iter().position(|kind| args.keyword(kind.0, usize::from(kind.1 > 0)))
            {
                let amount = if LIFETIMES[index].1 > 0 { args.word() } else { b"" };
                lifetime.replace((index, amount)).is_some_and(|earlier| earlier.0 != index)
            } else {
                returns_old = true;
                !args.flag("GET")
            };
        if clashes {
            return Err(Error::syntax());
        }
    }
    let old = call.server.keys().get(key).cloned();
    let time = match lifetime.map(|(index, amount)| (LIFETIMES[index], amount)) {
        None => None,
        Some(((_, 0, _), _)) => {
            old.as_ref().and_then(|old| old.expires_at()).map(|time| time as i64)
        }
        Some(((_, unit_ms, from_now), amount)) => {
            let amount = Some(args::integer(amount)?)
                .filter(|&amount| amount > 0)
                .ok_or_else(|| invalid_expiry("set"))?;
            Some(expiry(amount, unit_ms, if from_now { call.server.now } else { 0 }, "set")?)
        }
    };
    let old_value = match &old {
        Some(old) if returns_old => {
            Reply::Bulk(old.string().ok_or_else(|| Error::wrong_type(key))?.clone())
        }
        _ => Reply::Nil,
    };
    if must_exist.is_some_and(|must_exist| must_exist != old.is_some()) {
        call.unchanged(key, None, if old.is_some() { Why::KeyExists } else { Why::NoKey });
        return Ok(old_value);
    }
    call.server.keys.set_string(key, value, call.events);
    if let Some(time) = time {
        expire_at(call, key, time);
    }
    Ok(if returns_old { old_value } else { Reply::OK })
}

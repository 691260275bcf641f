//! The commands on strings that workers use beside streams, for markers and counters.

use super::keys::{expire_new_key_at, expiry_time};
use crate::args::{self, Args};
use crate::error::{Error, Result};
use crate::event::Why;
use crate::server::Call;
use crate::{Key, Reply};

/// One of SET's ways to give a key an expiry.
#[derive(PartialEq)]
struct Lifetime {
    keyword: &'static str,
    /// Absent for KEEPTTL, which takes no amount.
    unit_ms: Option<i64>,
    from_now: bool,
}

const LIFETIMES: [Lifetime; 5] = [
    Lifetime { keyword: "EX", unit_ms: Some(1000), from_now: true },
    Lifetime { keyword: "PX", unit_ms: Some(1), from_now: true },
    Lifetime { keyword: "EXAT", unit_ms: Some(1000), from_now: false },
    Lifetime { keyword: "PXAT", unit_ms: Some(1), from_now: false },
    Lifetime { keyword: "KEEPTTL", unit_ms: None, from_now: false },
];

pub fn get(call: &mut Call<'_>, mut args: Args<'_>) -> Result {
    let key = args.word();
    match call.server.keys.string(key)? {
        Some(value) => Ok(Reply::Bulk(value.clone())),
        None => call.no_key(key, Reply::Nil),
    }
}

fn positive_expiry(amount: &[u8], unit_ms: i64, base: u64, command: &'static str) -> Result<i64> {
    match args::integer(amount)? {
        ..=0 => Err(Error::InvalidExpiry(command)),
        amount => expiry_time(amount, unit_ms, base, command),
    }
}

fn store(call: &mut Call<'_>, key: &[u8], value: &[u8], expires_at: Option<i64>) {
    call.server.keys.set_string(key, value, call.events);
    match expires_at {
        Some(time) => expire_new_key_at(call, key, time),
        None => call.server.keys.set_expiry(key, None, call.events),
    }
}

pub fn set(call: &mut Call<'_>, mut args: Args<'_>) -> Result {
    let (key, value) = (args.word(), args.word());
    let (mut must_exist, mut returns_old) = (None, false);
    let mut lifetime: Option<(&Lifetime, &[u8])> = None;
    while !args.is_empty() {
        let is_next = |it: &&Lifetime| args.keyword(it.keyword, usize::from(it.unit_ms.is_some()));
        let clashes = if let Some(kind) = LIFETIMES.iter().find(is_next) {
            let amount = if kind.unit_ms.is_some() { args.word() } else { b"" };
            lifetime.replace((kind, amount)).is_some_and(|(earlier, _)| earlier != kind)
        } else if args.flag("NX") {
            must_exist.replace(false) == Some(true)
        } else if args.flag("XX") {
            must_exist.replace(true) == Some(false)
        } else {
            returns_old = true;
            !args.flag("GET")
        };
        if clashes {
            return Err(Error::Syntax);
        }
    }

    let old = call.server.keys().get(key);
    let exists = old.is_some();
    let expires_at = match lifetime {
        None => None,
        Some((Lifetime { unit_ms: Some(unit_ms), from_now, .. }, amount)) => {
            let base = if *from_now { call.server.now } else { 0 };
            Some(positive_expiry(amount, *unit_ms, base, "SET")?)
        }
        Some(_) => old.and_then(Key::expires_at).map(|time| time as i64),
    };
    let old_value = if returns_old { call.server.keys.string(key)?.cloned() } else { None };
    let old_value = old_value.map_or(Reply::Nil, Reply::Bulk);
    if must_exist.is_some_and(|must_exist| must_exist != exists) {
        call.unchanged(key, None, if exists { Why::KeyExists } else { Why::NoKey });
        return Ok(old_value);
    }
    store(call, key, value, expires_at);
    Ok(if returns_old { old_value } else { Reply::OK })
}

pub fn setex(call: &mut Call<'_>, mut args: Args<'_>) -> Result {
    let (key, seconds, value) = (args.word(), args.word(), args.word());
    let expires_at = positive_expiry(seconds, 1000, call.server.now, "SETEX")?;
    store(call, key, value, Some(expires_at));
    Ok(Reply::OK)
}

pub fn incr(call: &mut Call<'_>, mut args: Args<'_>) -> Result {
    add(call, args.word(), 1)
}

pub fn decr(call: &mut Call<'_>, mut args: Args<'_>) -> Result {
    add(call, args.word(), -1)
}

pub fn incrby(call: &mut Call<'_>, mut args: Args<'_>) -> Result {
    add(call, args.word(), args::integer(args.word())?)
}

pub fn decrby(call: &mut Call<'_>, mut args: Args<'_>) -> Result {
    let (key, amount) = (args.word(), args::integer(args.word())?);
    add(call, key, amount.checked_neg().ok_or(Error::DecrementOverflow)?)
}

fn add(call: &mut Call<'_>, key: &[u8], amount: i64) -> Result {
    let old = call.server.keys.string(key)?.map_or(Ok(0), |value| args::integer(value))?;
    let sum = old.checked_add(amount).ok_or(Error::IncrementOverflow)?;
    call.server.keys.set_string(key, itoa::Buffer::new().format(sum).as_bytes(), call.events);
    Ok(Reply::Integer(sum))
}

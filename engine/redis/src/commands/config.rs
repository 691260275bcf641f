//! CONFIG GET and CONFIG SET, for the stream settings.

use crate::args::{self, Args};
use crate::error::{Error, Result};
use crate::event::Fault;
use crate::server::{Call, SETTINGS};
use crate::{Reply, glob};

const UNITS: [(&str, u64); 8] = [
    ("", 1),
    ("b", 1),
    ("k", 1000),
    ("kb", 1 << 10),
    ("m", 1_000_000),
    ("mb", 1 << 20),
    ("g", 1_000_000_000),
    ("gb", 1 << 30),
];

fn index_of(name: &[u8]) -> Option<usize> {
    SETTINGS.iter().position(|setting| setting.name.as_bytes().eq_ignore_ascii_case(name))
}

pub fn get(call: &mut Call<'_>, args: Args<'_>) -> Result {
    let mut found = Vec::new();
    for (index, setting) in SETTINGS.iter().enumerate() {
        // A setting that is asked for by name comes back spelt as it was asked for.
        let name = args.0.iter().find_map(|&word| match index_of(word) {
            Some(named) => (named == index).then(|| Reply::Bulk(word.into())),
            None => glob::matches(&word.to_ascii_lowercase(), setting.name.as_bytes())
                .then_some(Reply::Text(setting.name)),
        });
        found.extend(
            name.into_iter().flat_map(|name| [name, Reply::digits(call.server.settings.0[index])]),
        );
    }
    Ok(Reply::Map(found))
}

pub fn set(call: &mut Call<'_>, args: Args<'_>) -> Result {
    let (pairs, []) = args.0.as_chunks::<2>() else { return Err(Error::syntax()) };
    let mut changes: Vec<(usize, &[u8])> = Vec::new();
    for &[name, value] in pairs {
        let unknown = || {
            Error::with(
                Fault::Other,
                "Unknown option or number of arguments for CONFIG SET - '%'",
                &[name],
            )
        };
        let index = index_of(name).ok_or_else(unknown)?;
        if changes.iter().any(|change| change.0 == index) {
            return Err(failure(name, "duplicate parameter"));
        }
        changes.push((index, value));
    }
    let mut settings = call.server.settings;
    for (index, value) in changes {
        let setting = &SETTINGS[index];
        let refuse = |cause: &str| failure(setting.name.as_bytes(), cause);
        let value = match setting.is_size {
            true => size(value).ok_or_else(|| refuse("argument must be a memory value"))? as i64,
            false => args::canonical_integer(value)
                .ok_or_else(|| refuse("argument couldn't be parsed into an integer"))?,
        };
        if !setting.range.contains(&value) {
            let (least, most) = (*setting.range.start() as u64, *setting.range.end() as u64);
            return Err(refuse(&format!("argument must be between {least} and {most} inclusive")));
        }
        settings.0[index] = value as u64;
    }
    call.server.settings = settings;
    Ok(Reply::OK)
}

fn failure(name: &[u8], cause: &str) -> Error {
    Error::with(
        Fault::Other,
        "CONFIG SET failed (possibly related to argument '%') - %",
        &[name, cause.as_bytes()],
    )
}

fn size(word: &[u8]) -> Option<u64> {
    let (digits, unit) =
        word.split_at(word.iter().take_while(|byte| byte.is_ascii_digit()).count());
    let amount = if digits.is_empty() { 0 } else { args::digits(digits).unwrap_or(u64::MAX) };
    UNITS.iter().find(|known| args::is(unit, known.0)).map(|unit| amount.wrapping_mul(unit.1))
}

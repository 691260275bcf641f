//! CONFIG GET and CONFIG SET, for the stream settings.

use crate::args::{self, Args};
use crate::error::{Error, Result, SettingFault};
use crate::server::{Call, Setting};
use crate::{Event, Reply, glob};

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

fn named(call: &Call<'_>, name: &[u8]) -> Option<Setting> {
    let mut settings = Setting::available(call.server.release);
    settings.find(|setting| setting.name().as_bytes().eq_ignore_ascii_case(name))
}

pub fn get(call: &mut Call<'_>, args: Args<'_>) -> Result {
    let mut found = Vec::new();
    for setting in Setting::available(call.server.release) {
        // A setting that is asked for by name comes back spelt as it was asked for.
        let name = args.0.iter().find_map(|&word| match named(call, word) {
            Some(named) => (named == setting).then(|| Reply::Bulk(word.into())),
            None => glob::matches(&word.to_ascii_lowercase(), setting.name().as_bytes())
                .then_some(Reply::Text(setting.name())),
        });
        found.extend(name.map(|name| (name, Reply::digits(call.server.settings.get(setting)))));
    }
    Ok(Reply::Map(found))
}

pub fn set(call: &mut Call<'_>, args: Args<'_>) -> Result {
    let (pairs, []) = args.0.as_chunks::<2>() else { return Err(Error::Syntax) };
    let mut given: Vec<(Setting, &[u8])> = Vec::new();
    for &[name, value] in pairs {
        let setting = named(call, name).ok_or_else(|| Error::UnknownSetting(name.into()))?;
        if given.iter().any(|(earlier, _)| *earlier == setting) {
            return Err(Error::SettingRefused { name: name.into(), cause: SettingFault::Repeated });
        }
        given.push((setting, value));
    }
    let mut changes = Vec::new();
    for (setting, word) in given {
        let refused = |cause| Error::SettingRefused { name: setting.name().into(), cause };
        changes.push((setting, read_value(setting, word).map_err(refused)?));
    }
    for (setting, after) in changes {
        let before = call.server.settings.replace(setting, after);
        call.events.push(Event::Setting { name: setting.name().into(), before, after });
    }
    Ok(Reply::OK)
}

fn read_value(setting: Setting, word: &[u8]) -> std::result::Result<u64, SettingFault> {
    let value = match setting {
        Setting::NodeMaxBytes => size(word).ok_or(SettingFault::NotASize)? as i64,
        _ => args::canonical_integer(word).ok_or(SettingFault::NotAnInteger)?,
    };
    let range = setting.range();
    let out_of_range =
        SettingFault::Range { least: *range.start() as u64, most: *range.end() as u64 };
    if range.contains(&value) { Ok(value as u64) } else { Err(out_of_range) }
}

/// A number of bytes with a unit, such as `4kb`.
fn size(word: &[u8]) -> Option<u64> {
    let (digits, unit) =
        word.split_at(word.iter().take_while(|byte| byte.is_ascii_digit()).count());
    let amount = if digits.is_empty() { 0 } else { args::digits(digits).unwrap_or(u64::MAX) };
    UNITS.iter().find(|known| args::is(unit, known.0)).map(|unit| amount.wrapping_mul(unit.1))
}

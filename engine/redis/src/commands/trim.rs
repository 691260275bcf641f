//! XTRIM, and the trimming options that XADD shares with it.

use super::take_policy;
use crate::Reply;
use crate::args::{self, Args};
use crate::error::{Error, Result};
use crate::event::Why;
use crate::server::{Call, Settings};
use crate::stream::{Policy, Threshold, Trim};

#[derive(Default)]
pub struct TrimOptions {
    threshold: Option<Threshold>,
    approximate: bool,
    limit: Option<u64>,
    policy: Option<Policy>,
}

impl TrimOptions {
    /// Takes the next option if it is about trimming, and says whether it was.
    pub fn take(&mut self, args: &mut Args<'_>) -> Result<bool> {
        let by_length = args.keyword("MAXLEN", 1);
        if by_length || args.keyword("MINID", 1) {
            if self.threshold.is_some() {
                return Err(Error::syntax_because(
                    "MAXLEN and MINID options at the same time are not compatible",
                ));
            }
            self.approximate = args.keyword("~", 1);
            let _exact = !self.approximate && args.keyword("=", 1);
            self.threshold = Some(match by_length {
                true => Threshold::MaxLen(args::natural(
                    args.word(),
                    "The MAXLEN argument must be >= 0.",
                )?),
                false => Threshold::MinId(args::id(args.word())?),
            });
        } else if let Some(limit) = args.option("LIMIT") {
            self.limit = Some(args::natural(limit, "The LIMIT argument must be >= 0.")?);
        } else {
            return Ok(take_policy(args, &mut self.policy));
        }
        Ok(true)
    }

    pub fn trims(&self) -> bool {
        self.threshold.is_some()
    }

    pub fn finish(self, settings: &Settings, required: bool) -> Result<Option<Trim>> {
        let refusal = match (self.threshold, self.limit) {
            (None, Some(1..)) => "LIMIT cannot be used without specifying a trimming strategy",
            (None, _) if required => "XTRIM must be called with a trimming strategy",
            (_, Some(_)) if !self.approximate => {
                "LIMIT cannot be used without the special ~ option"
            }
            (threshold, limit) => {
                let Self { approximate, policy, .. } = self;
                let limit = limit.unwrap_or(if approximate { default_limit(settings) } else { 0 });
                let policy = policy.unwrap_or_default();
                return Ok(threshold.map(|threshold| Trim {
                    threshold,
                    approximate,
                    limit,
                    policy,
                }));
            }
        };
        Err(Error::syntax_because(refusal))
    }
}

/// A hundred nodes' worth, within bounds.
fn default_limit(settings: &Settings) -> u64 {
    match settings.node_limits().entries.wrapping_mul(100) as i64 {
        ..=0 => 10_000,
        limit => limit.min(1_000_000) as u64,
    }
}

pub fn xtrim(call: &mut Call<'_>, mut args: Args<'_>) -> Result {
    let (key, mut options) = (args.word(), TrimOptions::default());
    while !args.is_empty() {
        if !options.take(&mut args)? {
            return Err(Error::syntax());
        }
    }
    let trim = options.finish(&call.server.settings, true)?;
    let (Some(stream), Some(trim)) = (call.server.keys.stream_mut(key)?, trim) else {
        return call.no_key(key, Reply::Integer(0));
    };
    let quiet = call.events.len();
    let removed = stream.trim(trim, call.events);
    if call.events.len() == quiet {
        call.unchanged(key, None, Why::NothingToTrim);
    }
    Ok(Reply::unsigned(removed))
}

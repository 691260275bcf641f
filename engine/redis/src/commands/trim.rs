//! XTRIM, and the trimming options that XADD shares with it.

use crate::args::{self, Args};
use crate::error::{Error, Result};
use crate::event::Why;
use crate::server::{Call, Settings};
use crate::stream::{Policy, Threshold, Trim};
use crate::{Capability, Release, Reply};

const POLICIES: [(&str, Policy); 3] =
    [("KEEPREF", Policy::KeepRef), ("DELREF", Policy::DelRef), ("ACKED", Policy::Acked)];

/// Takes a policy's keyword if one is next and none has been given, and says whether it did.
pub fn take_policy(args: &mut Args<'_>, policy: &mut Option<Policy>) -> bool {
    let found = POLICIES.iter().find(|(keyword, _)| policy.is_none() && args.flag(keyword));
    found.map(|found| *policy = Some(found.1)).is_some()
}

#[derive(Default)]
pub struct TrimOptions {
    threshold: Option<Threshold>,
    approximate: bool,
    limit: Option<u64>,
    policy: Option<Policy>,
}

impl TrimOptions {
    /// Takes the next option if it is about trimming, and says whether it was.
    pub fn take(&mut self, args: &mut Args<'_>, release: Release) -> Result<bool> {
        let by_length = args.keyword("MAXLEN", 1);
        if by_length || args.keyword("MINID", 1) {
            if self.threshold.is_some() {
                return Err(Error::TwoThresholds);
            }
            self.approximate = args.keyword("~", 1);
            let _exact = !self.approximate && args.keyword("=", 1);
            self.threshold = Some(match by_length {
                true => Threshold::MaxLen(args::natural(
                    args.word(),
                    Error::NegativeArgument("MAXLEN"),
                )?),
                false => Threshold::MinId(args::id(args.word())?),
            });
        } else if let Some(limit) = args.option("LIMIT") {
            self.limit = Some(args::natural(limit, Error::NegativeArgument("LIMIT"))?);
        } else {
            return Ok(
                release.has(Capability::DeletionPolicies) && take_policy(args, &mut self.policy)
            );
        }
        Ok(true)
    }

    /// Checks the options together. `required` says that the command must trim.
    pub fn finish(self, settings: &Settings, required: bool) -> Result<Option<Trim>> {
        let Self { threshold, approximate, limit, policy } = self;
        match (threshold, limit) {
            (None, Some(1..)) => return Err(Error::LimitWithoutThreshold),
            (None, _) if required => return Err(Error::NoThreshold),
            (_, Some(_)) if !approximate => return Err(Error::LimitWithoutApproximation),
            _ => {}
        }
        let limit = limit.unwrap_or(if approximate { default_limit(settings) } else { 0 });
        let policy = policy.unwrap_or_default();
        Ok(threshold.map(|threshold| Trim { threshold, approximate, limit, policy }))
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
        if !options.take(&mut args, call.server.release)? {
            return Err(Error::Syntax);
        }
    }
    let trim = options.finish(&call.server.settings, true)?;
    let (Some(stream), Some(trim)) = (call.server.keys.stream_mut(key)?, trim) else {
        return call.no_key(key, Reply::Integer(0));
    };
    call.server.work += stream.groups().len() as u64;
    let events_before = call.events.len();
    let removed = stream.trim(trim, call.events);
    if call.events.len() == events_before {
        call.unchanged(key, None, Why::NothingToTrim);
    }
    Ok(Reply::unsigned(removed))
}

//! XCLAIM and XAUTOCLAIM.

use crate::args::{self, Args};
use crate::error::{Error, Result};
use crate::event::{PendingReason, Record, Why};
use crate::server::Call;
use crate::stream::OpenGroup;
use crate::{Bytes, Id, Reply};

/// XAUTOCLAIM inspects this many records for each that it may return.
const INSPECTIONS_PER_CLAIM: usize = 10;
const MOST_CLAIMS: i64 = i64::MAX / 16;

#[derive(Default)]
struct Claim {
    consumer: Bytes,
    now: u64,
    least_idle: u64,
    delivered_at: u64,
    retry_count: Option<u64>,
    force: bool,
    just_id: bool,
}

enum Attempt {
    Claimed(Reply),
    /// The entry is gone, and now so is its record.
    Dropped,
    Refused,
}

impl Claim {
    fn new(now: u64, least_idle: &[u8], command: &'static str) -> Result<Self> {
        let least_idle =
            args::canonical_integer(least_idle).ok_or(Error::InvalidMinIdle(command))?;
        Ok(Self { now, least_idle: least_idle.max(0) as u64, delivered_at: now, ..Self::default() })
    }

    fn attempt(&self, group: &mut OpenGroup<'_>, id: Id) -> Attempt {
        let forced = Record { owner: None, delivered_at: 0, deliveries: 1 };
        let (fields, record) = match (group.log.entries().get(&id), group.group.record(id)) {
            (Some(fields), Some(record)) => (fields, record),
            (Some(fields), None) if self.force => (fields, &forced),
            (None, Some(_)) => {
                group.put(id, None, PendingReason::DroppedByClaim);
                return Attempt::Dropped;
            }
            (_, None) => {
                group.report_not_pending(id);
                return Attempt::Refused;
            }
        };
        let idle = record.idle(self.now);
        if record.owner.is_some() && idle < self.least_idle {
            group.unchanged(Some(id), Why::NotIdle { idle, needed: self.least_idle });
            return Attempt::Refused;
        }
        let (count, reason, reply) = match self.just_id {
            true => (record.deliveries, PendingReason::ClaimedJustId, Reply::Id(id)),
            false => (
                record.next_count(group.log.release),
                PendingReason::Claimed,
                Reply::Entry(id, Some(fields.clone())),
            ),
        };
        let consumer = group.touch_consumer(&self.consumer, self.now);
        let count = self.retry_count.unwrap_or(count);
        group.put(id, Record::owned(&consumer, self.delivered_at, count), reason);
        group.mark_active(&self.consumer, self.now);
        Attempt::Claimed(reply)
    }

    /// Reads XCLAIM's options, and returns LASTID.
    fn read_options(&mut self, mut args: Args<'_>) -> Result<Id> {
        let (now, mut last_id) = (self.now as i64, Id::MIN);
        let past_or_now = |time: i64| if (0..=now).contains(&time) { time } else { now } as u64;
        let number = |args: &mut Args<'_>, option: &'static str| {
            let read =
                |word| args::canonical_integer(word).ok_or(Error::InvalidClaimOption(option));
            args.option(option).map(read).transpose()
        };
        while !args.is_empty() {
            if args.flag("FORCE") {
                self.force = true;
            } else if args.flag("JUSTID") {
                self.just_id = true;
            } else if let Some(idle) = number(&mut args, "IDLE")? {
                self.delivered_at = past_or_now(now.wrapping_sub(idle));
            } else if let Some(time) = number(&mut args, "TIME")? {
                self.delivered_at = past_or_now(time);
            } else if let Some(count) = number(&mut args, "RETRYCOUNT")? {
                self.retry_count = count.try_into().ok();
            } else if let Some(id) = args.option("LASTID") {
                last_id = args::id(id)?;
            } else {
                return Err(Error::UnknownClaimOption(args.word().into()));
            }
        }
        Ok(last_id)
    }
}

pub fn xclaim(call: &mut Call<'_>, mut args: Args<'_>) -> Result {
    let now = call.server.now;
    let (mut group, consumer) = (call.open_group(args.word(), args.word())?, args.word());
    let mut claim = Claim::new(now, args.word(), "XCLAIM")?;
    let ids: Vec<Id> = args.0.iter().map_while(|word| args::id(word).ok()).collect();
    let last_id = claim.read_options(Args(&args.0[ids.len()..]))?;

    if last_id > group.group.cursor() {
        group.jump_to(last_id);
    }
    claim.consumer = group.note_attempt(consumer, now);
    let mut claimed = Vec::new();
    for id in ids {
        if let Attempt::Claimed(reply) = claim.attempt(&mut group, id) {
            claimed.push(reply);
        }
    }
    Ok(Reply::Array(claimed))
}

pub fn xautoclaim(call: &mut Call<'_>, mut args: Args<'_>) -> Result {
    let (key, group, consumer) = (args.word(), args.word(), args.word());
    let mut claim = Claim::new(call.server.now, args.word(), "XAUTOCLAIM")?;
    let (start, mut most) = (args::range_start(args.word())?, 100);
    while !args.is_empty() {
        if args.flag("JUSTID") {
            claim.just_id = true;
            continue;
        }
        let count = args::canonical_integer(args.option("COUNT").ok_or(Error::Syntax)?);
        let count = count.filter(|count| (1..=MOST_CLAIMS).contains(count));
        most = args::saturated(count.ok_or(Error::CountNotPositive)?);
    }

    let mut group = call.open_group(key, group)?;
    claim.consumer = group.note_attempt(consumer, claim.now);
    let mut rank = group.group.pending().count_below(&start);
    let id_at = |group: &OpenGroup<'_>, rank| group.group.pending().at(rank).map(|(id, _)| *id);
    if id_at(&group, rank).is_none() {
        group.unchanged(None, Why::NothingToClaim);
    }
    let (mut claimed, mut dropped) = (Vec::new(), Vec::new());
    for _ in 0..most.saturating_mul(INSPECTIONS_PER_CLAIM) {
        let Some(id) = id_at(&group, rank).filter(|_| claimed.len() + dropped.len() < most) else {
            break;
        };
        match claim.attempt(&mut group, id) {
            Attempt::Claimed(reply) => claimed.push(reply),
            Attempt::Refused => {}
            Attempt::Dropped => {
                dropped.push(Reply::Id(id));
                continue;
            }
        }
        rank += 1;
    }
    let next = id_at(&group, rank);
    if next.is_some() {
        group.unchanged(next, Why::ScanUnfinished);
    }
    Ok(Reply::Array(vec![
        Reply::Id(next.unwrap_or(Id::MIN)),
        Reply::Array(claimed),
        Reply::Array(dropped),
    ]))
}

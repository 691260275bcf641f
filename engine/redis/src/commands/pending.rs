//! XPENDING, in its short and long forms.

use crate::args::{self, Args};
use crate::error::{Error, Result};
use crate::event::{Inspection, Record, Why};
use crate::server::Call;
use crate::stream::Group;
use crate::{Id, Reply};

struct Filter<'a> {
    least_idle: i64,
    start: Id,
    end: Id,
    most: usize,
    consumer: Option<&'a [u8]>,
}

impl<'a> Filter<'a> {
    fn read(mut args: Args<'a>) -> Result<Self> {
        if !(3..=6).contains(&args.0.len()) {
            return Err(Error::Syntax);
        }
        let least_idle = args.option("IDLE").map_or(Ok(0), args::integer)?;
        let [start, end, most, rest @ ..] = args.0 else { return Err(Error::Syntax) };
        let most = args::saturated(args::integer(most)?);
        let (start, end) = (args::range_start(start)?, args::range_end(end)?);
        Ok(Self { least_idle, start, end, most, consumer: rest.first().copied() })
    }

    /// The matching rows, and how many records were looked at.
    fn rows(
        &self,
        group: &Group,
        ids: &mut dyn Iterator<Item = Id>,
        now: u64,
    ) -> (Vec<Reply>, u64) {
        let mut looked_at = 0;
        let row = |id: Id| {
            looked_at += 1;
            let record @ Record { owner, deliveries, .. } = group.record(id)?;
            let idle = owner.as_ref().map(|_| record.idle(now) as i64);
            if idle.is_some_and(|idle| idle < self.least_idle) {
                return None;
            }
            let (owner, idle) = (
                Reply::Bulk(owner.clone().unwrap_or_default()),
                Reply::Integer(idle.unwrap_or(-1)),
            );
            Some(Reply::Array(vec![Reply::Id(id), owner, idle, Reply::unsigned(*deliveries)]))
        };
        let rows = ids.take_while(|&id| id <= self.end).filter_map(row).take(self.most).collect();
        (rows, looked_at)
    }
}

pub fn xpending(call: &mut Call<'_>, mut args: Args<'_>) -> Result {
    let (key, name) = (args.word(), args.word());
    let filter = if args.is_empty() { None } else { Some(Filter::read(args)?) };
    let found = call
        .server
        .keys
        .stream(key)?
        .and_then(|stream| Some((&stream.log, stream.groups().get(name)?)));
    let (log, group) = found.ok_or_else(|| Error::NoKeyOrGroup {
        key: key.into(),
        group: name.into(),
        in_read: false,
    })?;
    let Some(filter) = filter else {
        call.events.push(log.inspected(
            Some(group.name()),
            group.pending().len(),
            Inspection::PendingSummary,
        ));
        call.server.work += group.consumers().len() as u64;
        return Ok(summary(group));
    };

    let (all, now) = (group.pending(), call.server.now);
    let (rows, looked_at) =
        match filter.consumer.map(|name| group.consumers().get(name).ok_or(name)) {
            None => filter.rows(
                group,
                &mut all.iter_from(all.count_below(&filter.start)).map(|item| item.0),
                now,
            ),
            Some(Ok(consumer)) => {
                let own = consumer.pending();
                filter.rows(
                    group,
                    &mut own.iter_from(own.count_below(&filter.start)).map(|item| item.0),
                    now,
                )
            }
            Some(Err(consumer)) => {
                call.unchanged(key, Some(name), Why::NoConsumer { consumer: consumer.into() });
                return Ok(Reply::Array(Vec::new()));
            }
        };
    call.server.work += looked_at;
    call.events.push(match filter.start > filter.end {
        true => log.unchanged(Some(group.name()), None, Why::StartAfterEnd),
        false => log.inspected(Some(group.name()), rows.len(), Inspection::PendingList),
    });
    Ok(Reply::Array(rows))
}

fn summary(group: &Group) -> Reply {
    let pending = group.pending();
    let [first, last] = [pending.first(), pending.last()]
        .map(|item| item.map_or(Reply::Nil, |item| Reply::Id(item.0)));
    let owners = group.consumers().iter().filter(|(_, consumer)| !consumer.pending().is_empty());
    let owners = owners.map(|(name, consumer)| {
        Reply::Array(vec![
            Reply::Bulk(name.clone()),
            Reply::digits(consumer.pending().len() as u64),
        ])
    });
    let owners = if pending.is_empty() { Reply::NilArray } else { Reply::Array(owners.collect()) };
    Reply::Array(vec![Reply::count(pending.len()), first, last, owners])
}

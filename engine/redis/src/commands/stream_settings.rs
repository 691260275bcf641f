//! The commands that set what XADD goes by: XSETID, XCFGSET and XIDMPRECORD.

use crate::args::{self, Args};
use crate::error::{Error, Result};
use crate::event::{IdempotenceReason, KeyReason};
use crate::server::{Call, Setting};
use crate::stream::MessageKey;
use crate::{Capability, Event, Id, Reply};

pub fn xsetid(call: &mut Call<'_>, mut args: Args<'_>) -> Result {
    let (key, id) = (args.word(), args::id(args.word())?);
    let (mut added, mut max_deleted) = (None, Id::MIN);
    while !args.is_empty() {
        if let Some(count) = args.option("ENTRIESADDED") {
            added = Some(args::natural(count, Error::NegativeEntriesAdded)?);
        } else {
            max_deleted = args::id(args.option("MAXDELETEDID").ok_or(Error::Syntax)?)?;
            if id < max_deleted {
                return Err(Error::LastIdBelowGivenDeletedId);
            }
        }
    }
    let log = &mut call.server.keys.existing_stream_mut(key)?.log;
    if id < log.max_deleted_id && log.release.has(Capability::SetIdChecksDeleted) {
        return Err(Error::LastIdBelowDeletedId);
    }
    if log.entries().last().is_some_and(|last| id < last.0) {
        return Err(Error::LastIdBelowTopEntry);
    }
    if added.is_some_and(|added| added < log.entries().len() as u64) {
        return Err(Error::EntriesAddedBelowLength);
    }

    let before = std::mem::replace(&mut log.last_id, id);
    log.added = added.unwrap_or(log.added);
    if max_deleted != Id::MIN {
        log.max_deleted_id = max_deleted;
    }
    let (entries_added, max_deleted_id) = (log.added, log.max_deleted_id);
    let reason = KeyReason::LastId { before, after: id, entries_added, max_deleted_id };
    call.events.push(Event::Key { key: key.into(), reason });
    Ok(Reply::OK)
}

pub fn xcfgset(call: &mut Call<'_>, mut args: Args<'_>) -> Result {
    let stream = call.server.keys.existing_stream_mut(args.word())?;
    if args.is_empty() {
        return Err(Error::NoParameter);
    }
    let (mut duration, mut max_size) = (None, None);
    while !args.is_empty() {
        let (name, given, setting, out_of_range) = if args.keyword("IDMP-DURATION", 1) {
            ("IDMP-DURATION", &mut duration, Setting::IdmpDuration, Error::IdmpDurationRange)
        } else if args.keyword("IDMP-MAXSIZE", 1) {
            ("IDMP-MAXSIZE", &mut max_size, Setting::IdmpMaxSize, Error::IdmpSizeRange)
        } else {
            return Err(Error::Syntax);
        };
        if given.is_some() {
            return Err(Error::RepeatedParameter(name));
        }
        let value = args::integer(args.word())?;
        if !setting.range().contains(&value) {
            return Err(out_of_range);
        }
        *given = Some(value as u64);
    }
    stream.change_idempotence(IdempotenceReason::Configured, call.events, &|memory| {
        memory.configure(duration, max_size, call.server.release);
    });
    call.server.idempotence_timers.schedule(stream);
    Ok(Reply::OK)
}

pub fn xidmprecord(call: &mut Call<'_>, mut args: Args<'_>) -> Result {
    let (key, producer, name, id) = (args.word(), args.word(), args.word(), args::id(args.word())?);
    if producer.is_empty() {
        return Err(Error::EmptyIdmpPart("producer"));
    }
    if name.is_empty() {
        return Err(Error::EmptyIdmpPart("idempotent"));
    }
    let stream = call.server.keys.existing_stream_mut(key)?;
    let message = MessageKey::named(producer, name);
    match stream.idempotence.find(&message) {
        _ if !stream.log.has(id) => return Err(Error::NoSuchMessage),
        Some(known) if known != id => return Err(Error::MessageHasAnotherId),
        Some(_) => {}
        None => {
            stream.change_idempotence(IdempotenceReason::Remembered, call.events, &|memory| {
                memory.record(&message, Some(id));
            });
            call.server.idempotence_timers.schedule(stream);
        }
    }
    Ok(Reply::OK)
}

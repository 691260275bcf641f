//! XADD.

use super::trim::TrimOptions;
use crate::args::{self, Args};
use crate::error::{Error, Result};
use crate::event::{IdempotenceReason, Why};
use crate::server::Call;
use crate::stream::{Log, MessageKey};
use crate::{Capability, Id, Reply};

#[derive(Clone, Copy, PartialEq, Eq)]
enum NewId {
    Automatic,
    InMillisecond(u64),
    Given(Id),
}

impl NewId {
    fn read(word: &[u8]) -> Result<Self> {
        match args::id(word) {
            Ok(id) => Ok(Self::Given(id)),
            Err(error) => args::id_without_sequence(word).map(Self::InMillisecond).ok_or(error),
        }
    }

    fn resolve(self, log: &Log, now: u64) -> Result<Id> {
        let last = log.last_id;
        let next = last.next().ok_or_else(|| Error::IdsExhausted { key: log.key.clone() })?;
        let id = match self {
            Self::Automatic => next.max(Id { ms: now, seq: 0 }),
            Self::InMillisecond(ms) if ms == next.ms => next,
            Self::InMillisecond(ms) => Id { ms, seq: 0 },
            Self::Given(id) => id,
        };
        if id < next { Err(Error::IdTooSmall { key: log.key.clone(), last }) } else { Ok(id) }
    }
}

/// The arguments of IDMP or IDMPAUTO.
struct Producer<'a> {
    name: &'a [u8],
    /// Absent for IDMPAUTO, which goes by the entry's contents.
    message: Option<&'a [u8]>,
}

/// Takes IDMP or IDMPAUTO if one is next, and says whether it was.
fn take_producer<'a>(args: &mut Args<'a>, given: &mut Option<Producer<'a>>) -> Result<bool> {
    let names_message = args.keyword("IDMP", 2);
    if !names_message && !args.keyword("IDMPAUTO", 1) {
        return Ok(false);
    }
    let (name, message) = (args.word(), names_message.then(|| args.word()));
    match (name, message) {
        _ if given.replace(Producer { name, message }).is_some() => Err(Error::RepeatedProducer),
        ([], None) => Err(Error::EmptyProducer("IDMPAUTO")),
        ([], _) => Err(Error::EmptyProducer("IDMP")),
        (_, Some([])) => Err(Error::EmptyMessageName),
        _ => Ok(true),
    }
}

pub fn xadd(call: &mut Call<'_>, mut args: Args<'_>) -> Result {
    let (key, release) = (args.word(), call.server.release);
    let (mut trim, mut producer, mut may_create) = (TrimOptions::default(), None, true);
    let mut new_id = NewId::Automatic;
    while !args.is_empty() && !args.flag("*") {
        if args.flag("NOMKSTREAM") {
            may_create = false;
            continue;
        }
        let took_option = trim.take(&mut args, release)?
            || release.has(Capability::Idempotence) && take_producer(&mut args, &mut producer)?;
        if !took_option {
            new_id = NewId::read(args.word())?;
            break;
        }
    }
    if producer.is_some() && new_id != NewId::Automatic {
        return Err(Error::IdempotenceWithGivenId);
    }
    let (trim, fields) = (trim.finish(&call.server.settings, false)?, args.0);
    if fields.is_empty() || fields.len() % 2 == 1 {
        return Err(Error::Arity("XADD"));
    }
    if new_id == NewId::Given(Id::MIN) {
        return Err(Error::ZeroId);
    }

    let found = match call.server.keys.stream_mut(key)? {
        None if may_create => {
            call.ensure_stream(key)?;
            call.server.keys.stream_mut(key)?
        }
        found => found,
    };
    let Some(stream) = found else {
        call.unchanged(key, None, Why::NotCreated);
        return Ok(Reply::Nil);
    };

    let message = producer.map(|producer| match producer.message {
        Some(name) => MessageKey::named(producer.name, name),
        None => MessageKey::from_content(producer.name, fields),
    });
    if let Some(first) = message.as_ref().and_then(|message| stream.idempotence.find(message)) {
        call.events.push(stream.log.unchanged(None, Some(first), Why::Duplicate));
        stream.change_idempotence(IdempotenceReason::Duplicate, call.events, &|memory| {
            memory.count_duplicate();
        });
        return Ok(Reply::Id(first));
    }

    let id = new_id.resolve(&stream.log, call.server.now);
    if let Ok(id) = id {
        stream.add(id, fields, call.server.settings.node_limits(), call.events);
    }
    if let Some(message) = &message {
        // Redis tracks the producer even if its entry is refused.
        let id = id.as_ref().ok().copied();
        stream.change_idempotence(IdempotenceReason::Remembered, call.events, &|memory| {
            memory.record(message, id);
        });
        call.server.idempotence_timers.schedule(stream);
    }
    let id = id?;
    if let Some(trim) = trim {
        call.server.work += stream.groups().len() as u64;
        stream.trim(trim, call.events);
    }
    Ok(Reply::Id(id))
}

//! XADD, and the commands that set what it goes by: XSETID, XCFGSET and XIDMPRECORD.

use super::trim::TrimOptions;
use crate::args::{self, Args};
use crate::error::{Error, Result};
use crate::event::{EntryReason, Fault, KeyReason, Why};
use crate::server::{Call, SETTINGS};
use crate::stream::{Log, MessageKey};
use crate::{Event, Id, Reply};

#[derive(Clone, Copy, PartialEq, Eq)]
enum NewId {
    Automatic,
    InMillisecond(u64),
    Given(Id),
}

impl NewId {
    fn read(word: &[u8]) -> Result<Self> {
        match args::id_without_sequence(word) {
            _ if args::is(word, "*") => Ok(Self::Automatic),
            Some(ms) => Ok(Self::InMillisecond(ms)),
            None => args::id(word).map(Self::Given),
        }
    }

    fn resolve(self, log: &Log, now: u64) -> Result<Id> {
        let last = log.last_id;
        let refusal = |text| Error::new(Fault::IdTooSmall { key: log.key.clone(), last }, text);
        let next = last.next();
        let next = next.ok_or_else(|| {
            refusal("The stream has exhausted the last possible ID, unable to add more items")
        })?;
        let id = match self {
            Self::Automatic => next.max(Id { ms: now, seq: 0 }),
            Self::InMillisecond(ms) if ms == next.ms => next,
            Self::InMillisecond(ms) => Id { ms, seq: 0 },
            Self::Given(id) => id,
        };
        if id < next {
            return Err(refusal(
                "The ID specified in XADD is equal or smaller than the target stream top item",
            ));
        }
        Ok(id)
    }
}

/// The producer, and for IDMP the message's name.
type Producer<'a> = (&'a [u8], Option<&'a [u8]>);

fn take_producer<'a>(args: &mut Args<'a>, given: &mut Option<Producer<'a>>) -> Result<bool> {
    let named = args.keyword("IDMP", 2);
    if !named && !args.keyword("IDMPAUTO", 1) {
        return Ok(false);
    }
    let producer = (args.word(), named.then(|| args.word()));
    Err(Error::syntax_because(match producer {
        _ if given.replace(producer).is_some() => "IDMP/IDMPAUTO specified multiple times",
        ([], None) => "IDMPAUTO requires a non-empty producer ID",
        ([], _) => "IDMP requires a non-empty producer ID",
        (_, Some([])) => "IDMP requires a non-empty idempotent ID",
        _ => return Ok(true),
    }))
}

pub fn xadd(call: &mut Call<'_>, mut args: Args<'_>) -> Result {
    let key = args.word();
    let (mut trim, mut producer, mut may_create) = (TrimOptions::default(), None, true);
    let mut new_id = NewId::Automatic;
    while !args.is_empty() && !args.flag("*") {
        if args.flag("NOMKSTREAM") {
            may_create = false;
        } else if !trim.take(&mut args)? && !take_producer(&mut args, &mut producer)? {
            new_id = NewId::read(args.word())?;
            break;
        }
    }
    if producer.is_some() && new_id != NewId::Automatic {
        return Err(Error::syntax_because(
            "IDMP/IDMPAUTO can be used only with auto-generated IDs",
        ));
    }
    let (trim, fields) = (trim.finish(&call.server.settings, false)?, args.0);
    if fields.is_empty() || fields.len() % 2 == 1 {
        return Err(Error::arity("XADD"));
    }
    if new_id == NewId::Given(Id::MIN) {
        let fault = Fault::InvalidId { word: "0-0".into() };
        return Err(Error::new(fault, "The ID specified in XADD must be greater than 0-0"));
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
    let message = producer.map(|(producer, name)| match name {
        Some(name) => MessageKey::named(producer, name),
        None => MessageKey::from_content(producer, fields),
    });
    message.iter().for_each(|message| stream.idempotence.meet(message));
    if let Some(first) = message.as_ref().and_then(|message| stream.idempotence.find(message)) {
        stream.idempotence.duplicates += 1;
        call.events.push(stream.log.unchanged(None, Some(first), Why::Duplicate));
        return Ok(Reply::Id(first));
    }
    let id = new_id.resolve(&stream.log, call.server.now)?;
    stream.log.append(id, fields, call.server.settings.node_limits());
    call.events.push(Event::Entry { key: stream.key().clone(), id, reason: EntryReason::Added });
    if let Some(message) = message {
        stream.idempotence.record(message, id);
        call.server.idempotent.insert(stream.key().clone(), ());
    }
    if let Some(trim) = trim {
        stream.trim(trim, call.events);
    }
    Ok(Reply::Id(id))
}

pub fn xsetid(call: &mut Call<'_>, mut args: Args<'_>) -> Result {
    let (key, id) = (args.word(), args::id(args.word())?);
    let too_small = |bound: &str| {
        Error::with(
            Fault::Other,
            "The ID specified in XSETID is smaller than %",
            &[bound.as_bytes()],
        )
    };
    let (mut added, mut max_deleted) = (None, Id::MIN);
    while !args.is_empty() {
        if let Some(count) = args.option("ENTRIESADDED") {
            added = Some(args::natural(count, "entries_added must be positive")?);
        } else {
            max_deleted = args::id(args.option("MAXDELETEDID").ok_or_else(Error::syntax)?)?;
            if id < max_deleted {
                return Err(too_small("the provided max_deleted_entry_id"));
            }
        }
    }
    let log = &mut call.server.keys.stream_mut(key)?.ok_or_else(|| Error::no_key(key))?.log;
    if id < log.max_deleted_id {
        return Err(too_small("current max_deleted_entry_id"));
    }
    if log.entries().last().is_some_and(|last| id < last.0) {
        return Err(too_small("the target stream top item"));
    }
    if added.is_some_and(|added| added < log.entries().len() as u64) {
        return Err(Error::other(
            "The entries_added specified in XSETID is smaller than the target stream length",
        ));
    }
    let before = std::mem::replace(&mut log.last_id, id);
    log.added = added.unwrap_or(log.added);
    if max_deleted != Id::MIN {
        log.max_deleted_id = max_deleted;
    }
    call.events
        .push(Event::Key { key: key.into(), reason: KeyReason::LastId { before, after: id } });
    Ok(Reply::OK)
}

pub fn xcfgset(call: &mut Call<'_>, mut args: Args<'_>) -> Result {
    const OPTIONS: [(&str, &str); 2] = [
        ("IDMP-DURATION", "% must be between 1 and 86400 seconds"),
        ("IDMP-MAXSIZE", "% must be between 1 and 10000 entries"),
    ];
    let key = args.word();
    let stream = call.server.keys.stream_mut(key)?.ok_or_else(|| Error::no_key(key))?;
    if args.is_empty() {
        return Err(Error::new(Fault::Syntax, "At least one parameter must be specified"));
    }
    let mut values = [None; 2];
    while !args.is_empty() {
        let index = OPTIONS
            .iter()
            .position(|option| args.keyword(option.0, 1))
            .ok_or_else(Error::syntax)?;
        let (name, out_of_range) = OPTIONS[index];
        if values[index].is_some() {
            return Err(Error::with(
                Fault::Syntax,
                "% specified multiple times",
                &[name.as_bytes()],
            ));
        }
        let value = args::integer(args.word())?;
        if !SETTINGS[2 + index].range.contains(&value) {
            return Err(Error::with(Fault::Number, out_of_range, &[name.as_bytes()]));
        }
        values[index] = Some(value as u64);
    }
    let memory = &mut stream.idempotence;
    memory.configure(values[0].unwrap_or(memory.duration), values[1].unwrap_or(memory.max_size));
    if memory.producers() == 0 {
        call.server.idempotent.remove(key);
    }
    Ok(Reply::OK)
}

pub fn xidmprecord(call: &mut Call<'_>, mut args: Args<'_>) -> Result {
    let (key, producer, name, id) = (args.word(), args.word(), args.word(), args::id(args.word())?);
    if producer.is_empty() || name.is_empty() {
        let part = if producer.is_empty() { "producer" } else { "idempotent" };
        return Err(Error::with(Fault::Other, "% ID must be non-empty", &[part.as_bytes()]));
    }
    let stream = call.server.keys.stream_mut(key)?.ok_or_else(|| Error::no_key(key))?;
    let message = MessageKey::named(producer, name);
    Err(Error::other(match stream.idempotence.find(&message) {
        _ if !stream.log.has(id) => "No such message in stream",
        Some(known) if known != id => {
            "IID already exists for this producer with a different stream ID"
        }
        Some(_) => return Ok(Reply::OK),
        None => {
            stream.idempotence.record(message, id);
            call.server.idempotent.insert(stream.key().clone(), ());
            return Ok(Reply::OK);
        }
    }))
}

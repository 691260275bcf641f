//! Keys, their values and their expiry.

use std::rc::Rc;

use crate::error::{Error, Result};
use crate::event::KeyReason;
use crate::tree::{NameMap, Tree, unshared};
use crate::{Bytes, Event, Stream};

/// What a key holds, and when it expires.
#[derive(Clone, Debug)]
pub struct Key {
    value: Value,
    expires_at: Option<u64>,
}

#[derive(Clone, Debug)]
enum Value {
    String(Bytes),
    Stream(Rc<Stream>),
}

impl Key {
    /// Its value, if that is a stream.
    pub fn stream(&self) -> Option<&Stream> {
        match &self.value {
            Value::Stream(stream) => Some(stream),
            Value::String(_) => None,
        }
    }

    /// Its value, if that is a string.
    pub fn string(&self) -> Option<&Bytes> {
        match &self.value {
            Value::String(string) => Some(string),
            Value::Stream(_) => None,
        }
    }

    /// The time at which it goes.
    pub fn expires_at(&self) -> Option<u64> {
        self.expires_at
    }

    fn stream_mut(&mut self) -> Option<&mut Stream> {
        match &mut self.value {
            Value::Stream(stream) => Some(unshared(stream)),
            Value::String(_) => None,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Keyspace {
    keys: NameMap<Key>,
    expiries: Tree<(u64, Bytes), ()>,
}

impl Keyspace {
    pub fn all(&self) -> &NameMap<Key> {
        &self.keys
    }

    pub fn stream(&self, name: &[u8]) -> Result<Option<&Stream>> {
        self.keys
            .get(name)
            .map(|key| key.stream().ok_or_else(|| Error::WrongType(name.into())))
            .transpose()
    }

    pub fn stream_mut(&mut self, name: &[u8]) -> Result<Option<&mut Stream>> {
        let key = self.keys.get_mut(name);
        key.map(|key| key.stream_mut().ok_or_else(|| Error::WrongType(name.into()))).transpose()
    }

    pub fn existing_stream(&self, name: &[u8]) -> Result<&Stream> {
        self.stream(name)?.ok_or_else(|| Error::NoKey(name.into()))
    }

    pub fn existing_stream_mut(&mut self, name: &[u8]) -> Result<&mut Stream> {
        self.stream_mut(name)?.ok_or_else(|| Error::NoKey(name.into()))
    }

    pub fn string(&self, name: &[u8]) -> Result<Option<&Bytes>> {
        let key = self.keys.get(name);
        key.map(|key| key.string().ok_or_else(|| Error::WrongType(name.into()))).transpose()
    }

    /// The stream's key must be free.
    pub fn add_stream(&mut self, stream: Stream, events: &mut Vec<Event>) {
        let name = stream.key().clone();
        self.put(name, Value::Stream(Rc::new(stream)), KeyReason::StreamCreated, events);
    }

    /// A string that was there keeps its expiry.
    pub fn set_string(&mut self, name: &[u8], string: &[u8], events: &mut Vec<Event>) {
        if self.keys.get(name).is_some_and(|key| key.stream().is_some()) {
            self.remove(name, false, events);
        }
        let value = Bytes::from(string);
        self.put(name.into(), Value::String(value.clone()), KeyReason::StringSet { value }, events);
    }

    fn put(&mut self, name: Bytes, value: Value, reason: KeyReason, events: &mut Vec<Event>) {
        let expires_at = self.keys.get(&name).and_then(Key::expires_at);
        self.keys.insert(name.clone(), Key { value, expires_at });
        events.push(Event::Key { key: name, reason });
    }

    pub fn set_expiry(&mut self, name: &[u8], after: Option<u64>, events: &mut Vec<Event>) {
        let Some(key) = self.keys.get_mut(name) else { return };
        let before = std::mem::replace(&mut key.expires_at, after);
        if before.or(after).is_some() {
            self.reschedule(name, before, after);
            events
                .push(Event::Key { key: name.into(), reason: KeyReason::Expiry { before, after } });
        }
    }

    fn reschedule(&mut self, name: &[u8], before: Option<u64>, after: Option<u64>) {
        if let Some(time) = before {
            self.expiries.remove(&(time, name.into()));
        }
        if let Some(time) = after {
            self.expiries.insert((time, name.into()), ());
        }
    }

    /// Says whether there was such a key.
    pub fn remove(&mut self, name: &[u8], expired: bool, events: &mut Vec<Event>) -> bool {
        let Some(key) = self.keys.remove(name) else { return false };
        self.reschedule(name, key.expires_at, None);
        let held = |stream: &Stream| {
            let pending = stream.groups().iter().map(|(_, group)| group.pending().len()).sum();
            [stream.entries().len(), stream.groups().len(), pending].map(|count| count as u64)
        };
        let [entries, groups, pending] = key.stream().map(held).unwrap_or_default();
        let reason = KeyReason::Removed { entries, groups, pending, expired };
        events.push(Event::Key { key: name.into(), reason });
        true
    }

    pub fn rename(&mut self, from: &[u8], to: &[u8], events: &mut Vec<Event>) {
        let Some(mut key) = self.keys.remove(from) else { return };
        self.remove(to, false, events);
        self.reschedule(from, key.expires_at, None);
        self.reschedule(to, None, key.expires_at);
        if let Some(stream) = key.stream_mut() {
            stream.log.key = to.into();
        }
        self.keys.insert(to.into(), key);
        events.push(Event::Key { key: from.into(), reason: KeyReason::Renamed { to: to.into() } });
    }

    /// The first time at which a key is gone.
    pub fn next_expiry(&self) -> Option<u64> {
        self.expiries.first().map(|((time, _), ())| *time)
    }

    pub fn expire(&mut self, now: u64, events: &mut Vec<Event>) {
        while let Some(((time, name), ())) = self.expiries.first()
            && *time <= now
        {
            self.remove(&name.clone(), true, events);
        }
    }
}

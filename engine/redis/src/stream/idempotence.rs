//! What a stream remembers of each producer's messages, so that a repeat adds nothing.

use crate::event::IdempotenceCounts;
use crate::tree::{NameMap, Queue, Tree};
use crate::{Bytes, Capability, Id, Release, Words};

#[derive(Clone, Debug)]
pub struct Idempotence {
    counts: IdempotenceCounts,
    producers: NameMap<Producer>,
    /// Each producer, by the time at which its oldest message expires.
    expiries: Tree<(u64, Bytes), ()>,
    /// Redis looks for what has expired only in the streams on a list. A producer with no message
    /// does not put its stream there, and so may stay for ever.
    is_swept: bool,
}

#[derive(Clone, Debug, Default)]
struct Producer {
    ids: NameMap<Id>,
    /// The messages, by the order in which they came.
    arrivals: Queue,
}

/// Tells one message of one producer from all others.
pub struct MessageKey {
    producer: Bytes,
    message: Bytes,
}

impl MessageKey {
    pub fn named(producer: &[u8], name: &[u8]) -> Self {
        Self { producer: producer.into(), message: Words::of(&[name]).packed().into() }
    }

    /// The order of the pairs does not count. Two words or more never equal a named message.
    pub fn from_content(producer: &[u8], fields: &[&[u8]]) -> Self {
        let mut repeats = NameMap::<u64>::default();
        for pair in fields.chunks(2) {
            let pair = Bytes::from(Words::of(pair).packed());
            *repeats.get_or_default(&pair) += 1;
        }
        let mut content = Words::default();
        for (pair, count) in repeats.iter() {
            content.push(pair);
            content.push(&count.to_le_bytes());
        }
        Self { producer: producer.into(), message: content.packed().into() }
    }
}

impl Producer {
    fn forget_oldest(&mut self) {
        if let Some(message) = self.arrivals.pop() {
            self.ids.remove(&message);
        }
    }

    /// A message's age is that of its entry's ID. A producer with no message is due at once.
    fn next_expiry(&self, duration_s: u64) -> u64 {
        let oldest = self.arrivals.first().and_then(|message| self.ids.get(message));
        oldest.map_or(0, |id| id.ms.saturating_add(duration_s * 1000))
    }
}

impl Idempotence {
    pub fn new(duration: u64, max_size: u64) -> Self {
        let counts = IdempotenceCounts { duration, max_size, ..IdempotenceCounts::default() };
        Self { counts, producers: NameMap::default(), expiries: Tree::default(), is_swept: false }
    }

    pub fn counts(&self) -> IdempotenceCounts {
        IdempotenceCounts { producers: self.producers.len() as u64, ..self.counts }
    }

    pub fn find(&self, key: &MessageKey) -> Option<Id> {
        self.producers.get(&key.producer)?.ids.get(&key.message).copied()
    }

    pub fn count_duplicate(&mut self) {
        self.counts.duplicates += 1;
    }

    /// Remembers the producer and, if its entry was added, the message.
    pub fn record(&mut self, key: &MessageKey, id: Option<Id>) {
        let mut producer = self.take(&key.producer);
        if let Some(id) = id {
            producer.ids.insert(key.message.clone(), id);
            producer.arrivals.push(key.message.clone());
            self.counts.added += 1;
            self.is_swept = true;
        }
        if producer.ids.len() as u64 > self.counts.max_size {
            producer.forget_oldest();
        }
        self.put(key.producer.clone(), producer);
    }

    /// Any change forgets every message.
    pub fn configure(&mut self, duration: Option<u64>, max_size: Option<u64>, release: Release) {
        let old = self.counts;
        let (duration, max_size) =
            (duration.unwrap_or(old.duration), max_size.unwrap_or(old.max_size));
        if (duration, max_size) != (old.duration, old.max_size) {
            self.counts = IdempotenceCounts { duration, max_size, messages: 0, ..old };
            (self.producers, self.expiries) = Default::default();
            self.is_swept &= !release.has(Capability::ConfigureEndsSweeps);
        }
    }

    pub fn next_expiry(&self) -> Option<u64> {
        // With no producer, the next sweep takes the stream off the list.
        self.is_swept.then(|| self.expiries.first().map_or(0, |((time, _), ())| *time))
    }

    /// RENAME puts a stream on the list to be swept, if it has any producer.
    pub fn resume_sweeps(&mut self) {
        self.is_swept = !self.producers.is_empty();
    }

    pub fn expire(&mut self, now: u64) {
        while let Some(((time, name), ())) = self.expiries.first().cloned()
            && time <= now
            && self.is_swept
        {
            let mut producer = self.take(&name);
            while !producer.ids.is_empty() && producer.next_expiry(self.counts.duration) <= now {
                producer.forget_oldest();
            }
            if !producer.ids.is_empty() {
                self.put(name, producer);
            }
        }
        self.is_swept &= !self.producers.is_empty();
    }

    /// Takes a producer out to be changed. [`Self::put`] puts it back.
    fn take(&mut self, name: &Bytes) -> Producer {
        let producer = self.producers.remove(name).unwrap_or_default();
        self.expiries.remove(&(producer.next_expiry(self.counts.duration), name.clone()));
        self.counts.messages -= producer.ids.len() as u64;
        producer
    }

    fn put(&mut self, name: Bytes, producer: Producer) {
        self.expiries.insert((producer.next_expiry(self.counts.duration), name.clone()), ());
        self.counts.messages += producer.ids.len() as u64;
        self.producers.insert(name, producer);
    }
}

//! What a stream remembers of each producer's messages, so that a repeat adds nothing.

use crate::tree::Tree;
use crate::{Bytes, Id, Words};

#[derive(Clone, Debug)]
pub struct Idempotence {
    /// In seconds.
    pub duration: u64,
    pub max_size: u64,
    pub added: u64,
    pub duplicates: u64,
    producers: Tree<Bytes, Producer>,
}

#[derive(Clone, Debug, Default)]
struct Producer {
    ids: Tree<Bytes, Id>,
    /// The messages, by the order in which they came.
    arrivals: Tree<u64, Bytes>,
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
        let mut repeats = Tree::<Bytes, u64>::default();
        for pair in fields.chunks(2) {
            let pair = Bytes::from(Words::of(pair).packed());
            repeats.insert(pair.clone(), repeats.get(&pair).map_or(1, |count| count + 1));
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
        if let Some((arrival, message)) = self.arrivals.first().cloned() {
            self.arrivals.remove(&arrival);
            self.ids.remove(&message);
        }
    }

    fn oldest(&self) -> Option<&Id> {
        self.ids.get(&self.arrivals.first()?.1)
    }
}

impl Idempotence {
    pub fn new(duration: u64, max_size: u64) -> Self {
        Self { duration, max_size, added: 0, duplicates: 0, producers: Tree::default() }
    }

    pub fn producers(&self) -> usize {
        self.producers.len()
    }

    pub fn messages(&self) -> usize {
        self.producers.iter().map(|(_, producer)| producer.ids.len()).sum()
    }

    pub fn find(&self, key: &MessageKey) -> Option<Id> {
        self.producers.get(&key.producer)?.ids.get(&key.message).copied()
    }

    /// Redis tracks a producer from its first XADD, even one that then fails.
    pub fn meet(&mut self, key: &MessageKey) {
        if self.producers.get(&key.producer).is_none() {
            self.producers.insert(key.producer.clone(), Producer::default());
        }
    }

    pub fn record(&mut self, key: MessageKey, id: Id) {
        let mut producer = self.producers.remove(&key.producer).unwrap_or_default();
        producer.ids.insert(key.message.clone(), id);
        producer.arrivals.insert(self.added, key.message);
        if producer.ids.len() as u64 > self.max_size {
            producer.forget_oldest();
        }
        self.producers.insert(key.producer, producer);
        self.added += 1;
    }

    /// Any change forgets every message.
    pub fn configure(&mut self, duration: u64, max_size: u64) {
        if (duration, max_size) != (self.duration, self.max_size) {
            (self.duration, self.max_size, self.producers) = (duration, max_size, Tree::default());
        }
    }

    /// A message's age is that of its entry's ID.
    pub fn expire(&mut self, now: u64) {
        let is_old = |id: &Id| id.ms.saturating_add(self.duration * 1000) <= now;
        let due =
            self.producers.iter().filter(|(_, producer)| producer.oldest().is_none_or(is_old));
        for name in due.map(|(name, _)| name.clone()).collect::<Vec<_>>() {
            let mut producer = self.producers.remove(&name).unwrap_or_default();
            while producer.oldest().is_some_and(is_old) {
                producer.forget_oldest();
            }
            if !producer.ids.is_empty() {
                self.producers.insert(name, producer);
            }
        }
    }
}

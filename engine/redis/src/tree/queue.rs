//! A [`Tree`] for byte strings that wait their turn.

use super::Tree;
use crate::Bytes;

/// Byte strings in the order of their places. A place is a time, and a sequence number for ties.
pub type Places = Tree<(u64, u64), Bytes>;

/// First in, first out.
#[derive(Clone, Debug, Default)]
pub struct Queue(Places);

impl Queue {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn first(&self) -> Option<&Bytes> {
        self.0.first().map(|(_, item)| item)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Bytes> {
        self.0.iter().map(|(_, item)| item)
    }

    pub fn push(&mut self, item: Bytes) {
        self.0.insert((0, self.0.last().map_or(0, |((_, last), _)| last + 1)), item);
    }

    pub fn pop(&mut self) -> Option<Bytes> {
        let (first, _) = *self.0.first()?;
        self.0.remove(&first)
    }
}

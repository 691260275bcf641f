//! The steps of a history, packed in chunks that forks share.

use std::ops::Range;
use std::rc::Rc;

use pelscope_redis::{Bytes, WordIter};

use crate::script::Action;

const CHUNK_STEPS: usize = 256;

#[derive(Clone, Default)]
pub struct Steps {
    chunks: Vec<Rc<Chunk>>,
    len: usize,
}

#[derive(Clone)]
struct Chunk {
    steps: Vec<Packed>,
    bytes: Vec<u8>,
}

/// An [`Action`] whose text is a range of its chunk's bytes.
#[derive(Clone)]
enum Packed {
    Command(Bytes, Range<usize>),
    Unsent(Bytes, Range<usize>),
    Advance(u64),
    Disconnect(Bytes),
}

impl Steps {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn get(&self, index: usize) -> Option<Action<'_>> {
        let chunk = self.chunks.get(index / CHUNK_STEPS).filter(|_| index < self.len)?;
        let text = |range: &Range<usize>| &chunk.bytes[range.clone()];
        Some(match &chunk.steps[index % CHUNK_STEPS] {
            Packed::Command(client, range) => {
                Action::Command { client, words: WordIter::over(text(range)) }
            }
            Packed::Unsent(client, range) => Action::Unsent { client, line: text(range) },
            Packed::Advance(ms) => Action::Advance(*ms),
            Packed::Disconnect(client) => Action::Disconnect(client),
        })
    }

    pub fn push(&mut self, action: &Action<'_>) {
        let place = self.len % CHUNK_STEPS;
        if place == 0 {
            // The next steps are likely to take about as much room as the last.
            let room = self
                .chunks
                .last()
                .map_or(0, |last| last.bytes.len().min(CHUNK_STEPS * 256) * 9 / 8);
            let steps = Vec::with_capacity(self.len.min(CHUNK_STEPS));
            self.chunks.push(Rc::new(Chunk { steps, bytes: Vec::with_capacity(room) }));
        }
        let chunk = Rc::make_mut(&mut self.chunks[self.len / CHUNK_STEPS]);
        chunk.steps.truncate(place);
        let mut keep = |text: &[u8]| {
            chunk.bytes.extend_from_slice(text);
            chunk.bytes.len() - text.len()..chunk.bytes.len()
        };
        let packed = match *action {
            Action::Command { client, ref words } => {
                Packed::Command(client.clone(), keep(words.packed()))
            }
            Action::Unsent { client, line } => Packed::Unsent(client.clone(), keep(line)),
            Action::Advance(ms) => Packed::Advance(ms),
            Action::Disconnect(client) => Packed::Disconnect(client.clone()),
        };
        chunk.steps.push(packed);
        if place == CHUNK_STEPS - 1 {
            chunk.bytes.shrink_to_fit();
        }
        self.len += 1;
    }

    pub fn truncate(&mut self, len: usize) {
        self.len = len;
        self.chunks.truncate(len.div_ceil(CHUNK_STEPS));
    }

    /// How many steps the two begin with alike.
    pub fn shared_with(&self, other: &Self) -> usize {
        let pairs = self.chunks.iter().zip(&other.chunks);
        let most = self.len.min(other.len);
        let known =
            pairs.take_while(|(ours, theirs)| Rc::ptr_eq(ours, theirs)).count() * CHUNK_STEPS;
        (known..most).find(|&index| self.get(index) != other.get(index)).unwrap_or(most)
    }
}

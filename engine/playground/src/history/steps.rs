//! The steps of a history, packed in chunks that forks share.

use std::cell::Cell;
use std::rc::Rc;

use pelscope_redis::{Bytes, WordIter};

use super::Origin;
use super::script::Action;
use super::writer::Writer;

/// A chunk is closed at either size. A fork copies at most one open chunk, so both are small.
const CHUNK_STEPS: usize = 256;
const CHUNK_BYTES: usize = 16 << 10;
/// A stored step has at most this many bytes for each of its own, as in `\xff`...
const MOST_EXPANSION: u64 = 4;
/// ...and at most this many besides.
const MOST_OVERHEAD: usize = 32;

#[derive(Clone, Default)]
pub struct Steps {
    /// A history uses a chunk's steps up to where the next run begins.
    runs: Vec<Run>,
    len: usize,
    /// Never less than the bytes in the steps, and never lowered.
    bytes_bound: u64,
    /// `bytes_bound` when the steps were last measured, and their size as stored text then.
    measured: Cell<(u64, u64)>,
}

#[derive(Clone)]
struct Run {
    /// The index in the history of the chunk's first step.
    first: usize,
    chunk: Rc<Chunk>,
}

#[derive(Clone, Default)]
struct Chunk {
    steps: Vec<Packed>,
    bytes: Vec<u8>,
    /// How many of its steps were last measured, and their size as stored text.
    measured: Cell<(usize, u64)>,
}

/// An [`Action`] whose text is in its chunk's bytes, from where the step before ends to `end`.
#[derive(Clone)]
struct Packed {
    kind: Kind,
    end: usize,
    origin: Origin,
}

#[derive(Clone)]
enum Kind {
    Command(Bytes),
    Unsent(Bytes),
    Advance(u64),
    Disconnect(Bytes),
}

impl Chunk {
    fn is_closed(&self) -> bool {
        self.steps.len() >= CHUNK_STEPS || self.bytes.len() >= CHUNK_BYTES
    }

    fn start_of(&self, index: usize) -> usize {
        index.checked_sub(1).map_or(0, |before| self.steps[before].end)
    }

    fn get(&self, index: usize) -> (Action<'_>, &Origin) {
        let Packed { kind, end, origin } = &self.steps[index];
        let text = &self.bytes[self.start_of(index)..*end];
        let action = match kind {
            Kind::Command(client) => Action::Command { client, words: WordIter::over(text) },
            Kind::Unsent(client) => Action::Unsent { client, line: text },
            Kind::Advance(ms) => Action::Advance(*ms),
            Kind::Disconnect(client) => Action::Disconnect(client),
        };
        (action, origin)
    }

    /// At least the size of its first `count` steps as stored text.
    fn stored_size(&self, count: usize) -> u64 {
        if self.measured.get().0 != count {
            let mut writer = Writer::continuing(Bytes::default());
            for (action, origin) in (0..count).map(|index| self.get(index)) {
                writer.step(action, origin);
            }
            self.measured.set((count, writer.len() as u64));
        }
        self.measured.get().1
    }
}

impl Steps {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn get(&self, index: usize) -> Option<(Action<'_>, &Origin)> {
        let last = self.runs.last().filter(|_| index < self.len)?;
        let run = match index >= last.first {
            true => last,
            false => &self.runs[self.runs.partition_point(|run| run.first <= index) - 1],
        };
        Some(run.chunk.get(index - run.first))
    }

    pub fn push(&mut self, action: &Action<'_>, origin: Origin) {
        let (kind, client, text): (_, &[u8], &[u8]) = match *action {
            Action::Command { client, ref words } => {
                (Kind::Command(client.clone()), client, words.packed())
            }
            Action::Unsent { client, line } => (Kind::Unsent(client.clone()), client, line),
            Action::Advance(ms) => (Kind::Advance(ms), &[], &[]),
            Action::Disconnect(client) => (Kind::Disconnect(client.clone()), client, &[]),
        };
        self.bytes_bound += (client.len() + text.len() + MOST_OVERHEAD + origin.size()) as u64;
        let chunk = self.open_chunk();
        chunk.bytes.extend_from_slice(text);
        chunk.steps.push(Packed { kind, end: chunk.bytes.len(), origin });
        if chunk.is_closed() {
            chunk.bytes.shrink_to_fit();
            chunk.steps.shrink_to_fit();
        }
        self.len += 1;
    }

    /// The chunk that the next step goes into, with nothing after the history's last step.
    fn open_chunk(&mut self) -> &mut Chunk {
        if self.runs.last().is_none_or(|run| run.chunk.is_closed()) {
            // The next steps are likely to take about as much room as the last.
            let last = self.runs.last().map(|run| &run.chunk).filter(|it| it.steps.len() > 1);
            let (steps, bytes) = last.map_or((0, 0), |it| (it.steps.len(), it.bytes.len()));
            let chunk = Chunk {
                steps: Vec::with_capacity(steps),
                bytes: Vec::with_capacity(bytes.min(CHUNK_BYTES) * 9 / 8),
                ..Chunk::default()
            };
            self.runs.push(Run { first: self.len, chunk: Rc::new(chunk) });
        }
        let run = self.runs.last_mut().expect("there is one now");
        let (chunk, used) = (Rc::make_mut(&mut run.chunk), self.len - run.first);
        chunk.bytes.truncate(chunk.start_of(used));
        chunk.steps.truncate(used);
        chunk.measured.take();
        chunk
    }

    /// Replaces the origin of the last step.
    pub fn set_last_origin(&mut self, origin: Origin) {
        self.bytes_bound += origin.size() as u64;
        if let Some(run) = self.runs.last_mut() {
            let chunk = Rc::make_mut(&mut run.chunk);
            chunk.steps[self.len - 1 - run.first].origin = origin;
            chunk.measured.take();
        }
    }

    pub fn truncate(&mut self, len: usize) {
        self.len = len;
        self.runs.truncate(self.runs.partition_point(|run| run.first < len));
    }

    /// Whether the steps take more than `most` bytes as stored text.
    pub fn is_larger_than(&self, most: u64) -> bool {
        // Measuring means writing them out, so it waits until they could have grown that large.
        let (bound_then, size_then) = self.measured.get();
        if size_then + (self.bytes_bound - bound_then) * MOST_EXPANSION <= most {
            return false;
        }
        let size =
            |(index, run): (usize, &Run)| run.chunk.stored_size(self.end_of(index) - run.first);
        let size = self.runs.iter().enumerate().map(size).sum();
        self.measured.set((self.bytes_bound, size));
        size > most
    }

    fn end_of(&self, run: usize) -> usize {
        self.runs.get(run + 1).map_or(self.len, |next| next.first)
    }

    /// How many steps the two begin with alike.
    pub fn shared_with(&self, other: &Self) -> usize {
        let is_same = |(ours, theirs): &(&Run, &Run)| {
            ours.first == theirs.first && Rc::ptr_eq(&ours.chunk, &theirs.chunk)
        };
        let same_runs = self.runs.iter().zip(&other.runs).take_while(is_same).count();
        let known =
            same_runs.checked_sub(1).map_or(0, |last| self.end_of(last).min(other.end_of(last)));
        let most = self.len.min(other.len);
        let differs = |&index: &usize| match (self.get(index), other.get(index)) {
            (Some(ours), Some(theirs)) => ours.0 != theirs.0 || ours.1.pasted != theirs.1.pasted,
            _ => true,
        };
        (known..most).find(differs).unwrap_or(most)
    }
}

impl Origin {
    /// Roughly the bytes in it that are stored.
    fn size(&self) -> usize {
        self.pasted.as_deref().map_or(0, |pasted| {
            let variable =
                pasted.variable.iter().flat_map(|(name, value)| [Some(name), value.as_ref()]);
            let keys = pasted.aliases.iter().map(|alias| &alias.key);
            let texts = variable.flatten().chain(keys).chain(&pasted.shown);
            texts.map(|text| text.len() + MOST_OVERHEAD).sum()
        })
    }
}

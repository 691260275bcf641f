//! The storage nodes that Redis would keep the entries in. Only their bounds and sizes are
//! tracked, since trimming depends on them.

use super::Fields;
use crate::tree::Tree;
use crate::{Id, args};

const LARGEST_NODE: u64 = 1 << 30;
/// A node's header and end marks.
const FRAMING: u64 = 9;
const ENTRY_FLAGS: u64 = 2;

/// Zero means no limit.
#[derive(Clone, Copy, Debug)]
pub struct NodeLimits {
    pub entries: u64,
    pub bytes: u64,
}

/// By the ID of the first entry that each took.
#[derive(Clone, Debug, Default)]
pub struct Nodes(Tree<Id, StorageNode>);

#[derive(Clone, Debug)]
pub struct StorageNode {
    pub live: u64,
    deleted: u64,
    /// The last ID that it took, deleted or not.
    pub last: Id,
    /// XSETID can make it take an ID below that of an entry that it has deleted.
    rewinds: Vec<Rewind>,
    /// Encoded size, apart from the two counts.
    size: u64,
    /// The first entry; later ones with the same field names do not store them again.
    model: Fields,
}

#[derive(Clone, Copy, Debug)]
struct Rewind {
    /// The highest ID that the node had taken.
    from: Id,
    /// The ID that it took next.
    to: Id,
}

impl Nodes {
    pub fn all(&self) -> &Tree<Id, StorageNode> {
        &self.0
    }

    pub fn append(&mut self, id: Id, words: &[&[u8]], fields: &Fields, limits: NodeLimits) {
        let pairs = words.len() as i64 / 2;
        let names = || words.iter().step_by(2).copied();
        let names_size = || integer_size(pairs) + names().map(word_size).sum::<u64>();
        let first = match self.0.last() {
            Some((first, node)) if node.has_room(words, limits) => *first,
            _ => {
                let size = FRAMING + names_size();
                self.0.insert(
                    id,
                    StorageNode {
                        live: 0,
                        deleted: 0,
                        last: id,
                        rewinds: Vec::new(),
                        size,
                        model: fields.clone(),
                    },
                );
                id
            }
        };
        let Some(node) = self.0.get_mut(&first) else { return };
        let framing = match node.model.iter().step_by(2).eq(names()) {
            true => integer_size(pairs + 3),
            false => names_size() + integer_size(2 * pairs + 4),
        };
        node.size += ENTRY_FLAGS
            + integer_size(id.ms.wrapping_sub(first.ms) as i64)
            + integer_size(id.seq.wrapping_sub(first.seq) as i64)
            + words.iter().skip(1).step_by(2).map(|value| word_size(value)).sum::<u64>()
            + framing;
        if id < node.last {
            let from = node.rewinds.last().map_or(node.last, |earlier| earlier.from.max(node.last));
            node.rewinds.push(Rewind { from, to: id });
        }
        node.live += 1;
        node.last = id;
    }

    fn holding(&self, id: Id) -> Option<&(Id, StorageNode)> {
        self.0.at(self.0.count_through(&id).checked_sub(1)?)
    }

    pub fn mark_deleted(&mut self, id: Id) {
        if let Some(&(first, _)) = self.holding(id)
            && let Some(node) = self.0.get_mut(&first)
        {
            node.live = node.live.saturating_sub(1);
            node.deleted += 1;
        }
    }

    /// Frees the node that `id` belongs to, if nothing in it is live.
    pub fn free_if_empty(&mut self, id: Id) {
        if let Some(&(first, StorageNode { live: 0, .. })) = self.holding(id) {
            self.0.remove(&first);
        }
    }
}

impl StorageNode {
    /// Whether a deleted entry with an ID of at least `least` is stored before `id`.
    pub fn has_higher_before(&self, id: Id, least: Id) -> bool {
        self.rewinds.iter().any(|rewind| rewind.to <= id && rewind.from >= least)
    }
    fn has_room(&self, words: &[&[u8]], limits: NodeLimits) -> bool {
        let size = self.size + integer_size(self.live as i64) + integer_size(self.deleted as i64);
        let incoming: u64 = words.iter().map(|word| word.len() as u64).sum();
        size + incoming < LARGEST_NODE
            && (limits.bytes == 0 || size + incoming < limits.bytes)
            && (limits.entries == 0 || self.live + self.deleted < limits.entries)
    }
}

fn integer_size(number: i64) -> u64 {
    match number {
        0..128 => 2,
        -0x1000..0x1000 => 3,
        -0x8000..0x8000 => 4,
        -0x80_0000..0x80_0000 => 5,
        -0x8000_0000..0x8000_0000 => 6,
        _ => 10,
    }
}

fn word_size(word: &[u8]) -> u64 {
    if let Some(number) = args::canonical_integer(word) {
        return integer_size(number);
    }
    let steps =
        |size: u64, bounds: &[u64]| bounds.iter().filter(|&&bound| size >= bound).count() as u64;
    let length = word.len() as u64;
    let encoded = length + [1, 2, 5][steps(length, &[64, 4096]) as usize];
    encoded + 1 + steps(encoded, &[128, 16_383, 2_097_151, 268_435_455])
}

//! An ordered map that is cloned in constant time and can be entered at any rank.
//!
//! Forks and checkpoints need the first, and windowed views the second; no published map has
//! both. It is a B-tree whose nodes are shared until written. Nodes are dropped when empty and
//! never merged, which suits streams: they grow at one end and shrink at the other.
//!
//! Each pair of key and value types compiles another copy of [`Tree`], which adds to an embed's
//! download. Use a [`NameMap`], or a pair that is in use already, where one will do.

mod name_map;
mod queue;

use std::borrow::Borrow;
use std::rc::Rc;

pub use name_map::NameMap;
pub(crate) use queue::{Places, Queue};

const NODE_CAPACITY: usize = 32;

/// An ordered map. An item's rank is the number of items before it.
#[derive(Clone, Debug)]
pub struct Tree<K, V> {
    root: Rc<Node<K, V>>,
    len: usize,
}

#[derive(Clone, Debug)]
enum Node<K, V> {
    Leaf(Vec<(K, V)>),
    /// Each key is a lower bound for its subtree, except the first, which is never consulted.
    Branch(Vec<(K, Tree<K, V>)>),
}

impl<K, V> Default for Tree<K, V> {
    fn default() -> Self {
        Self { root: Rc::new(Node::Leaf(Vec::new())), len: 0 }
    }
}

impl<K, V> Tree<K, V> {
    /// The number of items.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there is no item.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Whether `other` is a clone that neither has changed since.
    pub fn is_clone_of(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.root, &other.root)
    }

    /// The item with the lowest key.
    pub fn first(&self) -> Option<&(K, V)> {
        self.at(0)
    }

    /// The item with the highest key.
    pub fn last(&self) -> Option<&(K, V)> {
        match &*self.root {
            Node::Leaf(items) => items.last(),
            Node::Branch(children) => children.last()?.1.last(),
        }
    }

    /// The item that has `rank` items before it.
    pub fn at(&self, rank: usize) -> Option<&(K, V)> {
        self.leaf_from(rank).first()
    }

    /// The items in order.
    pub fn iter(&self) -> Iter<'_, K, V> {
        self.iter_from(0)
    }

    /// The items in order, leaving out the first `rank` without visiting them.
    pub fn iter_from(&self, rank: usize) -> Iter<'_, K, V> {
        Iter { tree: self, rank, leaf: &[] }
    }

    /// The item at `rank` and those after it in the same leaf.
    fn leaf_from(&self, rank: usize) -> &[(K, V)] {
        if rank >= self.len {
            return &[];
        }
        match &*self.root {
            Node::Leaf(items) => &items[rank..],
            Node::Branch(children) => {
                // Count from the nearer end, since most work is at one end or the other.
                let (mut index, mut before);
                if rank < self.len / 2 {
                    (index, before) = (0, 0);
                    while before + children[index].1.len <= rank {
                        before += children[index].1.len;
                        index += 1;
                    }
                } else {
                    (index, before) = (children.len(), self.len);
                    while before > rank {
                        index -= 1;
                        before -= children[index].1.len;
                    }
                }
                children[index].1.leaf_from(rank - before)
            }
        }
    }
}

impl<K: Ord + Clone, V: Clone> Tree<K, V> {
    /// The value of `key`.
    pub fn get<Q: Ord + ?Sized>(&self, key: &Q) -> Option<&V>
    where
        K: Borrow<Q>,
    {
        self.item(key).map(|(_, value)| value)
    }

    /// Like [`Tree::get`], with the stored key, which may be cheaper to clone than to rebuild.
    pub fn item<Q: Ord + ?Sized>(&self, key: &Q) -> Option<&(K, V)>
    where
        K: Borrow<Q>,
    {
        match &*self.root {
            Node::Leaf(items) => items.get(search(items, key).ok()?),
            Node::Branch(children) => children[child_for(children, key)].1.item(key),
        }
    }

    /// The value of `key`, to change. The nodes on the way are copied if a clone shares them.
    pub fn get_mut<Q: Ord + ?Sized>(&mut self, key: &Q) -> Option<&mut V>
    where
        K: Borrow<Q>,
    {
        self.item_mut(key).map(|(_, value)| value)
    }

    /// Like [`Tree::get_mut`], with the stored key.
    pub fn item_mut<Q: Ord + ?Sized>(&mut self, key: &Q) -> Option<(&K, &mut V)>
    where
        K: Borrow<Q>,
    {
        match unshared(&mut self.root) {
            Node::Leaf(items) => {
                let index = search(items, key).ok()?;
                let (key, value) = &mut items[index];
                Some((key, value))
            }
            Node::Branch(children) => {
                let index = child_for(children, key);
                children[index].1.item_mut(key)
            }
        }
    }

    /// `Ok` with the rank of `key`, or `Err` with the rank that it would have.
    pub fn rank<Q: Ord + ?Sized>(&self, key: &Q) -> Result<usize, usize>
    where
        K: Borrow<Q>,
    {
        match &*self.root {
            Node::Leaf(items) => search(items, key),
            Node::Branch(children) => {
                let index = child_for(children, key);
                let total = |part: &[(K, Self)]| part.iter().map(|c| c.1.len).sum::<usize>();
                let (left, right) = children.split_at(index);
                let before =
                    if left.len() < right.len() { total(left) } else { self.len - total(right) };
                children[index].1.rank(key).map(|rank| before + rank).map_err(|rank| before + rank)
            }
        }
    }

    /// How many keys are less than `key`.
    pub fn count_below(&self, key: &K) -> usize {
        self.rank(key).unwrap_or_else(|rank| rank)
    }

    /// How many keys are at most `key`.
    pub fn count_through(&self, key: &K) -> usize {
        self.rank(key).map_or_else(|rank| rank, |rank| rank + 1)
    }

    /// Stores `value` and returns the one that it replaces.
    pub fn insert(&mut self, key: K, value: V) -> Option<V> {
        let mut overflow = None;
        let replaced = self.insert_below(key, value, &mut overflow);
        if let Some(right) = overflow {
            let len = self.len + right.1.len;
            let left = (right.0.clone(), self.clone());
            *self = Self { root: Rc::new(Node::Branch(vec![left, right])), len };
        }
        replaced
    }

    /// A node that is full leaves its new right-hand sibling in `overflow`.
    fn insert_below(&mut self, key: K, value: V, overflow: &mut Option<(K, Self)>) -> Option<V> {
        let (bound, len, node) = match unshared(&mut self.root) {
            Node::Leaf(items) => {
                let index = match search(items, &key) {
                    Ok(index) => return Some(std::mem::replace(&mut items[index].1, value)),
                    Err(index) => index,
                };
                self.len += 1;
                let right = insert_or_split(items, index, (key, value))?;
                (right[0].0.clone(), right.len(), Node::Leaf(right))
            }
            Node::Branch(children) => {
                let index = child_for(children, &key);
                if let Some(replaced) = children[index].1.insert_below(key, value, overflow) {
                    return Some(replaced);
                }
                self.len += 1;
                let right = insert_or_split(children, index + 1, overflow.take()?)?;
                (right[0].0.clone(), right.iter().map(|c| c.1.len).sum(), Node::Branch(right))
            }
        };
        self.len -= len;
        *overflow = Some((bound, Self { root: Rc::new(node), len }));
        None
    }

    /// Removes `key`, and returns its value.
    pub fn remove<Q: Ord + ?Sized>(&mut self, key: &Q) -> Option<V>
    where
        K: Borrow<Q>,
    {
        let removed = match unshared(&mut self.root) {
            Node::Leaf(items) => items.remove(search(items, key).ok()?).1,
            Node::Branch(children) => {
                let index = child_for(children, key);
                let removed = children[index].1.remove(key)?;
                if children[index].1.is_empty() {
                    children.remove(index);
                }
                match children.as_slice() {
                    [] => self.root = Self::default().root,
                    [(_, only)] => self.root = only.root.clone(),
                    _ => {}
                }
                removed
            }
        };
        self.len -= 1;
        Some(removed)
    }
}

/// [`Rc::make_mut`], with its usual case small enough to be inlined.
#[inline]
pub(crate) fn unshared<T: Clone>(shared: &mut Rc<T>) -> &mut T {
    #[cold]
    #[inline(never)]
    fn copy<T: Clone>(shared: &mut Rc<T>) {
        *shared = Rc::new(T::clone(shared));
    }
    if Rc::strong_count(shared) > 1 {
        copy(shared);
    }
    Rc::get_mut(shared).expect("it has one owner")
}

#[inline]
fn search<K: Borrow<Q>, T, Q: Ord + ?Sized>(items: &[(K, T)], key: &Q) -> Result<usize, usize> {
    // The newest item is the usual target, so it is tried first.
    let (mut low, mut high) = (0, items.len());
    let mut probe = high.wrapping_sub(1);
    while low < high {
        match items[probe].0.borrow().cmp(key) {
            std::cmp::Ordering::Less => low = probe + 1,
            std::cmp::Ordering::Equal => return Ok(probe),
            std::cmp::Ordering::Greater => high = probe,
        }
        probe = (low + high) / 2;
    }
    Err(low)
}

fn child_for<K: Borrow<Q>, T, Q: Ord + ?Sized>(children: &[(K, T)], key: &Q) -> usize {
    search(&children[1..], key).map_or_else(|index| index, |index| index + 1)
}

/// Inserts `item`, and returns the right-hand part if the node had to split. Appending leaves the
/// left part full, so that a growing stream wastes no room.
fn insert_or_split<T>(items: &mut Vec<T>, index: usize, item: T) -> Option<Vec<T>> {
    if items.len() < NODE_CAPACITY {
        if items.len() == items.capacity() {
            items.reserve_exact((items.len() + 1).min(NODE_CAPACITY - items.len()));
        }
        items.insert(index, item);
        return None;
    }
    let middle = if index == NODE_CAPACITY { index } else { NODE_CAPACITY / 2 };
    let mut right = items.split_off(middle);
    right.reserve_exact(middle);
    let (part, index) = if index < middle { (items, index) } else { (&mut right, index - middle) };
    part.insert(index, item);
    Some(right)
}

/// An iterator over a [`Tree`].
#[derive(Clone, Debug)]
pub struct Iter<'a, K, V> {
    tree: &'a Tree<K, V>,
    rank: usize,
    leaf: &'a [(K, V)],
}

impl<'a, K, V> Iterator for Iter<'a, K, V> {
    type Item = &'a (K, V);

    fn next(&mut self) -> Option<Self::Item> {
        if self.leaf.is_empty() {
            self.leaf = self.tree.leaf_from(self.rank);
        }
        let item = self.leaf.split_off_first()?;
        self.rank += 1;
        Some(item)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::Tree;

    #[test]
    fn agrees_with_the_standard_map_and_leaves_clones_alone() {
        let (mut tree, mut model) = (Tree::default(), BTreeMap::new());
        let mut clones = Vec::new();
        let mut seed = 1u64;
        for step in 0..120_000u64 {
            seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            let phase = step / 10_000 % 4;
            let key = if phase < 2 { (seed >> 40) % 5_000 } else { step % 10_000 };
            if phase % 2 == 0 || (phase == 1 && seed >> 62 == 0) {
                assert_eq!(tree.insert(key, step), model.insert(key, step));
            } else {
                assert_eq!(tree.remove(&key), model.remove(&key));
            }
            assert_eq!(tree.get(&(key ^ 1)), model.get(&(key ^ 1)));
            if step % 997 == 0 {
                assert_eq!(tree.count_below(&key), model.range(..key).count());
                assert_eq!(tree.count_through(&key), model.range(..=key).count());
                clones.push((tree.clone(), model.clone()));
            }
        }
        for (tree, model) in clones {
            assert_eq!(tree.len(), model.len());
            assert_eq!(tree.last().copied(), model.clone().pop_last());
            assert!(tree.iter_from(7).copied().eq(model.into_iter().skip(7)));
        }
    }
}

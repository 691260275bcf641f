//! A [`Tree`] for things that have names: keys, groups, consumers, clients.

use std::any::Any;
use std::fmt;
use std::marker::PhantomData;
use std::rc::Rc;

use super::Tree;
use crate::Bytes;

/// A map from names, with the order and the ranks of a [`Tree`].
///
/// Each item is behind a pointer that does not say its type. All these maps therefore share one
/// compiled copy of the tree, which keeps the wasm small. It also means that a change after a clone
/// copies one item, and not its neighbours too.
pub struct NameMap<V> {
    /// Every value is a `(Bytes, V)`.
    items: Tree<Bytes, Rc<dyn Any>>,
    values: PhantomData<V>,
}

impl<V> Default for NameMap<V> {
    fn default() -> Self {
        Self { items: Tree::default(), values: PhantomData }
    }
}

impl<V> Clone for NameMap<V> {
    fn clone(&self) -> Self {
        Self { items: self.items.clone(), values: PhantomData }
    }
}

impl<V: fmt::Debug + Clone + 'static> fmt::Debug for NameMap<V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

impl<V: Clone + 'static> NameMap<V> {
    /// The number of items.
    pub fn len(&self) -> usize {
        self.items.len()
    }

    /// Whether there is no item.
    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    /// The item with the lowest name.
    pub fn first(&self) -> Option<&(Bytes, V)> {
        self.at(0)
    }

    /// The item with the highest name.
    pub fn last(&self) -> Option<&(Bytes, V)> {
        self.items.last().map(Self::typed)
    }

    /// The item that has `rank` items before it.
    pub fn at(&self, rank: usize) -> Option<&(Bytes, V)> {
        self.items.at(rank).map(Self::typed)
    }

    /// The items in order.
    pub fn iter(&self) -> impl Iterator<Item = &(Bytes, V)> + Clone {
        self.iter_from(0)
    }

    /// The items in order, leaving out the first `rank` without visiting them.
    pub fn iter_from(&self, rank: usize) -> impl Iterator<Item = &(Bytes, V)> + Clone {
        self.items.iter_from(rank).map(Self::typed)
    }

    /// The value of `name`.
    pub fn get(&self, name: &[u8]) -> Option<&V> {
        self.item(name).map(|(_, value)| value)
    }

    /// Like [`NameMap::get`], with the stored name, which is cheaper to clone than to rebuild.
    pub fn item(&self, name: &[u8]) -> Option<&(Bytes, V)> {
        self.items.item(name).map(Self::typed)
    }

    /// The value of `name`, to change. It is copied first if a clone shares it.
    pub fn get_mut(&mut self, name: &[u8]) -> Option<&mut V> {
        self.item_mut(name).map(|(_, value)| value)
    }

    /// Like [`NameMap::get_mut`], with the stored name.
    pub fn item_mut(&mut self, name: &[u8]) -> Option<(&Bytes, &mut V)> {
        let item = self.items.get_mut(name)?;
        if Rc::strong_count(item) > 1 {
            Self::copy(item);
        }
        let (name, value) = Rc::get_mut(item)?.downcast_mut::<(Bytes, V)>()?;
        Some((name, value))
    }

    /// Like [`NameMap::get_mut`], adding the default value if the name is new.
    pub fn get_or_default(&mut self, name: &Bytes) -> &mut V
    where
        V: Default,
    {
        if self.rank(name).is_err() {
            self.insert(name.clone(), V::default());
        }
        self.get_mut(name).expect("it is there now")
    }

    /// `Ok` with the rank of `name`, or `Err` with the rank that it would have.
    pub fn rank(&self, name: &[u8]) -> Result<usize, usize> {
        self.items.rank(name)
    }

    /// How many names are less than `name`.
    pub fn count_below(&self, name: &Bytes) -> usize {
        self.rank(name).unwrap_or_else(|rank| rank)
    }

    /// Stores `value`, and says whether the name is new.
    pub fn insert(&mut self, name: Bytes, value: V) -> bool {
        self.items.insert(name.clone(), Rc::new((name, value))).is_none()
    }

    /// Removes `name`, and returns its value.
    pub fn remove(&mut self, name: &[u8]) -> Option<V> {
        // Values are cheap to clone, and this compiles to less code than moving one out.
        let value = self.get(name)?.clone();
        self.items.remove(name);
        Some(value)
    }

    fn typed((_, item): &(Bytes, Rc<dyn Any>)) -> &(Bytes, V) {
        item.downcast_ref().expect("only `insert` adds items")
    }

    #[cold]
    fn copy(item: &mut Rc<dyn Any>) {
        if let Some(shared) = item.downcast_ref::<(Bytes, V)>() {
            *item = Rc::new(shared.clone());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::NameMap;

    #[test]
    fn a_change_leaves_a_clone_alone() {
        let mut map = NameMap::default();
        assert!(map.insert("b".into(), 1) && map.insert("a".into(), 2));
        let clone = map.clone();
        *map.get_mut(b"b").unwrap() += 10;
        assert_eq!(map.remove(b"a"), Some(2));
        assert_eq!(format!("{map:?} {clone:?}"), r#"[("b", 11)] [("a", 2), ("b", 1)]"#);
    }
}

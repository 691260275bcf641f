//! A list of byte strings in one allocation, each behind its length.

const PREFIX: usize = size_of::<u32>();

/// The words of a command.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Words(Vec<u8>);

impl Words {
    pub(crate) fn with_capacity(bytes: usize) -> Self {
        Self(Vec::with_capacity(bytes))
    }

    /// A copy of `source`.
    pub fn of(source: &[&[u8]]) -> Self {
        let mut words = Self::with_capacity(source.iter().map(|word| PREFIX + word.len()).sum());
        source.iter().for_each(|word| words.push(word));
        words
    }

    /// Adds a word at the end.
    #[inline]
    pub fn push(&mut self, word: &[u8]) {
        self.0.extend_from_slice(&(word.len() as u32).to_le_bytes());
        self.0.extend_from_slice(word);
    }

    /// Removes the words, and keeps their memory for the next.
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Whether there is no word.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The words, in order.
    pub fn iter(&self) -> WordIter<'_> {
        WordIter(&self.0)
    }

    /// The form that [`WordIter::over`] reads, for those who keep many lists in one buffer.
    pub fn packed(&self) -> &[u8] {
        &self.0
    }
}

impl<W: AsRef<[u8]>> FromIterator<W> for Words {
    fn from_iter<I: IntoIterator<Item = W>>(source: I) -> Self {
        let mut words = Self::default();
        source.into_iter().for_each(|word| words.push(word.as_ref()));
        words
    }
}

/// An iterator over [`Words`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WordIter<'a>(&'a [u8]);

impl<'a> WordIter<'a> {
    /// Reads what [`Words::packed`] gave.
    pub fn over(packed: &'a [u8]) -> Self {
        Self(packed)
    }

    /// The words still to come, in the form that [`WordIter::over`] reads.
    pub fn packed(&self) -> &'a [u8] {
        self.0
    }
}

impl<'a> Iterator for WordIter<'a> {
    type Item = &'a [u8];

    fn next(&mut self) -> Option<&'a [u8]> {
        let (length, rest) = self.0.split_first_chunk::<PREFIX>()?;
        let (word, rest) = rest.split_at_checked(u32::from_le_bytes(*length) as usize)?;
        self.0 = rest;
        Some(word)
    }
}

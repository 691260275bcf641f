//! Where a step came from, and what its paste said about it.

use std::rc::Rc;

use pelscope_redis::{Bytes, Id};

/// Where a step came from. Only `pasted` is stored with the history.
#[derive(Clone, Debug, Default)]
pub struct Origin {
    /// The line of the input that it was read from, counted from 1; 0 if it was read from none.
    pub line: u32,
    /// In an embed, how many of the author's commands have run after it; 0 for the reader's own.
    pub authored: u32,
    /// What the paste said about it.
    pub pasted: Option<Rc<Pasted>>,
}

impl Origin {
    /// The `authored` of a step that only prepares for an author's command.
    pub const PRELUDE: u32 = u32::MAX;

    /// Which of the author's commands the step is, counted from 1.
    pub fn number(&self) -> Option<usize> {
        (1..Self::PRELUDE).contains(&self.authored).then_some(self.authored as usize)
    }
}

/// What a paste said about one of its commands.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Pasted {
    /// The reply that the author got, as the paste prints it.
    pub shown: Option<Bytes>,
    /// The author's IDs that this step revealed.
    pub aliases: Vec<Alias>,
    /// A shell variable that took the reply, and its value here. The value is absent if unknown.
    pub variable: Option<(Bytes, Option<Bytes>)>,
}

/// An entry that has one ID in a paste and another here, since `*` goes by the clock.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Alias {
    /// The stream's key.
    pub key: Bytes,
    /// The ID on the author's server.
    pub theirs: Id,
    /// The ID here.
    pub ours: Id,
}

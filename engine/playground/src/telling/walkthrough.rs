//! An author's example, as a reader steps through it.

//! The allocator. Wasm memory never shrinks, so only the allocator knows how much is in use.

#[cfg(target_family = "wasm")]
mod allocator;

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

static IN_USE: AtomicUsize = AtomicUsize::new(0);

pub fn in_use() -> usize {
    IN_USE.load(Relaxed)
}

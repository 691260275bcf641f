//! The allocator. Wasm memory never shrinks, so only the allocator knows how much is in use.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

static IN_USE: AtomicUsize = AtomicUsize::new(0);

pub fn in_use() -> usize {
    IN_USE.load(Relaxed)
}

#[cfg(target_family = "wasm")]
mod counted {
    use std::alloc::{GlobalAlloc, Layout};

    use talc::wasm::{WasmDynamicTalc, new_wasm_dynamic_allocator};

    use super::{IN_USE, Relaxed};

    struct Counted(WasmDynamicTalc);

    #[global_allocator]
    static HEAP: Counted = Counted(new_wasm_dynamic_allocator());

    // SAFETY: every call goes to the inner allocator unchanged.
    unsafe impl GlobalAlloc for Counted {
        unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
            IN_USE.fetch_add(layout.size(), Relaxed);
            unsafe { self.0.alloc(layout) }
        }

        unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
            IN_USE.fetch_sub(layout.size(), Relaxed);
            unsafe { self.0.dealloc(block, layout) }
        }

        unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
            IN_USE.fetch_add(size.wrapping_sub(layout.size()), Relaxed);
            unsafe { self.0.realloc(block, layout, size) }
        }
    }
}

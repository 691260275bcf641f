//! talc, with a count of the bytes in use, and memory that grows in large steps.

use std::alloc::{GlobalAlloc, Layout};
use std::arch::wasm32::{memory_grow, memory_size};
use std::ptr::NonNull;

use talc::base::{Talc, binning::Binning};
use talc::cell::TalcSyncCell;
use talc::source::Source;
use talc::wasm::WasmBinning;

use super::{IN_USE, Relaxed};

const PAGE: usize = 1 << 16;
const LEAST_PAGES: usize = 16;
const MOST_SPARE_PAGES: usize = 256;

#[global_allocator]
static HEAP: Counted = Counted(TalcSyncCell::new_wasm(Growth { end: None }));

struct Counted(TalcSyncCell<Growth, WasmBinning>);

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

/// Each growth can cost V8 a garbage collection, and talc's own source adds one page at a time.
#[derive(Debug)]
struct Growth {
    end: Option<NonNull<u8>>,
}

// SAFETY: it allocates nothing, and gives talc only pages that it has just added.
unsafe impl Source for Growth {
    fn acquire<B: Binning>(talc: &mut Talc<Self, B>, layout: Layout) -> Result<(), ()> {
        // The spare page is for talc's own records.
        let needed = (layout.size() + layout.align()).div_ceil(PAGE) + 1;
        let ample = needed.max((memory_size::<0>() / 8).clamp(LEAST_PAGES, MOST_SPARE_PAGES));
        let grow =
            |pages| Some((memory_grow::<0>(pages), pages)).filter(|grown| grown.0 != usize::MAX);
        let (before, pages) = grow(ample).or_else(|| grow(needed)).ok_or(())?;
        let start = (before * PAGE) as *mut u8;
        talc.source.end = match talc.source.end {
            Some(end) if end.as_ptr() == start => {
                Some(unsafe { talc.extend(end, start.wrapping_add(pages * PAGE)) })
            }
            _ => unsafe { talc.claim(start, pages * PAGE) },
        };
        Ok(())
    }
}

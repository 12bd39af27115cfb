//! Counts the memory in use, so that `js/src/handle.ts` knows what each grid really holds.

use std::alloc::System;

use cap::Cap;
use wasm_bindgen::prelude::*;

#[global_allocator]
static ALLOCATOR: Cap<System> = Cap::new(System, usize::MAX);

/// The bytes that are allocated now.
#[wasm_bindgen]
pub fn allocated() -> usize {
    ALLOCATOR.allocated()
}

//! Memory for whole grids, which reports failure where `Vec` would abort.

use std::ops::{Deref, DerefMut, Range};

use bytemuck::Pod;
use memmap2::MmapMut;

use super::debug::brief_debug;
use super::error::{Error, Result};
use super::vectors::filled;

const HUGE_PAGE: usize = 2 << 20;

/// A slice of numbers that owns its memory, on huge pages where the system grants them.
///
/// Faulting in small pages costs about as much as a search does, so results live here. Layers
/// gain from it too.
pub struct Buffer<T>(Memory<T>);

enum Memory<T> {
    Heap(Vec<T>),
    Mapped(MmapMut, Range<usize>),
}

impl<T: Pod> Buffer<T> {
    pub(crate) fn try_clone(&self) -> Result<Self> {
        let mut copy = Self::zeroed(self.len())?;
        copy.copy_from_slice(self);
        Ok(copy)
    }

    /// `len` zeros, or [`Error::OutOfMemory`].
    pub fn zeroed(len: usize) -> Result<Self> {
        let bytes = len.saturating_mul(size_of::<T>());
        if bytes < HUGE_PAGE || cfg!(not(any(unix, windows))) {
            return Ok(Self(Memory::Heap(filled(T::zeroed(), len)?)));
        }
        let map = MmapMut::map_anon(bytes.saturating_add(2 * HUGE_PAGE))
            .map_err(|_| Error::OutOfMemory { bytes })?;
        // If the system refuses huge pages, small ones work too.
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        let start = map.as_ptr().addr().wrapping_neg() % HUGE_PAGE;
        Ok(Self(Memory::Mapped(map, start..start + bytes)))
    }
}

/// Like a `Vec`, it aborts if there is no memory for the copy.
impl<T: Pod> Clone for Buffer<T> {
    fn clone(&self) -> Self {
        Self(Memory::Heap(self.to_vec()))
    }
}

impl<T: Pod> Deref for Buffer<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        match &self.0 {
            Memory::Heap(values) => values,
            Memory::Mapped(map, used) => bytemuck::cast_slice(&map[used.clone()]),
        }
    }
}

impl<T: Pod> DerefMut for Buffer<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        match &mut self.0 {
            Memory::Heap(values) => values,
            Memory::Mapped(map, used) => bytemuck::cast_slice_mut(&mut map[used.clone()]),
        }
    }
}

impl<T: Pod> AsRef<[T]> for Buffer<T> {
    fn as_ref(&self) -> &[T] {
        self
    }
}

impl<T: Pod> AsMut<[T]> for Buffer<T> {
    fn as_mut(&mut self) -> &mut [T] {
        self
    }
}

brief_debug!([T: Pod] Buffer<T>, |it| len: it.len());

/// Checks that so many `bytes` can be had. Call it before code that aborts when memory runs out.
pub fn check_memory(bytes: usize) -> Result<()> {
    // A buffer of this size is mapped and never touched, so the check takes only microseconds.
    Buffer::<u8>::zeroed(bytes.saturating_add(HUGE_PAGE)).map(drop)
}

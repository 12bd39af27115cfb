//! The only code that reads or writes the caller's pointers.
//!
//! Each function checks what can be checked: null, alignment, and a size that fits in memory. For
//! the rest it relies on the header's contract, that a pointer leads to what its call says.

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;
use std::ptr::{self, NonNull};

use crate::status::wayfield_status::WAYFIELD_TOO_SMALL;
use crate::status::{Failure, Result, guard, invalid};

/// The address of `count` values, which may be null if there are none.
fn checked<T>(values: *const T, count: usize, name: &str) -> Result<NonNull<[T]>> {
    let first = match NonNull::new(values.cast_mut()) {
        _ if count == 0 => NonNull::dangling(),
        None => return Err(invalid(format!("{name} is NULL"))),
        Some(first) if !first.is_aligned() => {
            return Err(invalid(format!("{name} is not aligned for its type")));
        }
        Some(_) if count > isize::MAX as usize / size_of::<T>() => {
            return Err(invalid(format!(
                "{name} cannot hold {count} values: no array is so large"
            )));
        }
        Some(first) => first,
    };
    Ok(NonNull::slice_from_raw_parts(first, count))
}

pub(crate) unsafe fn array<'a, T>(values: *const T, count: usize, name: &str) -> Result<&'a [T]> {
    Ok(checked(values, count, name)?.as_ref())
}

/// An array to write to, which may not have been written before.
pub(crate) unsafe fn output_array<'a, T>(
    values: *mut T,
    count: usize,
    name: &str,
) -> Result<&'a mut [MaybeUninit<T>]> {
    Ok(checked(values.cast_const().cast(), count, name)?.as_mut())
}

/// The same, for a result of exactly `wanted` values.
pub(crate) unsafe fn exact_output<'a, T>(
    out: *mut T,
    count: usize,
    wanted: usize,
) -> Result<&'a mut [MaybeUninit<T>]> {
    if count != wanted {
        return Err(invalid(format!("out has {count} values, but the result has {wanted}")));
    }
    output_array(out, count, "out")
}

pub(crate) unsafe fn output<'a, T>(out: *mut T, name: &str) -> Result<&'a mut MaybeUninit<T>> {
    Ok(&mut output_array(out, 1, name)?[0])
}

/// Writes `value`, unless the caller passed null because it is not wanted.
pub(crate) unsafe fn write_if_wanted<T>(out: *mut T, value: T, name: &str) -> Result {
    if !out.is_null() {
        output(out, name)?.write(value);
    }
    Ok(())
}

pub(crate) fn write_all<T>(out: &mut [MaybeUninit<T>], values: impl Iterator<Item = T>) {
    out.iter_mut().zip(values).for_each(|(out, value)| _ = out.write(value));
}

pub(crate) unsafe fn copy_all<T: Copy>(values: &[T], out: *mut T, count: usize) -> Result {
    exact_output(out, count, values.len()).map(|out| write_all(out, values.iter().copied()))
}

/// Gives a list to the caller, as the header describes under "Lists".
pub(crate) unsafe fn write_list<T>(
    values: impl ExactSizeIterator<Item = T>,
    out: *mut T,
    capacity: usize,
    count: *mut usize,
) -> Result {
    let (len, is_asking) = (values.len(), out.is_null() && capacity == 0 && !count.is_null());
    write_if_wanted(count, len, "count")?;
    let out = output_array(out, capacity, "out")?;
    if len > capacity && !is_asking {
        let message = format!("out has room for {capacity} values, but the list has {len}");
        return Err(Failure::new(WAYFIELD_TOO_SMALL, message));
    }
    write_all(out, values);
    Ok(())
}

pub(crate) unsafe fn text<'a>(text: *const c_char, name: &str) -> Result<&'a str> {
    let text = CStr::from_ptr(checked(text, 1, name)?.cast().as_ptr());
    text.to_str().map_err(|_| invalid(format!("{name} is not UTF-8")))
}

/// Handles are only ever shared, so the bound proves what the header says of threads.
pub(crate) unsafe fn handle<'a, T: Send + Sync>(handle: *const T, name: &str) -> Result<&'a T> {
    Ok(&array(handle, 1, name)?[0])
}

pub(crate) unsafe fn optional_handle<'a, T: Send + Sync>(
    given: *const T,
    name: &str,
) -> Result<Option<&'a T>> {
    (!given.is_null()).then(|| handle(given, name)).transpose()
}

pub(crate) fn new_handle<T: Default>() -> *mut T {
    Box::into_raw(Box::default())
}

/// Sets `*out` to a handle of what `make` gives, or to null if that fails.
pub(crate) unsafe fn write_handle<T>(out: *mut *mut T, make: impl FnOnce() -> Result<T>) -> Result {
    let out = output(out, "out")?.write(ptr::null_mut());
    *out = Box::into_raw(Box::new(make()?));
    Ok(())
}

pub(crate) unsafe fn free<T>(handle: *mut T) {
    guard(|| {
        drop(NonNull::new(handle).map(|handle| Box::from_raw(handle.as_ptr())));
        Ok(())
    });
}

/// An array that the caller lends for longer than a call.
pub(crate) struct Lent<T>(NonNull<[T]>);

// SAFETY: it stands for a borrowed slice, which the caller has promised to keep and not to change.
unsafe impl<T: Send> Send for Lent<T> {}
unsafe impl<T: Sync> Sync for Lent<T> {}

impl<T> Lent<T> {
    /// The array must outlive the result, and be writable if that is used through `as_mut`.
    /// An array for distances may be uninitialised: a search fills all of it before it reads any,
    /// and a field whose search failed is dropped.
    pub unsafe fn new(values: *const T, count: usize, name: &str) -> Result<Self> {
        checked(values, count, name).map(Self)
    }
}

impl<T> AsRef<[T]> for Lent<T> {
    fn as_ref(&self) -> &[T] {
        // SAFETY: see `new`.
        unsafe { self.0.as_ref() }
    }
}

impl<T> AsMut<[T]> for Lent<T> {
    fn as_mut(&mut self) -> &mut [T] {
        // SAFETY: see `new`.
        unsafe { self.0.as_mut() }
    }
}

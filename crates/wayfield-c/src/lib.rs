//! libwayfield: the C interface, which `wayfield.hpp` and the C# package wrap.
//!
//! `bindgen` writes `wayfield.h` from this crate, so the comments on what it exports are for C
//! programmers. The contract of every function is in `bindgen/preamble.h`.

#![allow(non_camel_case_types, reason = "types have their C names")]
#![allow(
    unsafe_code,
    unsafe_op_in_unsafe_fn,
    clippy::missing_safety_doc,
    reason = "only `pointers` reads pointers, and all its callers pass on the header's one contract"
)]
#![allow(clippy::too_many_arguments, reason = "each array takes two")]

// The header lists functions in the order of these modules.
mod status;

mod pointers;
mod samples;
mod shared;
mod values;

mod places;

mod builder;

mod options;

mod grid;

mod field;

mod route;

mod crowd;
mod plan;
mod volume;
mod volume_field;

/// The version of the library, such as "0.1.0". Do not free it.
#[unsafe(no_mangle)]
pub extern "C" fn wayfield_version() -> *const std::ffi::c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

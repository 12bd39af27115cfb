//! The WebAssembly half of the JavaScript package. Only the TypeScript in `js/src` calls it.
//!
//! A failed allocation would trap. So data that grows with the input never crosses as a slice or a
//! string, for which the glue allocates, but as a typed array that [`arrays`] copies.

#![allow(missing_docs, reason = "the TypeScript in js/src documents the interface")]

mod arrays;
mod builder;
mod edit;
mod errors;
mod field;
mod grid;
mod memory;
mod places;
mod queries;
mod request;
mod route;
mod rules;
mod stack;
mod text;
mod units;

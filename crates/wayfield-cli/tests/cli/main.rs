//! The command, run as a user runs it.

mod ambiguous;
mod docs;
mod fields;
mod formats;
mod outputs;
mod places;
mod puzzles;
mod real_maps;
mod routes;
mod support;

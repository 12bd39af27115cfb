//! Plain references for any-angle moves, from the words of `docs/any-angle.md`.

mod field;
mod lines;

pub use field::any_angle_field;
pub use lines::Lines;

//! One subcommand to a module.

pub mod climb;
pub mod corridor;
pub mod field;
pub mod info;
pub mod matrix;
pub mod maze;
pub mod network;
pub mod plan;
pub mod route;
pub mod scen;

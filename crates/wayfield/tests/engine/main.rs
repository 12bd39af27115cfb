//! The engine, through its public interface.

mod against_oracle;
mod errors;
mod fields;

//! The command, run as a user runs it.

mod ambiguous;
mod csv_grids;
mod docs;
mod encodings;
mod fields;
mod formats;
mod game_turn;
mod lines;
mod movement;
mod options_that_meet;
mod outputs;
mod places;
mod plans;
mod puzzles;
mod real_maps;
mod routes;
mod support;
mod tables;
mod traps;
mod units;
mod vector_attributes;
mod volumes;

//! The engine, through its public interface.

mod against_oracle;
mod any_angle_against_oracle;
mod any_angle_closed_forms;
mod any_angle_on_rough_ground;
mod chunks;
mod edits;
mod edits_against_fresh;
mod errors;
mod fields;
mod game_turn;
mod interface;
mod laws;
mod layers;
mod lines;
mod links;
mod movement;
mod options_that_meet;
mod route_options;
mod routes;
mod routes_against_oracle;
mod routes_on_large_grids;
mod snap;
mod testkit;
mod ties;
mod tunings;
mod turns;

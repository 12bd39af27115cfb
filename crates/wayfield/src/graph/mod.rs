//! The graph that searches run on: which steps leave a cell, and what each costs.
//!
//! This is the only layer that reads the rules. Searches get step costs from it in two forms, which
//! agree bit for bit: one step at a time from a [`Stepper`], or for a whole tile from [`Planes`].
//! They choose their fast paths by its [`GridProperties`](properties::GridProperties).

mod build;
mod cell_set;
mod crossings;
mod cycling;
mod derived;
mod edit;
mod endpoints;
mod factors;
mod formula;
mod grid_graph;
mod hex;
mod hex_sight;
mod kd_tree;
mod layer;
mod layer_survey;
mod layers;
mod lengths;
mod line;
mod line_clearance;
mod line_part;
mod links;
mod neighbour_costs;
mod optional_layers;
mod overlaid;
mod overlay;
mod pace;
mod plain_steps;
mod planes;
mod points;
mod properties;
mod rules;
mod segment;
mod snap;
mod source;
mod step;
mod stepper;
mod survey;
mod survey_tree;
mod turn_cost;
mod unit_moves;
mod wedge;

pub(crate) use derived::{Parabola, lower_to_envelope};
pub(crate) use edit::{Changes, Edit, Values};
pub(crate) use endpoints::{Endpoints, Seed, seed_at, shift_to_zero};
pub(crate) use formula::{with_slack, without_slack};
pub(crate) use grid_graph::Graph;
pub(crate) use kd_tree::{Bounds, KdTree, NearestSearch, gap};
pub use layer::{Layer, PerCell, Sample};
pub(crate) use layer::{Number, Reader, View, with_type};
pub(crate) use layers::Layers;
pub(crate) use line::Line;
pub use links::{BY_LINK, Link};
pub(crate) use neighbour_costs::NeighbourCosts;
pub(crate) use overlay::Overlay;
pub(crate) use plain_steps::PlainSteps;
pub(crate) use planes::{Planes, SweepSamples};
pub(crate) use properties::{LinePricing, Scheme};
pub(crate) use rules::rule_setters;
pub use rules::{
    Charge, Compass, Corners, Hex, Join, Knight, Moves, Rules, Spacing, Ties, Walk, WalkTable, Wrap,
};
pub(crate) use snap::Snap;
pub use source::{Snapped, Source};
pub use step::STEPS;
pub(crate) use step::{Orientation, Step, reverse_steps};
pub(crate) use stepper::Stepper;
pub use turn_cost::TurnCost;
pub(crate) use turn_cost::{Turns, step_name};
pub(crate) use wedge::{LEAST_GAIN, MOST_CONTRAST, QUANTUM, ROUNDER, Wedge};

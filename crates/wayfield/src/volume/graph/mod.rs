//! A volume's cells and rules, and the costs of its steps.

mod clearance;
mod lattice;
mod open_cells;
mod rules;
mod source;
mod stepper;
mod survey;
mod volume_graph;

pub(super) use lattice::{Lattice, Position, Step, Steps};
pub use lattice::{Order, Voxel};
pub use rules::{VolumeMoves, VolumeRules};
pub use source::VolumeSource;
pub(super) use stepper::{Payer, Stepper};
pub(super) use survey::Layers;
pub(super) use volume_graph::Graph;

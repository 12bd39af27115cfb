//! A volume's layers and rules, once they are checked.

use super::clearance::cleared;
use super::lattice::{Lattice, Order, Step, Steps};
use super::open_cells::OpenCells;
use super::rules::{VolumeMoves, VolumeRules};
use super::survey::{Layers, Survey, survey};
use crate::base::{Monitor, Result, Tuning};
use crate::graph::{Corners, Layer, without_slack};

pub(crate) struct Graph<'a> {
    pub rules: VolumeRules,
    pub lattice: Lattice,
    pub layers: Layers<'a>,
    pub open: OpenCells,
    pub has_walls: bool,
    /// The costs, unless they are all alike.
    pub cost: Option<Layer<'a>>,
    /// The image, unless it adds nothing to any step.
    pub image: Option<Layer<'a>>,
    /// The least and the greatest finite cost.
    pub costs: [f64; 2],
    /// The greatest magnitude in the image.
    pub brightest: f64,
    pub moves: Steps,
    /// Whether a step needs more open cells than its ends.
    pub avoids_corners: bool,
    /// By the step's slot.
    pub lengths: [f64; 32],
    pub tuning: Tuning,
}

impl<'a> Graph<'a> {
    pub fn new(
        (shape, order): ([usize; 3], Order),
        layers: Layers<'a>,
        rules: VolumeRules,
        tuning: Tuning,
        monitor: Option<&dyn Monitor>,
    ) -> Result<Self> {
        rules.check(layers.image.is_some())?;
        let lattice = Lattice::new(shape, order, rules.wrap)?;
        let Survey { mut open, has_walls, costs, brightest } =
            survey(&layers, &lattice, tuning.level, monitor)?;
        if rules.clearance > 0.0 {
            let lengths = (order.arrange(rules.spacing), without_slack(rules.clearance));
            open = cleared(open.reader(), &lattice, lengths, monitor)?;
        }
        let axes = |step: Step| step.crosses().into_iter().map(u32::from).sum();
        Ok(Self {
            lattice,
            open,
            has_walls,
            cost: layers.cost.clone().filter(|_| costs[0] < costs[1]),
            image: layers.image.clone().filter(|_| rules.contrast > Some(0.0)),
            costs,
            brightest,
            moves: Steps::matching(|step| (1..=rules.moves.axes()).contains(&axes(step))),
            avoids_corners: rules.corners == Corners::Avoid && rules.moves != VolumeMoves::Six,
            lengths: std::array::from_fn(|at| {
                rules.length(order.arrange(Step(at as u8).crosses()))
            }),
            layers,
            tuning,
            rules,
        })
    }

    /// The length of a step that crosses these axes of memory.
    pub fn length_across(&self, axes: &[usize]) -> f64 {
        self.lengths[Step::STAY.slot() + axes.iter().map(|&axis| [9, 3, 1][axis]).sum::<usize>()]
    }

    /// Whether a step's cost depends only on its direction.
    pub fn is_uniform(&self) -> bool {
        self.cost.is_none() && self.image.is_none()
    }

    /// A lower bound on the cost of any step.
    pub fn cheapest_step(&self) -> f64 {
        self.costs[0] * self.rules.spacing.into_iter().fold(f64::INFINITY, f64::min)
    }

    /// An upper bound on the cost of any step, and on each number that goes into it.
    pub fn dearest_term(&self) -> f64 {
        let contrast = self.rules.contrast.filter(|_| self.image.is_some());
        let by_image = contrast.map_or(0.0, |it| (2.0 * self.brightest).max(1.0) * it.max(1.0));
        2.0 * self.costs[1] * self.length_across(&[0, 1, 2]).max(1.0) + by_image
    }
}

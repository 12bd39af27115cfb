//! Building a graph. Every layer and rule is checked here, once.

use super::clearance;
use super::formula::SlopeLimits;
use super::grid_graph::Graph;
use super::layers::Layers;
use super::lengths::Lengths;
use super::properties::GridProperties;
use super::rules::Rules;
use super::step::StepSet;
use crate::base::{Result, Tuning};

impl<'a> Graph<'a> {
    pub fn new(layers: Layers<'a>, rules: Rules, tuning: Tuning) -> Result<Self> {
        let shape = layers.shape()?;
        rules.check(shape, layers.height.is_some())?;
        let (steps, wrap) = (StepSet::of(rules.moves), rules.wrap);
        let fits = |span: i8, len: usize, wraps| wraps || usize::from(span.unsigned_abs()) < len;
        let fitting = steps.iter().filter(|step| {
            fits(step.rows, shape.rows, wrap.y()) && fits(step.cols, shape.cols, wrap.x())
        });
        let lengths = Lengths::new(&rules, shape)?;
        let mut graph = Self {
            shape,
            wrap,
            steps,
            fitting_steps: fitting.collect(),
            properties: GridProperties::new(&layers, &rules, &lengths, tuning.level)?,
            limits: SlopeLimits::new(&rules),
            cleared: None,
            snap_index: Default::default(),
            layers,
            rules,
            lengths,
            tuning,
        };
        if graph.rules.clearance > 0.0 && graph.properties.has_blocked {
            graph.cleared = Some(clearance::cleared(&graph)?);
        }
        Ok(graph)
    }
}

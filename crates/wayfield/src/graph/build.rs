//! Building a graph. Every layer and rule is checked here, once.

use super::formula::SlopeLimits;
use super::grid_graph::Graph;
use super::layer_survey;
use super::layers::Layers;
use super::lengths::Lengths;
use super::links::Links;
use super::pace::Pace;
use super::properties::GridProperties;
use super::rules::{Charge, HasLayers, Moves, Rules, Wrap};
use super::step::{Step, StepSet};
use super::stepper::Stepper;
use super::survey::Survey;
use crate::base::{Result, Shape, Tuning};

impl<'a> Graph<'a> {
    pub fn new(layers: Layers<'a>, mut rules: Rules, tuning: Tuning) -> Result<Self> {
        let shape = layers.shape()?;
        let has = HasLayers {
            height: layers.height.is_some(),
            on_foot: layers.on_foot.is_some(),
            by_bicycle: layers.by_bicycle.is_some(),
            current: layers.current.is_some(),
            steps: !layers.steps.is_empty(),
        };
        rules.check(shape, has)?;
        if rules.moves == Moves::Any {
            // A line pays for every cell that it crosses.
            rules.charge = Charge::Mean;
        }
        layers.links.iter().enumerate().try_for_each(|(index, link)| link.check(index, shape))?;
        let (steps, wrap) = (StepSet::of(&rules), rules.wrap);
        let lengths = Lengths::new(&rules, shape)?;
        let pace = Pace::new(&layers, &rules);
        let step_times = match pace {
            Pace::Even(even) if rules.spacing.uniform().is_some() => {
                Some(std::array::from_fn(|code| lengths.of(Step::of(code as u8), 0) / even.0))
            }
            _ => None,
        };
        let survey = Survey::new(&layers, &rules, tuning.level)?;
        let mut graph = Self {
            shape,
            wrap,
            steps,
            corners: rules.corners_in_effect(),
            fitting_steps: fitting_steps(steps, shape, wrap),
            properties: GridProperties::new(&layers, &rules, &lengths, &survey)?,
            survey,
            edit_index: None,
            limits: SlopeLimits::new(&rules),
            derived: Default::default(),
            pace,
            step_times,
            links: Links::default(),
            snap_index: Default::default(),
            layers,
            rules,
            lengths,
            tuning,
        };
        graph.rules.rules_of_length().try_for_each(|rule| graph.check_straight_lines(rule))?;
        graph.derive_layers()?;
        if let Some(cost) = &graph.derived.cost {
            graph.survey.cells.costs = layer_survey::cost(cost, tuning.level)?;
            graph.properties =
                GridProperties::new(&graph.layers, &graph.rules, &graph.lengths, &graph.survey)?;
        }
        graph.links = Stepper::new(&graph).usable_links()?;
        Ok(graph)
    }

    /// The graph with other `moves` on the same cells. It shares this one's layers, and is not for editing.
    pub fn with_moves(&self, moves: Moves) -> Result<Self> {
        let graph = self.sharing_layers(self.rules.clone().moves(moves), self.layers.clone())?;
        Ok(Self { links: self.links.clone(), ..graph })
    }

    /// A copy with other moves in its `rules`, or another overlay in its `layers`. It has no usable
    /// links yet, and none of the indexes for snapping and editing.
    pub(super) fn sharing_layers(&self, rules: Rules, layers: Layers<'a>) -> Result<Self> {
        let steps = StepSet::of(&rules);
        Ok(Self {
            steps,
            corners: rules.corners_in_effect(),
            fitting_steps: fitting_steps(steps, self.shape, self.wrap),
            properties: GridProperties::new(&layers, &rules, &self.lengths, &self.survey)?,
            rules,
            layers,
            links: Links::default(),
            derived: self.derived.clone(),
            pace: self.pace.clone(),
            lengths: self.lengths.clone(),
            snap_index: Default::default(),
            edit_index: None,
            ..*self
        })
    }
}

/// Those of the `steps` that are not longer than the grid.
fn fitting_steps(steps: StepSet, shape: Shape, wrap: Wrap) -> Box<[Step]> {
    let fits = |span: i8, len: usize, wraps| wraps || usize::from(span.unsigned_abs()) < len;
    let is_fitting = |step: &Step| {
        fits(step.rows, shape.rows, wrap.y()) && fits(step.cols, shape.cols, wrap.x())
    };
    steps.iter().filter(is_fitting).collect()
}

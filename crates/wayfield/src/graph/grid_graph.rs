//! A grid's layers and rules as a graph: its cells, their neighbours, and the lengths of steps.

use std::sync::OnceLock;
use std::sync::atomic::AtomicUsize;

use super::formula::SlopeLimits;
use super::kd_tree::KdTree;
use super::layer::Layer;
use super::layers::Layers;
use super::lengths::Lengths;
use super::links::Links;
use super::pace::Pace;
use super::properties::GridProperties;
use super::rules::{Corners, Knight, Rules, Wrap};
use super::survey_tree::SurveyTree;

use super::step::{Orientation, Step, StepSet};
use super::survey::Survey;
use crate::base::{Cell, Error, Point, Result, Shape, Tuning, on_axis};
use crate::tile::Window;

/// Checked layers and rules, with what follows from them.
#[derive(Clone)]
pub(crate) struct Graph<'a> {
    pub shape: Shape,
    pub wrap: Wrap,
    /// The steps that may lead out of a cell.
    pub steps: StepSet,
    pub layers: Layers<'a>,
    pub links: Links,
    pub properties: GridProperties,
    pub tuning: Tuning,
    pub(super) rules: Rules,
    /// The rule for corners that is in effect.
    pub(super) corners: Corners,
    /// Those of the steps that are not longer than the grid, by rising code.
    pub(super) fitting_steps: Box<[Step]>,
    pub(super) derived: Derived<'a>,
    pub(super) pace: Pace,
    /// What each step's charge is multiplied by, if that is the same everywhere.
    pub(super) step_times: Option<[f64; 16]>,
    pub(super) lengths: Lengths,
    pub(super) limits: SlopeLimits,
    pub(super) snap_index: SnapIndex,
    pub(super) survey: Survey,
    pub(super) edit_index: Option<EditIndex>,
}

/// What a graph keeps from its first edit on, to make the next ones quick.
#[derive(Clone)]
pub(super) struct EditIndex {
    pub surveys: SurveyTree,
    /// The ends of all links, usable or not. They are sorted.
    pub link_ends: Vec<Cell>,
}

impl Graph<'_> {
    /// The rules, to show to the user. Searches read [`Self::properties`] instead.
    pub fn given_rules(&self) -> &Rules {
        &self.rules
    }

    /// Refuses a cell outside the grid.
    #[inline]
    pub fn check(&self, cell: Cell) -> Result<Cell> {
        let shape = self.shape;
        if shape.contains(cell) { Ok(cell) } else { Err(Error::Outside { cell, shape }) }
    }

    /// The cell that `point` lies in. On an edge between two cells, that is the later one.
    pub fn cell_at(&self, point: Point) -> Result<Cell> {
        let shape = self.shape;
        let round = |at: f64, len: usize| {
            (-0.5..=len as f64 - 0.5).contains(&at).then(|| (at.round() as usize).min(len - 1))
        };
        let cell = round(point.row, shape.rows).zip(round(point.col, shape.cols));
        cell.map(Cell::from).ok_or(Error::PointOutside { point, shape })
    }

    /// The cell that `step` leads to, across a seam if need be.
    #[inline(always)]
    pub fn neighbour(&self, cell: Cell, step: Step) -> Option<Cell> {
        self.offset(cell, step.rows.into(), step.cols.into())
    }

    /// The cell so many rows and columns away, across seams if need be.
    #[inline(always)]
    pub fn offset(&self, cell: Cell, rows: isize, cols: isize) -> Option<Cell> {
        let row = on_axis(cell.row as isize + rows, self.shape.rows, self.wrap.y())?;
        let col = on_axis(cell.col as isize + cols, self.shape.cols, self.wrap.x())?;
        Some(Cell::new(row, col))
    }

    /// The cells of the 3 × 3 around `cell`, itself included.
    pub fn square_around(&self, cell: Cell) -> impl Iterator<Item = Cell> {
        (0..9).filter_map(move |at| self.offset(cell, at / 3 - 1, at % 3 - 1))
    }

    /// The part of the grid that a tile of size `extent` covers from `corner`.
    #[inline]
    pub fn window(&self, corner: (isize, isize), extent: Shape) -> Window {
        Window::new(self.shape, [self.wrap.y(), self.wrap.x()], corner, extent)
    }

    /// How far apart rows are, and how far apart columns are, in `row`.
    pub fn cell_size(&self, row: usize) -> (f64, f64) {
        self.rules.spacing.at(row)
    }

    /// The length of `step` out of `row`.
    #[inline(always)]
    pub fn step_length(&self, step: Step, row: usize) -> f64 {
        self.lengths.of(step, row as isize)
    }

    /// The length of the steps `codes` from `cell`, as far as they stay on the grid.
    pub fn length_of(&self, mut cell: Cell, codes: impl Iterator<Item = u8>) -> f64 {
        let lengths = codes.map(Step::of).map_while(|step| {
            let row = cell.row;
            cell = self.neighbour(cell, step)?;
            Some(self.step_length(step, row))
        });
        lengths.sum()
    }

    /// The least length that `step` has anywhere on the grid.
    pub fn least_length(&self, step: Step) -> f64 {
        self.lengths.all(step).fold(f64::INFINITY, f64::min)
    }

    /// The least that `step` costs anywhere on the grid.
    pub fn least_cost(&self, step: Step) -> f64 {
        let length = self.lengths.all(step).fold(f64::INFINITY, f64::min);
        let GridProperties { least_pace, costs, factors, .. } = &self.properties;
        let names = [0, 1].into_iter().filter_map(|line| self.name_of(step, line));
        let factor = names.map(|name| factors.least[name as usize]).fold(f64::INFINITY, f64::min);
        length * least_pace * costs.least * factor
    }

    /// Whether the rules make every step and link cost the same both ways.
    pub fn is_two_way(&self) -> bool {
        let links = |way| self.links.all(way).iter().map(|it| (it.from, it.to, it.cost));
        self.properties.fast.symmetric
            && links(Orientation::Forward).eq(links(Orientation::Backward))
    }

    /// No step costs less.
    pub fn least_step_cost(&self) -> f64 {
        self.steps.iter().map(|step| self.least_cost(step)).fold(f64::INFINITY, f64::min)
    }

    /// Whether `step` costs its charge times a time that is the same everywhere. Only such steps are
    /// worked out in 32-bit floats. The others are rounded to them.
    pub(super) fn is_plain(&self, step: Step) -> bool {
        self.step_times.is_some() && !step.is_knight() && self.layers.steps.is_empty()
    }

    /// Whether `step` is taken as two half steps, each with its own slope.
    #[inline(always)]
    pub(super) fn is_halved(&self, step: Step) -> bool {
        step.is_knight() && self.rules.knight == Knight::Halves
    }
}

/// Each [`DerivedLayer`](super::rules::DerivedLayer), if some rule needs it.
#[derive(Clone, Default)]
pub(super) struct Derived<'a> {
    pub passable: Option<Layer<'a>>,
    pub open: Option<Layer<'a>>,
    pub cost: Option<Layer<'a>>,
}

/// What the snaps on one grid share.
#[derive(Default)]
pub(super) struct SnapIndex {
    /// How many cells they have looked at.
    pub work: AtomicUsize,
    /// The cells beside walls. They are listed once scans have taken about as long as that does.
    pub exits: OnceLock<KdTree>,
}

/// A copy starts with nothing.
impl Clone for SnapIndex {
    fn clone(&self) -> Self {
        Self::default()
    }
}

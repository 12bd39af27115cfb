//! What one query lays over a graph: cells to avoid, and cells to stop at.
//!
//! The query runs on a graph that shares the layers, and holds the overlay beside them. Avoided cells
//! are blocked as unknown ones are. A stop loses the steps and links by which a search would go on
//! from it: those out of it, or for a field *to* its sources those into it. A trip that such a field
//! prices may then begin at a stop, but passes none.

use std::sync::Arc;

use super::cell_set::CellSet;
use super::grid_graph::Graph;
use super::layers::Layers;
use super::properties::GridProperties;
use super::step::Orientation;
use super::stepper::Stepper;
use crate::base::{Cell, Error, Result, Shape, collect, push, with_capacity};

/// The cells that one query may not enter, and those that it may not pass.
#[derive(Debug, PartialEq)]
pub(crate) struct Overlay {
    pub(super) avoided: CellSet,
    /// The cells from which a footprint would cover an avoided one, if there is a footprint.
    covering: Option<CellSet>,
    pub(super) stops: CellSet,
    /// The way that a search runs which goes on from no stop.
    pub(super) orientation: Orientation,
}

impl Overlay {
    /// The overlay for a query that starts at `own` cells. Those are no stops, and nothing under the
    /// footprint there is avoided.
    pub fn new(
        graph: &Graph,
        [avoid, stop_at]: [&[Cell]; 2],
        own: &[Cell],
        orientation: Orientation,
    ) -> Result<Self> {
        if !stop_at.is_empty() && graph.properties.any_angle.is_some() {
            let problem = "is about whole steps, so it does not go with any-angle moves";
            return Err(Error::bad_rule("stop_at", problem));
        }
        let shape = graph.shape;
        let without = |cells: &[Cell], left_out: &CellSet| {
            let mut indexes = with_capacity(cells.len())?;
            for &cell in cells {
                let index = shape.index(graph.check(cell)?);
                indexes.extend((!left_out.contains(index)).then_some(index));
            }
            CellSet::new(indexes, shape)
        };
        let own = without(own, &CellSet::default())?;
        let avoided = without(avoid, under_footprint(graph, &own, 1)?.as_ref().unwrap_or(&own))?;
        let covering = under_footprint(graph, &avoided, -1)?;
        Ok(Self { avoided, covering, stops: without(stop_at, &own)?, orientation })
    }

    /// The cells that it blocks, if there are any.
    #[inline]
    pub fn blocked(&self) -> Option<&CellSet> {
        Some(self.covering.as_ref().unwrap_or(&self.avoided)).filter(|cells| !cells.is_empty())
    }

    #[inline]
    pub fn has_stops(&self) -> bool {
        !self.stops.is_empty()
    }

    /// The cells from which a search that runs this way does not go on, unless it must treat its
    /// stops otherwise.
    pub fn stops_for(&self, orientation: Orientation) -> Option<&CellSet> {
        (orientation == self.orientation || !self.has_stops()).then_some(&self.stops)
    }

    /// Whether it blocks the cell at `index`, or stops there.
    pub fn touches(&self, index: usize) -> bool {
        self.blocked().is_some_and(|cells| cells.contains(index)) || self.stops.contains(index)
    }

    /// Whether a stop forbids travel from one cell to another.
    #[inline(always)]
    pub(super) fn stops_between(&self, shape: Shape, from: Cell, to: Cell) -> bool {
        let left = if self.orientation == Orientation::Forward { from } else { to };
        self.stops.contains(shape.index(left))
    }
}

/// The cells that the footprint covers from `cells`, or with a `sign` of -1 those from which it
/// covers one of them. It is `None` without a footprint.
fn under_footprint(graph: &Graph, cells: &CellSet, sign: isize) -> Result<Option<CellSet>> {
    let (Some(body), shape) = (graph.rules.footprint, graph.shape) else { return Ok(None) };
    let spread = |cells: &CellSet, count: usize, (down, across): (isize, isize)| {
        let mut found = collect(cells.indexes().iter().copied())?;
        for &index in cells.indexes() {
            let next = |by| graph.offset(shape.cell(index), by * down, by * across);
            // Another of the cells spreads on from where it lies.
            let beyond = (1..count as isize).map_while(next).map(|cell| shape.index(cell));
            beyond.take_while(|&it| !cells.contains(it)).try_for_each(|it| push(&mut found, it))?;
        }
        CellSet::new(found, shape)
    };
    let wide = spread(cells, body.cols.min(shape.cols), (0, sign))?;
    spread(&wide, body.rows.min(shape.rows), (sign, 0)).map(Some)
}

impl Graph<'_> {
    #[inline]
    pub fn overlay(&self) -> Option<&Arc<Overlay>> {
        self.layers.overlay.as_ref()
    }

    /// This graph under an overlay, or with `None` without its own. It shares the layers, and is not
    /// for editing.
    pub fn with_overlay(&self, overlay: Option<Arc<Overlay>>) -> Result<Self> {
        let layers = Layers { overlay, ..self.layers.clone() };
        let mut graph = Self {
            properties: GridProperties::new(&layers, &self.rules, &self.lengths, &self.survey)?,
            layers,
            rules: self.rules.clone(),
            fitting_steps: self.fitting_steps.clone(),
            links: Default::default(),
            derived: self.derived.clone(),
            pace: self.pace.clone(),
            lengths: self.lengths.clone(),
            snap_index: Default::default(),
            edit_index: None,
            ..*self
        };
        if !graph.layers.links.is_empty() {
            graph.links = match graph.overlay() {
                Some(overlay) => self.links.filtered(self.shape, &|from, to| {
                    let is_blocked = |cell| {
                        overlay.blocked().is_some_and(|it| it.contains(self.shape.index(cell)))
                    };
                    !(is_blocked(from)
                        || is_blocked(to)
                        || overlay.stops_between(self.shape, from, to))
                })?,
                None => Stepper::new(&graph).usable_links()?,
            };
        }
        Ok(graph)
    }
}

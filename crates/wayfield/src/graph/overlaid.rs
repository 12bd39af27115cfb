//! Making a query's [`Overlay`], and the graph that holds it.

use std::sync::Arc;

use super::cell_set::CellSet;
use super::grid_graph::Graph;
use super::layers::Layers;
use super::overlay::Overlay;
use super::step::Orientation;
use super::stepper::Stepper;
use crate::base::{Cell, Error, Result, collect, push, with_capacity};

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
        let mut graph = self.sharing_layers(self.rules.clone(), layers)?;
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

//! Working out the derived layers again around the cells that an edit changed.

use super::area::Area;
use super::{inflated, open_cells, with_current};
use crate::base::{Cell, Result, collect};
use crate::graph::edit::{Target, Written};
use crate::graph::grid_graph::Graph;
use crate::graph::layer::{Layer, Number};

/// The least side of the blocks in which changed cells are patched together.
const LEAST_BLOCK: usize = 32;

impl Graph<'_> {
    /// Patches the derived layers around the `changed` cells, and logs the values that differ.
    pub(in crate::graph) fn rederive(
        &mut self,
        changed: &[Cell],
        log: &mut Vec<Written>,
    ) -> Result<()> {
        if self.needs_open_layer() && self.derived.open.is_none() {
            // Until this edit, no cell was blocked.
            self.derived.open = Some(Layer::ones(self.shape)?);
        }
        let (clearance, inflate) = (self.rules.clearance, self.rules.inflate);
        if self.derived.passable.is_some() {
            for area in self.areas_around(changed, |area| area)? {
                self.patch(Target::WithCurrent, &area, &with_current(self, &area)?, log)?;
            }
        }
        if self.derived.open.is_some() {
            let footprint = self.rules.footprint.map_or((0, 0), |size| {
                ((size.rows - 1).min(self.shape.rows), (size.cols - 1).min(self.shape.cols))
            });
            let grow = |area: Area| {
                let area = if clearance > 0.0 { area.with_reach(self, clearance) } else { area };
                area.grown(self, footprint, (0, 0))
            };
            for area in self.areas_around(changed, grow)? {
                self.patch(Target::Open, &area, &open_cells(self, &area)?, log)?;
            }
        }
        if let Some(inflate) = inflate {
            for area in self.areas_around(changed, |area| area.with_reach(self, inflate.0))? {
                self.patch(Target::Inflated, &area, &inflated(self, &area, inflate)?, log)?;
            }
        }
        Ok(())
    }

    /// Areas that cover `cells`, each grown by the reach of some rule. Blocks are as large as that
    /// reach, so that areas overlap little.
    fn areas_around(&self, cells: &[Cell], grow: impl Fn(Area) -> Area) -> Result<Vec<Area>> {
        let Some(&first) = cells.first() else { return Ok(Vec::new()) };
        let reach = grow(Area::around(&[first])).shape();
        let (rows, cols) = (reach.rows.max(LEAST_BLOCK), reach.cols.max(LEAST_BLOCK));
        let block = |cell: &Cell| (cell.row / rows, cell.col / cols);
        let mut cells = collect(cells.iter().copied())?;
        cells.sort_unstable_by_key(block);
        collect(cells.chunk_by(|a, b| block(a) == block(b)).map(|cells| grow(Area::around(cells))))
    }

    fn patch<S: Number>(
        &mut self,
        target: Target,
        area: &Area,
        values: &[S],
        log: &mut Vec<Written>,
    ) -> Result<()> {
        let values = area.indexes(self.shape).zip(values.iter().map(|it| it.to_f64()));
        // A derived layer has the type of its values, so it can hold them all.
        self.write(target, values, &[], log)
    }
}

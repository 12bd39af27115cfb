//! Working out the derived layers again around the cells that an edit changed.

use super::area::Area;
use super::{costs, open_cells, passable_cells};
use crate::base::{Cell, Result, collect, sort_by_key};
use crate::graph::edit::{Target, Written};
use crate::graph::grid_graph::Graph;
use crate::graph::layer::{Layer, Number};
use crate::graph::rules::DerivedLayer::{Cost, Open, Passable};
use crate::graph::rules::Reach;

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
        for layer in [Passable, Open, Cost] {
            let target = Target::Derived(layer);
            if self.layer_mut(target).is_none() {
                continue;
            }
            for area in self.areas_around(changed, self.rules.reach(Some(layer)))? {
                match layer {
                    Passable => self.patch(target, &area, &passable_cells(self, &area)?, log),
                    Open => self.patch(target, &area, &open_cells(self, &area)?, log),
                    Cost => self.patch(target, &area, &costs(self, &area)?, log),
                }?;
            }
        }
        Ok(())
    }

    /// Areas that cover every cell which has one of `cells` within its `reach`. Blocks are as large
    /// as that reach, so that areas overlap little.
    fn areas_around(&self, cells: &[Cell], Reach { length, block }: Reach) -> Result<Vec<Area>> {
        let Some(&first) = cells.first() else { return Ok(Vec::new()) };
        let before = (block.0.min(self.shape.rows), block.1.min(self.shape.cols));
        let grow = |area: Area| {
            let area = if length > 0.0 { area.with_reach(self, length) } else { area };
            area.grown(self, before, (0, 0))
        };
        let reach = grow(Area::around(&[first])).shape();
        let (rows, cols) = (reach.rows.max(LEAST_BLOCK), reach.cols.max(LEAST_BLOCK));
        let block = |cell: &Cell| (cell.row / rows, cell.col / cols);
        let mut cells = collect(cells.iter().copied())?;
        sort_by_key(&mut cells, block);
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

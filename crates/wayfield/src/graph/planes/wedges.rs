//! The factors of the closed form for the [wedges](crate::graph::wedge) of a whole tile.

use crate::graph::grid_graph::Graph;
use crate::graph::wedge::WedgeShape;
use crate::kernel::Layout;
use crate::tile::Window;

/// The [factors](WedgeShape::factors) of the closed form, for each cell of a row of a tile.
pub(crate) type RowFactors<const N: usize> = [[f64; N]; 4];

/// `K` numbers that follow from the shape of a wedge, for each cell of one tile at a time.
#[derive(Default)]
pub(super) struct ByShape<const K: usize, const N: usize> {
    /// By layout: one entry for each row, or one for them all.
    rows: [Vec<[[f64; N]; K]>; 2],
    /// The grid's row at the top of the tile that they are for.
    top: Option<isize>,
}

impl<const K: usize, const N: usize> ByShape<K, N> {
    #[inline(always)]
    pub fn get(&self, layout: Layout) -> &[[[f64; N]; K]] {
        &self.rows[layout as usize]
    }

    /// Works them out, unless they are those of the last tile.
    pub fn fill(&mut self, graph: &Graph, window: &Window, numbers: fn(WedgeShape) -> [f64; K]) {
        let is_uniform = graph.rules.spacing.uniform().is_some();
        if self.top.replace(window.top).is_some_and(|top| is_uniform || top == window.top) {
            return;
        }
        let of =
            |row, is_vertical| numbers(WedgeShape::new(graph, window.grid_row(row), is_vertical));
        let rows = 0..if is_uniform { 1 } else { N };
        let by_col: Vec<[f64; K]> = rows.clone().map(|row| of(row, false)).collect();
        self.rows = [
            rows.map(|row| of(row, true).map(|number| [number; N])).collect(),
            vec![std::array::from_fn(|at| {
                std::array::from_fn(|col| by_col[col % by_col.len()][at])
            })],
        ];
    }
}

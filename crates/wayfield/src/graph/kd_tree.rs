//! A k-d tree of cells, for finding those nearest to a place without looking at them all.

use crate::base::{Cell, Monitor, REPORT_EVERY, Result, filled, report};

/// The most cells in a leaf.
const LEAF: usize = 16;

/// A box of cells, from its first corner to its last.
#[derive(Clone, Copy, Default)]
pub(crate) struct Bounds {
    pub first: Cell,
    pub last: Cell,
    /// The least row step and the least column step at the cells of the tree in the box.
    pub least_size: (f64, f64),
}

/// A search for the cells of a [`KdTree`] that are nearest by some measure.
pub(crate) trait NearestSearch {
    /// A lower bound on the measure of the cells in a box.
    fn lower_bound(&self, bounds: &Bounds) -> f64;
    /// The greatest measure that is still of interest.
    fn radius(&self) -> f64;
    /// Takes in a cell that may be within the radius.
    fn visit(&mut self, cell: Cell) -> Result<()>;
}

/// Node 1 holds all the cells. Node `n` gives their first half to node `2n`, and the rest to node
/// `2n + 1`.
pub(crate) struct KdTree {
    cells: Vec<Cell>,
    nodes: Vec<Bounds>,
}

impl KdTree {
    pub fn new(
        cell_size: CellSize,
        mut cells: Vec<Cell>,
        monitor: Option<&dyn Monitor>,
    ) -> Result<Self> {
        let leaves = cells.len().div_ceil(LEAF).next_power_of_two();
        let mut nodes = filled(Bounds::default(), 2 * leaves)?;
        split(cell_size, &mut cells, &mut nodes, 1, monitor)?;
        Ok(Self { cells, nodes })
    }

    /// The box around all the cells.
    pub fn bounds(&self) -> Bounds {
        self.nodes[1]
    }

    /// Visits every cell within the search's radius, which may shrink, and a few others.
    pub fn search(&self, search: &mut impl NearestSearch) -> Result<()> {
        let bound = search.lower_bound(&self.nodes[1]);
        self.descend(search, (bound, 1, &self.cells))
    }

    fn descend(
        &self,
        search: &mut impl NearestSearch,
        (bound, node, cells): (f64, usize, &[Cell]),
    ) -> Result<()> {
        if bound > search.radius() {
            return Ok(());
        }
        if cells.len() <= LEAF {
            return cells.iter().try_for_each(|&cell| search.visit(cell));
        }
        let (low, high) = cells.split_at(cells.len() / 2);
        let mut halves = [(2 * node, low), (2 * node + 1, high)]
            .map(|(node, cells)| (search.lower_bound(&self.nodes[node]), node, cells));
        if halves[1].0 < halves[0].0 {
            halves.reverse();
        }
        halves.into_iter().try_for_each(|half| self.descend(search, half))
    }
}

/// Records the box of `cells` at `node`, and halves them across its longer side.
fn split(
    cell_size: CellSize,
    cells: &mut [Cell],
    nodes: &mut [Bounds],
    node: usize,
    monitor: Option<&dyn Monitor>,
) -> Result<()> {
    if cells.len() >= REPORT_EVERY {
        report(monitor, 0.0)?;
    }
    let Some(&any) = cells.first() else { return Ok(()) };
    let (mut first, mut last, mut size) = (any, any, cell_size(any.row));
    for cell in &*cells {
        first = Cell::new(first.row.min(cell.row), first.col.min(cell.col));
        last = Cell::new(last.row.max(cell.row), last.col.max(cell.col));
        let (row_step, col_step) = cell_size(cell.row);
        size = (size.0.min(row_step), size.1.min(col_step));
    }
    nodes[node] = Bounds { first, last, least_size: size };
    if cells.len() <= LEAF {
        return Ok(());
    }
    let (is_tall, half) = (last.row - first.row > last.col - first.col, cells.len() / 2);
    cells.select_nth_unstable_by_key(half, |cell| if is_tall { cell.row } else { cell.col });
    let (low, high) = cells.split_at_mut(half);
    split(cell_size, low, nodes, 2 * node, monitor)?;
    split(cell_size, high, nodes, 2 * node + 1, monitor)
}

/// The gap between two closed intervals on an axis of `len` cells, the short way round if it wraps.
pub(crate) fn gap(one: (f64, f64), other: (f64, f64), len: usize, wraps: bool) -> f64 {
    let direct = (other.0 - one.1).max(one.0 - other.1).max(0.0);
    let around = len as f64 - (other.1 - one.0).max(one.1 - other.0);
    if wraps { direct.min(around) } else { direct }
}

/// The row step and the column step in each row.
type CellSize<'s> = &'s dyn Fn(usize) -> (f64, f64);

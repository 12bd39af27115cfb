//! The stations through which a road is followed, and the links between them.

use std::collections::{HashMap, HashSet};

use wayfield::support::{UnionFind, filled, push};
use wayfield::{Cell, Result, Shape};

use crate::scan::{Point, TOUCH};
use crate::work::no_memory_for;

/// How many cells a detour may stray from its road, and a bridge may reach from a crossing.
pub(super) const REACH: isize = 2;
/// The steps to a cell's neighbours. The first four share a side with it.
pub(super) const NEIGHBOURS: [(isize, isize); 8] =
    [(0, 1), (1, 0), (0, -1), (-1, 0), (1, 1), (1, -1), (-1, -1), (-1, 1)];

#[derive(Clone, Copy)]
pub(super) struct Station {
    pub cell: Cell,
    pub point: Point,
    /// The open cell that stands for it, which is its own cell where no barrier blocks that.
    pub bank: Option<Cell>,
}

/// The stretch of a road between two consecutive stations.
#[derive(Clone, Copy)]
pub(super) struct Link {
    pub ends: [Station; 2],
    pub rank: u32,
    pub touches_barrier: bool,
}

/// The cells that these steps lead to, where they stay on the grid.
pub(super) fn around(
    shape: Shape,
    cell: Cell,
    steps: impl IntoIterator<Item = (isize, isize)>,
) -> impl Iterator<Item = Cell> {
    let step = move |(rows, cols)| {
        Cell::new(cell.row.wrapping_add_signed(rows), cell.col.wrapping_add_signed(cols))
    };
    steps.into_iter().map(step).filter(move |&cell| shape.contains(cell))
}

/// The cells within [`REACH`] of some links.
pub(super) fn within_reach<'l>(
    shape: Shape,
    links: impl IntoIterator<Item = &'l Link>,
) -> HashSet<Cell> {
    let square =
        || (-REACH..=REACH).flat_map(|rows| (-REACH..=REACH).map(move |cols| (rows, cols)));
    let mut cells: Vec<Cell> =
        links.into_iter().flat_map(|link| link.ends).map(|end| end.cell).collect();
    cells.dedup();
    cells.into_iter().flat_map(|cell| around(shape, cell, square())).collect()
}

/// The different banks of some links.
pub(super) fn banks(links: &[Link]) -> Vec<Cell> {
    let mut banks: Vec<Cell> =
        links.iter().flat_map(|link| link.ends).filter_map(|end| end.bank).collect();
    banks.sort_unstable();
    banks.dedup();
    banks
}

/// Sorts links into groups that hang together by stations that have no bank.
pub(super) fn groups(links: Vec<Link>) -> Result<Vec<Vec<Link>>> {
    let (mut sets, mut link_at) = (UnionFind::default(), HashMap::new());
    link_at.try_reserve(links.len()).map_err(|_| no_memory_for::<Link>(links.len()))?;
    for link in &links {
        let index = sets.add()?;
        for end in link.ends.iter().filter(|end| end.bank.is_none()) {
            let place =
                ((end.point.0 / TOUCH).round() as i64, (end.point.1 / TOUCH).round() as i64);
            sets.join(index, *link_at.entry(place).or_insert(index));
        }
    }
    let mut groups = filled(Vec::new(), links.len())?;
    for (index, link) in links.into_iter().enumerate() {
        push(&mut groups[sets.root(index)], link)?;
    }
    groups.retain(|group| !group.is_empty());
    Ok(groups)
}

//! Links: one-way jumps between any two cells, such as stairs, portals and ferries.

use std::ops::Range;

use super::step::{Orientation, Step};
use crate::base::{Cell, Error, Result, Shape, collect, sort_by_key};

/// The direction of a cell whose way to its source begins with a link.
pub const BY_LINK: u8 = 253;

/// A one-way jump between any two cells. One with a blocked end is not used.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Link {
    /// The cell that it leaves.
    pub from: Cell,
    /// The cell where it arrives.
    pub to: Cell,
    /// Its whole cost, from 0. No rule and no cell's cost adds to it.
    pub cost: f64,
    /// What it adds to the [length](crate::Route::length) of a route, from 0.
    pub length: f64,
}

impl Link {
    /// The link from one cell to another, with no length.
    pub fn new(from: impl Into<Cell>, to: impl Into<Cell>, cost: f64) -> Self {
        // Adding 0 turns -0 into 0.
        Self { from: from.into(), to: to.into(), cost: cost + 0.0, length: 0.0 }
    }

    /// The same link, with this length.
    #[must_use]
    pub fn with_length(self, length: f64) -> Self {
        Self { length: length + 0.0, ..self }
    }

    /// The link back, at the same cost.
    #[must_use]
    pub fn reversed(self) -> Self {
        Self { from: self.to, to: self.from, ..self }
    }

    /// Refuses a link that is off the grid or has a bad cost or length. `index` is its number.
    pub(super) fn check(&self, index: usize, shape: Shape) -> Result<()> {
        let Self { from, to, cost, length } = *self;
        let problem = if !shape.contains(from) || !shape.contains(to) {
            format!("leaves the grid, which is {shape}")
        } else if !(0.0..=MOST_COST).contains(&cost) {
            format!("costs {cost}, but a cost must be from 0 to {MOST_COST:e}")
        } else if !(0.0..=MOST_COST).contains(&length) {
            format!("is {length} long, but a length must be from 0 to {MOST_COST:e}")
        } else {
            return Ok(());
        };
        Err(Error::BadLink { index, from, to, problem })
    }
}

impl<A: Into<Cell>, B: Into<Cell>> From<(A, B, f64)> for Link {
    fn from((from, to, cost): (A, B, f64)) -> Self {
        Self::new(from, to, cost)
    }
}

/// No sum of links that cost up to this overflows.
const MOST_COST: f64 = 1e200;

/// The links that can be used, as a search that runs either way meets them. Of several between the
/// same two cells only the cheapest is kept, and of those the shortest, so its ends tell which link a route takes.
#[derive(Clone, Default)]
pub(crate) struct Links([SortedLinks; 2]);

#[derive(Clone, Default)]
struct SortedLinks {
    /// Sorted by their ends. For a backward search, each is reversed.
    links: Vec<Link>,
    /// Where each row's links begin, and where the last row's end. It is empty if there are none.
    rows: Vec<usize>,
}

impl SortedLinks {
    fn new(links: Vec<Link>, shape: Shape) -> Result<Self> {
        let rows = 0..if links.is_empty() { 0 } else { shape.rows + 1 };
        let rows = collect(rows.map(|row| links.partition_point(|link| link.from.row < row)))?;
        Ok(Self { links, rows })
    }
}

impl Links {
    /// Those of the `given` links that join two open cells.
    pub(super) fn new(
        given: &[Link],
        shape: Shape,
        is_open: impl Fn(Cell) -> bool,
    ) -> Result<Self> {
        let is_usable = |it: &Link| it.from != it.to && is_open(it.from) && is_open(it.to);
        let usable = || given.iter().copied().filter(is_usable);
        let sorted = |mut links: Vec<Link>| {
            sort_by_key(&mut links, |it| (it.from, it.to, it.cost.to_bits(), it.length.to_bits()));
            links.dedup_by_key(|link| (link.from, link.to));
            SortedLinks::new(links, shape)
        };
        Ok(Self([sorted(collect(usable())?)?, sorted(collect(usable().map(Link::reversed))?)?]))
    }

    /// Those that `keeps` allows to travel from one cell to another.
    pub(super) fn filtered(
        &self,
        shape: Shape,
        keeps: &dyn Fn(Cell, Cell) -> bool,
    ) -> Result<Self> {
        let kept = |way, keeps: &dyn Fn(&Link) -> bool| {
            SortedLinks::new(collect(self.all(way).iter().copied().filter(keeps))?, shape)
        };
        Ok(Self([
            kept(Orientation::Forward, &|link| keeps(link.from, link.to))?,
            kept(Orientation::Backward, &|link| keeps(link.to, link.from))?,
        ]))
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.0[0].links.is_empty()
    }

    /// Every link, leading the way that the search runs.
    pub fn all(&self, orientation: Orientation) -> &[Link] {
        &self.0[orientation as usize].links
    }

    /// Those that a search may go on by from some columns of one row.
    #[inline]
    pub fn in_row(&self, row: usize, cols: Range<usize>, orientation: Orientation) -> &[Link] {
        let SortedLinks { links, rows } = &self.0[orientation as usize];
        let Some(&[first, end]) = rows.get(row..row + 2) else { return &[] };
        let links = &links[first..end];
        let before = |col| links.partition_point(|link| link.from.col < col);
        &links[before(cols.start)..before(cols.end)]
    }

    /// Those that a search may go on by from `cell`.
    #[inline]
    pub fn at(&self, cell: Cell, orientation: Orientation) -> &[Link] {
        self.in_row(cell.row, cell.col..cell.col + 1, orientation)
    }

    /// Where the link to `to` stands among those [at](Self::at) `from`, if there is one.
    pub fn position(&self, from: Cell, to: Cell, orientation: Orientation) -> Option<usize> {
        self.at(from, orientation).binary_search_by_key(&to, |link| link.to).ok()
    }

    /// The link from one cell to another. With none, its cost is infinite.
    pub fn between(&self, from: Cell, to: Cell) -> Link {
        let at = self.position(from, to, Orientation::Forward);
        at.map_or(Link::new(from, to, f64::INFINITY), |at| self.at(from, Orientation::Forward)[at])
    }
}

impl Step {
    /// Stands for a link where a step is expected.
    pub const LINK: Self = Self { code: BY_LINK, rows: 0, cols: 0 };
}

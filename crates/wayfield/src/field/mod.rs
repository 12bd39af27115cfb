//! Fields: the distance of every cell from its nearest source, and what can be read from that.

mod direction;
mod flats;
mod nearest;
mod piece;
mod query;
pub(crate) mod source;
pub(crate) mod trace;

use std::fmt;
use std::marker::PhantomData;
use std::sync::{Arc, OnceLock};

pub use piece::Depths;
pub use query::FieldQuery;
pub use source::{Snapped, Source};

use crate::rules::Heading;
use crate::search::{Either, Seed};
use crate::{Buffer, Cell, Distance, Grid, Monitor, Result, Route, Shape};

/// The direction of a source whose own start stands.
pub const AT_SOURCE: u8 = 254;
/// The direction of a cell that is not reached.
pub const UNREACHED: u8 = 255;

/// The distance of every cell from, or to, its nearest source, as `D` in the buffer `B`.
pub struct Field<'a, D = f64, B = Buffer<D>> {
    origin: Origin<'a>,
    buffer: B,
    derived: Derived,
    distance: PhantomData<D>,
}

/// What a field was solved from.
struct Origin<'a> {
    grid: Grid<'a>,
    heading: Heading,
    seeds: Vec<Seed>,
    snapped: Vec<Snapped>,
    threads: usize,
    monitor: Option<Arc<dyn Monitor>>,
}

/// What is read from the distances when it is first asked for.
#[derive(Default)]
struct Derived {
    direction: OnceLock<Buffer<u8>>,
    nearest: OnceLock<Buffer<i32>>,
    /// The sources whose own start stands, sorted.
    standing: OnceLock<Vec<Cell>>,
}

/// A field's distances, of either type.
type Distances<'d> = Either<&'d [u32], &'d [f64]>;

impl<'a, D: Distance, B: AsRef<[D]>> Field<'a, D, B> {
    fn new(origin: Origin<'a>, buffer: B) -> Self {
        Self { origin, buffer, derived: Derived::default(), distance: PhantomData }
    }

    /// The grid that the field lies on.
    pub fn grid(&self) -> &Grid<'a> {
        &self.origin.grid
    }

    /// The field's extent.
    pub fn shape(&self) -> Shape {
        self.grid().shape()
    }

    /// Every distance, row after row, with [`Distance::UNREACHED`] where there is none.
    pub fn distances(&self) -> &[D] {
        self.buffer.as_ref()
    }

    /// The distance of `cell`, if it is on the grid and reached.
    pub fn distance(&self, cell: impl Into<Cell>) -> Option<D> {
        let cell = self.grid().0.check(cell.into()).ok()?;
        Some(self.distances()[self.shape().index(cell)]).filter(|&found| found != D::UNREACHED)
    }

    /// For each cell, the code in [`STEPS`](crate::STEPS) of the neighbour one step nearer to the
    /// source, or [`AT_SOURCE`], or [`UNREACHED`]. It is worked out when first asked for.
    ///
    /// Among the steps that give a cell's distance exactly, the lowest code wins; across cells of
    /// cost 0, the fewest steps do. Following it never cycles.
    pub fn direction(&self) -> Result<&[u8]> {
        self.derived.direction(&self.origin, D::either(self.distances()))
    }

    /// For each cell, the number of the source where [`direction`](Self::direction) ends, or -1.
    /// It is worked out when first asked for.
    pub fn nearest(&self) -> Result<&[i32]> {
        let direction = self.direction()?;
        let distances = D::either(self.distances());
        cached(&self.derived.nearest, || nearest::label(&self.origin, distances, direction))
            .map(|b| &**b)
    }

    /// The route between `cell` and its source, in the order of travel, if the cell is reached.
    /// It follows [`direction`](Self::direction), but seldom needs that of the whole field.
    pub fn route(&self, cell: impl Into<Cell>) -> Result<Option<Route>> {
        self.derived.route(&self.origin, D::either(self.distances()), cell.into())
    }

    /// The sources that were moved off blocked cells.
    pub fn snapped(&self) -> &[Snapped] {
        &self.origin.snapped
    }

    /// Gives the buffer back, for the next query to solve into.
    pub fn into_buffer(self) -> B {
        self.buffer
    }
}

impl Origin<'_> {
    /// The seeds that no route beats.
    fn standing(&self, distances: Distances) -> impl DoubleEndedIterator<Item = &Seed> {
        let shape = self.grid.shape();
        self.seeds.iter().filter(move |seed| distances.at(shape.index(seed.cell)) == seed.start)
    }
}

impl Derived {
    fn direction(&self, origin: &Origin, distances: Distances) -> Result<&[u8]> {
        cached(&self.direction, || direction::point(origin, distances)).map(|codes| &**codes)
    }

    fn route(&self, origin: &Origin, distances: Distances, cell: Cell) -> Result<Option<Route>> {
        let (grid, shape) = (origin.grid.0.stepper(), origin.grid.shape());
        let distance = |cell| distances.at(shape.index(cell));
        if distance(grid.map.check(cell)?).is_infinite() {
            return Ok(None);
        }
        let standing = self.standing.get_or_init(|| {
            let mut cells: Vec<Cell> = origin.standing(distances).map(|seed| seed.cell).collect();
            cells.sort_unstable();
            cells
        });
        let code = |cell| match self.direction.get() {
            Some(codes) => Ok(codes[shape.index(cell)]),
            None if standing.binary_search(&cell).is_ok() => Ok(AT_SOURCE),
            None => match trace::descent(&grid, origin.heading, cell, distance) {
                Some(step) => Ok(step.code),
                None => Ok(self.direction(origin, distances)?[shape.index(cell)]),
            },
        };
        trace::follow(&grid, origin.heading, cell, code).map(Some)
    }
}

fn cached<T>(cache: &OnceLock<T>, make: impl FnOnce() -> Result<T>) -> Result<&T> {
    if let Some(value) = cache.get() {
        return Ok(value);
    }
    let value = make()?;
    Ok(cache.get_or_init(|| value))
}

impl<D, B> fmt::Debug for Field<'_, D, B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut field = f.debug_struct("Field");
        field.field("grid", &self.origin.grid).field("heading", &self.origin.heading);
        field.finish_non_exhaustive()
    }
}

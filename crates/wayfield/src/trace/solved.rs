//! A finished field, as the code that reads directions and routes from it sees it.

use crate::base::Cell;
use crate::graph::Seed;
use crate::kernel::Distances;
use crate::solve::FieldSearch;

/// The direction of a source whose own start stands.
pub const AT_SOURCE: u8 = 254;
/// The direction of a cell that is not reached.
pub const UNREACHED: u8 = 255;

/// A field's distances, with the search that gave them.
pub(crate) struct SolvedField<'f> {
    pub search: FieldSearch<'f>,
    pub distances: Distances<'f>,
}

impl SolvedField<'_> {
    /// The distance of `cell`, which is infinite if it is not reached.
    #[inline(always)]
    pub fn at(&self, cell: Cell) -> f64 {
        self.distances.at(self.search.graph.shape.index(cell))
    }

    /// The seeds whose distance is their own start, because no route to them is cheaper.
    pub fn roots(&self) -> impl DoubleEndedIterator<Item = &Seed> {
        self.search.seeds.iter().filter(|seed| self.at(seed.cell) == seed.start)
    }
}

//! The places that a query on a volume starts from or leads to.

use super::lattice::{Position, Voxel};
use super::volume_graph::Graph;
use crate::base::{Error, Result, collect, push};

/// A cell or an area of a volume, with the distance that a field starts at there.
///
/// ```
/// use wayfield::VolumeSource;
///
/// let seed = VolumeSource::from([3, 4, 5]);
/// let inlet = VolumeSource::area((0..10).map(|j| [0, j, 7])).start(30.0);
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct VolumeSource {
    place: Place,
    pub(crate) start: f64,
}

#[derive(Clone, Debug, PartialEq)]
enum Place {
    Cell(Voxel),
    /// A mask makes millions, so it needs no allocation.
    SingleCellArea(Voxel),
    Area(Vec<Voxel>),
    /// An area of so many cells or more, which did not fit in memory. A query that is given it fails.
    TooLarge(usize),
}

impl VolumeSource {
    /// One place that covers many cells. Its blocked cells are left out.
    pub fn area(cells: impl IntoIterator<Item = Voxel>) -> Self {
        let mut cells = cells.into_iter().fuse();
        let least = cells.size_hint().0;
        let place = match [cells.next(), cells.next()] {
            [Some(only), None] => Place::SingleCellArea(only),
            first => collect(first.into_iter().flatten().chain(cells))
                .map_or(Place::TooLarge(least), Place::Area),
        };
        Self { place, start: 0.0 }
    }

    /// The source's own distance in a field: any finite number, and 0 by default.
    #[must_use]
    pub fn start(mut self, start: f64) -> Self {
        self.start = start;
        self
    }

    /// Its cell, unless it is an area.
    pub fn cell(&self) -> Option<Voxel> {
        if let Place::Cell(cell) = self.place { Some(cell) } else { None }
    }

    pub(crate) fn open_cells(&self, graph: &Graph) -> Result<Vec<Position>> {
        let cells = match &self.place {
            Place::Cell(cell) | Place::SingleCellArea(cell) => std::slice::from_ref(cell),
            Place::Area(cells) => cells,
            Place::TooLarge(cells) => return Err(Error::no_memory_for::<Voxel>(*cells)),
        };
        let (mut positions, open) = (Vec::new(), graph.open.reader());
        for &cell in cells {
            let position = graph.lattice.locate(cell)?;
            if open.has(position) {
                push(&mut positions, position)?;
            }
        }
        Ok(positions)
    }
}

impl From<Voxel> for VolumeSource {
    fn from(cell: Voxel) -> Self {
        Self { place: Place::Cell(cell), start: 0.0 }
    }
}

impl<T: Clone + Into<VolumeSource>> From<&T> for VolumeSource {
    fn from(place: &T) -> Self {
        place.clone().into()
    }
}

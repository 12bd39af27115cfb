//! A raster of people, on any cells, and how it is shared among a map's.

use std::path::Path;

use wayfield::{Cell, Layer, Shape};
use wayfield_gis::{Work, regrid};

use crate::coordinates::{Coordinates, Footprint};
use crate::error::{Error, Result};
use crate::map::Map;
use crate::message::message;
use crate::number::{self, exact};
use crate::read::{Content, Numbers, Raster, Role, cells};

pub(super) struct Population {
    pub raster: Raster,
    counts: Layer<'static>,
    total: f64,
}

/// The cells of a population that may lie on the map.
pub(super) struct Window {
    pub coordinates: Coordinates,
    pub shape: Shape,
    first: Cell,
}

impl Window {
    /// The index among these cells of a cell of the whole raster.
    pub fn index(&self, cell: Cell) -> usize {
        self.shape.index(Cell::new(cell.row - self.first.row, cell.col - self.first.col))
    }
}

impl Population {
    pub fn read(map: &Map, path: &Path) -> Result<Self> {
        let mut raster = Raster::read(path, Role::Values, &map.options)?;
        if !has_cells_of(map, &raster) {
            raster.footprint()?;
            let assumed = raster.assumed_system(footprint_for(map, &raster)?);
            raster.notes.splice(..0, assumed);
        }
        let (numbers, mut total) = (numbers_of(&raster)?, 0.0);
        for (index, count) in numbers.values().enumerate().filter(|(_, count)| !count.is_nan()) {
            if count < 0.0 || count.is_infinite() {
                let (cell, count) = (raster.shape.cell(index), exact(count));
                let help = message!("if that marks a missing cell, add ", [nodata = count]);
                return Err(Error::invalid(format!("the population at {cell} is {count}"))
                    .in_file(&raster.name)
                    .help(help));
            }
            total += count;
        }
        Ok(Self { counts: numbers.layer(1.0), raster, total })
    }

    /// Its cells on the map, if they are finer than the map's own.
    pub fn finer_cells(&self, map: &Map) -> Result<Option<Window>> {
        if has_cells_of(map, &self.raster) {
            return Ok(None);
        }
        let (own, target) = (self.raster.footprint()?, footprint_for(map, &self.raster)?);
        let found = own.onto(target, |warp| Ok(warp.source_is_finer().then(|| warp.window())));
        let found = found.map_err(|error| error.in_file(&self.raster.name))?;
        let Some((rows, cols)) = found.filter(|it| !it.0.is_empty() && !it.1.is_empty()) else {
            return Ok(None);
        };
        let [a, b, _, d, e, _] = own.coordinates.transform();
        let (x, y) = own.coordinates.point(rows.start as f64, cols.start as f64);
        // On a map with no reference system, nothing is converted.
        let crs = target.coordinates.crs().map(|crs| own.coordinates.crs().unwrap_or(crs));
        Ok(Some(Window {
            coordinates: Coordinates::new([a, b, x, d, e, y], crs)?,
            shape: Shape::new(rows.len(), cols.len()),
            first: Cell::new(rows.start, cols.start),
        }))
    }

    /// Calls `add(from, index, people)` with each share of its cell `from` that the grid's cell at
    /// `index` holds.
    pub fn share_out(
        &self,
        map: &Map,
        work: Work,
        mut add: impl FnMut(Cell, usize, f64) -> wayfield::Result<()>,
    ) -> Result<()> {
        if !has_cells_of(map, &self.raster) {
            let target = footprint_for(map, &self.raster)?;
            let shared = self
                .raster
                .footprint()?
                .onto(target, |warp| Ok(regrid(&self.counts, warp, work, add)?));
            return shared.map_err(|error| error.in_file(&self.raster.name));
        }
        let counts = cells(self.raster.shape).zip(numbers_of(&self.raster)?.values());
        for (done, (cell, count)) in counts.enumerate() {
            work.report_item(done, self.raster.shape.cells(), 1)?;
            if count > 0.0 {
                add(cell, map.grid().shape().index(map.seam().fold(cell)), count)?;
            }
        }
        Ok(())
    }

    /// Counts the people who are on blocked cells, in no zone, or not `on_map`.
    pub fn notes(&self, on_blocked: f64, in_no_zone: f64, on_map: f64) -> Vec<String> {
        let counted = [
            (on_blocked, "on blocked cells, and count as unreached"),
            (in_no_zone, "in no zone, and have an empty one"),
            (self.total - on_map, "beyond the map, and are not in the table"),
        ];
        let shown = |people: f64| {
            if people < 10.0 { number::rounded(people) } else { format!("{people:.0}") }
        };
        let (name, total) = (&self.raster.name, shown(self.total));
        let note = |(people, why)| format!("{name}: {} of {total} people are {why}", shown(people));
        counted.into_iter().filter(|(people, _)| *people > 1e-9 * self.total).map(note).collect()
    }
}

/// Where a map's grid lies, for a raster that has other cells.
pub(super) fn footprint_for<'m>(map: &'m Map, other: &Raster) -> Result<Footprint<'m>> {
    let lacking = || {
        Error::invalid(format!(
            "{} has other cells than the map, which has no coordinates to align them by",
            other.name
        ))
    };
    Ok(Footprint { coordinates: map.coordinates().ok_or_else(lacking)?, shape: map.grid().shape() })
}

pub(super) fn has_cells_of(map: &Map, raster: &Raster) -> bool {
    raster.check_covers("the map", map.file_shape(), map.coordinates()).is_ok()
}

pub(super) fn numbers_of(raster: &Raster) -> Result<&Numbers> {
    match &raster.content {
        Content::Open(numbers) | Content::Numbers(numbers) => Ok(numbers),
        Content::Text(_) => Err(Error::invalid(format!(
            "{} is a text map, but must be a raster of numbers",
            raster.name
        ))),
    }
}

//! The table of coverage: how much land, and how many people, each source serves in each zone
//! within each band.

use std::fmt;
use std::path::{Path, PathBuf};

use wayfield::{Buffer, Layer};
use wayfield_gis::{Group, Method, Tally, Total, Work, fill_polygon, regrid};

use crate::coordinates::Footprint;
use crate::error::{Error, Result};
use crate::input::Supplied;
use crate::map::Map;
use crate::memory;
use crate::message::message;
use crate::number::{self, exact};
use crate::places::Place;
use crate::product::{OutputRaster, Values};
use crate::read::{Content, Numbers, Raster, Role, cells};
use crate::vector::{self, Features};

/// The zone of a cell that is in none.
const NO_ZONE: u32 = u32::MAX;

/// The people and the zones of a map, read and checked, and waiting for a field.
pub struct Census {
    population: Option<Population>,
    /// The index in `zone_names` of each cell's zone.
    zones: Buffer<u32>,
    zone_names: Vec<String>,
    /// Every file that was read.
    pub files: Vec<PathBuf>,
    /// What was assumed in reading them, and what was left out.
    pub notes: Vec<String>,
    /// The same for the zones as [`Places::name_field`](crate::Places::name_field).
    pub name_field: Option<Result<(), String>>,
}

struct Population {
    raster: Raster,
    counts: Layer<'static>,
    total: f64,
}

/// A table of coverage.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Coverage {
    /// One row for each source, zone and band that has any cells, in that order.
    pub rows: Vec<CoverageRow>,
    /// The counts of people who are on blocked cells, in no zone, or beyond the map.
    pub notes: Vec<String>,
}

/// The cells that share a source, a zone and a band.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CoverageRow {
    /// The name of the nearest source, or else its number. Cells that none reaches have none.
    pub source: Option<String>,
    /// The name of the zone, or else its number.
    pub zone: Option<String>,
    /// The band.
    pub up_to: Reach,
    /// The area, in the square of the map's [unit of length](Map::length_unit).
    pub area: f64,
    /// The people, if a population was given.
    pub population: Option<f64>,
}

/// How far some cells are from their source.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reach {
    /// In the band that ends here, in the unit of the outputs.
    UpTo(f64),
    /// Beyond the last band.
    Beyond,
    /// Blocked, or not reached.
    Unreached,
}

impl fmt::Display for Reach {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UpTo(end) => f.write_str(&exact(*end)),
            Self::Beyond => f.write_str("beyond"),
            Self::Unreached => f.write_str("unreached"),
        }
    }
}

impl Map<'_> {
    /// Reads a raster of people in each cell, and polygons or a raster of zones. Each may have its
    /// own cells and reference system.
    pub fn census(&self, population: Option<&Path>, zones: Option<&str>) -> Result<Census> {
        let mut census = Census::new(self)?;
        zones.map(|zones| census.read_zones(self, zones)).transpose()?;
        population.map(|population| census.read_population(self, population)).transpose()?;
        Ok(census)
    }

    /// Sums the census over a field's `distances` and `nearest` sources, which index `sources`.
    pub fn coverage(
        &self,
        census: Census,
        distances: Values,
        nearest: &[i32],
        sources: &[Place],
    ) -> Result<Coverage> {
        let (distances, shape) = (OutputRaster::new(self, distances)?, self.grid().shape());
        OutputRaster::new(self, Values::Nearest(nearest))?;
        let group = |index: usize, zone| match u32::try_from(nearest[index]) {
            Ok(source) => Group::Reached {
                source,
                zone,
                band: self.presentation.band(distances.at(index)) as u32,
            },
            Err(_) => Group::Unreached { zone },
        };
        let cell_area = |row| {
            let (height, width) = self.grid().rules().spacing.at(row);
            height * width
        };
        let (Census { population, zones, zone_names, .. }, mut on_blocked) = (census, 0.0);
        let totals = self.options.progress.step("counting", self.options.threads, |work| {
            let mut tally = Tally::new(shape, zones, group, cell_area, work)?;
            let add = |index: usize, people| {
                tally.add(index, people);
                if nearest[index] < 0 && !self.grid().is_open(shape.cell(index)) {
                    on_blocked += people;
                }
            };
            population
                .as_ref()
                .map(|population| population.share_out(self, work, add))
                .transpose()?;
            Ok::<_, Error>(tally.finish())
        })?;

        let name = |source: u32| {
            let place = sources.get(source as usize);
            place.and_then(|place| place.name.clone()).unwrap_or_else(|| source.to_string())
        };
        let row = |&Total { group, area, people }: &Total| {
            let (source, zone, up_to) = match group {
                Group::Reached { source, zone, band } => {
                    let end = self.presentation.bands.get(band as usize);
                    (Some(name(source)), zone, end.map_or(Reach::Beyond, |&end| Reach::UpTo(end)))
                }
                Group::Unreached { zone } => (None, zone, Reach::Unreached),
            };
            let (zone, population) =
                (zone_names.get(zone as usize).cloned(), population.as_ref().map(|_| people));
            CoverageRow { source, zone, up_to, area, population }
        };
        let rows = memory::collect(totals.iter().map(row))?;
        let notes = population.map_or(Vec::new(), |population| {
            population.notes(&rows, on_blocked, !zone_names.is_empty())
        });
        Ok(Coverage { rows, notes })
    }

    /// Where the grid lies, for a raster that has other cells.
    fn footprint_for(&self, other: &Raster) -> Result<Footprint<'_>> {
        let lacking = || {
            Error::invalid(format!(
                "{} has other cells than the map, which has no coordinates to align them by",
                other.name
            ))
        };
        Ok(Footprint {
            coordinates: self.coordinates().ok_or_else(lacking)?,
            shape: self.grid().shape(),
        })
    }

    fn has_cells_of(&self, raster: &Raster) -> bool {
        raster.check_covers("the map", self.file_shape(), self.coordinates()).is_ok()
    }
}

impl Census {
    fn new(map: &Map) -> Result<Self> {
        let mut zones = Buffer::zeroed(map.grid().shape().cells())?;
        zones.fill(NO_ZONE);
        let (zone_names, files, notes) = Default::default();
        Ok(Self { population: None, zones, zone_names, files, notes, name_field: None })
    }

    fn read_population(&mut self, map: &Map, path: &Path) -> Result<()> {
        let mut raster = Raster::read(path, Role::Values, &map.options)?;
        if !map.has_cells_of(&raster) {
            raster.footprint()?;
            self.notes.extend(raster.assumed_system(map.footprint_for(&raster)?));
        }
        self.files.append(&mut raster.files);
        self.notes.append(&mut raster.notes);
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
        self.population = Some(Population { counts: numbers.layer(1.0), raster, total });
        Ok(())
    }

    fn read_zones(&mut self, map: &Map, source: &str) -> Result<()> {
        let (options, (path, layer)) =
            (&map.options, vector::split_layer(source, &map.options.files));
        if let Some(Supplied::Raster { .. }) = options.files.supplied.get(Path::new(path)) {
            return self.copy_zones(map, Raster::read(Path::new(path), Role::Values, options)?);
        }
        let input = options.files.open(Path::new(path))?;
        if layer.is_none() && !vector::is_vector(&input) {
            return self.copy_zones(map, Raster::from_input(input, Role::Values, options)?);
        }
        let features = vector::from_input(input, layer, map.coordinates(), options)?;
        options
            .progress
            .step("zoning", options.threads, |work| self.burn_zones(map, features, work))
    }

    /// Gives each cell the first polygon that holds its centre.
    fn burn_zones(&mut self, map: &Map, mut features: Features, work: Work) -> Result<()> {
        let (shape, mut shared, mut too_small) = (map.grid().shape(), 0, 0);
        let notes = vector::each_in_cells(
            &features,
            map.coordinates(),
            shape,
            Some(work),
            |zone, shapes| {
                if !shapes.points.is_empty() || !shapes.lines.is_empty() {
                    return Err(Error::invalid("a zone must be a polygon"));
                }
                let mut holds_a_centre = false;
                for rings in &shapes.polygons {
                    fill_polygon(shape, rings, |run| {
                        holds_a_centre = true;
                        for cell in &mut self.zones[run] {
                            shared += usize::from(*cell < zone as u32);
                            *cell = (*cell).min(zone as u32);
                        }
                    })?;
                }
                too_small += usize::from(!holds_a_centre && shapes.meets(shape));
                Ok(shapes.meets(shape))
            },
        )?;
        let (columns, choice) = features.name_columns(&map.options);
        let name = |(number, row): (usize, &vector::Feature)| {
            let name = columns
                .iter()
                .map(|&column| row.value(column).to_string())
                .find(|name| !name.trim().is_empty());
            name.unwrap_or_else(|| number.to_string())
        };
        self.zone_names = memory::collect(features.rows.iter().enumerate().map(name))?;
        self.name_field = choice.report(&mut self.notes);
        self.files.append(&mut features.files);
        self.notes.extend(features.notes.into_iter().chain(notes));
        let file = &features.name;
        self.notes.extend((too_small > 0).then(|| {
            format!("{file}: left out {too_small} of the zones, which hold no cell's centre")
        }));
        self.notes.extend(
            (shared > 0).then(|| {
                format!("{file}: zones overlap on {shared} cells, which count in the first")
            }),
        );
        Ok(())
    }

    /// Takes each whole number from 1 in a raster as a zone.
    fn copy_zones(&mut self, map: &Map, mut raster: Raster) -> Result<()> {
        if !map.has_cells_of(&raster) {
            raster.align(map.footprint_for(&raster)?, Method::Nearest, &map.options)?;
        }
        let (shape, mut numbers) = (map.grid().shape(), Vec::new());
        for (cell, value) in cells(raster.shape).zip(numbers_of(&raster)?.values()) {
            if value == 0.0 || value.is_nan() || !shape.contains(cell) {
                continue;
            }
            let zone = number::whole(value)
                .and_then(|zone| u32::try_from(zone).ok())
                .filter(|&zone| zone != NO_ZONE);
            let wrong = || {
                Error::invalid(format!(
                    "the zone at {cell} is {}, but zones are whole numbers from 1",
                    exact(value)
                ))
            };
            let zone = zone.ok_or_else(|| wrong().in_file(&raster.name))?;
            self.zones[shape.index(cell)] = zone;
            if numbers.last() != Some(&zone) {
                memory::push(&mut numbers, zone)?;
            }
        }
        numbers.sort_unstable();
        numbers.dedup();
        for zone in self.zones.iter_mut() {
            *zone = numbers.binary_search(zone).map_or(NO_ZONE, |index| index as u32);
        }
        self.zone_names = memory::collect(numbers.iter().map(u32::to_string))?;
        self.files.append(&mut raster.files);
        self.notes.append(&mut raster.notes);
        Ok(())
    }
}

fn numbers_of(raster: &Raster) -> Result<&Numbers> {
    match &raster.content {
        Content::Open(numbers) | Content::Numbers(numbers) => Ok(numbers),
        Content::Text(_) => Err(Error::invalid(format!(
            "{} is a text map, but must be a raster of numbers",
            raster.name
        ))),
    }
}

impl Population {
    /// Calls `add` with the people in each cell of the grid, in one or several shares.
    fn share_out(&self, map: &Map, work: Work, mut add: impl FnMut(usize, f64)) -> Result<()> {
        if !map.has_cells_of(&self.raster) {
            let target = map.footprint_for(&self.raster)?;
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
                add(map.grid().shape().index(map.seam().fold(cell)), count);
            }
        }
        Ok(())
    }

    fn notes(&self, rows: &[CoverageRow], on_blocked: f64, has_zones: bool) -> Vec<String> {
        let sum = |counts: &dyn Fn(&&CoverageRow) -> bool| {
            rows.iter().filter(counts).filter_map(|row| row.population).sum::<f64>()
        };
        let counted = [
            (on_blocked, "on blocked cells, and count as unreached"),
            (sum(&|row| has_zones && row.zone.is_none()), "in no zone, and have an empty one"),
            (self.total - sum(&|_| true), "beyond the map, and are not in the table"),
        ];
        let shown = |people: f64| {
            if people < 10.0 { number::rounded(people) } else { format!("{people:.0}") }
        };
        let note = |(people, why)| {
            format!(
                "{}: {} of {} people are {why}",
                self.raster.name,
                shown(people),
                shown(self.total)
            )
        };
        counted.into_iter().filter(|(people, _)| *people > 1e-9 * self.total).map(note).collect()
    }
}

//! Reads the people and the zones of a map, and sums them over a field.

use std::mem::take;
use std::path::Path;

use wayfield_gis::{Group, Tally, Total};

use super::coverage::{Coverage, CoverageRow, Reach};
use super::population::Population;
use super::zones::{Zones, zone_name};
use crate::error::{Error, Result};
use crate::map::Map;
use crate::memory;
use crate::places::Place;
use crate::product::{OutputRaster, Values};

/// The people and the zones of a map, read and checked, and waiting for a field.
pub struct Census {
    population: Option<Population>,
    zones: Zones,
    has_zones: bool,
    /// What was assumed in reading them, and what was left out.
    pub notes: Vec<String>,
    /// The same for the zones as [`Places::name_field`](crate::Places::name_field).
    pub name_field: Option<Result<(), String>>,
}

impl Map<'_> {
    /// Reads a raster of people in each cell, and polygons or a raster of zones. Each may have its
    /// own cells and reference system.
    pub fn census(&self, population: Option<&Path>, zones: Option<&str>) -> Result<Census> {
        let population = population.map(|path| Population::read(self, path)).transpose()?;
        let has_zones = zones.is_some();
        let finer = population.as_ref().filter(|_| has_zones).map(|it| it.finer_cells(self));
        let mut zones = Zones::read(self, zones, finer.transpose()?.flatten())?;
        let mut notes = take(&mut zones.notes);
        notes.extend(population.iter().flat_map(|it| it.raster.notes.clone()));
        let name_field = zones.name_field.take();
        Ok(Census { population, zones, has_zones, notes, name_field })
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
        let (Census { population, zones, has_zones, .. }, mut on_blocked) = (census, 0.0);
        let Zones { of_map, of_people, names, .. } = zones;
        let totals = self.options.progress.step("counting", self.options.threads, |work| {
            let mut tally = Tally::new(shape, of_map, group, cell_area, work)?;
            let add = |from, index: usize, people| {
                if nearest[index] < 0 && !self.grid().is_open(shape.cell(index)) {
                    on_blocked += people;
                }
                tally.add(index, of_people.as_ref().map(|zones| zones.at(from)), people)
            };
            population
                .as_ref()
                .map(|population| population.share_out(self, work, add))
                .transpose()?;
            Ok::<_, Error>(tally.finish())
        })?;

        let name = |source: u32| {
            let index = source as usize;
            sources.get(index).map_or_else(|| index.to_string(), |it| it.name_or_number(index))
        };
        let row = |&Total { group, area, people }: &Total| {
            let (source, zone, up_to) = match group {
                Group::Reached { source, zone, band } => {
                    let end = self.presentation.bands.get(band as usize);
                    (Some(name(source)), zone, end.map_or(Reach::Beyond, |&end| Reach::UpTo(end)))
                }
                Group::Unreached { zone } => (None, zone, Reach::Unreached),
            };
            let (zone, population) = (zone_name(&names, zone), population.as_ref().map(|_| people));
            CoverageRow { source, zone, up_to, area, population }
        };
        let rows = memory::collect(totals.iter().map(row))?;
        let people = |counts: &dyn Fn(&&CoverageRow) -> bool| {
            rows.iter().filter(counts).filter_map(|row| row.population).sum::<f64>()
        };
        let (in_no_zone, on_map) =
            (people(&|row| has_zones && row.zone.is_none()), people(&|_| true));
        let notes = population.map_or(Vec::new(), |it| it.notes(on_blocked, in_no_zone, on_map));
        Ok(Coverage { rows, notes })
    }
}

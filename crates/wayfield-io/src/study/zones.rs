//! The zone of each cell of a map, and of each cell of a population that is finer.

use std::path::Path;

use wayfield::{Buffer, Cell, Shape};
use wayfield_gis::{Method, Work, fill_polygon, resample};

use super::population::{Window, footprint_for, has_cells_of, numbers_of};
use crate::coordinates::{Coordinates, Footprint};
use crate::error::{Error, Result};
use crate::input::Supplied;
use crate::map::Map;
use crate::memory;
use crate::number::{self, exact};
use crate::other_formats::Holds;
use crate::read::{Raster, Role, cells};
use crate::vector::{self, Features};

/// The zone of a cell that is in none.
const NO_ZONE: u32 = u32::MAX;

pub(super) struct Zones {
    /// The zone of each cell of the map: the index of a polygon, or the value of a raster.
    pub of_map: Buffer<u32>,
    /// The same for the cells of the people, where those are finer.
    pub of_people: Option<PeopleZones>,
    /// The names of the polygons. A raster's zones go by their values.
    pub names: Vec<String>,
    pub notes: Vec<String>,
    pub name_field: Option<Result<(), String>>,
}

pub(super) struct PeopleZones {
    window: Window,
    zones: Buffer<u32>,
}

impl PeopleZones {
    /// The zone of a cell of the population's raster.
    pub fn at(&self, cell: Cell) -> u32 {
        self.zones[self.window.index(cell)]
    }
}

/// What a zone is called in the table, if it is one.
pub(super) fn zone_name(names: &[String], zone: u32) -> Option<String> {
    (zone != NO_ZONE).then(|| names.get(zone as usize).cloned().unwrap_or_else(|| zone.to_string()))
}

impl Zones {
    /// Reads polygons or a raster, if there is a `source`. `people` are the cells of a population
    /// that is finer than the map.
    pub fn read(map: &Map, source: Option<&str>, people: Option<Window>) -> Result<Self> {
        let (of_people, names, notes, name_field) = Default::default();
        let of_map = unzoned(map.grid().shape())?;
        let mut zones = Self { of_map, of_people, names, notes, name_field };
        let Some(source) = source else { return Ok(zones) };
        let (options, path) = (&map.options, Path::new(source));
        if let Some(Supplied::Raster { .. }) = options.files.supplied.get(path) {
            zones.copy(map, Raster::read(path, Role::Values, options)?, people)?;
            return Ok(zones);
        }
        let (input, layer) = options.open(path, Holds::Either)?;
        if layer.is_none() && !vector::is_vector(&input) {
            zones.copy(map, Raster::from_input(input, Role::Values, options)?, people)?;
            return Ok(zones);
        }
        let features = vector::from_input(input, layer, map.coordinates(), options)?;
        let burn = |work: Work| zones.burn(map, features, people, work);
        options.progress.step("zoning", options.threads, burn)?;
        Ok(zones)
    }

    /// Gives each cell the first polygon that holds its centre.
    fn burn(
        &mut self,
        map: &Map,
        mut features: Features,
        people: Option<Window>,
        work: Work,
    ) -> Result<()> {
        let (count, mut shared) = (features.rows.len(), 0);
        let (mut is_on_map, mut holds_a_centre) =
            (memory::filled(false, count)?, memory::filled(false, count)?);
        let mut burn = |features: &Features,
                        (coordinates, shape): (Option<&Coordinates>, Shape),
                        zones: &mut [u32],
                        meets: &mut dyn FnMut(usize, bool)| {
            let mut overlaps = 0;
            let visit = |zone: usize, shapes: vector::Shapes| {
                if !shapes.points.is_empty() || !shapes.lines.is_empty() {
                    return Err(Error::invalid("a zone must be a polygon"));
                }
                for rings in &shapes.polygons {
                    fill_polygon(shape, rings, |run| {
                        holds_a_centre[zone] = true;
                        for cell in &mut zones[run] {
                            overlaps += usize::from(*cell < zone as u32);
                            *cell = (*cell).min(zone as u32);
                        }
                    })?;
                }
                meets(zone, shapes.meets(shape));
                Ok(shapes.meets(shape))
            };
            let notes = vector::each_in_cells(features, coordinates, shape, Some(work), visit);
            shared = shared.max(overlaps);
            notes
        };
        let cells = (map.coordinates(), map.grid().shape());
        let notes = burn(&features, cells, &mut self.of_map, &mut |zone, it| is_on_map[zone] = it)?;
        if let Some(window) = people {
            // Positions with no stated system mean what they meant on the map.
            if features.crs.is_none() && !features.is_geojson {
                let lonlat = features.taken_as_lonlat(cells.0, cells.1).map(|_| "EPSG:4326");
                features.crs = lonlat.or(cells.0.and_then(Coordinates::crs)).map(Into::into);
            }
            features.is_bare_wkt = false;
            let mut zones = unzoned(window.shape)?;
            burn(&features, (Some(&window.coordinates), window.shape), &mut zones, &mut |_, _| {})?;
            self.of_people = Some(PeopleZones { window, zones });
        }

        let (columns, choice) = features.name_columns(&map.options);
        let name = |(number, row): (usize, &vector::Feature)| {
            let name = columns
                .iter()
                .map(|&column| row.value(column).to_string())
                .find(|name| !name.trim().is_empty());
            name.unwrap_or_else(|| number.to_string())
        };
        self.names = memory::collect(features.rows.iter().enumerate().map(name))?;
        self.name_field = choice.report(&mut self.notes);
        self.notes.extend(features.notes.into_iter().chain(notes));
        let too_small = (0..count).filter(|&zone| is_on_map[zone] && !holds_a_centre[zone]).count();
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
    fn copy(&mut self, map: &Map, mut raster: Raster, people: Option<Window>) -> Result<()> {
        if !has_cells_of(map, &raster) {
            let target = footprint_for(map, &raster)?;
            self.of_people = people.map(|it| sampled(map, &raster, it)).transpose()?;
            raster.align(target, (Method::Nearest, None), &map.options)?;
        }
        let shape = map.grid().shape();
        let values = cells(raster.shape).zip(numbers_of(&raster)?.values());
        for (cell, value) in values.filter(|(cell, _)| shape.contains(*cell)) {
            let wrong = || no_zone(&raster, &format!("the zone at {cell} is {}", exact(value)));
            self.of_map[shape.index(cell)] = zone_of(value).ok_or_else(wrong)?;
        }
        self.notes.append(&mut raster.notes);
        Ok(())
    }
}

/// The zone under the centre of each cell of the people.
fn sampled(map: &Map, raster: &Raster, window: Window) -> Result<PeopleZones> {
    const WRONG: u32 = 0;
    let own = raster.footprint()?.coordinates;
    let crs = own.crs().or(map.coordinates().and_then(Coordinates::crs));
    let source =
        Footprint { coordinates: &Coordinates::new(own.transform(), crs)?, shape: raster.shape };
    let target = Footprint { coordinates: &window.coordinates, shape: window.shape };
    let (layer, mut zones) = (numbers_of(raster)?.layer(1.0), unzoned(window.shape)?);
    let (options, store) = (&map.options, |value| zone_of(value).unwrap_or(WRONG));
    source.onto(target, |warp| {
        options.progress.step("zoning", options.threads, |work| {
            Ok(resample(&layer, warp, Method::Nearest, store, &mut zones, work)?)
        })
    })?;
    match zones.contains(&WRONG) {
        true => Err(no_zone(raster, "some values are fractions or out of range")),
        false => Ok(PeopleZones { window, zones }),
    }
}

/// The zone that a raster's value stands for, unless it cannot be one.
fn zone_of(value: f64) -> Option<u32> {
    if value == 0.0 || value.is_nan() {
        return Some(NO_ZONE);
    }
    u32::try_from(number::whole(value)?).ok().filter(|&zone| zone != NO_ZONE)
}

fn no_zone(raster: &Raster, fact: &str) -> Error {
    Error::invalid(format!("{fact}, but zones are whole numbers from 1")).in_file(&raster.name)
}

fn unzoned(shape: Shape) -> Result<Buffer<u32>> {
    let mut zones = Buffer::zeroed(shape.cells())?;
    zones.fill(NO_ZONE);
    Ok(zones)
}

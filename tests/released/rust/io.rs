//! Uses every released item of the `wayfield-io` crate, with its types. Compiling is the test.
#![expect(dead_code, reason = "these functions only have to compile")]

use std::fmt::{Debug, Display};
use std::path::{Path, PathBuf};
use std::str::FromStr;

use wayfield::{
    Cell, Charge, Corners, Grid, Layer, Moves, Route, Shape, Source, Spacing, Walk, Wrap,
};
use wayfield_io::{
    Coordinates, Error, ErrorKind, Format, Info, Kind, Map, Options, Place, Places, Product, Query,
    Result, Scenario, Staged, TextGrid, Trip, Values, printable, rounded,
};

use super::implements;

fn traits() {
    implements!(Coordinates, Options, Place, Places, Info, Scenario, Query => Clone + Debug);
    implements!(Map, TextGrid, Coordinates, Options, Place, Places => Clone + Send + Sync);
    implements!(Options, Places, Staged, Trip => Default);
    implements!(Place => PartialEq);
    implements!(ErrorKind, Format, Kind => Copy + Eq + Debug);
    implements!(Format => FromStr<Err = Error> + Display);
    implements!(Product, Trip, Values => Copy);
    implements!(Error => std::error::Error + Send + Sync);
    implements!(Error => From<wayfield::Error> + From<std::io::Error>);
}

fn options(it: Options) {
    let _: [Option<PathBuf>; 3] = [it.map, it.cost, it.height];
    let _: [Option<String>; 2] = [it.walls, it.legend];
    let _: [Option<usize>; 2] = [it.band, it.threads];
    let _: (bool, Option<u64>) = (it.unknown_open, it.max_cells);
    let _: [Option<f64>; 4] = [it.nodata, it.z_scale, it.diagonal, it.clearance];
    let _: [Option<f64>; 3] = [it.max_climb, it.max_drop, it.max_slope];
    let _: (Option<Moves>, Option<Corners>, Option<Spacing>) = (it.moves, it.corners, it.spacing);
    let _: (Option<Wrap>, Option<Charge>, Option<Walk>) = (it.wrap, it.charge, it.walk);
}

fn maps<'a>(grid: Grid<'a>, cell: Cell) -> Result<()> {
    let _: Map<'static> = Map::read(&Options::default())?;
    let map: Map<'a> = Map::new(grid, None::<Coordinates>);
    let _: (&Grid<'a>, Option<&Coordinates>) = (map.grid(), map.coordinates());
    let _: (&[String], &[PathBuf], Shape) = (map.notes(), map.files(), map.file_shape());
    let _: (&'static str, String) = (map.length_unit(), map.unit());
    let _: (bool, String) = (map.is_wall(cell), map.describe(cell));

    let Places { found, files, notes, .. } = map.places("S")?;
    let _: (Vec<Place>, Vec<PathBuf>, Vec<String>) = (found, files, notes);
    let place: Place = Place::at(cell);
    let _: (Source, String) = (place.source(), place.label());
    let _: (Option<String>, Vec<Cell>) = (place.name, place.cells);
    let _: (bool, f64, Option<i32>) = (place.is_area, place.start, place.value);
    Ok(())
}

fn coordinates(shape: Shape, cell: Cell) -> Result<()> {
    let it: Coordinates = Coordinates::new([0.0; 6], Some("EPSG:4326"))?;
    let _: ([f64; 6], Option<&str>, [f64; 4]) = (it.transform(), it.crs(), it.bounds(shape));
    let _: [(f64, f64); 2] = [it.xy(cell), it.lonlat(cell)?];
    let _: [Cell; 2] = [it.cell_at_xy(shape, 0.0, 0.0)?, it.cell_at_lonlat(shape, 0.0, 0.0)?];
    let _: [bool; 3] = [it.has_lonlat(), it.in_metres(), it.spans_globe(shape.cols)];
    let _: Spacing = it.spacing(shape.rows)?;
    Ok(())
}

fn readers(cell: Cell) -> Result<()> {
    let info: Info = Info::read("a.tif", &Options::default())?;
    let _: (&'static str, &'static str, Shape) = (info.format, info.dtype, info.shape);
    let _: (Option<(f64, f64)>, usize) = (info.range, info.blocked);
    let _: (Option<Coordinates>, Vec<String>) = (info.coordinates, info.notes);

    let scenario: Scenario = Scenario::read("a.scen")?;
    let queries: &[Query] = scenario.queries();
    let query = queries[0].clone();
    let _: (PathBuf, bool) = (scenario.find_map(&query)?, query.matches(Some(1.0)));
    let _: (usize, String, Shape) = (query.line, query.map, query.shape);
    let _: (Cell, Cell, f64) = (query.start, query.goal, query.length);

    let text: TextGrid = TextGrid::read("a.txt")?;
    let _: (Shape, char, &[u8]) = (text.shape(), text.character(cell), text.row_bytes(0));
    let _: [Option<Cell>; 2] = [text.find('S').next(), text.position(|it: char| it == 'S')];
    let _: Layer<'static> = text.layer(|it: char| u8::from(it == '.'))?;
    let _: [Error; 2] = [text.error_at(cell, "why"), text.error(String::new())];
    Ok(())
}

fn writers(map: &Map, route: &Route, places: &[Place], path: &Path) -> Result<()> {
    use Format::{Asc, Csv, GeoJson, Json, Npy, Png, Tif, Txt};
    let _ = [Txt, Csv, Json, GeoJson, Npy, Tif, Asc, Png];
    let [kind, ..] = [Kind::Field, Kind::Directions, Kind::Route, Kind::Matrix];
    let _: (&'static [Format], Format) = (kind.formats(), kind.format(path, Some(Txt))?);
    let _: Option<Format> = Format::of_path("a.tif");

    let trip: Trip = Trip::from(route);
    let _: (Option<&Route>, Option<&str>, Option<&str>) = (trip.route, trip.from, trip.to);
    let _: [String; 2] = [trip.ends(), trip.summary(true)];
    let _ = [Values::Distance(&[0.0_f64]), Values::WholeDistance(&[0_u32])];
    let [values, _] = [Values::Nearest(&[0_i32]), Values::Direction(&[0_u8])];
    let _ = [Product::Routes(&[trip]), Product::Matrix(&[0.0_f64], places, places)];
    let [product, _] = [Product::Field(values, places), Product::Route(trip)];

    map.save("a.tif", product)?;
    map.write(Txt, product, Vec::<u8>::new())?;
    map.check_format(kind, Txt)?;
    let _: Vec<PathBuf> = map.output_files(path, Txt)?;
    Staged::check(path)?;
    let staged: Staged = map.stage(path, Txt, product)?;
    staged.commit()
}

fn errors() {
    let error: Error = Error::invalid("why").help("what to do").in_file("a.txt");
    let _: (ErrorKind, Option<&wayfield::Error>) = (error.kind(), error.engine());
    let _ = [ErrorKind::Invalid, ErrorKind::Outside, ErrorKind::Engine];
    let _ = ErrorKind::Os(std::io::ErrorKind::NotFound);
    let _: [String; 2] = [printable("text"), rounded(1.0)];
}

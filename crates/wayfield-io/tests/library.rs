//! What only a caller of the library meets. The command's tests cover the formats.

use std::fs;

use wayfield::{Cell, Grid, Layer, Shape};
use wayfield_io::{Coordinates, ErrorKind, Files, Format, Map, Options, Product, Values};

const UTM: [f64; 6] = [30.0, 0.0, 500_000.0, 0.0, -30.0, 90.0];

fn open_map(coordinates: Option<Coordinates>) -> Map<'static> {
    let grid = Grid::builder().passable(Layer::new(1, 2, vec![true; 2])).build().unwrap();
    Map::new(grid, coordinates)
}

#[test]
fn a_system_is_understood_in_each_of_its_spellings() {
    let esri = r#"PROJCS["WGS_1984_UTM_Zone_31N",GEOGCS["GCS_WGS_1984",DATUM["D_WGS_1984",SPHEROID["WGS_1984",6378137.0,298.257223563]],PRIMEM["Greenwich",0.0],UNIT["Degree",0.0174532925199433]],PROJECTION["Transverse_Mercator"],PARAMETER["False_Easting",500000.0],PARAMETER["False_Northing",0.0],PARAMETER["Central_Meridian",3.0],PARAMETER["Scale_Factor",0.9996],PARAMETER["Latitude_Of_Origin",0.0],UNIT["Meter",1.0]]"#;
    let cell_at = |crs: &str, lon| {
        Coordinates::new(UTM, Some(crs)).unwrap().cell_at_lonlat(Shape::new(3, 3), lon, 0.0001)
    };
    for crs in [
        "EPSG:32631",
        "epsg:32631",
        "urn:ogc:def:crs:EPSG::32631",
        "+proj=utm +zone=31 +datum=WGS84",
        esri,
    ] {
        assert_eq!(cell_at(crs, 3.0004).unwrap(), Cell::new(2, 1), "{crs}");
        assert_eq!(cell_at(crs, 4.0).unwrap_err().kind(), ErrorKind::Outside);
    }
    // A system that was edited but not renamed is not the listed one.
    assert_eq!(cell_at(&esri.replace("3.0]", "4.0]"), 4.0004).unwrap(), Cell::new(2, 1));
}

#[test]
fn a_point_on_an_edge_is_in_the_cell_that_starts_there() {
    let coordinates = Coordinates::new([0.05, 0.0, 0.0, 0.0, 0.05, 0.0], None).unwrap();
    assert_eq!(coordinates.cell_at_xy(Shape::new(4, 4), 0.15, 0.2).unwrap(), Cell::new(3, 3));
}

#[test]
fn a_system_without_a_code_survives_a_geotiff() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("field.tif");
    for crs in [
        "+proj=utm +zone=31 +south +datum=WGS84",
        "+proj=laea +lat_0=52 +lon_0=10 +ellps=GRS80 +units=ft",
    ] {
        let own = Coordinates::new(UTM, Some(crs)).unwrap();
        open_map(Some(own.clone()))
            .save(&path, Product::Field(Values::Distance(&[0.0, 1.0]), &[]))
            .unwrap();
        let read =
            wayfield_io::Info::read(&path, &Options::default()).unwrap().coordinates.unwrap();
        let [own, read] =
            [own, read].map(|coordinates| coordinates.lonlat(Cell::new(0, 1)).unwrap());
        assert!((own.0 - read.0).hypot(own.1 - read.1) < 1e-8, "{crs}: {own:?} {read:?}");
    }
}

#[test]
fn maps_legends_places_and_the_files_beside_them_are_read_from_memory() {
    let mut options = Options::default();
    options.files = Files::in_memory([
        ("land.asc", "ncols 2\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 30\n1 2\n"),
        ("land.prj", "EPSG:32631"),
        ("legend.csv", "value,cost\n1,5\n2,7\n"),
        ("towns.csv", "x,y\n45,15\n"),
    ]);
    (options.cost, options.legend) = (Some("land.asc".into()), Some("legend.csv".into()));
    let map = Map::read(&options).unwrap();
    assert_eq!(map.coordinates().unwrap().crs(), Some("EPSG:32631"));
    assert_eq!(map.grid().cost().unwrap().value(Cell::new(0, 1)), 7.0);
    assert_eq!(map.places("towns.csv").unwrap().found[0].cells, [Cell::new(0, 1)]);

    options.cost = Some("Cargo.toml".into());
    let on_disk = Map::read(&options).err().unwrap();
    assert_eq!(on_disk.kind(), ErrorKind::Os(std::io::ErrorKind::NotFound));
}

#[test]
fn values_of_the_wrong_length_are_refused() {
    let product = Product::Field(Values::Distance(&[0.0]), &[]);
    assert!(open_map(None).write(Format::Png, product, Vec::new()).is_err());
}

#[cfg(feature = "bindings")]
#[test]
fn a_maps_metadata_keeps_what_the_files_said() {
    let folder = tempfile::tempdir().unwrap();
    let [map, cost] = ["m.txt", "c.asc"].map(|name| folder.path().join(name));
    fs::write(&map, " é#\n").unwrap();
    fs::write(&cost, "ncols 3\nnrows 1\nxllcorner 0.1\nyllcorner 0\ncellsize 0.3\n1 1 1\n")
        .unwrap();
    fs::write(cost.with_extension("prj"), "EPSG:32631").unwrap();
    let mut options = Options::default();
    (options.map, options.cost) = (Some(map), Some(cost));
    let map = Map::read(&options).unwrap();
    let metadata = wayfield_io::bindings::metadata(&map).unwrap();
    let copy = wayfield_io::bindings::with_metadata(map.grid().clone(), &metadata).unwrap();
    assert_eq!(copy.unit(), "cost × metres");
    assert_eq!(copy.coordinates().unwrap().transform(), [0.3, 0.0, 0.1, 0.0, -0.3, 0.3]);
    assert_eq!(copy.places("é").unwrap().found[0].cells, [Cell::new(0, 1)]);
}

#[test]
fn a_corridor_keeps_its_margin_in_a_streamed_geotiff() {
    let mut options = Options::default();
    options.files = wayfield_io::Files::in_memory([("m.txt", "...\n...\n")]);
    (options.map, options.output.within) = (Some("m.txt".into()), Some("5%".parse().unwrap()));
    let (map, folder) = (Map::read(&options).unwrap(), tempfile::tempdir().unwrap());
    let product = Product::Corridor(&[2.0, 2.0, 2.0, 4.0, 4.0, 4.0], &[]);
    let (path, mut streamed) = (folder.path().join("c.tif"), Vec::new());
    map.save(&path, product).unwrap();
    map.write(wayfield_io::Format::Tif, product, &mut streamed).unwrap();
    assert!(streamed == std::fs::read(path).unwrap());
}

#[test]
fn one_of_a_unit_is_singular() {
    let shown = [1.0, 1.5].map(|number| wayfield_io::with_unit(number, "cells"));
    assert_eq!(shown, ["1 cell", "1.5 cells"]);
}

#![no_main]

use wayfield::{Cell, Shape};
use wayfield_io::Coordinates;

libfuzzer_sys::fuzz_target!(|crs: &str| {
    let coordinates = Coordinates::new([1.0, 0.0, 10.0, 0.0, -1.0, 50.0], Some(crs)).unwrap();
    let _ = coordinates.spacing(4);
    let _ = coordinates.lonlat(Cell::new(1, 1));
    let _ = coordinates.cell_at_lonlat(Shape::new(4, 4), 11.0, 48.0);
});

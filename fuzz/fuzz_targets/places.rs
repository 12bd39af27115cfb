#![no_main]

mod scratch;

use std::sync::LazyLock;

use scratch::show;
use wayfield::{Grid, Layer};
use wayfield_io::{Coordinates, Map, Scenario};

static MAPS: LazyLock<[Map; 2]> = LazyLock::new(|| {
    let grid = Grid::builder().passable(Layer::new(3, 4, [true; 12])).build().unwrap();
    let degrees = Coordinates::new([1.0, 0.0, 0.0, 0.0, -1.0, 3.0], Some("EPSG:4326")).unwrap();
    [Map::new(grid.clone(), None), Map::new(grid, Some(degrees))]
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // A mask in a binary format is the business of the other target, which limits its size.
    if bytes.contains(&0) || bytes.starts_with(b"P") {
        return;
    }
    let path = scratch::file(bytes);
    for map in &*MAPS {
        let found = show(map.places(path.to_str().unwrap())).unwrap_or_default().found;
        assert!(found.iter().flat_map(|place| &place.cells).all(|&cell| map.grid().is_open(cell)));
    }
    show(Scenario::read(&path));
    let mut options = scratch::options();
    options.map = Some(concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/dungeon.txt").into());
    for legend in [path.display().to_string(), format!("{}=1", String::from_utf8_lossy(bytes))] {
        options.legend = Some(legend);
        show(Map::read(&options));
    }
});

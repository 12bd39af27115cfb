#![no_main]

mod support;

use std::path::PathBuf;
use std::sync::LazyLock;

use support::show;
use wayfield_io::{Map, Options, Scenario};

/// Writes a file that belongs to this process, and returns its path.
fn write(name: &str, bytes: &[u8]) -> PathBuf {
    let path = std::env::temp_dir().join(format!("wayfield-fuzz-{}-{name}", std::process::id()));
    std::fs::write(&path, bytes).unwrap();
    path
}

/// The options of three maps: one in text, one in degrees, and one that is projected.
static OPTIONS: LazyLock<[Options; 3]> = LazyLock::new(|| {
    let asc = b"ncols 3\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 10\n1 2 3\n4 5 6\n";
    write("degrees.prj", b"EPSG:4326");
    write("projected.prj", b"EPSG:3857");
    [write("text", b"123\n456\n"), write("degrees.asc", asc), write("projected.asc", asc)].map(
        |path| {
            let mut options = support::options();
            options.cost = Some(path);
            options
        },
    )
});

static MAPS: LazyLock<[Map; 3]> =
    LazyLock::new(|| OPTIONS.each_ref().map(|it| Map::read(it).unwrap()));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (path, text) = (write("input", bytes), String::from_utf8_lossy(bytes));
    for map in &*MAPS {
        let found = show(map.places(path.to_str().unwrap())).unwrap_or_default().found;
        assert!(found.iter().flat_map(|place| &place.cells).all(|&cell| map.grid().is_open(cell)));
        show(map.places(&format!("xy:{text}")));
    }
    show(Scenario::read(&path));
    let mut options = OPTIONS[0].clone();
    // A legend with no `=` would be taken for the name of a file.
    for legend in [path.display().to_string(), format!("{text}=1")] {
        options.legend = Some(legend);
        show(Map::read(&options));
    }
});

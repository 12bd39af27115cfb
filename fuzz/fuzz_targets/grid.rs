#![no_main]

mod scratch;

use scratch::show;
use wayfield_io::{Format, Info, Kind, Map};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (path, mut options) = (scratch::file(bytes), scratch::options());
    if show(Info::read(&path, &options)).is_none() {
        return;
    }
    match bytes.len() % 3 {
        0 => options.map = Some(path),
        1 => options.cost = Some(path),
        _ => (options.height, options.max_climb) = (Some(path), Some(1.0)),
    }
    if let Some(map) = show(Map::read(&options)) {
        show(map.places("lonlat:10,45"));
        show(map.check_format(Kind::Field, Format::Tif));
    }
});

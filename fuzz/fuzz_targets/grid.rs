#![no_main]

mod support;

use support::show;
use wayfield_io::{Files, Format, Info, Kind, Map};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (path, mut options) = (Some("a".into()), support::options());
    options.files = Files::in_memory(support::files(bytes));
    if show(Info::read("a", &options)).is_none() {
        return;
    }
    match bytes.len() % 4 {
        0 => options.map = path,
        1 => options.cost = path,
        2 => (options.cost, options.legend, options.band) = (path, Some("0=1,1=2".into()), Some(2)),
        _ => (options.height, options.max_climb) = (path, Some(1.0)),
    }
    if let Some(map) = show(Map::read(&options)) {
        show(map.places("lonlat:10,45"));
        show(map.check_format(Kind::Field, Format::Tif));
    }
});

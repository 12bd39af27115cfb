#![no_main]

mod support;

use support::show;
use wayfield_io::{Files, Format, Info, Kind, Map};

/// In the input, this starts a file beside the raster. That file's extension follows, on its own line.
const NEXT_FILE: &[u8] = b"\n>>>";

/// Splits the input into the file `a`, and any others such as `a.prj`.
fn files(bytes: &[u8]) -> Files {
    let (mut files, mut name, mut start) = (Vec::new(), String::from("a"), 0);
    while let Some(len) = bytes[start..].windows(NEXT_FILE.len()).position(|it| it == NEXT_FILE) {
        files.push((name, &bytes[start..start + len]));
        start += len + NEXT_FILE.len();
        let line = bytes[start..].split_inclusive(|&byte| byte == b'\n').next().unwrap_or_default();
        name = format!("a.{}", String::from_utf8_lossy(line).trim());
        start += line.len();
    }
    files.push((name, &bytes[start..]));
    Files::in_memory(files)
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (path, mut options) = (Some("a".into()), support::options());
    options.files = files(bytes);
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

#![no_main]

mod support;

use support::show;
use wayfield_io::{Contents, Files, Map, Options, Scenario};

const ASC: &[u8] = b"ncols 3\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 10\n1 2 3\n4 5 6\n";

/// Three maps: one in text, one in degrees, and one that is projected.
const MAPS: [(&str, &[u8]); 5] = [
    ("text", b"123\n456\n"),
    ("degrees.asc", ASC),
    ("projected.asc", ASC),
    ("degrees.prj", b"EPSG:4326"),
    ("projected.prj", b"EPSG:3857"),
];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (mut options, map) = (support::options(), MAPS[bytes.len() % 3].0);
    let maps = MAPS.map(|(name, bytes)| (name.to_owned(), bytes.to_vec()));
    options.files = Files::in_memory(support::files(bytes).into_iter().chain(maps));
    options.cost = Some(map.into());
    let text = String::from_utf8_lossy(bytes);

    let read = Map::read(&options).unwrap();
    let found = show(read.places("a")).unwrap_or_default().found;
    assert!(found.iter().flat_map(|place| &place.cells).all(|&cell| read.grid().is_open(cell)));
    show(read.places("a:tracks"));
    show(Contents::read("a", &options));
    show(read.places(&format!("xy:{text}")));

    let uses: [&dyn Fn(&mut Options); 6] = [
        &|it| it.legend = Some("a".into()),
        // A legend with no `=` would be taken for the name of a file.
        &|it| it.legend = Some(format!("{text}=1")),
        &|it| it.barriers.push("a".into()),
        &|it| it.roads.push("a:class".into()),
        &|it| it.links.push("a".into()),
        &|it| {
            (it.height, it.walk) = (Some(map.into()), Some(wayfield_io::Walking::File("a".into())))
        },
    ];
    for apply in uses {
        let mut options = options.clone();
        apply(&mut options);
        show(Map::read(&options));
    }

    let path = std::env::temp_dir().join(format!("wayfield-fuzz-{}", std::process::id()));
    std::fs::write(&path, bytes).unwrap();
    show(Scenario::read(&path));
});

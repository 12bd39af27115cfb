//! Takes the walking speeds and links that a binding supplies for a grid of arrays, as a map takes
//! those of its files.

use std::path::Path;

use wayfield::{Link, Point, WalkTable};

use crate::error::Result;
use crate::input::Files;
use crate::map::{Map, walk_table};
use crate::memory;
use crate::places::links::GivenLink;

/// The walking speeds in the table of this name.
pub fn walk_table(name: &Path, files: &Files) -> Result<WalkTable> {
    walk_table::read(name, files)
}

/// The same map, with the links in the table of this name in place of its own. Their blocked ends
/// move within any length to `snap`.
pub fn with_links_from(mut map: Map, name: String, snap: Option<f64>) -> Result<Map> {
    map.options.snap_links = snap.map(Into::into);
    map.with_links_from(&[name])
}

/// The same for a list of links, each with the points where its ends lie.
pub fn with_snapped_links(
    mut map: Map,
    links: impl Iterator<Item = (Link, [Point; 2])>,
    snap: f64,
) -> Result<Map> {
    map.options.snap_links = Some(snap.into());
    let given =
        memory::collect(links.map(|(link, ends)| GivenLink { link, ends, is_both: false }))?;
    let mut notes = Vec::new();
    let links = map.placed_links("links", given, &mut notes)?;
    map.notes.append(&mut notes);
    map.with_links(links)
}

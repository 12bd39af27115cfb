//! Finds columns of longitudes and latitudes with longer names, such as `gps_lon` and `gps_lat`.

use crate::error::{Error, Result, quoted};

const WORDS: [(&str, &str); 4] =
    [("longitude", "latitude"), ("long", "lat"), ("lon", "lat"), ("lng", "lat")];

/// Datums that lie hundreds of metres from WGS 84, as the names of columns spell them.
const OTHER_DATUMS: [&str; 6] = ["nad27", "ed50", "osgb", "tokyo", "gcj", "bd09"];

/// The two of `names`, all in lower case, that differ only in the words for longitude and latitude.
/// It is an error if there are several such pairs, or if they name a datum that is not WGS 84.
pub fn lonlat_columns(names: &[String]) -> Result<Option<(usize, usize)>> {
    let latitude_of = |name: &str| {
        let mut twins = WORDS.iter().flat_map(|(lon, lat)| {
            let twin = move |(at, _)| [&name[..at], lat, &name[at + lon.len()..]].concat();
            name.match_indices(lon).map(twin)
        });
        twins.find_map(|twin| names.iter().position(|name| *name == twin))
    };
    let mut pairs = (0..names.len()).filter_map(|lon| Some((lon, latitude_of(&names[lon])?)));
    let Some(pair) = pairs.next() else { return Ok(None) };
    let name = &names[pair.0];
    if let Some((other, _)) = pairs.next() {
        let why = format!("both {} and {} hold longitudes", quoted(name), quoted(&names[other]));
        return Err(Error::invalid(why).help("rename the pair to use as lon and lat"));
    }
    if OTHER_DATUMS.iter().any(|datum| name.replace('_', "").contains(datum)) {
        let why = format!("the longitudes in {} are not on WGS 84", quoted(name));
        return Err(Error::invalid(why).help("convert them, and name the columns lon and lat"));
    }
    Ok(Some(pair))
}

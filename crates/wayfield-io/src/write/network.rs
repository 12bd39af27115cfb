//! Writes the links of a network. Tables have a row for each link, and other formats its route.

use std::io::Write;

use wayfield::Network;

use super::plain::csv_text;
use super::{Format, geojson, routes};
use crate::number::exact;
use crate::{Map, Place, Result, Trip};

pub(super) fn write(
    map: &Map,
    network: &Network,
    places: &[Place],
    format: Format,
    out: &mut dyn Write,
) -> Result<()> {
    map.with_links_of(network, places, |links| match format {
        Format::GeoJson => geojson::routes(map, links, out),
        #[cfg(feature = "pictures")]
        Format::Png => crate::picture::network(map, links, places, out),
        Format::Csv => csv(links, out),
        Format::Json => routes::json(map, links, true, out),
        _ => Ok(links.iter().try_for_each(|link| writeln!(out, "{}", link.summary(true)))?),
    })
}

fn csv(links: &[Trip], out: &mut dyn Write) -> Result<()> {
    writeln!(out, "from,to,cost,length,group")?;
    for link in links {
        let [from, to] = [link.from, link.to].map(|name| csv_text(name.unwrap_or_default()));
        let [cost, length] = [link.cost(), link.length()].map(|it| exact(it.unwrap_or_default()));
        writeln!(out, "{from},{to},{cost},{length},{}", link.group.unwrap_or_default())?;
    }
    Ok(())
}

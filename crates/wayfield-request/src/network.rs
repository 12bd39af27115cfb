//! What front ends share of networks.

use wayfield::{Grid, Network, NetworkQuery};

use crate::error::{Error, Result};
use crate::message;
use crate::request::Request;

impl Request {
    /// The network that links the starts.
    pub fn network<'a>(self, grid: &Grid<'a>) -> Result<NetworkQuery<'a>> {
        if self.has_overlay() {
            return Err(Error::invalid(message! {
                [avoid], " and ", [stop_at], " do not go with a network; block those cells on the map"
            }));
        }
        let query =
            grid.network(self.starts).limit(self.limit).snap(self.snap).threads(self.threads);
        Ok(if let Some(monitor) = self.monitor { query.monitor(monitor) } else { query })
    }
}

/// Whether its open places are in more than one group.
pub fn is_split(network: &Network) -> bool {
    network.groups().len() - network.blocked().count() > 1
}

/// A network in one line.
pub fn network_summary(network: &Network) -> String {
    let counted =
        |count: usize, what| format!("{count} {what}{}", if count == 1 { "" } else { "s" });
    let (links, groups) = (network.pairs().len(), network.groups());
    let links = counted(links, if network.is_two_way() { "link" } else { "one-way link" });
    let places = counted(groups.iter().map(Vec::len).sum(), "place");
    format!("{links} among {places}, in {}", counted(groups.len(), "group"))
}

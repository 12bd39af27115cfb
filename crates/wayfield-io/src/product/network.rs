//! The links of a network, as the writers of routes take them.

use wayfield::Network;

use super::Trip;
use crate::{Error, Map, Place, Result, memory};

impl Map<'_> {
    /// The links as they are written: each with its group, and with what `places` say of its ends.
    pub(crate) fn with_links_of<T>(
        &self,
        network: &Network,
        places: &[Place],
        take: impl FnOnce(&[Trip]) -> Result<T>,
    ) -> Result<T> {
        let members = network.groups().iter().enumerate();
        let mut groups =
            memory::collect(members.flat_map(|(at, all)| all.iter().map(move |&it| (it, at))))?;
        if groups.len() != places.len() {
            let (own, given) = (groups.len(), places.len());
            return Err(Error::invalid(format!("the network has {own} places, not {given}")));
        }
        groups.sort_unstable();
        let names =
            memory::collect(places.iter().enumerate().map(|(at, it)| it.name_or_number(at)))?;
        let end = |at: usize| (&places[at], &*names[at]);
        let trip = |(route, &(from, to)): (_, &(usize, usize))| Trip {
            group: Some(groups[from].1),
            ..self.trip(Some(route), end(from), Some(end(to)))
        };
        let trips = memory::collect(network.routes().iter().zip(network.pairs()).map(trip))?;
        self.with_lines(&trips, take)
    }
}

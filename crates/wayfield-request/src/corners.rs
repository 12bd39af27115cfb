//! The hint for a road whose cells touch only at their corners, which the default rule cuts.
//!
//! A query that finds no route, or reaches few cells, runs again on a grid that squeezes between
//! corners. The hint is given if that does better.

use std::str::FromStr;

use wayfield::{Corners, Grid, Moves, Routed};

use crate::error::{Error, Result};
use crate::message;
use crate::message::Message;
use crate::request::Request;

/// About how many cells [`is_mostly_unreached`] looks at.
const SAMPLES: usize = 512;

/// A query that may run again. Each is named for its method of [`Request`].
#[derive(Clone, Copy)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Query {
    Field {
        to: bool,
    },
    Route,
    Routes,
    Matrix,
    #[cfg(feature = "networks")]
    Network,
}

impl FromStr for Query {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match name {
            "field_from" | "field_to" => Ok(Self::Field { to: name == "field_to" }),
            "route" => Ok(Self::Route),
            "routes" => Ok(Self::Routes),
            "matrix" => Ok(Self::Matrix),
            #[cfg(feature = "networks")]
            "network" => Ok(Self::Network),
            _ => Err(Error::invalid(format!("there is no query named {name}"))),
        }
    }
}

impl Request {
    /// The hint, if `query` does better with [`Corners::Squeeze`]. On `grid` it has `reached` so
    /// many cells, or joined so many pairs; for a network, those are its places less its groups.
    /// It fails only if it is cancelled.
    pub fn corner_hint(
        self,
        query: Query,
        grid: &Grid,
        reached: usize,
    ) -> wayfield::Result<Option<Message>> {
        // Places to avoid or to stop at are often meant to cut the way.
        let (rules, is_meant) = (grid.rules(), self.has_chosen_corners || self.has_overlay());
        if is_meant || rules.corners != Corners::Avoid || rules.moves == Moves::Four {
            return Ok(None);
        }
        // A few more cells, such as those of a ragged coast, are not worth a hint.
        let slack = if matches!(query, Query::Field { .. }) { reached / 10 } else { 0 };
        let squeezing = grid.to_builder().rules(rules.clone().corners(Corners::Squeeze)).build();
        match squeezing.map_err(Error::from).and_then(|grid| self.reached(query, &grid)) {
            Ok(count) if count > reached + slack => Ok(Some(message! {
                "some open cells touch only at their corners, where no step passes by default; ",
                [corners = "squeeze"], " connects them"
            })),
            Err(Error::Engine(wayfield::Error::Cancelled)) => Err(wayfield::Error::Cancelled),
            _ => Ok(None),
        }
    }

    fn reached(self, query: Query, grid: &Grid) -> Result<usize> {
        let finite = |costs: &[f64]| costs.iter().filter(|cost| cost.is_finite()).count();
        let arrivals = |found: &[Routed]| found.iter().flatten().filter(|it| it.arrived()).count();
        Ok(match query {
            Query::Field { to } => finite(self.field(grid, to).solve()?.distances()),
            Query::Route => arrivals(&[self.route(grid).solve()?]),
            Query::Routes => arrivals(&self.routes(grid)?.solve()?),
            Query::Matrix => {
                let turn_cost = self.turn_cost.only_forbidding();
                finite(Self { turn_cost, ..self }.matrix(grid).solve()?.costs())
            }
            #[cfg(feature = "networks")]
            Query::Network => {
                let places = self.starts.len();
                places - self.network(grid)?.solve()?.groups().len()
            }
        })
    }
}

/// Whether a field misses half of the open cells or more, as judged from a sample of them.
/// `is_reached` takes a cell's index in row-major order.
pub fn is_mostly_unreached(grid: &Grid, is_reached: impl Fn(usize) -> bool) -> bool {
    let shape = grid.shape();
    // An odd stride does not keep to a few columns of a map whose width is a power of two.
    let sample = (0..shape.cells()).step_by((shape.cells() / SAMPLES) | 1);
    let is_open = |index| grid.is_open(shape.cell(index));
    let vote = |index| if is_reached(index) { 1 } else { -i64::from(is_open(index)) };
    sample.map(vote).sum::<i64>() <= 0
}

//! Asking for a network.

use super::nearest::Nearest;
use super::pair::{Pair, all_pairs, cheapest_of_each, spanning_tree};
use super::result::Network;
use super::routes::{drop_those_through_areas, routes};
use super::touching::touching;
use crate::base::{Error, Result, brief_debug, collect, sort_by_key};
use crate::graph::{Endpoints, Join, Source};
use crate::grid::Grid;
use crate::query::options::{Options, setters};
use crate::trace::Route;

/// A network that is yet to be solved.
#[derive(Clone)]
#[must_use = "a query does nothing until it is solved"]
pub struct NetworkQuery<'a> {
    grid: Grid<'a>,
    places: Vec<Source>,
    join: Join,
    limit: f64,
    keep: Option<usize>,
    options: Options,
}

impl<'a> Grid<'a> {
    /// Links `places`, which may be points or areas, by the cheapest routes from edge to edge. Their
    /// start values play no part, and a blocked place gets no link.
    pub fn network(&self, places: impl IntoIterator<Item = impl Into<Source>>) -> NetworkQuery<'a> {
        let (grid, mut options) = (self.clone(), Options::default());
        let places = options.gather(places.into_iter().map(|place| place.into().start(0.0)));
        NetworkQuery {
            grid,
            places,
            join: Join::default(),
            limit: f64::INFINITY,
            keep: None,
            options,
        }
    }
}

impl<'a> NetworkQuery<'a> {
    /// Which pairs to link.
    pub fn join(mut self, join: Join) -> Self {
        self.join = join;
        self
    }

    /// Leaves out the links that cost more than this.
    pub fn limit(mut self, limit: f64) -> Self {
        self.limit = limit;
        self
    }

    /// Keeps only so many of each place's links, the cheapest. A link stays if either end keeps it,
    /// or where steps are one-way, if its start does.
    pub fn keep(mut self, keep: impl Into<Option<usize>>) -> Self {
        self.keep = keep.into();
        self
    }

    setters!(snap);

    /// Chooses the links, and finds their routes.
    pub fn solve(self) -> Result<Network<'a>> {
        let (grid, shape) = (&self.grid, self.grid.shape());
        let is_two_way = grid.0.graph.is_two_way();
        self.check(is_two_way)?;
        let places = self.options.each_endpoints(&grid.stepper(), &self.places)?;
        let mut pairs = self.pairs(&places, is_two_way)?;
        sort_by_key(&mut pairs, Pair::ends);
        pairs.dedup_by_key(|pair| pair.ends());

        let options = self.options.for_stage(0.3..1.0, shape);
        let mut routes = routes(grid, &places, (&pairs, self.limit), &options)?;
        if self.join == Join::Neighbours {
            drop_those_through_areas(&mut routes, (&self.places, &places), shape)?;
        }
        if let Some(keep) = self.keep {
            let pair =
                |it: &Route| Pair { from: it.start_index, to: it.goal_index, bound: it.cost() };
            let pairs = collect(routes.iter().map(pair))?;
            let mut is_kept =
                cheapest_of_each(&pairs, (places.len(), is_two_way), keep)?.into_iter();
            routes.retain(|_| is_kept.next() == Some(true));
        }
        Network::new(self.grid, places, routes)
    }

    fn check(&self, is_two_way: bool) -> Result<()> {
        self.options.check()?;
        let (rule, problem) = if self.grid.0.graph.properties.any_angle.is_some() {
            ("moves", "must be 4, 8 or 16 for a network, not any")
        } else if self.limit.is_nan() {
            ("limit", "must be a number, not NaN")
        } else if self.keep == Some(0) {
            ("keep", "must be 1 or more")
        } else if self.join == Join::Tree && !is_two_way {
            let problem = "cannot be tree where a step may cost more one way than the other, as \
                           with a walk, a current, a one-way link, or a charge that is not mean";
            ("join", problem)
        } else {
            return Ok(());
        };
        Err(Error::bad_rule(rule, problem))
    }

    /// The pairs that may be linked, in any order. Some may come twice.
    fn pairs(&self, places: &[Endpoints], is_two_way: bool) -> Result<Vec<Pair>> {
        let Self { ref grid, join, limit, keep, .. } = *self;
        let stage = |share| self.options.for_stage(share, grid.shape());
        let touch = || touching(grid, places, &stage(0.0..0.15));
        match join {
            _ if places.iter().all(|place| place.open.is_empty()) => Ok(Vec::new()),
            Join::Neighbours if is_two_way => touch(),
            Join::Neighbours => {
                let both = |it: Pair| [(it.from, it.to), (it.to, it.from)];
                let ends = touch()?.into_iter().flat_map(both);
                collect(ends.map(|(from, to)| Pair { from, to, bound: f64::INFINITY }))
            }
            Join::Tree => spanning_tree(touch()?, places.len()),
            Join::All if keep.is_none() && limit == f64::INFINITY => {
                all_pairs(places.len(), is_two_way)
            }
            Join::All => {
                let touch = if keep.is_some() { touch()? } else { Vec::new() };
                let nearest =
                    Nearest { places, is_two_way, limit, keep: keep.unwrap_or(usize::MAX) };
                nearest.pairs(grid, &touch, &stage(0.15..0.3))
            }
        }
    }
}

brief_debug!(NetworkQuery<'_>, |it| places: it.places.len(), join: it.join);

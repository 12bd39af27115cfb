//! A network that has been solved.

use crate::base::{Result, UnionFind, brief_debug, collect, filled, push};
use crate::graph::{Endpoints, Snapped};
use crate::grid::Grid;
use crate::trace::Route;

/// Links between places, each with its route. They are sorted by the numbers of their places.
#[derive(Clone)]
pub struct Network<'a> {
    pub(super) grid: Grid<'a>,
    pub(super) places: Vec<Endpoints>,
    routes: Vec<Route>,
    pairs: Vec<(usize, usize)>,
    costs: Vec<f64>,
    groups: Vec<Vec<usize>>,
}

impl<'a> Network<'a> {
    pub(super) fn new(grid: Grid<'a>, places: Vec<Endpoints>, routes: Vec<Route>) -> Result<Self> {
        let pairs = collect(routes.iter().map(|it| (it.start_index(), it.goal_index())))?;
        let mut sets = UnionFind::of(places.len())?;
        for &(from, to) in &pairs {
            sets.join(from, to);
        }
        let mut groups = filled(Vec::new(), places.len())?;
        (0..places.len()).try_for_each(|place| push(&mut groups[sets.root(place)], place))?;
        groups.retain(|group| !group.is_empty());
        let costs = collect(routes.iter().map(Route::cost))?;
        Ok(Self { grid, places, routes, pairs, costs, groups })
    }

    /// The numbers of the two places of each link. Where steps are [two-way](Self::is_two_way),
    /// a pair comes once, with the lower number first. Otherwise each direction is a link.
    pub fn pairs(&self) -> &[(usize, usize)] {
        &self.pairs
    }

    /// The cost of each link.
    pub fn costs(&self) -> &[f64] {
        &self.costs
    }

    /// The route of each link.
    pub fn routes(&self) -> &[Route] {
        &self.routes
    }

    /// The sets of places that links connect, whichever way they lead, in the order of their first
    /// places. A place with no link is a set by itself.
    pub fn groups(&self) -> &[Vec<usize>] {
        &self.groups
    }

    /// Whether the grid's rules make every step and link cost the same both ways.
    pub fn is_two_way(&self) -> bool {
        self.grid.0.graph.is_two_way()
    }

    /// The numbers of the places with no open cell.
    pub fn blocked(&self) -> impl Iterator<Item = usize> {
        (0..self.places.len()).filter(|&place| self.places[place].open.is_empty())
    }

    /// The places that were moved off blocked cells.
    pub fn snapped(&self) -> impl Iterator<Item = &Snapped> {
        self.places.iter().flat_map(|place| &place.snapped)
    }
}

brief_debug!(Network<'_>, |it| places: it.places.len(), links: it.routes.len());

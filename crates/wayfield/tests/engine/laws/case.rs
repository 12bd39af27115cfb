//! A random query of any kind, with random options, on a small random world.

use std::sync::Arc;

use wayfield::{
    Cell, Compass, Error, Grid, Join, Monitor, Moves, Result, Route, Routed, Shape, Source, Ties,
    Tuning, TurnCost,
};
use wayfield_testkit::{
    Rng, Turning, World, pick, random_cell, random_world_of, rough_world, with_links,
};

use super::MOVES;
use crate::tunings;

pub const INF: f64 = f64::INFINITY;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    FieldFrom,
    FieldTo,
    Route,
    Routes,
    RouteEach,
    AllRoutes,
    Matrix,
    Corridor,
    /// The costs of the links between all pairs of its starts and goals.
    Network,
}

impl Kind {
    pub const ALL: [Self; 9] = [
        Self::FieldFrom,
        Self::FieldTo,
        Self::Route,
        Self::Routes,
        Self::RouteEach,
        Self::AllRoutes,
        Self::Matrix,
        Self::Corridor,
        Self::Network,
    ];

    pub fn is_field(self) -> bool {
        matches!(self, Self::FieldFrom | Self::FieldTo)
    }

    pub fn takes_route_options(self) -> bool {
        matches!(self, Self::Route | Self::Routes | Self::RouteEach)
    }
}

/// One cell, or an area of several, with its start value.
#[derive(Clone, Debug)]
pub struct Place(pub Vec<Cell>, pub f64);

impl From<Place> for Source {
    fn from(Place(cells, start): Place) -> Self {
        if let [cell] = cells[..] { Self::from(cell) } else { Self::area(cells) }.start(start)
    }
}

/// A query. It ignores the options that its kind does not take.
#[derive(Clone, Debug)]
pub struct Case {
    pub world: World,
    pub tuning: Tuning,
    pub kind: Kind,
    pub starts: Vec<Place>,
    pub goals: Vec<Place>,
    pub via: Vec<Place>,
    pub avoid: Vec<Cell>,
    pub stop_at: Vec<Cell>,
    pub closest: bool,
    pub blocked_ends: bool,
    pub turn_cost: f64,
    /// Angles with the multiples of `turn_cost` that they cost, if not all cost the same.
    pub by_angle: Option<Vec<(u16, f64)>>,
    /// Before the first step, and after the last.
    pub facings: [Option<Compass>; 2],
    pub ties: Ties,
    pub limit: f64,
    pub snap: f64,
}

/// One of the numbers that a query gives.
#[derive(Clone, Debug)]
pub struct Answer {
    /// The cost, with the start values that took part in choosing it. Unlike a route's own cost,
    /// that is the same whichever way a tie falls.
    pub total: f64,
    pub route: Option<Route>,
}

impl Case {
    /// A query with no places or options yet.
    pub fn plain(world: World, kind: Kind) -> Self {
        let (tuning, starts, goals, via, ties) = Default::default();
        let (closest, blocked_ends, turn_cost, limit, snap) = (false, false, 0.0, INF, 0.0);
        Self {
            world,
            tuning,
            kind,
            starts,
            goals,
            via,
            avoid: Vec::new(),
            stop_at: Vec::new(),
            closest,
            blocked_ends,
            turn_cost,
            by_angle: None,
            facings: [None; 2],
            ties,
            limit,
            snap,
        }
    }

    /// Most grids are tiny, and a few span several tiles.
    pub fn random(rng: &mut Rng) -> Self {
        let most = if rng.u8(..50) == 0 { 70 } else { 10 };
        let mut world = random_world_of(Shape::new(rng.usize(1..most), rng.usize(2..most)), rng);
        if rng.u8(..4) == 0 {
            world = with_links(world, rng);
        }
        if pick(rng, MOVES) == Moves::Any {
            world = if rng.bool() { world.at_any_angle() } else { rough_world(world.shape, rng) };
        }
        let kind = if rng.u8(..3) == 0 { Kind::Route } else { pick(rng, &Kind::ALL) };
        let (grid, has_values, seeks_open) = (world.grid(), rng.u8(..4) == 0, rng.bool());
        let mut case = Self::plain(world, kind);
        case.tuning = pick(rng, &tunings::for_routes(rng.clone().u64(..)));
        case.tuning.eager_threads = false;
        let mut places = |counts: &[usize]| -> Vec<Place> {
            let count = pick(rng, counts);
            (0..count).map(|_| random_place(&grid, seeks_open, has_values, rng)).collect()
        };
        (case.starts, case.goals) = (places(&[1, 1, 2, 4]), places(&[1, 1, 2, 4]));
        case.via = places(&[0, 0, 0, 0, 1, 2]);
        (case.closest, case.blocked_ends) = (rng.u8(..3) == 0, rng.u8(..3) == 0);
        case.snap = pick(rng, &[0.0, 0.0, 0.0, 1.5, 100.0]);
        case.limit = pick(rng, &[INF, INF, INF, INF, 0.0, 3.0, 20.0]);
        if !case.is_any_angle() {
            case.turn_cost = pick(rng, &[0.0, 0.0, 0.0, 0.3, 2.0]);
            case.ties = if rng.u8(..5) == 0 { Ties::FewestTurns } else { Ties::default() };
            if case.turn_cost > 0.0 && rng.bool() {
                let Turning { by_angle, facing, arrive_facing, .. } =
                    Turning::random(&case.world, rng);
                (case.by_angle, case.facings) = (by_angle, [facing, arrive_facing]);
            }
        }
        if rng.u8(..4) == 0 && kind != Kind::Network {
            case.add_overlay(rng);
        }
        case
    }

    /// Gives it places to avoid and to stop at, among which are some of its own.
    pub fn add_overlay(&mut self, rng: &mut Rng) {
        let (own, shape) = (Vec::from_iter(self.places().map(|it| it.0[0])), self.world.shape);
        [self.avoid, self.stop_at] = [(); 2].map(|()| {
            let count = pick(rng, &[0, 2, shape.cells() / 8]);
            let mut cells: Vec<Cell> = (0..count).map(|_| random_cell(shape, rng)).collect();
            cells.extend(own.iter().filter(|_| rng.u8(..6) == 0));
            cells
        });
        if self.is_any_angle() {
            self.stop_at.clear();
        }
    }

    /// Whether `avoid` may block `cell`.
    pub fn may_avoid(&self, cell: Cell) -> bool {
        self.world.covered_from(cell).iter().any(|it| self.avoid.contains(it))
    }

    pub fn is_any_angle(&self) -> bool {
        self.world.rules.moves == Moves::Any
    }

    pub fn places(&mut self) -> impl Iterator<Item = &mut Place> {
        self.starts.iter_mut().chain(&mut self.via).chain(&mut self.goals)
    }

    /// The size of the start values, which rounding is relative to.
    pub fn values(&self) -> f64 {
        self.starts.iter().chain(&self.goals).map(|place| place.1.abs()).sum()
    }

    pub fn grid(&self) -> Result<Grid<'static>> {
        self.world.builder().tuning(self.tuning).build()
    }

    /// The answers, unless the manual says that the query is refused.
    pub fn answers(&self) -> Result<Option<Vec<Answer>>, String> {
        match self.grid().and_then(|grid| self.solve(&grid, None)) {
            Ok(answers) => Ok(Some(answers)),
            Err(error) if self.may_be_refused(&error) => Ok(None),
            Err(error) => Err(format!("{error}, for {self:?}")),
        }
    }

    pub fn may_be_refused(&self, error: &Error) -> bool {
        let has_turns = self.turn_cost > 0.0 || self.ties == Ties::FewestTurns;
        let is_more = has_turns || !self.via.is_empty() || self.values() > 0.0;
        match error {
            Error::BlockedSource { .. } => self.kind.is_field(),
            Error::BadRule { rule: "limit", .. } => {
                self.closest && (is_more || self.is_any_angle())
            }
            Error::BadRule { rule: "closest", .. } => self.by_angle.is_some(),
            Error::BadRule { rule: "moves", .. } => self.kind == Kind::Network,
            _ => false,
        }
    }

    pub fn solve(&self, grid: &Grid, monitor: Option<Arc<dyn Monitor>>) -> Result<Vec<Answer>> {
        let Self { starts, goals, limit, .. } = self;
        let turn_cost = match &self.by_angle {
            Some(table) => {
                TurnCost::by_angle(table.iter().map(|it| (it.0, it.1 * self.turn_cost)))?
            }
            None => self.turn_cost.into(),
        };
        macro_rules! solve {
            (routes $query:expr) => {{
                let query = $query.via(&self.via).closest(self.closest).limit(*limit);
                let query = query.facing(self.facings[0]).arrive_facing(self.facings[1]);
                solve!(query.blocked_ends(self.blocked_ends).turn_cost(turn_cost).ties(self.ties))
            }};
            ($query:expr) => {
                match (
                    $query
                        .avoid(self.avoid.clone())
                        .stop_at(self.stop_at.clone())
                        .snap(self.snap)
                        .threads(1),
                    monitor,
                ) {
                    (query, Some(monitor)) => query.monitor(monitor).solve()?,
                    (query, None) => query.solve()?,
                }
            };
        }
        let numbers =
            |all: &[f64]| all.iter().map(|&total| Answer { total, route: None }).collect();
        let answers = |all: Vec<Routed>| all.into_iter().map(|it| self.answer(it)).collect();
        Ok(match self.kind {
            Kind::FieldFrom => numbers(solve!(grid.field_from(starts).limit(*limit)).distances()),
            Kind::FieldTo => numbers(solve!(grid.field_to(starts).limit(*limit)).distances()),
            Kind::Route => answers(vec![solve!(routes grid.best_route(starts, goals))]),
            Kind::Routes => answers(solve!(routes grid.routes(starts.iter().zip(goals)))),
            Kind::RouteEach => answers(solve!(routes grid.route_each(starts, goals))),
            Kind::AllRoutes => answers(solve!(grid.all_routes(starts).to(goals))),
            Kind::Matrix => numbers(
                solve!(grid.matrix(starts, goals).turn_cost(turn_cost).limit(*limit)).costs(),
            ),
            Kind::Corridor => match solve!(grid.corridor(starts, goals)) {
                Ok(corridor) => numbers(corridor.costs()),
                Err(_) => numbers(&vec![INF; grid.shape().cells()]),
            },
            Kind::Network => numbers(&self.network_costs(grid, monitor)?),
        })
    }

    /// A network's costs as a matrix. Its mosaic is solved too, and must hold its routes.
    fn network_costs(&self, grid: &Grid, monitor: Option<Arc<dyn Monitor>>) -> Result<Vec<f64>> {
        let monitor = monitor.unwrap_or(Arc::new(|_| std::ops::ControlFlow::Continue(())));
        let places = [&self.starts[..], &self.goals].concat();
        let query = grid.network(&places).join(Join::All).limit(self.limit).snap(self.snap);
        let network = query.threads(1).monitor(monitor.clone()).solve()?;
        let mosaic = network.mosaic().threads(1).monitor(monitor).solve()?;
        let mut cells = network.routes().iter().flat_map(Route::cells);
        assert!(cells.all(|&cell| mosaic[grid.shape().index(cell)] == 0.0));
        let mut costs = vec![INF; places.len().pow(2)];
        for (&(from, to), &cost) in network.pairs().iter().zip(network.costs()) {
            costs[from * places.len() + to] = cost;
            if network.is_two_way() {
                costs[to * places.len() + from] = cost;
            }
        }
        Ok(costs)
    }

    fn answer(&self, routed: Routed) -> Answer {
        let total = routed.as_ref().map_or(INF, |route| {
            let goal = || if route.arrived() { self.goals[route.goal_index()].1 } else { 0.0 };
            match self.kind {
                Kind::Route => self.starts[route.start_index()].1 + route.cost() + goal(),
                Kind::RouteEach => route.cost() + goal(),
                _ => route.cost(),
            }
        });
        Answer { total, route: routed.ok() }
    }

    /// Whether `low` is no more than `high`, but for rounding.
    pub fn is_at_most(&self, low: f64, high: f64) -> bool {
        low <= high + 1e-9 * (high.abs() + self.values())
    }

    pub fn is_same(&self, one: f64, other: f64) -> bool {
        self.is_at_most(one, other) && self.is_at_most(other, one)
    }
}

fn random_place(grid: &Grid, seeks_open: bool, has_value: bool, rng: &mut Rng) -> Place {
    let (count, value) = (pick(rng, &[1, 1, 1, 3]), pick(rng, &[0.0, 1.0, 2.0, -3.0, 0.7, 1e6]));
    let mut cell = || {
        let tries = [(); 4].map(|()| random_cell(grid.shape(), rng));
        tries.into_iter().find(|&cell| seeks_open && grid.is_open(cell)).unwrap_or(tries[0])
    };
    Place((0..count).map(|_| cell()).collect(), if has_value { value } else { 0.0 })
}

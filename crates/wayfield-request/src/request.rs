//! The places and the options of a query, and the engine's query that they make.

use std::sync::Arc;

use wayfield::support::{collect, overlaid};
use wayfield::{
    AllRoutesQuery, BatchQuery, Cell, Compass, CorridorQuery, FieldQuery, Grid, MatrixQuery,
    Monitor, RouteQuery, Source, Ties, TurnCost,
};

use crate::error::{Error, Result};
use crate::message;
use crate::rule_value::{FromValue, RuleValue};

/// What a front end must know to convert an option's value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OptionKind {
    /// It is yes or no.
    Flag,
    /// It is a distance, which a user may give in another unit than the grid's.
    Distance,
    /// It is a distance, or one for each angle, as [`RuleValue::ByRow`].
    DistanceByAngle,
    /// It is a length on the map, which a user may give with a unit.
    Length,
    /// It is any other value.
    Plain,
}

/// Defines [`Request`] from each option's name, its type, its default and its [`OptionKind`].
macro_rules! options {
    ($($option:ident: $type:ty = $default:expr, $kind:ident;)*) => {
        /// What a user asks of a grid. Each query reads the places and the options that it takes.
        pub struct Request {
            /// The starts of routes, or the sources of a field.
            pub starts: Vec<Source>,
            /// The goals. Without them, a matrix and all routes join the starts to each other.
            pub goals: Option<Vec<Source>>,
            /// The places to pass on the way.
            pub via: Vec<Source>,
            /// The cells that are blocked for this query alone.
            pub avoid: Vec<Cell>,
            /// The cells that travel may end at, but not pass.
            pub stop_at: Vec<Cell>,
            /// The most threads to use, or 0 for one on each core.
            pub threads: usize,
            /// What hears of progress, and may cancel.
            pub monitor: Option<Arc<dyn Monitor>>,
            /// Whether the user chose the rule for corners, and so needs no hint about it.
            pub has_chosen_corners: bool,
            $(
                #[doc = concat!("The option `", stringify!($option), "`.")]
                pub $option: $type,
            )*
        }

        impl Request {
            /// The names of the options.
            pub const OPTIONS: &[&str] = &[$(stringify!($option)),*];

            /// A request for these places, with every option at its default.
            pub fn new(starts: Vec<Source>, goals: Option<Vec<Source>>) -> Self {
                let (via, avoid, stop_at, threads, monitor, has_chosen_corners) = Default::default();
                Self {
                    starts, goals, via, avoid, stop_at, threads, monitor, has_chosen_corners,
                    $($option: $default),*
                }
            }

            /// The kind of the option called `name`.
            pub fn kind(name: &str) -> OptionKind {
                match name {
                    $(stringify!($option) => OptionKind::$kind,)*
                    _ => OptionKind::Plain,
                }
            }

            /// Sets the option called `name`. Its range is checked when the query is solved.
            pub fn set(&mut self, name: &str, value: RuleValue) -> Result<()> {
                match name {
                    $(stringify!($option) => self.$option = <$type>::from_value(name, value)?,)*
                    _ => return Err(Error::invalid(format!("there is no option named {name}"))),
                }
                Ok(())
            }
        }
    };
}

options! {
    closest: bool = false, Flag;
    turn_cost: TurnCost = TurnCost::default(), DistanceByAngle;
    facing: Option<Compass> = None, Plain;
    arrive_facing: Option<Compass> = None, Plain;
    ties: Ties = Ties::Straight, Plain;
    blocked_ends: bool = false, Flag;
    limit: f64 = f64::INFINITY, Distance;
    snap: f64 = 0.0, Length;
    each: bool = false, Flag;
}

/// Gives a query the listed options of a request, and those that every query takes.
macro_rules! with_options {
    ($query:expr, $request:ident, routes) => {
        with_options!(
            $query, $request, via, closest, turn_cost, facing, arrive_facing, ties, blocked_ends, limit
        )
    };
    ($query:expr, $request:ident $(, $option:ident)*) => {{
        let query = $query$(.$option($request.$option))*.snap($request.snap).threads($request.threads);
        let query = query.avoid($request.avoid).stop_at($request.stop_at);
        if let Some(monitor) = $request.monitor { query.monitor(monitor) } else { query }
    }};
}

impl Request {
    /// The field from the starts, or `to` them.
    pub fn field<'a>(self, grid: &Grid<'a>, to: bool) -> FieldQuery<'a> {
        let query = if to { grid.field_to(self.starts) } else { grid.field_from(self.starts) };
        with_options!(query, self, limit)
    }

    /// The route that joins the best pair of a start and a goal.
    pub fn route<'g>(self, grid: &'g Grid) -> RouteQuery<'g> {
        with_options!(grid.best_route(self.starts, self.goals.unwrap_or_default()), self, routes)
    }

    /// A route from each start: with `each` to its best goal, and else to the goal of the same
    /// index. A lone start or goal serves every pair.
    pub fn routes<'g>(self, grid: &'g Grid) -> Result<BatchQuery<'g>> {
        let (starts, goals) = (self.starts, self.goals.unwrap_or_default());
        let pairs = |count| starts.iter().cycle().zip(goals.iter().cycle()).take(count);
        let query = match (starts.len(), goals.len()) {
            _ if self.each => grid.route_each(starts, goals),
            (first, last) if first == last => grid.routes(starts.into_iter().zip(goals)),
            (1, count) | (count, 1) => grid.routes(pairs(count)),
            (first, last) => {
                return Err(Error::invalid(message! {
                    "there are {first} starts but {last} goals; give as many of each, or ",
                    [each = true], " to join every start to its best goal"
                }));
            }
        };
        Ok(with_options!(query, self, routes))
    }

    /// The route from each start to each goal.
    pub fn all_routes<'g>(self, grid: &'g Grid) -> AllRoutesQuery<'g> {
        let query = self.goals.into_iter().fold(grid.all_routes(self.starts), AllRoutesQuery::to);
        with_options!(query, self)
    }

    /// The cost from each start to each goal.
    pub fn matrix<'g>(self, grid: &'g Grid) -> MatrixQuery<'g> {
        let query = match self.goals {
            Some(goals) => grid.matrix(self.starts, goals),
            None => grid.matrix(&self.starts, &self.starts),
        };
        with_options!(query, self, turn_cost, limit)
    }

    /// For each cell, the cost of the best route through it.
    pub fn corridor<'g>(self, grid: &'g Grid) -> CorridorQuery<'g> {
        with_options!(grid.corridor(self.starts, self.goals.unwrap_or_default()), self)
    }

    /// Whether it has places to avoid or to stop at.
    pub fn has_overlay(&self) -> bool {
        !(self.avoid.is_empty() && self.stop_at.is_empty())
    }

    /// `grid` under those places, as a search from all the starts sees it.
    pub fn overlaid<'a>(&self, grid: &Grid<'a>) -> wayfield::Result<Grid<'a>> {
        overlaid(grid, &self.starts, [&self.avoid, &self.stop_at], self.snap)
    }

    /// A copy, or an error if there is no memory for it.
    pub fn try_clone(&self) -> wayfield::Result<Self> {
        let copy = |places: &[Source]| collect(places.iter().cloned());
        let (starts, goals) = (copy(&self.starts)?, self.goals.as_deref().map(copy).transpose()?);
        let cells = |cells: &[Cell]| collect(cells.iter().copied());
        let (via, avoid, stop_at) = (copy(&self.via)?, cells(&self.avoid)?, cells(&self.stop_at)?);
        Ok(Self { starts, goals, via, avoid, stop_at, monitor: self.monitor.clone(), ..*self })
    }
}

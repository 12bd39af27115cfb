//! The results that can be saved, in the form that the writers and the pictures share.

mod density;
mod line;
mod network;
mod values;

use std::sync::Arc;

use wayfield::{Cell, Grid, Network, Plan, Point, Route};

pub use self::values::Values;
pub(crate) use self::values::{OutputRaster, Subject};
use crate::study::Coverage;
use crate::unit::Unit;
use crate::vector::Attribute;
use crate::{Map, Place, Result, memory, printable, rounded};

/// Something to write.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub enum Product<'a> {
    /// A value for each cell, and the places that a picture marks.
    Field(Values<'a>, &'a [Place]),
    /// One route.
    Route(Trip<'a>),
    /// Several routes, which JSON writes as a list even if there is only one.
    Routes(&'a [Trip<'a>]),
    /// Row-major costs from each of the first places to each of the second.
    Matrix(&'a [f64], &'a [Place], &'a [Place]),
    /// The costs of a corridor, and the places that a picture marks.
    Corridor(&'a [f64], &'a [Place]),
    /// The links of a network, and its places.
    Network(&'a Network<'a>, &'a [Place]),
    /// The detours of a network's mosaic, its places, and the greatest detour that was solved.
    Mosaic(&'a [f64], &'a [Place], f64),
    /// How many of these routes pass each cell.
    Density(&'a [Trip<'a>]),
    /// A table of coverage.
    Coverage(&'a Coverage),
    /// A plan, with a name for each of its units or for none.
    Plan(&'a Plan, &'a [String]),
}

/// A route, or the lack of one, and the names of its ends.
#[derive(Clone, Copy, Default)]
#[non_exhaustive]
pub struct Trip<'a> {
    /// The route, if there is one.
    pub route: Option<&'a Route>,
    /// The grid that found the route, if that may not be the grid of the map that writes it.
    pub grid: Option<&'a Grid<'a>>,
    /// The name of its start.
    pub from: Option<&'a str>,
    /// The name of its goal.
    pub to: Option<&'a str>,
    /// The [attributes](Place::attributes) of its start.
    pub from_attributes: &'a [(Arc<str>, Attribute)],
    /// The attributes of its goal.
    pub to_attributes: &'a [(Arc<str>, Attribute)],
    /// The cells of its goal, by which a picture marks a goal that the route falls short of.
    pub goal: &'a [Cell],
    /// The unit that its cost is shown in. When a map writes it, the map's own choice applies.
    pub unit: Option<Unit>,
    /// Likewise the unit of its length, where the other is one of time.
    pub length_unit: Option<Unit>,
    /// The [line](crate::Map::line) that stands for its cells, if any. A map that writes the route
    /// works this out if it is missing.
    pub line: Option<&'a [Point]>,
    /// Whether its summary and files tell the heading that the route ends with.
    pub shows_facing: bool,
    /// The [values](Place::value) of its start and its goal.
    pub values: [Option<i32>; 2],
    /// The number of its group, if it is a link of a network.
    pub group: Option<usize>,
}

impl<'a> From<&'a Route> for Trip<'a> {
    fn from(route: &'a Route) -> Self {
        Self { route: Some(route), ..Self::default() }
    }
}

impl Map<'_> {
    /// A route, or the lack of one, in the units of the outputs and with what its places say of its
    /// ends. Each place comes with the name to show for it.
    pub fn trip<'a>(
        &self,
        route: Option<&'a Route>,
        from: (&'a Place, &'a str),
        to: Option<(&'a Place, &'a str)>,
    ) -> Trip<'a> {
        let (goal, to) = to.unzip();
        Trip {
            route,
            from: Some(from.1),
            to,
            from_attributes: &from.0.attributes,
            to_attributes: goal.map_or(&[], |goal| &goal.attributes),
            goal: goal.map_or(&[], |goal| &goal.cells),
            unit: self.output().unit,
            length_unit: self.output().length_unit,
            values: [from.0.value, goal.and_then(|goal| goal.value)],
            ..Trip::default()
        }
    }
}

impl Trip<'_> {
    /// Returns the names of its ends, as `A to B`, with control characters replaced.
    pub fn ends(&self) -> String {
        printable(&[self.from, self.to].into_iter().flatten().collect::<Vec<_>>().join(" to "))
    }

    /// Returns its cost, its length and its steps or legs in one line. With `named`, its ends come first.
    pub fn summary(&self, named: bool) -> String {
        if named && self.from.is_some() {
            return format!("{}: {}", self.ends(), self.summary(false));
        }
        let Some(route) = self.route else { return "no route".into() };
        let [cost, length] = [self.cost(), self.length()].map(|it| rounded(it.unwrap_or_default()));
        // Two units could be mistaken for each other.
        let [cost, length] = match self.unit.zip(self.length_unit) {
            Some((time, unit)) => [format!("{cost} {time}"), format!("{length} {unit}")],
            None => [cost, length],
        };
        let (points, what) =
            self.line.map_or((route.cells().len(), "step"), |it| (it.len(), "leg"));
        let count = points.saturating_sub(1);
        let plural = if count == 1 { "" } else { "s" };
        let unfinished = if route.arrived() { "" } else { ", not arrived" };
        let facing = route.facing().filter(|_| self.shows_facing);
        let facing = facing.map_or_else(String::new, |heading| format!(", facing {heading}"));
        format!("cost {cost}, length {length}, {count} {what}{plural}{facing}{unfinished}")
    }

    /// Returns the [numbers](Place::number) of its start and its goal, if there is a route.
    #[cfg(feature = "pictures")]
    pub(crate) fn numbers(&self) -> Option<[usize; 2]> {
        let indices = [self.route?.start_index(), self.route?.goal_index()];
        Some([0, 1].map(|end| self.values[end].map_or(indices[end], |value| value as usize)))
    }

    /// Returns the route's cost in its unit.
    pub(crate) fn cost(&self) -> Option<f64> {
        Some(self.route?.cost() / self.unit.map_or(1.0, Unit::size))
    }

    /// Returns the route's length, in whichever of its units is one of length.
    pub(crate) fn length(&self) -> Option<f64> {
        let unit = self.length_unit.or(self.unit).filter(|unit| !unit.is_time());
        Some(self.route?.length() / unit.map_or(1.0, Unit::size))
    }

    /// Returns what files say of the route. The attributes of its ends get `from_` or `to_` before
    /// their names.
    pub(crate) fn facts(&self) -> Vec<(String, Attribute)> {
        let text =
            |name: Option<&str>| name.map_or(Attribute::Null, |it| Attribute::Text(it.into()));
        let mut facts = vec![
            ("from".into(), text(self.from)),
            ("to".into(), text(self.to)),
            ("cost".into(), self.cost().map_or(Attribute::Null, Attribute::Real)),
            ("length".into(), self.length().map_or(Attribute::Null, Attribute::Real)),
            match self.group {
                Some(group) => ("group".into(), Attribute::Integer(group as i64)),
                None => ("arrived".into(), Attribute::Bool(self.route.is_some_and(Route::arrived))),
            },
        ];
        if self.shows_facing {
            facts
                .push(("facing".into(), text(self.route.and_then(|it| Some(it.facing()?.name())))));
        }
        for (end, all) in [("from", self.from_attributes), ("to", self.to_attributes)] {
            facts.extend(all.iter().map(|(name, value)| (format!("{end}_{name}"), value.clone())));
        }
        facts
    }

    /// Returns the points of its line, or else the centres of its cells.
    pub(crate) fn points(&self) -> Result<Vec<Point>> {
        match self.line {
            Some(line) => memory::collect(line.iter().copied()),
            None => memory::collect(self.cells().iter().map(|&cell| cell.into())),
        }
    }

    /// Returns the two ends of each link that the route takes.
    pub(crate) fn jumps(&self) -> impl Iterator<Item = [Point; 2]> {
        let jumps = self.route.into_iter().flat_map(Route::jumps);
        jumps.map(|at| [at, at + 1].map(|at| self.cells()[at].into()))
    }

    /// Returns whether there is a route that ends short of its goal.
    pub(crate) fn falls_short(&self) -> bool {
        self.route.is_some_and(|route| !route.arrived())
    }

    /// Returns where to mark its goal: at the route's end, or else at the goal's cell nearest to that.
    pub(crate) fn goal_cell(&self) -> Option<Cell> {
        let end = *self.cells().last()?;
        let gap = |cell: &Cell| cell.row.abs_diff(end.row) + cell.col.abs_diff(end.col);
        if self.falls_short() { self.goal.iter().copied().min_by_key(gap) } else { Some(end) }
    }

    /// Returns the route's cells, which are none if there is no route.
    pub(crate) fn cells(&self) -> &[Cell] {
        self.route.map_or(&[], |route| route.cells())
    }
}

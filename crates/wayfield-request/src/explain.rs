//! Why there is no route or no field, in the words that every front end uses.

use std::ops::ControlFlow;

use wayfield::support::push;
use wayfield::{Blockage, Distance, Field, Grid, NoRoute, Result, Role, Source, Ties};

use crate::corners::Query;
use crate::message;
use crate::message::{Message, first_few};
use crate::request::Request;

/// Words `cause`, given the starts, the stops and the goals, and the user's `name` for a place.
pub fn why_no_route<P>(
    cause: &NoRoute,
    [starts, via, goals]: [&[P]; 3],
    name: &dyn Fn(&P) -> String,
) -> Message {
    let stop = |index: usize| via.get(index..=index);
    let named = |places: &[P], what| match places {
        [only] => name(only),
        _ => format!("the {} {what}s", places.len()),
    };
    let ends = |from, to| format!("{} and {}", named(from, "start"), named(to, "goal"));
    match *cause {
        NoRoute::Blocked { role, index, blockage, .. } => match role {
            Role::Start => all_blocked("start", starts, name, blockage),
            Role::Via => all_blocked("stop", &via[index..=index], name, blockage),
            Role::Goal => all_blocked("goal", goals, name, blockage),
        }
        .into(),
        NoRoute::NotConnected { leg, .. } => {
            let from = leg.checked_sub(1).and_then(stop).unwrap_or(starts);
            not_connected(&ends(from, stop(leg).unwrap_or(goals)))
        }
        NoRoute::BeyondLimit => beyond_limit(&ends(starts, goals)),
        NoRoute::ForbiddenTurn => {
            let ends = ends(starts, goals);
            message!("every route between {ends} turns by an angle that ", [turn_cost], " forbids")
        }
        _ => cause.to_string().into(),
    }
}

/// Why a volume gave no route within `limit`, and a hint if its `clearance` may be to blame. The
/// start and the goal are each the user's name for it, and whether all its cells are blocked.
pub fn why_no_volume_route(
    [start, goal]: [(&str, bool); 2],
    limit: f64,
    clearance: f64,
) -> (Message, Option<Message>) {
    let blocked = |what, name| all_blocked(what, &[name], &<&str>::to_string, Blockage::Layer);
    let ends = format!("{} and {}", start.0, goal.0);
    let why = match (start, goal) {
        ((name, true), _) => blocked("start", name).into(),
        (_, (name, true)) => blocked("goal", name).into(),
        _ if limit.is_finite() => beyond_limit(&ends),
        _ => not_connected(&ends),
    };
    (why, (clearance > 0.0).then(|| message!([clearance], " blocks the cells near walls too")))
}

/// Why a front end must refuse to read more of `field` than its distances, if `grid` has been
/// edited since it was solved or updated. Its steps and routes could lead into a new wall.
pub fn why_out_of_date<D: Distance, B: AsRef<[D]>>(
    field: &Field<D, B>,
    grid: &Grid,
) -> Option<&'static str> {
    let why = "this field is out of date: its grid has changed, so call update()";
    (!field.is_up_to_date(grid)).then_some(why)
}

fn not_connected(ends: &str) -> Message {
    format!("{ends} are not connected").into()
}

fn beyond_limit(ends: &str) -> Message {
    message!("{ends} are not within ", [limit], " of each other")
}

fn all_blocked<P>(what: &str, places: &[P], name: &dyn Fn(&P) -> String, by: Blockage) -> String {
    let [only] = places else { return format!("all {} {what}s are blocked", places.len()) };
    let name = name(only);
    // A bare row and column is no name, but only a position.
    let at = if name.starts_with('(') { "at " } else { "" };
    format!("the {what} {at}{name} is {by}")
}

/// The row and the column of a place.
fn position(place: &Source) -> String {
    place.first_cell().unwrap_or_default().to_string()
}

impl Request {
    /// Why [`Self::route`] gives no route, if it gives none. Places go by their rows and columns,
    /// once they are snapped.
    pub fn explain(self, grid: &Grid) -> Result<Option<Message>> {
        let Err(mut cause) = self.try_clone()?.route(grid).solve()? else { return Ok(None) };
        if cause == NoRoute::BeyondLimit {
            cause = self.try_clone()?.without_limit().route(grid).solve()?.err().unwrap_or(cause);
        }
        let searched = self.overlaid(grid)?;
        let snapped = |place: &Source| {
            let point = place.point().filter(|_| self.snap > 0.0);
            let cell = point.and_then(|point| searched.snap_point(point, self.snap).ok()?);
            cell.map_or_else(|| position(place), |cell| cell.to_string())
        };
        let goals = self.goals.as_deref().unwrap_or_default();
        let why = why_no_route(&cause, [&self.starts, &self.via, goals], &snapped);
        let is_apart = matches!(cause, NoRoute::NotConnected { .. });
        let hint = if is_apart { self.hint(Query::Route, grid, 0)? } else { None };
        Ok(Some(hint.into_iter().fold(why, |why, hint| why.text(": ").then(hint))))
    }

    /// What may be to blame if `query` has `reached` too little: the places to avoid or to stop at,
    /// or [the rule for corners](Self::corner_hint).
    pub fn hint(self, query: Query, grid: &Grid, reached: usize) -> Result<Option<Message>> {
        if !(self.has_overlay() && matches!(query, Query::Route)) {
            return self.corner_hint(query, grid, reached);
        }
        let hint = match (self.avoid.is_empty(), self.stop_at.is_empty()) {
            (false, true) => message!("every way is cut by ", [avoid]),
            (true, false) => message!("every way is cut by ", [stop_at]),
            _ => message!("every way is cut by ", [avoid], " or ", [stop_at]),
        };
        let free = Self { avoid: Vec::new(), stop_at: Vec::new(), ..self.without_limit() };
        Ok(free.route(grid).solve()?.is_ok().then_some(hint))
    }

    /// The request that tells whether the limit is to blame for a missing route: a search that
    /// stops at its limit cannot know. The costs of turns part no places, so they are left out.
    #[must_use]
    pub fn without_limit(self) -> Self {
        let turn_cost = self.turn_cost.only_forbidding();
        Self { limit: f64::INFINITY, turn_cost, ties: Ties::Straight, closest: false, ..self }
    }

    /// The sources that a field would refuse, as their indices and a sentence on them.
    /// `name` gives the user's name for the source with an index.
    pub fn blocked_sources(
        &self,
        grid: &Grid,
        name: &dyn Fn(usize) -> String,
    ) -> Result<Option<(Vec<usize>, String)>> {
        let (mut blocked, mut by) = (Vec::new(), Blockage::Layer);
        let go_on = |_| ControlFlow::Continue(());
        let monitor = self.monitor.as_deref().unwrap_or(&go_on);
        for (index, source) in self.starts.iter().enumerate() {
            if let Some(point) = source.point()
                && let Some(blockage) = source.first_cell().and_then(|cell| grid.blockage(cell))
                && (self.snap == 0.0 || grid.snap_point_with(point, self.snap, monitor)?.is_none())
            {
                push(&mut blocked, index)?;
                by = blockage;
            }
        }
        let name = |&index: &usize| name(index);
        let why = match blocked.len() {
            0 => return Ok(None),
            1 => all_blocked("source", &blocked, &name, by),
            n => format!("{n} sources are blocked: {}", first_few(n, blocked.iter().map(name))),
        };
        Ok(Some((blocked, why)))
    }

    /// A message in place of the engine's, which stops at the first blocked source, if there are
    /// more to mend.
    pub fn several_blocked(&self, grid: &Grid) -> Result<Option<String>> {
        let found = self.blocked_sources(grid, &|index| position(&self.starts[index]))?;
        let several = found.filter(|(blocked, _)| blocked.len() > 1);
        Ok(several.map(|(_, why)| why + "; move them, or let snap find open cells nearby"))
    }
}

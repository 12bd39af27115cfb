//! Checking the rules, each alone and all together.

use super::{Corners, Hex, Moves, Rules};
use crate::base::{Error, Result, Shape};

/// Which layers a grid has, of those that rules depend on.
#[derive(Clone, Copy)]
pub(crate) struct HasLayers {
    pub height: bool,
    pub on_foot: bool,
    pub by_bicycle: bool,
    pub current: bool,
    pub steps: bool,
}

impl Rules {
    pub(crate) fn check(&self, shape: Shape, has: HasLayers) -> Result<()> {
        self.spacing.check(shape)?;
        self.check_ranges()?;
        let diagonal = self.diagonal.map(|_| "diagonal");
        if let Some(rule) =
            self.rule_about_whole_steps(has.steps).or(diagonal).filter(|_| self.moves == Moves::Any)
        {
            let problem = "is about whole steps, which any-angle moves do not take; leave one out";
            return Err(Error::bad_rule(rule, problem));
        }
        if self.diagonal.is_some() && !(self.moves == Moves::Eight && self.has_square_cells()) {
            return Err(Error::bad_rule("diagonal", "needs 8 moves and square cells"));
        }
        self.rules_of_length().try_for_each(|rule| self.check_one_size(rule))?;
        self.hex.map_or(Ok(()), |hex| self.check_hex(hex, shape))?;
        self.check_times(has)?;
        self.check_heights(has)
    }

    /// A rule in use that gives no meaning to a line at any angle, if there is one.
    pub(crate) fn rule_about_whole_steps(&self, has_steps: bool) -> Option<&'static str> {
        let rules = [
            ("max_climb", self.max_climb.is_some()),
            ("max_drop", self.max_drop.is_some()),
            ("hex", self.hex.is_some()),
            ("steps", has_steps),
        ];
        rules.into_iter().find(|rule| rule.1).map(|rule| rule.0)
    }

    /// The rule for corners that steps obey. A line at any angle may touch the corner of a wall.
    pub(crate) fn corners_in_effect(&self) -> Corners {
        match (self.moves, self.corners) {
            (Moves::Any, Corners::Avoid) if self.clearance == 0.0 => Corners::Cut,
            (_, corners) => corners,
        }
    }

    /// Refuses `rule` if the spacing varies by row.
    pub(crate) fn check_one_size(&self, rule: &'static str) -> Result<()> {
        let problem =
            "needs cells of one size, but the spacing varies by row; project the grid first";
        self.spacing.uniform().map(|_| ()).ok_or_else(|| Error::bad_rule(rule, problem))
    }

    fn has_square_cells(&self) -> bool {
        self.spacing.uniform().is_some_and(|(row_step, col_step)| row_step == col_step)
    }

    fn check_ranges(&self) -> Result<()> {
        let (radius, weight) = self.inflate.unzip();
        for (rule, value, least, most, range) in [
            ("diagonal", self.diagonal, 1.0, 2.0, "be from 1 to 2"),
            ("max_climb", self.max_climb, 0.0, f64::INFINITY, "be 0 or more"),
            ("max_drop", self.max_drop, 0.0, f64::INFINITY, "be 0 or more"),
            ("max_slope", self.max_slope, 0.0, 90.0, "be from 0 to 90 degrees"),
            ("clearance", Some(self.clearance), 0.0, f64::MAX, "be a finite length, 0 or more"),
            ("speed", self.speed, 1e-100, 1e100, "be finite and above 0"),
            ("inflate", radius, f64::MIN_POSITIVE, f64::MAX, "have a finite radius above 0"),
            ("inflate", weight, 0.0, 1e100, "have a finite weight, 0 or more"),
        ] {
            if let Some(value) = value.filter(|value| !(least..=most).contains(value)) {
                return Err(Error::bad_rule(rule, format!("must {range}, not {value}")));
            }
        }
        match self.footprint.filter(|size| size.cells() == 0) {
            Some(size) => {
                Err(Error::bad_rule("footprint", format!("must be at least 1 × 1, not {size}")))
            }
            None => Ok(()),
        }
    }

    fn check_hex(&self, hex: Hex, shape: Shape) -> Result<()> {
        let (lines, count, wraps) = match hex.shifts_columns() {
            true => ("columns", shape.cols, self.wrap.x()),
            false => ("rows", shape.rows, self.wrap.y()),
        };
        let problem = if self.moves != Moves::default() {
            format!("has six steps, so it does not go with {} moves; leave moves out", self.moves)
        } else if !self.has_square_cells() {
            "needs a spacing of one number, which is the length of each step".into()
        } else if self.footprint.is_some() {
            "does not go with footprint, which is a block of squares; use clearance".into()
        } else if wraps && hex != Hex::Axial && count % 2 == 1 {
            format!("{hex} needs an even number of {lines} to wrap, but there are {count}")
        } else {
            return Ok(());
        };
        Err(Error::bad_rule("hex", problem))
    }

    /// At most one rule may give the time of a step.
    fn check_times(&self, has: HasLayers) -> Result<()> {
        if has.current && self.speed.is_none() {
            return Err(Error::bad_rule("current", "needs the speed of the craft: add speed"));
        }
        let times = [
            ("walk", self.walk.is_some()),
            ("walk_table", self.walk_table.is_some()),
            if has.on_foot { ("on_foot", true) } else { ("by_bicycle", has.by_bicycle) },
            ("speed", self.speed.is_some()),
        ];
        let mut given = times.into_iter().filter(|rule| rule.1).map(|rule| rule.0);
        match (given.next(), given.next()) {
            (Some(first), Some(second)) => {
                let problem = format!("and {second} both give the time of a step; leave one out");
                Err(Error::bad_rule(first, problem))
            }
            _ => Ok(()),
        }
    }

    fn check_heights(&self, has: HasLayers) -> Result<()> {
        let uses = [
            ("max_climb", self.max_climb.is_some()),
            ("max_drop", self.max_drop.is_some()),
            ("max_slope", self.max_slope.is_some()),
            ("walk", self.walk.is_some() || self.walk_table.is_some()),
            ("on_foot", has.on_foot),
            ("by_bicycle", has.by_bicycle),
        ];
        match uses.into_iter().find(|&(_, is_set)| is_set) {
            Some((rule, _)) if !has.height => Err(Error::NeedsHeight { rule }),
            None if has.height => Err(Error::UnusedHeight),
            _ => Ok(()),
        }
    }
}

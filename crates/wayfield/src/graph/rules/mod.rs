//! The rules of movement, and their checks.

mod choices;
mod spacing;

pub use choices::{Charge, Corners, Moves, Walk, Wrap};
pub use spacing::Spacing;

use crate::base::{Error, Result, Shape};

/// The rules of movement. A step costs `length × charge`, or `seconds × charge` with a walk.
///
/// ```
/// use wayfield::{Moves, Rules, Spacing};
///
/// let rules = Rules::new().moves(Moves::Eight).spacing(Spacing::square(0.05)).clearance(0.3);
/// assert_eq!(rules.moves, Moves::Eight);
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Rules {
    /// The steps out of a cell; 4 by default.
    pub moves: Moves,
    /// How diagonal steps treat the corners of walls; they avoid them by default.
    pub corners: Corners,
    /// The size of a cell; 1 by default.
    pub spacing: Spacing,
    /// A diagonal's length in straight steps, from 1 to 2, with 8 moves on square cells; √2 by
    /// default.
    pub diagonal: Option<f64>,
    /// The edges that are joined.
    pub wrap: Wrap,
    /// Whose cost a step pays; that of the cell entered by default.
    pub charge: Charge,
    /// The most that one step may rise, in the heights' unit.
    pub max_climb: Option<f64>,
    /// The most that one step may fall, in the heights' unit.
    pub max_drop: Option<f64>,
    /// The steepest step, up or down, in degrees.
    pub max_slope: Option<f64>,
    /// Counts seconds on foot in place of length.
    pub walk: Option<Walk>,
    /// Also blocks each cell whose centre is nearer than this length to a blocked cell's centre.
    pub clearance: f64,
}

macro_rules! setters {
    ($($rule:ident: $type:ty),*) => {$(
        #[doc = concat!("Sets [`", stringify!($rule), "`](field@Self::", stringify!($rule), ").")]
        #[must_use]
        pub fn $rule(mut self, $rule: $type) -> Self {
            self.$rule = $rule.into();
            self
        }
    )*};
}

impl Rules {
    /// 4 moves on cells of size 1, paying for the cell entered.
    pub fn new() -> Self {
        Self::default()
    }

    setters! {
        moves: Moves, corners: Corners, spacing: Spacing, diagonal: f64, wrap: Wrap, charge: Charge,
        max_climb: f64, max_drop: f64, max_slope: f64, walk: Walk, clearance: f64
    }

    pub(crate) fn check(&self, shape: Shape, has_height: bool) -> Result<()> {
        self.spacing.check(shape)?;
        for (rule, value, least, most, range) in [
            ("diagonal", self.diagonal, 1.0, 2.0, "from 1 to 2"),
            ("max_climb", self.max_climb, 0.0, f64::INFINITY, "0 or more"),
            ("max_drop", self.max_drop, 0.0, f64::INFINITY, "0 or more"),
            ("max_slope", self.max_slope, 0.0, 90.0, "from 0 to 90 degrees"),
            ("clearance", Some(self.clearance), 0.0, f64::MAX, "a finite length, 0 or more"),
        ] {
            if let Some(value) = value.filter(|value| !(least..=most).contains(value)) {
                return Err(Error::bad_rule(rule, format!("must be {range}, not {value}")));
            }
        }
        let size = self.spacing.uniform();
        let is_square = size.is_some_and(|(row_step, col_step)| row_step == col_step);
        if self.diagonal.is_some() && !(self.moves == Moves::Eight && is_square) {
            return Err(Error::bad_rule("diagonal", "needs 8 moves and square cells"));
        }
        if self.clearance > 0.0 && size.is_none() {
            let problem = "needs cells of one size, but the spacing varies by row; \
                           project the graph first";
            return Err(Error::bad_rule("clearance", problem));
        }
        let uses = [
            ("max_climb", self.max_climb.is_some()),
            ("max_drop", self.max_drop.is_some()),
            ("max_slope", self.max_slope.is_some()),
            ("walk", self.walk.is_some()),
        ];
        match uses.into_iter().find(|&(_, is_set)| is_set) {
            Some((rule, _)) if !has_height => Err(Error::NeedsHeight { rule }),
            None if has_height => Err(Error::UnusedHeight),
            _ => Ok(()),
        }
    }
}

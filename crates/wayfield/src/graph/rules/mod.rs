//! The rules of movement.

mod check;
mod choices;
mod compass;
mod reach;
mod spacing;
mod walk_table;

pub(super) use check::HasLayers;
pub use choices::{Charge, Corners, Hex, Join, Knight, Moves, Ties, Walk, Wrap};
pub use compass::Compass;
pub(super) use reach::{DerivedLayer, Reach};
pub use spacing::Spacing;
pub use walk_table::WalkTable;

use crate::base::Shape;

/// The relative slack of every threshold.
pub(super) const SLACK: f64 = 1e-9;

/// The rules of movement. A step costs `length × charge`, or `seconds × charge` with a walk or a
/// speed.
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
    /// Which heights a knight's step goes by; those of its two halves by default.
    pub knight: Knight,
    /// Counts seconds on foot by a table of speeds, in place of [`walk`](field@Self::walk).
    pub walk_table: Option<WalkTable>,
    /// Counts seconds at this speed, in lengths per second, in place of length.
    pub speed: Option<f64>,
    /// Makes the cells hexagons, with six steps whose length is the spacing.
    pub hex: Option<Hex>,
    /// With `(radius, weight)`, multiplies a cell's cost by `1 + weight × max(0, 1 − d / radius)`,
    /// where `d` is its [distance from the nearest wall](crate::Grid::wall_distance).
    pub inflate: Option<(f64, f64)>,
    /// A cell is open only if the block of this size with that cell at its top left is open.
    pub footprint: Option<Shape>,
}

/// For each field of a set of rules, a method of the same name that sets it.
macro_rules! rule_setters {
    ($($rule:ident: $type:ty),*) => {$(
        #[doc = concat!("Sets [`", stringify!($rule), "`](field@Self::", stringify!($rule), ").")]
        #[must_use]
        pub fn $rule(mut self, $rule: $type) -> Self {
            self.$rule = $rule.into();
            self
        }
    )*};
}
pub(crate) use rule_setters;

impl Rules {
    /// 4 moves on cells of size 1, paying for the cell entered.
    pub fn new() -> Self {
        Self::default()
    }

    rule_setters! {
        moves: Moves, corners: Corners, spacing: Spacing, diagonal: f64, wrap: Wrap, charge: Charge,
        max_climb: f64, max_drop: f64, max_slope: f64, walk: Walk, clearance: f64, knight: Knight,
        walk_table: WalkTable, speed: f64, hex: Hex
    }

    /// Sets [`inflate`](field@Self::inflate).
    #[must_use]
    pub fn inflate(self, radius: f64, weight: f64) -> Self {
        Self { inflate: Some((radius, weight)), ..self }
    }

    /// Sets [`footprint`](field@Self::footprint).
    #[must_use]
    pub fn footprint(self, rows: usize, cols: usize) -> Self {
        Self { footprint: Some(Shape::new(rows, cols)), ..self }
    }
}

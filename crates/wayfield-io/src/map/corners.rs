//! The hint for a road whose cells touch only at their corners, which the default rule cuts.
//!
//! A front end whose query finds no route, or reaches few cells, runs it again on a grid that
//! squeezes between corners. It shows the hint if that does better.

use wayfield::{Corners, Grid, Moves};

use super::Map;
use crate::message::message;

/// About how many cells [`Map::is_mostly_unreached`] looks at.
const SAMPLES: usize = 512;

impl<'a> Map<'a> {
    /// The same grid with [`Corners::Squeeze`], and a hint that suggests that rule.
    ///
    /// It is `None` if the grid has no diagonal steps, or if the corner rule was chosen.
    pub fn squeezing(&self) -> Option<(Grid<'a>, String)> {
        let (grid, rules) = (&self.grid, self.grid.rules());
        let is_default = self.options.corners.is_none() && rules.corners == Corners::Avoid;
        if rules.moves == Moves::Four || !is_default {
            return None;
        }
        let builder = grid.to_builder().rules(rules.clone().corners(Corners::Squeeze));
        let hint = message! {
            "some open cells touch only at their corners, where no step passes by default; ",
            [corners = "squeeze"], " connects them"
        };
        Some((builder.build().ok()?, hint.worded(self.options.wording)))
    }

    /// Whether a field misses half of the open cells or more, as judged from a sample of them.
    /// `is_reached` takes a cell's index in row-major order.
    pub fn is_mostly_unreached(&self, is_reached: impl Fn(usize) -> bool) -> bool {
        let shape = self.grid.shape();
        // An odd stride does not keep to a few columns of a map whose width is a power of two.
        let sample = (0..shape.cells()).step_by((shape.cells() / SAMPLES) | 1);
        let is_open = |index| self.grid.is_open(shape.cell(index));
        let vote = |index| if is_reached(index) { 1 } else { -i64::from(is_open(index)) };
        sample.map(vote).sum::<i64>() <= 0
    }
}

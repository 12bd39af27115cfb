//! The rules that look at the walls around a cell, and how far they look.
//!
//! Building, edits and chunks ask here which cells a wall can change, and name no rule themselves.

use super::Rules;

/// A layer that is worked out from the given ones.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum DerivedLayer {
    /// Stands in for `passable`, where another layer has gaps.
    Passable,
    /// The cells that are open under all the rules.
    Open,
    /// Stands in for `cost`.
    Cost,
}

/// How far a rule looks from a cell.
#[derive(Clone, Copy, Default)]
pub(crate) struct Reach {
    /// In a straight line, in any direction.
    pub length: f64,
    /// And from so many further rows below it and columns to its right.
    pub block: (usize, usize),
}

impl Rules {
    /// Each such rule in use, with the layer that holds its effect and its reach.
    pub(crate) fn wall_rules(&self) -> impl Iterator<Item = (&'static str, DerivedLayer, Reach)> {
        use DerivedLayer::{Cost, Open};
        let within = |length| Reach { length, block: (0, 0) };
        let block = |rows, cols| Reach { length: 0.0, block: (rows - 1, cols - 1) };
        let rules = [
            ("clearance", Open, (self.clearance > 0.0).then(|| within(self.clearance))),
            ("inflate", Cost, self.inflate.map(|(radius, _)| within(radius))),
            ("footprint", Open, self.footprint.map(|size| block(size.rows, size.cols))),
        ];
        rules.into_iter().filter_map(|(name, layer, reach)| Some((name, layer, reach?)))
    }

    /// The names of those that measure straight lines.
    pub(crate) fn rules_of_length(&self) -> impl Iterator<Item = &'static str> {
        self.wall_rules().filter(|rule| rule.2.length > 0.0).map(|rule| rule.0)
    }

    /// How far they look in all, for one `layer` or for every one.
    pub(crate) fn reach(&self, layer: Option<DerivedLayer>) -> Reach {
        let rules = self.wall_rules().filter(|rule| layer.is_none_or(|layer| layer == rule.1));
        rules.fold(Reach::default(), |all, (.., Reach { length, block })| Reach {
            length: all.length.max(length),
            block: (all.block.0.max(block.0), all.block.1.max(block.1)),
        })
    }

    /// The most rows and columns between two cells that lie within `length` of each other.
    pub(crate) fn cells_within(&self, length: f64) -> (usize, usize) {
        // A hexagon within the length may be 2 / √3 times as many rows or columns away.
        let length = if self.hex.is_some() { 1.2 * length } else { length };
        let (row_step, col_step) = self.spacing.at(0);
        ((length / row_step) as usize, (length / col_step) as usize)
    }
}

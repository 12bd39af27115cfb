//! What all the layers of a grid hold, from which its properties follow.

use fearless_simd::Level;

use super::factors::Factors;
use super::layer::Layer;
use super::layer_survey::{Costs, cost, current, height, mask, passable};
use super::layers::Layers;
use super::rules::Rules;
use crate::base::Result;

/// What the layers hold.
#[derive(Clone, Copy)]
pub(super) struct Survey {
    pub cells: CellSurvey,
    /// No current is faster.
    pub most_current: f64,
    pub has_current_gaps: bool,
    pub factors: Factors,
    pub max_link_cost: f64,
    pub has_whole_links: bool,
}

impl Survey {
    /// Checks every layer.
    pub fn new(layers: &Layers, rules: &Rules, level: Level) -> Result<Self> {
        let Layers {
            passable,
            cost,
            height,
            on_foot,
            by_bicycle,
            unknown,
            current: parts,
            steps: _,
            links,
            overlay: _,
        } = layers;
        let cells = CellSurvey::new([passable, cost, height], level)?;
        on_foot.as_ref().map_or(Ok(()), |it| mask(it, "on_foot", level))?;
        by_bicycle.as_ref().map_or(Ok(()), |it| mask(it, "by_bicycle", level))?;
        unknown.as_ref().map_or(Ok(()), |it| mask(it, "unknown", level))?;
        let (mut most_current, mut has_current_gaps) = (0.0_f64, false);
        for part in parts.iter().flatten() {
            let (most, has_gaps) = current(part, level)?;
            most_current = most_current.hypot(most);
            has_current_gaps |= has_gaps;
        }
        Ok(Self {
            cells,
            most_current,
            has_current_gaps,
            factors: Factors::survey(layers, rules, level)?,
            max_link_cost: links.iter().map(|link| link.cost).fold(0.0, f64::max),
            has_whole_links: links.iter().all(|link| link.cost.fract() == 0.0),
        })
    }
}

/// What some cells hold in the layers that edits change.
#[derive(Clone, Copy)]
pub(super) struct CellSurvey {
    pub has_walls: bool,
    /// Its `least` is above its `most` if no cell has a cost.
    pub costs: Costs,
    pub has_height_gaps: bool,
}

impl CellSurvey {
    /// The survey of no cells.
    pub const EMPTY: Self = Self {
        has_walls: false,
        costs: Costs { least: f64::INFINITY, most: f64::NEG_INFINITY, ..Costs::UNIT },
        has_height_gaps: false,
    };

    /// Checks the layers `passable`, `cost` and `height`.
    pub fn new([walls, costs, heights]: [&Option<Layer>; 3], level: Level) -> Result<Self> {
        Ok(Self {
            has_walls: walls.as_ref().map_or(Ok(false), |it| passable(it, level))?,
            costs: costs.as_ref().map_or(Ok(Costs::UNIT), |it| cost(it, level))?,
            has_height_gaps: heights.as_ref().map_or(Ok(false), |it| height(it, level))?,
        })
    }

    /// The survey of these cells and the `other` ones together.
    pub fn with(self, other: Self) -> Self {
        let (a, b) = (self.costs, other.costs);
        Self {
            has_walls: self.has_walls | other.has_walls,
            costs: Costs {
                least: a.least.min(b.least),
                most: a.most.max(b.most),
                whole: a.whole & b.whole,
                has_blocked: a.has_blocked | b.has_blocked,
            },
            has_height_gaps: self.has_height_gaps | other.has_height_gaps,
        }
    }
}

//! Telling a field whose limit leaves it so few cells that a queue beats even one tile.

use super::search::FieldSearch;

/// The most cells in the squares that the limit allows round the seeds. Dijkstra's algorithm takes
/// those that it reaches of so many in about the time of one visit to a tile.
const MOST_CELLS: f64 = 300.0;

impl FieldSearch<'_> {
    /// Whether the limit keeps the search to a few cells, as in a game's move range.
    pub(super) fn is_short_range(&self) -> bool {
        let (graph, most) = (self.graph, MOST_CELLS / self.graph.tuning.budget_scale.max(1.0));
        let origins = (self.seeds.len() + graph.links.all(self.orientation).len()) as f64;
        if self.limit >= f64::MAX || origins > most || graph.properties.any_angle.is_some() {
            return false;
        }
        let least_start = self.seeds.iter().map(|seed| seed.start).fold(f64::INFINITY, f64::min);
        let steps = ((self.limit - least_start) / graph.least_step_cost()).floor();
        let side = 1.0 + 2.0 * graph.steps.reach() as f64 * steps;
        origins * side * side <= most
    }
}

//! What a query says about turns: their cost, and the headings at the two ends.

use super::options::Options;
use crate::base::{Error, Result};
use crate::graph::{Graph, Step, Turns};
use crate::solve::Terminal;

pub(super) struct Turning {
    pub turns: Turns,
    /// The heading before the first step, and the one after the last.
    pub facings: [Option<Step>; 2],
}

impl Turning {
    /// Refuses options that do not suit the grid, or each other.
    pub fn new(graph: &Graph, options: &Options) -> Result<Self> {
        let turns = Turns::new(graph, options.turn_cost.as_deref().copied().unwrap_or_default())?;
        let given = [
            ("turn_cost", options.turn_cost.is_some()),
            ("ties", options.fewest_turns),
            ("facing", options.facing.is_some()),
            ("arrive_facing", options.arrive_facing.is_some()),
        ];
        if let Some((name, _)) =
            given.iter().find(|it| it.1 && graph.properties.any_angle.is_some())
        {
            let problem = "counts the turns between steps, so it does not go with any-angle moves";
            return Err(Error::bad_rule(name, problem));
        }
        if options.closest && turns.range().1.is_infinite() {
            let problem = "does not go with a turn_cost that forbids an angle; give each a cost";
            return Err(Error::bad_rule("closest", problem));
        }
        let heading =
            |option, name: Option<_>| name.map(|it| graph.heading_named(option, it)).transpose();
        let facings =
            [heading("facing", options.facing)?, heading("arrive_facing", options.arrive_facing)?];
        Ok(Self { turns, facings })
    }

    /// Whether any turn costs something, or is forbidden.
    pub fn has_cost(&self) -> bool {
        self.turns.range().1 > 0.0
    }

    /// What a route pays for its turns if it takes one step with this `heading`, or no step.
    pub fn cost_around(&self, heading: Option<Step>) -> f64 {
        let [first, last] = self.facings;
        self.turns.between(first, heading) + self.turns.between(heading.or(first), last)
    }

    /// The terminal that stands for one at a route's `end`, 0 or 1, where turns cost as in `turns`.
    /// One beside a blocked end has a heading already, and pays for turning to that.
    pub fn facing(
        &self,
        turns: &Turns,
        end: usize,
        Terminal { mut seed, heading }: Terminal,
    ) -> Terminal {
        seed.start += turns.between(self.facings[end], heading);
        Terminal { seed, heading: heading.or(self.facings[end]) }
    }
}

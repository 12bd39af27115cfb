//! Canonical orderings (Sturtevant and Rabin, 2016), for 26 moves at one cost.
//!
//! Two steps in a row can be replaced by the longest step in their joint direction, and what is then
//! left. That is never dearer, and if it is as dear, its last step is shorter. So a search leaves out
//! each second step whose replacement is open: of a cell's best predecessors, the one with the
//! shortest step always reaches it. In the open, 1, 3 or 7 of the 26 steps remain.

use std::sync::OnceLock;

use crate::volume::graph::{Graph, Step, Steps, VolumeMoves};

/// With cells longer than this many widths, rounding could hide that a diagonal is a short cut.
const MOST_ASPECT: f64 = 1000.0;

/// What is kept after one step, by that step's slot.
pub(super) struct Canonical([Kept; 32]);

#[derive(Default)]
struct Kept {
    always: u32,
    /// For each of the 9 rows around a cell, by its blocked cells: the steps whose replacements need
    /// one of those.
    by_walls: [[u32; 8]; 9],
}

impl Canonical {
    /// The table for a graph, if its steps allow one.
    pub fn of(graph: &Graph) -> Option<&'static Self> {
        static TABLES: [OnceLock<Canonical>; 2] = [const { OnceLock::new() }; 2];
        let (rules, avoids_corners) = (&graph.rules, graph.avoids_corners);
        let applies = graph.is_uniform()
            && graph.costs[0].is_normal()
            && rules.moves == VolumeMoves::TwentySix
            && rules.diagonal.is_none()
            && rules.spacing.iter().all(|a| rules.spacing.iter().all(|b| a / b <= MOST_ASPECT));
        let new = || {
            Self(std::array::from_fn(|code| Kept::after(Step(code.min(26) as u8), avoids_corners)))
        };
        applies.then(|| TABLES[usize::from(avoids_corners)].get_or_init(new))
    }

    /// The steps to try from a cell that was `entered` by a step, and has no wall around it.
    #[inline(always)]
    pub fn steps_in_the_open(&self, entered: Step) -> Steps {
        Steps(self.0[entered.slot()].always)
    }

    /// The steps to try from a cell that was `entered` by a step, and has these `open` cells around it.
    #[inline(always)]
    pub fn steps(&self, entered: Step, open: Steps) -> Steps {
        let Kept { always, by_walls } = &self.0[entered.slot()];
        Steps(
            (0..9).fold(*always, |kept, row| {
                kept | by_walls[row][(!open.0 >> (3 * row)) as usize % 8]
            }),
        )
    }
}

impl Kept {
    fn after(first: Step, avoids_corners: bool) -> Self {
        let (mut kept, start) = (Self::default(), first.reversed().offsets());
        for second in Steps::ALL.filter(|&step| step != Step::STAY) {
            let end = second.offsets();
            let middle = [0, 1, 2].map(|axis| start[axis] + (end[axis] - start[axis]).signum());
            if first == Step::STAY || middle == [0; 3] {
                kept.always |= 1 << second.0;
                continue;
            }
            let is_in_box = |cell: [isize; 3], other: [isize; 3]| {
                (0..3).all(|axis| cell[axis] == middle[axis] || cell[axis] == other[axis])
            };
            let needed = Steps::matching(|cell| match cell.offsets() {
                cell if avoids_corners => is_in_box(cell, start) || is_in_box(cell, end),
                cell => cell == middle,
            });
            for (row, by_walls) in kept.by_walls.iter_mut().enumerate() {
                for (walls, steps) in (0..).zip(by_walls) {
                    *steps |= u32::from(needed.0 >> (3 * row) & walls != 0) << second.0;
                }
            }
        }
        kept
    }
}

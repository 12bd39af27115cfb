//! Routes that count their turns, by Dijkstra's algorithm over cells and headings.

use std::collections::{BinaryHeap, HashSet};

use wayfield::{Cell, Route};

use super::{Nearest, Oracle, Way};

impl Oracle<'_> {
    /// The least cost from `start` to `goal` by way of `via`, if each turn adds `turn_cost`.
    pub fn cost_with_turns(&self, start: Cell, via: &[Cell], goal: Cell, turn_cost: f64) -> f64 {
        self.search_with_turns(start, via, goal, turn_cost, |_, _, cost| cost)
    }

    /// The fewest turns of a cheapest route, or infinity.
    pub fn fewest_turns(&self, start: Cell, goal: Cell) -> f64 {
        let left = self.field(&[(goal, 0.0)], Way::To, f64::INFINITY);
        let slack = 1e-13 * left[self.world.shape.index(start)];
        let is_tight = |from: usize, to: usize, cost| left[to] + cost <= left[from] + slack;
        let weight = |from, to, cost| if is_tight(from, to, cost) { 0.0 } else { f64::INFINITY };
        self.search_with_turns(start, &[], goal, 1.0, weight)
    }

    /// What `route` costs if each turn adds `turn_cost`. It panics at a step that is not allowed.
    pub fn price_with_turns(&self, route: &Route, turn_cost: f64) -> f64 {
        let (mut total, mut heading) = (0.0, None);
        for (at, pair) in route.cells().windows(2).enumerate() {
            let is_link = route.jumps().any(|jump| jump == at);
            let steps = self.movement.steps(pair[0]);
            let steps = steps.filter(|it| it.to == pair[1] && (it.code >= 16) == is_link);
            let step = steps.min_by(|a, b| a.cost.total_cmp(&b.cost)).expect("a step is allowed");
            let next = self.movement.heading(pair[0], step.code);
            (total, heading) = (total + step.cost + turn(heading, next) * turn_cost, next);
        }
        total
    }

    fn search_with_turns(
        &self,
        start: Cell,
        via: &[Cell],
        goal: Cell,
        turn_cost: f64,
        weight: impl Fn(usize, usize, f64) -> f64,
    ) -> f64 {
        let (shape, mut done) = (self.world.shape, HashSet::new());
        // A state is how many places were passed, a cell's index, and a heading.
        let mut states = vec![(0, shape.index(start), None)];
        let mut heap = BinaryHeap::from([Nearest(0.0, 0)]);
        while let Some(Nearest(cost, number)) = heap.pop() {
            let (mut passed, at, heading) = states[number];
            passed += via[passed..].iter().take_while(|&&it| it == shape.cell(at)).count();
            if cost == f64::INFINITY || (passed == via.len() && shape.cell(at) == goal) {
                return cost;
            }
            if !done.insert((passed, at, heading)) {
                continue;
            }
            for edge in &self.outgoing()[at] {
                let next = self.movement.heading(shape.cell(at), edge.code);
                let more = weight(at, edge.other, edge.cost) + turn(heading, next) * turn_cost;
                heap.push(Nearest(cost + more, states.len()));
                states.push((passed, edge.other, next));
            }
        }
        f64::INFINITY
    }
}

/// 1 if two headings make a turn, or else 0.
fn turn(before: Option<u8>, after: Option<u8>) -> f64 {
    before.zip(after).is_some_and(|(before, after)| before != after).into()
}

//! Routes that count their turns, by Dijkstra's algorithm over cells and headings.

use std::collections::{BinaryHeap, HashSet};

use wayfield::{Cell, Compass, Hex, Moves, Route, TurnCost};

use super::{Nearest, Oracle, Way};
use crate::{Rng, World, pick};

/// What a query says about turns.
#[derive(Clone, Debug, Default)]
pub struct Turning {
    /// The cost of every turn, unless there are costs `by_angle`.
    pub each: f64,
    /// Angles in degrees, with their costs. The others are forbidden.
    pub by_angle: Option<Vec<(u16, f64)>>,
    /// The heading before the first step.
    pub facing: Option<Compass>,
    /// The heading after the last step.
    pub arrive_facing: Option<Compass>,
}

impl World {
    /// The names of the headings that steps can have, clockwise unless there are 16.
    pub fn headings(&self) -> Vec<Compass> {
        let count = if self.rules.moves == Moves::Sixteen { 16 } else { 8 };
        let is_used = |name: &Compass| match self.rules.hex {
            Some(Hex::OddQ | Hex::EvenQ) => ![Compass::E, Compass::W].contains(name),
            Some(_) => ![Compass::N, Compass::S].contains(name),
            None => self.rules.moves != Moves::Four || name.name().len() == 1,
        };
        Compass::ALL[..count].iter().copied().filter(is_used).collect()
    }
}

impl Turning {
    /// Random costs and headings that suit `world`. A sharper turn may be the cheaper.
    pub fn random(world: &World, rng: &mut Rng) -> Self {
        let angles = match world.rules.hex {
            Some(_) => &[60, 120, 180][..],
            None => &[45, 90, 135, 180],
        };
        let costs = [0.0, 0.3, 1.0, 1.0, 5.0, 1000.0, f64::INFINITY, f64::INFINITY];
        let table = angles.iter().map(|&angle| (angle, pick(rng, &costs)));
        let table = Some(table.filter(|it| it.1.is_finite()).collect());
        let by_angle = table.filter(|_| world.rules.moves != Moves::Sixteen && rng.u8(..4) > 0);
        let [facing, arrive_facing] =
            [(); 2].map(|()| Some(pick(rng, &world.headings())).filter(|_| rng.bool()));
        Self { each: pick(rng, &costs[..6]), by_angle, facing, arrive_facing }
    }

    /// The cost as the engine takes it.
    pub fn turn_cost(&self) -> TurnCost {
        self.by_angle.clone().map_or(self.each.into(), |costs| TurnCost::by_angle(costs).unwrap())
    }
}

impl From<f64> for Turning {
    fn from(each: f64) -> Self {
        Self { each, ..Self::default() }
    }
}

impl Oracle<'_> {
    /// The least cost from `start` to `goal` by way of `via`, with what the turns add.
    pub fn cost_with_turns(
        &self,
        start: Cell,
        via: &[Cell],
        goal: Cell,
        turning: impl Into<Turning>,
    ) -> f64 {
        self.search_with_turns(start, via, goal, &turning.into(), |_, _, cost| cost)
    }

    /// The fewest turns of a cheapest route, or infinity.
    pub fn fewest_turns(&self, start: Cell, goal: Cell) -> f64 {
        let left = self.field(&[(goal, 0.0)], Way::To, f64::INFINITY);
        let slack = 1e-13 * left[self.world.shape.index(start)];
        let is_tight = |from: usize, to: usize, cost| left[to] + cost <= left[from] + slack;
        let weight = |from, to, cost| if is_tight(from, to, cost) { 0.0 } else { f64::INFINITY };
        self.search_with_turns(start, &[], goal, &1.0.into(), weight)
    }

    /// What `route` costs with its turns. It panics at a step that is not allowed.
    pub fn price_with_turns(&self, route: &Route, turning: impl Into<Turning>) -> f64 {
        let turning = &turning.into();
        let (mut total, mut heading) = (0.0, turning.facing);
        for (next, cost) in self.headings_and_costs(route) {
            (total, heading) = (total + cost + self.turn(turning, heading, next), next);
        }
        total + self.turn(turning, heading, turning.arrive_facing)
    }

    /// The heading that `route` ends with.
    pub fn last_facing(&self, route: &Route, turning: &Turning) -> Option<Compass> {
        let last = self.headings_and_costs(route).last().map_or(turning.facing, |step| step.0);
        turning.arrive_facing.or(last)
    }

    fn headings_and_costs(&self, route: &Route) -> impl Iterator<Item = (Option<Compass>, f64)> {
        route.cells().windows(2).enumerate().map(|(at, pair)| {
            let is_link = route.jumps().any(|jump| jump == at);
            let steps = self.movement.steps(pair[0]);
            let steps = steps.filter(|it| it.to == pair[1] && (it.code >= 16) == is_link);
            let step = steps.min_by(|a, b| a.cost.total_cmp(&b.cost)).expect("a step is allowed");
            (self.heading(pair[0], step.code), step.cost)
        })
    }

    fn heading(&self, from: Cell, code: u8) -> Option<Compass> {
        self.movement.heading(from, code).map(|name| Compass::ALL[usize::from(name)])
    }

    /// The cost of going from one heading to another.
    fn turn(&self, turning: &Turning, before: Option<Compass>, after: Option<Compass>) -> f64 {
        let Some((before, after)) = before.zip(after).filter(|it| it.0 != it.1) else { return 0.0 };
        let Some(costs) = &turning.by_angle else { return turning.each };
        // The headings are evenly spread, and listed clockwise.
        let all = self.world.headings();
        let bearing = |name| all.iter().position(|&it| it == name).unwrap() * 360 / all.len();
        let clockwise = bearing(before).abs_diff(bearing(after));
        let angle = clockwise.min(360 - clockwise);
        costs.iter().find(|it| usize::from(it.0) == angle).map_or(f64::INFINITY, |it| it.1)
    }

    fn search_with_turns(
        &self,
        start: Cell,
        via: &[Cell],
        goal: Cell,
        turning: &Turning,
        weight: impl Fn(usize, usize, f64) -> f64,
    ) -> f64 {
        let (shape, mut done) = (self.world.shape, HashSet::new());
        // A state is how many places were passed, a cell's index, and a heading.
        let mut states = vec![(0, shape.index(start), turning.facing)];
        let mut heap = BinaryHeap::from([Nearest(0.0, 0)]);
        let mut least = f64::INFINITY;
        while let Some(Nearest(cost, number)) = heap.pop().filter(|next| next.0 < least) {
            let (mut passed, at, heading) = states[number];
            passed += via[passed..].iter().take_while(|&&it| it == shape.cell(at)).count();
            if passed == via.len() && shape.cell(at) == goal {
                least = least.min(cost + self.turn(turning, heading, turning.arrive_facing));
            }
            if !done.insert((passed, at, heading)) {
                continue;
            }
            for edge in &self.outgoing()[at] {
                let next = self.heading(shape.cell(at), edge.code);
                let more = weight(at, edge.other, edge.cost) + self.turn(turning, heading, next);
                heap.push(Nearest(cost + more, states.len()));
                states.push((passed, edge.other, next));
            }
        }
        least
    }
}

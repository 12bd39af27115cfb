//! An any-angle field, by updating one cell at a time until none changes.

use std::collections::{BTreeSet, HashMap, HashSet};

use wayfield::{Cell, Corners, Point, Walk};

use super::lines::Lines;
use crate::{Oracle, Way, World};

type Offset = (isize, isize);

/// The eight neighbours, each beside the next.
const AROUND: [Offset; 8] = [(0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)];

/// The distance of every cell of an any-angle `world` from or to `sources`.
pub fn any_angle_field(world: &World, sources: &[(Cell, f64)], way: Way) -> Vec<f64> {
    let steps = world.with_any_angle_steps();
    let mut solver = Solver { world, way, lines: Lines::new(world), step_costs: Vec::new() };
    let oracle = Oracle::new(&steps);
    // Where corners are to be avoided, a step touches one only if two straight steps lead round it.
    let out_of = |cell: Cell, code: usize| {
        let cost = |cell, code: usize| oracle.step_cost(cell, code as u8 % 8);
        let side = |code: usize| solver.moved(cell, AROUND[code % 8]);
        let is_open =
            |code| side(code).is_some_and(|it| solver.lines.cost_at(it.into()).is_finite());
        let leads_round = |first, second| {
            side(first).is_some_and(|it| (cost(cell, first) + cost(it, second)).is_finite())
        };
        let (one, other) = (code + 1, code + 7);
        let is_allowed = code.is_multiple_of(2)
            || world.rules.corners != Corners::Avoid
            || (is_open(one) && is_open(other))
            || leads_round(one, other)
            || leads_round(other, one);
        if is_allowed { cost(cell, code) } else { f64::INFINITY }
    };
    let step_cost = |cell: Cell, code: usize| match (way, solver.moved(cell, AROUND[code])) {
        (Way::From, Some(other)) => out_of(other, (code + 4) % 8),
        _ => out_of(cell, code),
    };
    solver.step_costs =
        world.cells().map(|cell| std::array::from_fn(|code| step_cost(cell, code))).collect();

    let mut field = vec![f64::INFINITY; world.shape.cells()];
    for (cell, distance) in
        sources.iter().flat_map(|&source| solver.straight_lines(source, sources))
    {
        field[world.shape.index(cell)] = field[world.shape.index(cell)].min(distance);
    }
    // Any order ends at the same field. Taking the nearest first is only faster.
    let start = field.iter().copied().fold(f64::INFINITY, f64::min);
    let entry = |field: &[f64], at: usize| ((field[at] - start).to_bits(), at);
    let reached = (0..field.len()).filter(|&at| field[at].is_finite());
    let mut changed: BTreeSet<_> = reached.map(|at| entry(&field, at)).collect();
    while let Some((_, from)) = changed.pop_first() {
        for cell in AROUND.into_iter().filter_map(|it| solver.moved(world.shape.cell(from), it)) {
            let (at, best) = (world.shape.index(cell), solver.update(cell, &field));
            if best + 1e-14 * best.abs() < field[at] {
                changed.remove(&entry(&field, at));
                field[at] = best;
                changed.insert(entry(&field, at));
            }
        }
    }
    field
}

struct Solver<'w> {
    world: &'w World,
    way: Way,
    lines: Lines<'w>,
    /// For each cell, what the step between it and each neighbour adds to its distance.
    step_costs: Vec<[f64; 8]>,
}

impl Solver<'_> {
    fn moved(&self, cell: Cell, (rows, cols): Offset) -> Option<Cell> {
        self.lines.cell(cell.row as f64 + rows as f64, cell.col as f64 + cols as f64)
    }

    /// The source itself, and the cells near it that start at the cost of a straight line.
    fn straight_lines(
        &self,
        (source, start): (Cell, f64),
        all: &[(Cell, f64)],
    ) -> Vec<(Cell, f64)> {
        let ring = |(rows, cols): Offset| rows.abs().max(cols.abs());
        let square = |side: isize| {
            (-side..=side).flat_map(move |row| (-side..=side).map(move |col| (row, col)))
        };
        let others: HashSet<Cell> =
            all.iter().map(|it| it.0).filter(|&cell| cell != source).collect();
        let taken = square(48)
            .filter(|&offset| self.moved(source, offset).is_some_and(|it| others.contains(&it)));
        let radius = taken.map(ring).min().unwrap_or(48) / 2;
        let is_least = all.iter().all(|other| other.0 != source || other.1 >= start);
        let mut offsets: Vec<Offset> =
            square(radius).filter(|it| it.0 * it.0 + it.1 * it.1 <= radius * radius).collect();
        offsets.retain(|&offset| radius >= 2 && is_least && offset != (0, 0));
        offsets.sort_by_key(|&offset| ring(offset));

        let mut found = HashMap::from([((0, 0), start)]);
        for offset in offsets {
            let Some(cell) = self.moved(source, offset) else { continue };
            let (centre, end) = (
                Point::from(source),
                Point::from(source) + Point::new(offset.0 as f64, offset.1 as f64),
            );
            let distance = start
                + if self.way == Way::From {
                    self.lines.price(centre, end).0
                } else {
                    self.lines.price(end, centre).0
                };
            let costs = self.step_costs[self.world.shape.index(cell)];
            let leads_down = AROUND.iter().zip(costs).any(|(step, cost)| {
                let next = (offset.0 + step.0, offset.1 + step.1);
                cost.is_finite()
                    && ring(next) < ring(offset)
                    && found.get(&next).is_some_and(|&it| it < distance)
            });
            if leads_down
                && self.lines.keeps_clearance(centre, end)
                && costs.iter().all(|cost| distance + cost > distance)
            {
                found.insert(offset, distance);
            }
        }
        found
            .into_iter()
            .map(|(offset, distance)| (self.moved(source, offset).unwrap(), distance))
            .collect()
    }

    /// The least distance that its neighbours give `cell`.
    fn update(&self, cell: Cell, field: &[f64]) -> f64 {
        let costs = self.step_costs[self.world.shape.index(cell)];
        let distances = AROUND.map(|it| {
            self.moved(cell, it).map_or(f64::INFINITY, |it| field[self.world.shape.index(it)])
        });
        let mut best =
            (0..8).map(|code| distances[code] + costs[code]).fold(f64::INFINITY, f64::min);
        for (a, b) in [0, 2, 4, 6].into_iter().flat_map(|a| [(a, a + 1), (a, (a + 7) % 8)]) {
            let (ends, costs) = ([distances[a], distances[b]], [costs[a], costs[b]]);
            if (ends[0] + ends[1] + costs[0] + costs[1]).is_finite() && ends[0].min(ends[1]) < best
            {
                let (y, x) = self.world.rules.spacing.at(cell.row);
                let sides = if AROUND[a].1 == 0 { (y, x) } else { (x, y) };
                best =
                    best.min(match self.world.height.is_some() || self.world.current.is_some() {
                        false => isotropic(sides, ends, costs),
                        true => self.sampled(cell, [AROUND[a], AROUND[b]], sides, ends, costs),
                    });
            }
        }
        best
    }

    /// The best of the lines that are tried where the cost depends on the direction.
    fn sampled(
        &self,
        cell: Cell,
        steps: [Offset; 2],
        (ahead, aside): (f64, f64),
        ends: [f64; 2],
        [straight, diagonal]: [f64; 2],
    ) -> f64 {
        let centre = Point::from(cell);
        let [a, b] = steps.map(|it| centre + Point::new(it.0 as f64, it.1 as f64));
        let sign = if self.way == Way::From { 1.0 } else { -1.0 };
        let rises = [a, b].map(|it| sign * (self.lines.height(centre) - self.lines.height(it)));
        let (length, keep) = (
            |t: f64| ahead.hypot(t * aside),
            |t: f64| if t > 1.0 / 64.0 { t.min(63.0 / 64.0) } else { 1.0 / 64.0 },
        );
        let bisect =
            |p: f64, q: f64| keep((p * length(q) + q * length(p)) / (length(p) + length(q)));
        let newton = |slope: f64, t: f64| {
            let derivative = rises[1] - rises[0] - slope * t * aside * aside / length(t);
            keep(t - (mix(rises, t) - slope * length(t)) / derivative)
        };
        let rules = &self.world.rules;
        let slopes = match (rules.walk, &rules.walk_table) {
            (Some(Walk::Langmuir), _) => vec![0.0, -0.2115],
            (_, Some(table)) => vec![table.rows().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap().0],
            _ if rules.walk.is_some() || self.world.has_modes() => vec![-0.05],
            _ => vec![],
        };
        let middle = bisect(0.0, 1.0);
        let even = [bisect(0.0, middle), middle, bisect(middle, 1.0)];
        let line = |t: f64| {
            let point = a + (b - a) * t;
            let shares = [(centre, 0.5), (a, 0.5 * (1.0 - t)), (b, 0.5 * t)];
            let piece = if self.way == Way::From { [point, centre] } else { [centre, point] };
            let (offset, size) = (piece[1] - piece[0], rules.spacing.at(cell.row));
            let cost = self.lines.piece_cost(
                piece,
                Point::new(offset.row * size.0, offset.col * size.1),
                &shares,
            );
            if straight.max(diagonal) <= 64.0 * cost { mix(ends, t) + cost } else { f64::INFINITY }
        };
        let all = even
            .into_iter()
            .chain(slopes.into_iter().map(|slope| newton(slope, newton(slope, 0.5))));
        let (least, unit) =
            (all.map(line).fold(f64::INFINITY, f64::min), straight.min(diagonal) / 2048.0);
        if unit > 0.0 {
            ((least / unit).round() * unit).max(ends[0].min(ends[1]))
        } else {
            f64::INFINITY
        }
    }
}

fn mix([a, b]: [f64; 2], t: f64) -> f64 {
    (1.0 - t) * a + t * b
}

/// The best line through a wedge with these sides, by bisecting on its cost's derivative.
fn isotropic((ahead, aside): (f64, f64), ends: [f64; 2], costs: [f64; 2]) -> f64 {
    let length = |t: f64| (ahead * ahead + t * aside * t * aside).sqrt();
    let (totals, lengths) = ([ends[0] + costs[0], ends[1] + costs[1]], [ahead, length(1.0)]);
    let rate = (costs[0] / lengths[0]).min(costs[1] / lengths[1]);
    let rises = |t: f64| {
        totals[1] - totals[0] > rate * (lengths[1] - lengths[0] - t * aside * aside / length(t))
    };
    if ahead * aside == 0.0 || rises(0.0) || !rises(1.0) {
        return f64::INFINITY;
    }
    let t = (2..32)
        .fold(0.5, |t, power| t + if rises(t) { -1.0 } else { 1.0 } / f64::from(1_u32 << power));
    mix(totals, t) - rate * (mix(lengths, t) - length(t))
}

//! Any-angle routes and waypoints on the scenarios, beside A* on a visibility graph.

use std::cell::{OnceCell, RefCell};
use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use wayfield::{Cell, Corners, Grid, Moves, Point, Route};
use wayfield_benches::timing::{best_of, heading};

use crate::Options;
use crate::contest::{by_wayfield, check, time};
use crate::scenario::Scenario;
use crate::tables::each_scenario;

pub fn any_angle(options: &Options) {
    let columns = [
        "map",
        "any-angle route",
        "visibility graph",
        "lead",
        "8-move route",
        "its waypoints",
        "8 moves are longer by",
        "waypoints by",
        "a field's route by",
        "the field by",
    ];
    heading("Any-angle routes, one thread", &columns);
    // Among the corners of large random maps, the visibility graph would take too long to find.
    for scenario in each_scenario(options).filter(|it| !it.name.starts_with("random512")) {
        let (eight, pairs) = (scenario.grid(Corners::Avoid), &scenario.pairs);
        let any = Grid::builder().passable(eight.passable().unwrap().clone());
        let any = any.rules(eight.rules().clone().moves(Moves::Any)).build().unwrap();
        let (ours, graph) = (by_wayfield(&any, pairs, 2), VisibilityGraph::new(&scenario, &any));
        // The first run finds the edges, so the best run has them for free.
        let theirs = time(pairs, 2, |start, goal| graph.shortest(start, goal));
        check(&ours.answers, &theirs.answers);

        let routes =
            time(pairs, 3, |start, goal| eight.route(start, goal).threads(1).find().unwrap());
        let waypoints = |route: &Route| route.waypoints(&eight).unwrap();
        let seconds = best_of(3, || {
            routes.answers.iter().for_each(|it| drop(std::hint::black_box(waypoints(it))))
        });
        let by_field = pairs.iter().map(|&(start, goal)| {
            let field = any.field_from([start]).solve().unwrap();
            (field.route(goal).unwrap().unwrap().cost(), field.distance(goal).unwrap())
        });
        let (field_routes, fields) = by_field.unzip();
        let excess = |lengths: Vec<f64>| {
            let ratios = lengths
                .iter()
                .zip(&theirs.answers)
                .map(|(found, least)| if *least > 0.0 { found / least } else { 1.0 });
            format!("{:.2}%", 100.0 * (ratios.sum::<f64>() / lengths.len() as f64 - 1.0))
        };
        let length = |route| waypoints(route).windows(2).map(|leg| gap(leg[0], leg[1])).sum();
        let lengths = [
            routes.answers.iter().map(Route::cost).collect(),
            routes.answers.iter().map(length).collect(),
            field_routes,
            fields,
        ];
        println!(
            "| {} | {:.1} | {:.1} | {:.2}× | {:.1} | {:.1} | {} |",
            scenario.name,
            ours.micros,
            theirs.micros,
            theirs.micros / ours.micros,
            routes.micros,
            seconds * 1e6 / pairs.len() as f64,
            lengths.map(excess).join(" | "),
        );
    }
}

fn gap(a: Point, b: Point) -> f64 {
    ((a.row - b.row).powi(2) + (a.col - b.col).powi(2)).sqrt()
}

/// The corners of the walls, joined where a line between two is free and touches both walls.
struct VisibilityGraph<'g> {
    grid: &'g Grid<'g>,
    /// Each corner, and the product of the signs of the way from it into its wall.
    corners: Vec<(Point, f64)>,
    edges: Vec<OnceCell<Vec<usize>>>,
    /// What each start and goal sees.
    ends: RefCell<HashMap<Cell, Vec<usize>>>,
}

impl<'g> VisibilityGraph<'g> {
    fn new(scenario: &Scenario, grid: &'g Grid<'g>) -> Self {
        let cells = (0..scenario.shape.cells()).map(|at| scenario.shape.cell(at));
        let corner = |Cell { row, col }| {
            let around = [(0, 0, 1.0), (0, 1, -1.0), (1, 0, -1.0), (1, 1, 1.0)].into_iter();
            let mut walls = around.filter(|it| !grid.is_open((row + it.0, col + it.1)));
            let wall = walls.next().filter(|_| walls.next().is_none())?;
            Some((Point::new(row as f64 + 0.5, col as f64 + 0.5), wall.2))
        };
        let corners: Vec<_> = cells.filter_map(corner).collect();
        Self {
            grid,
            edges: vec![OnceCell::new(); corners.len()],
            corners,
            ends: Default::default(),
        }
    }

    fn seen_from(&self, (from, wall): (Point, f64)) -> Vec<usize> {
        let is_seen = |&at: &usize| {
            let (to, other_wall) = self.corners[at];
            let slant = (to.row - from.row) * (to.col - from.col);
            to != from
                && slant * wall <= 0.0
                && slant * other_wall <= 0.0
                && self.grid.line_of_sight(from, to).unwrap()
        };
        (0..self.corners.len()).filter(is_seen).collect()
    }

    fn shortest(&self, start: Cell, goal: Cell) -> f64 {
        let (from, to) = (Point::from(start), Point::from(goal));
        if self.grid.line_of_sight(from, to).unwrap() {
            return gap(from, to);
        }
        let mut ends = self.ends.borrow_mut();
        for end in [start, goal] {
            ends.entry(end).or_insert_with(|| self.seen_from((end.into(), 0.0)));
        }
        let (mut costs, mut queue) = (vec![f64::INFINITY; self.corners.len()], BinaryHeap::new());
        let (mut point, mut cost, mut next) = (from, 0.0, &ends[&start]);
        loop {
            for &at in next {
                let new = cost + gap(point, self.corners[at].0);
                if new < costs[at] {
                    costs[at] = new;
                    queue.push((
                        Reverse((new + gap(self.corners[at].0, to)).to_bits()),
                        at,
                        new.to_bits(),
                    ));
                }
            }
            let mut entries = std::iter::from_fn(|| queue.pop());
            let Some((Reverse(total), at, _)) = entries.find(|it| it.2 == costs[it.1].to_bits())
            else {
                return f64::INFINITY;
            };
            if ends[&goal].binary_search(&at).is_ok() {
                return f64::from_bits(total);
            }
            (point, cost) = (self.corners[at].0, costs[at]);
            next = self.edges[at].get_or_init(|| self.seen_from(self.corners[at]));
        }
    }
}

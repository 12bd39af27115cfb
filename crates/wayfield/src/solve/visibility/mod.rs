//! Exactly shortest lines among walls: A* over the corners of the walls, which it finds in [`cones`].

mod cones;
mod half_cells;

use cones::{Parent, Search};
use half_cells::{Circle, centre, corner, on_grid};

use super::router::{LegEnds, Router};
use super::scratch::{Scratch, StepRun};
use crate::base::{Point, Result, Shape, collect, push, report};
use crate::graph::{Corners, Graph, Seed, seed_at};
use crate::index::BitGrid;

/// Replaces the line in the router's scratch space, which joins `ends`, by the best between any of
/// `starts` and any of `goals`. Both are sorted.
pub(crate) fn shorten(
    router: &mut Router,
    bits: &BitGrid,
    [starts, goals]: [&[Seed]; 2],
    ends: LegEnds,
) -> Result<LegEnds> {
    let (stepper, graph) = (router.stepper, router.stepper.graph);
    let Scratch { nodes, queue, runs, .. } = &mut *router.scratch;
    let Some(half_cell) =
        graph.properties.uniform_costs.map(|it| it[0] / 2.0).filter(|&it| it > 0.0)
    else {
        return Ok(ends);
    };
    let length: f64 = runs[0].points.windows(2).map(|leg| 2.0 * (leg[1] - leg[0]).norm()).sum();
    let bound = (length + (ends.start.start + ends.goal.start) / half_cell) * (1.0 - 1e-12);
    let (starts, goals) = (
        &useful(graph, starts, goals, (bound, half_cell))?,
        &useful(graph, goals, starts, (bound, half_cell))?,
    );
    // Each origin takes a sweep of its own, so the search runs from the side with fewer cells.
    let is_reversed = starts.len() > goals.len();
    let (origins, targets) = if is_reversed { (goals, starts) } else { (starts, goals) };
    let Some(circle) = Circle::around(targets.iter()) else { return Ok(ends) };

    let corners = Shape::new(graph.shape.rows + 1, graph.shape.cols + 1);
    nodes.reset(corners)?;
    queue.clear_for_floats();
    let dead_ends = router.indexes.dead_ends(bits, graph.tuning.budget_scale, router.monitor)?;
    let position = |seed: &Seed| bits.position(seed.cell);
    let passage = dead_ends
        .filter(|_| origins.len() == 1)
        .and_then(|it| it.passage(targets.iter().map(position), position(&origins[0])));
    let mut search = Search {
        stepper,
        bits,
        squeezes: graph.properties.corners == Some(Corners::Squeeze),
        passage,
        nodes,
        queue,
        targets,
        circle,
        half_cell,
        bound,
        best: None,
        cones: Vec::new(),
        origin: (0, 0),
        parent: Parent::Origin(0),
        cost: 0.0,
    };
    for (index, origin) in origins.iter().enumerate() {
        (search.origin, search.parent) = (centre(origin.cell), Parent::Origin(index));
        search.cost = origin.start / half_cell;
        for down in [-1, 1] {
            if search.cost + circle.gap_to(search.origin) < search.bound {
                search.sweep_cone(down, [f64::NEG_INFINITY, f64::INFINITY])?;
            }
        }
        if index % 8 == 7 {
            report(router.monitor, 0.0)?;
        }
    }
    let position_of = |parent| match parent {
        Parent::Origin(index) => centre(origins[index].cell),
        Parent::Corner(index) => corner(corners.cell(index)),
    };
    for expanded in 1_usize.. {
        let Some(cell) = search.queue.pop()? else { break };
        let node = search.nodes.at(cell)?;
        (search.cost, search.origin) = (f64::from_bits(node.cost), corner(cell));
        let (parent, was_closed) = (Parent::of(node), std::mem::replace(&mut node.is_closed, true));
        if !was_closed && search.cost + circle.gap_to(search.origin) < search.bound {
            search.parent = Parent::Corner(corners.index(cell));
            search.expand(position_of(parent))?;
        }
        if expanded.is_multiple_of(256) {
            router.indexes.count_jump_points(2 * 256);
            report(router.monitor, 0.0)?;
        }
    }

    let Some((target, mut parent)) = search.best else { return Ok(ends) };
    let mut points = vec![Point::from(target.cell)];
    let origin = loop {
        push(&mut points, on_grid(position_of(parent)))?;
        match parent {
            Parent::Origin(index) => break origins[index],
            Parent::Corner(index) => parent = Parent::of(search.nodes.at(corners.cell(index))?),
        }
    };
    points.dedup();
    if !is_reversed {
        points.reverse();
    }
    runs[0] = StepRun::along(graph, points);
    let (start, goal) = if is_reversed { (target, origin) } else { (origin, target) };
    Ok(LegEnds { start, goal })
}

/// Those of `seeds` that may end a line to or from one of `others` that is shorter than `bound`. In
/// the inside of an area, the line from some neighbour is always shorter.
fn useful(
    graph: &Graph,
    seeds: &[Seed],
    others: &[Seed],
    (bound, half_cell): (f64, f64),
) -> Result<Vec<Seed>> {
    let Some(circle) = Circle::around(others.iter()) else { return Ok(Vec::new()) };
    let is_near = |it: &&Seed| circle.gap_to(centre(it.cell)) + it.start / half_cell < bound;
    let is_inside = |it: &Seed| {
        let is_as_good = |cell| seed_at(seeds, cell).is_some_and(|other| other.start <= it.start);
        graph.square_around(it.cell).all(is_as_good) && seed_at(others, it.cell).is_none()
    };
    collect(seeds.iter().filter(is_near).filter(|it| !is_inside(it)).copied())
}

//! No road opens a barrier that it does not cross, and rounding decides no cell.

use fastrand::Rng;
use wayfield::Shape;
use wayfield_gis::{Barriers, Point, Roads, Work, fill_polygon, line_cells};

use crate::seeds;

const SIDE: usize = 8;
const SHAPE: Shape = Shape::new(SIDE, SIDE);

/// A position that is mostly on the edge or the centre of a cell.
fn position(rng: &mut Rng, margin: i32) -> f64 {
    let parts = [1, 2, 2, 8][rng.usize(..4)];
    f64::from(rng.i32(-margin * parts..=(SIDE as i32 + margin) * parts)) / f64::from(parts)
}

/// Which side of a line a point is on: -1, 0 or 1.
fn side([from, to]: [Point; 2], (row, col): Point) -> i8 {
    let area = (to.0 - from.0) * (col - from.1) - (to.1 - from.1) * (row - from.0);
    i8::from(area > 0.0) - i8::from(area < 0.0)
}

/// Each cell as `#` for a barrier, `B` for a bridge, `=` for a road, or `.`.
fn burnt(barriers: &Barriers, lines: &[Vec<Point>]) -> Vec<char> {
    let mut roads = Roads::new(barriers, &|_| true).unwrap();
    lines.iter().for_each(|line| assert!(roads.add(line, 0).is_ok()));
    let roads = roads.finish(Work::default()).unwrap();
    let mark = |index| {
        ['.', '=', '#', 'B']
            [2 * usize::from(barriers.blocks(index)) + usize::from(roads.rank(index).is_some())]
    };
    (0..SHAPE.cells()).map(mark).collect()
}

/// The cells that steps lead to from some others, if they may squeeze between corners.
fn flood(cells: &[char], mut stack: Vec<usize>) -> Vec<bool> {
    let mut reached = vec![false; cells.len()];
    while let Some(index) = stack.pop() {
        if cells[index] != '#' && !std::mem::replace(&mut reached[index], true) {
            let near = |at: usize| at.saturating_sub(1)..(at + 2).min(SIDE);
            stack.extend(
                near(index / SIDE)
                    .flat_map(|row| near(index % SIDE).map(move |col| row * SIDE + col)),
            );
        }
    }
    reached
}

#[test]
fn no_road_opens_a_barrier_that_it_does_not_cross() {
    let (mut count, mut checked) = (0, 0);
    for (seed, mut rng) in seeds(1500) {
        let line = |rng: &mut Rng| {
            let ends = [-1.0, SIDE as f64 + 1.0].map(|at| (at, position(rng, 0)));
            if rng.bool() { ends } else { ends.map(|(row, col)| (col, row)) }
        };
        let lines: Vec<[Point; 2]> = (0..rng.usize(2..4)).map(|_| line(&mut rng)).collect();
        // Each road lies beside the first barrier, and may touch it.
        let ([from, to], sign) = (lines[0], if rng.bool() { 1.0 } else { -1.0 });
        let beside = |rng: &mut Rng| {
            let share = f64::from(rng.u8(..=16)) / 16.0;
            let gap = sign * [0.0, 1.0, 2.0, 3.0, 5.0, 8.0, 13.0][rng.usize(..7)] / 8.0;
            let (row, col) = (from.0 + share * (to.0 - from.0), from.1 + share * (to.1 - from.1));
            if from.0 == -1.0 { (row, col + gap) } else { (row + gap, col) }
        };
        let road = |rng: &mut Rng| (0..rng.usize(2..5)).map(|_| beside(rng)).collect::<Vec<_>>();
        let roads: Vec<_> = (0..rng.usize(1..3)).map(|_| road(&mut rng)).collect();
        let mut barriers = Barriers::new(SHAPE).unwrap();
        lines.iter().for_each(|line| assert!(barriers.add_line(line).is_ok()));
        let cells = burnt(&barriers, &roads);
        for &line in &lines {
            let has_road = |sign| roads.iter().flatten().any(|&point| side(line, point) == sign);
            let land = |sign| {
                let centre = |index| ((index / SIDE) as f64 + 0.5, (index % SIDE) as f64 + 0.5);
                let is_land =
                    |&index: &usize| !barriers.blocks(index) && side(line, centre(index)) == sign;
                (0..SHAPE.cells()).filter(is_land).collect::<Vec<_>>()
            };
            if !(has_road(-1) && has_road(1)) && cells.contains(&'B') {
                let reached = flood(&cells, land(-1));
                assert!(land(1).iter().all(|&index| !reached[index]), "seed {seed}");
                checked += 1;
            }
        }
        count += 1;
    }
    assert!(checked > count / 5);
}

#[test]
fn rounding_changes_no_cell() {
    let (mut count, mut bridged) = (0, 0);
    for (seed, mut rng) in seeds(500) {
        let mut shape = || (0..3).map(|_| (position(&mut rng, 1), position(&mut rng, 1))).collect();
        let exact: [Vec<Point>; 3] = [shape(), shape(), shape()];
        // Equal coordinates round alike, and those of edges and centres arrive exact.
        let errors: Vec<f64> = (0..128).map(|_| (rng.f64() - 0.5) * 4e-7).collect();
        let round = |at: f64| {
            if (2.0 * at).fract() == 0.0 { at } else { at + errors[(8.0 * at + 8.0) as usize] }
        };
        let rounded = exact.clone().map(|line| {
            line.iter().map(|&(row, col)| (round(row), round(col))).collect::<Vec<_>>()
        });
        let [exact, rounded] = [exact, rounded].map(|[line, ring, road]| {
            let (mut barriers, mut runs, rings) =
                (Barriers::new(SHAPE).unwrap(), Vec::new(), [ring]);
            barriers.add_line(&line).and_then(|_| barriers.add_polygon(&rings)).unwrap();
            fill_polygon(SHAPE, &rings, |run| runs.push(run)).unwrap();
            let mut along: Vec<_> = line_cells(SHAPE, &line).collect();
            along.dedup();
            (String::from_iter(burnt(&barriers, &[road])), runs, along)
        });
        assert_eq!(exact, rounded, "seed {seed}");
        (count, bridged) = (count + 1, bridged + usize::from(exact.0.contains('B')));
    }
    assert!(bridged > count / 5);
}

use fastrand::Rng;
use wayfield::{Cell, Corners, Grid, Layer, Moves, Rules, Shape};
use wayfield_gis::{Barriers, BurntRoads, Point, Roads, Work};

use crate::seeds;

const SIDE: usize = 32;
const SHAPE: Shape = Shape::new(SIDE, SIDE);
const END: f64 = SIDE as f64;

fn every_rule() -> impl Iterator<Item = Rules> {
    let corners = [Corners::Avoid, Corners::Cut, Corners::Squeeze];
    let diagonal = [Moves::Eight, Moves::Sixteen]
        .into_iter()
        .flat_map(move |moves| corners.map(|corners| Rules::new().moves(moves).corners(corners)));
    diagonal.chain([Rules::new()])
}

/// For each rule, whether open cells lead from any of some cells to any of others.
fn connections(is_open: impl Fn(usize) -> bool, from: &[Cell], to: &[Cell]) -> Vec<bool> {
    let open: Vec<bool> = (0..SHAPE.cells()).map(is_open).collect();
    let connects = |rules| {
        let grid =
            Grid::builder().passable(Layer::new(SIDE, SIDE, &open)).rules(rules).build().unwrap();
        let from = from.iter().copied().filter(|&cell| open[SHAPE.index(cell)]);
        let field = grid.field_from(from).solve().unwrap();
        to.iter().any(|&cell| field.distance(cell).is_some())
    };
    every_rule().map(connects).collect()
}

fn column(col: usize) -> Vec<Cell> {
    (0..SIDE).map(|row| Cell::new(row, col)).collect()
}

fn leaks(barriers: &Barriers, roads: &BurntRoads) -> bool {
    let is_open = |index| !barriers.blocks(index) || roads.rank(index).is_some();
    connections(is_open, &column(0), &column(SIDE - 1)).contains(&true)
}

fn is_connected(roads: &BurntRoads, from: &[Cell], to: &[Cell]) -> bool {
    !connections(|index| roads.rank(index).is_some(), from, to).contains(&false)
}

/// A position between two others. Half of them lie on the cells' edges or centres.
fn position(rng: &mut Rng, low: f64, high: f64) -> f64 {
    let at = low + rng.f64() * (high - low);
    if rng.bool() { (2.0 * at).round() / 2.0 } else { at }
}

/// A line from above the grid to below it, which never turns back or comes near its sides.
fn river(rng: &mut Rng) -> Vec<Point> {
    let mut line = vec![(-1.0, position(rng, 10.0, 22.0))];
    while let Some(&(row, col)) = line.last().filter(|last| last.0 < END) {
        line.push((
            position(rng, row + 3.0, row + 8.0),
            position(rng, col - 5.0, col + 5.0).clamp(6.0, 25.0),
        ));
    }
    line
}

fn scribble(rng: &mut Rng, from: Point, to: Point) -> Vec<Point> {
    let bends: Vec<Point> =
        (0..rng.usize(..6)).map(|_| (position(rng, 1.0, 31.0), position(rng, 3.0, 29.0))).collect();
    [vec![from], bends, vec![to]].concat()
}

fn shifted(line: &[Point], cols: f64) -> Vec<Point> {
    line.iter().map(|&(row, col)| (row, col + cols)).collect()
}

fn of_lines(lines: &[&[Point]]) -> Barriers {
    let mut barriers = Barriers::new(SHAPE).unwrap();
    lines.iter().for_each(|line| assert!(barriers.add_line(line).unwrap()));
    barriers
}

/// The river as a line, or as a polygon that reaches east of that line.
fn line_or_polygon(rng: &mut Rng, river: &[Point]) -> Barriers {
    if rng.bool() {
        return of_lines(&[river]);
    }
    let east = shifted(river, position(rng, 0.3, 3.0) - 0.25);
    let mut barriers = Barriers::new(SHAPE).unwrap();
    barriers.add_polygon(&[river.iter().copied().chain(east.into_iter().rev()).collect()]).unwrap();
    barriers
}

fn burn(barriers: &Barriers, lines: &[&[Point]]) -> BurntRoads {
    let mut roads = Roads::new(barriers, &|_| true).unwrap();
    (0..).zip(lines).for_each(|(rank, line)| assert!(roads.add(line, rank).is_ok()));
    roads.finish(Work::default()).unwrap()
}

/// Burns a road whole, or as many short features in any order.
fn burn_in_pieces(rng: &mut Rng, barriers: &Barriers, road: &[Point]) -> BurntRoads {
    if rng.bool() {
        return burn(barriers, &[road]);
    }
    let at = |ends: &[Point], share: f64| {
        (
            ends[0].0 * (1.0 - share) + ends[1].0 * share,
            ends[0].1 * (1.0 - share) + ends[1].1 * share,
        )
    };
    let pieces = |ends| {
        (0..16).map(move |piece| [piece, piece + 1].map(|end| at(ends, f64::from(end) / 16.0)))
    };
    let mut pieces: Vec<[Point; 2]> = road.windows(2).flat_map(pieces).collect();
    rng.shuffle(&mut pieces);
    burn(barriers, &pieces.iter().map(|piece| &piece[..]).collect::<Vec<_>>())
}

#[test]
fn no_random_barrier_leaks() {
    for (seed, mut rng) in seeds(300) {
        let ends = [-1.0, END + 1.0].map(|row| (row, position(&mut rng, 3.0, 29.0)));
        let (line, river) = (scribble(&mut rng, ends[0], ends[1]), river(&mut rng));
        for barriers in [of_lines(&[&line]), line_or_polygon(&mut rng, &river)] {
            assert!(!leaks(&barriers, &burn(&barriers, &[])), "seed {seed}");
        }
    }
}

#[test]
fn no_random_road_breaks_and_each_bridges_the_river_that_it_crosses() {
    for (seed, mut rng) in seeds(300) {
        let ends = [0.5, END - 0.5].map(|col| (position(&mut rng, 1.0, 31.0), col));
        let (road, river) = (scribble(&mut rng, ends[0], ends[1]), river(&mut rng));
        for barriers in [of_lines(&[]), line_or_polygon(&mut rng, &river)] {
            let roads = burn_in_pieces(&mut rng, &barriers, &road);
            assert!(is_connected(&roads, &column(0), &column(SIDE - 1)), "seed {seed}");
        }
    }
}

#[test]
fn a_random_road_beside_a_river_stays_whole_on_its_own_bank() {
    for (seed, mut rng) in seeds(300) {
        let river = river(&mut rng);
        let barriers = line_or_polygon(&mut rng, &river);
        let road = shifted(&river, -0.001 - rng.f64().powi(2));
        let roads = burn_in_pieces(&mut rng, &barriers, &road);
        assert!(!leaks(&barriers, &roads), "seed {seed}");
        let rows = |rows: [usize; 2]| -> Vec<Cell> {
            rows.iter().flat_map(|&row| (0..SIDE).map(move |col| Cell::new(row, col))).collect()
        };
        assert!(is_connected(&roads, &rows([0, 1]), &rows([SIDE - 2, SIDE - 1])), "seed {seed}");
        // Only the grid's edge can leave the road no room.
        assert!(roads.cuts.iter().all(|cut| cut.row % (SIDE - 1) == 0), "seed {seed}");
        let on_road: Vec<Cell> = (0..SHAPE.cells())
            .filter(|&index| roads.rank(index).is_some())
            .map(|index| SHAPE.cell(index))
            .collect();
        let east = connections(|index| !barriers.blocks(index), &on_road, &column(SIDE - 1));
        assert!(!east.contains(&true), "seed {seed}");
    }
}

const STRAIGHT_RIVER: &[Point] = &[(0.0, 16.5), (END, 16.5)];

fn bridge_rows(barriers: &Barriers, roads: &BurntRoads) -> Vec<usize> {
    let bridges =
        (0..SHAPE.cells()).filter(|&index| barriers.blocks(index) && roads.rank(index).is_some());
    bridges.map(|index| index / SIDE).collect()
}

#[test]
fn a_road_that_follows_a_river_and_then_crosses_opens_only_the_crossing() {
    let barriers = of_lines(&[STRAIGHT_RIVER]);
    let roads = burn(&barriers, &[&[(0.5, 16.2), (20.5, 16.2), (20.5, 31.5)]]);
    assert_eq!(bridge_rows(&barriers, &roads), [20]);
    assert!(is_connected(&roads, &[Cell::new(0, 15)], &[Cell::new(20, 31)]));
}

#[test]
fn a_road_that_ends_on_a_river_or_touches_it_is_no_bridge() {
    let barriers = of_lines(&[STRAIGHT_RIVER]);
    let roads =
        burn(&barriers, &[&[(5.5, 0.5), (5.5, 16.5)], &[(10.0, 10.0), (15.0, 16.5), (20.0, 10.0)]]);
    assert!(!leaks(&barriers, &roads));
    assert_eq!(roads.cuts, []);
}

#[test]
fn two_roads_that_meet_on_a_river_are_a_bridge() {
    let barriers = of_lines(&[STRAIGHT_RIVER]);
    let roads = burn(&barriers, &[&[(5.5, 0.5), (5.5, 16.5)], &[(5.5, 31.5), (5.5, 16.5)]]);
    assert_eq!(bridge_rows(&barriers, &roads), [5]);
}

#[test]
fn a_short_barrier_is_bridged_and_not_walked_round() {
    let barriers = of_lines(&[&[(5.2, 16.5), (5.8, 16.5)]]);
    assert_eq!(bridge_rows(&barriers, &burn(&barriers, &[&[(5.5, 0.5), (5.5, 31.5)]])), [5]);
}

#[test]
fn the_barriers_win_where_a_road_between_them_has_no_room() {
    let barriers = of_lines(&[&shifted(STRAIGHT_RIVER, -0.3), &shifted(STRAIGHT_RIVER, 0.3)]);
    let roads = burn(&barriers, &[&[(0.5, 16.5), (20.5, 16.5), (20.5, 31.5)]]);
    assert!(!leaks(&barriers, &roads));
    assert_eq!(roads.cuts.len(), 1);
}

#[test]
fn the_road_of_higher_rank_wins_a_cell_in_either_order() {
    let barriers = of_lines(&[]);
    for ranks in [[1, 2], [2, 1]] {
        let mut roads = Roads::new(&barriers, &|_| true).unwrap();
        roads.add(&[(0.5, 3.5), (9.5, 3.5)], ranks[0]).unwrap();
        roads.add(&[(3.5, 0.5), (3.5, 9.5)], ranks[1]).unwrap();
        assert_eq!(roads.finish(Work::default()).unwrap().rank(3 * SIDE + 3), Some(2));
    }
}

#[test]
fn a_polygon_along_the_edges_of_cells_blocks_just_its_own() {
    let mut barriers = of_lines(&[]);
    barriers.add_polygon(&[vec![(2.0, 3.0), (2.0, 8.0), (6.0, 8.0), (6.0, 3.0)]]).unwrap();
    assert_eq!((0..SHAPE.cells()).filter(|&index| barriers.blocks(index)).count(), 20);
}

#[test]
fn lines_far_off_the_grid_cost_nothing() {
    let mut barriers = of_lines(&[]);
    assert!(!barriers.add_line(&[(-5.0, -1e300), (-5.0, 1e300), (f64::NAN, 3.0)]).unwrap());
    assert!(barriers.add_line(&[(3.5, -1e12), (3.5, 1e12)]).unwrap());
    assert_eq!((0..SHAPE.cells()).filter(|&index| barriers.blocks(index)).count(), SIDE);
}

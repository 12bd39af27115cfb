//! Fields on small drawn maps, with answers worked out by hand.

use std::f64::consts::SQRT_2;

use wayfield::{
    Cell, Charge, Corners, Error, Grid, Layer, Moves, Rules, STEPS, Source, Spacing, Walk, Wrap,
};
use wayfield_testkit::World;

const INF: f64 = f64::INFINITY;

fn drawn(rows: &[&str], rules: Rules) -> Grid<'static> {
    World::drawn(rows, rules).grid()
}

fn costing(rows: &[&[f64]], rules: Rules) -> Grid<'static> {
    World::costing(rows, rules).grid()
}

fn eight() -> Rules {
    Rules::new().moves(Moves::Eight)
}

fn from(grid: &Grid, source: (usize, usize)) -> Vec<f64> {
    grid.field_from([source]).solve().unwrap().distances().to_vec()
}

#[track_caller]
fn assert_near(found: &[f64], right: &[f64]) {
    let is_near = found.iter().zip(right).all(|(found, right)| (found - right).abs() < 5e-5);
    assert!(is_near && found.len() == right.len(), "{found:?}, not {right:?}");
}

#[test]
fn rows_come_before_columns() {
    let field = drawn(&["....."; 2], Rules::new()).field_from([(0, 0)]).solve().unwrap();
    assert_eq!((field.distance((1, 4)), field.distance((4, 1))), (Some(5.0), None));
    assert!(matches!(field.route((4, 1)), Err(Error::Outside { .. })));
}

#[test]
fn a_cell_behind_a_wall_is_unreached_in_every_result() {
    let field = drawn(&[".#."], Rules::new()).field_from([(0, 0)]).solve().unwrap();
    assert_eq!(field.distances(), [0.0, INF, INF]);
    assert_eq!(field.direction().unwrap(), [254, 255, 255]);
    assert_eq!(field.nearest().unwrap(), [0, -1, -1]);
    assert!(field.route((0, 2)).unwrap().is_none());
}

#[test]
fn nodata_is_a_wall_and_not_a_bargain() {
    let cost = Layer::new(2, 3, [1_i16, -9999, 1, 1, 1, 1]);
    let grid = Grid::builder().cost(cost.clone().nodata(-9999.0)).build().unwrap();
    assert_eq!(from(&grid, (0, 0))[2], 4.0);
    let error = Grid::builder().cost(cost).build().unwrap_err();
    assert!(matches!(error, Error::NegativeCost { cell: Cell { row: 0, col: 1 }, .. }));
}

#[test]
fn a_cost_of_zero_is_free_and_directions_lead_home() {
    let grid = costing(&[&[1.0, 0.0, 0.0, 1.0]], Rules::new());
    let field = grid.field_from([(0, 0)]).solve().unwrap();
    assert_eq!(field.distances(), [0.0, 0.0, 0.0, 1.0]);
    assert_eq!(field.direction().unwrap(), [254, 4, 4, 4]);
    assert_eq!(STEPS[4], (0, -1));
}

#[test]
fn a_field_to_its_source_charges_in_the_direction_of_travel() {
    let grid = costing(&[&[5.0, 1.0]], Rules::new());
    assert_eq!(grid.field_to([(0, 0)]).solve().unwrap().distances(), [0.0, 5.0]);
    assert_eq!(from(&grid, (0, 0)), [0.0, 1.0]);
}

#[test]
fn a_beaten_source_points_at_the_one_that_beat_it() {
    let sources = [Source::from((0, 0)).start(-5.0), Source::from((0, 2))];
    let field = drawn(&["..."], Rules::new()).field_from(sources).solve().unwrap();
    assert_eq!(field.distances(), [-5.0, -4.0, -3.0]);
    assert_eq!(field.nearest().unwrap(), [0, 0, 0]);
    assert_eq!(field.direction().unwrap(), [254, 4, 4]);
}

#[test]
fn cheap_cells_are_worth_a_detour_and_dear_ones_are_not() {
    let cheap = costing(&[&[1.0; 3], &[0.1; 3]], Rules::new());
    assert_near(&from(&cheap, (0, 0))[2..3], &[1.3]);
    let dear = costing(&[&[1.0, 2.0, 1.0, 1.0], &[1.0; 4]], Rules::new());
    assert_eq!(from(&dear, (0, 0))[3], 4.0);
}

#[test]
fn every_kind_of_step_crosses_a_seam() {
    let torus = |moves| drawn(&["....."; 5], Rules::new().moves(moves).wrap(Wrap::Xy));
    assert_eq!(from(&drawn(&["....."; 5], Rules::new().wrap(Wrap::X)), (2, 3))[0], 4.0);
    assert_eq!(from(&torus(Moves::Eight), (0, 0))[24], SQRT_2);
    assert_eq!(from(&torus(Moves::Sixteen), (0, 0))[23], 5_f64.sqrt());
}

#[test]
fn a_diagonal_needs_both_one_or_neither_of_its_sides() {
    for (corners, right) in [
        (Corners::Avoid, [INF, 2.0]),
        (Corners::Cut, [INF, SQRT_2]),
        (Corners::Squeeze, [SQRT_2, SQRT_2]),
    ] {
        let across = |last| from(&drawn(&[".#", last], eight().corners(corners)), (0, 0))[3];
        assert_eq!(["#.", ".."].map(across), right, "{corners:?}");
    }
}

#[test]
fn a_knight_never_jumps_a_wall() {
    let rules = Rules::new().moves(Moves::Sixteen).corners(Corners::Squeeze);
    assert_eq!(from(&drawn(&[".#."; 2], rules), (0, 0))[5], INF);
}

#[test]
fn cells_need_not_be_square() {
    let grid = drawn(&[".."; 2], eight().spacing(Spacing::new(3.0, 4.0)));
    assert_eq!(from(&grid, (0, 0)), [0.0, 4.0, 3.0, 5.0]);
}

#[test]
fn a_limit_allows_equality_and_does_not_leak() {
    let within = |limit, side| {
        let grid = drawn(&["....."], Rules::new().spacing(Spacing::square(side)));
        let field = grid.field_from([(0, 0)]).limit(limit).solve().unwrap();
        field.distances().iter().map(|distance| distance.is_finite()).collect::<Vec<_>>()
    };
    assert_eq!(within(2.0, 1.0), [true, true, true, false, false]);
    assert_eq!(within(0.15, 0.05), [true, true, true, true, false]);
}

#[test]
fn costs_in_single_precision_are_summed_in_double() {
    let grid = Grid::builder().cost(Layer::new(1, 3, [1_f32, 16_777_216.0, 1.0])).build().unwrap();
    assert_eq!(from(&grid, (0, 0))[2], 16_777_217.0);
}

#[test]
fn a_sum_past_32_bits_is_exact_as_a_float_and_refused_as_an_integer() {
    for rows in [1, 5] {
        let grid = costing(&vec![&[1.0, 4e9, 4e9, 0.0][..]; rows], Rules::new());
        assert_eq!(from(&grid, (0, 0))[2], 8e9);
        let whole = grid.field_from([(0, 0)]).solve_into(vec![0_u32; 4 * rows]);
        assert!(matches!(whole, Err(Error::Overflow { .. })));
    }
}

#[test]
fn the_mean_charge_gives_its_reference_values() {
    let grid = costing(&[&[1.0, 2.0, 4.0], &[3.0, 5.0, 1.0]], eight().charge(Charge::Mean));
    assert_near(&from(&grid, (0, 0)), &[0.0, 1.5, 4.5, 2.0, 4.2426, 3.6213]);
}

#[test]
fn walks_give_their_reference_values() {
    let seconds = |walk| {
        [0.0, 1.0, -1.0, -3.0].map(|rise| {
            let rules = Rules::new().walk(walk).spacing(Spacing::square(10.0));
            let height = Layer::new(1, 2, vec![0.0, rise]);
            from(&Grid::builder().height(height).rules(rules).build().unwrap(), (0, 0))[1]
        })
    };
    assert_near(&seconds(Walk::Langmuir), &[7.2, 13.2, 5.2002, 13.1994]);
    assert_near(&seconds(Walk::Tobler), &[7.1475, 10.1428, 7.1475, 14.3933]);
}

#[test]
fn an_area_leaves_out_its_blocked_cells_and_keeps_its_number() {
    let sources = [Source::area([(0, 2)]), Source::area([(0, 2), (0, 3)]), Source::from((0, 0))];
    let field = drawn(&["..#.."], Rules::new()).field_from(sources).solve().unwrap();
    assert_eq!(field.nearest().unwrap(), [2, 2, -1, 1, 1]);
}

#[test]
fn a_snapped_source_is_reported() {
    let field = drawn(&["##."], Rules::new()).field_from([(0, 0)]).snap(2.0).solve().unwrap();
    let [snapped] = field.snapped() else { panic!("one source moved") };
    assert_eq!((snapped.index, snapped.from, snapped.to), (0, Cell::new(0, 0), Cell::new(0, 2)));
    assert_eq!(field.distances(), [INF, INF, 0.0]);
}

#[test]
fn a_place_that_only_clearance_blocks_is_never_snapped_through_a_wall() {
    let closet = drawn(&["#.#....."], Rules::new().clearance(1.5));
    assert_eq!(closet.snap((0, 1), INF).unwrap(), None);
    assert_eq!(closet.snap((0, 2), INF).unwrap(), Some(Cell::new(0, 4)));
    assert_eq!(closet.snap((0, 3), INF).unwrap(), Some(Cell::new(0, 4)));
}

#[test]
fn a_diagonal_corridor_passes_through_the_corners_of_tiles() {
    // The middle is a corner of four tiles of either size, and a diagonal of 1 has whole lanes.
    for (middle, diagonal) in [(31, 1.5), (63, 1.0)] {
        let (last, rules) = (2 * middle, eight().corners(Corners::Squeeze).diagonal(diagonal));
        let cross = |row: usize| -> String {
            (0..=last).map(|col| if col == row || col + row == last { '.' } else { '#' }).collect()
        };
        let rows: Vec<String> = (0..=last).map(cross).collect();
        let grid = drawn(&rows.iter().map(String::as_str).collect::<Vec<_>>(), rules);
        for (row, col) in [(0, 0), (0, last), (last, 0), (last, last)] {
            let field = grid.field_from([(row, col)]).solve().unwrap();
            assert_eq!(field.distance((last - row, last - col)), Some(diagonal * last as f64));
        }
    }
}

#[test]
fn a_free_step_from_a_source_with_a_far_higher_start_keeps_that_start() {
    let grid = costing(&[&[1.0, INF, 0.0, 0.0][..]; 4], Rules::new());
    for start in [65_533.0, 65_534.0, 65_535.0, 100_000.0] {
        let sources = [Source::from((0, 0)), Source::from((0, 2)).start(start)];
        assert_eq!(grid.field_from(sources).solve().unwrap().distance((3, 3)), Some(start));
    }
}

#[test]
fn steps_overstate_a_straight_line_by_no_more_than_the_manual_says() {
    let bounds = [(1.0, 8.3, 2.8), (2.0, 17.6, 8.3), (3.0, 23.3, 13.5), (10.0, 34.9, 29.4)];
    for (long, eight, sixteen) in bounds {
        for (moves, bound) in [(Moves::Eight, eight), (Moves::Sixteen, sixteen)] {
            let rules = Rules::new().moves(moves).spacing(Spacing::new(long, 1.0));
            let found = from(&drawn(&[&*".".repeat(200); 60], rules), (0, 0));
            let line = |at: usize| ((at / 200) as f64 * long).hypot((at % 200) as f64);
            let worst = (1..found.len()).map(|at| found[at] / line(at)).fold(0.0, f64::max);
            assert!((bound - 0.1..=bound).contains(&(100.0 * (worst - 1.0))), "{long}: {worst}");
        }
    }
}

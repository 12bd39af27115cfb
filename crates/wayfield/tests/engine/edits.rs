//! What changing a grid does to its layers, its clones and its fields.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use wayfield::{Cell, Error, Grid, Layer, Rules};

const INF: f64 = f64::INFINITY;

fn open(rows: usize, cols: usize) -> Grid<'static> {
    Grid::builder().passable(Layer::new(rows, cols, vec![true; rows * cols])).build().unwrap()
}

fn from_corner(grid: &Grid) -> Vec<f64> {
    grid.field_from([(0, 0)]).solve().unwrap().distances().to_vec()
}

#[test]
fn a_borrowed_array_and_an_earlier_clone_stay_as_they_are() {
    let costs = [1_u8, 2, 3];
    let mut grid = Grid::builder().cost(Layer::new(1, 3, costs)).build().unwrap();
    let mut clones = Vec::new();
    for cost in [9.0, 0.5, 1000.0, INF] {
        clones.push(grid.clone());
        grid.set([(0, 1)]).cost(cost).apply().unwrap();
    }
    let middles: Vec<_> = clones.iter().chain([&grid]).map(|it| from_corner(it)[1]).collect();
    assert_eq!((middles, costs), (vec![2.0, 9.0, 0.5, 1000.0, INF], [1, 2, 3]));
}

#[test]
fn a_scaled_layer_with_nodata_takes_any_value() {
    let heights = Layer::new(1, 4, [10_i16, -1, 30, 40]).nodata(-1.0).scaled(0.5, 100.0);
    let mut grid =
        Grid::builder().height(heights).rules(Rules::new().max_climb(1e9)).build().unwrap();
    let values = |grid: &Grid| {
        format!("{:?}", [0, 1, 2, 3].map(|col| grid.height().unwrap().value(Cell::new(0, col))))
    };
    grid.set([(0, 0), (0, 1)]).height_each([f64::NAN, 101.5]).apply().unwrap();
    assert_eq!(values(&grid), "[NaN, 101.5, 115.0, 120.0]");
    // This is what the nodata sample would stand for.
    grid.set([(0, 3)]).height(99.5).apply().unwrap();
    assert_eq!(values(&grid), "[NaN, 101.5, 115.0, 99.5]");
}

#[test]
fn a_field_is_repaired_when_the_last_fractions_leave_its_grid() {
    let mut costs = [1.0; 16];
    (costs[1], costs[4]) = (1.5, 1.5);
    let mut grid = Grid::builder().cost(Layer::new(4, 4, costs)).build().unwrap();
    let mut field = grid.field_from([(0, 0)]).solve().unwrap();
    grid.set([(0, 1), (1, 0)]).cost(1.0).apply().unwrap();
    field.update(&grid).unwrap();
    assert_eq!(field.distances(), from_corner(&open(4, 4)));
}

#[test]
fn a_bad_change_changes_nothing() {
    let mut grid = open(1, 3);
    let both = [(0, 1), (0, 2)];
    let problems = [
        (grid.set([(0, 1), (0, 3)]).passable(false).apply(), "(0, 3)"),
        (grid.set(both).passable(false).cost_each([5.0, -1.0]).apply(), "(0, 2)"),
        (grid.set(both).cost_each([5.0]).apply(), "one for each of 2 cells"),
        (grid.set(both).cost(5.0).height(1.0).apply(), "no heights"),
        (grid.set(both).passable(false).cost(1e308).apply(), "overflows"),
    ];
    for (outcome, words) in problems {
        let message = outcome.unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
    assert_eq!(from_corner(&grid), [0.0, 1.0, 2.0]);
}

#[test]
fn clearance_follows_the_first_wall_and_its_removal() {
    let mut grid = open(1, 6).to_builder().rules(Rules::new().clearance(1.5)).build().unwrap();
    grid.set([(0, 4)]).passable(false).apply().unwrap();
    assert_eq!(from_corner(&grid), [0.0, 1.0, 2.0, INF, INF, INF]);
    grid.set([(0, 4)]).passable(true).apply().unwrap();
    assert_eq!(from_corner(&grid), [0.0, 1.0, 2.0, 3.0, 4.0, 5.0]);
}

#[test]
fn a_blocked_source_leaves_the_field_out_of_date() {
    let mut grid = open(5, 5);
    let mut field = grid.field_from([(2, 2)]).solve().unwrap();
    grid.set([(2, 2)]).passable(false).apply().unwrap();
    assert!(matches!(field.update(&grid), Err(Error::BlockedSource { .. })));
    assert!(!field.is_up_to_date(&grid) && field.distance((0, 0)) == Some(4.0));
    grid.set([(2, 2)]).passable(true).apply().unwrap();
    assert_eq!((field.update(&grid), field.is_up_to_date(&grid)), (Ok(0), true));
}

#[test]
fn an_update_that_is_cancelled_at_any_point_leaves_the_field_as_it_was() {
    let mut grid = open(900, 900);
    let mut field = grid.field_from([(0, 0)]).threads(1).solve().unwrap();
    let before = field.distances().to_vec();
    grid.set((0..300).map(|col| (700, col))).passable(false).apply().unwrap();
    grid.set((1..900).map(|col| (600, col))).passable(false).apply().unwrap();
    let cancelled = (0..).take_while(|&allowed| {
        let calls = AtomicUsize::new(0);
        let monitor = move |_| match calls.fetch_add(1, Relaxed) < allowed {
            true => ControlFlow::Continue(()),
            false => ControlFlow::Break(()),
        };
        field.set_monitor(Some(Arc::new(monitor)));
        let is_cancelled = field.update(&grid) == Err(Error::Cancelled);
        assert_eq!(is_cancelled, field.distances() == before);
        assert_ne!(is_cancelled, field.is_up_to_date(&grid));
        is_cancelled
    });
    assert!(cancelled.count() > 1);
    assert!(field.distances() == from_corner(&grid));
}

#[test]
fn a_field_follows_a_grid_that_it_never_knew_if_the_shape_is_the_same() {
    let mut field = open(1, 3).field_from([(0, 0)]).solve().unwrap();
    let other = Grid::builder().cost(Layer::new(1, 3, [1, 1, 4])).build().unwrap();
    assert_eq!((field.update(&other), field.distances()), (Ok(1), &[0.0, 1.0, 5.0][..]));
    assert!(matches!(field.update(&open(3, 1)), Err(Error::ShapeMismatch { .. })));
}

//! Bad values give typed errors, and a monitor can stop any search.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use wayfield::{
    Buffer, Cell, Error, Grid, GridBuilder, Layer, Moves, Rules, Shape, Source, Spacing, Tuning,
    Walk,
};
use wayfield_testkit::{Rng, World};

fn row(values: &[f64]) -> Layer<'static> {
    Layer::new(1, values.len(), values.to_vec())
}

fn refusal(builder: GridBuilder) -> Error {
    builder.build().unwrap_err()
}

#[test]
fn layers_must_exist_and_agree() {
    let new = Grid::builder;
    assert_eq!(refusal(new()), Error::NoLayer);
    assert!(matches!(refusal(new().cost(row(&[]))), Error::BadShape { .. }));
    assert!(matches!(refusal(new().cost(Layer::new(2, 2, [1_u8]))), Error::WrongLength { .. }));
    assert!(new().cost(Layer::new(usize::MAX, usize::MAX, [1_u8])).build().is_err());
    let mismatch = refusal(new().passable(row(&[1.0])).cost(row(&[1.0, 1.0]))).to_string();
    assert_eq!(mismatch, "passable is 1 × 1, but cost is 1 × 2; layers need one shape");
}

#[test]
fn the_first_bad_value_is_named_wherever_it_lies() {
    let shape = Shape::new(70, 130);
    for at in [0, 1, 63, 64, 4095, 4096, shape.cells() - 1] {
        let with = |bad: f64| {
            let mut values = vec![1.0; shape.cells()];
            (values[at], values[shape.cells() - 1]) = (bad, bad);
            Layer::new(shape.rows, shape.cols, values)
        };
        let (new, rules) = (Grid::builder, Rules::new().max_climb(1.0));
        let errors = [
            refusal(new().passable(with(2.0))),
            refusal(new().cost(with(-0.5))),
            refusal(new().cost(with(f64::NEG_INFINITY))),
            refusal(new().height(with(f64::INFINITY)).rules(rules)),
        ];
        let [
            Error::NotBoolean { cell: a, .. },
            Error::NegativeCost { cell: b, .. },
            Error::NegativeCost { cell: c, .. },
            Error::InfiniteHeight { cell: d, .. },
        ] = errors
        else {
            panic!("{errors:?}")
        };
        assert_eq!([a, b, c, d], [shape.cell(at); 4]);
    }
}

#[test]
fn senseless_rules_are_named() {
    let (new, eight) = (Rules::new, || Rules::new().moves(Moves::Eight));
    for (name, rules) in [
        ("spacing", new().spacing(Spacing::square(0.0))),
        ("spacing", new().spacing(Spacing::new(1.0, f64::NAN))),
        ("spacing", new().spacing(Spacing::by_row(vec![(1.0, 1.0); 3]))),
        ("diagonal", eight().diagonal(2.5)),
        ("diagonal", new().diagonal(1.5)),
        ("diagonal", eight().diagonal(1.5).spacing(Spacing::new(1.0, 2.0))),
        ("max_climb", new().max_climb(-1.0)),
        ("max_drop", new().max_drop(f64::NAN)),
        ("max_slope", new().max_slope(91.0)),
        ("clearance", new().clearance(f64::INFINITY)),
        ("clearance", new().clearance(1.0).spacing(Spacing::by_row(vec![(1.0, 1.0), (1.0, 2.0)]))),
    ] {
        let error = refusal(Grid::builder().cost(Layer::new(2, 1, [1_u8; 2])).rules(rules));
        assert!(matches!(error, Error::BadRule { rule, .. } if rule == name), "{name}: {error}");
    }
}

#[test]
fn heights_and_their_rules_need_each_other() {
    let walking = Grid::builder().cost(row(&[1.0])).rules(Rules::new().walk(Walk::Tobler));
    assert!(matches!(refusal(walking), Error::NeedsHeight { rule: "walk", .. }));
    assert_eq!(refusal(Grid::builder().height(row(&[1.0]))), Error::UnusedHeight);
}

#[test]
fn bad_sources_and_outputs_are_refused() {
    let grid = World::drawn(&["#.."], Rules::new()).grid();
    let from = |source: Source| grid.field_from([(0, 1).into(), source]);
    let blocked = from((0, 0).into()).solve().unwrap_err();
    assert!(matches!(
        blocked,
        Error::BlockedSource { cell: Cell { row: 0, col: 0 }, index: 1, .. }
    ));
    assert!(blocked.to_string().contains("(0, 0)"));
    assert!(matches!(from((1, 0).into()).solve(), Err(Error::Outside { .. })));
    assert!(matches!(from(Source::area([(0, 3)])).solve(), Err(Error::Outside { .. })));

    let starting = |start| from(Source::from((0, 2)).start(start));
    assert!(matches!(starting(f64::NAN).solve(), Err(Error::BadStart { .. })));
    assert!(matches!(starting(0.0).limit(f64::NAN).solve(), Err(Error::BadRule { .. })));
    assert!(matches!(starting(0.0).snap(-1.0).solve(), Err(Error::BadRule { .. })));
    assert!(matches!(starting(0.0).solve_into([0.0; 2]), Err(Error::WrongLength { .. })));
    for start in [0.5, -1.0] {
        assert!(matches!(starting(start).solve_into([0_u32; 3]), Err(Error::NotWhole { .. })));
    }
    let diagonals = World::drawn(&[".."], Rules::new().moves(Moves::Eight)).grid();
    let whole = diagonals.field_from([(0, 0)]).solve_into([0_u32; 2]);
    assert!(matches!(whole, Err(Error::NotWhole { .. })));
}

#[test]
fn a_sum_past_the_range_of_floats_is_an_error_and_not_a_wall() {
    let grid = World::costing(&[&[4e307; 8][..]; 4], Rules::new()).grid();
    assert!(matches!(grid.field_from([(0, 0)]).solve(), Err(Error::Overflow { .. })));
}

#[test]
fn memory_that_cannot_be_had_is_an_error() {
    for len in [1 << 58, usize::MAX] {
        assert!(matches!(Buffer::<f64>::zeroed(len), Err(Error::OutOfMemory { .. })));
    }
}

/// Grids that sweeps, threads, the flood and Dijkstra's algorithm each take a while to solve.
fn long_searches() -> Vec<Grid<'static>> {
    let (side, rng) = (800, &mut Rng::with_seed(1));
    let costs: Vec<f64> = (0..side * side).map(|_| 1.0 + rng.f64()).collect();
    let (eager, impatient) = (Tuning::default(), Tuning { budget_scale: 0.0, ..Tuning::default() });
    let costly = |rows| Grid::builder().cost(Layer::new(rows, side * side / rows, costs.clone()));
    let open = Grid::builder().passable(Layer::new(side, side, vec![true; side * side]));
    let builders = [
        costly(side),
        costly(side).tuning(Tuning { eager_threads: true, ..eager }),
        costly(side).tuning(impatient),
        costly(1),
        open.tuning(impatient),
    ];
    builders.map(|builder| builder.build().unwrap()).into()
}

#[test]
fn a_monitor_hears_progress_on_the_calling_thread() {
    for grid in long_searches() {
        let (heard, caller) = (Arc::new(Mutex::new(Vec::new())), std::thread::current().id());
        let log = heard.clone();
        let monitor = Arc::new(move |done| {
            assert_eq!(std::thread::current().id(), caller);
            log.lock().unwrap().push(done);
            ControlFlow::Continue(())
        });
        grid.field_from([(0, 0)]).threads(2).monitor(monitor).solve().unwrap();
        let heard = heard.lock().unwrap();
        assert!(heard.is_sorted() && heard.iter().all(|done| (0.0..=1.0).contains(done)));
        assert!(heard.last().is_some_and(|&done| done > 0.0), "{grid:?}");
    }
}

#[test]
fn a_monitor_cancels_a_search_under_way_and_the_grid_still_works() {
    for grid in long_searches() {
        let stop =
            |done| if done > 0.0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
        let query = grid.field_from([(0, 0)]).threads(2);
        assert_eq!(query.clone().monitor(Arc::new(stop)).solve().unwrap_err(), Error::Cancelled);
        assert!(query.solve().unwrap().distances().iter().all(|distance| distance.is_finite()));
    }
}

#[test]
fn cancelled_directions_can_be_asked_for_again() {
    let stop = Arc::new(AtomicBool::new(false));
    let flag = stop.clone();
    let monitor = move |_| match flag.load(Relaxed) {
        true => ControlFlow::Break(()),
        false => ControlFlow::Continue(()),
    };
    let query = long_searches()[0].field_from([(0, 0)]).threads(1).monitor(Arc::new(monitor));
    let field = query.solve().unwrap();
    stop.store(true, Relaxed);
    assert_eq!(field.direction().unwrap_err(), Error::Cancelled);
    stop.store(false, Relaxed);
    assert_eq!(field.direction().unwrap()[..2], [254, 4]);
}

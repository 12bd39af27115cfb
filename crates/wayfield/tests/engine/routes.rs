//! Routes on small drawn maps.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use wayfield::{
    Cell, Corners, Error, Grid, Layer, Monitor, Moves, NoRoute, Role, Route, Routed, Rules,
    Searcher, Source, Spacing, Tuning, Wrap,
};
use wayfield_testkit::{Rng, World};

const SQRT_2: f64 = std::f64::consts::SQRT_2;

type Place = (usize, usize);

fn drawn(rows: &[&str], rules: Rules) -> Grid<'static> {
    World::drawn(rows, rules).grid()
}

fn open(rows: usize, cols: usize, rules: Rules) -> Grid<'static> {
    drawn(&vec![&*".".repeat(cols); rows], rules)
}

fn eight() -> Rules {
    Rules::new().moves(Moves::Eight)
}

fn route(grid: &Grid, start: Place, goal: Place) -> Routed {
    grid.route(start, goal).solve().unwrap()
}

fn cost(grid: &Grid, start: Place, goal: Place) -> Option<f64> {
    route(grid, start, goal).ok().map(|route| route.cost())
}

fn cells(places: &[Place]) -> Vec<Cell> {
    places.iter().map(|&place| place.into()).collect()
}

/// Draws the route between a picture's `S` and `E`, which should give the picture again.
#[track_caller]
fn assert_draws(picture: &[&str], rules: Rules) {
    let (grid, text) = (drawn(picture, rules), picture.concat());
    let [start, goal] = ['S', 'E'].map(|mark| grid.shape().cell(text.find(mark).unwrap()));
    let route = grid.route(start, goal).solve().unwrap().unwrap();
    let mut rows: Vec<String> = picture.iter().map(|row| row.replace('*', ".")).collect();
    for cell in &route.cells()[1..route.cells().len() - 1] {
        rows[cell.row].replace_range(cell.col..=cell.col, "*");
    }
    assert!(rows == picture, "the route is\n{}", rows.join("\n"));
}

#[test]
fn rows_come_before_columns() {
    let grid = open(2, 5, Rules::new());
    assert_eq!(cost(&grid, (0, 0), (1, 4)), Some(5.0));
    assert!(matches!(grid.route((0, 0), (4, 1)).solve(), Err(Error::Outside { .. })));
    let batch = grid.routes([((0, 0), (1, 4)), ((4, 1), (0, 0))]);
    assert!(matches!(batch.solve(), Err(Error::Outside { .. })));
    assert!(matches!(grid.matrix([(0, 0)], [(4, 1)]).solve(), Err(Error::Outside { .. })));
}

#[test]
fn a_route_from_a_cell_to_itself_is_that_cell() {
    for rules in [Rules::new(), Rules::new().wrap(Wrap::Xy)] {
        let route = route(&open(3, 3, rules), (1, 1), (1, 1)).unwrap();
        assert_eq!((route.cells(), route.cost()), (&cells(&[(1, 1)])[..], 0.0));
        assert_eq!(route.turns(), route.cells());
    }
}

#[test]
fn no_route_says_why() {
    let grid = drawn(&["#..#."], Rules::new());
    let why = |start, goal| route(&grid, start, goal).unwrap_err().to_string();
    assert_eq!(why((0, 0), (0, 2)), "the start at (0, 0) is blocked");
    assert_eq!(why((0, 1), (0, 3)), "the goal at (0, 3) is blocked");
    assert_eq!(why((0, 1), (0, 4)), "the places are not connected");

    let via = |via: [Place; 2]| grid.route((0, 1), (0, 2)).via(via).solve().unwrap();
    assert!(matches!(
        via([(0, 2), (0, 3)]),
        Err(NoRoute::Blocked { role: Role::Via, index: 1, .. })
    ));
    assert!(matches!(via([(0, 2), (0, 4)]), Err(NoRoute::NotConnected { leg: 1, .. })));
    let nowhere = grid.best_route([(0, 1)], Vec::<Cell>::new()).closest(true).solve().unwrap();
    assert!(matches!(nowhere, Err(NoRoute::Empty { role: Role::Goal, .. })));
}

#[test]
fn an_unreachable_goal_never_gets_a_partial_route() {
    assert_eq!(cost(&drawn(&[".#."], Rules::new()), (0, 0), (0, 2)), None);
}

#[test]
fn a_tie_for_closest_goes_to_the_cheaper_route() {
    let grid = drawn(&[".....", "..#..", ".#.#.", "..#..", "....."], Rules::new());
    let route = grid.route((4, 0), (2, 2)).closest(true).solve().unwrap().unwrap();
    assert_eq!((route.cells()[2], route.cost(), route.arrived()), (Cell::new(3, 1), 2.0, false));
}

#[test]
fn nodata_is_no_bargain() {
    let costs = || Layer::new(2, 3, [1, -9999, 1, 1, 1, 1]);
    let grid = Grid::builder().cost(costs().nodata(-9999.0)).build().unwrap();
    assert_eq!(cost(&grid, (0, 0), (0, 2)), Some(4.0));
}

#[test]
fn costs_below_one_do_not_mislead_the_estimate() {
    let grid = World::costing(&[&[1.0, 1.0, 1.0], &[0.1, 0.1, 0.1]], Rules::new()).grid();
    assert!((cost(&grid, (0, 0), (0, 2)).unwrap() - 1.3).abs() < 1e-12);
}

#[test]
fn a_route_takes_no_needless_detour() {
    let grid = World::costing(&[&[1.0, 2.0, 1.0, 1.0], &[1.0; 4]], Rules::new()).grid();
    assert_eq!(cost(&grid, (0, 0), (0, 3)), Some(4.0));
}

#[test]
fn a_route_crosses_the_seam_when_that_is_shorter() {
    assert_eq!(cost(&open(5, 5, Rules::new().wrap(Wrap::X)), (2, 3), (0, 0)), Some(4.0));
    assert_eq!(cost(&open(5, 5, eight().wrap(Wrap::Xy)), (0, 0), (4, 4)), Some(SQRT_2));
}

#[test]
fn corners_are_avoided_cut_or_squeezed_past() {
    let costs = |corners| {
        let grids = [[".#", "#."], [".#", ".."]].map(|rows| drawn(&rows, eight().corners(corners)));
        grids.map(|grid| cost(&grid, (0, 0), (1, 1)))
    };
    assert_eq!(costs(Corners::Avoid), [None, Some(2.0)]);
    assert_eq!(costs(Corners::Cut), [None, Some(SQRT_2)]);
    assert_eq!(costs(Corners::Squeeze), [Some(SQRT_2); 2]);
}

#[test]
fn a_knight_does_not_jump_a_wall() {
    let rules = Rules::new().moves(Moves::Sixteen).corners(Corners::Squeeze);
    assert_eq!(cost(&drawn(&[".#.", ".#."], rules), (0, 0), (1, 2)), None);
}

#[test]
fn a_route_tells_its_turns_and_its_length() {
    let grid = drawn(&["...", "##.", "..."], Rules::new().spacing(Spacing::new(3.0, 4.0)));
    let route = route(&grid, (0, 0), (2, 0)).unwrap();
    assert_eq!(route.turns(), cells(&[(0, 0), (0, 2), (2, 2), (2, 0)]));
    assert_eq!(
        (route.costs(), route.length()),
        (&[0.0, 4.0, 8.0, 11.0, 14.0, 18.0, 22.0][..], 22.0)
    );
}

#[test]
fn ties_follow_the_straight_line_whichever_search_runs() {
    #[rustfmt::skip]
    let picture = [
        "S*..........................",
        "..***.......................",
        ".....***....................",
        "........*E..................",
    ];
    assert_draws(&picture, eight());
    assert_draws(&picture, eight().wrap(Wrap::X));
    assert_draws(&["S*..", ".**.", "..*E"], Rules::new());
}

#[test]
fn ties_are_pulled_taut_round_a_wall() {
    #[rustfmt::skip]
    let picture = [
        "S*.......#.......*E",
        "..***....#.....**..",
        ".....**..#..***....",
        ".......*****.......",
    ];
    assert_draws(&picture, eight());
}

#[test]
fn free_ground_is_crossed_in_the_fewest_steps() {
    let mut costs = vec![0.0; 40 * 40];
    costs[39] = 1.0;
    for budget_scale in [0.0, 1e9] {
        let builder = Grid::builder().cost(Layer::new(40, 40, &costs));
        let grid = builder.tuning(Tuning { budget_scale, ..Tuning::default() }).build().unwrap();
        let route = route(&grid, (3, 30), (25, 2)).unwrap();
        assert_eq!((route.cost(), route.cells().len()), (0.0, 51));
    }
}

#[test]
fn snap_moves_blocked_places_and_reports_those_used() {
    let grid = drawn(&["#...#.##"], Rules::new());
    let query = grid.best_route([(0, 0)], [(0, 6), (0, 4)]);
    assert!(query.clone().snap(0.5).solve().unwrap().is_err());
    let route = query.snap(1.0).solve().unwrap().unwrap();
    let moves: Vec<_> =
        route.snapped().iter().map(|(role, it)| (*role, it.index, it.to.col)).collect();
    assert_eq!(moves, [(Role::Start, 0, 1), (Role::Goal, 1, 3)]);

    let matrix = grid.matrix([(0, 0)], [(0, 2), (0, 7)]).snap(1.0).solve().unwrap();
    assert_eq!((matrix.cost(0, 0), matrix.cost(0, 1), matrix.cost(1, 0)), (Some(1.0), None, None));
    assert_eq!((matrix.snapped().len(), matrix.blocked()), (1, &[(Role::Goal, 1)][..]));
}

#[test]
fn huge_start_values_do_not_round_the_route_away() {
    let world = World::costing(
        &[&[1.0, 9.0, 1.0, f64::NAN, 1.0], &[1.0, 1.0, 1.0, f64::NAN, 1.0]],
        Rules::new(),
    );
    for budget_scale in [0.0, 1e9] {
        let grid =
            world.builder().tuning(Tuning { budget_scale, ..Tuning::default() }).build().unwrap();
        let starts = [Source::from((0, 0)).start(1e30), Source::from((0, 4))];
        assert_eq!(grid.best_route(starts, [(0, 2)]).solve().unwrap().unwrap().cost(), 4.0);
    }
}

#[test]
fn a_cost_beyond_any_float_is_an_error_and_not_a_missing_route() {
    for last in [1e307, 2e307] {
        let costs = [[1e307; 30].as_slice(), &[last]].concat();
        let grid = World::costing(&[&costs], Rules::new()).grid();
        assert!(matches!(grid.route((0, 0), (0, 30)).solve(), Err(Error::Overflow { .. })));
    }
}

#[test]
fn a_searcher_remembers_nothing_of_the_grid_before() {
    let (grid, mut searcher) = (drawn(&[".#.", "..."], Rules::new()), Searcher::new());
    let far = drawn(&[".#..#.", "......"], Rules::new());
    for round in 0..6 {
        let (grid, goal, right) = if round % 3 == 0 { (&far, 5, 7.0) } else { (&grid, 2, 4.0) };
        let route = grid.route((0, 0), (0, goal)).solve_with(&mut searcher).unwrap();
        assert_eq!(route.as_ref().map(Route::cost), Ok(right));
    }
}

#[test]
fn a_monitor_cancels_every_kind_of_query_from_the_calling_thread() {
    let mut rng = Rng::with_seed(1);
    let (side, caller) = (1100, std::thread::current().id());
    let mut costs: Vec<u8> = (0..side * side).map(|_| rng.u8(1..=9)).collect();
    let (start, goal) = ((0, 0), (side - 1, side - 1));
    costs[0] = 2;
    costs[side * side - 1] = 2;
    let walls: Vec<bool> = costs.iter().map(|&cost| cost > 1).collect();
    let stop: Arc<dyn Monitor> = Arc::new(move |_| {
        assert_eq!(std::thread::current().id(), caller);
        ControlFlow::Break(())
    });
    let builders = [
        Grid::builder().cost(Layer::new(side, side, &costs)),
        Grid::builder().passable(Layer::new(side, side, &walls)).rules(eight()),
    ];
    for grid in builders.map(|builder| builder.build().unwrap()) {
        let errors = [
            grid.route(start, goal).monitor(stop.clone()).solve().err(),
            grid.routes([(start, goal); 8]).threads(2).monitor(stop.clone()).solve().err(),
            grid.route_each([start; 20], [goal]).monitor(stop.clone()).solve().err(),
            grid.matrix([start; 4], [goal; 4]).threads(2).monitor(stop.clone()).solve().err(),
            grid.corridor([start], [goal]).monitor(stop.clone()).solve().err(),
        ];
        assert_eq!(errors, [const { Some(Error::Cancelled) }; 5]);
        assert!(route(&grid, start, goal).is_ok());
    }
}

/// A layer that shows other values at nearly every look, as a borrowed array may.
struct Shifting {
    versions: [Vec<f32>; 3],
    rng: std::sync::Mutex<Rng>,
    is_shifting: Arc<AtomicBool>,
}

impl AsRef<[f32]> for Shifting {
    fn as_ref(&self) -> &[f32] {
        let most = if self.is_shifting.load(Relaxed) { 2 } else { 0 };
        &self.versions[self.rng.lock().unwrap().usize(..=most)]
    }
}

#[test]
fn layers_that_change_meanwhile_neither_crash_nor_hang_a_search() {
    for seed in 0..120 {
        let mut rng = Rng::with_seed(seed);
        let checked: &[f32] =
            if rng.bool() { &[1.0, 1.0, 1.0, f32::NAN] } else { &[0.0, 1.0, 5.0] };
        let versions = [checked, &[0.0, 0.0, 1.0, f32::NAN], &[-1.0, 3.0, 1e30, 0.5, 2.0]]
            .map(|values| (0..40 * 40).map(|_| values[rng.usize(..values.len())]).collect());
        let is_shifting = Arc::new(AtomicBool::new(false));
        let layer = Shifting { versions, rng: rng.fork().into(), is_shifting: is_shifting.clone() };
        let rules = Rules::new().moves([Moves::Four, Moves::Eight, Moves::Sixteen][rng.usize(..3)]);
        let grid = Grid::builder().cost(Layer::new(40, 40, layer)).rules(rules).build().unwrap();
        is_shifting.store(true, Relaxed);
        for _ in 0..5 {
            let places: Vec<Place> = (0..12).map(|_| (rng.usize(..40), rng.usize(..40))).collect();
            let area = Source::area(places[2..5].to_vec());
            let errors = [
                grid.route(places[0], places[1]).closest(true).solve().err(),
                grid.route(places[0], places[1]).via([area]).solve().err(),
                grid.route_each(places.clone(), [places[0]]).solve().err(),
                grid.matrix(places.clone(), [places[0]]).solve().err(),
            ];
            for error in errors.into_iter().flatten() {
                assert!(matches!(error, Error::LayersChanged { .. }), "{error}");
            }
        }
    }
}

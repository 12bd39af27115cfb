//! Options and rules that meet in one query, and results that are read after an edit.

use wayfield::{
    Blockage, Cell, Error, Grid, Layer, Moves, NoRoute, Route, RouteQuery, Rules, Source, Ties,
    Wrap,
};
use wayfield_testkit::World;

fn drawn(rows: &[&str]) -> Grid<'static> {
    World::drawn(rows, Rules::new()).grid()
}

/// A route's two ends, its cost, and whether it arrives.
fn outline(query: RouteQuery) -> ([(usize, usize); 2], f64, bool) {
    let route = query.find().unwrap();
    let ends = [0, route.cells().len() - 1].map(|at| route.cells()[at]);
    (ends.map(|cell| (cell.row, cell.col)), route.cost(), route.arrived())
}

#[test]
fn closest_with_a_limit_comes_up_to_a_blocked_goal() {
    let grid = drawn(&["....#"]);
    let query = grid.route((0, 0), (0, 4)).closest(true);
    assert_eq!(outline(query.clone().limit(10.0)), ([(0, 0), (0, 3)], 3.0, false));
    assert_eq!(outline(query.limit(2.0)), ([(0, 0), (0, 2)], 2.0, false));
    let each = grid.route_each([(0, 0)], [(0, 4)]).closest(true).limit(10.0).solve().unwrap();
    assert_eq!(each[0].as_ref().map(Route::cost), Ok(3.0));
}

#[test]
fn a_blocked_start_is_itself_the_closest_cell_if_no_step_leads_nearer() {
    for (row, start, goal) in [("##.", 0, 2), (".##.", 1, 3), ("###", 0, 2)] {
        for moves in [Moves::Four, Moves::Any] {
            let grid = World::drawn(&[row], Rules::new().moves(moves)).grid();
            let query = grid.route((0, start), (0, goal)).blocked_ends(true).closest(true);
            let stays = ([(0, start); 2], 0.0, false);
            assert_eq!(outline(query.clone()), stays);
            if moves == Moves::Four {
                assert_eq!(outline(query.clone().limit(9.0)), stays);
                assert_eq!(outline(query.turn_cost(1.0)), stays);
            }
        }
    }
    let grid = drawn(&["#..#."]);
    let query = grid.route((0, 0), (0, 4)).blocked_ends(true).closest(true);
    assert_eq!(outline(query.clone()), ([(0, 0), (0, 2)], 2.0, false));
    assert_eq!(outline(query.limit(0.5)), ([(0, 0), (0, 0)], 0.0, false));
}

#[test]
fn among_the_closest_cells_the_one_that_is_cheapest_with_its_turns_wins() {
    let costs: [&[f64]; 3] =
        [&[1.0, 1.0, 1.0], &[9.0, f64::INFINITY, 1.0], &[f64::INFINITY, 1.0, 1.0]];
    let grid = World::costing(&costs, Rules::new()).grid();
    let query = grid.route((0, 0), (2, 0)).closest(true);
    assert_eq!(outline(query.clone()), ([(0, 0), (2, 1)], 5.0, false));
    assert_eq!(outline(query.turn_cost(10.0)), ([(0, 0), (1, 0)], 9.0, false));
}

#[test]
fn a_blocked_end_may_also_be_a_place_to_pass() {
    let grid = drawn(&["#.#.#"]);
    let query = grid.route((0, 0), (0, 2)).blocked_ends(true);
    assert_eq!(outline(query.clone().via([(0, 0), (0, 1), (0, 2)])), ([(0, 0), (0, 2)], 2.0, true));
    assert!(matches!(query.clone().via([(0, 4)]).solve(), Ok(Err(NoRoute::Blocked { .. }))));
    let apart = query.via([(0, 0), (0, 3)]).solve();
    assert!(matches!(apart, Ok(Err(NoRoute::NotConnected { leg: 1, .. }))));
}

#[test]
fn the_fewest_turns_are_within_a_limit_that_the_route_just_meets() {
    let rows: Vec<String> = (0..80_usize)
        .map(|row| {
            (0..81).map(|col| if col == row || col == row + 1 { '.' } else { '#' }).collect()
        })
        .collect();
    let stairs = drawn(&rows.iter().map(String::as_str).collect::<Vec<_>>());
    let query = stairs.route((0, 0), (79, 80)).ties(Ties::FewestTurns).limit(159.0);
    assert_eq!(query.find().unwrap().cost(), 159.0);
}

#[test]
fn of_two_pairs_that_are_as_good_the_one_within_the_limit_is_joined() {
    let grid = drawn(&["......."]);
    for (near, far) in [(0, 6), (6, 0)] {
        let middle = (0, (2 * near + far) / 3);
        let ends = [Source::from((0, near)).start(2.0), Source::from((0, far))];
        for turn_cost in [0.0, 1.0] {
            for query in [grid.best_route([middle], &ends), grid.best_route(&ends, [middle])] {
                assert_eq!(query.turn_cost(turn_cost).limit(3.0).find().unwrap().cost(), 2.0);
            }
        }
    }
}

fn with_footprint(rows: &[&str], side: usize) -> Grid<'static> {
    World::drawn(rows, Rules::new().footprint(side, side)).grid()
}

#[test]
fn a_footprint_enters_a_blocked_end_with_whichever_side_meets_it() {
    let grid = with_footprint(&[".....", "....#", "....."], 2);
    let between = |start, goal| outline(grid.route(start, goal).blocked_ends(true));
    assert_eq!(between((0, 0), (1, 4)), ([(0, 0), (0, 3)], 3.0, true));
    assert_eq!(between((1, 4), (0, 0)), ([(0, 3), (0, 0)], 3.0, true));

    let room = [["........."; 4].as_slice(), &["....#...."], &["........."; 4]].concat();
    let grid = with_footprint(&room, 3);
    for (start, last) in [((3, 0), (3, 2)), ((0, 3), (2, 3)), ((3, 6), (3, 4)), ((6, 3), (4, 3))] {
        assert_eq!(
            outline(grid.route(start, (4, 4)).blocked_ends(true)),
            ([start, last], 2.0, true)
        );
    }
}

#[test]
fn a_footprint_meets_a_building_and_a_wall_across_a_seam() {
    let grid = with_footprint(&[".....", ".....", "...##", "...##"], 2);
    let building = Source::area([(2, 3), (2, 4), (3, 3), (3, 4)]);
    assert_eq!(
        outline(grid.route((2, 0), building).blocked_ends(true)),
        ([(2, 0), (2, 2)], 2.0, true)
    );
    let round =
        World::drawn(&["##....", "##...."], Rules::new().footprint(2, 2).wrap(Wrap::X)).grid();
    assert_eq!(
        outline(round.route((0, 4), (1, 0)).blocked_ends(true)),
        ([(0, 4), (0, 5)], 1.0, true)
    );
}

#[test]
fn a_body_leaves_its_own_blocked_cell_from_where_it_stands() {
    let grid = with_footprint(&["..#...", "......", "......"], 2);
    let query = grid.route((0, 2), (0, 0)).blocked_ends(true);
    assert_eq!(outline(query), ([(0, 2), (0, 0)], 4.0, true));
    let to_last_row = grid.route((0, 0), (2, 0)).blocked_ends(true);
    assert_eq!(outline(to_last_row), ([(0, 0), (2, 0)], 2.0, true));
}

#[test]
fn a_blocked_place_names_the_rule_that_blocks_it() {
    let rules = Rules::new().clearance(1.2).footprint(2, 2);
    let grid = World::drawn(&["....#", ".....", "....."], rules).grid();
    let blockages = [(0, 0), (0, 2), (0, 3), (0, 4), (2, 0), (9, 9)].map(|it| grid.blockage(it));
    let [footprint, clearance, layer] =
        [Blockage::Footprint, Blockage::Clearance, Blockage::Layer].map(Some);
    assert_eq!(blockages, [None, footprint, clearance, layer, footprint, None]);
    assert_eq!(
        grid.route((2, 0), (0, 0)).find().unwrap_err().to_string(),
        "the start at (2, 0) is blocked because the footprint does not fit there"
    );
    let refusal = grid.field_from([(0, 3)]).solve().unwrap_err().to_string();
    assert!(refusal.starts_with("the source at (0, 3) is blocked by the clearance of a wall;"));
}

#[test]
fn a_route_knows_that_its_grid_has_changed() {
    let build = || Grid::builder().passable(Layer::new(2, 3, [true; 6])).build().unwrap();
    let (mut grid, start, goal) = (build(), Cell::new(0, 0), Cell::new(1, 2));
    let routes = [
        grid.route(start, goal).solve().unwrap(),
        grid.routes([(start, goal)]).solve().unwrap().remove(0),
        grid.route_each([start], [goal]).solve().unwrap().remove(0),
        grid.all_routes([start, goal]).solve().unwrap().remove(0),
        Ok(grid.field_to([goal]).solve().unwrap().route(start).unwrap().unwrap()),
    ];
    let before = grid.clone();
    grid.set([(1, 0)]).cost(5.0).apply().unwrap();
    for route in routes.map(Result::unwrap) {
        assert_eq!(route.waypoints(&grid), Err(Error::GridChanged));
        assert_eq!(route.costs_along(&grid, &route.points()), Err(Error::GridChanged));
        assert_eq!(route.check_up_to_date(&before), Ok(()));
        assert!(route.waypoints(&before).is_ok());
        assert_eq!(route.waypoints(&build()), Err(Error::OtherGrid));
        assert_eq!(route.costs_along(&build(), &route.points()), Err(Error::OtherGrid));
    }
}

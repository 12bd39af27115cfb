//! What a query allocates once its searcher is warm. Counting takes over the allocator, so this
//! is a program of its own.

use allocation_counter::measure;
use wayfield::{Grid, Layer, Moves, Rules, Searcher, Wrap};
use wayfield_testkit::Rng;

const SIDE: usize = 150;
/// A route holds its cells, its steps and its costs.
const PER_ROUTE: u64 = 3;

/// Queries whose ends lie up to `span` rows and columns apart.
#[track_caller]
fn assert_only_routes_are_allocated(grid: &Grid, span: usize) {
    let (mut rng, mut searcher) = (Rng::with_seed(1), Searcher::new());
    let mut axis = || {
        let from = rng.usize(..SIDE - span);
        [from, from + rng.usize(1..=span)]
    };
    let pairs: Vec<_> = (0..200).map(|_| (axis(), axis())).collect();
    let mut solve_all = || {
        let routes = pairs.iter().map(|&([row, to_row], [col, to_col])| {
            grid.route((row, col), (to_row, to_col)).solve_with(&mut searcher).unwrap()
        });
        routes.filter(Result::is_ok).count() as u64
    };
    let routes = solve_all().min(solve_all());
    assert!(routes > 50, "only {routes} routes");
    assert_eq!(measure(|| assert_eq!(solve_all(), routes)).count_total, PER_ROUTE * routes);
}

fn random<T: Copy>(values: &[T]) -> Vec<T> {
    let mut rng = Rng::with_seed(2);
    (0..SIDE * SIDE).map(|_| values[rng.usize(..values.len())]).collect()
}

#[test]
fn jump_point_search_allocates_only_the_route() {
    let open = random(&[true, true, true, false]);
    for moves in [Moves::Four, Moves::Eight] {
        let grid = Grid::builder().passable(Layer::new(SIDE, SIDE, &open));
        let grid = grid.rules(Rules::new().moves(moves)).build().unwrap();
        assert_only_routes_are_allocated(&grid, SIDE - 10);
    }
}

#[test]
fn a_star_allocates_only_the_route() {
    let costs = random(&[1_u8, 1, 2, 3]);
    for moves in [Moves::Four, Moves::Eight, Moves::Sixteen] {
        let grid = Grid::builder().cost(Layer::new(SIDE, SIDE, &costs));
        let grid = grid.rules(Rules::new().moves(moves).wrap(Wrap::X)).build().unwrap();
        assert_only_routes_are_allocated(&grid, 7);
    }
}

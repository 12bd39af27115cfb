//! The conveniences of the Rust interface.

use wayfield::{Cell, Error, Grid, Layer, NoRoute, Source};

fn corridor_with_a_wall() -> Grid<'static> {
    Grid::builder().passable(Layer::new(1, 5, [true, true, true, false, true])).build().unwrap()
}

#[test]
fn a_query_may_borrow_its_places() {
    let grid = corridor_with_a_wall();
    let (cells, pairs) = (vec![Cell::new(0, 0)], [(0, 0)]);
    let sources = [Source::from((0, 0)).start(1.0)];
    assert_eq!(grid.field_to(&cells).solve().unwrap().distance((0, 2)), Some(2.0));
    assert_eq!(grid.field_from(pairs.iter()).solve().unwrap().distance((0, 2)), Some(2.0));
    assert_eq!(grid.field_to(&sources[..]).solve().unwrap().distance((0, 2)), Some(3.0));
    assert_eq!(grid.matrix(&cells, &cells).solve().unwrap().costs(), [0.0]);
}

#[test]
fn a_cloned_field_outlives_the_original() {
    let field = corridor_with_a_wall().field_to([(0, 0)]).solve().unwrap();
    let direction = field.direction().unwrap().to_vec();
    let copy = field.clone();
    field.into_buffer().fill(0.0);
    assert_eq!(copy.distances()[..3], [0.0, 1.0, 2.0]);
    assert_eq!(copy.direction().unwrap(), direction);
}

#[test]
fn find_reports_a_missing_route_as_an_error() {
    let grid = corridor_with_a_wall();
    assert_eq!(grid.route((0, 0), (0, 2)).find().unwrap().cost(), 2.0);
    let error = grid.route((0, 0), (0, 4)).find().unwrap_err();
    assert!(matches!(error, Error::NoRoute(NoRoute::NotConnected { leg: 0, .. })));
    assert_eq!(error.to_string(), "the places are not connected");
}

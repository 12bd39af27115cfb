"""Any-angle moves, and the lines of every grid: points, waypoints, sight and headings."""

import os
import pickle
from pathlib import Path

import numpy as np
import pytest
from drawing import drawn, open_grid

import wayfield

ROOT = Path(__file__).parents[2]
WALL = "..#.. / ..#.. / ....."
ROUND_THE_WALL = [[0, 0], [1.5, 1.5], [1.5, 2.5], [0, 4]]


def length(points):
    return np.hypot(*np.diff(points, axis=0).T).sum()


def test_the_rules_show_any_angle_moves_and_the_mean_charge():
    grid = wayfield.Grid(cost=[[1, 3]], moves="any")
    assert (grid.rules["moves"], grid.rules["charge"]) == ("any", "mean")
    assert wayfield.Grid(**grid.layers(), **grid.rules).field_from((0, 0)).distance[0, 1] == 2


@pytest.mark.parametrize(
    ("rules", "why"),
    [
        ({"charge": "enter"}, "charge=.enter. does not go with moves=.any."),
        ({"diagonal": 1.5}, "diagonal is about whole steps"),
        ({"height": [[0, 0]], "max_climb": 1}, "max_climb is about whole steps"),
    ],
)
def test_a_rule_about_whole_steps_is_refused_by_name(rules, why):
    with pytest.raises(ValueError, match=why):
        wayfield.Grid([[1, 1]], moves="any", **rules)


def test_whole_numbers_are_refused_with_the_reason():
    with pytest.raises(ValueError, match="line at any angle is not a whole number"):
        open_grid(2, 2, moves="any").field_from((0, 0), dtype=np.uint32)


def test_a_route_is_its_polyline_and_a_route_of_steps_has_waypoints():
    route = drawn(WALL, moves="any").route((0, 0), (0, 4))
    assert route.points.tolist() == ROUND_THE_WALL
    assert route.cost == pytest.approx(length(route.points))
    steps = drawn(WALL).route((0, 0), (0, 4))
    assert steps.points.dtype == np.float64
    assert np.array_equal(steps.points, steps.cells)
    assert steps.waypoints().tolist() == ROUND_THE_WALL


def test_line_of_sight_gives_a_bool_for_one_pair_and_an_array_for_many():
    grid = drawn(WALL)
    assert grid.line_of_sight((0, 0), (0, 4)) is False
    assert grid.line_of_sight((0, 0), (1.5, 1.5)) is True
    assert grid.line_of_sight([(0, 0), (2, 0)], [(0, 4), (2, 4)]).tolist() == [False, True]
    assert grid.line_of_sight((0, 0), [(0, 1)]).tolist() == [True]
    assert grid.line_of_sight((0, 0), []).shape == (0,)
    every_cell = np.moveaxis(np.indices(grid.shape), 0, -1)
    assert grid.line_of_sight((0, 0), every_cell).sum(axis=1).tolist() == [2, 2, 3]


@pytest.mark.parametrize(
    ("points", "error", "why"),
    [
        ((3.0, 0.0), IndexError, "outside the grid"),
        ((0, -1), IndexError, "outside the grid"),
        ((np.nan, 0), ValueError, "not finite"),
        ((0.5, 1, 2), ValueError, "must be a .row, col."),
    ],
)
def test_bad_points_are_refused(points, error, why):
    grid = drawn(WALL)
    with pytest.raises(error, match=why):
        grid.line_of_sight((0, 0), points)
    with pytest.raises(error, match=why):
        grid.field_to((0, 0)).heading(points)


def test_headings_have_the_shape_of_their_points_and_cross_a_seam():
    field = open_grid(9, 40, moves="any", wrap="x").field_to((4, 1))
    assert field.heading((4, 39.25)).tolist() == field.heading((4, -0.75)).tolist() == [0, 1]
    assert field.heading([[(4.2, 1.3), (0.0, 1.0)]]).tolist() == [[[0, 0], [1, 0]]]
    np.testing.assert_allclose(
        field.heading((1, 10)), np.array([3, -9]) / np.hypot(3, 9), atol=0.05
    )


def test_fractional_points_have_coordinates():
    island = wayfield.read(height=ROOT / "examples/island.tif", walk="tobler")
    assert island.xy([(-0.5, -0.5), (0, 0.25)]).tolist() == [[4e5, 4e6], [400022.5, 3999985]]
    ends = island.lonlat([(10, 20), (11, 21)])
    np.testing.assert_allclose(island.lonlat((10.5, 20.5)), ends.mean(axis=0), atol=1e-8)


def test_the_geo_interface_has_the_line():
    office = wayfield.read(ROOT / "examples/office.yaml", moves="any")
    route = office.route("xy:1.5,1.5", "xy:23,11.5")
    line = route.__geo_interface__["geometry"]["coordinates"]
    np.testing.assert_allclose(line, office.xy(route.points))
    assert length(line) == pytest.approx(route.cost)


@pytest.mark.parametrize("moves", [8, "any"])
def test_pickles_keep_the_moves_and_the_lines(moves):
    grid = drawn(WALL, moves=moves)
    field, route = grid.field_to((0, 4)), grid.route((0, 0), (0, 4))
    same_grid, same_field, same_route = pickle.loads(pickle.dumps((grid, field, route)))
    assert same_grid.rules == grid.rules
    assert np.array_equal(same_field.heading((0.2, 0.3)), field.heading((0.2, 0.3)))
    for copy in (same_route, pickle.loads(pickle.dumps(same_route))):
        assert np.array_equal(copy.points, route.points)
        assert copy.waypoints().tolist() == ROUND_THE_WALL


def test_a_released_pickle_of_a_route_gives_its_turns_as_waypoints():
    route = pickle.loads((ROOT / "tests/released/pickles/route.pickle").read_bytes())
    assert np.array_equal(route.points, route.cells)
    assert np.array_equal(route.waypoints(), route.turns)


def willow(**rules):
    """The map of an office for a robot, with 1000 cells that all connect."""
    if "WAYFIELD_DATA" not in os.environ:
        pytest.skip("needs WAYFIELD_DATA")
    path = Path(os.environ["WAYFIELD_DATA"], "ros/willow-full-0.05.yaml")
    grid, rng = wayfield.read(path, clearance=0.25, **rules), np.random.default_rng(0)
    tries = rng.choice(np.argwhere(grid.open_cells()), 5)
    reached = max((np.isfinite(grid.field_from(cell).distance) for cell in tries), key=np.sum)
    return grid, rng.choice(np.argwhere(reached), 1000)


@pytest.mark.parametrize("moves", [8, "any"])
def test_routes_on_willow_have_about_ten_waypoints(moves):
    grid, cells = willow(moves=moves)
    routes = grid.routes(cells[:50], cells[50:100])
    lines = [route.waypoints() for route in routes]
    assert np.median([len(line) for line in lines]) <= 15
    for route, line in zip(routes, lines, strict=True):
        assert grid.line_of_sight(line[:-1], line[1:]).all()
        assert 0.05 * length(line) <= route.length * 1.006


@pytest.mark.parametrize("moves", [8, "any"])
def test_a_thousand_agents_on_willow_follow_the_headings_and_arrive(moves):
    grid, cells = willow(moves=moves)
    field, is_open = grid.field_to(cells[0]), grid.open_cells()
    agents = cells + np.random.default_rng(1).uniform(-0.49, 0.49, cells.shape)
    for _ in range(int(3 * field.distance[tuple(cells.T)].max() / 0.05)):
        agents = agents[abs(agents - cells[0]).max(axis=1) > 0.5]
        agents += 0.5 * field.heading(agents)
        # An agent on the edge of a wall is in the open cell beside it.
        touched = [agents + np.array([up, left]) for up in (-1e-9, 1e-9) for left in (-1e-9, 1e-9)]
        assert np.any([is_open[tuple(it.round().astype(int).T)] for it in touched], axis=0).all()
    assert len(agents) == 0

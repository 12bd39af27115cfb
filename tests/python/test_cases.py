"""Kinds of fault that path finders are known for, each with its right answer."""

from math import inf, sqrt

import numpy as np
import pytest
from drawing import drawn, numbers, open_grid
from numpy.testing import assert_allclose, assert_array_equal

from wayfield import AT_SOURCE, STEPS, Grid


def cost(grid, start, goal):
    """The cost of a route, once a field each way and a matrix agree with it."""
    route = grid.route(start, goal)
    expected = pytest.approx(inf if route is None else route.cost, rel=1e-9)
    assert grid.field_from(start).distance[goal] == expected
    assert grid.field_to(goal).distance[start] == expected
    assert grid.matrix(start, goal)[0, 0] == expected
    return route and route.cost


def test_a_cell_is_row_then_column():
    grid = open_grid(2, 5)
    assert cost(grid, (0, 0), (1, 4)) == 5
    with pytest.raises(IndexError, match=r"\(4, 1\) is outside.*\(row, col\)"):
        grid.route((0, 0), (4, 1))


def test_the_route_from_a_cell_to_itself_is_that_cell():
    route = open_grid(3, 3).route((1, 1), (1, 1))
    assert (route.cells.tolist(), route.cost, route.arrived) == ([[1, 1]], 0, True)


def test_a_blocked_start_has_no_route_and_is_no_source():
    grid = drawn("#..")
    assert grid.route((0, 0), (0, 2)) is None
    with pytest.raises(ValueError, match=r"\(0, 0\) is blocked"):
        grid.field_from((0, 0))


def test_a_negative_index_does_not_count_from_the_end():
    with pytest.raises(IndexError, match="negative"):
        open_grid(3, 3).field_from((-1, 0))


def test_an_unreachable_goal_has_no_partial_route():
    assert cost(drawn(".#."), (0, 0), (0, 2)) is None


def test_a_tie_for_closest_goes_to_the_cheaper_route():
    route = drawn("..... / ..#.. / .#.#. / ..#.. / .....").route((4, 0), (2, 2), closest=True)
    assert (route.cells[-1].tolist(), route.cost, route.arrived) == ([3, 1], 2, False)


@pytest.mark.parametrize("dtype", [np.int16, np.float32])
def test_nodata_is_no_bargain(dtype):
    costs = numbers("1 -9999 1 / 1 1 1", dtype)
    assert cost(Grid(cost=np.ma.masked_equal(costs, -9999)), (0, 0), (0, 2)) == 4
    with pytest.raises(ValueError, match=r"\(0, 1\) is negative.*mask it"):
        Grid(cost=costs)


def test_a_cost_of_zero_is_free_and_directions_lead_home():
    field = Grid(cost=[[1, 0, 0, 1]]).field_from((0, 0))
    assert_array_equal(field.distance, [[0, 0, 0, 1]])
    assert field.direction[0, 0] == AT_SOURCE
    assert [STEPS[code] for code in field.direction[0, 1:]] == [(0, -1)] * 3


def test_a_field_to_a_source_charges_in_the_direction_of_travel():
    assert_array_equal(Grid(cost=[[5, 1]]).field_to((0, 0)), [[0, 5]])


def test_a_beaten_source_leads_to_the_one_that_beat_it():
    field = open_grid(1, 3).field_from([(0, 0), (0, 2)], start=[-5, 0])
    assert_array_equal(field.distance, [[-5, -4, -3]])
    assert_array_equal(field.nearest, [[0, 0, 0]])
    assert_array_equal(field.direction, [[254, 4, 4]])


def test_costs_below_one_do_not_mislead_a_route():
    assert cost(Grid(cost=numbers("1 1 1 / .1 .1 .1")), (0, 0), (0, 2)) == pytest.approx(1.3)


def test_a_route_makes_no_needless_detour():
    assert cost(Grid(cost=numbers("1 2 1 1 / 1 1 1 1")), (0, 0), (0, 3)) == 4


def test_a_route_crosses_the_seam_when_that_is_shorter():
    assert cost(open_grid(5, 5, wrap="x"), (2, 3), (0, 0)) == 4
    assert cost(open_grid(5, 5, wrap="xy", moves=8), (0, 0), (4, 4)) == sqrt(2)


@pytest.mark.parametrize(
    ("corners", "between_two", "round_one"),
    [("avoid", None, 2), ("cut", None, sqrt(2)), ("squeeze", sqrt(2), sqrt(2))],
)
def test_corners(corners, between_two, round_one):
    assert cost(drawn(".# / #.", moves=8, corners=corners), (0, 0), (1, 1)) == between_two
    assert cost(drawn(".# / ..", moves=8, corners=corners), (0, 0), (1, 1)) == round_one


def test_a_knight_never_jumps_a_wall():
    assert cost(drawn(".#. / .#.", moves=16, corners="squeeze"), (0, 0), (1, 2)) is None


def test_cells_that_are_not_square():
    field = open_grid(2, 2, spacing=(3, 4), moves=8).field_from((0, 0))
    assert_array_equal(field, [[0, 4], [3, 5]])


def test_a_limit_does_not_leak():
    assert_array_equal(open_grid(1, 5).field_from((0, 0), limit=2), [[0, 1, 2, inf, inf]])


def test_float32_costs_are_not_summed_in_float32():
    field = Grid(cost=numbers("1 16777216 1", np.float32)).field_from((0, 0))
    assert field.distance[0, 2] == 16777217


def test_a_distance_never_overflows_in_silence():
    grid = Grid(cost=numbers("1 4000000000 4000000000", np.uint32))
    assert grid.field_from((0, 0)).distance[0, 2] == 8_000_000_000
    with pytest.raises(OverflowError):
        grid.field_from((0, 0), dtype=np.uint32)


def test_the_mean_charge():
    field = Grid(cost=numbers("1 2 4 / 3 5 1"), moves=8, charge="mean").field_from((0, 0))
    assert_allclose(field, numbers("0 1.5 4.5 / 2 4.2426 3.6213"), atol=1e-4)


@pytest.mark.parametrize(
    ("rise", "langmuir", "tobler"),
    [(0, 7.2, 7.1475), (1, 13.2, 10.1428), (-1, 5.2002, 7.1475), (-3, 13.1994, 14.3933)],
)
def test_the_seconds_of_one_step(rise, langmuir, tobler):
    for walk, seconds in [("langmuir", langmuir), ("tobler", tobler)]:
        grid = Grid(height=[[0, rise]], spacing=10, walk=walk)
        assert cost(grid, (0, 0), (0, 1)) == pytest.approx(seconds, abs=1e-4)


@pytest.mark.parametrize(
    ("rule", "reached"),
    [({"max_climb": 1}, 3), ({"max_drop": 1}, 2), ({"max_slope": 64}, 3), ({"max_slope": 45}, 2)],
)
def test_each_limit_on_heights(rule, reached):
    field = Grid(height=[[0, 1, -1, 2]], **rule).field_from((0, 0))
    assert np.isfinite(field).sum() == reached


def test_a_diagonal_of_a_chosen_length():
    assert cost(open_grid(3, 4, moves=8, diagonal=1.5), (0, 0), (2, 3)) == 4


def test_clearance_shuts_a_narrow_gap():
    picture = "..#.. / ..... / ..#.."
    assert cost(drawn(picture, clearance=1), (1, 0), (1, 4)) == 4
    assert cost(drawn(picture, clearance=1.1), (1, 0), (1, 4)) is None


def test_spacing_row_by_row():
    grid = open_grid(2, 2, spacing=np.array([[1, 10], [3, 4]]))
    assert_array_equal(grid.field_from((0, 0)), [[0, 8], [2, 6]])

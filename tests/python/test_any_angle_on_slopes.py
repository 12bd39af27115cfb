"""Any-angle moves beside cliffs, on real mountains and near walls."""

import os
from pathlib import Path

import numpy as np
import pytest

import wayfield


def on_real_map(name, **rules):
    if "WAYFIELD_DATA" not in os.environ:
        pytest.skip("needs WAYFIELD_DATA")
    return wayfield.read(height=Path(os.environ["WAYFIELD_DATA"], name), **rules)


def hood(walk, moves="any"):
    return on_real_map("dem/lf_elev_220_mt_hood_utm.tif", walk=walk, moves=moves)


def test_a_field_beside_a_cliff_ends():
    rules = {"height": [[0, 30, 30], [0, 30, 0]], "walk": "tobler", "charge": "mean"}
    free, steps = (wayfield.Grid(**rules, moves=it).field_from((0, 0)) for it in ("any", 8))
    assert (free.distance <= steps.distance).all()
    assert free.route((1, 2)).cost <= steps.distance[1, 2] * (1 + 1e-9)


def test_a_route_on_a_steep_mountain_beats_sixteen_moves():
    ends = (413, 520), (421, 500)
    assert hood("tobler", 16).route(*ends).cost == pytest.approx(2550, abs=1)
    assert hood("tobler").route(*ends).cost < 2400


def test_a_route_down_a_mountain_agrees_with_its_field():
    grid, start, goal = hood("langmuir"), (474, 433), (414, 550)
    cost = grid.route(start, goal).cost
    assert cost == pytest.approx(grid.field_from(start, limit=2 * cost).distance[goal], rel=0.02)


def test_a_second_goal_does_not_raise_the_cost_of_a_short_steep_route():
    grid, start, goals = hood("langmuir"), (390, 485), [(386, 485), (386, 486)]
    assert grid.route(start, goals).cost == pytest.approx(grid.route(start, goals[0]).cost)


def test_no_route_between_sites_in_a_canyon_is_dearer_than_sixteen_moves():
    free, steps = (on_real_map("zion/srtm.tif", walk="tobler", moves=it) for it in ("any", 16))
    sites = np.random.default_rng(1).integers(0, free.shape, (5, 2))
    ratios = [
        a.cost / b.cost
        for a, b in zip(*(it.all_routes(sites) for it in (free, steps)), strict=True)
    ]
    assert len(ratios) == 20
    assert max(ratios) <= 1


def test_a_limit_refuses_only_a_route_beyond_it():
    height = [[1, 0, 1, 1], [0, 1, 0, 1], [0, 0, 1, 0]]
    grid = wayfield.Grid(height=height, max_slope=40, moves="any")
    assert grid.route((0, 0), (2, 3), limit=4.4).cost == pytest.approx(13**0.5)
    assert grid.route((0, 0), (2, 3), limit=3.6) is None


def test_a_route_is_found_among_huge_costs():
    b = 1e16
    cost = [[b, 1, 1, b, 1], [b, 1, b, b, 1], [1, b, b, 1, b], [1, b, 1, b, b]]
    assert b <= wayfield.Grid(cost=cost, moves="any").route((1, 1), (3, 4)).cost <= 2 * b


def test_a_field_reaches_the_cells_that_eight_moves_do():
    passable, height = np.array([[1, 1, 0], [0, 1, 1]], bool), [[0, 1, 2], [1, 1, 2]]
    grid = wayfield.Grid(passable, height=height, max_slope=40, moves="any", corners="avoid")
    assert np.isfinite(grid.field_to((0, 0)).distance).sum() == 1


@pytest.mark.parametrize("moves", [8, "any"])
@pytest.mark.parametrize("chunks", [None, {"x": 4}])
def test_lines_keep_their_clearance(moves, chunks):
    passable, rules = np.ones((5, 7), bool), {"clearance": 2, "moves": moves, "corners": "avoid"}
    passable[2, 3] = False
    if chunks is None:
        route = wayfield.Grid(passable, **rules).route((2, 0), (2, 6))
    else:
        layer = pytest.importorskip("xarray").DataArray(passable, dims=("y", "x")).chunk(chunks)
        route = pytest.importorskip("wayfield.xarray").route(
            (2, 0), (2, 6), passable=layer, **rules
        )
    for line in (route.points, route.waypoints()):
        points = np.linspace(line[:-1], line[1:], 200).reshape(-1, 2)
        assert np.hypot(*np.maximum(abs(points - (2, 3)) - 0.5, 0).T).min() >= 2 - 0.71

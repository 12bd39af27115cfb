"""Costs by direction, currents, hexagons and walls, as Python gives them to the engine."""

import pickle
import runpy
from pathlib import Path

import numpy as np
import pytest
import xarray as xr
from scipy import ndimage

import wayfield
import wayfield.xarray
from wayfield import Grid

EXAMPLES = Path(__file__).parents[2] / "examples"
INF = np.inf
OPEN = np.ones((1, 3), bool)


def distances(grid, source=(0, 0)):
    return grid.field_from(source).distance.tolist()


@pytest.mark.parametrize(
    ("factor", "expected"),
    [
        (2, [0, 2, 4]),
        (np.float32(0.5), [0, 0.5, 1]),
        (True, [0, 1, 2]),
        (np.False_, [0, INF, INF]),
        (np.nan, [0, INF, INF]),
        ([[True, False, True]], [0, 1, INF]),
        ([[2, 0, 1]], [0, 2, 2]),
        (np.ma.masked_array([[True] * 3], [[0, 1, 0]]), [0, 1, INF]),
        (np.ma.masked_array([[3] * 3], [[0, 1, 0]]), [0, 3, INF]),
        (xr.DataArray([[3, -1, 3]], attrs={"_FillValue": -1}), [0, 3, INF]),
    ],
)
def test_a_factor_is_a_number_a_boolean_or_a_layer(factor, expected, tmp_path):
    assert distances(Grid(OPEN, steps={"e": factor})) == [expected]
    (tmp_path / "row.txt").write_text("...\n")
    assert distances(wayfield.read(tmp_path / "row.txt", steps={"E": factor})) == [expected]


def test_a_speed_may_have_a_unit():
    grid = Grid(OPEN, spacing=1852, speed="2 kn")
    assert distances(grid) == [pytest.approx([0, 1800, 3600])]
    assert grid.unit == "seconds"


@pytest.mark.parametrize("y", [[15, 5], [5, 15]])
@pytest.mark.parametrize("is_uniform", [True, False])
def test_the_north_of_a_current_is_the_maps(y, is_uniform):
    water = xr.DataArray(np.ones((2, 2)), {"y": y, "x": [5, 15]}, attrs={"crs": "EPSG:32633"})
    rules = {"speed": 4, "current": (0, 1 if is_uniform else water)}
    south, north = (y.index(5), 0), (y.index(15), 0)
    grid = wayfield.read(cost=water, **rules)
    for same in (grid, pickle.loads(pickle.dumps(grid)), Grid(**grid.layers(), **grid.rules)):
        assert same.route(south, north).cost == 2
    assert wayfield.xarray.route(south, north, cost=water.chunk(1), **rules).cost == 2


def test_a_current_may_be_the_only_layer_and_its_gaps_are_blocked():
    grid = Grid(current=([[1, 1, np.nan]], 0), speed=1)
    assert distances(grid) == [[0, 0.5, INF]]
    assert grid.snap((0, 2), 1) == (0, 1)


@pytest.mark.parametrize("spacing", [1, (3, 4)])
def test_wall_distance_equals_scipys(spacing):
    cells = np.random.default_rng(1).random((150, 211)) > 0.003
    expected = ndimage.distance_transform_edt(cells, spacing)
    np.testing.assert_array_equal(Grid(cells, spacing=spacing).wall_distance(), expected)


def test_a_robot_keeps_no_clearance_from_the_unknown_that_it_avoids(tmp_path):
    (tmp_path / "map.pgm").write_bytes(b"P5 6 1 255\n" + bytes([0, 254, 254, 254, 254, 205]))
    (tmp_path / "map.yaml").write_text(
        "image: map.pgm\nresolution: 1\norigin: [0, 0, 0]\n"
        "negate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.196\n"
    )
    for unknown, is_open in {"blocked": [2, 3], "avoid": [2, 3, 4], "open": [2, 3, 4, 5]}.items():
        read = wayfield.read(tmp_path / "map.yaml", unknown=unknown, clearance=1.5)
        for grid in (read, pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(read))))):
            assert np.flatnonzero(grid.open_cells()).tolist() == is_open
            assert np.flatnonzero(grid.unknown).tolist() == [5]
    assert Grid(OPEN).unknown is None


RANDOM = np.random.default_rng(2).random((3, 6, 8))


@pytest.mark.parametrize(
    "arguments",
    [
        {"steps": {"E": RANDOM[0] > 0.2, "S": RANDOM[1], "N": False, "W": 3}},
        {"speed": 2.0, "current": (RANDOM[0], -0.5)},
        {"hex": "even-q", "inflate": (3.0, 2.0)},
        {"footprint": (2, 1), "unknown": RANDOM[0] > 0.9},
        {"height": RANDOM[0], "on_foot": RANDOM[1] > 0.5, "moves": 16, "knight": "ends"},
    ],
)
def test_pickles_and_rules_give_the_same_grid_again(arguments):
    grid = Grid(RANDOM[2] < 0.97, **arguments)
    assert arguments.keys() <= grid.rules.keys() | grid.layers().keys()
    assert len(grid.rules.keys() - arguments.keys() - Grid(OPEN).rules.keys()) == 0
    field = grid.field_from(grid.snap((2, 2), 9))
    assert np.isfinite(field.distance).sum() > 9
    for same in (pickle.loads(pickle.dumps(grid)), Grid(**grid.layers(), **grid.rules)):
        assert distances(same, grid.snap((2, 2), 9)) == field.distance.tolist()
    assert (pickle.loads(pickle.dumps(field)).direction == field.direction).all()


def test_the_hint_about_corners_keeps_to_one_way_steps(recwarn):
    grid = Grid(np.eye(2, dtype=bool), moves=8, steps={"SE": False})
    assert grid.route((0, 0), (1, 1)) is None
    assert not recwarn


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"steps": {"east": 1}}, "steps has no step"),
        ({"steps": {"NE": 1}}, "steps names NE, but 4 moves have"),
        ({"steps": {"E": 1, "e": 2}}, "steps names e twice"),
        ({"steps": [1, 2]}, "steps must be a dict"),
        ({"steps": {"E": None}}, "step E must be a number or a layer"),
        ({"steps": {"E": [1, 2, 3]}}, "step E must have 2 dimensions"),
        ({"steps": {"E": [[1, -2, 3]]}}, r"step E is -2.0 at \(0, 1\)"),
        ({"speed": 1, "current": 1}, "current must be a pair"),
        ({"current": (1, 0)}, "current needs the speed"),
        ({"speed": "fast"}, "speed 'fast' is not a number"),
        ({"hex": "odd"}, "hex must be one of odd-r"),
        ({"inflate": 2}, "inflate must be two numbers"),
        ({"footprint": (1.5, 1)}, "footprint must be whole numbers"),
        ({"unknown": "avoid"}, "unknown must be a mask"),
    ],
)
def test_bad_arguments_are_refused_by_name(arguments, message):
    with pytest.raises(ValueError, match=message):
        Grid(OPEN, **arguments)


def test_a_bad_factor_in_a_chunk_is_named_by_its_cell_in_the_raster():
    factors = xr.DataArray(np.ones((4, 6)), dims=("y", "x"))
    factors[3, 5] = -1
    with pytest.raises(ValueError, match=r"step E is -1.0 at \(3, 5\)"):
        wayfield.xarray.field_from((0, 0), cost=abs(factors).chunk(2), steps={"E": factors})


def test_the_hex_example_goes_round_the_river(capsys):
    board = runpy.run_path(str(EXAMPLES / "hex_range.py"))["board"]
    last = capsys.readouterr().out.splitlines()[-1]
    assert last == "round the river: [[2, 3], [3, 3], [4, 4], [3, 4]]"
    assert board.route((3, 3), (3, 4)).cost == board.route((3, 4), (3, 3)).cost == 2


@pytest.mark.parametrize("share", [0.3, 0.01, 2e-4, 3e-5])
@pytest.mark.parametrize("spacing", [1, (3, 0.5)])
def test_wall_distance_is_scipys_whether_walls_are_near_or_far(share, spacing):
    is_open = np.random.default_rng(3).random((230, 411)) > share
    is_open[100, 7] = False
    found = wayfield.Grid(is_open, spacing=spacing).wall_distance()
    expected = ndimage.distance_transform_edt(is_open, sampling=spacing)
    np.testing.assert_allclose(found, expected, rtol=1e-14)

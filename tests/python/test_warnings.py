"""Calls that are likely mistakes come with a warning, and their right forms with none."""

import pickle

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from test_files import write_tif

import wayfield

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

ROAD = np.eye(6, dtype=bool)
ONE_WALL = wayfield.Grid([[1, 0, 1]])


def dem(**attrs):
    return xr.DataArray([[0, 30, 60]], {"y": [15], "x": [15, 45, 75]}, attrs=attrs)


def test_coordinates_with_no_reference_system():
    heights = xr.DataArray(np.zeros((2, 2)), {"y": [45, 15], "x": [15, 45]})
    with pytest.warns(UserWarning, match="no reference system") as caught:
        assert wayfield.Grid(height=heights, walk="tobler").rules["spacing"] == 30
    assert caught[0].filename == __file__
    wayfield.Grid(height=heights, walk="tobler", spacing=30)


def test_coordinates_that_count_cells_need_no_warning():
    wayfield.Grid(cost=xr.DataArray(np.ones((2, 3)), {"y": [1, 0], "x": [0, 1, 2]}))
    wayfield.Grid(cost=xr.DataArray(np.ones((2, 3))))


@pytest.mark.parametrize("attrs", [{"units": "ft"}, {"units": "cm"}, {"crs": "EPSG:2263+6360"}])
def test_with_spacing_grid_converts_no_units_and_warns_of_them(attrs):
    with pytest.warns(UserWarning, match="Grid converts no units"):
        grid = wayfield.Grid(height=dem(**attrs), walk="tobler", spacing=30)
    assert grid.layers()["height"].tolist() == [[0, 30, 60]]
    wayfield.Grid(height=dem(units="metres"), walk="tobler", spacing=30)


def test_a_scale_that_may_be_out_of_date():
    ones = xr.ones_like(dem(scale_factor=0.5))
    with pytest.warns(UserWarning, match="cost was multiplied by 0.5, by its scale_factor"):
        assert wayfield.Grid(cost=ones, spacing=1).layers()["cost"][0, 0] == 0.5
    wayfield.Grid(cost=dem(scale_factor=1.0, add_offset=0.0), spacing=1)


@pytest.mark.parametrize("cost", [[[True, False, True]], ROAD, xr.DataArray(ROAD)])
def test_booleans_as_costs(cost):
    with pytest.warns(UserWarning, match="False costs 0.*passable"):
        wayfield.Grid(cost=cost)


def test_a_file_of_booleans_as_costs(tmp_path):
    np.save(tmp_path / "road.npy", ROAD)
    with pytest.warns(UserWarning, match="as cost=, its cells of 0 cost nothing"):
        wayfield.read(cost=tmp_path / "road.npy")


@pytest.mark.parametrize("query", ["route", "routes", "matrix", "corridor", "field_to"])
def test_a_road_of_cells_that_touch_at_corners(query, tmp_path):
    places = [(0, 0)] if query == "field_to" else [(0, 0), (5, 5)]
    write_tif(tmp_path / "road.tif", ROAD * np.uint8(3), nodata=0)
    for grid in (wayfield.Grid(ROAD, moves=8), wayfield.read(cost=tmp_path / "road.tif")):
        with pytest.warns(UserWarning, match='corners="squeeze" connects them'):
            getattr(grid, query)(*places)
        getattr(grid, query)(*places)
    for grid in (
        wayfield.Grid(ROAD),
        wayfield.Grid(ROAD, moves=8, corners="avoid"),
        wayfield.read(cost=tmp_path / "road.tif", corners="avoid"),
        wayfield.Grid(np.diag([1, 0, 1, 1, 1, 1]), moves=8),
    ):
        getattr(grid, query)(*places)


@pytest.mark.parametrize(("mask", "why"), [([[0, 1, 0]], "is blocked"), ([[0, 0, 0]], "no cell")])
def test_a_mask_that_gives_no_source(mask, why):
    with pytest.warns(UserWarning, match=f"mask of sources gives no place: .*{why}"):
        assert np.isinf(ONE_WALL.field_from(np.array(mask, bool))).all()
    ONE_WALL.field_from(np.array([[0, 1, 1]], bool))


def test_a_mask_file_that_is_wholly_blocked(tmp_path):
    np.save(tmp_path / "mask.npy", np.array([[0, 1, 0]], np.uint8))
    with pytest.warns(UserWarning, match=r"mask\.npy marks is blocked"):
        ONE_WALL.field_from(tmp_path / "mask.npy")


def test_each_from_places_to_themselves():
    grid, places = wayfield.Grid([[1, 1, 1]]), [(0, 0), (0, 2)]
    with pytest.warns(UserWarning, match="length 0; matrix"):
        grid.routes(places, places, each=True)
    grid.routes(places, places[:1], each=True)


@pytest.mark.parametrize(
    ("column", "name"),
    [
        ({"name": ["well", "hut"]}, "hut"),
        ({"ID": [7, 8]}, "8"),
        ({"id": [np.nan, 8], "size": [1, 2]}, "8"),
        ({"id": [1, 2], "Name": ["well", "hut"]}, "hut"),
        ({"label": ["well", None]}, "cell:0,1"),
    ],
)
def test_a_table_names_its_places_as_its_file_does(column, name, tmp_path):
    write_tif(tmp_path / "cost.tif", np.full((1, 4), 2, np.uint8))
    grid = wayfield.read(cost=tmp_path / "cost.tif")
    table = pd.DataFrame({"row": [0, 0], "col": [3, 1]} | column)
    assert grid.route((0, 0), table).__geo_interface__["properties"]["to"] == name
    assert grid.route(table.iloc[1], (0, 0)).__geo_interface__["properties"]["from"] == name
    assert pickle.loads(pickle.dumps(grid.field_to(table))).nearest.tolist() == [[1, 1, 0, 0]]

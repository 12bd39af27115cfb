"""DataArrays and GeoDataFrames lie where they say, and outputs lie on them."""

import os
import pickle
from functools import partial
from pathlib import Path

import geopandas as gpd
import numpy as np
import pytest
import rioxarray
import xarray as xr
from numpy.testing import assert_allclose, assert_array_equal
from test_files import write_tif

import wayfield
import wayfield.xarray

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

TRANSFORM = (30.1, 0, 500_000.7, 0, -30.1, 5_000_000.3)
HEIGHTS = np.add.outer(np.arange(20.0), np.arange(20.0)) * 3


@pytest.fixture
def dem(tmp_path):
    write_tif(tmp_path / "dem.tif", HEIGHTS, TRANSFORM, "EPSG:32633")
    with rioxarray.open_rasterio(tmp_path / "dem.tif") as array:
        return array[0].load()


@pytest.mark.skipif("WAYFIELD_DATA" not in os.environ, reason="needs WAYFIELD_DATA")
def test_a_real_dem_keeps_every_row_under_its_own_field():
    path = Path(os.environ["WAYFIELD_DATA"], "zion", "srtm.tif")
    dem = rioxarray.open_rasterio(path)[0]
    for given in (path, dem):
        t = wayfield.read(height=given, walk="tobler").field_from((200, 200)).to_xarray()
        assert dem.where(t < 3600).shape == (457, 465)


def test_an_output_has_the_axes_of_the_layer_that_others_are_aligned_to(dem):
    coarse = dem[::2, ::2].rename(y="northing", x="easting")
    grid = wayfield.read(cost=dem + 1, align=coarse)
    output = grid.field_from((0, 0)).to_xarray("nearest")
    xr.testing.assert_identical(output.coords.to_dataset(), coarse.coords.to_dataset())


def test_an_output_has_the_axes_of_its_layer_whatever_the_spacing(dem):
    output = wayfield.Grid(cost=dem, spacing=1).field_from((0, 0)).to_xarray()
    xr.testing.assert_identical(output.coords.to_dataset(), dem.coords.to_dataset())


def test_a_pickle_of_a_placed_grid_holds_nothing_of_xarray(dem):
    assert b"xarray" not in pickle.dumps(wayfield.Grid(cost=dem))


@pytest.mark.parametrize("crs", ["EPSG:32633", "EPSG:4326"])
def test_a_data_array_gives_a_grid_its_spacing_and_no_other_rule(dem, crs):
    dem = dem.rio.reproject(crs, nodata=np.nan)
    grid = wayfield.Grid(height=dem, walk="tobler")
    read = wayfield.read(height=dem, walk="tobler", moves=4, charge="enter")
    assert (grid.transform, grid.crs, grid.rules) == (read.transform, crs, read.rules)
    assert_array_equal(grid.field_from((5, 5)), read.field_from((5, 5)))
    assert grid.route((5, 5), (5, 6)).cost < 60


def test_heights_in_feet_become_metres(dem):
    feet = (dem / 0.3048).assign_attrs(units="ft")
    metres = wayfield.Grid(height=dem, walk="tobler")
    for make in (
        lambda: wayfield.Grid(height=feet, walk="tobler"),
        lambda: metres.replace(height=feet),
    ):
        with pytest.warns(UserWarning, match="height was multiplied by 0.3048"):
            assert_allclose(make().layers()["height"], HEIGHTS)


def test_a_data_array_with_x_first_keeps_its_rows(dem):
    grid = wayfield.Grid(cost=dem[:, :7].T)
    assert grid.shape == (7, 20)
    assert_allclose(grid.xy((2, 9)), (dem.x[2], dem.y[9]), rtol=1e-12)
    assert grid.field_from((0, 0)).to_xarray().dims == ("x", "y")


def test_data_arrays_that_lie_apart_are_refused(dem):
    with pytest.raises(ValueError, match="do not line up"):
        wayfield.Grid(cost=dem[::-1], height=dem, walk="tobler")
    with pytest.raises(ValueError, match="transpose it"):
        wayfield.Grid(cost=dem.T, height=dem, walk="tobler")
    with pytest.raises(ValueError, match="do not line up"):
        wayfield.Grid(cost=dem).replace(cost=dem[::-1])
    with pytest.raises(ValueError, match=r"uneven.*give spacing"):
        wayfield.Grid(cost=dem[[0, 1, 5]])


def clinics(dem, crs):
    points = gpd.points_from_xy(dem.x[[3, 12]], dem.y[[4, 15]], crs=32633).to_crs(crs)
    return gpd.GeoDataFrame({"name": ["north", "south"]}, geometry=points)


def sources(distance):
    return np.argwhere(np.asarray(distance) == 0).tolist()


@pytest.mark.parametrize("columns", [("x", "y"), ("lon", "lat"), ("col", "row")])
@pytest.mark.parametrize("crs", ["EPSG:23033", "EPSG:4230", "ESRI:54009", "ESRI:102013"])
def test_a_frame_is_placed_by_its_geometry_and_its_crs(dem, crs, columns):
    frame = clinics(dem, crs)
    frame[columns[0]], frame[columns[1]] = frame.geometry.x, frame.geometry.y
    assert sources(wayfield.read(cost=dem + 1).field_from(frame)) == [[4, 3], [15, 12]]
    chunked = wayfield.xarray.field_from(frame, cost=dem + 1)
    assert sources(chunked.distance) == [[4, 3], [15, 12]]


def test_one_row_of_a_frame_is_a_place(dem):
    grid, frame = wayfield.read(cost=dem + 1), clinics(dem, 4326)
    route = grid.route(frame.iloc[0], frame.iloc[1])
    assert route.cells[[0, -1]].tolist() == [[4, 3], [15, 12]]
    assert route.__geo_interface__["properties"]["to"] == "south"
    with pytest.warns(UserWarning, match="one row, which has no crs"):
        assert sources(grid.field_from(frame.to_crs(32633).iloc[1])) == [[15, 12]]
    with pytest.raises(IndexError, match="outside the map"):
        grid.field_from(frame.to_crs(3035).iloc[1])


def costs_and_labels():
    axes = {"y": 5e6 - 30 * np.arange(4), "x": 5e5 + 30 * np.arange(4)}
    cost = xr.DataArray(np.ones((4, 4)), axes, ("y", "x"), attrs={"crs": "EPSG:32632"})
    labels = xr.zeros_like(cost, int)
    labels[0, 0], labels[0, 3] = 1, 2
    return cost, labels


@pytest.mark.parametrize(
    "move", [lambda it: it.sortby("y"), lambda it: it.T, lambda it: it.assign_coords(x=it.x + 30)]
)
@pytest.mark.parametrize(
    "use",
    [
        lambda grid, labels: grid.network(labels),
        lambda grid, labels: grid.field_from(labels == 1),
        lambda grid, labels: grid.field_from((2, 2), avoid=labels == 1),
        lambda grid, labels: grid.field_from((2, 2), start=labels),
        lambda grid, labels: grid.set(labels == 1, cost=2),
    ],
)
def test_places_that_lie_elsewhere_than_the_grid_are_refused(use, move):
    cost, labels = costs_and_labels()
    for grid in (
        wayfield.Grid(cost=cost),
        wayfield.Grid(cost=cost, crs="EPSG:32633"),
        wayfield.read(cost=cost),
    ):
        use(grid, labels)
        use(grid, move(labels).values)
        with pytest.raises(ValueError, match="and the grid do not line up"):
            use(grid, move(labels))


@pytest.mark.parametrize(
    "more",
    [
        lambda it: {"current": (it / 4, 0), "speed": 2},
        lambda it: {"steps": {"E": it + 2.0}},
        lambda it: {"unknown": it == 2},
    ],
)
def test_further_layers_that_lie_elsewhere_are_refused(more):
    cost, labels = costs_and_labels()
    for make in (partial(wayfield.Grid, cost=cost), wayfield.Grid(cost=cost).replace):
        make(**more(labels))
        with pytest.raises(ValueError, match="and the grid do not line up"):
            make(**more(labels.sortby("y")))


def test_labels_may_have_nodata_and_a_band():
    cost, labels = costs_and_labels()
    grid, stored = (
        wayfield.Grid(cost=cost),
        labels.where(labels > 0, 255).assign_attrs(_FillValue=255),
    )
    network = grid.network(stored.expand_dims("band"))
    assert (network.groups, network.costs.tolist()) == ([[0, 1]], [90])
    with pytest.raises(ValueError, match=r"places has shape \(3, 4\), but the grid \(4, 4\)"):
        grid.network(labels[:3])
    with pytest.warns(UserWarning, match="places marks no area"):
        grid.network(0 * labels)

"""Coordinates, nodata and masks as xarray users have them, against the same files read whole."""

import doctest
import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import rasterio
import rioxarray
import xarray as xr
from rasterio.transform import Affine
from worlds import GEOTIFF, assert_follows_directions, assert_same_bits, raster

import wayfield
import wayfield.xarray

pytestmark = pytest.mark.filterwarnings(
    "ignore::PendingDeprecationWarning:rioxarray",
    "ignore:Transform that is",
    "ignore:the map has no",
)

SHAPE = 13, 18
PLACEMENTS = {
    "utm": ("EPSG:32633", Affine(30.1, 0, 500_000.3, 0, -30.1, 5_000_000.7)),
    "south up": ("EPSG:32633", Affine(10, 0, 500_000, 0, 25, 5_000_000)),
    "turned": ("EPSG:32633", Affine(8, 6, 500_000, 6, -8, 5_000_000)),
    "feet": ("EPSG:2263", Affine(100, 0, 980_000, 0, -100, 200_000)),
    "degrees": ("EPSG:4326", Affine(1 / 3, 0, 10.1, 0, -1 / 3, 62.3)),
    "mercator": ("EPSG:3857", Affine(5000, 0, 1e6, 0, -5000, 8e6)),
    "globe": ("EPSG:4326", Affine(20, 0, -180, 0, -10, 65)),
    "repeated column": ("EPSG:4326", Affine(360 / 17, 0, -180 - 180 / 17, 0, -15, 97.5)),
}


def write(path, values, placement, nodata=None, scale=1.0):
    crs, transform = PLACEMENTS[placement]
    profile = {"height": SHAPE[0], "width": SHAPE[1], "count": 1, "dtype": values.dtype}
    with rasterio.open(path, "w", crs=crs, transform=transform, nodata=nodata, **profile) as file:
        file.write(values, 1)
        file.scales = [scale]
    return path


def opened(path, **options):
    return rioxarray.open_rasterio(path, chunks={"y": 7, "x": 17}, **options)


def costs():
    values = np.random.default_rng(1).integers(1, 99, SHAPE).astype(np.int16)
    values[3:9, 8] = -9999
    return values


@pytest.mark.parametrize("placement", PLACEMENTS)
def test_a_geotiff_gives_what_it_gives_when_read_whole(placement, tmp_path):
    path = write(tmp_path / "cost.tif", costs(), placement, nodata=-9999, scale=0.1)
    grid, cost = wayfield.read(cost=path), opened(path)
    cells = [(2, 1), (10, 12)]
    expected = grid.field_from(cells)
    x, y = grid.xy(cells).T
    found = wayfield.xarray.field_from({"x": x, "y": y}, cost=cost, nearest=True)

    expected.save(tmp_path / "expected.tif")
    found.distance.rio.to_raster(tmp_path / "found.tif")
    with rasterio.open(tmp_path / "expected.tif") as whole:
        distance = whole.read(1, masked=True).filled(np.inf)
        with rasterio.open(tmp_path / "found.tif") as chunked:
            assert chunked.crs == whole.crs
            assert chunked.transform.almost_equals(whole.transform)
            np.testing.assert_array_equal(chunked.read(1).astype(distance.dtype), distance)
    assert found.distance.chunks == cost.chunks[1:]
    assert_same_bits(found.distance[:, : grid.shape[1]], expected.distance)
    assert_same_bits(found.nearest[:, : grid.shape[1]], expected.nearest)

    lon, lat = grid.lonlat((5, 16))
    route = wayfield.xarray.route((2, 1), {"lon": lon, "lat": lat}, cost=cost)
    assert_follows_directions(route, grid.field_from((2, 1)), (5, 16))


@pytest.mark.parametrize("placement", ["utm", "repeated column"])
@pytest.mark.parametrize("masked", [False, True])
def test_nearest_takes_the_values_of_a_mask_of_numbers(placement, masked, tmp_path):
    marks = np.zeros(SHAPE, np.uint8)
    marks[1, 1:4], marks[5, 7:10], marks[9, 17], marks[0, 0] = 7, 3, 40, 255
    cost = write(tmp_path / "cost.tif", costs(), placement, nodata=-9999)
    mask = write(tmp_path / "mask.tif", marks, placement, nodata=255)
    expected = wayfield.read(cost=cost).field_to(mask)
    sources, cost = opened(mask, masked=masked), opened(cost, masked=masked)
    found = wayfield.xarray.field_to(sources, cost=cost, nearest=True)
    assert set(expected.nearest.flat) == {-1, 3, 7, 40}
    assert_same_bits(found.nearest[:, : expected.grid.shape[1]], expected.nearest)


def test_a_slice_of_a_geotiff_keeps_its_cell_size(tmp_path):
    cost = opened(write(tmp_path / "cost.tif", np.ones(SHAPE), "utm"))
    part = cost[:, 3:, 5:]
    source = {"x": part.x[0], "y": part.y[0]}
    assert wayfield.xarray.field_from(source, cost=part).distance[0, 1] == 30.1
    thinned = wayfield.xarray.field_from(source, cost=part[:, :, ::2]).distance
    assert float(thinned[0, 1]) == pytest.approx(60.2)


def test_the_reference_system_survives_zarr(tmp_path):
    cost = opened(write(tmp_path / "cost.tif", np.ones(SHAPE), "degrees"))
    field = wayfield.xarray.field_from((0, 0), cost=cost)
    field.to_zarr(tmp_path / "field", consolidated=False)
    back = xr.open_dataset(
        tmp_path / "field", engine="zarr", decode_coords="all", consolidated=False
    )
    assert back.distance.rio.crs == cost.rio.crs
    xr.testing.assert_equal(back.distance, field.distance)
    plain = xr.open_zarr(tmp_path / "field", consolidated=False).distance
    plain = plain.drop_vars("spatial_ref", errors="ignore").assign_coords(x=cost.x.values)
    with pytest.warns(UserWarning, match="decode_coords='all'") as caught:
        wayfield.xarray.field_from((0, 0), cost=plain)
    assert caught[0].filename == __file__


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize("way", [1, -1])
def test_latitude_and_longitude_are_degrees_without_a_reference_system(dtype, way):
    coords = {"lat": np.array([59.99, 60, 60.01], dtype)[::way], "lon": np.array([7, 7.01], dtype)}
    cost = xr.DataArray(np.ones((3, 2)), coords).chunk(1)
    distance = wayfield.xarray.field_from({"lon": 7, "lat": 60}, cost=cost).distance
    # A degree at 60° N is 111.412 km along the meridian, and 55.800 km along the parallel.
    np.testing.assert_allclose(distance.values[[0, 1], [0, 1]], [1114.12, 558.0], rtol=1e-3)


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("placement", ["degrees", "mercator", "globe", "turned"])
def test_an_emptied_grid_mapping_is_warned_of(placement, tmp_path):
    cost = opened(write(tmp_path / "cost.tif", np.ones(SHAPE), placement))
    emptied = xr.where(cost > 0, 1.0, 5.0, keep_attrs=False).assign_coords(spatial_ref=0)
    with pytest.warns(UserWarning, match=r"cost has lost .*rio\.write_crs") as caught:
        wayfield.xarray.field_from((0, 0), cost=emptied)
    assert caught[0].filename == __file__
    wayfield.xarray.field_from((0, 0), cost=emptied, spacing=1)
    if placement != "turned":
        found = wayfield.xarray.field_from((0, 0), cost=emptied.rio.write_crs(cost.rio.crs))
        expected = wayfield.xarray.field_from((0, 0), cost=cost)
        np.testing.assert_allclose(found.distance, expected.distance)


@pytest.mark.parametrize(
    ("crs", "message"),
    [
        (None, "the map has no reference system"),
        ("EPSG:2263", "heights are taken as metres"),
    ],
)
def test_lengths_in_doubt_are_warned_of_as_read_does(crs, message, tmp_path, monkeypatch):
    top = 2e5 if crs == "EPSG:2263" else 7.97e6
    monkeypatch.setitem(PLACEMENTS, "odd", (crs, Affine(10, 0, 1e6, 0, -10, top)))
    path = write(tmp_path / "height.tif", np.ones(SHAPE), "odd")
    with pytest.warns(UserWarning, match=message):
        wayfield.read(height=path, max_climb=1)
    with pytest.warns(UserWarning, match=message):
        wayfield.xarray.field_from((0, 0), height=opened(path), max_climb=1)


@pytest.mark.parametrize("table", [dict, pd.DataFrame])
@pytest.mark.parametrize("place", [{"x": [25], "y": [5]}, {"col": [2], "row": [0]}])
def test_a_table_gives_its_starts(table, place):
    cost = xr.DataArray(np.ones((2, 3)), {"y": [5, 15], "x": [5, 15, 25]}).chunk(2)
    sources = table(place | {"start": [100]})
    for start, expected in [(None, [120, 110, 100]), (1, [21, 11, 1])]:
        found = wayfield.xarray.field_from(sources, cost=cost, start=start)
        assert found.distance.values[0].tolist() == expected
    with pytest.raises(ValueError, match="takes no starts; drop them from goal"):
        wayfield.xarray.route((0, 0), sources, cost=cost)


def test_a_comparison_does_not_inherit_nodata():
    passable = raster([[True, True, False]], (1, 2), _FillValue=1, scale_factor=0.1)
    assert wayfield.xarray.field_from((0, 0), passable=passable).distance[0, 1] == 1


def test_nan_and_masked_cells_are_blocked():
    expected = wayfield.Grid([[1, 0, 1], [1, 1, 1]], **GEOTIFF).field_from((0, 0)).distance
    holed = raster([[1, np.nan, 1], [1, 1, 1]], (1, 2))
    masked = holed.fillna(-1).astype(np.int16)
    masked = masked.copy(data=masked.data.map_blocks(np.ma.masked_less, 0))
    for layers in [{"passable": holed}, {"cost": holed}, {"passable": masked}, {"cost": masked}]:
        assert_same_bits(wayfield.xarray.field_from((0, 0), **layers).distance, expected)


def test_heights_in_feet_become_metres():
    height = raster([[0, 3, 7]], (1, 2), units="ft")
    found = wayfield.xarray.field_from((0, 0), height=height, max_climb=1).distance
    assert found.values.tolist() == [[0, 1, np.inf]]


@pytest.mark.skipif("WAYFIELD_DATA" not in os.environ, reason="needs WAYFIELD_DATA")
@pytest.mark.parametrize("name", ["etopo1_1deg", "south-up", "storml_elev", "zh_dem_25"])
def test_walking_times_on_real_maps(name):
    path = Path(os.environ["WAYFIELD_DATA"], "dem", f"{name}.tif")
    grid = wayfield.read(height=path, walk="tobler", moves=16)
    source = np.argwhere(grid.open_cells())[grid.open_cells().sum() // 2]
    chunks = {"y": grid.shape[0] // 2 + 1, "x": grid.shape[1] // 2 + 1}
    height = rioxarray.open_rasterio(path, chunks=chunks)
    found = wayfield.xarray.field_to(source, height=height, walk="tobler", moves=16)
    assert_same_bits(found.distance[:, : grid.shape[1]], grid.field_to(source).distance)


@pytest.mark.parametrize("name", [None, *wayfield.xarray.__all__])
def test_the_examples_in_docstrings_run(name):
    thing = getattr(wayfield.xarray, name) if name else wayfield.xarray
    names = {"np": np, "wayfield": wayfield}
    examples = doctest.DocTestParser().get_doctest(thing.__doc__, names, str(name), None, 0)
    assert doctest.DocTestRunner(verbose=False).run(examples).failed == 0

"""Attributes and coordinates are obeyed as CF and rioxarray define them."""

import numpy as np
import pyproj
import pytest
import rasterio
import rioxarray
import xarray as xr
from rasterio.transform import Affine
from worlds import raster

import wayfield
import wayfield.xarray

pytestmark = pytest.mark.filterwarnings(
    "ignore::PendingDeprecationWarning", "ignore:Transform that is"
)

UTM = Affine(30, 0, 500_000, 0, -30, 5_000_000)
LEAST = np.finfo(np.float32).min


def write(path, values, crs="EPSG:32633", transform=UTM, nodata=None, **bands):
    values = values.reshape(-1, *values.shape[-2:])
    count, rows, cols = values.shape
    layout = cols, rows, count, crs, transform, values.dtype, nodata
    with rasterio.open(path, "w", "GTiff", *layout) as file:
        for name, value in bands.items():
            setattr(file, name, value)
        file.write(values)
    return path


def row_of(source=(0, 0), **arguments):
    return wayfield.xarray.field_from(source, **arguments).distance.values[0].tolist()


@pytest.mark.filterwarnings("ignore:cost is blocked outside")
@pytest.mark.parametrize(
    ("dtype", "values", "attrs"),
    [
        ("f4", [9999, np.nan], {"_FillValue": np.nan, "missing_value": 9999}),
        ("i2", [-1, 9999], {"_FillValue": -1, "missing_value": 9999}),
        ("i2", [98, 99], {"missing_value": np.array([98, 99])}),
        ("u1", [9, 9], {"fill_value": 9}),
        ("f8", [9, 9], {"nodata": "9"}),
        ("f4", [-3.4028230607370965e38, LEAST], {"_FillValue": -3.4028230607370965e38}),
        ("i1", [-1, -1], {"_FillValue": -1, "_Unsigned": "true"}),
        ("i2", [-5, 101], {"valid_range": [0, 100]}),
        ("f4", [101, 200], {"valid_max": 100}),
    ],
)
def test_every_mark_of_missing_data_blocks(dtype, values, attrs):
    cost = xr.DataArray(np.array([[1, 1, 1], [1, *values]], dtype), attrs=attrs)
    expected = [[True, True, True], [True, False, False]]
    assert wayfield.Grid(cost=cost, copy=False).open_cells().tolist() == expected
    found = wayfield.xarray.field_from((0, 0), cost=cost.chunk(2)).distance
    assert np.isfinite(found).values.tolist() == expected
    np.testing.assert_array_equal(cost[1, 1:], np.array(values, dtype))


def test_signed_samples_may_stand_for_unsigned_ones():
    cost = xr.DataArray(np.array([[-56, -56]], np.int8), attrs={"_Unsigned": "true"})
    assert row_of(cost=cost) == [0, 200]
    assert wayfield.Grid(cost=cost).layers()["cost"].tolist() == [[200, 200]]


def test_a_valid_range_stays_packed_when_xarray_unpacks_the_values():
    attrs = {"scale_factor": 10.0, "valid_range": np.array([0, 100], np.int16)}
    packed = xr.Dataset({"cost": (("y", "x"), np.array([[100, 100, 101]], np.int16), attrs)})
    with pytest.warns(UserWarning, match="valid range"):
        assert row_of(cost=xr.decode_cf(packed).cost) == [0, 1000, np.inf]


@pytest.mark.filterwarnings("ignore:.*was.* multiplied", "ignore:.*were multiplied")
@pytest.mark.parametrize(
    ("crs", "bands", "metres"),
    [
        ("EPSG:32633", {"units": ["cm"]}, 0.01),
        ("EPSG:32633", {"units": ["Foot_US"]}, 1200 / 3937),
        ("EPSG:32633+8050", {}, 0.3048),
        ("EPSG:32633+6360", {"scales": [0.1]}, 120 / 3937),
        ("EPSG:32633+5773", {"scales": [0.01]}, 0.01),
    ],
)
@pytest.mark.parametrize("decoded", [False, True])
def test_heights_have_the_units_that_their_file_has(crs, bands, metres, decoded, tmp_path):
    heights = np.array([[0, 20, 60]], np.int16)
    path = write(tmp_path / "dem.tif", heights, crs, **bands)
    grid = wayfield.Grid(height=heights * metres, spacing=30, walk="tobler")
    expected = pytest.approx(grid.field_from((0, 0)).distance[0], rel=1e-6)
    assert (
        row_of(height=rioxarray.open_rasterio(path, mask_and_scale=decoded), walk="tobler")
        == expected
    )
    assert wayfield.read(height=path, walk="tobler").field_from((0, 0)).distance[0] == expected


@pytest.mark.filterwarnings("ignore:Scales differ")
def test_a_band_has_its_own_scale(tmp_path):
    path = write(tmp_path / "bands.tif", np.ones((2, 1, 2), np.uint8), scales=[2, 3])
    with pytest.warns(UserWarning, match="multiplied by 3"):
        assert row_of(cost=rioxarray.open_rasterio(path).sel(band=2)) == [0, 90]


@pytest.mark.parametrize(
    ("attrs", "message"),
    [
        ({"units": "ft"}, "height was multiplied by 0.3048.*out of date"),
        ({"add_offset": 5}, "height was multiplied by 1, plus 5"),
    ],
)
@pytest.mark.filterwarnings("error:(?!Transform):UserWarning")
def test_a_conversion_is_warned_of(attrs, message):
    with pytest.warns(UserWarning, match=message):
        row_of(height=raster([[0, 1]], (1, 1), **attrs), max_climb=1)
    row_of(height=raster([[0, 1]], (1, 1), units="m"), max_climb=1)


def test_an_unknown_unit_of_heights_is_refused():
    height = raster([[0, 1]], (1, 1), units="cubits")
    for use in (row_of, wayfield.Grid, wayfield.read):
        with pytest.raises(ValueError, match=r"(?s)'cubits', is not known.*assign_attrs"):
            use(height=height, max_climb=1)


def in_km(**attrs):
    x, y = ("x", [500.0, 501, 502], {"units": "km"}), ("y", [5001.0, 5000], {"units": "km"})
    return xr.DataArray(np.ones((2, 3)), {"y": y, "x": x}, ("y", "x"), attrs=attrs)


@pytest.mark.parametrize("crs", [None, "EPSG:32633", "EPSG:3857", "EPSG:2263"])
def test_coordinates_in_km_give_metres(crs):
    with pytest.warns(UserWarning, match="each coordinate of cost"):
        found = row_of({"x": 502, "y": 5001}, cost=in_km(crs=crs))
    # Both projections stretch lengths so far north.
    scale = {"EPSG:3857": 0.7563, "EPSG:2263": 0.6722}.get(crs, 1)
    assert found == pytest.approx(np.array([2000, 1000, 0]) * scale, 1e-3)


@pytest.mark.filterwarnings("error:(?!Transform):UserWarning")
def test_coordinates_in_the_unit_of_their_system_stay():
    assert row_of(cost=in_km(crs="+proj=utm +zone=33 +datum=WGS84 +units=km")) == [0, 1000, 2000]


def test_a_projection_given_by_parameters_places_longitudes():
    parameters = pyproj.CRS("EPSG:32633").to_cf() | {"false_easting": 500.0}
    del parameters["crs_wkt"]
    cost = in_km(grid_mapping="utm: x y").assign_coords(utm=((), 0, parameters))
    lon, lat = pyproj.Proj("EPSG:32633")(501_000, 5_001_000, inverse=True)
    with pytest.warns(UserWarning, match="each coordinate"):
        assert row_of({"lon": lon, "lat": lat}, cost=cost) == [1000, 0, 1000]


@pytest.fixture
def turned(tmp_path):
    transform = Affine(8, 6, 500_000, 6, -8, 5_000_000)
    return rioxarray.open_rasterio(write(tmp_path / "t.tif", np.ones((9, 9)), transform=transform))[
        0
    ]


@pytest.mark.parametrize(
    ("rows", "cols", "step"),
    [
        (slice(3, 7), slice(2, 5), 10),
        (slice(None, None, 3), slice(1, 7, 2), 20),
        (slice(4, 5), slice(8, 5, -1), 10),
    ],
)
@pytest.mark.filterwarnings("error:(?!Transform):UserWarning")
def test_a_slice_of_a_turned_raster_lies_where_its_cells_do(turned, rows, cols, step):
    part = turned[rows, cols]
    source = {"x": part.xc[0, 2].item(), "y": part.yc[0, 2].item()}
    assert row_of(source, cost=part) == [2 * step, step, 0]


def test_slices_of_a_turned_raster_must_be_even_and_the_same(turned):
    with pytest.raises(ValueError, match="lie in different places"):
        row_of(cost=turned[:4], passable=turned[1:5] > 0)
    with pytest.raises(ValueError, match="uneven"):
        row_of(cost=turned[:, [0, 1, 5]])


@pytest.mark.parametrize("chunks", [None, 2])
@pytest.mark.filterwarnings("error:(?!Transform):UserWarning")
def test_a_wholly_blocked_mask_and_boolean_costs_are_warned_of(chunks):
    passable = xr.DataArray([[True, False, True]])
    passable = passable.chunk(chunks) if chunks else passable
    with pytest.warns(UserWarning, match="no cell is reached"):
        row_of(~passable, passable=passable)
    with pytest.warns(UserWarning, match="cost is boolean"):
        row_of(cost=passable)
    row_of(passable, passable=passable)

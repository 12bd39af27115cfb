"""Lengths on a projected map are within 2% of PROJ's geodesics, or the map is refused."""

import json
import pickle

import pytest

np = pytest.importorskip("numpy")
rasterio = pytest.importorskip("rasterio")
pyproj = pytest.importorskip("pyproj")
rioxarray = pytest.importorskip("rioxarray")
library = pytest.importorskip("wayfield")
lazy = pytest.importorskip("wayfield.xarray")

pytestmark = pytest.mark.filterwarnings("ignore:the reference system .* is not known")

GEOD = pyproj.Geod(ellps="WGS84")
SHAPE = 21, 25
# A system, the longitude and latitude of the map's centre, its cell size, and the spacing in use.
MAPS = {
    "utm": (32633, 17, 60, 1000, "1000,"),
    "just true enough": (3395, 10, 11, 100, "100,"),
    "just too far off": (3395, 10, 12, 100, "97.8"),
    "mercator": (3395, 10, 60, 100, "50.1"),
    "mercator past 180": (3395, 180, 60, 100, "50.1"),
    "mercator in feet": ("+proj=merc +datum=WGS84 +units=ft", 10, 60, 100, "15.2"),
    "tall mercator": (3395, 10, 60, 50_000, "by row"),
    "web mercator": (3857, 10, 60, 100, "by row"),
    "equal area": (6933, 10, 60, 100, "172.9"),
    "tall equal area": (6933, 10, 50, 36_000, "by row"),
    "plate carree": (4087, 10, 60, 50_000, "by row"),
    "pole": (3031, 0, -90, 10_000, "1027"),
    "pole of equal area": (6931, 0, 90, 1000, "1000,"),
}
UNEVEN = {
    "antarctica": (3031, 0, -90, 250_000),
    "sheared by the projection": ("ESRI:54008", 60, 50, 500),
    "beyond the world's rim": (8857, 0, 0, 1_400_000),
}


@pytest.fixture
def write_map(write_tif, tmp_path):
    """Writes a.tif with costs of 1, and returns the longitudes and latitudes of its cells."""

    def write(crs, lon, lat, size):
        to_map = pyproj.Transformer.from_crs(4326, crs, always_xy=True)
        x, y = to_map.transform(lon, lat)
        left, top = x - size * SHAPE[1] / 2, y + size * SHAPE[0] / 2
        transform = rasterio.Affine(size, 0, left, 0, -size, top)
        write_tif("a.tif", np.ones(SHAPE), crs=crs, transform=transform)
        rows, cols = np.indices(SHAPE) + 0.5
        return np.array(
            to_map.transform(left + cols * size, top - rows * size, direction="INVERSE")
        )

    return write


@pytest.fixture(params=["command", "read", "Grid", "xarray"])
def field_from(request, wayfield, tmp_path):
    """The distances from a cell of a.tif in each front end. A refusal is a ValueError."""

    def solve(cell, status=0, **rules):
        if request.param == "command":
            flags = [f"--{name}={value}" for name, value in rules.items()]
            line = "field --cost a.tif --format json --from cell:{},{}".format(*cell)
            done = wayfield(line, *flags, status=status)
            if status:
                raise ValueError(done.stderr)
            return np.array(json.loads(done.stdout))
        if request.param == "read":
            return library.read(cost=tmp_path / "a.tif", **rules).field_from(cell).distance
        with rioxarray.open_rasterio(tmp_path / "a.tif") as file:
            cost = file[0].load()
        if request.param == "Grid":
            return library.Grid(cost=cost, moves=8, **rules).field_from(cell).distance
        return lazy.field_from(cell, cost=cost.chunk(13), **rules).distance.values

    return solve


@pytest.mark.parametrize("case", MAPS.values(), ids=MAPS)
def test_steps_are_within_2_percent_of_geodesics(write_map, field_from, case):
    lonlat = write_map(*case[:4])
    for row, col in [(1, 1), (10, 12), (19, 23)]:
        near = np.s_[row - 1 : row + 2, col - 1 : col + 2]
        true = GEOD.inv(
            *(np.full((3, 3), it[row, col]) for it in lonlat), *(it[near] for it in lonlat)
        )[2]
        np.testing.assert_allclose(field_from((row, col))[near], true, rtol=0.02)


@pytest.mark.parametrize("case", MAPS.values(), ids=MAPS)
def test_the_line_of_rules_shows_the_spacing(write_map, wayfield, case):
    write_map(*case[:4])
    assert f"spacing {case[4]}" in wayfield("field --cost a.tif --from cell:0,0 -o d.npy").stderr


def test_a_map_that_is_true_enough_keeps_its_cell_size(write_map, field_from):
    write_map(*MAPS["just true enough"][:4])
    assert field_from((0, 0))[0, :3].tolist() == [0, 100, 200]


@pytest.mark.parametrize("case", UNEVEN.values(), ids=UNEVEN)
def test_uneven_distortion_is_refused_unless_spacing_is_given(write_map, field_from, case):
    write_map(*case)
    with pytest.raises(
        ValueError, match=r"(?s)lengths on this map by up to \d.*reproject.*spacing"
    ):
        field_from((0, 0), status=2)
    assert field_from((0, 0), spacing=7)[0, 1] == 7


def test_a_refused_map_is_still_described_and_aligned(write_map, write_tif, wayfield):
    write_map(*UNEVEN["antarctica"])
    wayfield("info a.tif")
    transform = rasterio.Affine(100, 0, 0, 0, -100, 2e6)
    write_tif("small.tif", np.ones((3, 3)), crs=3031, transform=transform)
    done = wayfield("field --cost a.tif --align small.tif --from cell:0,0 --format json")
    assert json.loads(done.stdout)[0] == [0, 100, 200]


@pytest.mark.parametrize("name", ["mercator", "tall mercator", "tall equal area", "pole"])
def test_coverage_has_the_true_area(write_map, tmp_path, name):
    crs = MAPS[name][0]
    write_map(*MAPS[name][:4])
    with rasterio.open(tmp_path / "a.tif") as file:
        left, bottom, right, top = file.bounds
    corners = [left, right, right, left, left], [bottom, bottom, top, top, bottom]
    ring = (np.interp(np.arange(0, 4, 0.01), range(5), it) for it in corners)
    lonlat = pyproj.Transformer.from_crs(crs, 4326, always_xy=True).transform(*ring)
    table = library.read(cost=tmp_path / "a.tif").field_from((0, 0)).coverage()
    assert sum(table["area"]) == pytest.approx(GEOD.polygon_area_perimeter(*lonlat)[0], rel=2e-3)


@pytest.mark.parametrize("crs", [3395, "+proj=sinu +datum=WGS84"])
def test_a_pickle_keeps_the_spacing_that_it_stored(crs):
    state = library.Grid(
        np.ones((2, 2), bool), transform=(9, 0, 0, 0, -9, 0), crs=crs
    ).__getstate__()
    # Far from the origin, a new grid would get another spacing, or be refused.
    moved = json.loads(state["memo"]) | {"transform": [9, 0, 5e6, 0, -9, 8e6]}
    grid = library.Grid.__new__(library.Grid)
    grid.__setstate__(state | {"memo": json.dumps(moved)})
    assert pickle.loads(pickle.dumps(grid)).field_from((0, 0)).distance[0, 1] == 9

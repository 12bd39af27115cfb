"""GeoJSON of maps that hold a pole or cross the antimeridian, read back with Shapely and PROJ."""

import json
import os

import pytest

np = pytest.importorskip("numpy")
pyproj = pytest.importorskip("pyproj")
shapely = pytest.importorskip("shapely")
library = pytest.importorskip("wayfield")

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

POLAR = {"EPSG:3031": -90, "EPSG:3413": 90, "EPSG:3995": 90, "EPSG:3976": -90, "EPSG:5041": 90}
TO_DEGREES = {it: pyproj.Transformer.from_crs(it, 4326, always_xy=True) for it in POLAR}


def write_map(folder, crs, is_open, left, top, size):
    rows, cols = is_open.shape
    header = f"ncols {cols}\nnrows {rows}\nxllcorner {left}\nyllcorner {top - rows * size}\n"
    body = "\n".join(" ".join("1" if it else "-1" for it in row) for row in is_open)
    (folder / "map.asc").write_text(f"{header}cellsize {size}\nnodata_value -1\n{body}\n")
    (folder / "map.prj").write_text(crs)
    return folder / "map.asc"


def covers_exactly(geometry, to_degrees, is_open, left, top, size):
    """Whether it holds points near the corners of each open cell, and of no other."""
    rows, cols = np.indices(is_open.shape)
    for down, across in [(0.04, 0.06), (0.05, 0.96), (0.94, 0.05), (0.95, 0.97), (0.47, 0.52)]:
        lon, lat = to_degrees.transform(left + (cols + across) * size, top - (rows + down) * size)
        if not np.array_equal(shapely.intersects_xy(geometry, lon, lat), is_open):
            return False
    return True


def band_of(path, is_open):
    field = library.read(cost=path, spacing=1).field_from(is_open)
    return shapely.geometry.shape(field.bands([1]).__geo_interface__["features"][0]["geometry"])


@pytest.mark.parametrize("crs", POLAR)
def test_a_band_round_a_pole_is_valid_and_covers_every_cell(wayfield, tmp_path, crs):
    x, y = TO_DEGREES[crs].transform(0, POLAR[crs], direction="INVERSE")
    cells = np.ones((4, 4), bool), round(x) - 2e4, round(y) + 2e4, 1e4
    write_map(tmp_path, crs, *cells)
    wayfield("field --cost map.asc --from cell:0,0 --bands 100km -o bands.geojson")
    (band,) = json.loads((tmp_path / "bands.geojson").read_text())["features"]
    band = shapely.geometry.shape(band["geometry"])
    assert band.is_valid and covers_exactly(band, TO_DEGREES[crs], *cells)
    assert band.bounds[::2] == (-180, 180) and POLAR[crs] in band.bounds


def test_random_cells_round_a_pole_are_outlined_exactly(tmp_path):
    for seed in range(int(os.environ.get("WAYFIELD_SEEDS", 200))):
        rng = np.random.default_rng(seed)
        crs, size = rng.choice(list(POLAR)), rng.choice([30.87, 1e4, 2.5e5])
        is_open = rng.random((7, 7)) < rng.choice([0.5, 0.7, 0.9])
        is_open[tuple(rng.integers(7, size=2))] = True
        # The pole is at a corner, on an edge, at a centre or anywhere, and may be just off the map.
        parts = rng.choice([1, 2, 1000])
        row, col = rng.integers(-parts, 8 * parts, 2) / parts
        x, y = np.round(TO_DEGREES[crs].transform(0, POLAR[crs], direction="INVERSE"))
        cells = is_open, x - col * size, y + row * size, size
        band = band_of(write_map(tmp_path, crs, *cells), is_open)
        assert band.is_valid, f"seed {seed}: {shapely.is_valid_reason(band)}"
        assert all(part.exterior.is_ccw for part in band.geoms), f"seed {seed}"
        if not (0 <= row <= 7 and 0 <= col <= 7):
            turns = [shapely.affinity.translate(band, turn) for turn in (-360, 0, 360)]
            band = shapely.MultiPolygon([part for turn in turns for part in turn.geoms])
        assert covers_exactly(band, TO_DEGREES[crs], *cells), f"seed {seed}"


@pytest.mark.parametrize("crs", ["EPSG:6933", "EPSG:3395", "EPSG:3857"])
def test_a_projected_map_of_the_world_keeps_both_its_edges(tmp_path, crs):
    to_degrees = pyproj.Transformer.from_crs(crs, 4326, always_xy=True)
    east = to_degrees.transform(180, 0, direction="INVERSE")[0]
    is_open = np.array([[1] * 12, [1, 0] * 6], bool)
    cells = is_open, -east, east / 6, east / 6
    band = band_of(write_map(tmp_path, crs, *cells), is_open)
    assert band.is_valid and covers_exactly(band, to_degrees, *cells)
    assert band.bounds[::2] == pytest.approx((-180, 180))


@pytest.mark.parametrize("moves", [4, 8, 16, "any"])
@pytest.mark.parametrize("crs", ["EPSG:3031", "EPSG:3413"])
@pytest.mark.parametrize("side", [4, 5])
def test_a_route_past_a_pole_keeps_to_its_line(tmp_path, crs, moves, side):
    path = write_map(tmp_path, crs, np.ones((side, side), bool), -side * 5e3, side * 5e3, 1e4)
    grid = library.read(cost=path, moves=moves)
    for start in np.ndindex(2, side):
        route = grid.route(start, (side - 1 - start[0], side - 1 - start[1]))
        line = shapely.geometry.shape(route.__geo_interface__["geometry"])
        lon, lat = shapely.get_coordinates(line.segmentize(0.5)).T
        drawn = shapely.points(*TO_DEGREES[crs].transform(lon, lat, direction="INVERSE"))
        true = shapely.LineString(grid.xy(route.points))
        assert np.abs(lon).max() <= 180 and shapely.distance(drawn, true).max() < 300

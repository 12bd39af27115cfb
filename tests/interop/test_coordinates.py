"""Outputs lie where their inputs did, and places and lengths agree with PROJ."""

import json

import pytest

np = pytest.importorskip("numpy")
rasterio = pytest.importorskip("rasterio")
pyproj = pytest.importorskip("pyproj")

Affine = rasterio.Affine
GEOD = pyproj.Geod(ellps="WGS84")
ALBERS = "+proj=aea +lat_0=23 +lon_0=-97 +lat_1=29 +lat_2=45 +datum=WGS84"
CONIC_FEET = "+proj=lcc +lat_0=40 +lon_0=-75 +lat_1=41 +lat_2=42 +x_0=3e5 +datum=NAD83 +units=us-ft"

# A reference system, a longitude and latitude in it, and a cell size.
SYSTEMS = {
    "utm": ("EPSG:26910", -121.7, 45.4, 30),
    "utm south": ("EPSG:32717", -78.3, -9.6, 30),
    "laea": ("EPSG:3035", 16.4, 48.2, 100),
    "northing first": ("EPSG:2193", 174.8, -41.3, 25),
    "british": ("EPSG:27700", -3.2, 55.9, 50),
    "swiss": ("EPSG:2056", 8.5, 47.4, 25),
    "feet": ("EPSG:2263", -73.9, 40.7, 100),
    "polar": ("EPSG:3413", -40.0, 72.0, 500),
    "web mercator": ("EPSG:3857", 10.7, 59.9, 100),
    "degrees": ("EPSG:4326", -119.5, 36.5, 0.01),
    "own albers": (ALBERS, -105.0, 39.7, 30),
    "own conic in feet": (CONIC_FEET, -74.0, 41.0, 100),
    "sinusoidal": ("+proj=sinu +R=6371007.181", 5.0, 10.0, 463),
}


@pytest.fixture(params=SYSTEMS.values(), ids=SYSTEMS)
def placed(request, write_tif, tmp_path):
    """An open raster of costs, cost.tif, with one missing cell."""
    crs, lon, lat, size = request.param
    x, y = pyproj.Transformer.from_crs(4326, crs, always_xy=True).transform(lon, lat)
    costs = np.random.default_rng(2).uniform(1, 9, (20, 300))
    costs[3, 4] = np.nan
    write_tif("cost.tif", costs, crs=crs, transform=Affine(size, 0, x, 0, -size, y))
    with rasterio.open(tmp_path / "cost.tif") as file:
        yield file


def lonlat(file, cell):
    return pyproj.Transformer.from_crs(file.crs, 4326, always_xy=True).transform(*file.xy(*cell))


def test_rasterio_reads_our_rasters(wayfield, placed, tmp_path):
    wayfield("field --cost cost.tif --from cell:9,9 -o d.npy -o d.tif -o d.asc")
    expected = np.load(tmp_path / "d.npy")
    for name in ("d.tif", "d.asc"):
        with rasterio.Env(AAIGRID_DATATYPE="Float64"), rasterio.open(tmp_path / name) as file:
            assert file.transform.almost_equals(placed.transform, 1e-8)
            assert file.crs == placed.crs or pyproj.CRS(file.crs).equals(placed.crs)
            assert file.nodata == -9999
            assert (file.read(1, masked=True).filled(np.inf) == expected).all()


@pytest.mark.parametrize("name", ["cost.tif", "esri.asc"])
def test_lonlat_lands_on_the_cell_that_pyproj_gives(wayfield, placed, tmp_path, name):
    shutil = pytest.importorskip("rasterio.shutil")
    shutil.copy(placed, tmp_path / "esri.asc", driver="AAIGrid")
    cells = [(0, 0), (19, 299), (7, 150)]
    rows = ["{},{}".format(*lonlat(placed, cell)) for cell in cells]
    (tmp_path / "places.csv").write_text("\n".join(["lon,lat", *rows]))
    wayfield(f"field --cost {name} --from places.csv -o d.tif --nearest n.tif --direction s.tif")
    with rasterio.open(tmp_path / "n.tif") as nearest, rasterio.open(tmp_path / "s.tif") as steps:
        assert (nearest.nodata, steps.nodata) == (-1, 255)
        assert [nearest.read(1)[cell] for cell in cells] == [0, 1, 2]
        assert [steps.read(1)[cell] for cell in cells] == [254] * 3
        assert lonlat(nearest, cells[1]) == pytest.approx(lonlat(placed, cells[1]), abs=1e-7)


@pytest.mark.parametrize(
    ("code", "lon", "lat"),
    [
        (31467, 9, 50),
        (5514, 15, 50),
        (31370, 4.5, 50.7),
        (23700, 19, 47),
        (2039, 35, 32),
        (3003, 10, 44),
        (4230, 5, 50),
        (2100, 23, 38),
        (26715, -93, 42),
    ],
)
def test_a_datum_that_a_prj_only_names_is_shifted(wayfield, write_tif, tmp_path, code, lon, lat):
    shutil = pytest.importorskip("rasterio.shutil")
    x, y = pyproj.Transformer.from_crs(4326, code, always_xy=True).transform(lon, lat)
    size = 4e-4 if code == 4230 else 40
    transform = Affine(size, 0, x - 10.5 * size, 0, -size, y + 10.5 * size)
    write_tif("a.tif", np.ones((21, 21)), crs=f"EPSG:{code}", transform=transform)
    shutil.copy(tmp_path / "a.tif", tmp_path / "a.asc", driver="AAIGrid")
    for name in ("a.tif", "a.asc"):
        done = wayfield(f"field --cost {name} --from lonlat:{lon},{lat} --format json")
        assert json.loads(done.stdout)[10][10] == 0
        assert "no known shift" not in done.stderr


@pytest.mark.parametrize("system", ["degrees", "web mercator", "feet"])
def test_steps_are_metres_on_the_ground(wayfield, write_tif, tmp_path, system):
    crs, lon, lat, size = SYSTEMS[system]
    x, y = pyproj.Transformer.from_crs(4326, crs, always_xy=True).transform(lon, lat)
    write_tif("a.tif", np.ones((3, 3)), crs=crs, transform=Affine(size, 0, x, 0, -size, y))
    field = json.loads(wayfield("field --cost a.tif --from cell:1,1 --format json").stdout)
    with rasterio.open(tmp_path / "a.tif") as file:
        for cell in np.ndindex(3, 3):
            ground = GEOD.inv(*lonlat(file, (1, 1)), *lonlat(file, cell))[2]
            assert field[cell[0]][cell[1]] == pytest.approx(ground, rel=1e-5)


@pytest.mark.parametrize(("west", "cols"), [(-180, 36), (0, 36), (-185, 37)])
def test_a_global_grid_wraps_with_one_step_at_its_seam(wayfield, write_tif, west, cols):
    place = {"crs": "EPSG:4326", "transform": Affine(10, 0, west, 0, -10, 95)}
    write_tif("globe.tif", np.ones((19, cols)), **place)
    source = f"lonlat:{(west + 15 + 180) % 360 - 180},0"
    done = wayfield(f"field --cost globe.tif --moves 4 --from {source} --format json")
    steps = np.array(json.loads(done.stdout)[9]) / (GEOD.a * np.radians(10))
    assert steps[[0, 1, 35]] == pytest.approx([1, 0, 2])
    assert steps[36:].tolist() == [steps[0]] * (cols - 36)


@pytest.mark.parametrize(
    "transform",
    [Affine(30, 0, 5e5, 0, 20, 5e6), Affine(24, -18, 5e5, -18, -24, 5e6)],
    ids=["south-up", "turned"],
)
def test_unusual_transforms_are_kept(wayfield, write_tif, tmp_path, transform):
    point = lambda file: file.update_tags(AREA_OR_POINT="Point")  # noqa: E731
    write_tif("cost.tif", np.ones((4, 5)), point, transform=transform)
    x, y = rasterio.transform.xy(transform, 1, 3)
    wayfield(f"field --cost cost.tif --from xy:{x},{y} -o d.tif")
    with rasterio.open(tmp_path / "d.tif") as file:
        assert file.transform.almost_equals(transform, 1e-8)
        assert file.read(1)[1, 3:] == pytest.approx([0, 30])
    wayfield(f"field --cost cost.tif --from xy:{x},{y} -o d.asc", status=2 if transform.b else 0)
    if not transform.b:
        with rasterio.open(tmp_path / "d.asc") as file:
            assert file.read(1)[file.index(x, y)] == 0


def test_layers_on_different_ground_are_refused(wayfield, write_tif):
    write_tif("a.tif", np.ones((3, 3)))
    write_tif("zone.tif", np.ones((3, 3)), crs="EPSG:32633")
    write_tif("shifted.tif", np.ones((3, 3)), transform=Affine(30, 0, 5e5 + 15, 0, -30, 5e6))
    for other in ("zone.tif", "shifted.tif"):
        line = f"field --cost a.tif --height {other} --walk tobler --from cell:0,0"
        message = wayfield(line, status=2).stderr
        assert "a.tif" in message
        assert other in message


def test_polygons_cover_the_cells_that_gdal_burns(wayfield, placed, tmp_path):
    features = pytest.importorskip("rasterio.features")
    outer = [(-3.2, 10.1), (8.3, 90.7), (25.1, 40.2), (9.9, -7.3), (-3.2, 10.1)]
    hole = [(6.1, 20.2), (7.4, 40.3), (13.3, 30.1), (6.1, 20.2)]
    # An edge is straight in its own system, so these are given in short pieces.
    outer, hole = (np.concatenate(np.linspace(it[:-1], it[1:], 9, axis=1)) for it in (outer, hole))
    rings = lambda place: [[place(cell) for cell in ring] for ring in (outer, hole)]  # noqa: E731
    shape = {"type": "Polygon", "coordinates": rings(lambda cell: lonlat(placed, cell))}
    (tmp_path / "area.geojson").write_text(json.dumps(shape))
    wayfield("field --cost cost.tif --from area.geojson -o d.npy")
    shape["coordinates"] = rings(lambda cell: placed.xy(*cell))
    burnt = features.rasterize([shape], placed.shape, transform=placed.transform) == 1
    # Our datum shifts may differ from PROJ's by a few metres, which can move a cell at the edge.
    assert ((np.load(tmp_path / "d.npy") == 0) != burnt).sum() <= 0.005 * burnt.sum()


# A map's system and bounds, then a polygon's system and the bounds of its random corners.
MAPS_AND_SHAPES = {
    "far beyond utm": (32633, (3e5, 5.4e6, 7e5, 5.8e6), 4326, (14, 50, 170, 85)),
    "old datum": (27700, (0, 0, 7e5, 12e5), 4326, (-12, 48, 5, 62)),
    "across a cut": (8859, (-17e6, -8e6, 17e6, 8e6), 4326, (-90, -60, 40, 70)),
    "web mercator past 180": (3857, (18e6, -3e6, 23e6, 3e6), 4326, (160, -30, 215, 30)),
    "round a pole": (3031, (-3e6, -3e6, 3e6, 3e6), 4326, (-180, -90, 180, -60)),
    "polar onto degrees": (4326, (0, 60, 360, 90), 3413, (-2e6, -2e6, 2e6, 2e6)),
    "utm across 180": (3395, (-20e6, -3e6, 20e6, 6e6), 32660, (-5e5, 0, 20e5, 40e5)),
    "grads": (4807, (-8, 46, 8, 57), 2154, (0, 6e6, 13e5, 72e5)),
}


@pytest.mark.parametrize("case", MAPS_AND_SHAPES.values(), ids=MAPS_AND_SHAPES)
def test_a_polygon_covers_the_centres_that_it_holds_in_its_own_system(
    wayfield, write_tif, tmp_path, case
):
    shapely, affinity = pytest.importorskip("shapely"), pytest.importorskip("shapely.affinity")
    crs, bounds, own_crs, (west, south, east, north) = case
    transform = rasterio.transform.from_bounds(*bounds, 91, 61)
    write_tif("a.tif", np.ones((61, 91)), crs=crs, transform=transform)
    centres = rasterio.transform.xy(transform, *np.indices((61, 91)).reshape(2, -1))
    x, y = pyproj.Transformer.from_crs(crs, own_crs, always_xy=True).transform(*centres)
    back = pyproj.Transformer.from_crs(own_crs, crs, always_xy=True).transform(x, y)
    # A corner of a world map is beyond the world's rim.
    is_real = np.isclose(back[0], centres[0], atol=transform.a) | (crs != 8859)
    x = (x - west) % 360 + west if own_crs == 4326 else x
    random = np.random.default_rng(4)
    for _ in range(3):
        corners = random.uniform((west, south), (east, north), (9, 2))
        corners[0] = west, south
        outline = shapely.MultiPoint(corners).convex_hull
        shape = outline - affinity.scale(outline, 0.3, 0.3)
        named = {"type": "name", "properties": {"name": f"EPSG:{own_crs}"}}
        (tmp_path / "area.json").write_text(json.dumps(shape.__geo_interface__ | {"crs": named}))
        wayfield("field --cost a.tif --spacing 1 --from area.json --limit 0 -o d.npy")
        ours, inside = np.load(tmp_path / "d.npy").ravel() == 0, shapely.contains_xy(shape, x, y)
        assert inside.any()
        # Edges are followed to a thousandth of a cell, which a centre may be as near as.
        assert (ours != inside)[is_real].sum() <= 1

"""A study's inputs as GDAL writes them: vector files, and rasters on other grids."""

import sqlite3
from pathlib import Path

import pytest

np = pytest.importorskip("numpy")
gpd = pytest.importorskip("geopandas")
rasterio = pytest.importorskip("rasterio")
shapely = pytest.importorskip("shapely")
warp = pytest.importorskip("rasterio.warp")
library = pytest.importorskip("wayfield")

UTM = "EPSG:32632"
pytestmark = pytest.mark.filterwarnings("ignore:.*(does not reach|'crs' was not provided)")


@pytest.fixture(autouse=True)
def on_a_plain(tmp_path, monkeypatch, write_tif):
    monkeypatch.chdir(tmp_path)
    write_tif("plain.tif", np.ones((9, 9), "u1"))


def save(path, shapes, crs=UTM, layer=None, encoding=None, **columns):
    """Writes shapes that are given as WKT in columns and rows of the map."""
    shapes = gpd.GeoSeries.from_wkt(shapes, crs=UTM).affine_transform([30, 0, 0, -30, 5e5, 5e6])
    shapes = shapes.to_crs(crs) if crs else shapes.set_crs(None, allow_override=True)
    options = {"layer": layer} if layer else {"encoding": encoding} if encoding else {}
    gpd.GeoDataFrame(columns, geometry=shapes).to_file(path, **options)


SOURCES = [
    (UTM, rasterio.Affine(70, 0, 499_000, 0, -70, 5_000_500), (70, 70)),
    (UTM, rasterio.Affine(10, 0, 500_107, 0, -10, 4_999_893), (200, 200)),
    ("EPSG:4326", rasterio.Affine(7e-4, 0, 8.99, 0, -5e-4, 45.16), (60, 60)),
    ("EPSG:3035", rasterio.Affine(50, 0, 4_242_000, 0, -50, 2_449_800), (70, 70)),
]


def shifted(cols, rows):
    return rasterio.Affine(30, 0, 5e5 + 30 * cols, 0, -30, 5e6 - 30 * rows)


def warped(values, crs, transform, method, nudge=0.0):
    out, to = np.full((80, 90), np.nan), shifted(nudge, nudge)
    place = {"src_crs": crs, "src_transform": transform, "dst_crs": UTM, "dst_transform": to}
    # GDAL guesses the kernel's width from each chunk's extent, unless it is told.
    scale = min(1, transform.a / 30) if crs == UTM else 1
    exactly = {"XSCALE": scale, "YSCALE": scale, "src_nodata": np.nan, "dst_nodata": np.nan}
    return warp.reproject(values, out, resampling=method, **place, **exactly)[0]


@pytest.mark.parametrize(("crs", "transform", "shape"), SOURCES)
def test_aligned_layers_agree_with_gdals_warp(write_tif, crs, transform, shape):
    rng = np.random.default_rng(0)
    values = np.where(rng.random(shape) < 0.05, np.nan, rng.integers(1, 100, shape))
    write_tif(
        "other.tif", np.nan_to_num(values).astype("i2"), crs=crs, transform=transform, nodata=0
    )
    write_tif("map.tif", np.ones((80, 90), "u1"))
    ours = library.read(cost="other.tif", height="other.tif", walk="tobler", align="map.tif")
    ours = ours.layers()

    theirs = warped(values, crs, transform, warp.Resampling.nearest)
    beside = [warped(values, crs, transform, warp.Resampling.nearest, by) for by in (-0.01, 0.01)]
    is_clear = np.all([np.isclose(it, theirs, equal_nan=True) for it in beside], axis=0)
    assert is_clear.mean() > 0.9 and np.isfinite(theirs).mean() > 0.5
    assert np.array_equal(ours["cost"][is_clear], theirs[is_clear], equal_nan=True)
    theirs = warped(values, crs, transform, warp.Resampling.bilinear)
    # Between systems, GDAL interpolates positions, and is off by some thousandths of a cell.
    margin = 1e-4 if crs == UTM else 0.5
    assert np.allclose(ours["height"][is_clear], theirs[is_clear], 0, margin, equal_nan=True)


def test_a_globe_from_0_to_360_is_aligned_with_one_from_minus_180(write_tif):
    values = np.arange(1, 9, dtype="u1")[None]
    for name, west in (("a.tif", 0), ("b.tif", -180)):
        write_tif(name, values, crs="EPSG:4326", transform=rasterio.Affine(45, 0, west, 0, -9, 9))
    assert library.read(cost="a.tif", align="b.tif").layers()["cost"].tolist() == [
        [5, 6, 7, 8, 1, 2, 3, 4]
    ]


def test_layers_that_differ_are_refused_with_the_way_out(wayfield, write_tif):
    write_tif("far.tif", np.ones((9, 9), "u1"), transform=shifted(99, 0))
    line = "field --cost far.tif --height plain.tif --walk tobler --from cell:0,0"
    assert "--align" in wayfield(line, status=2).stderr
    assert "nowhere on the map" in wayfield(f"{line} --align height", status=2).stderr


@pytest.mark.parametrize("name", ["p.gpkg", "p.shp", "p.geojson"])
@pytest.mark.parametrize("crs", [UTM, "EPSG:4326", "EPSG:3035", "EPSG:3857"])
def test_places_are_read_from_every_format_in_any_system(name, crs):
    grid = library.read(cost="plain.tif")
    ring = "POLYGON ((1 1, 6 1, 6 6, 1 6, 1 1), (2 2, 5 2, 5 5, 2 5, 2 2))"
    for shape, cells in [
        ("POINT Z (2.5 3.5 100)", 1),
        ("MULTIPOINT (0.5 0.5, 8.5 8.5)", 2),
        ("MULTILINESTRING ((0.5 0.5, 3.5 0.5), (0.5 2.5, 0.5 4.5))", 7),
        (ring, 16),
        ("MULTIPOLYGON (((0 0, 2 0, 2 2, 0 2, 0 0)), ((4 4, 7 4, 7 5, 4 5, 4 4)))", 7),
        (f"MULTIPOLYGON (((3 3, 4 3, 4 4, 3 4, 3 3)), {ring.removeprefix('POLYGON')})", 17),
    ]:
        Path(name).unlink(missing_ok=True)
        save(name, [shape], crs)
        assert (grid.field_from(name).distance == 0).sum() == cells, shape


@pytest.mark.parametrize("encoding", ["UTF-8", "CP1252", "ISO-8859-1"])
def test_a_shapefiles_names_are_decoded_and_its_deleted_rows_skipped(wayfield, encoding):
    shapes = ["POINT (0.5 0.5)", None, "POINT (1.5 0.5)", "POINT (2.5 0.5)"]
    save("p.shp", shapes, encoding=encoding, name=["gone", "nowhere", "Zürich", "Genève"])
    table = bytearray(Path("p.dbf").read_bytes())
    table[table.index(b"gone") - 1] = ord("*")
    Path("p.dbf").write_bytes(table)
    done = wayfield("matrix --cost plain.tif --from p.shp --format csv")
    assert done.stdout.splitlines()[0] == "from,Zürich,Genève"
    assert "with no geometry" in done.stderr


def test_an_ambiguous_file_gets_a_message_with_the_choices(wayfield):
    for layer in ("wells", "huts"):
        save("two.gpkg", ["POINT (0.5 0.5)"], layer=layer, title=["a"], depth=[1])
    save("line.gpkg", ["LINESTRING (0 0.5, 9 0.5)"], kind=[3], surface=["mud"])
    for name in ("bare.shp", "bare.gpkg"):
        save(name, ["POINT (0.5 0.5)"], crs=None)
    for flags, choices in [
        ("--from two.gpkg", ["'wells'", "'huts'", "two.gpkg:"]),
        ("--from two.gpkg:caves", ["'wells'", "'huts'"]),
        ("--from two.gpkg:huts --name-field nam", ["'title'", "'depth'"]),
        ("--from cell:0,0 --road line.gpkg", ["'kind'", "'surface'", "=CLASS"]),
        ("--from cell:0,0 --road line.gpkg:class", ["'kind'", "'surface'"]),
        ("--from cell:0,0 --road line.gpkg:surface", ["'mud'", "--legend"]),
        ("--from bare.shp", ["no reference system", "--vector-crs", UTM]),
        ("--from cell:0,0 --barrier bare.gpkg", ["no reference system"]),
    ]:
        message = wayfield(f"field --cost plain.tif {flags}", status=2).stderr
        assert all(choice in message for choice in choices), message
    wayfield("field --cost plain.tif --from two.gpkg:huts --from bare.shp --vector-crs", UTM)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", ["d.gpkg", "d.shp", "d.dbf", "d.shx"])
def test_a_damaged_file_never_crashes_the_reader(name):
    source = name if name.endswith("gpkg") else "d.shp"
    save(source, ["POLYGON ((1 1, 6 1, 6 6, 1 1))"] * 3, name=["a", "b", "c"], depth=[1, 2, 3])
    grid, sound, rng = (
        library.read(cost="plain.tif"),
        Path(name).read_bytes(),
        np.random.default_rng(0),
    )
    used, refused = np.flatnonzero(np.convolve(np.frombuffer(sound, "u1"), [1, 1, 1], "same")), 0
    for round in range(150):
        damaged = np.frombuffer(sound, "u1").copy()
        damaged[rng.choice(used, 3)] = rng.choice([0, 127, 128, 255], 3)
        Path(name).write_bytes(damaged[: rng.integers(len(sound))] if round % 5 == 0 else damaged)
        try:
            grid.field_from(source)
        except (ValueError, IndexError, MemoryError):
            refused += 1
    assert refused > 10


def test_a_view_that_never_ends_is_refused(wayfield):
    save("v.gpkg", ["POINT (0.5 0.5)"], layer="points")
    with sqlite3.connect("v.gpkg") as database:
        database.executescript("""
            CREATE VIEW endless AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n)
                SELECT NULL AS geom FROM n WHERE i < 0;
            UPDATE gpkg_geometry_columns SET table_name = 'endless'""")
    assert "too long" in wayfield("field --cost plain.tif --from v.gpkg", status=2).stderr


def test_the_faster_road_wins_and_bridges_the_river():
    Path("speeds.csv").write_text("class,label,speed\n1,grass,3.6\n7,Track,7.2\nmain,,36\n")
    save("river.shp", ["LINESTRING (4.5 -1, 4.5 10)", "LINESTRING (50 50, 60 60)"], "EPSG:4326")
    lines = ["LINESTRING (0 2.5, 9 2.5)", "LINESTRING (1.5 0, 1.5 9)"]
    save("roads.gpkg", lines, "EPSG:3857", layer="all", kind=["main", "track"])
    save("path.geojson", ["LINESTRING (4.2 5.5, 4.2 8.5)"], "EPSG:4326")
    with pytest.warns(UserWarning, match="1 of 2 features, beyond the map"):
        roads = ["roads.gpkg:all:kind", "path.geojson=7"]
        grid = library.read(cost="plain.tif", legend="speeds.csv", barrier="river.shp", road=roads)
    expected = np.ones((9, 9))
    expected[:, 1], expected[5:, 3], expected[2] = 0.5, 0.5, 0.1
    assert np.array_equal(grid.layers()["cost"], expected)
    assert np.argwhere(~grid.open_cells()).tolist() == [[row, 4] for row in range(9) if row != 2]


def test_a_road_with_no_room_is_noted(wayfield):
    save("rivers.gpkg", [f"LINESTRING ({x} -1, {x} 10)" for x in (4.2, 4.8)])
    save("road.gpkg", ["LINESTRING (4.5 0, 4.5 9)"])
    line = "route --cost plain.tif --barrier rivers.gpkg --road road.gpkg=0.5"
    assert "no room" in wayfield(f"{line} --from cell:0,0 --to cell:0,8", status=1).stderr


@pytest.mark.parametrize("slope", [-0.3, -0.05, 0, 0.2])
def test_only_walking_classes_slow_down_on_a_slope(write_tif, slope):
    write_tif("dem.tif", 30 * slope * np.arange(4.0)[None])
    write_tif("classes.tif", np.array([[1, 1, 2, 2]], "u1"))
    Path("s.csv").write_text("class,label,speed,mode\n1,grass,3.6,WALKING\n2,road,36,Motorized\n")
    grid = library.read(cost="classes.tif", height="dem.tif", legend="s.csv")
    foot, car = 30 * np.exp(3.5 * (abs(slope + 0.05) - 0.05)), 3
    assert np.allclose(np.diff(grid.field_from((0, 0)).distance), [foot, (foot + car) / 2, car])
    assert grid.unit == "seconds"


def test_a_table_of_speeds_is_interpolated_and_forbids_slopes_beyond_its_ends(wayfield, write_tif):
    write_tif("dem.tif", np.array([[0.0, 0, 3, 12]]))
    Path("walk.csv").write_text("slope,speed_kmh\n0.2,1.8\n0,5.4\n-0.2,5.4\n")
    done = wayfield("field --height dem.tif --walk walk.csv --from cell:0,0")
    assert done.stdout.split() == ["0", "20", "50", "."] and "seconds" in done.stderr
    grid = library.read(height="dem.tif", walk=Path("walk.csv"))
    again = library.Grid(**grid.layers(), **grid.rules)
    assert np.allclose(again.field_from((0, 0)).distance, [0, 20, 50, np.inf])


def test_an_unknown_mode_keeps_its_speed_with_a_note():
    Path("s.csv").write_text("class,speed,mode\n1,12,rowing\n")
    with pytest.warns(UserWarning, match="'rowing' keep their speed"):
        library.read(cost="plain.tif", height="plain.tif", legend="s.csv")


def test_walls_may_be_comparisons_but_not_on_a_text_map(write_tif):
    write_tif("sea.tif", np.array([[-9, -1, 0, 5]], "i2"))
    for walls, is_open in [
        (">=0", "1100"),
        (">0", "1110"),
        (["<-5", "5"], "0110"),
        ("!=0", "0010"),
    ]:
        grid = library.read("sea.tif", walls=walls)
        assert grid.open_cells()[0].tolist() == [digit == "1" for digit in is_open]
    Path("map.txt").write_text(".>=0\n")
    assert library.read("map.txt", walls=">=0").open_cells().tolist() == [
        [True, False, False, False]
    ]

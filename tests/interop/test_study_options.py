"""Closed areas, skipped places, limits, majorities, bicycles, links on a map and units."""

import csv
import json
import pickle
import re
import shlex
import shutil
import warnings
from pathlib import Path

import pytest

np = pytest.importorskip("numpy")
gpd = pytest.importorskip("geopandas")
pyproj = pytest.importorskip("pyproj")
rasterio = pytest.importorskip("rasterio")
shapely = pytest.importorskip("shapely")
warp = pytest.importorskip("rasterio.warp")
library = pytest.importorskip("wayfield")

ROOT = Path(__file__).parents[2]
UTM = "EPSG:32632"
CELLS = rasterio.Affine(30, 0, 5e5, 0, -30, 5e6)
GLOBE = pyproj.Geod(ellps="WGS84")


@pytest.fixture(autouse=True)
def on_a_plain(tmp_path, monkeypatch, write_tif):
    monkeypatch.chdir(tmp_path)
    write_tif("plain.tif", np.ones((9, 9), "u1"))


@pytest.fixture
def lake(write_tif):
    """The plain with a lake in columns 3 to 5, and clinics, of which the second is in the lake."""
    write_tif("lake.tif", np.tile(np.array([1, 1, 1, 0, 0, 0, 1, 1, 1], "u1"), (9, 1)))
    points = frame(["POINT (.5 .5)", "POINT (4.4 .5)", "POINT (8.5 .5)"], beds=[10, 20, 30])
    points.assign(name=["West", "Wet", "East"]).to_file("clinics.gpkg")
    points.to_file("unnamed.gpkg")
    return "lake.tif --walls 0"


def frame(shapes, **columns):
    """Shapes that are given as WKT in columns and rows of the map."""
    shapes = gpd.GeoSeries.from_wkt(shapes, crs=UTM).affine_transform([30, 0, 0, -30, 5e5, 5e6])
    return gpd.GeoDataFrame(columns, geometry=shapes)


def noted(call, *args, **options):
    """What a call returns, and its warnings."""
    with warnings.catch_warnings(record=True) as notes:
        warnings.simplefilter("always")
        return call(*args, **options), " ".join(str(note.message) for note in notes)


@pytest.mark.parametrize(
    "wkt", ["POLYGON ((3 0, 6 0, 6 9, 3 9, 3 0))", "LINESTRING (0.2 9, 8.8 0)"]
)
def test_a_road_opens_a_barrier_but_nothing_that_is_closed(wayfield, wkt):
    frame([wkt]).to_file("shut.gpkg")
    frame(["LINESTRING (0 4.5, 9 4.5)"]).to_file("road.gpkg")
    line = "route --cost plain.tif --road road.gpkg=0.5 --from cell:4,0 --to cell:4,8"
    line += " --corners squeeze"
    notes = wayfield(line, "--barrier", "shut.gpkg").stderr
    assert ("roads open 3 cells in the polygons of --barrier" in notes) == ("POLYGON" in wkt)
    for flags in ("--closed shut.gpkg", "--closed shut.gpkg --barrier shut.gpkg"):
        notes = wayfield(f"{line} {flags}", status=1).stderr
        assert "cells of roads stay blocked" in notes and "roads open" not in notes
    closed, _ = noted(library.read, cost="plain.tif", closed=frame([wkt]), road="road.gpkg=0.5")
    barred = library.read(cost="plain.tif", barrier="shut.gpkg")
    assert np.array_equal(closed.open_cells(), barred.open_cells())


def test_a_field_skips_blocked_places_and_the_others_keep_what_is_theirs(wayfield, lake):
    assert "--skip-blocked" in wayfield(f"field {lake} --to clinics.gpkg", status=2).stderr
    outputs = "--nearest n.npy --nearest n.gpkg --table t.csv --skip-blocked"
    for places, names in [("clinics", ["West", "East"]), ("unnamed", ["0", "2"])]:
        notes = wayfield(f"field {lake} --to {places}.gpkg {outputs}").stderr
        assert "left out 1 of 3 places as blocked" in notes and "cell:0,4" in notes
        assert np.load("n.npy")[0].tolist() == [0, 0, 0, -1, -1, -1, 2, 2, 2]
        assert gpd.read_file("n.gpkg")[["source", "beds"]].values.tolist() == [[0, 10], [2, 30]]
        rows = csv.DictReader(Path("t.csv").read_text().splitlines())
        assert [row["source"] for row in rows if row["source"]] == names

    grid = library.read("lake.tif", walls=0)
    with pytest.warns(UserWarning, match="left out 1 of 3 places as blocked: 'Wet'"):
        field = grid.field_to("clinics.gpkg", skip_blocked=True)
    for copy in (field, pickle.loads(pickle.dumps(field))):
        assert np.array_equal(copy.nearest, np.load("n.npy"))
        assert copy.catchments().to_geopandas().beds.tolist() == [10, 30]
    with pytest.warns(UserWarning, match="'cell:0,4'"):
        assert grid.field_from([(0, 4), (0, 8)], skip_blocked=True).nearest.max() == 1
    with pytest.raises(ValueError, match="every source is blocked"):
        grid.field_from((0, 4), skip_blocked=True)


@pytest.mark.parametrize("more", ["", "--avoid cell:8,8"])
def test_only_what_snap_cannot_move_is_skipped(wayfield, lake, more):
    line = f"field {lake} --to clinics.gpkg --skip-blocked --nearest n.npy {more} --snap"
    for snap, sources in [("60m", [-1, 0, 1, 2]), ("50m", [-1, 0, 2])]:
        assert ("left out" in wayfield(line, snap).stderr) == (1 not in sources)
        assert np.unique(np.load("n.npy")).tolist() == sources


@pytest.mark.parametrize("via", ["cell:0,4", "clinics.gpkg"])
def test_a_blocked_stop_is_never_skipped(wayfield, lake, via):
    line = f"route {lake} --from cell:0,0 --via {via} --to cell:0,1"
    done = wayfield(f"{line} --skip-blocked", status=1)
    assert "cell:0,4" in done.stderr and done.stderr == wayfield(line, status=1).stderr


def test_every_command_skips_blocked_places(wayfield, lake):
    Path("ferry.csv").write_text(
        "from,to,cost,both\n'cell:0,2','cell:0,6',5,yes\n".replace("'", '"')
    )
    job = f"{lake} --links ferry.csv --skip-blocked"
    matrix = wayfield(f"matrix {job} --from clinics.gpkg --format csv").stdout
    assert "Wet" not in matrix and "West" in matrix and "125" in matrix
    wayfield(f"route {job} --from clinics.gpkg --all-pairs -o pairs.gpkg")
    pairs = gpd.read_file("pairs.gpkg")[["from", "to", "from_beds", "to_beds"]].values.tolist()
    assert pairs == [["West", "East", 10, 30], ["East", "West", 30, 10]]
    wayfield(f"route {job} --from clinics.gpkg --to cell:8,8 --each -o each.gpkg")
    assert gpd.read_file("each.gpkg").from_beds.tolist() == [10, 30]
    wayfield(f"network {job} --places clinics.gpkg --speed 1 --unit s,km -o links.gpkg")
    (link,) = gpd.read_file("links.gpkg")[["from_beds", "to_beds", "cost", "length"]].values
    assert link == pytest.approx([10, 30, 125, 0.12])
    assert "\n0,2," in wayfield(f"network {job} --places unnamed.gpkg --format csv").stdout
    assert "'Wet'" in wayfield(f"corridor {job} --from clinics.gpkg --to cell:8,8").stderr
    Path("units.csv").write_text("start_row,start_col,goal_row,goal_col\n0,0,0,4\n1,0,1,1\n")
    plan = wayfield(f"plan {job} --units units.csv --format csv")
    assert "1 of 2 units as blocked: unit 0" in plan.stderr
    assert {line[0] for line in plan.stdout.splitlines()[1:]} == {"1"}

    # With no goal left, a matrix must not fall back on its own rows.
    refused = wayfield(f"matrix {job} --from cell:0,0 --to cell:0,4", status=2).stderr
    assert "every place in cell:0,4 is blocked" in refused
    wayfield(f"route {job} --from cell:0,0 --to cell:0,4 --blocked-ends", status=2)


@pytest.mark.parametrize("moves", [8, "any"])
def test_a_matrix_has_no_cost_beyond_its_limit(wayfield, moves):
    Path("p.csv").write_text("row,col\n0,0\n0,2\n0,8\n")
    right = np.array([[0, 1, np.inf], [1, 0, 3], [np.inf, 3, 0]])
    line = f"matrix --cost plain.tif --speed 1 --moves {moves} --unit min --from p.csv -o m.npy"
    for limit in ("3", "180s"):
        assert "note" not in wayfield(line, "--limit", limit).stderr
        assert np.allclose(np.load("m.npy"), right)
    grid = library.read(cost="plain.tif", speed=1, moves=moves, unit="min")
    assert np.allclose(grid.matrix("p.csv", limit=3), 60 * right)
    with pytest.raises(ValueError, match="limit"):
        grid.matrix("p.csv", limit=np.nan)


def test_a_matrix_of_a_volume_takes_a_limit(wayfield):
    np.save("v.npy", np.ones((2, 2, 9), bool))
    wayfield("matrix v.npy --from 0,0,0 --to 0,0,3 --to 0,0,4 --limit 3 -o m.npy")
    assert np.load("m.npy").tolist() == [[3, np.inf]]


def aligned(classes, legend):
    grid, notes = noted(library.read, cost=classes, legend=legend, align="plain.tif")
    return grid.layers()["cost"], notes


def test_a_majority_of_whole_cells_is_the_mode_of_gdal(write_tif):
    classes = np.random.default_rng(1).choice([1, 2, 3], (45, 45), p=[0.4, 0.35, 0.25]).astype("u1")
    # GDAL may count a cell that it barely touches, so the sizes must leave nothing to rounding.
    fine, coarse = (rasterio.Affine(size, 0, 2**19, 0, -size, 2**22) for size in (8, 40))
    write_tif("plain.tif", np.ones((9, 9), "u1"), transform=coarse)
    write_tif("fine.tif", classes, transform=fine)
    right = np.zeros((9, 9))
    place = {"src_crs": UTM, "src_transform": fine, "dst_crs": UTM, "dst_transform": coarse}
    warp.reproject(classes, right, resampling=warp.Resampling.mode, **place)
    counts = np.stack([(classes == it).reshape(9, 5, 9, 5).sum((1, 3)) for it in (1, 2, 3)])
    is_clear = (counts == counts.max(0)).sum(0) == 1
    found, notes = aligned("fine.tif", {1: 1, 2: 2, 3: "wall"})
    assert np.array_equal(np.nan_to_num(found, nan=3)[is_clear], right[is_clear])
    assert is_clear.sum() > 60 and (right != classes[2::5, 2::5]).sum() > 20
    assert f"{(np.isfinite(found) & (counts[2] > 0)).sum()} cells that held some wall" in notes
    # Costs that are no classes keep the value under the centre.
    assert np.array_equal(aligned("fine.tif", None)[0], classes[2::5, 2::5])


@pytest.mark.parametrize(
    ("crs", "transform"),
    [
        (UTM, rasterio.Affine(13.7, 0, 499_901.3, 0, -11.1, 5_000_047.9)),
        (
            UTM,
            rasterio.Affine(10.3, -8.7, 500_150, -8.7, -10.3, 5_000_240),
        ),
        ("EPSG:4326", rasterio.Affine(1.7e-4, 0, 8.999, 0, -1.1e-4, 45.1545)),
    ],
)
def test_a_majority_goes_by_exact_areas_and_nodata_counts(write_tif, crs, transform):
    classes = np.random.default_rng(2).integers(0, 4, (50, 50)).astype("u1")
    write_tif("fine.tif", classes, crs=crs, transform=transform, nodata=0)
    rows, cols = np.indices(classes.shape).reshape(2, -1)
    boxes = gpd.GeoSeries(shapely.box(cols, rows, cols + 1, rows + 1), crs=crs)
    boxes = boxes.affine_transform(transform.to_shapely()).to_crs(UTM)
    boxes = boxes.affine_transform((~CELLS).to_shapely())
    found, checked = np.nan_to_num(aligned("fine.tif", {1: 1, 2: 2, 3: 3})[0]), 0
    for row, col in np.ndindex(9, 9):
        overlaps = boxes.clip_by_rect(col, row, col + 1, row + 1).values
        areas = np.bincount(classes.ravel(), shapely.area(np.asarray(overlaps)))
        if areas.sum() > 0.999 and np.diff(np.sort(areas))[-1] > 1e-3:
            assert found[row, col] == areas.argmax()
            checked += 1
    assert checked > 70


def test_the_values_that_are_walls_count_together_and_so_do_the_open_ones(write_tif):
    block = np.array([[1, 2, 3], [4, -9, 5], [-9, -9, -9]], "f4")
    depths = np.tile(np.hstack([block, -block, np.full((3, 3), -1)]), (9, 3))
    write_tif("depths.tif", depths, transform=rasterio.Affine(10, 0, 5e5, 0, -10, 5e6))
    grid, notes = noted(library.read, "depths.tif", walls=">=0", align="plain.tif")
    assert grid.open_cells().tolist() == [[False, True, True] * 3] * 9
    assert "27 cells that held some wall" in notes


def test_a_majority_reaches_across_the_antimeridian(write_tif):
    degrees = {"crs": "EPSG:4326", "transform": rasterio.Affine(1, 0, -180, 0, -1, 3)}
    classes = np.ones((3, 360), "u1")
    classes[:, [-2, -1, 1]] = 2
    write_tif("fine.tif", classes, **degrees)
    coarse = rasterio.Affine(5, 0, 178, 0, -3, 3)
    write_tif("plain.tif", np.ones((1, 2), "u1"), crs="EPSG:4326", transform=coarse)
    assert aligned("fine.tif", {1: 1, 2: 2})[0].tolist() == [[2, 1]]


def cycling_speed(level_kmh, slope):
    """In m/s, by the balance of power with AccessMod's constants."""
    drag = 0.5 * 0.445 * (1.293 - 0.00426 * 20) * np.exp(-500 / 7000)
    level, weight = level_kmh / 3.6, 9.8 * (80 + 15)
    roots = np.roots(
        [drag, 0, weight * (0.012 + slope), -level * (drag * level**2 + weight * 0.012)]
    )
    return min(roots[abs(roots.imag) < 1e-9].real.max(), 2 * level)


@pytest.mark.parametrize("slope", [-0.3, -0.02, -0.005, 0, 0.01, 0.08, 0.5])
def test_a_cyclist_feels_the_slope_on_land_cover_and_on_roads(wayfield, write_tif, slope):
    write_tif("dem.tif", np.arange(4.0)[None] * 30 * slope)
    write_tif("cover.tif", np.array([[1, 2, 2, 3]], "u1"))
    frame(["LINESTRING (2.1 .5, 2.9 .5)"]).to_file("lane.gpkg")
    modes = "class,speed,mode\n1,12,BICYCLING\n2,5,walking\n3,40,motorized\n4,20,bicycling\n"
    Path("modes.csv").write_text(modes)
    on_foot = 5 / 3.6 * np.exp(-3.5 * (abs(slope + 0.05) - 0.05))
    halves = 15 / np.array([cycling_speed(12, slope), on_foot, cycling_speed(20, slope), 40 / 3.6])
    right = np.cumsum([0, *(halves[:-1] + halves[1:])])
    line = "field --cost cover.tif --height dem.tif --legend modes.csv --road lane.gpkg=4"
    assert "note" not in wayfield(f"{line} --from cell:0,0 -o t.npy").stderr
    assert np.allclose(np.load("t.npy")[0], right, rtol=1e-4)
    grid = library.read(cost="cover.tif", height="dem.tif", legend="modes.csv", road="lane.gpkg=4")
    again = library.Grid(**grid.layers(), **grid.rules)
    for copy in (again, pickle.loads(pickle.dumps(grid)), grid.replace(moves="any")):
        assert copy.route((0, 0), (0, 3)).cost == pytest.approx(right[-1], rel=1e-4)


def test_a_link_adds_the_length_of_its_line_or_between_its_coordinates(wayfield, lake):
    ferry = frame(["LINESTRING (2.5 .5, 2.5 -2.5, 6.5 .5)"], cost=[7])
    ferry.to_crs("EPSG:4326").to_file("line.gpkg")
    ends = (500_075, 4_999_985), (500_195, 4_999_985)
    Path("xy.csv").write_text(
        "from_x,from_y,to_x,to_y,cost\n{},{},{},{},7\n".format(*ends[0], *ends[1])
    )
    places = [f"xy:{x},{y}" for x, y in ends]
    Path("places.csv").write_text('from,to,cost\n"{}","{}",7\n'.format(*places))
    Path("cells.csv").write_text("from_row,from_col,to_row,to_col,cost\n0,2,0,6,7\n")
    lengths = {"line.gpkg": 240, "xy.csv": 120, "places.csv": 120, "cells.csv": 0}
    for links, length in lengths.items():
        line = f"route {lake} --links {links} --from cell:0,1 --to cell:0,6 --format json"
        route = json.loads(wayfield(line).stdout)
        assert (route["cost"], route["length"]) == pytest.approx((37, 30 + length))
    tables = [{"x": x, "y": y} for x, y in ends]
    listed = [(places, 120), (tables, 120), (["cell:0,2", (0, 6)], 0)]
    given = [([(*pair, 7)], length) for pair, length in listed]
    for links, length in [*given, ([((0, 2), (0, 6), 7, "2km")], 2000), (ferry, 240)]:
        grid = library.read("lake.tif", walls=0, links=links)
        again = library.Grid(**grid.layers(), **grid.rules)
        for copy in (grid, again, pickle.loads(pickle.dumps(grid)), grid.replace(moves="any")):
            assert copy.route((0, 1), (0, 6)).length == pytest.approx(30 + length)


def test_a_link_in_degrees_is_as_long_as_the_geodesic(write_tif):
    world = {"crs": "EPSG:4326", "transform": rasterio.Affine(10, 0, -180, 0, -10, 90)}
    write_tif("world.tif", np.ones((18, 36), "u1"), **world)
    ends = "lonlat:139.7,35.6", "lonlat:-122.4,37.8"
    route = library.read(cost="world.tif", links=[(*ends, 1)]).route(*ends)
    assert route.length == pytest.approx(GLOBE.inv(139.7, 35.6, -122.4, 37.8)[2])


def test_snap_links_moves_the_ends_of_links_and_snap_does_not(wayfield, lake):
    ferry = frame(["LINESTRING (3.2 .5, 5.8 .5)"], cost=[7], both=[True])
    ferry.to_file("ferry.gpkg")
    line = f"route {lake} --links ferry.gpkg --from cell:0,6 --to cell:0,2"
    for flags in ("--snap 100", "--snap-links 20m"):
        assert "--snap-links" in wayfield(f"{line} {flags}", status=1).stderr
    done = wayfield(f"{line} --snap-links 25m")
    assert done.stdout.startswith("cost 7, length 78,") and "snapped the ends" in done.stderr
    links = [("xy:500174,4999985", "xy:500096,4999985", 7)]
    plain = library.read("lake.tif", walls=0)
    placed = {"transform": CELLS, "crs": UTM}
    for grid, notes in (
        noted(library.read, "lake.tif", walls=0, links=ferry, snap_links="25m"),
        noted(library.read, "lake.tif", walls=0, links=links, snap_links=25),
        noted(library.Grid, plain.open_cells(), **placed, links=links, snap_links="25m"),
        noted(plain.replace, links=links, snap_links=25),
    ):
        route = grid.route((0, 6), (0, 2))
        assert (route.cost, route.length) == pytest.approx((7, 78))
        assert re.search("snapped the ends of links from .*cell:0,5 .* to cell:0,6", notes)
    with pytest.warns(UserWarning, match="1 of 1 links have a blocked end"):
        plain.replace(links=links, snap_links=20)
    refused = wayfield(f"field {lake} --from cell:0,0 --snap-links 5", status=2).stderr
    assert "--snap-links needs --links" in refused
    with pytest.raises(ValueError, match="snap_links needs links"):
        library.Grid([[1]], snap_links=5)


@pytest.mark.parametrize(("unit", "metres"), [("km", 1000), ("mi", 1609.344), ("nmi", 1852)])
def test_a_route_has_one_unit_of_time_and_one_of_length(wayfield, unit, metres):
    line = "route --cost plain.tif --from cell:0,0 --to cell:0,8 -o r.json -o r.gpkg"
    timed = f"--speed 2 --unit min,{unit}"
    for flags, cost in [
        (f"--unit {unit}", 240 / metres),
        (f"--speed 2 --unit {unit},min", 2),
        (timed, 2),
    ]:
        done = wayfield(f"{line} {flags}")
        for saved in (json.loads(Path("r.json").read_text()), gpd.read_file("r.gpkg").iloc[0]):
            assert (saved["cost"], saved["length"]) == pytest.approx((cost, 240 / metres))
    assert re.match(rf"cost 2 min, length [\d.]+ {unit}, 8 steps", done.stdout)
    grid = pickle.loads(pickle.dumps(library.read(cost="plain.tif", speed=2, unit=f"min,{unit}")))
    route = grid.route((0, 0), (0, 8), limit=2)
    for options, length in [({}, 240 / metres), ({"unit": "min"}, 240)]:
        route.save("p.json", **options)
        assert json.loads(Path("p.json").read_text())["length"] == pytest.approx(length)


def test_snap_and_clearance_take_a_unit_and_ignore_that_of_the_outputs(wayfield, lake):
    line = f"field {lake} --from cell:0,3 --unit km"
    bare = wayfield(f"{line} --snap 60 --clearance 45").stdout
    assert wayfield(f"{line} --snap 0.06km --clearance 4500cm").stdout == bare
    wayfield(f"{line} --snap 0.05km --clearance 45m", status=2)
    plain = library.read("lake.tif", walls=0)
    for grid in (
        library.read("lake.tif", walls=0, clearance="0.045km"),
        library.Grid(plain.open_cells(), transform=CELLS, crs=UTM, clearance="0.045km"),
        plain.replace(clearance="0.045km"),
    ):
        assert grid.rules["clearance"] == 45
        assert grid.snap((0, 3), "0.06km") == (0, 1) and grid.snap((0, 3), "0.05km") is None
        assert grid.route((0, 3), (0, 0), snap="0.06km").cost == 30
        field = grid.field_to((0, 3), snap="0.06km")
        assert field.snapped == {(0, 3): (0, 1)} and field.route((1, 3), snap="0.1km").cost == 30


@pytest.mark.parametrize(
    ("flags", "why"),
    [
        ("m.txt --snap 2km", "no reference system"),
        ("m.txt --clearance 2m", "no reference system"),
        ("m.txt --speed 2 --unit h,km", "cannot be given in kilometres"),
        ("--cost plain.tif --snap 2h", "a length"),
        ("--cost plain.tif --snap=-2km", "0 or more"),
        ("--cost plain.tif --clearance 2h", "wrong kind"),
        ("--cost plain.tif --clearance 2nm", "not known"),
        ("--cost plain.tif --unit h,km", "cannot be given in hours"),
        ("--cost plain.tif --unit h,min", "one of time and one of length"),
        ("--cost plain.tif --speed 2 --unit nmi", "--unit h,nmi"),
    ],
)
def test_a_unit_that_does_not_fit_is_refused(wayfield, flags, why):
    Path("m.txt").write_text("...\n")
    assert why in wayfield(f"field --from cell:0,0 {flags}", status=2).stderr


def test_python_refuses_a_length_with_a_unit_on_bare_arrays():
    with pytest.raises(ValueError, match="no reference system"):
        library.Grid([[1, 0]], clearance="1m")
    with pytest.raises(ValueError, match="no reference system"):
        library.Grid([[1, 0]]).route((0, 0), (0, 1), snap="1m")


def test_the_manuals_command_sails_from_rotterdam_to_singapore(wayfield, data):
    recipe = re.search(
        r"```sh\n\$ wayfield (.*?[^\\])\n(.*?)```",
        (ROOT / "docs/recipes.md").read_text("utf-8"),
        re.DOTALL,
    )
    shutil.copytree(ROOT / "examples", "examples")
    shutil.copy(data / "dem/etopo1_1deg.tif", ".")
    assert wayfield("", *shlex.split(recipe[1].replace("\\\n", ""))).stdout == recipe[2]
    voyage = gpd.read_file("voyage.gpkg").iloc[0]
    for lon, lat in [(-5.6, 36), (43.4, 12.6), (80.6, 5.5), (100, 3.5)]:
        assert voyage.geometry.distance(shapely.Point(lon, lat)) < 1
    sailed = GLOBE.geometry_length(voyage.geometry) / 1852
    straits = csv.DictReader(Path("examples/straits.csv").read_text().splitlines())
    columns = "from_lon", "from_lat", "to_lon", "to_lat"
    linked = sum(GLOBE.inv(*(float(row[it]) for it in columns))[2] for row in straits) / 1852
    assert voyage["length"] == pytest.approx(sailed + linked, rel=1e-3)
    assert voyage["cost"] == pytest.approx(sailed / 14 + 26 + 9, rel=1e-3)
    # Ships sail about 8,300 nautical miles.
    assert 8100 < voyage["length"] < 8600

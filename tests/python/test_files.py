"""Reading maps, their coordinates, and saving what the command saves."""

import io
import json
import pickle
import re
import subprocess
import sys
from math import inf
from pathlib import Path

import numpy as np
import pyproj
import pytest
import rasterio
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

import wayfield

TRANSFORM = (30, 0, 500_000, 0, -30, 5_200_000)
CRS = "EPSG:32632"


def write_tif(path, values, transform=TRANSFORM, crs=CRS, **profile):
    rows, cols = values.shape
    transform = rasterio.Affine(*transform)
    with rasterio.open(
        path, "w", "GTiff", cols, rows, 1, crs, transform, values.dtype, **profile
    ) as file:
        file.write(values, 1)


def command(*arguments, **options):
    arguments = [sys.executable, "-m", "wayfield", *arguments]
    return subprocess.run(arguments, capture_output=True, text=True, **options)


@pytest.fixture(autouse=True)
def heights(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    heights = np.random.default_rng(6).integers(100, 110, (20, 30), np.int16)
    heights[5, :25] = -9999
    write_tif("dem.tif", heights, nodata=-9999)
    Path("huts.csv").write_text("name,row,col,start\nlow,2,3,0\nhigh,15,20,60\n")
    Path("map.txt").write_text("S.#.\n.~.E\n")
    return np.ma.masked_equal(heights, -9999)


@pytest.fixture
def hills():
    return wayfield.read(height="dem.tif", walk="tobler")


def test_a_geotiff_brings_its_rules_and_nodata(hills, heights):
    same = wayfield.Grid(height=heights, walk="tobler", moves=8, charge="mean", spacing=30)
    assert (hills.rules, hills.unit) == (same.rules, "seconds")
    assert (hills.transform, hills.crs) == (TRANSFORM, CRS)
    assert_array_equal(hills.field_to((0, 0)), same.field_to((0, 0)))
    assert_array_equal(hills.layers()["height"], heights.astype(float).filled(np.nan))
    assert repr(hills) == (
        "<wayfield.Grid 20 × 30, height, moves=8, spacing=30, charge='mean', walk='tobler', "
        "EPSG:32632>"
    )


def test_rules_override_the_files_defaults():
    grid = wayfield.read(height=Path("dem.tif"), max_climb=9, moves=4, spacing=1, z_scale=0.5)
    assert grid.field_from((0, 0)).distance[2, 2] == 4
    assert np.nanmax(grid.layers()["height"]) == 54.5


def test_coordinates_agree_with_pyproj(hills):
    cells = np.array([[0, 0], [7, 21]])
    x, y = hills.xy(cells).T
    assert_array_equal([x, y], [[500_015, 500_645], [5_199_985, 5_199_775]])
    lon, lat = pyproj.Transformer.from_crs(CRS, "EPSG:4326", always_xy=True).transform(x, y)
    assert_allclose(hills.lonlat(cells).T, [lon, lat], rtol=0, atol=1e-8)
    assert_array_equal(hills.cell(x=x, y=y), cells)
    assert_array_equal(hills.cell(lon=lon, lat=lat), cells)
    assert hills.cell(x=x[1], y=y[1]) == hills.cell(lon=lon[1], lat=lat[1]) == (7, 21)
    assert hills.xy((7, 21)).tolist() == [x[1], y[1]]
    assert hills.route("cell:0,0", f"lonlat:{lon[1]},{lat[1]}").cells[-1].tolist() == [7, 21]


def test_bad_coordinates_are_refused(hills):
    with pytest.raises(IndexError, match="swapped"):
        hills.cell(x=5_199_985, y=500_015)
    with pytest.raises(IndexError, match="outside"):
        hills.cell(x=np.nan, y=0)
    with pytest.raises(IndexError, match="outside"):
        hills.xy((20, 0))
    with pytest.raises(ValueError, match="either"):
        hills.cell(x=1, lat=2)
    with pytest.raises(ValueError, match="no coordinates"):
        wayfield.read("map.txt").cell(x=0, y=0)


def test_walls_and_legends():
    assert wayfield.read("map.txt").route("S", "E").cost == 4
    with pytest.warns(UserWarning, match="'#' is open"):
        assert wayfield.read("map.txt", walls="~").route("S", "E").cost == 4
    assert wayfield.read("map.txt", walls=["#", "~"]).route("S", "E") is None
    assert wayfield.read("map.txt", legend={"~": 5}).route("S", "E").cost == 8
    assert wayfield.read("map.txt", legend={"~": inf}).route("S", "E") is None
    np.save("cover.npy", np.array([[10, 20, 80, 10]]))
    grid = wayfield.read(cost="cover.npy", legend={10: 1, np.int64(20): 2.5, 80: "wall"})
    assert_array_equal(grid.field_from((0, 0)), [[0, 2.5, inf, inf]])
    assert wayfield.read("cover.npy", walls=[20, 80]).open_cells().tolist() == [[1, 0, 0, 1]]
    assert wayfield.read("cover.npy", walls=10).open_cells().tolist() == [[0, 1, 1, 0]]


def test_a_note_is_a_warning_in_pythons_words():
    write_tif("free.tif", np.zeros((20, 30), np.uint8))
    with pytest.warns(UserWarning, match="with walk= a cost multiplies|name its walls=") as caught:
        wayfield.read(cost="free.tif", height="dem.tif", walk="tobler")
    assert [it.filename for it in caught] == [__file__] * 2


@pytest.mark.parametrize("query", [wayfield.Grid.field_from, wayfield.Grid.matrix])
def test_a_note_on_places_points_at_the_callers_line(query):
    Path("well.geojson").write_text('{"type": "Point", "coordinates": [1, 0]}')
    with pytest.warns(UserWarning, match="no coordinates") as caught:
        query(wayfield.read("map.txt"), "well.geojson")
    assert caught[0].filename == __file__


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"map": "absent.txt"}, FileNotFoundError, "absent.txt"),
        ({"map": "dem.tif"}, ValueError, "give it as cost= or as height="),
        ({"height": "dem.tif"}, ValueError, 'walk="tobler"'),
        ({"map": "map.txt", "cost": "dem.tif"}, ValueError, "map.txt"),
        ({"cost": np.ones((2, 2))}, ValueError, "wayfield.Grid"),
        ({"cost": "dem.tif", "band": 0}, ValueError, "band"),
        ({"map": "map.txt", "move": 8}, ValueError, "no rule named move"),
        ({"map": "map.txt", "unknown": True}, ValueError, "blocked, open"),
    ],
)
def test_a_bad_read_is_refused(arguments, error, message):
    with pytest.raises(error, match=message):
        wayfield.read(**arguments)


def test_places_from_files(hills):
    field = hills.field_from("huts.csv")
    assert_array_equal(field, hills.field_from([(2, 3), (15, 20)], start=[0, 60]))
    zones = np.zeros((20, 30), np.uint8)
    zones[0, :3], zones[19, 5:] = 40, 7
    write_tif("zones.tif", zones)
    field = hills.field_from(Path("zones.tif"))
    assert_array_equal(field, hills.field_from(zones > 0))
    assert [field.nearest[at, 0] for at in (1, 5, 18)] == [40, -1, 7]


def assert_saved_alike(arguments, outputs):
    """Runs the command, and compares each `(flag, file name, save)` with the file that it wrote."""
    flags = [word for flag, name, _ in outputs for word in (flag, f"command-{name}")]
    done = command(*arguments, "--height", "dem.tif", "--walk", "tobler", *flags)
    assert done.returncode == 0, done.stderr
    for _, name, save in outputs:
        save(name)
        assert Path(name).read_bytes() == Path(f"command-{name}").read_bytes(), name


def test_a_field_saves_what_the_command_writes(hills):
    field = hills.field_to(["huts.csv", "cell:5,0"], snap=50)
    outputs = [
        *[
            ("-o", f"d.{kind}", field.save)
            for kind in ["tif", "asc", "npy", "csv", "json", "txt", "png"]
        ],
        ("--nearest", "n.tif", lambda path: field.save(path, values="nearest")),
        ("--direction", "b.npy", lambda path: field.save(path, values="direction")),
    ]
    assert_saved_alike(["field", "--to", "huts.csv", "--to", "cell:5,0", "--snap", "50"], outputs)
    with rasterio.open("d.tif") as file:
        assert (file.crs, tuple(file.transform)[:6]) == (CRS, TRANSFORM)
        assert_allclose(file.read(1, masked=True).filled(inf), field.distance, rtol=1e-6)


@pytest.mark.parametrize("goal", ["huts.csv", "cell:19,0"])
def test_a_route_saves_what_the_command_writes(hills, goal):
    route = hills.route((0, 29), goal)
    outputs = [("-o", f"r.{kind}", route.save) for kind in ["geojson", "json", "csv", "txt", "png"]]
    assert_saved_alike(["route", "--from", "cell:0,29", "--to", goal], outputs)
    assert route.__geo_interface__ == json.loads(Path("r.geojson").read_text())["features"][0]
    assert_allclose(
        route.__geo_interface__["geometry"]["coordinates"], hills.lonlat(route.cells), atol=1e-8
    )


def test_a_route_names_its_ends(hills):
    def ends(route):
        return [route.__geo_interface__["properties"][key] for key in ("from", "to")]

    assert ends(hills.field_to((0, 0)).route((1, 1))) == ["cell:1,1", "cell:0,0"]
    routes = hills.routes(["huts.csv", "cell:9,9"], [(0, 0), (19, 29)], each=True)
    assert [ends(route) for route in routes] == [
        ["low", "cell:0,0"],
        ["high", "cell:19,29"],
        ["cell:9,9", "cell:19,29"],
    ]


def test_a_corridor_saves_what_the_command_writes(hills):
    corridor = hills.corridor((0, 0), (19, 0))
    outputs = [("-o", name, corridor.save) for name in ("c.tif", "c.png")]
    assert_saved_alike(["corridor", "--from", "cell:0,0", "--to", "cell:19,0"], outputs)


def test_a_failed_save_says_why(hills):
    field = hills.field_from((0, 0))
    with pytest.raises(ValueError, match=r"\.tif"):
        field.save("field.xlsx")
    with pytest.raises(FileNotFoundError):
        field.save("absent/field.npy")
    with pytest.raises(ValueError, match="nearest"):
        field.save("field.npy", values="grid")


def test_only_a_route_with_coordinates_is_geographic():
    assert not hasattr(wayfield.read("map.txt").route("S", "E"), "__geo_interface__")


def test_jupyter_gets_pictures():
    grid = wayfield.Grid(np.eye(4) + np.eye(4, k=1) > 0)
    results = [
        grid.field_from((0, 0), dtype=np.uint32),
        grid.field_from(np.eye(4, dtype=bool)),
        grid.field_from([]),
        grid.route((0, 0), (3, 3)),
        grid.corridor((0, 0), (3, 3)),
    ]
    for result in results:
        picture = Image.open(io.BytesIO(result._repr_png_()))
        assert picture.getcolors(maxcolors=2) is None


@pytest.mark.parametrize("dtype", [np.uint8, np.int16, np.float32, np.float64])
def test_a_grid_from_files_pickles_whole(dtype):
    # Its last column repeats its first, and its spacing varies by row.
    costs = np.random.default_rng(7).uniform(1, 120, (17, 37)).astype(dtype)
    costs[3, 4], costs[:, -1] = 0, costs[:, 0]
    write_tif("globe.tif", costs, (10, 0, -185, 0, -10, 85), "EPSG:4326", nodata=0)
    grid = wayfield.read(cost="globe.tif")
    pickled = pickle.dumps(grid)
    Path("globe.tif").unlink()
    for name, each in [("first.tif", grid), ("again.tif", pickle.loads(pickled))]:
        assert each.unit == "cost × metres"
        each.field_from("lonlat:170,10").save(name)
    with rasterio.open("first.tif") as first, rasterio.open("again.tif") as again:
        assert first.profile == again.profile
        assert_array_equal(first.read(), again.read())
    assert len(pickled) < costs.nbytes + 2000


def test_a_pickled_text_map_keeps_its_characters():
    assert pickle.loads(pickle.dumps(wayfield.read("map.txt"))).route("S", "E").cost == 4


def test_the_command_runs_as_a_module():
    Path("input.txt").write_text("Saabcdefg\naazmlkjih\nacnnaaaaa\naEyopqrst\nazzzyxwvu\n")
    assert command("climb").stdout == "flag{30:28}\n"
    assert command("maze", input="3 1\nS.#\n").stdout == "01#\n"
    failed = command("climb", "absent.txt")
    assert (failed.returncode, failed.stdout) == (2, "")
    assert "absent.txt" in failed.stderr


FLAG = re.compile(r"--[a-z]")


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        ({}, "cost= or height="),
        ({"map": "grid.csv"}, "walls=, or its classes with legend="),
        ({"cost": "grid.csv"}, "nodata=-1 does that"),
        ({"cost": "grid.csv", "max_cells": 1, "z_scale": 2}, "z_scale= needs height="),
        ({"map": "map.txt", "diagonal": 3}, "diagonal= takes 1 to 2, with moves=8"),
        ({"map": "map.txt", "walk": "tobler"}, "height=FILE"),
        ({"height": "grid.csv"}, 'walk="tobler"'),
        ({"map": "map.txt"}, "walls='X'"),
    ],
)
@pytest.mark.filterwarnings("error")
def test_a_message_names_arguments_and_not_flags(arguments, advice):
    Path("grid.csv").write_text("1,-1,3\n4,5,6\n")
    Path("map.txt").write_text("SX.\n")
    with pytest.raises((ValueError, UserWarning), match=re.escape(advice)) as caught:
        wayfield.read(**arguments)
    assert not FLAG.search(str(caught.value))


def test_no_message_that_python_can_show_is_written_with_a_flag():
    crates = Path(__file__).parents[2] / "crates"
    sources = [*crates.glob("wayfield/src/**/*.rs"), *crates.glob("wayfield-[ip]*/src/**/*.rs")]
    assert sources
    for path in sources:
        code = path.read_text("utf-8").split("#[cfg(test)]")[0]
        lines = [line for line in code.splitlines() if not line.lstrip().startswith("//")]
        assert not [line for line in lines if FLAG.search(line)], path


def test_a_file_named_like_a_flag_keeps_its_name():
    with pytest.raises(OSError, match="my --cost map"):
        wayfield.read("my --cost map.txt")


@pytest.mark.parametrize("rule", [{"inflate": (3, 2)}, {"steps": {"N": 2}}])
def test_a_rule_that_makes_steps_dearer_shows_in_the_unit(rule):
    placed = {"transform": (10, 0, 500_000, 0, -10, 0), "crs": "EPSG:32633"}
    assert wayfield.Grid(np.ones((4, 4)), **placed).unit == "metres"
    assert wayfield.Grid(np.ones((4, 4)), **placed, **rule).unit == "cost × metres"


def test_an_edge_that_runs_round_the_globe_many_times_is_refused():
    write_tif("cost.tif", np.ones((4, 4)), (1, 0, 10, 0, -1, 50), "EPSG:4326")
    line = {"type": "LineString", "coordinates": [[986_967, 1_992_115], [820_089, 22_555_670_223]]}
    crs = {"type": "name", "properties": {"name": "EPSG:32660"}}
    Path("far.geojson").write_text(json.dumps(line | {"crs": crs}))
    with pytest.raises(ValueError, match="part of the shape has no place in"):
        wayfield.read(cost="cost.tif", barrier="far.geojson")

"""A write loses nothing that the user did not name.

Each seed fills a folder with inputs, bystanders, sidecars and links whose names collide, and then
saves into it, by the command or from Python. Afterwards only the outputs, their own sidecars and
their layers may differ, no input may, and a refusal must have changed nothing at all.
"""

import os
import random
import shutil
import signal
import sqlite3
import subprocess
import sys
from collections import Counter
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest

import wayfield
from wayfield import _native

gpd = pytest.importorskip("geopandas")
shapely = pytest.importorskip("shapely")

pytestmark = [
    pytest.mark.skipif(os.name != "posix", reason="needs links"),
    pytest.mark.skipif(sys.version_info < (3, 11), reason="needs sqlite3's deserialize"),
    pytest.mark.filterwarnings("ignore::UserWarning"),
]

SEEDS = int(os.environ.get("WAYFIELD_SEEDS", 400))

# The files that make up each input, by what follows their common name. The first is the one named.
MAPS = [["tif"], ["asc", "prj"], ["txt"], ["yaml", "png"], ["png", "pgw"], ["png", "wld"]]
PLACES = [["csv"], ["shp", "shx", "dbf", "prj"], ["gpkg"]]
BYSTANDERS = [*MAPS, *PLACES, ["json"], ["tfw"], ["wld"], ["prj"], ["aux"], ["jpg", "wld"]]
SUFFIXES = ["aux.xml", "AUX.XML", "ovr", "msk"]
# The sidecars that go by the name alone: those of each raster, and the other files that use them.
SIDECARS = {"tif": ["tfw", "wld"], "png": ["pgw", "wld"], "asc": ["prj"]}
USERS = {"tfw": ["tif"], "pgw": ["png"], "wld": ["tif", "png", "jpg"], "prj": ["asc", "shp"]}

# How often each format is written. GeoTIFFs and pictures take fifty times as long as the others.
COMMON = {"tif": 2, "png": 2, "gpkg": 25, "csv": 10, "json": 5, "txt": 10, "geojson": 5}
RASTERS = COMMON | {"asc": 35, "npy": 5}
FORMATS = {"bands": RASTERS, "catchments": RASTERS, "corridor": RASTERS, "routes": COMMON}
LAYERS = [None, None, None, "sites", "SITES", "roads", "Bands", "notes", 'new "one"']


class Output(NamedTuple):
    result: str
    file: str
    layer: str | None

    @property
    def text(self):
        return self.file if self.layer is None else f"{self.file}:{self.layer}"


@pytest.fixture(scope="module")
def content(tmp_path_factory):
    """The bytes of a file of each extension, on one map of 2 × 2 cells."""
    folder = tmp_path_factory.mktemp("content")
    grid = wayfield.Grid(cost=np.ones((2, 2)), transform=(1, 0, 5e5, 0, -1, 2), crs=32633)
    grid.field_from((0, 0)).save(folder / "x.asc")
    pytest.importorskip("rasterio.shutil").copy(folder / "x.asc", folder / "x.tif", driver="GTiff")
    point = gpd.GeoDataFrame({"name": ["P"]}, geometry=[shapely.Point(500000.5, 1.5)], crs=32633)
    point.to_file(folder / "x.shp")
    for layer in ("sites", "roads", "routes", "Corridor"):
        point.to_file(folder / "x.gpkg", layer=layer, SPATIAL_INDEX=layer == "roads")
    with closing(sqlite3.connect(folder / "x.gpkg")) as database:
        database.executescript("CREATE TABLE notes (text); INSERT INTO notes VALUES ('mine')")
    pytest.importorskip("PIL.Image").new("L", (2, 2), 254).save(folder / "x.png")
    found = {path.suffix[1:]: path.read_bytes() for path in folder.iterdir()}
    world = b"1\n0\n0\n-1\n500000.5\n1.5\n"
    return found | dict.fromkeys(("tfw", "pgw", "wld"), world) | {
        "prj": b"EPSG:32633",
        "txt": b"..\n..\n",
        "csv": b"row,col\n0,0\n",
        "yaml": b"image: NAME.png\nresolution: 1\norigin: [500000, 0, 0]\nnegate: 0\n"
        b"occupied_thresh: 0.65\nfree_thresh: 0.196\n",
    }  # fmt: skip


def fill(rng, content):
    """Fills the working folder. Returns the map, the places, and all their files."""

    def create(parts):
        stem = rng.choice("ab")
        for part in parts:
            text = content.get(part, b"mine")
            named = text.replace(b"NAME", stem.encode()) if part == "yaml" else text
            Path(f"{stem}.{part}").write_bytes(named)
        return [f"{stem}.{part}" for part in parts]

    is_placed = rng.random() < 0.6
    grid = create(rng.choice(MAPS[:2] if is_placed else MAPS))
    places = create(rng.choice(PLACES if is_placed else PLACES[:1]))
    for parts in rng.sample(BYSTANDERS, rng.randrange(5)):
        create(parts)
    for _ in range(rng.randrange(4)):
        raster = f"{rng.choice('abc')}.{rng.choice([*SIDECARS, 'asc'])}"
        if raster not in grid:
            Path(f"{raster}.{rng.choice(SUFFIXES)}").write_text("stale")
    return grid[0], places[0] + ":sites" * places[0].endswith("gpkg"), grid + places


def pick_output(rng, result):
    [extension] = rng.choices(list(FORMATS[result]), list(FORMATS[result].values()))
    file = f"{rng.choice('aabbc')}.{extension}"
    link, how = f"link{rng.randrange(1000)}.{extension}", rng.randrange(8)
    if how < 2 and not os.path.lexists(link):
        (os.link if how and Path(file).exists() else os.symlink)(file, link)
        file = link
    spelt = rng.choice(["", "", "./", f"{Path.cwd()}/", f"../{Path.cwd().name}/"]) + file
    return Output(result, spelt, rng.choice(LAYERS) if extension == "gpkg" else None)


def by_command(rng, source, places, outputs):
    name = {"routes": "route", "corridor": "corridor"}.get(outputs[0].result, "field")
    line = [name, *["--cost"] * source.endswith(("tif", "asc")), source, "-q", "--from", places]
    line += {"field": ["--bands", "9"], "route": [], "corridor": ["--within", "9"]}[name]
    line += ["--to", "cell:1,1"] * (name != "field")
    for output in outputs:
        line += ["--nearest" if output.result == "catchments" else "-o", output.text]
    if rng.random() < 0.0005:
        status = subprocess.call([sys.executable, "-m", "wayfield", *line])
    else:
        status = _native.run_command(["wayfield", *line])
    assert status in (0, 2)
    return status == 0


def in_python(rng, source, places, outputs):
    [output] = outputs
    grid = wayfield.read(**{"cost" if source.endswith(("tif", "asc")) else "map": source})
    if rng.random() < 0.3:
        grid = grid.replace(moves=8)
    if rng.random() < 0.3:
        grid.set((0, 1), passable=True)
    if output.result == "routes":
        result, options = grid.route(places, (1, 1)), {}
    elif output.result == "corridor":
        result, options = grid.corridor(places, (1, 1)), {"within": 9}
    else:
        values = "nearest" if output.result == "catchments" else "distance"
        result, options = grid.field_from(places), {"bands": [9], "values": values}
    path, here = Path.cwd() / output.text, Path.cwd()
    try:
        # The inputs were named from another working folder.
        os.chdir(here.parent)
        result.save(path, **options)
    except ValueError:
        return False
    finally:
        os.chdir(here)
    return True


def snapshot():
    """The content of each file, or the target of each link."""
    return {
        path.name: path.readlink() if path.is_symlink() else path.read_bytes()
        for path in Path().iterdir()
    }


def tables(data):
    """The definition and the rows of each table of a GeoPackage, and its entry in the contents."""
    if data is None:
        return {}
    with closing(sqlite3.connect(":memory:")) as database:
        database.deserialize(data)
        assert database.execute("PRAGMA quick_check").fetchall() == [("ok",)]
        contents = {row[0]: row for row in database.execute("SELECT * FROM gpkg_contents")}
        own = "name NOT LIKE 'gpkg%' AND name NOT LIKE 'sqlite%' AND name NOT LIKE 'rtree%geom_%'"
        found = {}
        for name, sql in database.execute(
            f"SELECT name, sql FROM sqlite_master WHERE type = 'table' AND {own}"
        ):
            rows = database.execute('SELECT * FROM "{}"'.format(name.replace('"', '""')))
            found[name] = sql, rows.fetchall(), contents.get(name)
        return found


def check_layers(before, after, outputs, is_input):
    before, after = tables(before), tables(after)
    named = set()
    for output in outputs:
        # A name that the user gave may be in any case. Our default is only itself.
        same = (it for it in before if output.layer and it.lower() == output.layer.lower())
        name = next(same, output.layer or output.result)
        assert name not in {"sites" if is_input else None, *named}
        assert name != "notes" or name not in before
        assert after[name] != before.get(name)
        assert f"rtree_{name}_geom" not in after
        named |= {name, f"rtree_{name}_geom"}
    for name in (before.keys() | after.keys()) - named:
        assert after.get(name) == before.get(name), name


def own_sidecars(name, files):
    """The sidecars that are this raster's alone."""
    stem, extension = name.split(".")
    if extension not in SIDECARS:
        return set()
    own = {f"{name}.{suffix}" for suffix in SUFFIXES}
    for sidecar in SIDECARS[extension]:
        is_shared = any(f"{stem}.{user}" in files for user in USERS[sidecar] if user != extension)
        is_orphan = name not in files and f"{stem}.{sidecar}" in files
        if not is_shared and not is_orphan:
            own.add(f"{stem}.{sidecar}")
    return own


def check_saved(before, after, outputs, inputs, seen):
    named = set()
    for output in outputs:
        given, target = Path(output.file), Path(output.file).resolve()
        if given.suffix == ".gpkg":
            together = [it for it in outputs if given.samefile(it.file)]
            is_input = any(map(given.samefile, inputs))
            check_layers(before.get(target.name), after[target.name], together, is_input)
            named |= {name for name in after if Path(name).exists() and given.samefile(name)}
            seen["added to an input" if is_input else "layer"] += 1
            continue
        assert target.name not in inputs
        assert after[target.name] not in (b"", b"mine")
        sidecars = own_sidecars(given.name, before) | own_sidecars(target.name, before)
        assert not [name for name in sidecars & after.keys() if not name.endswith(".prj")]
        assert not [name for name in sidecars & set(inputs) if after.get(name) != before[name]]
        named |= {target.name, *sidecars}
        seen["sidecar removed"] += bool(sidecars & (before.keys() - after.keys()))
    for name in (before.keys() | after.keys()) - named:
        assert after.get(name) == before.get(name), name


def check_seed(seed, content, seen):
    rng = random.Random(seed)
    source, places, inputs = fill(rng, content)
    save, results = rng.choice([by_command, in_python]), [rng.choice(list(FORMATS))]
    if save is by_command:
        is_field = results[0] in ("bands", "catchments")
        results += rng.choices(["bands", "catchments"] if is_field else results, k=rng.randrange(3))
    outputs = [pick_output(rng, result) for result in results]
    before = snapshot()
    stems = {Path(it.file).resolve().stem for it in outputs}
    is_free = len(outputs) == 1 and not any(name.split(".")[0] in stems for name in before)
    if save(rng, source, places, outputs):
        check_saved(before, snapshot(), outputs, inputs, seen)
        seen[save.__name__] += 1
    else:
        assert snapshot() == before
        assert not is_free, "a name that nothing has was refused"
        seen["refused"] += 1


@pytest.fixture(autouse=True)
def python_s_own_signals():
    """Takes Ctrl-C back from the command, which runs in this process."""
    yield
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.getsignal(number))


def test_a_write_loses_nothing_that_was_not_named(content, tmp_path, monkeypatch, capfd):
    folder, seen = tmp_path / "work", Counter()
    for seed in range(SEEDS):
        folder.mkdir()
        monkeypatch.chdir(folder)
        try:
            check_seed(seed, content, seen)
        except Exception as error:
            raise AssertionError(f"seed {seed}") from error
        os.chdir(tmp_path)
        shutil.rmtree(folder)
        capfd.readouterr()
    least = {"by_command": 0.2, "in_python": 0.2, "refused": 0.05, "layer": 0.1}
    least |= {"sidecar removed": 0.01, "added to an input": 0.005}
    assert all(seen[case] >= share * SEEDS for case, share in least.items()), seen
    print(seen)

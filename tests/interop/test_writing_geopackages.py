"""A GeoPackage that GDAL wrote takes our layer, from any front end, and loses nothing."""

import os
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from functools import partial
from pathlib import Path

import pytest

np = pytest.importorskip("numpy")
gpd = pytest.importorskip("geopandas")
pd = pytest.importorskip("pandas")
pyogrio = pytest.importorskip("pyogrio")
rasterio = pytest.importorskip("rasterio")
shapely = pytest.importorskip("shapely")
wf = pytest.importorskip("wayfield")

needs_posix = pytest.mark.skipif(os.name != "posix", reason="needs signals, links or ulimit")

LAYERS = ["clinics", "roads", "districts", "layer_styles"]
FIELD = "field --cost cost.tif --from project.gpkg:clinics --bands 60,600"


def add(path, name, geometries, crs=32632, **options):
    names = {"name": [f"{name} {index}" for index in range(len(geometries))]}
    gpd.GeoDataFrame(names, geometry=geometries, crs=crs).to_file(path, layer=name, **options)


@pytest.fixture
def project(tmp_path, write_tif, monkeypatch):
    """Three indexed layers, with metadata and styles, beside a raster of 8 × 8 cells."""
    monkeypatch.chdir(tmp_path)
    write_tif("cost.tif", np.ones((8, 8)))
    path = tmp_path / "project.gpkg"
    add(path, "clinics", [shapely.Point(500015, 4999985), shapely.Point(500200, 4999800)])
    line = shapely.LineString([(500000, 4999900), (500240, 4999900)])
    add(path, "roads", [line] * 40, layer_metadata={"SURVEYED": "2020"})
    add(path, "districts", [shapely.box(8, 45, 10, 46)], 4326, layer_metadata={"LEVEL": "2"})
    styles = pd.DataFrame({"f_table_name": ["roads", "bands"], "styleQML": ["<a/>", "<b/>"]})
    pyogrio.write_dataframe(styles, path, layer="layer_styles")
    return path


@pytest.fixture(params=["command", "python"])
def save(request, wayfield):
    """Saves the clinics' bands. With `refused`, it must fail with those words."""

    def by_command(output, refused=None):
        assert (refused or "") in wayfield(FIELD, "-o", output, status=2 if refused else 0).stderr

    def in_python(output, refused=None):
        bands = wf.read(cost="cost.tif").field_from("project.gpkg:clinics").bands([60, 600])
        if refused is None:
            return bands.save(output)
        with pytest.raises((ValueError, OSError), match=refused):
            bands.save(output)

    return by_command if request.param == "command" else in_python


def sql(path, script):
    with closing(sqlite3.connect(path)) as database:
        database.executescript(script)


def query(path, text):
    with closing(sqlite3.connect(path)) as database:
        return database.execute(text).fetchall()


def as_gdal_reads(path, layers=LAYERS):
    read = pyogrio.read_info, lambda *at: pyogrio.read_dataframe(*at).to_csv()
    return [repr(how(path, layer)) for layer in layers for how in read]


def names(path):
    return sorted(pyogrio.list_layers(path)[:, 0])


def files(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def assert_holds_bands(path, layer="bands"):
    bands = gpd.read_file(path, layer=layer)
    assert (bands["to"].tolist(), bands.crs.to_epsg()) == ([60, 600], 32632)
    assert bands.area.sum() == 240**2
    assert query(path, "PRAGMA integrity_check") == [("ok",)]
    assert query(path, "PRAGMA foreign_key_check") == []


def test_gdal_reads_the_other_layers_as_before(project, save):
    before, schema = as_gdal_reads(project), query(project, "SELECT sql FROM sqlite_master")
    for _ in range(2):
        save("project.gpkg")
        assert names(project) == sorted([*LAYERS, "bands"])
        assert_holds_bands(project)
        assert as_gdal_reads(project) == before
        assert query(project, "SELECT sql FROM sqlite_master")[:-1] == schema
    assert len(gpd.read_file(project, layer="clinics", bbox=(5e5, 4999900, 500100, 5e6))) == 1
    assert sorted(files(project.parent)) == ["cost.tif", "project.gpkg"]


@pytest.mark.parametrize("name", ["roads", "ROADS"])
def test_a_replaced_layer_leaves_only_its_style(project, save, name):
    others = [layer for layer in LAYERS if layer != "roads"]
    before = as_gdal_reads(project, others)
    assert query(project, "SELECT count(*) FROM rtree_roads_geom") == [(40,)]
    save(f"project.gpkg:{name}")
    assert_holds_bands(project, "roads")
    assert (names(project), as_gdal_reads(project, others)) == (sorted(LAYERS), before)
    assert query(project, "SELECT name FROM sqlite_master WHERE sql LIKE '%roads%'") == [("roads",)]
    tables = query(project, "SELECT name FROM sqlite_master WHERE name LIKE 'gpkg%' AND rootpage")
    rows = {table: repr(query(project, f"SELECT * FROM {table}")) for (table,) in tables}
    assert {table for table, text in rows.items() if "roads" in text or "SURVEYED" in text} == {
        "gpkg_contents",
        "gpkg_geometry_columns",
    }
    add(project, "roads", [shapely.Point(0, 0)])
    assert pyogrio.read_info(project, "roads")["features"] == 1


@pytest.mark.parametrize(
    "name", ['a "b"; DROP TABLE roads; --', "it's", "km/h: 5.csv", "select", "Straße", "b.gpkg:c"]
)
@pytest.mark.parametrize("file", ["project.gpkg", "new.GPKG"])
def test_any_name_is_only_a_name(project, save, file, name):
    before = as_gdal_reads(project)
    for _ in range(2):
        save(f"{file}:{name}")
    assert_holds_bands(file, name)
    assert as_gdal_reads(project) == before


@pytest.mark.parametrize(
    ("script", "layer", "why"),
    [
        ("", ":clinics", "overwrite an input"),
        ("", ":CLINICS", "overwrite an input"),
        ("", ":layer_styles", "not a table of features"),
        ("", ":gpkg_contents", "reserves"),
        ("", ":rtree_roads_geom", "reserves"),
        ("", ":", "blank"),
        ("CREATE TABLE bands (name); INSERT INTO bands VALUES ('Abba')", "", "not a table of"),
        ("CREATE VIEW bands AS SELECT * FROM roads", "", "not a table of features"),
        ("CREATE VIEW named AS SELECT name FROM roads", ":roads", "view 'named' needs"),
        ('CREATE VIEW named AS SELECT "name" FROM roads', ":roads", "view 'named' needs"),
        ("CREATE VIEW long AS SELECT ST_Length(geom), name FROM roads", ":roads", "view 'long'"),
        ("CREATE INDEX bands ON roads (name)", "", "not a table of features"),
        (
            "CREATE TABLE tolls (road REFERENCES roads ON DELETE CASCADE)",
            ":roads",
            "'tolls' refers",
        ),
        (
            """CREATE TABLE gpkgext_relations
                (base_table_name, related_table_name, mapping_table_name);
            INSERT INTO gpkgext_relations VALUES ('districts', 'roads', 'lies_in')""",
            ":roads",
            "'lies_in' refers",
        ),
    ],
)
def test_what_may_not_be_replaced_is_refused(project, save, script, layer, why):
    sql(project, script)
    before = files(project.parent)
    save(f"project.gpkg{layer}", refused=why)
    assert files(project.parent) == before


def test_a_layer_is_replaced_under_views_that_it_does_not_break(project, save):
    save("project.gpkg")
    sql(
        project,
        """CREATE VIEW ends AS SELECT "to" FROM bands;
        CREATE VIEW areas AS SELECT ST_Area(geom) FROM bands;
        CREATE VIEW broken AS SELECT * FROM bands, gone""",
    )
    save("project.gpkg")
    assert query(project, "SELECT * FROM ends") == [(60,), (600,)]


def test_a_layer_that_differs_from_our_default_in_case_was_not_named(project, save):
    add(project, "Bands", [shapely.Point(0, 0)])
    before = files(project.parent)
    save("project.gpkg", refused="cannot hold both")
    assert files(project.parent) == before


@pytest.mark.parametrize("link", [pytest.param(os.symlink, marks=needs_posix), os.link])
def test_a_link_is_the_same_geopackage(project, save, link):
    link(project, "link.gpkg")
    save("link.gpkg:clinics", refused="overwrite an input")
    save("link.gpkg")
    assert_holds_bands(project)


def test_a_file_that_is_no_geopackage_stays(project, save):
    sql("plain.gpkg", "CREATE TABLE notes (text)")
    project.with_name("text.gpkg").write_text("my notes\n" * 100)
    project.with_name("byte.gpkg").write_text("1")
    before = files(project.parent)
    for name in ("plain.gpkg", "text.gpkg", "byte.gpkg"):
        save(name, refused="is not a GeoPackage")
    assert files(project.parent) == before


def test_an_empty_file_becomes_a_geopackage(project, save):
    project.with_name("empty.gpkg").touch()
    save("empty.gpkg")
    assert_holds_bands("empty.gpkg")
    assert query("empty.gpkg", "PRAGMA application_id") == [(int.from_bytes(b"GPKG", "big"),)]


def test_tiles_stay_beside_our_layer(project, save, write_tif):
    write_tif("tiles.gpkg", np.full((8, 8), 7, np.uint8), driver="GPKG")
    sql("tiles.gpkg", "DROP TABLE IF EXISTS gpkg_geometry_columns")
    save("tiles.gpkg:tiles", refused="not a table of features")
    save("tiles.gpkg")
    assert_holds_bands("tiles.gpkg")
    with rasterio.open("tiles.gpkg") as tiles:
        assert (tiles.read(1) == 7).all()


@pytest.mark.parametrize("options", [{}, {"CRS_WKT_EXTENSION": "YES"}])
def test_the_numbers_of_systems_and_the_identifiers_may_be_taken(project, save, write_tif, options):
    local = "+proj=laea +lat_0={} +lon_0=9 +datum=WGS84 +units=m"
    add("other.gpkg", "one", [shapely.Point(0, 0)], local.format(44), dataset_options=options)
    add("other.gpkg", "two", [shapely.Point(0, 0)], 3035, layer_options={"IDENTIFIER": "bands"})
    tables = "gpkg_spatial_ref_sys", "gpkg_contents", "gpkg_geometry_columns"
    sql(
        "other.gpkg",
        "".join(f"UPDATE {it} SET srs_id = 32632 WHERE srs_id = 3035;" for it in tables),
    )
    before = as_gdal_reads("other.gpkg", ["one", "two"])
    save("other.gpkg")
    assert_holds_bands("other.gpkg")
    write_tif(
        "local.tif", np.ones((2, 2)), crs=local.format(0), transform=rasterio.Affine.scale(30)
    )
    route = wf.read(cost="local.tif").route((0, 0), (1, 1))
    route.save("other.gpkg")
    assert gpd.read_file("other.gpkg", layer="routes").crs.equals(local.format(0))
    systems = query("other.gpkg", "SELECT * FROM gpkg_spatial_ref_sys")
    route.save("other.gpkg:again")
    save("other.gpkg:bands again")
    assert query("other.gpkg", "SELECT * FROM gpkg_spatial_ref_sys") == systems
    assert as_gdal_reads("other.gpkg", ["one", "two"]) == before


@pytest.mark.parametrize("file", ["project.gpkg", "new.gpkg"])
def test_one_run_writes_several_layers(project, wayfield, file):
    wayfield(f"{FIELD} -o {file} -o ./{file}:copy --nearest {file}")
    assert {"bands", "copy", "catchments"} <= set(names(file))
    assert_holds_bands(file, "copy")
    before = files(project.parent)
    twice = wayfield(f"{FIELD} -o {file}:x --nearest {file}:X", status=2)
    assert "another output" in twice.stderr
    assert files(project.parent) == before


@pytest.mark.parametrize("file", ["project.gpkg", "new.gpkg"])
def test_runs_at_the_same_time_keep_each_other_s_layers(project, program, file):
    layers = [f"run{index}" for index in range(6)]
    runs = [subprocess.Popen([program, *FIELD.split(), "-qo", f"{file}:{it}"]) for it in layers]
    assert [run.wait() for run in runs] == [0] * 6
    for layer in layers:
        assert_holds_bands(file, layer)


@pytest.fixture
def other_program(project):
    """Has another process, which keeps the project open, run SQL and return its last rows."""
    code = """if True:
        import sqlite3, sys
        database = sqlite3.connect(sys.argv[1], isolation_level=None)
        for line in sys.stdin:
            print([database.execute(it).fetchall() for it in line.split(";")][-1], flush=True)
    """
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", code, project], **pipes) as process:

        def run(line):
            print(line, file=process.stdin, flush=True)
            return process.stdout.readline().strip()

        yield run


@needs_posix
@pytest.mark.parametrize("name", ["project.gpkg", "link.gpkg"])
def test_a_file_that_is_open_in_wal_mode_stays_sound(project, save, other_program, name):
    Path("link.gpkg").symlink_to(project)
    other_program("PRAGMA journal_mode = WAL; DELETE FROM roads WHERE fid > 3")
    save(name)
    assert other_program("DELETE FROM roads WHERE fid = 1; SELECT count(*) FROM bands") == "[(2,)]"
    assert other_program("PRAGMA wal_checkpoint; PRAGMA integrity_check") == "[('ok',)]"
    assert_holds_bands(project)
    assert len(gpd.read_file(project, layer="roads")) == 2


def test_a_hard_link_to_a_file_open_in_wal_mode_is_refused(project, wayfield, other_program):
    os.link(project, "link.gpkg")
    other_program("PRAGMA journal_mode = WAL; DELETE FROM roads")
    assert "in use" in wayfield(f"{FIELD} -o link.gpkg", status=2).stderr


def test_a_change_that_was_cut_short_is_not_read(project, wayfield, other_program):
    rows = "WITH RECURSIVE n(i) AS (SELECT 1 UNION SELECT i + 1 FROM n LIMIT 999) SELECT"
    other_program(
        f"PRAGMA cache_size = 1; BEGIN; CREATE TABLE large AS {rows} zeroblob(999) FROM n"
    )
    for ending in ("gpkg", "gpkg-journal"):
        Path(f"cut.{ending}").write_bytes(Path(f"project.{ending}").read_bytes())
    refusal = wayfield("field --cost cost.tif --from cut.gpkg:clinics", status=2)
    assert "was stopped while" in refusal.stderr


@needs_posix
def test_the_latest_edits_are_read_behind_a_link(project, wayfield, other_program):
    Path("elsewhere").mkdir()
    Path("elsewhere/link.gpkg").symlink_to(project)
    other_program("PRAGMA journal_mode = WAL; DELETE FROM clinics WHERE fid = 1")
    matrix = wayfield("matrix --cost cost.tif --from elsewhere/link.gpkg:clinics --format csv")
    assert matrix.stdout == "from,clinics 1\nclinics 1,0\n"
    assert wf.read(cost="cost.tif").field_from("elsewhere/link.gpkg:clinics").nearest.max() == 0


def test_a_file_in_wal_mode_that_is_closed_gains_no_journal(project, save):
    sql(project, "PRAGMA journal_mode = WAL")
    save("project.gpkg")
    assert sorted(files(project.parent)) == ["cost.tif", "project.gpkg"]
    assert_holds_bands(project)


def test_the_journal_of_a_deleted_file_is_not_played_into_a_new_one(project, save, other_program):
    other_program("PRAGMA journal_mode = WAL; DELETE FROM roads; DROP TABLE districts")
    project.with_name("new.gpkg-wal").write_bytes(
        project.with_name("project.gpkg-wal").read_bytes()
    )
    save("new.gpkg")
    assert names("new.gpkg") == ["bands"]
    assert_holds_bands("new.gpkg")


def test_a_file_that_stays_locked_is_refused(project, wayfield, other_program):
    other_program("PRAGMA journal_mode = WAL; BEGIN; DELETE FROM roads")
    assert "in use" in wayfield(f"{FIELD} -o d.tif -o project.gpkg", status=2).stderr
    other_program("COMMIT")
    assert names(project) == sorted(LAYERS)
    assert not Path("d.tif").exists()


@pytest.mark.skipif(sys.platform != "linux", reason="needs the list of open files")
def test_a_file_that_this_process_has_open_in_wal_mode_is_refused(project):
    route = wf.read(cost="cost.tif").route((0, 0), (1, 1))
    with closing(sqlite3.connect(project)) as database:
        database.executescript("PRAGMA journal_mode = WAL; DELETE FROM roads")
        with pytest.raises(OSError, match="in use"):
            route.save(project)
    route.save(project)
    assert [len(gpd.read_file(project, layer=it)) for it in ("roads", "routes")] == [0, 1]


def saving_many_rings(program, front_end, size, outputs):
    """The arguments of a process that writes the bands of a noisy field."""
    np.save("noise.npy", np.random.default_rng(1).random((size, size)))
    np.save("all.npy", np.indices((size, size)).sum(axis=0) % 3 == 0)
    if front_end == "command":
        line = "field --cost noise.npy --from all.npy --bands 0.1,0.5,9 -q"
        return [program, *line.split(), *(f"-o{output}" for output in outputs)]
    code = f"""if True:
        import sys, wayfield
        bands = wayfield.read(cost="noise.npy").field_from("all.npy").bands([0.1, 0.5, 9])
        try:
            bands.save({outputs[-1]!r})
        except OSError as error:
            print(error, file=sys.stderr)
            sys.exit(2)
    """
    return [sys.executable, "-c", code]


@needs_posix
@pytest.mark.parametrize("front_end", ["command", "python"])
@pytest.mark.parametrize("share", [0.01, 0.5, 1.0, 1.2])
@pytest.mark.parametrize("mode", ["DELETE", "WAL"])
def test_a_full_disk_leaves_every_file_as_it_was(project, program, front_end, share, mode):
    import resource

    sql(project, f"PRAGMA journal_mode = {mode}")
    project.with_name("old.txt").write_text("old")
    arguments = saving_many_rings(program, front_end, 40, ["old.txt", "project.gpkg:roads"])
    before, limit = files(project.parent), int(share * project.stat().st_size)
    done = subprocess.run(
        arguments,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
    )
    assert done.returncode == 2
    assert "too large" in done.stderr
    assert "project.gpkg" in done.stderr
    assert files(project.parent) == before


@needs_posix
@pytest.mark.parametrize("front_end", ["command", "python"])
def test_ctrl_c_in_a_transaction_leaves_every_file_as_it_was(project, program, front_end):
    arguments = saving_many_rings(program, front_end, 500, ["new.gpkg", "project.gpkg:roads"])
    before = files(project.parent)
    default = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    # On a busy machine, the transaction may be over before the signal arrives.
    for _ in range(10):
        project.with_name("new.gpkg").unlink(missing_ok=True)
        project.write_bytes(before[project.name])
        with subprocess.Popen(arguments, stderr=subprocess.DEVNULL, preexec_fn=default) as process:
            while process.poll() is None and not Path("project.gpkg-journal").exists():
                time.sleep(0.0005)
            process.send_signal(signal.SIGINT)
        assert not Path("project.gpkg-journal").exists()
        if files(project.parent) == before:
            assert process.returncode == -signal.SIGINT
            return
        assert gpd.read_file(project, layer="roads")["to"].tolist() == [0.1, 0.5, 9]
    pytest.fail("Ctrl-C never stopped the transaction")

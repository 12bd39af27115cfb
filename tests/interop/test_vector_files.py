"""Shapefiles, keys of GeoPackages and XYZ rasters, against GDAL's reading of the same bytes."""

import csv
import itertools
import json
import struct

import numpy as np
import pytest

import wayfield as wf

pyogrio = pytest.importorskip("pyogrio")
rasterio = pytest.importorskip("rasterio")
shapely = pytest.importorskip("shapely")


def write_shapes(path, kind, contents):
    def header(size):
        return struct.pack(">7i", 9994, *[0] * 5, size // 2) + struct.pack("<2i64x", 1000, kind)

    records = [struct.pack(">2i", 1, 2 + len(it) // 2) for it in contents]
    records = [
        start + struct.pack("<i", kind) + it for start, it in zip(records, contents, strict=True)
    ]
    starts = itertools.accumulate(map(len, records), initial=100)
    index = [
        struct.pack(">2i", at // 2, len(it) // 2 - 4)
        for at, it in zip(starts, records, strict=False)
    ]
    for suffix, parts in [(".shp", records), (".shx", index)]:
        body = b"".join(parts)
        path.with_suffix(suffix).write_bytes(header(100 + len(body)) + body)


def write_points(path, values, kind="C", mark=0, cpg=None):
    """A point in each cell of row 0, named by the bytes of one field of 24."""
    write_shapes(path, 1, [struct.pack("<2d", col, 0) for col in range(len(values))])
    header = struct.pack("<B3xIHH17xB2x", 3, len(values), 65, 25, mark)
    column = struct.pack("<11sc4xB15x", b"name", kind.encode(), 24)
    rows = b"".join(b" " + (it.ljust(24) if kind == "C" else it.rjust(24)) for it in values)
    path.with_suffix(".dbf").write_bytes(header + column + b"\r" + rows)
    if cpg:
        path.with_suffix(".cpg").write_text(cpg)


@pytest.fixture
def names(wayfield, tmp_path):
    """The names that the command gives to the places in a file."""
    (tmp_path / "row.txt").write_text("........\n")

    def read(file, *more):
        table = wayfield(f"matrix row.txt --format csv --from {file}", *more).stdout
        return next(csv.reader(table.splitlines()))[1:]

    return read


@pytest.mark.parametrize("kind", "NF")
def test_a_number_keeps_every_digit(names, tmp_path, kind):
    digits = ["36061000100", "36061000201", "123456789012345679", "12345678901234567890123", "0.1"]
    written = [*digits, "123456789012345679.000", "3.60610002010e+010", "NA"]
    write_points(tmp_path / "p.shp", [it.encode() for it in written], kind)
    assert names("p.shp") == [*digits, digits[2], digits[1], "cell:0,7"]


@pytest.mark.parametrize(
    ("name", "encoding", "cpg"),
    [
        *[("Müller", "cp850", it) for it in ["850", "CP850", "OEM 850", "IBM850", "437"]],
        *[("Müller", "latin1", it) for it in [None, "28591", "88591", "ANSI", "System", "1252"]],
        *[("Müller", "utf-8", it) for it in [None, "UTF-8", "utf8\r\n", "65001", "System"]],
        *[("Łódź Żółta", "iso8859-2", it) for it in ["88592", "8859-2", "ISO 88592"]],
        *[("臺北市", "big5", it) for it in ["950", "Big5"]],
        *[("Больница имени Пирогова", "cp1251", it) for it in [None, "ANSI 1251", "ANSI"]],
        ("Szpital Świętej Łucji", "cp1250", "1250"),
        *[(it, "latin1", None) for it in ["Tromsø Bodø", "Liège", "Forlì", "Þingvellir"]],
        ("Miller", "ascii", "no such"),
    ],
)
def test_text_is_in_the_encoding_of_the_cpg_file_or_a_guess(names, tmp_path, name, encoding, cpg):
    write_points(tmp_path / "p.shp", [name.encode(encoding)], cpg=cpg)
    assert names("p.shp") == [name]


@pytest.mark.filterwarnings("ignore:.*no coordinates")
def test_each_mark_in_the_header_is_read_as_gdal_reads_it(tmp_path):
    grid, checked = wf.Grid(np.ones((1, 2))), 0
    for mark in range(1, 256):
        write_points(tmp_path / "p.shp", [b"a\xe4\xe1\xc4\xe9z"], mark=mark)
        if pyogrio.read_info(tmp_path / "p.shp")["encoding"] != "UTF-8":
            continue
        expected = pyogrio.raw.read(tmp_path / "p.shp")[3][0][0]
        grid.route(tmp_path / "p.shp", (0, 1)).save(tmp_path / "r.json")
        assert json.loads((tmp_path / "r.json").read_text())["from"] == expected, mark
        checked += 1
    assert checked > 50


def test_utf8_that_is_cut_at_the_end_of_its_field_is_still_utf8(names, tmp_path):
    write_points(tmp_path / "p.shp", ["Müller".encode(), ("a" + "ж" * 12).encode()[:24]])
    assert names("p.shp") == ["Müller", "a" + "ж" * 11 + "\ufffd"]


def square(low, high, clockwise, east=0):
    ring = np.array([(low, low), (low, high), (high, high), (high, low), (low, low)]) - 0.5
    return (ring + np.array([east, 0]))[:: 1 if clockwise else -1]


def write_polygon(path, rings):
    starts = np.cumsum([0, *map(len, rings)], dtype="<i4")
    counts = struct.pack("<32x2i", len(rings), starts[-1])
    write_shapes(path, 5, [counts + starts[:-1].tobytes() + np.vstack(rings).tobytes()])


@pytest.mark.filterwarnings("ignore:.*no .dbf file", "ignore:.*no coordinates")
@pytest.mark.parametrize("clockwise", [True, False])
@pytest.mark.parametrize("order", list(itertools.permutations(range(3))))
def test_a_hole_stays_whichever_way_the_rings_run(tmp_path, clockwise, order):
    nested = [square(at, 7 - at, clockwise != (at == 1)) for at in order]
    write_polygon(tmp_path / "a.shp", [*nested, square(0, 2, True, east=8)])
    expected = np.zeros((7, 10), bool)
    expected[:, :7] = expected[:2, 8:] = True
    expected[1:6, 1:6], expected[2:5, 2:5] = False, True
    field = wf.Grid(np.ones((7, 10))).field_from(tmp_path / "a.shp")
    assert np.array_equal(field.distance == 0, expected)


def test_the_key_of_a_geopackage_may_name_its_places(names, tmp_path):
    points = shapely.to_wkb(shapely.points([(0, 0), (3, 0)]))
    with pytest.warns(UserWarning, match="crs"):
        pyogrio.raw.write(
            tmp_path / "p.gpkg", points, [np.array([70, 81])], ["fid"], geometry_type="Point"
        )
    assert names("p.gpkg", "--name-field", "FID") == ["70", "81"]


def test_a_table_of_wkt_serves_as_zones(wayfield, tmp_path):
    (tmp_path / "row.txt").write_text("S...\n")
    zones = [(shapely.box(-0.5, -1, 0.5, 1), "west"), (shapely.box(0.5, -1, 3.5, 1), "east")]
    rows = "".join(f'{name},a remark,"{box}"\n' for box, name in zones)
    (tmp_path / "z.csv").write_text(f"name,a column that has a long name,geometry\n{rows}")
    wayfield("field row.txt --from S --bands 9 --zones z.csv --table t.csv")
    table = csv.DictReader((tmp_path / "t.csv").read_text().splitlines())
    assert [(row["zone"], row["area"]) for row in table] == [("west", "1"), ("east", "3")]


@pytest.mark.parametrize("name", ["dem.xyz", "dem.txt"])
@pytest.mark.parametrize("step", [30.1, -30.1])
@pytest.mark.parametrize(
    "options",
    [{}, {"ADD_HEADER_LINE": "YES", "COLUMN_SEPARATOR": ","}, {"DECIMAL_PRECISION": 2}],
)
def test_an_xyz_file_is_the_raster_that_gdal_wrote(wayfield, tmp_path, name, step, options):
    heights = np.random.default_rng(1).integers(1, 900, (40, 50)).astype("float32")
    transform = rasterio.Affine(29.7, 0, 500_013.3, 0, step, 4_000_007.9)
    profile = {"width": 50, "height": 40, "count": 1, "dtype": "float32", "transform": transform}
    with rasterio.open(tmp_path / name, "w", driver="XYZ", **profile, **options) as file:
        file.write(heights, 1)
    info = json.loads(wayfield(f"info {name} --format json").stdout)
    assert (info["format"], info["rows"], info["cols"]) == ("xyz", 40, 50)
    wayfield(f"field --cost {name} --from cell:0,0 -o f.tif")
    with rasterio.open(tmp_path / "f.tif") as field:
        assert field.transform.almost_equals(transform, 1e-6)
        grid = wf.Grid(cost=heights, moves=8, charge="mean", spacing=(30.1, 29.7))
        expected = grid.field_from((0, 0)).distance
        np.testing.assert_allclose(field.read(1), expected, rtol=1e-6)


def test_a_table_in_python_may_have_longer_names_for_longitudes(write_tif, tmp_path):
    write_tif("c.tif", np.ones((3, 3)), crs="EPSG:4326", transform=rasterio.Affine.scale(2, -2))
    field = wf.read(cost=tmp_path / "c.tif").field_from({"GPS_lat": [-3.0], "GPS_lon": [5.0]})
    assert field.distance[1, 2] == 0


def test_python_settles_a_header_of_numbers_by_keyword(tmp_path):
    path = tmp_path / "cost.csv"
    path.write_text("0,1,2,3,4,5,6,7\n" + "5,5,5,5,5,5,5,5\n" * 2)
    with pytest.raises(ValueError, match='header="yes" or header="no"'):
        wf.read(cost=path)
    rows = [wf.read(cost=path, header=it).shape[0] for it in ["yes", True, "no", False]]
    assert rows == [2, 2, 3, 3]
    with pytest.raises(ValueError, match="header must be"):
        wf.read(cost=path, header=0)

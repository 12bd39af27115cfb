"""Every way of giving a reference system puts a longitude and latitude where PROJ does."""

import random
import re
import subprocess

import pytest

np = pytest.importorskip("numpy")
rasterio = pytest.importorskip("rasterio")
pyproj = pytest.importorskip("pyproj")

from pyproj.database import query_crs_info  # noqa: E402
from pyproj.enums import PJType  # noqa: E402

GEOD = pyproj.Geod(ellps="WGS84")
CURRENT = query_crs_info("EPSG", [PJType.PROJECTED_CRS, PJType.GEOGRAPHIC_2D_CRS])
SAMPLE = [int(info.code) for info in random.Random(12).sample(CURRENT, 30)]

# One of each kind that is easily got wrong.
AWKWARD = {
    "grads": 4807,
    "projected from grads": 27572,
    "meridian of Ferro": 31251,
    "west and south": 2053,
    "south and west": 5513,
    "regional shifts": 20824,
    "a shift on GRS 80": 2100,
    "Clarke's feet": 2314,
    "chains": 3167,
    "polar": 3031,
    "oblique": 3375,
    "oblique from grads": 29702,
    "Equal Earth": 8857,
    "a shift that only the list has": 21781,
    "a recent code": 9377,
}


def centre_of(crs):
    west, south, east, north = crs.area_of_use.bounds
    east += 360 if east < west else 0
    return ((west + east) / 2 + 180) % 360 - 180, (south + north) / 2


def without_identity(wkt):
    """The same WKT with no code or name to look it up by."""
    wkt = re.sub(r',(AUTHORITY\["EPSG","\d+"\]|ID\["EPSG",\d+\])\]$', "]", wkt)
    return re.sub(r'^(\w+)\["[^"]*"', r'\1["mine"', wkt)


def write_cell(path, crs, xy, size):
    """One cell around a point. An .asc file gets `crs` as the text of its .prj."""
    if path.suffix == ".asc":
        header = f"ncols 1\nnrows 1\nxllcenter {xy[0]!r}\nyllcenter {xy[1]!r}\ncellsize {size!r}\n"
        path.write_text(header + "1\n")
        path.with_suffix(".prj").write_text(crs)
        return
    transform = rasterio.Affine(size, 0, xy[0] - size / 2, 0, -size, xy[1] + size / 2)
    profile = {"count": 1, "width": 1, "height": 1, "dtype": "uint8", "transform": transform}
    with rasterio.open(path, "w", crs=crs, **profile) as file:
        file.write(np.ones((1, 1, 1), np.uint8))


@pytest.fixture
def outcome(program, tmp_path):
    """Tells if a point is "placed" within 50 m of PROJ, "noted" within 1 km, or "refused"."""

    def find(name, text, crs, lonlat):
        xy = pyproj.Transformer.from_crs(4326, crs, always_xy=True).transform(*lonlat)
        metres = crs.axis_info[0].unit_conversion_factor * (GEOD.a if crs.is_geographic else 1)
        place = "lonlat:{},{}".format(*lonlat)
        command = [program, "field", "--cost", name, "--spacing", "1", "--from", place]
        for radius, word in ((50, "placed"), (1000, "noted")):
            write_cell(tmp_path / name, text, xy, radius * 2**0.5 / metres)
            done = subprocess.run(
                command, cwd=tmp_path, capture_output=True, text=True, check=False
            )
            if "cannot use longitude and latitude" in done.stderr:
                return "refused"
            if done.returncode == 0 and (word == "placed" or "no known shift" in done.stderr):
                return word
        pytest.fail(f"{name} in {text} is misplaced: {done.stderr}")

    return find


def forms(crs):
    """The file's name and the system's text, for each way that a system is given."""
    yield "code.asc", crs.srs
    yield "keys.tif", crs.srs
    yield "wkt2.asc", without_identity(crs.to_wkt())
    if esri := crs.to_wkt("WKT1_ESRI"):
        yield "esri.asc", esri


def test_a_sample_of_epsg_systems_is_placed_noted_or_refused(outcome):
    found = []
    for crs in map(pyproj.CRS, SAMPLE):
        found += [outcome(name, text, crs, centre_of(crs)) for name, text in forms(crs)]
    assert found.count("placed") > 0.9 * len(found)


@pytest.mark.parametrize("code", AWKWARD.values(), ids=AWKWARD)
def test_awkward_systems_are_placed_in_every_form(outcome, code):
    crs = pyproj.CRS(code)
    # GeoKeys cannot spell out Equal Earth.
    spelt_out = [("own.tif", without_identity(crs.to_wkt()))] if code != 8857 else []
    for name, text in [*forms(crs), *spelt_out]:
        assert outcome(name, text, crs, centre_of(crs)) == "placed", name


@pytest.mark.parametrize(
    ("code", "inside", "beyond"),
    [
        (4267, (-100, 40), (170, 53)),
        (4806, (9, 40), (18.9, 34.8)),
        (4818, (15, 50), (22.5, 51)),
        (4270, (54, 24), (50.6, 22.7)),
        (4270, (54, 24), (50.62, 27.01)),
    ],
)
def test_a_place_with_no_sure_shift_is_refused(outcome, code, inside, beyond):
    assert outcome("a.tif", f"EPSG:{code}", pyproj.CRS(code), inside) == "placed"
    assert outcome("a.tif", f"EPSG:{code}", pyproj.CRS(code), beyond) == "refused"


@pytest.mark.parametrize("code", ["EPSG:4600", "EPSG:4317", "ESRI:37218", "ESRI:102096"])
def test_a_datum_whose_shift_only_proj_has_is_refused(outcome, code):
    crs = pyproj.CRS(code)
    assert outcome("a.asc", crs.to_wkt(), crs, centre_of(crs)) == "refused"


def test_features_and_rasters_are_not_shifted_by_guess(wayfield, write_tif, tmp_path):
    place = {"transform": rasterio.Affine(0.01, 0, 22.4, 0, -0.01, 51.03), "crs": 4326}
    write_tif("map.tif", np.ones((3, 3)), **place)
    old = {"transform": rasterio.Affine(0.01, 0, 40, 0, -0.01, 51.1), "crs": 4818}
    write_tif("old.tif", np.ones((20, 20)), **old)
    (tmp_path / "old.csv").write_text('WKT\n"SRID=4818;POINT(40.08 51.02)"\n')
    for flags in ("--from old.csv", "--height old.tif --walk tobler --align cost --from cell:0,0"):
        assert "no sure shift" in wayfield(f"field --cost map.tif {flags}", status=2).stderr


@pytest.mark.parametrize(
    "text", ["EPSG:4087", "EPSG:32662", "ESRI:54001", "ESRI:54002", "+proj=eqc +datum=WGS84"]
)
def test_an_equidistant_cylindrical_projection_of_an_ellipsoid_is_refused(outcome, text):
    crs = pyproj.CRS(text)
    for form in (crs.to_wkt(), crs.to_wkt("WKT1_ESRI"), text):
        assert outcome("a.asc", form, crs, (20, 60)) == "refused"


@pytest.mark.parametrize("code", ["ESRI:53001", "ESRI:54003", "ESRI:54009", "ESRI:54017"])
def test_world_projections_of_esri_are_placed(outcome, code):
    crs = pyproj.CRS(code)
    for form in ("WKT2_2019", "WKT1_ESRI"):
        assert outcome("a.asc", crs.to_wkt(form), crs, (20, 60)) == "placed"


@pytest.mark.parametrize("code", [8044, 8045])
def test_an_esri_prj_that_leaves_out_unusual_axes_is_refused(outcome, code):
    crs = pyproj.CRS(code)
    assert outcome("a.asc", crs.to_wkt("WKT1_ESRI"), crs, centre_of(crs)) == "refused"


@pytest.mark.parametrize(
    ("form", "old", "new"),
    [
        ("WKT2_2019", 'natural origin",15', 'natural origin",16'),
        ("WKT1_ESRI", '"False_Northing",0.0', '"False_Northing",500000.0'),
        ("WKT1_GDAL", '"Greenwich",0,AUTHORITY["EPSG","8901"]', '"mine",2'),
    ],
)
def test_an_edited_system_is_placed_and_written_as_edited(
    outcome, wayfield, tmp_path, form, old, new
):
    text = pyproj.CRS(32633).to_wkt(form)
    assert old in text
    edited = text.replace(old, new)
    crs = pyproj.CRS(without_identity(edited))
    assert outcome("a.asc", edited, crs, (15, 45)) == "placed"
    wayfield("field --cost a.asc --from cell:0,0 -o out.tif")
    assert (
        outcome("b.asc", rasterio.open(tmp_path / "out.tif").crs.to_wkt(), crs, (15, 45))
        == "placed"
    )


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (pyproj.CRS(32633).to_wkt("WKT1_ESRI").replace("False_Northing", "Y_Shift"), "Y_Shift"),
        (
            pyproj.CRS(32633).to_wkt().replace("Scale factor at natural origin", "Azimuth"),
            "Azimuth",
        ),
        ("+proj=utm +zone=33 +datum=WGS84 +y_shift=5", "y_shift"),
    ],
)
def test_a_parameter_that_is_not_understood_is_named(wayfield, tmp_path, text, name):
    write_cell(tmp_path / "a.asc", text, (5e5, 5e6), 30)
    assert f"'{name}'" in wayfield("field --cost a.asc --from lonlat:15,45", status=2).stderr


def test_a_shift_in_the_text_counts_and_not_the_code_beside_it(outcome):
    def shifted(code):
        text = pyproj.CRS(code).to_wkt("WKT1_GDAL")
        return re.sub(r'("70\d\d"\]\])', r"\1,TOWGS84[300,200,100,0,0,0,0]", text)

    assert outcome("a.asc", shifted(23033), pyproj.CRS(shifted(23033)), (15, 45)) == "placed"
    assert outcome("a.asc", shifted(32633), pyproj.CRS(32633), (15, 45)) == "refused"


def test_edited_parameters_count_and_not_the_code_beside_them(outcome):
    edited = pyproj.CRS(32633).to_wkt("WKT1_GDAL").replace(",500000]", ",400000]")
    crs = pyproj.CRS(without_identity(edited))
    assert outcome("a.asc", edited, crs, (15, 45)) == "placed"


ALBERS = """Projection ALBERS\r\nDatum NAD83\r\nZunits NO\r\nUnits METERS\r\nParameters\r
 29 30  0.000 /* 1st standard parallel\r\n 45 30  0.000 /* 2nd standard parallel\r
-96  0  0.000 /* central meridian\r\n 23  0  0.000 /* latitude of origin\r\n0.0\r\n0.0\r\n"""
TRANSVERSE = """projection transverse\ndatum nad27\nunits feet\nparameters
0.9999\n-110 10 0\n31 0 0\n152400.3048\n0"""


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("Projection    GEOGRAPHIC\nDatum  WGS84\nSpheroid WGS84\nUnits DD\nParameters\n", 4326),
        ("Projection UTM\nZone 33\nDatum WGS84\nUnits METERS\nParameters\n", 32633),
        ("Projection UTM\nZone 55\nDatum GDA94\nYshift 10000000.0\nParameters\n", 28355),
        ("Projection UTM\nZone -17\nSpheroid WGS84\nUnits METERS\n", 32717),
        (ALBERS, 5070),
        (TRANSVERSE, 26748),
    ],
)
def test_an_arc_info_prj_is_read(outcome, text, code):
    crs = pyproj.CRS(code)
    assert outcome("a.asc", text, crs, centre_of(crs)) == "placed"


def test_an_arc_info_prj_that_is_not_understood_is_refused(outcome):
    text = "Projection STATEPLANE\nFipszone 3104\nDatum NAD83\nUnits FEET\n"
    assert outcome("a.asc", text, pyproj.CRS(2263), (-73.9, 40.7)) == "refused"


@pytest.mark.parametrize("code", ["EPSG:2263+6360", "EPSG:4326+5773", "EPSG:7415"])
def test_a_compound_system_is_placed_by_its_horizontal_part(outcome, code):
    crs = pyproj.CRS(code)
    flat = crs.sub_crs_list[0]
    for text in (code, *map(crs.to_wkt, ("WKT1_ESRI", "WKT1_GDAL", "WKT2_2019"))):
        assert outcome("a.asc", text, flat, centre_of(flat)) == "placed"


def test_steps_in_grads_are_metres_on_the_ground(wayfield, write_tif):
    write_tif(
        "a.tif", np.ones((1, 2)), crs=4807, transform=rasterio.Affine(0.01, 0, 0, 0, -0.01, 52.005)
    )
    step = float(wayfield("field --cost a.tif --from cell:0,0 --format csv").stdout.split(",")[1])
    assert step == pytest.approx(GEOD.inv(0, 46.8, 0.009, 46.8)[2], rel=1e-4)


@pytest.mark.parametrize(
    ("text", "lonlat"),
    [
        *((f"EPSG:{code}", centre_of(pyproj.CRS(code))) for code in AWKWARD.values()),
        ("+proj=moll +lon_0=20 +datum=WGS84", (30, 40)),
        ("+proj=stere +lat_0=90 +lat_ts=70 +lon_0=-45 +datum=WGS84", (-40, 72)),
        ("+proj=stere +lat_0=-90 +k=0.99 +datum=WGS84", (-40, -72)),
        ("+proj=tmerc +lon_0=3 +pm=paris +axis=wsu +datum=WGS84", (6, 47)),
        ("+proj=lcc +lat_0=40 +lat_1=45 +lon_0=9 +datum=WGS84", (10, 47)),
    ],
)
def test_an_output_keeps_its_system(wayfield, tmp_path, text, lonlat):
    xy = pyproj.Transformer.from_crs(4326, text, always_xy=True).transform(*lonlat)
    write_cell(tmp_path / "in.asc", text, xy, 0.001)
    wayfield("field --cost in.asc --spacing 1 --from cell:0,0 -o out.asc -o out.tif")
    for name in ("out.asc", "out.tif"):
        with rasterio.open(tmp_path / name) as file:
            back = pyproj.Transformer.from_crs(file.crs, 4326, always_xy=True).transform(*xy)
        assert GEOD.inv(*lonlat, *back)[2] < 50, name
        layers = f"--cost {name} --height in.asc --spacing 1 --z-scale 1"
        wayfield(f"field {layers} --walk tobler --from cell:0,0")

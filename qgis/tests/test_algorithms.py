"""Each algorithm gives what the command gives, in a running QGIS and through qgis_process."""

import csv
import shutil
import subprocess
from pathlib import Path

import pytest
from results import features, raster

STUDY = {
    "HEIGHT": "island.tif",
    "COST": "landcover.tif",
    "LEGEND": "speeds.csv",
    "ROADS": "roads.shp",
    "ROAD_FIELD": "class",
    "BARRIERS": "rivers.gpkg",
    "SNAP": "500",
}
FLAGS = (
    "--height island.tif --cost landcover.tif --align height --legend speeds.csv "
    "--road roads.shp:class --barrier rivers.gpkg --snap 500"
)
HILLS, COVER = {"HEIGHT": "island.tif"}, {"COST": "landcover.tif"}
WEST, EAST = "-28.0840,36.0964", "-27.9873,36.0864"
# On Debian 12, `qgis_process` is a script that gives this program an option that it does not know.
QGIS_PROCESS = shutil.which("qgis_process.bin") or "qgis_process"


@pytest.fixture(params=["pyqgis", "qgis_process"])
def process(request, run):
    def qgis_process(name, **parameters):
        given = [f"{key}={value}" for key, value in parameters.items()]
        subprocess.run([QGIS_PROCESS, "run", f"wayfield:{name}", "--", *given], check=True)

    return run if request.param == "pyqgis" else qgis_process


def table(path):
    with Path(path).open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def test_travel_time(process, wayfield):
    process(
        "traveltime",
        **STUDY,
        PLACES="clinics.gpkg",
        POPULATION="people.tif",
        ZONES="districts.shp",
        OUTPUT="time.tif",
        BANDS="bands.gpkg",
        CATCHMENTS="catchments.gpkg",
        COVERAGE="coverage.csv",
    )
    wayfield(
        f"field {FLAGS} --to clinics.gpkg --unit min --bands 30,60,120 -o own.tif -o own.gpkg "
        "--nearest nearest.gpkg --population people.tif --zones districts.shp --table own.csv"
    )
    assert raster("time.tif") == raster("own.tif")
    assert features("bands.gpkg") == features("own.gpkg")
    assert features("catchments.gpkg") == features("nearest.gpkg")
    ours, own = table("coverage.csv"), table("own.csv")
    assert len(ours) == len(own) > 10
    for row, expected in zip(ours, own):
        for amount in ("area", "population"):
            assert float(row.pop(amount)) == pytest.approx(float(expected.pop(amount)), rel=1e-12)
        assert row == expected


def test_routes(process, wayfield):
    ends = {"FROM": "clinics.gpkg", "PAIRS": 1, "TIME_UNIT": 1, "LENGTH_UNIT": 1}
    process("routes", **STUDY, **ends, OUTPUT="routes.gpkg", DENSITY="density.tif")
    wayfield(
        f"route {FLAGS} --from clinics.gpkg --all-pairs --unit h,km -o own.gpkg --density own.tif"
    )
    assert len(features("routes.gpkg")) == 6
    assert features("routes.gpkg") == features("own.gpkg")
    assert raster("density.tif") == raster("own.tif")


def test_corridor(process, wayfield):
    ends = {"FROM_POINT": f"{WEST} [EPSG:4326]", "TO_POINT": f"{EAST} [EPSG:4326]"}
    process("corridor", HEIGHT="island.tif", **ends, OUTPUT="cost.tif", OUTLINE="outline.gpkg")
    wayfield(
        f"corridor --height island.tif --walk tobler --from lonlat:{WEST} --to lonlat:{EAST} "
        "--unit min --within 5% -o own.tif -o own.gpkg"
    )
    assert raster("cost.tif") == raster("own.tif")
    assert features("outline.gpkg") == features("own.gpkg")


def test_network(process, wayfield):
    given = {"COST": "landcover.tif", "PLACES": "clinics.gpkg", "SNAP": "500", "WITHIN": "900"}
    process("network", **given, JOIN=2, KEEP=1, OUTPUT="links.gpkg", MOSAIC="mosaic.tif")
    wayfield(
        "network --cost landcover.tif --places clinics.gpkg --snap 500 --join all --keep 1 "
        "-o own.gpkg --mosaic own.tif --within 900"
    )
    assert len(features("links.gpkg")) == 2
    assert features("links.gpkg") == features("own.gpkg")
    assert raster("mosaic.tif") == raster("own.tif")


@pytest.mark.parametrize(
    ("given", "flags"),
    [
        (
            {**HILLS, "WALK": 1, "MOVES": 1, "DIRECTION": 1},
            "--height island.tif --walk langmuir --moves 16 --unit min --from",
        ),
        (
            {**HILLS, "WALK": 2, "MAX_SLOPE": "20", "LIMIT": "2km"},
            "--height island.tif --max-slope 20 --limit 2km --to",
        ),
        (
            {**HILLS, "WALK": 2, "FLAGS": "--max-climb '9' --corners=cut"},
            "--height island.tif --max-climb 9 --corners cut --to",
        ),
        (
            {**HILLS, **COVER, "ALIGN": 1, "WALLS": "-1,5", "TIME_UNIT": 2},
            "--height island.tif --walk tobler --cost landcover.tif --align cost --walls 5 --to",
        ),
        (
            {**COVER, "SPEED": "12kn", "MOVES": 2},
            "--cost landcover.tif --speed 12kn --moves any --unit min --to",
        ),
        (
            {**COVER, "MORE_BARRIERS": ["rivers.gpkg", "roads.shp"], "LENGTH_UNIT": 3},
            "--cost landcover.tif --barrier rivers.gpkg --barrier roads.shp --unit nmi --to",
        ),
        (
            {**COVER, "ROADS": "roads.shp", "ROAD_CLASS": "0.5", "CLOSED": "rivers.gpkg"},
            "--cost landcover.tif --road roads.shp=0.5 --closed rivers.gpkg --to",
        ),
    ],
)
def test_each_parameter_sets_its_flag(run, wayfield, given, flags):
    run("traveltime", PLACES="clinics.gpkg", SNAP="500", OUTPUT="time.tif", **given)
    wayfield(f"field --snap 500 {flags} clinics.gpkg -o own.tif")
    assert raster("time.tif") == raster("own.tif")

"""Units in tables and keywords, `start_field`, and a limit as the last band."""

import pickle
from datetime import date
from pathlib import Path

import numpy as np
import pytest
import xarray as xr

import wayfield
import wayfield.xarray

pd = pytest.importorskip("pandas")
PLACE = {"crs": "EPSG:32633", "transform": (1000, 0, 500_000, 0, -1000, 5_000_000)}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("row.txt").write_text("111\n")


def in_minutes(**options):
    """Three cells, each a minute from the next."""
    return wayfield.read("row.txt", walls="#", speed=1, spacing=60, unit="min", **options)


def minutes(field):
    return (field.distance[0] / 60).tolist()


def placed(values=((1.0, 1.0, 1.0),), **attributes):
    coords = {"y": [4_999_500, 4_998_500], "x": [500_500, 501_500, 502_500]}
    return xr.DataArray(np.repeat(values, 2, 0), coords, attrs={"crs": PLACE["crs"], **attributes})


@pytest.mark.parametrize(("heading", "expected"), [("Speed (mph)", 12.43), ("speed (m/s)", 5.56)])
def test_a_legend_reads_speeds_in_its_unit(heading, expected):
    Path("legend.csv").write_text(f"class,{heading}\n1,3\n")
    grid = wayfield.read(cost="row.txt", legend="legend.csv", spacing=1000)
    assert grid.route((0, 0), (0, 1)).cost / 60 == pytest.approx(expected, abs=0.005)


@pytest.mark.parametrize(
    "column",
    [
        {"start (min)": [15]},
        {"Start_h": [0.25]},
        {"start": ["900 s"]},
        {"start": [15], "unit": ["min"]},
        {"start": [15], "start_unit": "min", "unit": ["ICU"]},
        {"start": np.array([900 * 10**9], "m8[ns]"), "unit": [None]},
        {"start_min": [15], "unit": ["ICU"]},
        {"start": [pd.Timedelta("15min")]},
    ],
)
@pytest.mark.parametrize("table", [dict, pd.DataFrame])
def test_a_tables_start_has_a_unit(table, column):
    places = table({"row": [0], "col": [0], **column})
    assert minutes(in_minutes().field_from(places)) == [15, 16, 17]
    field = wayfield.xarray.field_from(places, cost=placed().chunk(1), speed=1, spacing=60)
    assert field.distance.values[0].tolist() == [900, 960, 1020]


def test_an_unknown_unit_beside_a_start_is_refused():
    with pytest.raises(ValueError, match="'weeks' is not known"):
        in_minutes().field_from(pd.DataFrame({"row": [0], "col": 0, "start": 2, "unit": "weeks"}))


@pytest.mark.parametrize("dtype", [float, "Int64"])
def test_a_row_with_no_position_is_left_out_with_its_start_and_its_name(dtype):
    places = pd.DataFrame({"row": [None, 0], "col": [None, 2]}, dtype=dtype)
    places = places.assign(name=["lost", "kept"], start=["soon", "2min"])
    with pytest.warns(UserWarning, match="left out 1 of 2 rows, with no coordinates: row 0"):
        field = in_minutes().field_from(places)
    assert minutes(field) == [4, 3, 2]
    assert "kept" in field.coverage()["source"]
    with pytest.warns(UserWarning, match="left out 1 of 2 rows"):
        chunked = wayfield.xarray.field_from(places, cost=placed(), speed=1, spacing=60)
    assert chunked.distance.values[0].tolist() == [240, 180, 120]
    for refused in (places[:1], places.assign(row=0)):
        with pytest.raises(ValueError, match="must be whole numbers"):
            in_minutes().field_from(refused)


@pytest.mark.parametrize("crs", [32633, 32634, 4326])
def test_a_row_of_only_a_geometry_is_in_its_frames_system(crs):
    geopandas = pytest.importorskip("geopandas")
    points = geopandas.points_from_xy([500_500, 502_500], [4_999_500] * 2, crs=PLACE["crs"])
    row = geopandas.GeoDataFrame(geometry=points).to_crs(crs).iloc[1]
    assert wayfield.read(cost=placed()).field_from(row).distance[0].tolist() == [2000, 1000, 0]


def test_a_bare_start_or_cost_is_refused_under_another_unit():
    with pytest.raises(ValueError, match=r'(?s)by unit="min".*15min.*start=\(values, "min"\)'):
        in_minutes().field_from((0, 0), start=15)
    with pytest.raises(ValueError, match="the start has no unit"):
        in_minutes().field_from({"row": 0, "col": 0, "start": 15})
    with pytest.raises(ValueError, match="the cost has no unit"):
        in_minutes(links=[((0, 0), (0, 2), 12)])
    assert minutes(in_minutes(links=[((0, 0), (0, 2), 0)]).field_from((0, 0), start=0)) == [0, 1, 0]


def test_a_column_of_dates_is_no_column_of_nanoseconds():
    places = pd.DataFrame({"row": [0], "col": [0], "start": pd.to_datetime(["1998-03-01"])})
    with pytest.raises(ValueError, match="must hold real numbers"):
        wayfield.Grid([[1, 1]]).field_from(places)


def test_a_fields_data_array_gives_starts_in_its_own_unit():
    grid = in_minutes()
    earlier = grid.field_from((0, 0)).to_xarray(unit="h")
    assert minutes(grid.field_from((0, 2), start=earlier)) == pytest.approx([4, 3, 2])
    hours = placed(units="hours")
    field = wayfield.xarray.field_from((0, 0), cost=placed(), speed=1, start=hours)
    assert field.distance.values[0].tolist() == [3600, 4600, 5600]
    plain = wayfield.Grid([[1, 1]])
    steps = plain.field_from((0, 0)).to_xarray()
    assert plain.field_from((0, 1), start=steps).distance.tolist() == [[2, 1]]


@pytest.fixture(params=["frame", "clinics.shp", "clinics.gpkg"])
def clinics(request):
    geopandas = pytest.importorskip("geopandas")

    def make(**columns):
        points = geopandas.points_from_xy([500_500], [4_999_500])
        frame = geopandas.GeoDataFrame(columns, geometry=points, crs=PLACE["crs"])
        if request.param == "frame":
            return frame
        frame.to_file(request.param)
        return request.param

    return make


def test_numbers_called_start_are_refused_until_start_field_settles_them(clinics):
    places = clinics(START=[1998], wait_min=[2], x=[500_500], y=[4_999_500])
    options = {"cost": placed(), "speed": 1}
    grid = wayfield.read(**options)
    with pytest.raises(ValueError, match=r'(?s)start_field="START".*start_field="none"'):
        grid.field_from(places)
    assert grid.field_from(places, start=7).distance[0, 0] == 7
    for name, start in [("none", 0), ("START", 1998), ("wait", 120), (["delay", "wait_min"], 120)]:
        chosen = pickle.loads(pickle.dumps(wayfield.read(start_field=name, **options)))
        in_arrays = wayfield.Grid(np.ones((2, 3), bool), speed=1, start_field=name, **PLACE)
        assert chosen.field_from(places).distance[0, 0] == start
        assert in_arrays.field_to(places).distance[0, 0] == start
        assert grid.field_from(places, start_field=name).distance[0, 0] == start
    with pytest.raises(ValueError, match="no column 'dealy'"):
        grid.field_from(clinics(delay=[2]), start_field="dealy")


@pytest.mark.filterwarnings("ignore:.*Field START create")
def test_a_date_is_only_an_attribute(clinics):
    field = wayfield.read(cost=placed()).field_from(clinics(START=[date(1998, 3, 1)]))
    assert field.distance[0, 0] == 0
    (catchment,) = field.catchments().__geo_interface__["features"]
    assert catchment["properties"]["START"].startswith("1998-03-01")


@pytest.mark.filterwarnings("ignore:.*multiplied by")
def test_a_current_is_read_in_its_unit():
    rasterio = pytest.importorskip("rasterio")
    form = {"width": 3, "height": 2, "count": 1, "dtype": "float32", "crs": PLACE["crs"]}
    with rasterio.open(
        "east.tif", "w", transform=rasterio.Affine(*PLACE["transform"]), **form
    ) as file:
        file.write(np.full((2, 3), 100, np.float32), 1)
        file.units = ["cm/s"]
    east = placed([[3.6] * 3], units="km h-1")
    fields = [
        wayfield.read(cost=placed(), speed=1, current=("east.tif", 0)).field_from((0, 0)),
        wayfield.read(cost=placed(), speed=1, current=(east, 0)).field_from((0, 0)),
        wayfield.Grid(np.ones((2, 3), bool), speed=1, spacing=1000, current=(east, 0)).field_from(
            (0, 0)
        ),
        wayfield.xarray.field_from((0, 0), cost=placed(), speed=1, current=(east, 0)),
    ]
    assert [float(field.distance[0, 1]) for field in fields] == pytest.approx([500] * 4)
    with pytest.raises(ValueError, match="'furlongs' is not known"):
        wayfield.read(cost=placed(), speed=1, current=(placed(units="furlongs"), 0))


def test_no_band_ends_beyond_the_limit():
    field = in_minutes().field_from((0, 0), limit=1.5)
    assert field.coverage()["up_to"] == [1.5, "unreached"]
    assert field.coverage(unit="s")["up_to"] == [90, "unreached"]
    assert field.coverage(bands=[0.5, 30])["up_to"] == [0.5, 1.5, "unreached"]
    assert pickle.loads(pickle.dumps(field)).coverage()["up_to"] == [1.5, "unreached"]
    (band,) = field.bands().__geo_interface__["features"]
    assert band["properties"] == {"from": 0, "to": 1.5}
    assert field.grid.field_from((0, 0)).coverage()["up_to"] == ["beyond"]

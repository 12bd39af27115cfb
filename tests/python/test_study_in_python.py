"""A study in Python, from GeoDataFrames and DataArrays, gives what the command's files hold."""

import pickle
import warnings
from pathlib import Path

import numpy as np
import pytest

import wayfield

gpd = pytest.importorskip("geopandas")
pd = pytest.importorskip("pandas")
rioxarray = pytest.importorskip("rioxarray")
shapely = pytest.importorskip("shapely")

ISLAND = Path(__file__).parents[2] / "examples/island"
DEM = ISLAND.with_suffix(".tif")
pytestmark = pytest.mark.filterwarnings("ignore:.*people are")


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def study(raster, vector):
    grid = wayfield.read(
        height=raster(DEM),
        cost=raster(ISLAND / "landcover.tif"),
        align="height",
        legend=ISLAND / "speeds.csv",
        road=(vector(ISLAND / "roads.shp"), "class"),
        barrier=vector(ISLAND / "rivers.gpkg"),
        unit="min",
        bands=[30, "1h"],
    )
    field = grid.field_to(vector(ISLAND / "clinics.gpkg"), snap=500, limit=90)
    return field, field.coverage(raster(ISLAND / "people.tif"), vector(ISLAND / "districts.shp"))


@pytest.fixture(scope="module")
def from_files():
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return study(Path, Path)


@pytest.mark.parametrize("masked", [False, True])
def test_objects_give_the_same_study_as_their_files(from_files, masked):
    field, table = study(lambda path: rioxarray.open_rasterio(path, masked=masked), gpd.read_file)
    assert np.array_equal(field.distance, from_files[0].distance)
    pd.testing.assert_frame_equal(pd.DataFrame(table), pd.DataFrame(from_files[1]))
    assert field.catchments().__geo_interface__ == from_files[0].catchments().__geo_interface__


def test_the_results_are_what_the_files_hold(from_files):
    field, table = from_files
    field.save("minutes.tif")
    ours, saved = field.to_xarray(), rioxarray.open_rasterio("minutes.tif", masked=True)[0]
    assert (ours.rio.crs, ours.rio.transform()) == (saved.rio.crs, saved.rio.transform())
    assert np.array_equal(ours, saved.fillna(np.inf)) and np.array_equal(ours.x, saved.x)
    assert ours.units == saved.units == "minutes" and 89 < saved.max() <= 90
    assert np.array_equal(field.to_xarray(unit="s"), field.distance)

    bands = field.bands().to_geopandas()
    assert bands.crs == "EPSG:32626" and bands["to"].tolist() == [30, 60]
    assert bands.area[0] == 900 * (ours <= 30).sum()
    assert field.bands([0.5], unit="h").to_geopandas().area[0] == bands.area[0]
    assert gpd.GeoDataFrame.from_features(field.catchments()).beds.tolist() == [12, 30, 8]
    table.save("table.csv")
    assert pd.read_csv("table.csv").population.tolist() == pytest.approx(table["population"])


def test_a_pickled_field_keeps_its_unit_bands_and_attributes():
    grid = wayfield.read(height=DEM, walk="tobler", unit="min", bands=[30, "1h"])
    field = grid.field_to(ISLAND / "clinics.gpkg", snap=500)
    copy = pickle.loads(pickle.dumps(field))
    for result in (wayfield.Field.bands, wayfield.Field.catchments):
        assert result(copy).__geo_interface__ == result(field).__geo_interface__


def test_places_may_be_any_features_and_a_geometry_comes_before_columns():
    grid = wayfield.read(height=DEM, walk="tobler")
    lon, lat = grid.lonlat((150, 200))
    point, frame = shapely.Point(lon, lat), gpd.GeoSeries.from_xy([lon], [lat], crs=4326)
    for place in (point, [point], point.__geo_interface__, frame, frame.to_crs(3857).to_frame()):
        assert grid.field_from(place, limit=0).distance[150, 200] == 0
    table = gpd.GeoDataFrame({"row": [140], "col": [200]}, geometry=frame)
    assert grid.field_from(table, limit=0).distance[150, 200] == 0


def test_all_routes_are_saved_with_the_attributes_of_their_ends():
    grid = wayfield.read(height=DEM, walk="tobler", unit="h")
    clinics = gpd.read_file(ISLAND / "clinics.gpkg").assign(rating=[1.5, np.nan, 3])
    routes = grid.all_routes(clinics, snap=500)
    costs = grid.matrix(clinics, snap=500)[~np.eye(3, dtype=bool)]
    assert np.allclose([route.cost for route in routes], costs, rtol=1e-9)
    grid.save_routes("routes.gpkg", routes)
    saved = gpd.read_file("routes.gpkg")
    assert np.allclose(saved.cost * 3600, costs) and saved.to_beds.tolist() == [
        30,
        8,
        12,
        8,
        12,
        30,
    ]
    assert saved.from_rating.isna().tolist() == [False, False, True, True, False, False]
    assert grid.density(routes).sum() == sum(len(route.cells) for route in routes)

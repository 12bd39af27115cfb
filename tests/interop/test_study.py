"""A study's outputs, read back with rasterio and GeoPandas."""

import shutil
import sqlite3
from pathlib import Path

import pytest

np = pytest.importorskip("numpy")
gpd = pytest.importorskip("geopandas")
pd = pytest.importorskip("pandas")
rasterio = pytest.importorskip("rasterio")
shapely = pytest.importorskip("shapely")
rasterize = pytest.importorskip("rasterio.features").rasterize
Image = pytest.importorskip("PIL.Image")

EXAMPLES = Path(__file__).parents[2] / "examples"
STUDY = """field --height dem.tif --cost landcover.tif --align height --legend speeds.csv
    --road roads.shp:class --barrier rivers.gpkg --to clinics.gpkg --snap 500
    --unit min --bands 30,60,120 -o minutes.tif -o bands.gpkg -o map.png --nearest catchments.gpkg
    --population people.tif --zones districts.shp --table coverage.csv"""


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def island(tmp_path):
    shutil.copytree(EXAMPLES / "island", tmp_path, dirs_exist_ok=True)
    shutil.copy(EXAMPLES / "island.tif", "dem.tif")


def read(name):
    with rasterio.open(name) as file:
        return file.read(1, masked=True)


def assert_covers_exactly(name, like, cells_of):
    """Each feature is a valid multipolygon that rasterises to the cells that `cells_of` gives."""
    with rasterio.open(like) as raster:
        features = gpd.read_file(name)
        assert len(features) and features.is_valid.all()
        assert set(features.geom_type) == {"MultiPolygon"}
        # Sides are straight in the file's own system, and only there.
        step = 1e-3 * np.ptp(features.total_bounds[::2])
        on_map = features.segmentize(step).to_crs(raster.crs)
        for (_, feature), shape in zip(features.iterrows(), on_map, strict=True):
            burnt = rasterize([shape], raster.shape, transform=raster.transform)
            assert np.array_equal(burnt == 1, np.ma.filled(cells_of(feature), False))
    return features


def test_the_islands_study_holds_together(wayfield, island):
    notes = wayfield(STUDY, "-o", "bands.geojson", "--nearest", "nearest.tif").stderr
    assert "snapped 'North clinic'" in notes and "people are on blocked cells" in notes
    minutes, nearest = read("minutes.tif"), read("nearest.tif")
    with rasterio.open("minutes.tif") as ours, rasterio.open("dem.tif") as dem:
        assert (ours.crs, ours.transform, ours.units) == (dem.crs, dem.transform, ("minutes",))

    def in_band(band):
        return ((band["from"] < minutes) | (band["from"] == 0)) & (minutes <= band["to"])

    for name in ("bands.gpkg", "bands.geojson"):
        bands = assert_covers_exactly(name, "minutes.tif", in_band)
        assert bands[["from", "to"]].to_numpy().tolist() == [[0, 30], [30, 60], [60, 120]]
    areas = assert_covers_exactly("catchments.gpkg", "dem.tif", lambda it: nearest == it.source)
    clinics = gpd.read_file("clinics.gpkg")
    assert areas[["name", "beds"]].equals(clinics[["name", "beds"]])
    with Image.open("map.png") as picture:
        assert picture.size[0] > 900

    table = pd.read_csv("coverage.csv")
    assert list(table) == ["source", "zone", "up_to", "area", "population"]
    assert table.population.sum() == pytest.approx(read("people.tif").sum(), rel=1e-9)
    assert table.area.sum() == minutes.size * 900
    districts = gpd.read_file("districts.shp").to_crs(dem.crs).set_index("name").geometry
    for row in table[table.up_to == "60"].itertuples():
        inside = rasterize([districts[row.zone]], minutes.shape, transform=dem.transform) == 1
        own = nearest == clinics.name.tolist().index(row.source)
        assert row.area == 900 * (inside & own & (minutes > 30) & (minutes <= 60)).sum()


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("name", ["out.gpkg", "out.geojson"])
def test_bands_of_noise_are_valid_and_cover_exactly_their_cells(wayfield, write_tif, seed, name):
    rng = np.random.default_rng(seed)
    cost = np.where(rng.random((40, 50)) < 0.3, np.nan, rng.uniform(0, 9, (40, 50)) ** 3)
    cost[20, 25] = 1
    place = [
        {},
        {"transform": rasterio.Affine(30, 0, 5e5, 0, 30, 5e6)},
        {"transform": rasterio.Affine(24, 18, 5e5, 18, -24, 5e6)},
        {"transform": rasterio.Affine(2e4, 0, 4e6, 0, -2e4, 5e6), "crs": "EPSG:3035"},
    ][seed]
    write_tif("cost.tif", cost, **place)
    rules = "field --cost cost.tif --corners squeeze --spacing 1 --from cell:20,25"
    wayfield(f"{rules} --bands 500,1000,1500,2500 -o field.tif -o {name}")
    field = read("field.tif")
    assert_covers_exactly(
        name, "field.tif", lambda it: ((it["from"] < field) | (it["from"] == 0)) & (field <= it.to)
    )


@pytest.mark.parametrize(
    ("crs", "transform", "shape"),
    [
        ("EPSG:32632", rasterio.Affine(30, 0, 5e5, 0, -30, 5e6), (20, 30)),
        ("EPSG:32632", rasterio.Affine(170, 0, 500_010, 0, -170, 4_999_990), (3, 5)),
        ("EPSG:4326", rasterio.Affine(1e-4, 0, 9.001, 0, -1e-4, 45.153), (40, 90)),
        ("EPSG:3035", rasterio.Affine(100, 0, 4_242_400, 0, -100, 2_449_400), (3, 4)),
    ],
)
def test_the_table_adds_up_to_a_population_on_any_grid(wayfield, write_tif, crs, transform, shape):
    cost = np.ones((20, 30))
    cost[:, 20] = np.nan
    write_tif("cost.tif", cost)
    people = np.random.default_rng(0).uniform(0, 99, shape).astype("f4")
    write_tif("people.tif", people, crs=crs, transform=transform)
    line = "field --cost cost.tif --from cell:0,0 --bands 200,400 --population people.tif"
    notes = wayfield(f"{line} --table table.csv").stderr
    table = pd.read_csv("table.csv")
    assert table.up_to.tolist() == ["200", "400", "beyond", "unreached"]

    rows, cols = np.indices(shape).reshape(2, -1)
    x, y = transform.c + transform.a * cols, transform.f + transform.e * rows
    boxes = shapely.box(x, y + transform.e, x + transform.a, y)
    boxes = gpd.GeoSeries(boxes, crs=crs).to_crs("EPSG:32632")

    def people_in(left, right):
        ground = shapely.box(5e5 + 30 * left, 5e6 - 600, 5e5 + 30 * right, 5e6)
        return (boxes.intersection(ground).area / boxes.area) @ people.ravel()

    assert people_in(0, 30) > 0.5 * people.sum()
    assert table.population.sum() == pytest.approx(people_in(0, 30), rel=1e-3)
    assert table.population.iloc[-1] == pytest.approx(people_in(20, 30), rel=1e-3)
    if "beyond the map" not in notes:
        assert table.population.sum() == pytest.approx(people.sum(dtype="f8"), rel=1e-9)


def test_zones_are_numbered_and_people_in_none_have_an_empty_one(wayfield, write_tif):
    write_tif("ones.tif", np.ones((1, 6)))
    boxes = [shapely.box(5e5 + left, 5e6 - 30, 5e5 + left + 60, 5e6) for left in (0, 60, 900)]
    gpd.GeoSeries(boxes, crs="EPSG:32632").to_file("zones.gpkg")
    write_tif("zones.tif", np.array([[7, 7, 9, 9, 0, 0]], "u1"))
    line = "field --cost ones.tif --from cell:0,0 --bands 1km --population ones.tif --table -"
    done = wayfield(f"{line} --zones zones.gpkg")
    assert done.stdout.split()[1:] == ["0,0,1000,1800,2", "0,1,1000,1800,2", "0,,1000,1800,2"]
    assert "1 of 3 features, beyond the map" in done.stderr
    assert "2 of 6 people are in no zone" in done.stderr
    rows = wayfield(f"{line} --zones zones.tif").stdout.split()[1:]
    assert [row.split(",")[1] for row in rows] == ["7", "9", ""]


def test_units_apply_to_every_output_and_to_bare_numbers(wayfield, write_tif):
    write_tif("classes.tif", np.ones((1, 9), "u1"))
    Path("speeds.csv").write_text("class,speed\n1,3.6\n")
    grid = "--cost classes.tif --legend speeds.csv --unit min"
    for limit in ("3", "180s", "0.05h"):
        wayfield(f"field {grid} --from cell:0,0 --limit {limit} --dtype float32 -o a.tif -o a.npy")
        assert read("a.tif").tolist() == [[0, 0.5, 1, 1.5, 2, 2.5, 3, None, None]]
        assert read("a.tif").dtype == np.load("a.npy").dtype == np.float32
    ends = f"{grid} --from cell:0,0 --to cell:0,8"
    assert wayfield(f"route {ends} -o r.gpkg -o r.csv").stdout == "cost 4, length 240, 8 steps\n"
    assert gpd.read_file("r.gpkg").cost[0] == pd.read_csv("r.csv").cost.iloc[-1] == 4
    assert wayfield(f"matrix {ends} --format csv").stdout.endswith(",4\n")
    assert (
        "cannot be given in kilometres"
        in wayfield(f"route {ends}".replace("min", "km"), status=2).stderr
    )


def test_a_corridor_within_a_margin_is_the_same_as_a_raster_and_a_polygon(wayfield, write_tif):
    write_tif("cost.tif", np.random.default_rng(0).uniform(1, 2, (30, 40)))
    line = "corridor --cost cost.tif --from cell:5,0 --to cell:25,39"
    wayfield(f"{line} -o all.tif")
    wayfield(f"{line} --within 5% -o near.tif -o near.gpkg -o near.png")
    near, whole = read("near.tif"), read("all.tif")
    assert np.array_equal(~near.mask, whole <= 1.05 * whole.min()) and near.mask.any()
    assert_covers_exactly("near.gpkg", "near.tif", lambda _: ~near.mask)


def test_names_and_attributes_stay_text(wayfield, write_tif):
    write_tif("cost.tif", np.ones((1, 4)))
    names = ["=1+1", "x'); DROP TABLE gpkg_contents; --"]
    columns = {"title": names, 'a"; b': ["007", "é,\n"], "source": [1.5, None]}
    points = shapely.points([[500_015, 4_999_985], [500_105, 4_999_985]])
    gpd.GeoDataFrame(columns, geometry=points, crs="EPSG:32632").to_file("p.gpkg", layer='a"b')
    line = "--cost cost.tif --from p.gpkg --name-field title"
    wayfield(f"field {line} --nearest areas.gpkg --table table.csv")
    areas = gpd.read_file("areas.gpkg")
    assert (areas.name.tolist(), areas['a"; b'].tolist()) == (names, ["007", "é,\n"])
    assert (areas.source.tolist(), areas.source_[0]) == ([0, 1], 1.5)
    assert pd.read_csv("table.csv").source.tolist() == ["'=1+1", names[1]]
    wayfield(f"route {line} --all-pairs -o routes.gpkg -o routes.geojson")
    for name in ("routes.gpkg", "routes.geojson"):
        assert gpd.read_file(name)['to_a"; b'].tolist() == ["é,\n", "007"]
    assert sqlite3.connect("areas.gpkg").execute("PRAGMA foreign_key_check").fetchall() == []


def test_the_routes_between_all_points_of_zion_and_their_density(wayfield, data):
    zion = data / "zion"
    speeds = zip(range(1, 9), [0.5, 5, 3, 2.5, 3, 4, 4, 1], strict=True)
    Path("s.csv").write_text(
        "class,speed,mode\n" + "".join(f"{c},{s},walking\n" for c, s in speeds)
    )
    layers = f"--height {zion}/srtm.tif --cost {zion}/nlcd.tif --align height --legend s.csv"
    layers += f" --from {zion}/zion_points.gpkg --unit h"
    wayfield(f"route {layers} --all-pairs -o routes.gpkg --density density.tif")
    wayfield(f"matrix {layers} -o matrix.npy")
    routes, density = gpd.read_file("routes.gpkg"), read("density.tif")
    assert np.allclose(routes.cost, np.load("matrix.npy")[~np.eye(30, dtype=bool)], rtol=1e-9)
    assert density.sum() == routes.count_coordinates().sum() and density.max() >= 58

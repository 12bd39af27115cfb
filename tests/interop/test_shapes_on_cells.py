"""Barriers, roads, zones and corridors that meet within one cell, in the command and in Python."""

import pytest

np = pytest.importorskip("numpy")
gpd = pytest.importorskip("geopandas")
rasterio = pytest.importorskip("rasterio")
shapely = pytest.importorskip("shapely")
library = pytest.importorskip("wayfield")

UTM = "EPSG:32633"


@pytest.fixture
def raster(tmp_path, monkeypatch, write_tif):
    monkeypatch.chdir(tmp_path)

    def write(name, values, size, left, top, crs=UTM):
        write_tif(name, values, crs=crs, transform=rasterio.Affine(size, 0, left, 0, -size, top))

    return write


def save(path, shapes, crs=UTM, **columns):
    gpd.GeoDataFrame(columns, geometry=shapes, crs=UTM).to_crs(crs).to_file(path)


def lines(*texts):
    return [shapely.from_wkt(f"LINESTRING ({text})") for text in texts]


@pytest.mark.parametrize("crs", [UTM, "EPSG:4326"])
def test_a_box_of_one_cell_at_large_coordinates_blocks_one_cell(raster, wayfield, crs):
    raster("map.tif", np.ones((3, 3)), 0.1, 500000, 5000000)
    save("box.gpkg", [shapely.box(500000.1, 4999999.8, 500000.2, 4999999.9)], crs)
    grid = library.read(cost="map.tif", barrier="box.gpkg")
    assert np.argwhere(~grid.open_cells()).tolist() == [[1, 1]]
    assert (
        wayfield("field --cost map.tif --barrier box.gpkg --from cell:0,0").stdout.count("#") == 1
    )


CROSS = lines("250 0, 250 500", "0 280, 500 280")


@pytest.mark.parametrize(
    "barriers",
    [
        CROSS,
        [shapely.MultiLineString(CROSS)],
        list(shapely.union_all(CROSS).geoms),
        [line.buffer(5) for line in CROSS],
        [shapely.union_all(CROSS).buffer(5)],
    ],
    ids=["lines", "one feature", "noded", "polygons", "one polygon"],
)
def test_a_road_does_not_open_a_second_barrier_in_its_bridges_cell(raster, wayfield, barriers):
    raster("map.tif", np.ones((5, 5)), 100, 0, 500)
    save("barriers.gpkg", barriers)
    save("road.gpkg", lines("0 230, 500 230"))
    line = "route --cost map.tif --barrier barriers.gpkg --road road.gpkg=1"
    assert "which cuts it" in wayfield(f"{line} --from cell:0,4 --to cell:4,4", status=1).stderr
    with pytest.warns(UserWarning, match="which cuts it"):
        grid = library.read(cost="map.tif", barrier="barriers.gpkg", road="road.gpkg=1")
    assert grid.route((0, 4), (4, 4)) is None


@pytest.mark.parametrize("road", ["0 0, 500 500", "0 230, 270 230, 270 500", "0 230, 500 295"])
def test_a_road_that_crosses_both_barriers_bridges_both(raster, wayfield, road):
    raster("map.tif", np.ones((5, 5)), 100, 0, 500)
    save("barriers.gpkg", CROSS)
    save("road.gpkg", lines(road))
    line = "route --cost map.tif --barrier barriers.gpkg --road road.gpkg=1"
    assert "note" not in wayfield(f"{line} --from cell:4,0 --to cell:0,4").stderr


def test_a_river_whose_features_meet_under_a_bridge_is_bridged(raster, wayfield):
    raster("map.tif", np.ones((5, 5)), 100, 0, 500)
    save("river.gpkg", lines("250 0, 250 260", "250 500, 250 260"))
    save("road.gpkg", lines("0 230, 500 230"))
    line = "route --cost map.tif --barrier river.gpkg --road road.gpkg=1"
    assert "note" not in wayfield(f"{line} --from cell:4,0 --to cell:0,4").stderr


@pytest.mark.parametrize("zones", ["zones.gpkg", "degrees.gpkg", "zones.tif"])
def test_people_are_zoned_on_their_own_finer_cells(raster, wayfield, zones):
    raster("map.tif", np.ones((1, 3)), 1000, 0, 1000)
    raster("people.tif", np.full((10, 4), 20.0), 100, 1000, 1000)
    boxes = [shapely.box(0, 0, 1400, 1000), shapely.box(1400, 0, 3000, 1000)]
    save("zones.gpkg", boxes, name=["1", "2"])
    save("degrees.gpkg", boxes, "EPSG:4326", name=["1", "2"])
    raster("zones.tif", np.repeat([[1] * 7 + [2] * 8], 5, 0).astype("u1"), 200, 0, 1000)
    line = "field --cost map.tif --from cell:0,0 --bands 9km --population people.tif --table -"
    rows = wayfield(f"{line} --zones {zones}").stdout.split()[1:]
    rows = np.array([row.split(",") for row in rows], float)
    assert np.allclose(rows, [[0, 1, 9000, 1e6, 800], [0, 2, 9000, 2e6, 0]])
    table = library.read(cost="map.tif").field_from((0, 0)).coverage("people.tif", zones)
    assert table["population"] == pytest.approx([800, 0])


def test_a_zone_smaller_than_a_cell_keeps_its_people(raster, wayfield):
    raster("map.tif", np.ones((1, 1)), 1000, 0, 1000)
    raster("people.tif", np.ones((10, 10)), 100, 0, 1000)
    save("zones.gpkg", [shapely.box(0, 0, 200, 200)], name=["hamlet"])
    line = "field --cost map.tif --from cell:0,0 --population people.tif --zones zones.gpkg"
    done = wayfield(f"{line} --bands 1 --table -")
    assert done.stdout.split()[1].startswith("0,hamlet,1,0,") and "left out" not in done.stderr
    assert float(done.stdout.split()[1].split(",")[-1]) == pytest.approx(4)


def test_a_corridor_from_areas_to_themselves_is_refused(raster, wayfield):
    raster("map.tif", np.ones((5, 5)), 100, 0, 500)
    parks = [shapely.box(0, 0, 200, 200), shapely.box(300, 300, 500, 500)]
    save("both.gpkg", parks, name=["west", "east"])
    save("east.gpkg", parks[1:], name=["east"])
    save("west.gpkg", parks[:1], name=["west"])
    save("points.gpkg", [park.centroid for park in parks])
    grid = library.read(cost="map.tif")
    for start, goal in [("both", "both"), ("east", "both"), ("east", "east"), ("points", "points")]:
        done = wayfield(f"corridor --cost map.tif --from {start}.gpkg --to {goal}.gpkg", status=2)
        assert "is both a start and a goal" in done.stderr
        with pytest.raises(ValueError, match="is both a start and a goal"):
            grid.corridor(f"{start}.gpkg", f"{goal}.gpkg")
    wayfield("corridor --cost map.tif --from west.gpkg --to east.gpkg")
    assert grid.corridor((0, 0), (0, 0)).cost == 0


@pytest.mark.parametrize(
    ("crs", "size", "left", "top", "cause", "way_out"),
    [
        ("EPSG:2263", 10, 1e6, 2e5, "heights state no unit", "--z-scale 0.3048"),
        (None, 1 / 1200, 8, 47, "look like degrees", "--spacing 90"),
    ],
)
def test_slopes_in_mixed_units_are_refused(raster, wayfield, crs, size, left, top, cause, way_out):
    raster("dem.tif", np.array([[0.0, 1, 2]]), size, left, top, crs)
    line = "field --height dem.tif --walk tobler --from cell:0,0"
    message = wayfield(line, status=2).stderr
    assert cause in message and way_out.split()[0] in message
    wayfield(f"{line} {way_out}")
    with pytest.raises(ValueError, match=cause):
        library.read(height="dem.tif", max_slope=30)
    height = pytest.importorskip("rioxarray").open_rasterio("dem.tif")
    with pytest.raises(ValueError, match=cause):
        pytest.importorskip("wayfield.xarray").field_from((0, 0), height=height, walk="tobler")

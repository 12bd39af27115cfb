"""A raster's stale sidecars go with it, but inputs and the sidecars of other files stay."""

import os
from pathlib import Path

import pytest

np = pytest.importorskip("numpy")
gpd = pytest.importorskip("geopandas")
rasterio = pytest.importorskip("rasterio")
shapely = pytest.importorskip("shapely")
wf = pytest.importorskip("wayfield")

pytestmark = pytest.mark.filterwarnings("ignore::rasterio.errors.NotGeoreferencedWarning")
needs_links = pytest.mark.skipif(os.name != "posix", reason="needs symbolic links")

WORLD = "1\n0\n0\n-1\n70\n80\n"


@pytest.fixture(autouse=True)
def inputs(tmp_path, write_tif, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_tif("cost.tif", np.ones((2, 2)))
    Path("plain.txt").write_text("1 1\n1 1\n")
    point = shapely.Point(500015, 4999985)
    gpd.GeoDataFrame({"name": ["P"]}, geometry=[point], crs=32632).to_file("sites.shp")


@pytest.fixture(params=["command", "python"])
def save(request, wayfield):
    """Saves a field. With `refused`, it must fail with those words, and change nothing."""

    def run(output, cost="cost.tif", refused=None):
        before = files()
        if request.param == "command":
            line = f"field --cost {cost} --from cell:0,0 -o {output}"
            assert (refused or "") in wayfield(line, status=2 if refused else 0).stderr
        elif refused:
            with pytest.raises(ValueError, match=refused):
                wf.read(cost=cost).field_from((0, 0)).save(output)
        else:
            wf.read(cost=cost).field_from((0, 0)).save(output)
        assert not refused or files() == before

    return run


def files():
    return {str(path): path.read_bytes() for path in Path().iterdir() if path.is_file()}


def left(stem):
    return sorted(name for name in files() if name.startswith(f"{stem}."))


@needs_links
@pytest.mark.parametrize("output", ["d.tif", "link.tif"])
def test_gdal_reads_only_the_new_raster(save, write_tif, output):
    write_tif("d.tif", np.ones((2, 2)))
    Path("link.tif").symlink_to("d.tif")
    external = rasterio.Env(GDAL_TIFF_INTERNAL_MASK=False, TIFF_USE_OVR=True)
    with external, rasterio.open("d.tif", "r+") as old:
        old.write_mask(np.zeros((2, 2), bool))
        old.build_overviews([2])
    scaled = '<PAMDataset><PAMRasterBand band="1"><Scale>9</Scale></PAMRasterBand></PAMDataset>'
    for name in ("d.tif.aux.xml", f"{output}.AUX.XML"):
        Path(name).write_text(scaled)
    assert {"d.tif.msk", "d.tif.ovr"} <= set(left("d"))
    save(output)
    assert left("d") + left("link") == ["d.tif", "link.tif"]
    with rasterio.open(output) as new:
        assert (new.scales, new.overviews(1), new.read_masks(1).all()) == ((1,), [], True)


@pytest.mark.parametrize(
    ("output", "sidecars"),
    [
        ("d.tif", "d.tfw d.TFW d.tifw d.wld d.tif.aux.xml"),
        ("d.tiff", "d.tfw d.tiffw d.tiff.msk"),
        ("d.png", "d.pgw d.pngw d.wld d.png.aux.xml d.png.ovr"),
        ("d.asc", "d.prj d.asc.aux.xml d.asc.msk"),
        ("d.v2.asc", "d.v2.PRJ d.v2.asc.ovr"),
    ],
)
def test_a_map_with_no_coordinates_takes_over_none(save, output, sidecars):
    for name in [*sidecars.split(), output]:
        Path(name).write_text(WORLD)
    save(output, "plain.txt")
    assert left("d") == [output]


def test_the_sidecars_of_other_files_stay(save):
    if Path("COST.TIF").exists():
        pytest.skip("needs a folder that tells letter case apart")
    others = ["D.TIF", "D.TIF.aux.xml", "d.aux", "d.jpg", "d.wld", "d.prj", "d.png.aux.xml"]
    for name in others:
        Path(name).write_text(WORLD)
    before = files()
    save("d.tif", "plain.txt", refused="share d.wld with")
    save("d.png", refused="share d.wld with")
    save("d.asc", refused="share d.prj with")
    save("d.tif")
    assert {name: files()[name] for name in before} == before


@pytest.mark.parametrize("others", ["", "a.bil a.webp", "a.img a.tif a.png", "a a.tif a.png"])
def test_only_an_overwritten_raster_loses_sidecars_and_only_its_own(save, others):
    for name in [*others.split(), "a.wld"]:
        Path(name).write_text(WORLD)
    Path("a.aux").write_text("EHFA_HEADER_TAG")
    save("a.png", refused="share a.wld with")
    save("a.tif")
    assert {"a.wld", "a.aux"} <= set(left("a"))


def test_an_overwritten_raster_loses_its_sidecars_beside_files_that_are_no_rasters(save):
    for name in ("a.png", "a.wld", "a.aux", "a.csv"):
        Path(name).write_text("EHFA_HEADER_TAG")
    save("a.png")
    assert left("a") == ["a.csv", "a.png"]


@pytest.mark.parametrize("others", ["", "c.prj", "c.prj c.asc"])
def test_a_table_of_geometries_keeps_its_prj_or_its_lack_of_one(save, others):
    Path("c.csv").write_text("name,WKT\nP,POINT (9 45)\n")
    for name in others.split():
        Path(name).write_text("EPSG:4326")
    save("c.asc", refused="share c.prj with c.csv")


@pytest.mark.parametrize("cost", ["cost.tif", "plain.txt"])
def test_a_shapefile_keeps_its_prj(save, cost):
    save("sites.asc", cost, refused="share sites.prj with sites.shp")
    Path("sites.asc").write_text("old")
    save("sites.asc", cost, refused="share sites.prj with sites.shp")


def test_a_grid_gets_its_new_prj_beside_other_outputs(save, write_tif):
    for output in ("d.tif", "d.csv", "d.asc"):
        save(output)
    write_tif("next.tif", np.ones((2, 2)), crs="EPSG:32633")
    save("d.asc", "next.tif")
    with rasterio.open("d.asc") as new:
        assert new.crs.to_epsg() == 32633


@needs_links
@pytest.mark.parametrize("how", [os.symlink, os.link, None])
def test_an_input_is_refused_under_any_name(save, how):
    Path("sub").mkdir()
    Path("here").symlink_to(".")
    if how:
        how("cost.tif", "other.tif")
    for output in ["other.tif"] if how else ["sub/../cost.tif", "here/cost.tif"]:
        save(output, refused="overwrite an input")


@pytest.mark.skipif(os.name != "posix", reason="needs a POSIX shell")
def test_standard_input_may_be_a_file(program):
    line = f"'{program}' field --cost - --from 0,0 -o plain.txt < plain.txt"
    assert os.waitstatus_to_exitcode(os.system(line)) == 2
    assert Path("plain.txt").read_text() == "1 1\n1 1\n"


@needs_links
def test_every_result_in_python_spares_every_input(write_tif):
    write_tif("people.tif", np.ones((2, 2)))
    Path("legend.csv").write_text("class,cost\n1,2\n")
    Path("goal.csv").write_text("row,col\n1,1\n")
    Path("zones.csv").write_bytes(Path("people.tif").read_bytes())
    Path("lines.geojson").write_text(gpd.read_file("sites.shp").to_json(to_wgs84=True))
    Path("attributes.csv").symlink_to("sites.dbf")
    grid = wf.read(cost="cost.tif", legend="legend.csv")
    field, route = grid.field_from("sites.shp"), grid.route((0, 0), "goal.csv")
    changed = grid.replace(moves=8).field_from((0, 0))
    before = files()
    for attempt in [
        lambda: field.save("legend.csv"),
        lambda: field.save("attributes.csv"),
        lambda: field.route((1, 1)).save("cost.tif"),
        lambda: field.coverage("people.tif").save("legend.csv"),
        lambda: field.coverage(zones="zones.csv", bands=[9]).save("zones.csv"),
        lambda: route.save("goal.csv"),
        lambda: route.save("lines.geojson", overlay="lines.geojson"),
        lambda: grid.save_routes("goal.csv", [route]),
        lambda: grid.corridor((0, 0), (1, 1)).save("cost.tif"),
        lambda: changed.save("cost.tif"),
    ]:
        with pytest.raises(ValueError, match="overwrite an input"):
            attempt()
    assert files() == before
    # An overlay was an input of that one file only.
    route.save("lines.geojson")
    assert len(gpd.read_file("lines.geojson").geometry[0].coords) > 1


def test_the_image_of_a_ros_map_is_an_input():
    pytest.importorskip("PIL.Image").new("L", (2, 2), 254).save("floor.png")
    Path("map.yaml").write_text(
        "image: floor.png\nresolution: 1\norigin: [0, 0, 0]\nnegate: 0\n"
        "occupied_thresh: 0.65\nfree_thresh: 0.196\n"
    )
    with pytest.raises(ValueError, match="overwrite an input"):
        wf.read("map.yaml").field_from((0, 0)).save("floor.png")

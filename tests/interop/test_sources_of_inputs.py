"""No output replaces a file that an input only names, as a VRT names its sources."""

import zipfile
from pathlib import Path

import numpy as np
import pytest

import wayfield as wf

gpd = pytest.importorskip("geopandas")
pyogrio = pytest.importorskip("pyogrio")
rasterio = pytest.importorskip("rasterio")
shapely = pytest.importorskip("shapely")

UTM = "EPSG:32632"
POINTS = f"""<GeometryType>wkbPoint</GeometryType><LayerSRS>{UTM}</LayerSRS>
<GeometryField encoding="PointFromColumns" x="x" y="y"/>"""
JOIN = "SELECT a.x AS x, a.y AS y FROM sites a JOIN 'tables/sites.csv'.sites b ON a.x = b.x"
PLACING = f"<SRS>{UTM}</SRS><GeoTransform>5e5, 30, 0, 5e6, 0, -30</GeoTransform>"


@pytest.fixture(autouse=True)
def study(tmp_path, monkeypatch, write_tif):
    monkeypatch.chdir(tmp_path)
    Path("data").mkdir()
    for name in ("cost.tif", "data/tile.tif"):
        write_tif(name, np.ones((3, 3), "u1"))
    for name in ("sites.csv", "a&b.csv"):
        Path("data", name).write_text("x,y\n500015,4999985\n")


def layer(name, source, more=POINTS, relative="1"):
    return f"""<OGRVRTDataSource><OGRVRTLayer name="{name}">
    <SrcDataSource relativeToVRT="{relative}">{source}</SrcDataSource>{more}
    </OGRVRTLayer></OGRVRTDataSource>"""


def band(source):
    return f"""<VRTRasterBand dataType="Byte"><SimpleSource>
    <SourceFilename relativeToVRT="1">{source}</SourceFilename></SimpleSource></VRTRasterBand>"""


def raster(bands):
    return f'<VRTDataset rasterXSize="3" rasterYSize="3">{PLACING}{bands}</VRTDataset>'


def assert_kept(field, path):
    file = Path(path.split(":")[0])
    before = file.read_bytes()
    with pytest.raises(ValueError, match="would overwrite an input"):
        field.save(path, bands=[99])
    assert file.read_bytes() == before


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        (layer("sites", "sites.csv"), "sites.csv"),
        (layer("sites", "data/sites.csv", relative="0"), "sites.csv"),
        (layer("sites", "data/sites.csv", relative="0").replace('VRT="', 'VRT = "'), "sites.csv"),
        (layer("sites", "sites.csv", f"<SrcSQL>{JOIN}</SrcSQL>{POINTS}"), "../tables/sites.csv"),
        (layer("sites", "CSV:sites.csv"), "sites.csv"),
        (layer("sites", "<![CDATA[sites.csv]]>"), "sites.csv"),
        (layer("sites", "\n  sites.csv").lower(), "sites.csv"),
        (layer("a&amp;b", "a&amp;b.csv"), "a&b.csv"),
        (layer("sites", "../tables"), "../tables/sites.csv"),
        (layer("sites", "inner.vrt", ""), "sites.csv"),
    ],
    ids=["beside", "here", "spaced", "join", "prefix", "cdata", "case", "entity", "folder", "deep"],
)
def test_the_source_of_a_virtual_layer_is_kept(text, kept):
    Path("tables").mkdir()
    Path("tables/sites.csv").write_text(Path("data/sites.csv").read_text())
    Path("data/inner.vrt").write_text(layer("sites", "sites.csv"))
    Path("data/v.vrt").write_text(text.replace("ogrvrtdatasource", "OGRVRTDataSource"))
    field = wf.read(cost="cost.tif").field_from("data/v.vrt")
    assert_kept(field, f"data/{kept}")
    for _ in range(2):
        wf.read(cost="cost.tif").field_from("data/v.vrt").save("tables/result.csv")


@pytest.mark.parametrize(
    ("name", "more"),
    [
        ("my wells", ""),
        ("v", "<SrcLayer>my wells</SrcLayer>"),
        ("v", '<SrcSQL>SELECT * FROM "MY WELLS"</SrcSQL>'),
    ],
)
def test_only_the_layer_that_a_virtual_layer_reads_is_kept(name, more):
    wells = gpd.GeoDataFrame(geometry=[shapely.Point(500015, 4999985)], crs=UTM)
    for own in ("my wells", "bands"):
        wells.to_file("s.gpkg", layer=own)
    Path("v.vrt").write_text(layer(name, "s.gpkg", more))
    field = wf.read(cost="cost.tif").field_from("v.vrt")
    assert_kept(field, "s.gpkg:my wells")
    field.save("s.gpkg:bands", bands=[99])


@pytest.mark.parametrize(
    "bands",
    [
        band("data/inner.vrt"),
        band("GTIFF_DIR:1:data/tile.tif"),
        band("vrt://data/tile.tif?bands=1"),
        f"{band('cost.tif')}<MaskBand>{band('data/tile.tif')}</MaskBand>",
    ],
    ids=["nested", "prefix", "connection", "mask"],
)
def test_the_source_of_a_virtual_raster_is_kept(bands):
    Path("data/inner.vrt").write_text(raster(band("tile.tif")))
    Path("v.vrt").write_text(raster(bands))
    assert_kept(wf.read(cost="v.vrt").field_from((0, 0)), "data/tile.tif")


def test_a_source_in_an_archive_is_read_and_its_namesake_is_not_kept():
    with zipfile.ZipFile("a.zip", "w") as archive:
        archive.write("data/sites.csv", "sites.csv")
    Path("sites.csv").write_text("old")
    Path("v.vrt").write_text(layer("sites", "/vsizip/a.zip/sites.csv", relative="0"))
    wf.read(cost="cost.tif").field_from("v.vrt").save("sites.csv")


def test_a_tile_of_an_index_is_kept():
    outline = shapely.box(5e5, 5e6 - 90, 5e5 + 90, 5e6)
    index = gpd.GeoDataFrame({"location": ["tile.tif"]}, geometry=[outline], crs=UTM)
    index.to_file("data/all.gti.gpkg")
    field = wf.read(cost="data/all.gti.gpkg").field_from((0, 0))
    assert_kept(field, "data/tile.tif")
    assert_kept(field, "data/all.gti.gpkg:all.gti")

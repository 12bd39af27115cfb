"""Zipped files, KML, GPX, SRTM tiles and GDAL's other formats, against GDAL's reading of them."""

import json
import shlex
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest

import wayfield as wf

gpd = pytest.importorskip("geopandas")
pd = pytest.importorskip("pandas")
pyogrio = pytest.importorskip("pyogrio")
rasterio = pytest.importorskip("rasterio")
shapely = pytest.importorskip("shapely")

KML = """<?xml version="1.0" encoding="UTF-8"?>
<!-- <gpx> -->
<kml xmlns="http://www.opengis.net/kml/2.2" xmlns:gx="http://www.google.com/kml/ext/2.2">
<Document><name>Study</name>
<Schema name="s" id="s"><SimpleField name="beds" type="int"/></Schema>
<Folder><name>Clinics</name>
<Placemark><name>Zürich &amp; Co</name><description><![CDATA[<b>new</b>]]></description>
  <LookAt><longitude>1</longitude><latitude>2</latitude></LookAt>
  <ExtendedData><SchemaData schemaUrl="#s"><SimpleData name="beds">12</SimpleData></SchemaData>
  </ExtendedData><Point><coordinates> 7.115,46.215,400 </coordinates></Point></Placemark>
<Placemark><name>pair</name><MultiGeometry><Point><coordinates>7.205, 46.305</coordinates></Point>
  <LineString><coordinates>7.301,46.102 7.352,46.183</coordinates></LineString></MultiGeometry>
</Placemark></Folder>
<Folder><name>Ways</name>
<Placemark><name>lake</name><ExtendedData><Data name="kind"><displayName>Kind</displayName>
  <value>water</value></Data></ExtendedData><Polygon>
  <outerBoundaryIs><LinearRing><coordinates>7.1,46.1 7.2,46.1 7.2,46.2 7.1,46.2 7.1,46.1
  </coordinates></LinearRing></outerBoundaryIs>
  <innerBoundaryIs><LinearRing><coordinates>7.12,46.12 7.16,46.12 7.16,46.16 7.12,46.12
  </coordinates></LinearRing></innerBoundaryIs></Polygon></Placemark>
<Placemark><name>walk</name><gx:Track><when>2020-01-01T00:00:00Z</when>
  <when>2020-01-01T01:00:00Z</when><gx:coord>7.011 46.012 3</gx:coord>
  <gx:coord>7.093 46.054 4</gx:coord></gx:Track></Placemark>
</Folder></Document></kml>"""

GPX = """<?xml version="1.0" encoding="ISO-8859-1"?>
<gpx version="1.1" creator="test" xmlns="http://www.topografix.com/GPX/1/1">
<metadata><name>trip</name></metadata>
<wpt lat="46.215" lon="7.115"><ele>400.5</ele><name>Hütte</name></wpt>
<wpt lon="7.305" lat="46.005"><name>B</name></wpt>
<rte><name>plan</name><rtept lat="46.101" lon="7.102"><name>r0</name></rtept>
  <rtept lat="46.153" lon="7.204"><name>r1</name></rtept></rte>
<trk><name>done</name><trkseg><trkpt lat="46.301" lon="7.102"><name>t0</name></trkpt>
  <trkpt lat="46.353" lon="7.204"><name>t1</name></trkpt></trkseg>
  <trkseg><trkpt lat="46.013" lon="7.012"><name>t2</name></trkpt>
  <trkpt lat="46.053" lon="7.014"><name>t3</name></trkpt></trkseg></trk></gpx>"""

PLACE = {"crs": "EPSG:4326", "transform": rasterio.Affine(0.01, 0, 7, 0, -0.01, 46.4)}
COSTS = np.random.default_rng(1).integers(1, 99, (40, 40)).astype(np.int16)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, write_tif):
    monkeypatch.chdir(tmp_path)
    write_tif("cost.tif", COSTS, nodata=7, **PLACE)
    Path("a.kml").write_text(KML, encoding="utf-8")
    Path("a.gpx").write_text(GPX, encoding="latin-1")


def seen(places):
    """The name and the cells of each place."""
    found = wf._places.as_places("places", places, wf.Grid(cost=COSTS, **PLACE)._native)
    index = wf._places.PlaceIndex(found)
    return [(index.label(at), index.cells_of(at).tolist()) for at in range(found.total)]


def distances(grid):
    return grid.field_from((0, 0)).distance.tolist()


def by_gdal(path, *layers):
    layers = layers or [None]
    return seen(pd.concat([gpd.read_file(path, layer=it) for it in layers], ignore_index=True))


def pack(name, files):
    with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED, compresslevel=4) as archive:
        for path, content in files.items():
            archive.writestr(path, content)


def features():
    shapes = [shapely.LineString([(7.011, 46.012), (7.333, 46.2 + it / 9)]) for it in range(2)]
    return gpd.GeoDataFrame({"name": ["Søndre", "Łąka"], "cost": [2, 3]}, geometry=shapes, crs=4326)


def shapefile(folder="", stem="roads", rows=slice(None)):
    features()[rows].to_crs(2056).to_file(f"{stem}.shp")
    files = {folder + it.name: it.read_bytes() for it in Path().glob(f"{stem}.*")}
    for name in files:
        Path(Path(name).name).unlink()
    return files


def tile(side):
    heights = np.random.default_rng(2).integers(-50, 4000, side).astype(">i2")
    heights = np.add.outer(heights, np.arange(side) % 7).astype(">i2")
    # These first bytes are those of a JPEG file.
    heights[0, :2], heights[5, 7] = (-40, -1), -32768
    return heights.tobytes()


def info(wayfield, name):
    return json.loads(wayfield("info --format json", name).stdout)


def test_kml_and_kmz_give_what_gdal_gives(wayfield):
    pack("a.kmz", {"files/icon.png": b"", "doc.kml": KML})
    for name in ("a.kml", "a.kmz"):
        assert seen(name) == by_gdal(name, "Clinics", "Ways")
        assert seen(f"{name}:ways") == by_gdal(name, "Ways")
        facts = info(wayfield, name)
        assert [facts[it] for it in ("features", "points", "lines", "polygons")] == [4, 2, 2, 1]
        assert facts["folders"] == ["Study", "Clinics", "Ways"]
    assert "there is no folder 'x'" in wayfield("info a.kml:x", status=2).stderr


def test_the_data_of_placemarks_come_through(wayfield):
    wayfield("route --cost cost.tif --from a.kml --to cell:0,0 --each -o out.geojson")
    routes = [it["properties"] for it in json.loads(Path("out.geojson").read_text())["features"]]
    assert (routes[0]["from_beds"], routes[0]["from_description"]) == (12, "<b>new</b>")
    assert routes[2]["from_kind"] == "water"


def test_links_are_followed_inside_a_kmz_and_nowhere_else():
    link = "<NetworkLink><name>{0}</name><Link><href>{0}</href></Link></NetworkLink>"
    links = "".join(map(link.format, ["layers/b.kml", "doc.kml", "a.kml"]))
    pack("a.kmz", {"doc.kml": f"<kml><Document>{links}</Document></kml>", "layers/b.kml": KML})
    with pytest.warns(UserWarning, match="its link to 'a.kml' was not followed"):
        assert seen("a.kmz") == seen("a.kml")


@pytest.mark.parametrize("layer", ["waypoints", "routes", "tracks", "route_points", "track_points"])
def test_gpx_gives_what_gdal_gives(layer):
    assert seen(f"a.gpx:{layer}") == by_gdal("a.gpx", layer)


def test_a_gpx_layer_must_be_named_if_there_are_several(wayfield):
    assert info(wayfield, "a.gpx") == {"format": "gpx", "layers": ["waypoints", "routes", "tracks"]}
    with pytest.raises(ValueError, match=r"choose one, as in a\.gpx:waypoints"):
        seen("a.gpx")


@pytest.mark.parametrize("name", ["r.kml", "r.kmz", "r.gpx", "r.zip"])
def test_each_serves_wherever_a_vector_file_does(wayfield, name):
    features().to_crs(2056 if name == "r.zip" else 4326).to_file("r.gpkg")
    if name == "r.zip":
        pack(name, shapefile())
    elif name == "r.gpx":
        features().to_file(name, GPX_USE_EXTENSIONS="YES")
    else:
        features().to_file(name, driver="LIBKML")
    for job in ["--barrier {}", "--road {}:cost", "--road {}=1", "--links {}", "--from {}"]:
        field = f"field --cost cost.tif --from cell:0,0 {job}"
        assert wayfield(field.format(name)).stdout == wayfield(field.format("r.gpkg")).stdout
    refusal = wayfield(f"field --cost cost.tif --from {name} --format csv -o {name}", status=2)
    assert "would overwrite an input" in refusal.stderr


def test_zones_and_overlays_may_be_kmz(wayfield):
    lake = KML[: KML.index("<Folder>")] + KML[KML.index("<Placemark><name>lake") :]
    pack("z.kmz", {"z.kml": lake[: lake.index("<Placemark><name>walk")] + "</Document></kml>"})
    wayfield("field --cost cost.tif --from cell:0,0 --zones z.kmz --table t.csv -o f.npy")
    assert "lake" in Path("t.csv").read_text()
    wayfield("field --cost cost.tif --from cell:0,0 --overlay z.kmz -o f.png")


def test_a_zipped_shapefile_gives_what_gdal_gives(wayfield):
    pack("plain.zip", shapefile())
    litter = {"__MACOSX/data/._roads.shp": b"\0\5\26\7", "data/": b"", "data/read me.txt": b"x"}
    pack("mac.zip", litter | shapefile("data/"))
    pack("two.zip", shapefile("a/") | shapefile("b/", "tracks", slice(1)))
    expected = by_gdal("plain.zip")
    for source in ("plain.zip", "mac.zip", "two.zip:roads", "two.zip:A/Roads.shp"):
        assert seen(source) == expected
    assert seen("two.zip:tracks") == expected[:1]
    assert sorted(info(wayfield, "two.zip")["files"]) == ["a/roads.shp", "b/tracks.shp"]
    assert info(wayfield, "mac.zip")["format"] == "shapefile"
    for source, why in [("two.zip", "2 files to choose"), ("mac.zip:x", "there is no file 'x'")]:
        with pytest.raises(ValueError, match=why):
            seen(source)


@pytest.mark.parametrize(("name", "side"), [("N46E007.hgt", 1201), ("s01w180.HGT", 3601)])
def test_an_srtm_tile_gives_what_gdal_gives(name, side):
    Path(name).write_bytes(tile(side))
    with rasterio.open(name) as file:
        heights, transform = file.read(1, masked=True), file.transform
    sources = [name]
    if side == 1201:
        sources.append("tile.SRTMGL3.hgt.zip")
        pack(sources[1], {name: tile(side)})
    for source in sources:
        grid = wf.read(height=source, walk="tobler")
        expected = heights.astype(float).filled(np.nan)
        assert np.array_equal(grid._native.layer("height"), expected, equal_nan=True)
        assert np.allclose(grid.transform[:6], transform[:6], rtol=1e-15, atol=0)
        assert (grid.crs, grid.rules["moves"]) == ("EPSG:4326", 8)


def test_a_tile_needs_its_size_and_its_name(wayfield):
    Path("N46E007.hgt").write_bytes(tile(1201)[:-2])
    assert "cut short" in wayfield("info N46E007.hgt", status=2).stderr
    for name in ("alps.hgt", "N96E007.hgt", "N46E0071.hgt", "Né6E007.hgt"):
        Path(name).write_bytes(tile(1201))
        assert "does not say where it lies" in wayfield("info", name, status=2).stderr


def test_damaged_archives_are_refused_or_unchanged(damaged):
    pack("a.kmz", {"doc.kml": KML})
    pack("roads.zip", shapefile())
    pack("cost.zip", {"cost.tif": Path("cost.tif").read_bytes()})
    assert len(damaged("a.kmz", seen)) == len(damaged("roads.zip", seen, places=300)) == 1
    assert len(damaged("cost.zip", lambda name: distances(wf.read(cost=name)))) == 1


@pytest.mark.filterwarnings("ignore:.*left out")
def test_damaged_xml_loses_no_feature_in_silence(damaged):
    for name, layer in [("a.kml", ""), ("a.gpx", ":waypoints")]:

        def read(name, layer=layer):
            return seen(name + layer)

        whole = Path(name).read_bytes()
        assert len(damaged(name, read, flips=False)) == 1
        Path(name).write_bytes(whole)
        # Text has no checksum, so a flipped bit may change a name or a digit.
        assert len(set(map(len, damaged(name, read)))) == 1


@pytest.mark.parametrize(
    ("old", "new", "why"),
    [
        ("7.115,46.215,400", "7,115,46,215", "is not a longitude, a latitude and any height"),
        ("7.115,46.215,400", "7.115,146.2", "the latitude '146.2' is not a number from -90 to 90"),
        ("7.115,46.215,400", "7,1 46,2", "this point has several positions"),
        ("46.102 ", "46.102</coordinates><coordinates>", "a second list of coordinates"),
        ("</kml>", "</kml><kml/>", "a second document"),
        ("<Folder>", "<Folder>" * 100_000, "nested over 100 deep"),
        ("<MultiGeometry>", "<MultiGeometry>" * 100_000, "nested over 100 deep"),
    ],
    ids=range(7),
)
def test_bad_kml_is_refused_at_its_place(wayfield, old, new, why):
    Path("a.kml").write_text(KML.replace(old, new), encoding="utf-8")
    refusal = wayfield("info a.kml", status=2).stderr
    assert why in refusal
    assert "--> a.kml:" in refusal


def test_an_archive_may_not_unpack_to_more_than_its_limit_or_its_claim(wayfield):
    pack("big.kmz", {"doc.kml": b" " * (129 << 20)})
    assert "over the limit of 128 MB" in wayfield("info big.kmz", status=2).stderr
    sizes = [it.to_bytes(4, "little") for it in (129 << 20, 1000)]
    Path("liar.kmz").write_bytes(Path("big.kmz").read_bytes().replace(*sizes))
    assert "damaged" in wayfield("info liar.kmz", status=2).stderr


RASTERS = {"c.img": "HFA", "c.nc": "netCDF", "c.vrt": "VRT", "c.bil": "EHdr", "c.pix": "PCIDSK"}
VECTORS = ["r.fgb", "r.gml", "r.tab", "r.geojsonl", "r.sqlite", "r.gdb"]


@pytest.mark.parametrize("name", RASTERS)
def test_python_reads_other_rasters_and_the_command_names_them(wayfield, name):
    pytest.importorskip("rasterio.shutil").copy("cost.tif", name, RASTERS[name])
    own, expected = wf.read(cost=name), wf.read(cost="cost.tif")
    assert np.allclose(distances(own), distances(expected))
    assert np.allclose(own.transform[:6], expected.transform[:6])
    assert own.rules["moves"] == 8
    assert f"gdal_translate {name} c.tif\n" in wayfield("info", name, status=2).stderr
    with pytest.raises(ValueError, match="over the limit of 9"):
        wf.read(cost=name, max_cells=9)


@pytest.mark.parametrize("name", VECTORS)
def test_python_reads_other_features_and_the_command_names_them(wayfield, name):
    roads = features().assign(name=["a", "b"])
    roads.to_file(name, "SQLite" if name == "r.sqlite" else None)
    assert seen(name) == by_gdal(name)
    grids = [wf.read(cost="cost.tif", road=(it, "cost")) for it in (name, gpd.read_file(name))]
    assert distances(grids[0]) == distances(grids[1])
    assert f"ogr2ogr r.gpkg {name}\n" in wayfield("info", name, status=2).stderr


def test_python_picks_a_layer_of_another_format():
    for layer, rows in [("all", slice(None)), ("one", slice(1))]:
        features()[rows].to_file("r.sqlite", "SQLite", layer=layer)
    assert seen("r.sqlite:one") == seen(features()[:1])
    with pytest.raises(ValueError, match=r"to choose from: 'all'.*'one'"):
        seen("r.sqlite")


def test_python_picks_a_variable_of_netcdf_and_knows_its_degrees():
    xr = pytest.importorskip("xarray")
    lat, lon = ([46, 46.1], {"units": "degrees_north"}), ([7, 7.1], {"units": "degrees_east"})
    both = {it: (("lat", "lon"), np.full((2, 2), cost)) for it, cost in [("a", 1.0), ("b", 2.0)]}
    xr.Dataset(both, {"lat": ("lat", *lat), "lon": ("lon", *lon)}).to_netcdf("c.nc", engine="scipy")
    cost = wf.read(cost="c.nc:b").route("lonlat:7,46", "lonlat:7,46.1").cost
    assert cost == pytest.approx(2 * 11_115, rel=1e-3)
    with pytest.raises(ValueError, match=r"to choose from: 'a'.*'b'"):
        wf.read(cost="c.nc")


def test_a_file_that_gdal_read_for_a_map_is_not_replaced():
    pytest.importorskip("rasterio.shutil").copy("cost.tif", "c.vrt", "VRT")
    with pytest.raises(ValueError, match="would overwrite an input"):
        wf.read(cost="c.vrt").field_from((0, 0)).save("cost.tif")


def test_python_names_the_package_that_is_missing(monkeypatch):
    Path("c.nc").write_bytes(b"CDF\x01" + bytes(99))
    monkeypatch.setitem(sys.modules, "rasterio", None)
    with pytest.raises(ValueError, match=r"install rasterio, or convert it with: gdal_translate"):
        wf.read(cost="c.nc")


@pytest.mark.skipif(sys.platform == "win32", reason="it splits the line as a POSIX shell does")
def test_the_line_that_converts_is_quoted_and_replaces_no_file(wayfield):
    stem = "-it's $a; b"
    Path(f"{stem}.gml").write_text("<ogr:FeatureCollection/>")
    Path(f"{stem}.gpkg").touch()
    line = wayfield("info --", f"{stem}.gml:my layer", status=2).stderr.split("with: ")[1]
    assert shlex.split(line) == ["ogr2ogr", f"./{stem}.2.gpkg", f"./{stem}.gml", "my layer"]

"""The command gets each layer as the project shows it, whatever its file holds."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from osgeo import gdal
from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsFeature,
    QgsGeometry,
    QgsProcessingException,
    QgsProcessingFeatureSourceDefinition,
    QgsProject,
    QgsRasterLayer,
    QgsRasterRange,
    QgsVectorLayer,
    QgsVectorLayerJoinInfo,
)
from qgis.PyQt.QtCore import QDate
from results import column, features, raster

UTM = QgsCoordinateReferenceSystem("EPSG:32626")
INLAND = "POINT (407000 3996000)"


def added(layer):
    assert layer.isValid()
    return QgsProject.instance().addMapLayer(layer)


def in_memory(definition, *rows):
    layer = added(QgsVectorLayer(definition, "scratch", "memory"))
    for wkt, *attributes in rows:
        feature = QgsFeature(layer.fields())
        feature.setGeometry(QgsGeometry.fromWkt(wkt))
        feature.setAttributes(attributes)
        assert layer.dataProvider().addFeature(feature)
    return layer


@pytest.fixture
def clinics():
    return added(QgsVectorLayer("clinics.gpkg", "Clinics", "ogr"))


@pytest.fixture
def catchments(run):
    """The names of the places that the command finds in a layer."""

    def names(places, **more):
        given = {"HEIGHT": "island.tif", "SNAP": "500", "OUTPUT": "time.tif", **more}
        run("traveltime", PLACES=places, CATCHMENTS="found.gpkg", **given)
        return column("found.gpkg", "name")

    return names


def test_only_the_selection_counts_if_asked(catchments, clinics):
    clinics.selectByExpression("name = 'East clinic'")
    assert catchments(QgsProcessingFeatureSourceDefinition(clinics.id(), True)) == ["East clinic"]
    assert len(catchments(clinics.id())) == 3


def test_a_filter_counts(catchments, clinics):
    clinics.setSubsetString("name != 'North clinic'")
    assert catchments(clinics) == ["West clinic", "East clinic"]


def test_unsaved_edits_count(catchments, clinics):
    clinics.startEditing()
    clinics.deleteFeature(1)
    clinics.changeAttributeValue(2, clinics.fields().lookupField("name"), "Renamed")
    assert catchments(clinics) == ["Renamed", "East clinic"]
    clinics.rollBack()


def test_a_joined_field_may_give_the_names(catchments, clinics):
    codes = in_memory("None?field=clinic:string&field=code:string", ("", "West clinic", "W1"))
    join = QgsVectorLayerJoinInfo()
    join.setJoinLayer(codes)
    join.setJoinFieldName("clinic")
    join.setTargetFieldName("name")
    assert clinics.addJoin(join)
    assert catchments(clinics, PLACES_NAME="scratch_code") == ["W1", None, None]


def test_a_memory_layer_may_have_any_fields(catchments):
    fields = "fid:integer", "Name:string", "geom:string", "start:integer", "built:date", "id:string"
    definition = "PointZ?crs=EPSG:32626&" + "&".join(f"field={it}" for it in fields)
    row = 7, "other", "round", 1987, QDate(1987, 5, 1)
    places = in_memory(
        definition,
        ("POINT Z (407000 3996000 5)", *row, "Été 東"),
        ("POINT (405000 3996000)", *row, "007"),
    )
    assert catchments(places, PLACES_NAME="id") == ["Été 東", "007"]
    first = features("found.gpkg")[0]
    assert (first["Name_"], first["start"], first["built"]) == ("other", 1987, "1987-05-01")
    assert catchments(places, PLACES_NAME="fid") == ["7", "7"]


@pytest.mark.parametrize(
    ("kind", "wkt"),
    [
        ("CircularString", "CIRCULARSTRING (406000 3996000, 406500 3996500, 407000 3996000)"),
        (
            "Polygon",
            "POLYGON ((406e3 3996e3, 407e3 3997e3, 407e3 3996e3, 406e3 3997e3, 406e3 3996e3))",
        ),
    ],
)
def test_arcs_and_invalid_polygons_are_places(catchments, kind, wkt):
    assert catchments(in_memory(f"{kind}?crs=EPSG:32626&field=name:string", (wkt, "A"))) == ["A"]


def test_delimited_text_needs_a_system_and_takes_the_one_assigned(catchments):
    Path("wells.txt").write_text("name|a|b\nWell|407000|3996000\n")
    uri = Path("wells.txt").absolute().as_uri() + "?delimiter=%7C&xField=a&yField=b"
    wells = added(QgsVectorLayer(uri, "Wells", "delimitedtext"))
    wells.setCrs(QgsCoordinateReferenceSystem())
    with pytest.raises(QgsProcessingException, match="The layer Wells has no reference system"):
        catchments(wells)
    wells.setCrs(UTM)
    assert catchments(wells) == ["Well"]


def test_an_assigned_system_replaces_that_of_the_file(catchments):
    Path("wrong.csv").write_text(f'WKT,name\n"{INLAND}",Well\n')
    gdal.VectorTranslate("wrong.gpkg", "wrong.csv", options="-a_srs EPSG:32633")
    wells = added(QgsVectorLayer("wrong.gpkg", "Wells", "ogr"))
    with pytest.raises(QgsProcessingException, match="Wells, feature"):
        catchments(wells)
    wells.setCrs(UTM)
    assert catchments(wells) == ["Well"]


def test_places_and_zones_are_named_by_their_own_fields(run):
    fields = "crs=EPSG:32626&field=a:string&field=b:string"
    square = "POLYGON ((4e5 39e5, 5e5 39e5, 5e5 41e5, 4e5 41e5, 4e5 39e5))"
    run(
        "traveltime",
        HEIGHT="island.tif",
        PLACES=in_memory(f"Point?{fields}", (INLAND, "Well", "wrong")),
        PLACES_NAME="a",
        ZONES=in_memory(f"Polygon?{fields}", (square, "wrong", "007")),
        ZONES_NAME="b",
        OUTPUT="time.tif",
        COVERAGE="coverage.gpkg",
    )
    row = next(QgsVectorLayer("coverage.gpkg").getFeatures())
    assert (row["source"], row["zone"], row["up_to"]) == ("Well", "007", "30")
    assert row["area"] > 0


def test_the_table_of_classes_may_be_any_layer(run, wayfield, clinics):
    rows = [("", kind, kind / 2) for kind in range(1, 6)]
    legend = in_memory("None?field=class:integer&field=Speed (mph):double", *rows)
    run(
        "traveltime",
        COST="landcover.tif",
        LEGEND=legend,
        PLACES=clinics,
        SNAP="500",
        OUTPUT="a.tif",
    )
    Path("own.csv").write_text("class,speed_mph\n" + "".join(f"{a},{b}\n" for _, a, b in rows))
    wayfield(
        "field --cost landcover.tif --legend own.csv --to clinics.gpkg --snap 500 --unit min "
        "-o own.tif"
    )
    assert raster("a.tif") == raster("own.tif")


@pytest.fixture
def assert_same_heights(run, wayfield):
    """Checks that a layer gives the times that the command finds in a file."""

    def check(layer, file, **more):
        places = in_memory("Point?crs=EPSG:32626", (INLAND,))
        run("traveltime", HEIGHT=layer, PLACES=places, OUTPUT="time.tif", **more)
        wayfield(
            f"field --height {file} --walk tobler --unit min --to xy:407000,3996000 -o own.tif"
        )
        assert raster("time.tif") == raster("own.tif")

    return check


def test_a_geotiff_is_not_copied(assert_same_heights, log):
    assert_same_heights("island.tif", "island.tif")
    assert f"--height={Path('island.tif').absolute()}" in log.command


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("dem.vrt", ""),
        ("dem.img", ""),
        ("dem.gpkg", ""),
        ("dem.tif", "-co COMPRESS=LZMA"),
        ("/vsimem/dem.tif", ""),
    ],
)
def test_gdal_hands_over_other_rasters(assert_same_heights, name, options):
    gdal.Translate(name, "island.tif", options=options)
    assert_same_heights(added(QgsRasterLayer(name, "Heights")), "island.tif")


def test_a_copy_keeps_its_scale_its_unit_and_its_mask(assert_same_heights):
    dem = gdal.Translate("feet.tif", "island.tif", options="-a_scale 2.5 -a_nodata none -mask mask")
    dem.GetRasterBand(1).SetUnitType("ft")
    del dem
    gdal.Translate("feet.vrt", "feet.tif")
    assert_same_heights("feet.vrt", "feet.tif")


def test_a_band_is_chosen(assert_same_heights):
    gdal.Translate("two.tif", "island.tif", options="-b mask -b 1 -ot Int16 -a_nodata -9999")
    assert_same_heights("two.tif", "island.tif", HEIGHT_BAND=2)


def test_a_virtual_raster_of_qgis_is_written_out(assert_same_heights):
    extent = "400000,3991300,414400,4000000"
    uri = (
        f"?crs=EPSG:32626&extent={extent}&width=480&height=290&formula=%22dem@1%22"
        f"&dem:uri={Path('island.tif').absolute()}&dem:provider=gdal"
    )
    assert_same_heights(added(QgsRasterLayer(uri, "Virtual", "virtualraster")), "island.tif")


@pytest.mark.parametrize(
    ("given", "flags"),
    [
        ({}, ""),
        ({"COST": "landcover.tif"}, "--cost landcover.tif --align cost"),
        ({"COST": "landcover.tif", "ALIGN": 2}, "--cost landcover.tif --align map"),
    ],
)
def test_a_map_says_what_is_open(run, wayfield, given, flags):
    land = {"MAP": "island.tif", "WALLS": "<20", "PLACES": "reserves.geojson", "WITHIN": "2km"}
    run("network", **land, **given, OUTPUT="links.gpkg", MOSAIC="mosaic.tif")
    outputs = "-o own.gpkg --mosaic own.tif --within 2km"
    wayfield(f"network island.tif --walls <20 {flags} --places reserves.geojson {outputs}")
    assert column("links.gpkg", "cost") == column("own.gpkg", "cost") != []
    assert raster("mosaic.tif") == raster("own.tif")


def test_a_map_of_tiles_is_refused(run):
    uri = f"type=xyz&url={Path.cwd().as_uri()}/%7Bz%7D/%7Bx%7D/%7By%7D.png"
    tiles = added(QgsRasterLayer(uri, "Tiles", "wms"))
    with pytest.raises(QgsProcessingException, match="Tiles has no cells of its own"):
        run("traveltime", COST=tiles, PLACES="clinics.gpkg", OUTPUT="time.tif")


def test_a_raster_takes_the_system_assigned(assert_same_heights):
    gdal.Translate("wrong.tif", "island.tif", options="-a_srs EPSG:32633")
    dem = added(QgsRasterLayer("wrong.tif", "Heights"))
    dem.setCrs(UTM)
    assert_same_heights(dem, "island.tif")


@pytest.mark.parametrize("keeps_own", [True, False])
def test_the_nodata_of_the_project_counts(assert_same_heights, keeps_own):
    dem = added(QgsRasterLayer("island.tif", "Heights"))
    dem.dataProvider().setUserNoDataValue(1, [QgsRasterRange(0, 9), QgsRasterRange(900, np.nan)])
    dem.dataProvider().setUseSourceNoDataValue(1, keeps_own)
    expected = gdal.Translate("expected.tif", "island.tif", noData=-9999 if keeps_own else -1)
    band = expected.GetRasterBand(1)
    heights = band.ReadAsArray()
    heights[((heights >= 0) & (heights <= 9)) | (heights >= 900)] = -9999 if keeps_own else -1
    if not keeps_own:
        heights[gdal.Open("island.tif").ReadAsArray() == -9999] = -9999
    band.WriteArray(heights)
    del band, expected
    assert_same_heights(dem, "expected.tif")


def test_a_map_with_no_system_takes_layers_with_none(run):
    plan = gdal.GetDriverByName("GTiff").Create("plan.tif", 9, 9)
    plan.SetGeoTransform((0, 2, 0, 18, 0, -2))
    plan.GetRasterBand(1).Fill(1)
    del plan
    door = in_memory("Point", ("POINT (1 1)",))
    door.setCrs(QgsCoordinateReferenceSystem())
    run("routes", COST="plan.tif", FROM=door, TO_POINT="17,1", OUTPUT="route.gpkg")
    assert column("route.gpkg", "length") == [16]


@pytest.mark.parametrize("name", ["-o", "a:b", "a=b,c", "two words", "Été 東", "$(x) 'y\" &"])
def test_files_may_have_any_name(run, wayfield, name):
    shutil.copy("island.tif", f"{name}.tif")
    shutil.copy("clinics.gpkg", f"{name}.gpkg")
    outputs = {"OUTPUT": f"{name} time.tif", "BANDS": f"{name} bands.geojson"}
    run("traveltime", HEIGHT=f"{name}.tif", PLACES=f"{name}.gpkg", SNAP="500", **outputs)
    wayfield(
        "field --height island.tif --walk tobler --to clinics.gpkg --snap 500 --unit min -o own.tif"
    )
    assert raster(outputs["OUTPUT"]) == raster("own.tif")
    assert column(outputs["BANDS"], "to") == [30, 60, 120]


def test_an_input_that_is_copied_is_not_overwritten(run, clinics):
    dem = added(QgsRasterLayer("island.tif", "Heights"))
    dem.dataProvider().setUserNoDataValue(1, [QgsRasterRange(0, 0)])
    before = raster("island.tif")
    with pytest.raises(QgsProcessingException, match="would overwrite an input"):
        run("traveltime", HEIGHT=dem, PLACES=clinics, SNAP="500", OUTPUT="island.tif")
    given = {"COST": "landcover.tif", "PLACES": clinics, "SNAP": "500", "COVERAGE": "table.csv"}
    with pytest.raises(QgsProcessingException, match="would overwrite an input"):
        run("traveltime", **given, POPULATION=dem, OUTPUT="island.tif")
    assert raster("island.tif") == before

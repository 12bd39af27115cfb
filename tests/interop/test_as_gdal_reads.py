"""Seeded rasters of many kinds give the values, mask, transform and units that GDAL reads."""

import os
import random
import warnings

import pytest

np = pytest.importorskip("numpy")
rasterio = pytest.importorskip("rasterio")
library = pytest.importorskip("wayfield")

SEEDS = int(os.environ.get("WAYFIELD_RASTER_SEEDS", "300"))
MAX32, MAX64 = float(np.finfo("f4").max), float(np.finfo("f8").max)
US_FOOT = 1200 / 3937
METRES = {
    **{"m": 1, "metre": 1, "Meters": 1, "m a.s.l.": 1, "dm": 0.1, "cm": 0.01, "mm": 0.001},
    **{"ft": 0.3048, "foot": 0.3048, "Feet": 0.3048, "fathoms": 1.8288, "km": 1000},
    **{"Foot_US": US_FOOT, "US survey foot": US_FOOT, "ftUS": US_FOOT},
}
SYSTEMS = ["EPSG:32633", *(f"EPSG:32633+{code}" for code in (5773, 8050, 6360, 8228, 5703))]
INTEGERS = ["uint8", "int8", "uint16", "int16", "uint32", "int32", "uint64", "int64"]
FLOAT_NODATA = [-9999, -9999.9, 0, 0.1, 1e20, -1e30, -1e38, -3.4e38, -3.4028230607370965e38]
FLOAT_NODATA += [-3.40282e38, -MAX32, MAX32, 9.969209968386869e36, np.nan, -np.inf]


def samples(rng, dtype, nodata, shape):
    """Small numbers, with the nodata value, its neighbours and the type's extremes among them."""
    numbers = np.random.default_rng(rng.getrandbits(32))
    values = (numbers.random(shape) * 100).astype(dtype)
    if nodata is None:
        return values
    marks = [np.array(nodata).astype(dtype)]
    if values.dtype.kind == "f" and np.isfinite(nodata):
        with np.errstate(over="ignore"):
            near = (nodata * (1 + np.arange(-12, 13) * 6.1e-8)).astype(dtype)
        marks += [*near[np.isfinite(near)], *np.array([-MAX32, MAX32, -1e33, -1e36], dtype)]
    chosen = numbers.random(shape) < 0.3
    values[chosen] = numbers.choice(np.array(marks, dtype), chosen.sum())
    return values


def tiff_options(rng, dtype):
    is_float = dtype.startswith("float")
    options = rng.choice(
        [{}, {"blockysize": 3}, {"tiled": True, "blockxsize": 16, "blockysize": 16}]
    )
    options |= {"interleave": rng.choice(["pixel", "band"]), "bigtiff": rng.choice(["yes", "no"])}
    lerc = [] if dtype in ("uint64", "int64") else ["lerc", "lerc_deflate", "lerc_zstd"]
    options["compress"] = rng.choice(["none", "lzw", "deflate", "packbits", "zstd", *lerc])
    if options["compress"] not in lerc:
        options["endianness"] = rng.choice(["little", "big"])
    if options["compress"] in ("lzw", "deflate", "zstd"):
        options["predictor"] = rng.choice([1, 2, 3] if is_float else [1, 2])
    # These profiles move tags into an .aux.xml file.
    return options | rng.choice([{}, {}, {"profile": "GeoTIFF"}, {"profile": "BASELINE"}])


def write_raster(rng, folder):
    """Writes a random raster, and returns its path and the band to read."""
    driver, suffix = rng.choice([("GTiff", "tif")] * 4 + [("AAIGrid", "asc"), ("PNG", "png")])
    dtype = rng.choice(
        {"tif": INTEGERS + ["float32", "float64"] * 6, "asc": ["int16", "int32", "float32"]}.get(
            suffix, ["uint8", "uint16"]
        )
    )
    if dtype in INTEGERS:
        ends = np.iinfo("int32" if "64" in dtype else dtype)
        nodata = rng.choice([0, 7, ends.max, 0 if dtype[0] == "u" else ends.min])
    else:
        nodata = rng.choice(FLOAT_NODATA + [-MAX64] * (dtype == "float64"))
    # GDAL reads an .asc grid's -inf as a finite number, and so misses that nodata value.
    nodata = None if rng.random() < 0.3 or (suffix, nodata) == ("asc", -np.inf) else nodata
    count = rng.choice([1, 1, 3]) if suffix == "tif" else 1
    shape = (count, rng.randint(1, 40), rng.randint(1, 40))
    transform = rasterio.Affine(30, 0, 5e5, 0, -30, 5e6)
    if suffix != "asc":
        transform @= rasterio.Affine.rotation(rng.choice([0, 0, 0, 30]))
        transform @= rasterio.Affine.scale(*rng.choice([(1, 1), (0.5, -2)]))
    options = tiff_options(rng, dtype) if suffix == "tif" else {}
    options |= {"count": count, "height": shape[1], "width": shape[2], "dtype": dtype}
    options |= {"crs": rng.choice(SYSTEMS), "transform": transform, "nodata": nodata}

    path = folder / f"raster.{suffix}"
    settings = rasterio.Env(GDAL_TIFF_INTERNAL_MASK=rng.random() < 0.5)
    with settings, rasterio.open(path, "w", driver=driver, **options) as file:
        if rng.random() < 0.5:
            file.scales = [rng.choice([0.01, 0.5, 1]) for _ in range(count)]
            file.offsets = [rng.choice([0, -100, 2.5]) for _ in range(count)]
        if rng.random() < 0.4:
            file.units = [rng.choice(list(METRES)) for _ in range(count)]
        if rng.random() < 0.2:
            file.update_tags(AREA_OR_POINT="Point")
        file.write(samples(rng, dtype, nodata, shape))
        if nodata is None and rng.random() < 0.5:
            file.write_mask(samples(rng, "uint8", None, shape[1:]) > 20)
    return path, rng.randint(1, count)


def read(path, **options):
    """Returns the grid that has a file as its heights, and the notes on it."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        grid = library.read(height=path, max_climb=1, **options)
    return grid, "\n".join(str(warning.message) for warning in caught)


def assert_read_as_gdal_does(path, band=1):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", rasterio.errors.NotGeoreferencedWarning)
        with rasterio.open(path) as file:
            stored, valid = file.read(band).astype("f8"), file.read_masks(band) > 0
            scale, offset, unit = (it[band - 1] for it in (file.scales, file.offsets, file.units))
            transform, crs = file.transform, file.crs
    grid, notes = read(path, band=band)
    if unit is None and crs is not None and "VERT_CS" in crs.wkt:
        unit = crs.wkt.split("VERT_CS")[1].split('UNIT["')[1].split('"')[0]
    expected = np.where(valid, stored * scale + offset, np.nan) * METRES.get(unit, 1)
    # An .asc grid keeps the digits of its text, where GDAL rounds them to float32.
    tolerance = 1e-7 if path.suffix == ".asc" else 1e-12
    np.testing.assert_allclose(grid.layers()["height"], expected, rtol=tolerance, atol=1e-9)
    assert ("were multiplied" in notes) == (METRES.get(unit, 1) != 1)
    if transform.is_identity:
        assert grid.transform is None
    else:
        assert tuple(grid.transform)[:6] == pytest.approx(tuple(transform)[:6], rel=1e-12, abs=1e-9)
    if crs is not None:
        lonlat = pytest.importorskip("rasterio.warp").transform(
            crs, "EPSG:4326", *zip(transform @ (0.5, 0.5))
        )
        assert grid.lonlat((0, 0)) == pytest.approx(np.ravel(lonlat), abs=1e-7)
    return notes


@pytest.mark.parametrize("seed", range(SEEDS))
def test_a_random_raster(tmp_path, seed):
    assert_read_as_gdal_does(*write_raster(random.Random(seed), tmp_path))


AUX_XML = [
    '<PAMRasterBand band="1"><NoDataValue>2.00000000000000E+00</NoDataValue></PAMRasterBand>',
    '<PAMRasterBand band="1"><Scale>0.5</Scale><UnitType>ft</UnitType></PAMRasterBand>',
    '<PAMRasterBand band="1"><Offset>4</Offset></PAMRasterBand>',
    '<PAMRasterBand band="2"><NoDataValue>2</NoDataValue></PAMRasterBand>',
    "<SRS>EPSG:32632</SRS>",
    "<GeoTransform>4e5, 10, 0, 4e6, 0, -20</GeoTransform>",
    '<Metadata domain="xml:ESRI" format="xml"><GeodataXform><SpatialReference><WKT>{esri}</WKT>'
    "</SpatialReference></GeodataXform></Metadata>",
]


@pytest.mark.parametrize("content", AUX_XML)
@pytest.mark.parametrize(("driver", "name"), [("GTiff", "a.tif"), ("AAIGrid", "a.asc")])
def test_an_aux_xml_file_overrides_what_gdal_lets_it(write_tif, tmp_path, driver, name, content):
    def scale(file):
        file.scales, file.offsets, file.units = [3], [7], ["cm"]

    write_tif(name, np.array([[1, 2, 3]], "int16"), scale, driver=driver, nodata=1)
    content = content.format(esri=rasterio.CRS.from_epsg(32631).to_wkt(version="WKT1_ESRI"))
    (tmp_path / f"{name}.aux.xml").write_text(f"<PAMDataset>{content}</PAMDataset>")
    assert_read_as_gdal_does(tmp_path / name)


@pytest.mark.parametrize("mark", ".,")
@pytest.mark.parametrize(
    "names",
    [
        "a.tif,a.tfw",
        "a.tif,a.tifw",
        "a.tiff,a.tiffw",
        "a.tif,a.wld",
        "A.TIF,A.TFW",
        "a.tif,A.Tfw",
        "a.png,a.pgw",
        "a.bmp,a.bpw",
    ],
)
def test_a_world_file_places_a_raster(tmp_path, names, mark):
    raster, world = (tmp_path / name for name in names.split(","))
    pytest.importorskip("PIL.Image").fromarray(np.array([[1, 2, 3]], "u1")).save(raster)
    world.write_text("2.5\n0.0\n0.0\n-2.5\n101.25\n198.75\n".replace(".", mark))
    assert_read_as_gdal_does(raster)
    assert tuple(read(raster)[0].transform)[:6] == (2.5, 0, 100, 0, -2.5, 200)


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.tab", "!table\n"), ("a.aux", "EHFA_HEADER_TAG")],
)
def test_a_file_beside_a_raster_that_is_not_read_is_named(tmp_path, name, content):
    pytest.importorskip("PIL.Image").fromarray(np.array([[1, 2]], "u1")).save(tmp_path / "a.tif")
    (tmp_path / name).write_text(content)
    assert f"{name} was not read" in read(tmp_path / "a.tif")[1]


@pytest.mark.parametrize(
    ("nodata", "cells"),
    [
        ("-9999.8999999999996362", "-9999.900390625 -9999.8 1"),
        ("-3.40282e+38", "-3.4028234663852886e+38 -3.402823e+38 1.5"),
        ("-3.4028235e+38", "-3.4028234663852886e+38 0.5 1"),
        ("-2147483647", "-2147483648.0 0.5 1"),
        ("-2147483647", "-2147483647 -2147483646 1"),
        ("-1.7976931348623157e308", "-1.7976931348623157e308 0.5 1"),
    ],
)
def test_asc_nodata_that_was_rounded(tmp_path, nodata, cells):
    header = f"ncols 3\nnrows 1\nxllcorner 5\nyllcorner 0\ncellsize 1\nNODATA_value {nodata}\n"
    (tmp_path / "a.asc").write_text(f"{header}{cells}\n")
    assert_read_as_gdal_does(tmp_path / "a.asc")
    assert np.isnan(read(tmp_path / "a.asc")[0].layers()["height"][0, 0])


@pytest.mark.parametrize("bits", [1, 2, 4, 7, 9, 12, 15])
@pytest.mark.parametrize("order", ["little", "big"])
@pytest.mark.parametrize("photometric", ["minisblack", "miniswhite"])
def test_packed_bits(write_tif, tmp_path, bits, order, photometric):
    values = np.random.default_rng(bits).integers(0, 2**bits, (5, 13), "u1" if bits < 8 else "u2")
    write_tif("a.tif", values, nbits=bits, endianness=order, photometric=photometric)
    assert_read_as_gdal_does(tmp_path / "a.tif")


def test_a_fractional_nodata_value_of_integers(write_tif, tmp_path):
    write_tif("a.tif", np.array([[0, 1, 2]], "int16"), nodata=1.5)
    assert_read_as_gdal_does(tmp_path / "a.tif")


def test_a_64_bit_nodata_value_that_no_float_holds(write_tif, tmp_path):
    write_tif("a.tif", np.array([[1, 2 - 2**63]], "int64"))
    band = f'<PAMRasterBand band="1"><NoDataValue>{2 - 2**63}</NoDataValue></PAMRasterBand>'
    (tmp_path / "a.tif.aux.xml").write_text(f"<PAMDataset>{band}</PAMDataset>")
    assert np.isnan(read(tmp_path / "a.tif")[0].layers()["height"]).tolist() == [[False, True]]


def test_a_unit_that_is_not_known_is_refused(write_tif, wayfield, tmp_path):
    write_tif("a.tif", np.array([[1, 2]], "int16"), lambda file: file.set_band_unit(1, "cubits"))
    with pytest.raises(ValueError, match=r"(?s)'cubits', is not known.*a\.tif.*z_scale="):
        read(tmp_path / "a.tif")
    refused = wayfield("field --height a.tif --max-climb 1 --from cell:0,0", status=2)
    assert "--z-scale" in refused.stderr
    assert read(tmp_path / "a.tif", z_scale=0.5)[0].layers()["height"].tolist() == [[0.5, 1]]


@pytest.mark.parametrize(("crs", "unit"), [("EPSG:2263", "m"), ("EPSG:2263+5703", "")])
def test_declared_metres_get_no_note_on_a_map_in_feet(write_tif, tmp_path, crs, unit):
    place = {"crs": crs, "transform": rasterio.Affine(30, 0, 1e6, 0, -30, 2e5)}
    write_tif("a.tif", np.ones((1, 2), "int16"), lambda file: file.set_band_unit(1, unit), **place)
    assert read(tmp_path / "a.tif")[1] == ""

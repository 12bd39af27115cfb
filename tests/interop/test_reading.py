"""Files that GDAL, NumPy and Pillow write are read with the same values."""

import json

import pytest

np = pytest.importorskip("numpy")

SHAPE = (37, 53)
COSTS = np.random.default_rng(1).integers(1, 100, SHAPE)
TILED = {"tiled": True, "blockxsize": 16, "blockysize": 32}


@pytest.mark.parametrize(
    ("dtype", "options"),
    [
        ("uint8", {"compress": "packbits"}),
        ("int8", {"blockysize": 5}),
        ("uint16", {"compress": "lzw", "predictor": 2}),
        ("uint16", {"nbits": 12}),
        ("int16", {"compress": "deflate", "predictor": 2, "endianness": "big", **TILED}),
        ("uint32", {"compress": "zstd", "bigtiff": "yes"}),
        ("int64", {"endianness": "big"}),
        ("float32", {"compress": "deflate", "predictor": 3, **TILED}),
        ("float32", {"compress": "lerc"}),
        ("float64", {"compress": "lzw", "predictor": 3, "endianness": "big"}),
        ("float32", {"driver": "COG", "blocksize": 16}),
    ],
)
def test_geotiff_layouts(write_tif, costs_of, dtype, options):
    write_tif("cost.tif", COSTS.astype(dtype), **options)
    assert (costs_of("cost.tif", SHAPE) == COSTS).all()


@pytest.mark.parametrize("interleave", ["pixel", "band"])
def test_band_with_its_scale_and_offset(write_tif, costs_of, interleave):
    def scale(file):
        file.scales, file.offsets = (1, 0.5, 1), (0, 10, 0)

    bands = np.stack([COSTS + 1, COSTS, COSTS + 2]).astype("int16")
    write_tif("cost.tif", bands, scale, interleave=interleave, **TILED)
    assert (costs_of("cost.tif", SHAPE, "--band", 2) == COSTS * 0.5 + 10).all()


@pytest.mark.parametrize("way", ["tag", "nan", "sparse", "mask", "lerc"])
def test_missing_cells_are_blocked(write_tif, costs_of, way):
    missing = np.zeros(SHAPE, bool)
    missing[:32, 16:32] = True
    fill, options = {
        "tag": (-3.4e38, {"nodata": -3.4e38}),
        "nan": (np.nan, {}),
        "sparse": (-1, {"nodata": -1, "sparse_ok": True, **TILED}),
        "mask": (5, {"edit": lambda file: file.write_mask(~missing)}),
        "lerc": (np.nan, {"compress": "lerc"}),
    }[way]
    write_tif("cost.tif", np.where(missing, fill, COSTS).astype("float32"), **options)
    assert (costs_of("cost.tif", SHAPE) == np.where(missing, np.inf, COSTS)).all()


def test_cells_that_an_alpha_band_hides_are_blocked(write_tif, costs_of):
    shown = COSTS % 7 > 0
    shown[::2] = True
    write_tif("cost.tif", np.stack([COSTS * shown, 255 * shown]).astype("uint8"), alpha="yes")
    assert (costs_of("cost.tif", SHAPE) == np.where(shown, COSTS, np.inf)).all()


def test_heights_in_feet_become_metres(wayfield, write_tif):
    write_tif("dem.tif", np.array([[0, 10]], "int16"), crs="EPSG:26910+8228")
    done = wayfield("field --height dem.tif --walk langmuir --from cell:0,0 --format json")
    assert json.loads(done.stdout)[0][1] == pytest.approx(0.72 * 30 + 6 * 3.048)


def test_a_cut_geotiff_is_an_error_that_names_it(wayfield, write_tif, tmp_path):
    write_tif("whole.tif", COSTS.astype("float32"), compress="deflate", **TILED)
    whole = (tmp_path / "whole.tif").read_bytes()
    for length in (4, 20, 300, len(whole) - 1):
        (tmp_path / "cut.tif").write_bytes(whole[:length])
        assert "cut.tif" in wayfield("info cut.tif", status=2).stderr


@pytest.mark.parametrize("dtype", ["u1", "i1", ">i2", "<u4", ">u8", "<f2", ">f4", "<f8"])
@pytest.mark.parametrize("order", "CF")
def test_npy_types_and_orders(costs_of, tmp_path, dtype, order):
    wide = np.tile(COSTS, (1, 3))
    np.save(tmp_path / "cost.npy", wide.astype(dtype, order=order))
    assert (costs_of("cost.npy", wide.shape) == wide).all()


@pytest.mark.parametrize(
    ("name", "dtype"),
    [("a.png", "u1"), ("a.png", "u2"), ("a.pgm", "u1"), ("a.pgm", "u2"), ("a.bmp", "u1")],
)
def test_grey_images(costs_of, tmp_path, name, dtype):
    costs = COSTS * (600 if dtype == "u2" else 2)
    pytest.importorskip("PIL.Image").fromarray(costs.astype(dtype)).save(tmp_path / name)
    assert (costs_of(name, SHAPE) == costs).all()


def test_a_jpeg_is_a_map_unless_it_is_cut_short(wayfield, tmp_path):
    pixels = np.full((64, 64), 255, "u1")
    pixels[:, 24:32] = 0
    pytest.importorskip("PIL.Image").fromarray(pixels).save(tmp_path / "map.jpg")
    assert json.loads(wayfield("info map.jpg --format json").stdout)["blocked"] == 64 * 8
    (tmp_path / "cut.jpg").write_bytes((tmp_path / "map.jpg").read_bytes()[:-20])
    assert "cut short" in wayfield("info cut.jpg", status=2).stderr


def test_nodata_near_the_largest_float32_blocks_that_float_too(write_tif, costs_of):
    nodata = -3.4028230607370965e38
    write_tif("cost.tif", np.array([[1, 2, nodata, np.finfo("f4").min]], "f4"), nodata=nodata)
    assert costs_of("cost.tif", (1, 4)).tolist() == [[1, 2, np.inf, np.inf]]


def test_a_scale_in_the_z_of_the_pixel_scale(wayfield, write_tif):
    def scale(file):
        file.scales = [0.01]

    write_tif("dem.tif", np.array([[0, 300, 600]], "int16"), scale, crs="EPSG:32633+5773")
    done = wayfield("field --height dem.tif --walk tobler --from cell:0,0 --format json")
    assert json.loads(done.stdout)[0] == pytest.approx([0, 30.43, 60.86], abs=0.01)


@pytest.mark.parametrize("compress", ["lerc", "lerc_deflate", "lerc_zstd"])
@pytest.mark.parametrize("dtype", ["f4", "f8"])
def test_lerc_that_holds_infinity(write_tif, costs_of, compress, dtype):
    costs = COSTS.astype(dtype)
    costs[:32, 16:32] = costs[3, 40] = np.inf
    write_tif("cost.tif", costs, compress=compress, **TILED)
    assert (costs_of("cost.tif", SHAPE) == costs).all()


def test_lossy_lerc_gives_the_values_that_gdal_decodes(write_tif, costs_of, tmp_path):
    write_tif("cost.tif", (COSTS * 1.37).astype("f4"), compress="lerc", max_z_error=0.1)
    with pytest.importorskip("rasterio").open(tmp_path / "cost.tif") as file:
        assert (costs_of("cost.tif", SHAPE) == file.read(1)).all()


@pytest.mark.parametrize(
    ("bands", "options"),
    [
        (np.array([[1, 2, 3]], "u2"), {"compress": "lerc", "endianness": "big"}),
        (np.ones((4, 1, 3), "u1"), {"photometric": "cmyk"}),
    ],
)
def test_encodings_that_would_be_misread_are_refused(wayfield, write_tif, bands, options):
    write_tif("a.tif", bands, **options)
    assert "cannot be read" in wayfield("info a.tif", status=2).stderr


def test_a_predictor_without_compression_is_refused(wayfield, tmp_path):
    image = pytest.importorskip("PIL.Image").fromarray(np.array([[1, 2, 3]], "u1"))
    image.save(tmp_path / "a.tif", tiffinfo={317: 2})
    assert "a predictor" in wayfield("info a.tif", status=2).stderr


@pytest.mark.parametrize(("zero", "one", "blocked"), [(255, 0, 1), (0, 255, 3), (200, 255, 0)])
def test_a_one_bit_palette_says_which_cells_are_dark(wayfield, write_tif, zero, one, blocked):
    def colour(file):
        file.write_colormap(1, {0: (zero,) * 3, 1: (one,) * 3})

    write_tif("map.tif", np.array([[0, 0, 1, 0]], "u1"), colour, nbits=1, photometric="palette")
    assert json.loads(wayfield("info map.tif --format json").stdout)["blocked"] == blocked


def test_a_band_is_not_asked_of_a_mask_that_has_one(wayfield, write_tif):
    write_tif("cost.tif", np.array([[[1, 1]], [[2, 2]]], "u1"))
    write_tif("mask.tif", np.array([[1, 0]], "u1"))
    done = wayfield("field --cost cost.tif --band 2 --from mask.tif --format json")
    assert json.loads(done.stdout) == [[0, 60]]
    assert "no band 2" in wayfield("info mask.tif --band 2", status=2).stderr


@pytest.mark.parametrize(("name", "bits"), [("a.png", 8), ("a.png", 4), ("a.png", 2), ("a.bmp", 8)])
@pytest.mark.parametrize("colours", [[255, 0, 0, 0, 99, 0, 0, 0, 9], [9, 9, 9, 0, 0, 0, 5, 5, 5]])
def test_the_indices_of_a_palette_are_classes(costs_of, tmp_path, name, bits, colours):
    image = pytest.importorskip("PIL.Image").fromarray((COSTS % 3).astype("u1"))
    image.putpalette(colours)
    image.save(tmp_path / name, bits=bits)
    assert (costs_of(name, SHAPE, "--legend", "0=10,1=11,2=12") == COSTS % 3 + 10).all()


@pytest.mark.parametrize(
    "options",
    [
        {"header": "costs of 2024"},
        {"header": "two lines\nof 3 x 4", "footer": "the end", "fmt": "%d"},
        {"header": "west,east", "delimiter": ",", "comments": ""},
        {"header": "made by a script", "comments": "% ", "fmt": "%.2f"},
    ],
)
@pytest.mark.parametrize("cols", [2, 5])
def test_savetxt_with_a_header(costs_of, tmp_path, options, cols):
    np.savetxt(tmp_path / "cost.txt", COSTS[:, :cols], **options)
    assert (costs_of("cost.txt", (SHAPE[0], cols)) == COSTS[:, :cols]).all()


def test_savetxt_of_one_column(costs_of, tmp_path):
    np.savetxt(tmp_path / "cost.txt", COSTS[:, 0])
    assert (costs_of("cost.txt", (SHAPE[0], 1)) == COSTS[:, :1]).all()


def test_info_gives_the_cell_size_and_nodata_in_short_numbers(wayfield, write_tif):
    place = pytest.importorskip("rasterio").Affine(0.1, 0, 0, 0, -0.2, 0.2)
    write_tif("a.tif", np.full((1, 302), 0.1, "f4"), transform=place, nodata=-9999.9)
    facts = dict(line.split(maxsplit=1) for line in wayfield("info a.tif").stdout.splitlines())
    shown = [facts[key] for key in ("min", "bounds", "cell", "nodata")]
    assert shown == ["0.1", "0 0 30.2 0.2", "0.1 0.2", "-9999.9"]

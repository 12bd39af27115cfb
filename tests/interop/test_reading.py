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

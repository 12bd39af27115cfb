"""Files of volumes, as nibabel and NumPy write and read them."""

import gzip
import pickle
import struct

import numpy as np
import pytest

import wayfield as package

nibabel = pytest.importorskip("nibabel")

VALUES = np.random.default_rng(1).integers(1, 100, (7, 18, 5))
# Turned, mirrored and shifted, with cells of three sizes.
AFFINE = np.array([[0, -0.9, 0, 31.7], [0.42, 0, 3.2, -8.3], [-0.56, 0, 2.4, 0.11], [0, 0, 0, 1]])


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def save(name, values=VALUES, affine=AFFINE, dtype=np.int16):
    nibabel.Nifti1Image(values, affine, dtype=dtype).to_filename(name)
    return name


def field_of(scan, source=(1, 2, 3)):
    volume = package.Volume(cost=scan.get_fdata(), moves=26, spacing=scan.header.get_zooms()[:3])
    return volume.field_from(source).distance


@pytest.mark.parametrize(
    ("dtype", "ending", "endianness", "form"),
    [
        ("u1", "nii", "<", "sform"),
        ("i2", "nii.gz", ">", "qform"),
        ("f4", "nii.gz", "<", "qform"),
        ("f8", "nii", ">", "none"),
    ],
)
def test_a_scans_field_opens_in_nibabel_with_the_same_affine(
    wayfield, dtype, ending, endianness, form
):
    header = nibabel.Nifti1Header(endianness=endianness)
    # Integers get a scale and an offset.
    image = nibabel.Nifti1Image(VALUES / 7, AFFINE, header, dtype=dtype)
    image.set_qform(AFFINE, int(form == "qform"))
    image.set_sform(AFFINE, 2 * (form == "sform"))
    image.header.set_xyzt_units("micron")
    image.header.extensions.append(nibabel.nifti1.Nifti1Extension("comment", b"a note"))
    image.to_filename(f"in.{ending}")
    scan = nibabel.load(f"in.{ending}")

    wayfield(f"field --cost in.{ending} --moves 26 --from 1,2,3 -o a.{ending} -o a.npy")
    read = pickle.loads(pickle.dumps(package.read(cost=f"in.{ending}", moves=26)))
    read.field_from((1, 2, 3)).save(f"b.{ending}")
    for name in "ab":
        field = nibabel.load(f"{name}.{ending}")
        assert np.array_equal(field.affine, scan.affine)
        assert field.header.get_xyzt_units() == scan.header.get_xyzt_units()
        assert np.array_equal(field.get_fdata(), np.load("a.npy"))
    np.testing.assert_allclose(np.load("a.npy"), field_of(scan), 1e-12)


def test_a_real_scan_gives_geodesic_distances(wayfield, data):
    path = data / "voxels/image3d_sub.nii.gz"
    wayfield("field --contrast 0.5 --from 70,60,10 --dtype float32 -o out.nii --image", path)
    scan, field = nibabel.load(path), nibabel.load("out.nii")
    volume = package.Volume(image=scan.get_fdata(), contrast=0.5, spacing=scan.header.get_zooms())
    assert np.array_equal(field.affine, scan.affine)
    assert np.array_equal(
        field.dataobj, volume.field_from((70, 60, 10)).distance.astype(np.float32)
    )


@pytest.mark.parametrize("order", "CF")
def test_arrays_and_scans_mix_in_any_order(wayfield, order):
    is_open, labels = VALUES > 10, np.zeros(VALUES.shape, np.uint8)
    labels[0], labels[-1] = 7, 3
    np.save("open.npy", np.asarray(is_open, order=order))
    np.save("labels.npy", labels)
    save("cost.nii")
    wayfield("field open.npy --cost cost.nii --to labels.npy -o a.nii -o a.npy --nearest n.nii.gz")
    spacing = nibabel.load("cost.nii").header.get_zooms()
    right = package.Volume(is_open, cost=VALUES, spacing=spacing).field_to(labels > 0)
    assert np.array_equal(nibabel.load("a.nii").dataobj, right.distance)
    assert np.array_equal(np.load("a.npy"), right.distance)
    nearest = np.asarray(nibabel.load("n.nii.gz").dataobj)
    assert np.array_equal(nearest[[0, -1]], np.where(is_open, labels.astype(int), -1)[[0, -1]])


def test_an_array_is_saved_as_a_scan_with_its_spacing():
    field = package.Volume(cost=VALUES, spacing=(4, 0.5, 2)).field_from((0, 0, 0))
    field.save("field.nii.gz")
    assert np.array_equal(nibabel.load("field.nii.gz").affine, np.diag([4, 0.5, 2, 1]))
    assert np.array_equal(nibabel.load("field.nii.gz").dataobj, field.distance)


def test_a_segmentation_is_open_at_1_and_other_numbers_need_walls():
    assert np.array_equal(package.read(save("a.nii", VALUES % 2)).open_cells(), VALUES % 2)
    assert np.array_equal(
        package.read(save("b.nii"), walls=["<9", 50]).open_cells(), (VALUES >= 9) & (VALUES != 50)
    )
    assert np.array_equal(
        package.read(cost=save("c.nii", VALUES - 9), walls="<0").open_cells(), VALUES >= 9
    )
    with pytest.raises(ValueError, match="walls=0"):
        package.read("b.nii")


def patched(content, at, form, *values):
    new = struct.pack(form, *values)
    return content[:at] + new + content[at + len(new) :]


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda it: it[:100], "header is cut short"),
        (lambda it: it[:-1], "file is cut short"),
        (lambda it: it + b"\0", "more bytes follow"),
        (lambda it: gzip.compress(it + bytes(1 << 22)), "more bytes follow"),
        (lambda it: gzip.compress(it)[:-20], "cut short"),
        (lambda it: gzip.compress(it)[:-8] + bytes(8), "damaged"),
        (lambda it: patched(it, 42, "<3h", 32000, 32000, 32000), "over the limit"),
        (lambda it: gzip.compress(patched(it, 42, "<3h", 1600, 1600, 1600)), "cut short"),
        (lambda it: patched(it, 42, "<h", -7), "damaged"),
        (lambda it: patched(it, 40, "<h", 2), "three axes"),
        (lambda it: patched(it, 40, "<5h", 4, 7, 9, 5, 2), "three axes"),
        (lambda it: patched(it, 70, "<h", 32), "real numbers"),
        (lambda it: patched(it, 108, "<f", 1e12), "samples start at"),
        (lambda it: patched(it, 80, "<f", 0), "spacing"),
        (lambda it: patched(it, 280, "<f", 0.3), "shears"),
        (lambda it: patched(it, 344, "4s", b"ni1"), "pair of files"),
        (lambda it: patched(it, 344, "4s", b"what"), "damaged"),
        (lambda _: nibabel.Nifti2Image(VALUES, AFFINE, dtype="u1").to_bytes(), "NIfTI-2"),
    ],
)
def test_a_damaged_scan_is_refused_by_name(tmp_path, damage, words):
    (tmp_path / "bad.nii").write_bytes(damage((tmp_path / save("good.nii")).read_bytes()))
    with pytest.raises(ValueError, match=rf"(?s)(?=.*bad\.nii).*{words}"):
        package.read(cost="bad.nii")


def test_no_changed_byte_of_a_header_does_worse_than_an_error(tmp_path):
    content, outcomes = (tmp_path / save("good.nii")).read_bytes(), set()
    for at in range(352):
        for byte in 0, 0x7F, 0xFF:
            (tmp_path / "odd.nii").write_bytes(patched(content, at, "B", byte))
            try:
                outcomes.add(package.read(cost="odd.nii").shape)
            except ValueError:
                outcomes.add(None)
    assert outcomes == {VALUES.shape, None}


def test_scans_that_lie_apart_are_refused():
    shifted = AFFINE + np.eye(4, k=3)
    with pytest.raises(ValueError, match="different affines"):
        package.read(save("a.nii", VALUES % 2), cost=save("b.nii", affine=shifted))


def test_read_refuses_what_is_only_for_grids_and_keeps_its_input():
    for option in {"legend": {1: 2}}, {"unit": "km"}, {"arrows": True}, {"max_climb": 1}:
        with pytest.raises(ValueError, match=next(iter(option))):
            package.read(cost=save("a.nii"), **option)
    with pytest.raises(ValueError, match="would overwrite an input"):
        package.read(cost="a.nii").field_from((0, 0, 0)).save("a.nii")

"""Paths, open files and stacks as Windows and macOS have them."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

on_windows = pytest.mark.skipif(sys.platform != "win32", reason="needs Windows")

EXAMPLES = Path(__file__).parents[2] / "examples"
FIELD = "field m.txt --from S"
ISLAND = "field --cost island/landcover.tif --legend island/speeds.csv"
STUDY = f"{ISLAND} --to island/clinics.gpkg"


@pytest.fixture(autouse=True)
def inputs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("m.txt").write_text("S.\n")


def ignores_case():
    return Path("M.TXT").exists()


def names():
    return sorted(path.name for path in Path().iterdir())


@pytest.mark.parametrize(("one", "other"), [("a.csv", "A.CSV"), ("é.csv", "É.csv")])
def test_new_outputs_that_differ_in_case_are_refused_only_if_they_are_one_file(
    wayfield, one, other
):
    done = wayfield(f"{FIELD} -o {one} -o {other}", status=2 if ignores_case() else 0)
    assert ("overwrite another output" in done.stderr) == ignores_case()
    assert names() == (["m.txt"] if ignores_case() else sorted(["m.txt", one, other]))


def test_an_input_is_not_overwritten_in_another_case(wayfield):
    wayfield(f"{FIELD} -o M.TXT", status=2 if ignores_case() else 0)
    assert Path("m.txt").read_text() == "S.\n"


def test_an_input_is_not_overwritten_under_a_hard_link(wayfield):
    os.link("m.txt", "other.txt")
    assert "overwrite an input" in wayfield(f"{FIELD} -o other.txt", status=2).stderr


@pytest.mark.parametrize("prefix", ["", pytest.param("\\\\?\\", marks=on_windows)])
def test_a_whole_path_takes_a_layer_a_column_or_a_class(wayfield, tmp_path, prefix):
    shutil.copytree(EXAMPLES / "island", "island")
    # A folder named as the drive is must not be taken for a file with a layer.
    Path(tmp_path.drive[:1] or "c").mkdir()
    roads, missing, output = (
        f"{prefix}{tmp_path / it}" for it in ("island/roads.shp", "typo.shp", "out.gpkg")
    )
    wayfield(f"{STUDY} --bands 1h --road", f"{roads}:class", "-o", f"{output}:hour")
    wayfield(f"{STUDY} --bands 2h --road", f"{roads}=road", "-o", f"{output}:two")
    for layer in ("hour", "two"):
        wayfield(f"{ISLAND} -o d.npy --from", f"{output}:{layer}")
    for source in (missing, f"{missing}=road", f"{missing}:class"):
        assert f"cannot read {missing}: " in wayfield(f"{STUDY} --road", source, status=2).stderr


@on_windows
def test_an_output_that_is_open_elsewhere_is_refused_and_no_other_changes(wayfield):
    Path("first.csv").write_text("old")
    with Path("held.csv").open("w"):
        done = wayfield(f"{FIELD} -o first.csv -o held.csv", status=2)
    assert "cannot write held.csv: it is in use" in done.stderr
    assert Path("first.csv").read_text() == "old"
    assert names() == ["first.csv", "held.csv", "m.txt"]


@on_windows
def test_python_does_not_save_over_a_file_that_is_open():
    field = pytest.importorskip("wayfield").read("m.txt").field_from("S")
    with Path("held.csv").open("w"), pytest.raises(OSError, match="it is in use"):
        field.save("held.csv")
    assert names() == ["held.csv", "m.txt"]


@pytest.mark.parametrize(
    ("line", "status"),
    [
        (f"{STUDY} --road island/roads.shp:class --bands 1h -o a.gpkg -o a.tif -o a.png", 0),
        ("field --height island.tif --walk tobler --moves any --to clinics.csv -o a.tif", 0),
        ("route maze.txt --turn-cost 1 --from S --to S", 0),
        ("field --cost island.tif --to nested.geojson", 2),
        ("field --cost island.tif --to nested.csv", 2),
        ("field nested.yaml --from cell:0,0", 2),
    ],
)
def test_the_command_fits_the_stack_of_one_megabyte_that_windows_gives(program, line, status):
    shutil.copytree(EXAMPLES, ".", dirs_exist_ok=True)
    deep = 20_000
    start = json.dumps({"type": "GeometryCollection", "geometries": []})[:-2]
    Path("nested.geojson").write_text(start * deep + "]}" * deep)
    Path("nested.csv").write_text("WKT\n" + "GEOMETRYCOLLECTION(" * deep + ")" * deep)
    Path("nested.yaml").write_text("image: office.png\nresolution: 1\nx:\n" + "- " * deep)
    limit = [] if sys.platform == "win32" else ["sh", "-c", 'ulimit -s 1024; exec "$@"', "sh"]
    done = subprocess.run([*limit, program, *line.split()], capture_output=True, check=False)
    assert done.returncode == status, done.stderr

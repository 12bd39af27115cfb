"""Checks of the command against other programs. Each is skipped where its peer is missing."""

import os
import random
import shutil
import subprocess
from pathlib import Path

import pytest


@pytest.fixture
def program():
    found = shutil.which(os.environ.get("WAYFIELD_BIN", "wayfield"))
    if found is None:
        assert "WAYFIELD_BIN" not in os.environ, "WAYFIELD_BIN names no program"
        pytest.skip("needs WAYFIELD_BIN")
    return Path(found).absolute()


@pytest.fixture
def wayfield(program, tmp_path):
    """Runs the command in the test's folder, and asserts its exit status."""

    def run(line, *more, status=0):
        command = [program, *line.split(), *map(str, more)]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
        assert done.returncode == status, done.stderr
        return done

    return run


@pytest.fixture
def data():
    if "WAYFIELD_DATA" not in os.environ:
        pytest.skip("needs WAYFIELD_DATA")
    return Path(os.environ["WAYFIELD_DATA"]).absolute()


@pytest.fixture
def write_tif(tmp_path):
    """Writes bands with rasterio, in UTM with 30 m cells unless the options say otherwise."""
    rasterio = pytest.importorskip("rasterio")

    def write(name, bands, edit=lambda file: None, **options):
        bands = bands.reshape(-1, *bands.shape[-2:])
        count, height, width = bands.shape
        place = {"crs": "EPSG:32632", "transform": rasterio.Affine(30, 0, 5e5, 0, -30, 5e6)}
        shape = {"count": count, "height": height, "width": width, "dtype": bands.dtype}
        with rasterio.open(tmp_path / name, "w", **(place | shape | options)) as file:
            edit(file)
            file.write(bands)

    return write


@pytest.fixture
def costs_of(wayfield, tmp_path):
    """The costs that the command reads in a file, with inf where a cell is blocked.

    A field gives them away. Every other cell is made a source, so that one step enters the rest.
    """
    np = pytest.importorskip("numpy")

    def read(name, shape, *flags):
        costs = np.empty(shape)
        for parity in (0, 1):
            sources = np.indices(shape).sum(axis=0) % 2 == parity
            np.save(tmp_path / "sources.npy", sources)
            rules = "--moves 4 --charge enter --spacing 1 --from sources.npy -o field.npy"
            wayfield(f"field --cost {name} {rules}", *flags)
            costs[~sources] = np.load(tmp_path / "field.npy")[~sources]
        return costs

    return read


@pytest.fixture
def damaged(tmp_path):
    """Cuts a file short, and flips its bits, in many places.

    Returns the different things that `read` gave without an error. Each error must name the file.
    """

    def results(name, read, places=150, flips=True):
        whole, found = (tmp_path / name).read_bytes(), [read(name)]
        rng = random.Random(1)
        # The end of an archive is its directory, which has no checksum.
        chosen = {*rng.choices(range(len(whole)), k=places), *range(len(whole))[-places:]}
        for at in sorted(chosen):
            flipped = whole[:at] + bytes([whole[at] ^ 1 << rng.randrange(8)]) + whole[at + 1 :]
            for content in [whole[:at], flipped][: 1 + flips]:
                (tmp_path / name).write_bytes(content)
                try:
                    result = read(name)
                except (ValueError, IndexError) as error:
                    assert name in str(error)
                else:
                    found += [result] * (result not in found)
        return found

    return results

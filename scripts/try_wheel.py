"""Tries an installed wheel, in a folder that holds a copy of the examples. See scripts/wheel."""

import importlib.metadata
import subprocess
import sys
import sysconfig
from pathlib import Path

import numpy as np

import wayfield

package = Path(wayfield.__file__).resolve().parent
assert package.is_relative_to(Path(sys.prefix).resolve()), f"{package} is not the installed package"
for name in ("py.typed", "_native.pyi", "xarray/__init__.py"):
    assert (package / name).is_file(), f"the wheel lacks {name}"
assert wayfield.__version__ == importlib.metadata.version("wayfield")

grid = wayfield.Grid(cost=[[1, 9, 1], [1, 1, 1]])
assert grid.field_from((0, 0)).distance.tolist() == [[0, 9, 4], [1, 2, 3]]

# The installed command and the package agree on a GeoTIFF, with places in degrees.
arguments = "field --height examples/island.tif --walk tobler --to examples/clinics.csv --quiet"
outputs = ["-o", "time.npy", "-o", "time.png"]
subprocess.run(
    [Path(sysconfig.get_path("scripts"), "wayfield"), *arguments.split(), *outputs], check=True
)
island = wayfield.read(height="examples/island.tif", walk="tobler")
assert np.array_equal(np.load("time.npy"), island.field_to("examples/clinics.csv").distance)
assert Path("time.png").read_bytes().startswith(b"\x89PNG")

print(f"The wheel of wayfield {wayfield.__version__} works.")

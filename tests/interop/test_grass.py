"""Fields agree with GRASS's r.cost and r.walk, under the settings in docs/rules.md."""

import shutil
import subprocess
from pathlib import Path

import pytest

np = pytest.importorskip("numpy")
rasterio = pytest.importorskip("rasterio")
pytestmark = pytest.mark.skipif(shutil.which("grass") is None, reason="needs GRASS")

SCRIPT = """set -e
r.in.gdal input="$1" output=dem
g.region raster=dem
r.mapcalc "zero = 0.0"
r.cost input=dem output=cost8 start_coordinates=$2
r.cost -k input=dem output=cost16 start_coordinates=$2
r.walk elevation=dem friction=zero output=walk8 start_coordinates=$2
for map in cost8 cost16 walk8; do r.out.gdal -c input=$map output=$map.tif type=Float64; done
"""
SETTINGS = {
    "cost8": "--spacing 1 --cost",
    "cost16": "--spacing 1 --moves 16 --cost",
    "walk8": "--walk langmuir --height",
}


@pytest.fixture(params=["island", "mt hood"])
def dem(request):
    if request.param == "island":
        return Path(__file__).absolute().parents[2] / "examples/island.tif"
    return request.getfixturevalue("data") / "dem/lf_elev_220_mt_hood_utm.tif"


def test_fields_agree_with_grass(wayfield, dem, tmp_path):
    with rasterio.open(dem) as file:
        start = "{},{}".format(*file.xy(file.height // 2, file.width // 2))
    (tmp_path / "script.sh").write_text(SCRIPT)
    grass = ["grass", "-c", dem, "location", "--exec", "sh", "script.sh", dem, start]
    subprocess.run(grass, cwd=tmp_path, check=True, capture_output=True)
    for name, settings in SETTINGS.items():
        wayfield(f"field --from xy:{start} -o ours.npy --corners squeeze {settings}", dem)
        with rasterio.open(tmp_path / f"{name}.tif") as file:
            theirs = file.read(1, masked=True).filled(np.inf)
        np.testing.assert_allclose(np.load(tmp_path / "ours.npy"), theirs, rtol=1e-9, err_msg=name)

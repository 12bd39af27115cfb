"""Makes the manual's picture of the plugin at work on the examples. It needs QGIS and Xvfb.

python qgis/screenshot.py target/release/wayfield docs/images/qgis.png
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import scratch_profile

HERE = Path(__file__).resolve().parent


def take(command: Path, picture: Path, script: Path = HERE / "screenshot_scene.py") -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        environment = scratch_profile.make(folder, command, Path("/usr/bin"))
        environment.update(QT_QPA_PLATFORM="xcb", WAYFIELD_PICTURE=str(picture))
        shutil.copytree(HERE.parent / "examples", folder / "examples")
        screen = ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1600x900x24"]
        qgis = ["qgis", "--nologo", "--noversioncheck", "--code", str(script)]
        subprocess.run([*screen, *qgis], cwd=folder, env=environment, check=True, timeout=600)


if __name__ == "__main__":
    take(Path(sys.argv[1]).absolute(), Path(sys.argv[2]).absolute())

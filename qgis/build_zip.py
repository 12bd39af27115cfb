"""Builds the zip that QGIS installs: python qgis/build_zip.py [FILE]"""

import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
# It is not called `wayfield`, which would hide the Python package inside QGIS.
PLUGIN = ROOT / "qgis/wayfield_qgis"


def build(path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for file in sorted(PLUGIN.rglob("*")):
            if file.suffix in (".py", ".svg", ".txt"):
                archive.write(file, file.relative_to(PLUGIN.parent))
        for licence in sorted(ROOT.glob("LICENSE-*")):
            archive.write(licence, f"{PLUGIN.name}/{licence.name}")


if __name__ == "__main__":
    target = Path(sys.argv[1]) if len(sys.argv) > 1 else ROOT / "dist/wayfield_qgis.zip"
    build(target)
    print(target)

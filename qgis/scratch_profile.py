"""Makes a fresh QGIS profile with the plugin installed from its zip, for tests and pictures."""

from __future__ import annotations

import os
import zipfile
from pathlib import Path

import build_zip

# QGIS would otherwise fetch its news, and look for new versions of itself and of plugins. Its
# versions differ in where they keep those settings.
SETTINGS = r"""
[core]
NewsFeed\httpsfeedqgisorg\disabled=true

[app]
news-feed\items\httpsfeedqgisorg\disabled=true
plugin_installer\checkOnStart=false

[plugin-manager]
automatically-check-for-updates=false

[qgis]
checkVersion=false
allowVersionCheck=false

[PythonPlugins]
processing=true
wayfield_qgis=true
"""


def make(folder: Path, command: Path, programs: Path) -> dict[str, str]:
    """Returns the environment in which the QGIS in `programs` uses the profile and the command."""
    profile = folder / "profiles/default"
    build_zip.build(folder / "plugin.zip")
    with zipfile.ZipFile(folder / "plugin.zip") as archive:
        archive.extractall(profile / "python/plugins")
    setting = f"\n[Processing]\nConfiguration\\WAYFIELD_COMMAND={command}\n"
    (profile / "QGIS").mkdir()
    (profile / "QGIS/QGIS3.ini").write_text(SETTINGS + setting, "utf-8")
    (folder / "run").mkdir(mode=0o700)
    # A QGIS from conda-forge finds its parts by these.
    names = ("GDAL_DATA", "PROJ_DATA", "PYTHONPATH", "QGIS_PREFIX_PATH", "QT_PLUGIN_PATH")
    is_conda = "QGIS_PREFIX_PATH" in os.environ
    return {
        **{name: os.environ[name] for name in names if is_conda and name in os.environ},
        "HOME": str(folder),
        "LANG": "C.UTF-8",
        # QGIS must find its own Python, and not that of a virtual environment.
        "PATH": os.pathsep.join([str(programs), os.defpath]),
        "QGIS_CUSTOM_CONFIG_PATH": str(folder),
        "QT_QPA_PLATFORM": "offscreen",
        "XDG_RUNTIME_DIR": str(folder / "run"),
    }

"""Installs the plugin's zip in a fresh profile, and runs qgis/tests in QGIS's own Python.

WAYFIELD_QGIS may name the folder of another QGIS's `python3` and `qgis_process`.
"""

import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PROGRAMS = Path(os.environ.get("WAYFIELD_QGIS", "/usr/bin"))
# That Python borrows our pytest, from the end of its path, so that it keeps its own NumPy.
PYTEST = (
    "import sys; sys.path.append(sys.argv[1]); import pytest; sys.exit(pytest.main(sys.argv[2:]))"
)


@pytest.fixture
def in_qgis(program, tmp_path, monkeypatch):
    """Runs one of QGIS's programs with the profile."""
    monkeypatch.syspath_prepend(ROOT / "qgis")
    import scratch_profile

    environment = scratch_profile.make(tmp_path, program, PROGRAMS)
    environment |= {"WAYFIELD_BIN": str(program), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}

    def run(name, *arguments):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        line = [PROGRAMS / name, *arguments]
        return subprocess.run(line, cwd=tmp_path, env=environment, timeout=900, **options)

    if not (PROGRAMS / "python3").exists() or run("python3", "-c", "import qgis.core").returncode:
        assert "WAYFIELD_QGIS" not in os.environ, "WAYFIELD_QGIS names no QGIS"
        pytest.skip("needs QGIS, with its Python")
    return run


def run_tests(in_qgis, tmp_path, selection):
    arguments = ["-q", f"--basetemp={tmp_path / 'tests'}", "-k", selection, ROOT / "qgis/tests"]
    done = in_qgis("python3", "-c", PYTEST, Path(pytest.__file__).parents[1], *arguments)
    assert done.returncode == 0, done.stdout


def test_the_plugin_in_a_running_qgis(in_qgis, tmp_path):
    run_tests(in_qgis, tmp_path, "not qgis_process")


def test_the_plugin_through_qgis_process(in_qgis, tmp_path):
    run_tests(in_qgis, tmp_path, "qgis_process")


def test_the_plugin_has_the_version_of_the_command(wayfield):
    version = wayfield("--version").stdout.split()[-1]
    assert f"\nversion={version}\n" in (ROOT / "qgis/wayfield_qgis/metadata.txt").read_text()

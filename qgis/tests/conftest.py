"""tests/interop/test_qgis.py runs these tests in QGIS's own Python, with a fresh profile."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from qgis import utils
from qgis.core import QgsApplication, QgsProcessingContext, QgsProcessingFeedback, QgsProject
from qgis.PyQt.QtCore import QCoreApplication, QSettings

PROFILE = Path(os.environ["QGIS_CUSTOM_CONFIG_PATH"]) / "profiles/default"
EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture(scope="session", autouse=True)
def application():
    """Starts QGIS, and loads the plugin from the profile as the desktop does."""
    QCoreApplication.setOrganizationName("QGIS")
    QCoreApplication.setApplicationName("QGIS3")
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(PROFILE))
    application = QgsApplication([], True, str(PROFILE))
    application.initQgis()
    utils.plugin_paths = [
        f"{application.pkgDataPath()}/python/plugins",
        f"{PROFILE}/python/plugins",
    ]
    sys.path += utils.plugin_paths
    utils.updateAvailablePlugins()
    from processing.core.ProcessingConfig import ProcessingConfig

    ProcessingConfig.initialize()
    assert utils.loadPlugin("wayfield_qgis") and utils.startProcessingPlugin("wayfield_qgis")
    yield application
    utils.unloadPlugin("wayfield_qgis")
    assert application.processingRegistry().providerById("wayfield") is None


@pytest.fixture(autouse=True)
def in_a_copy_of_the_examples(tmp_path, monkeypatch):
    shutil.copytree(EXAMPLES / "island", tmp_path, dirs_exist_ok=True)
    shutil.copy(EXAMPLES / "island.tif", tmp_path)
    monkeypatch.chdir(tmp_path)
    yield
    QgsProject.instance().clear()


class Log(QgsProcessingFeedback):
    """What the dialog would show."""

    def __init__(self):
        super().__init__()
        self.notes, self.steps, self.percents, self.command = [], [], [], ""
        self.progressChanged.connect(self.percents.append)

    def pushWarning(self, text):
        self.notes.append(text)

    def setProgressText(self, text):
        self.steps.append(text)

    def pushCommandInfo(self, text):
        self.command = text


@pytest.fixture
def log():
    return Log()


@pytest.fixture
def run(log):
    """Runs an algorithm as the dialog does, and returns its results."""
    from processing.gui.Postprocessing import handleAlgorithmResults

    def run(name, **parameters):
        context = QgsProcessingContext()
        context.setProject(QgsProject.instance())
        algorithm = QgsApplication.processingRegistry().createAlgorithmById(f"wayfield:{name}")
        is_valid, why = algorithm.checkParameterValues(parameters, context)
        assert is_valid, why
        results, _ = algorithm.run(parameters, context, log, {}, False)
        assert handleAlgorithmResults(algorithm, context) is not False
        return results

    return run


@pytest.fixture
def wayfield():
    """Runs the command itself."""

    def run(line, *more):
        subprocess.run([os.environ["WAYFIELD_BIN"], *line.split(), *more], check=True)

    return run

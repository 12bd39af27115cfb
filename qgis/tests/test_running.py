"""Finding and stopping the command, and what the user sees: progress, notes, errors and styles."""

import os
import shutil
import sys
import threading
from pathlib import Path

import pytest
from qgis.core import (
    QgsPointXY,
    QgsProcessingContext,
    QgsProcessingException,
    QgsProcessingModelAlgorithm,
    QgsProcessingModelChildAlgorithm,
    QgsProcessingModelChildParameterSource,
    QgsProcessingOutputLayerDefinition,
    QgsProcessingUtils,
    QgsProject,
    QgsRasterLayer,
)
from results import column

WALK = {"HEIGHT": "island.tif", "PLACES": "clinics.gpkg", "SNAP": "500", "OUTPUT": "time.tif"}
ENDS = {"HEIGHT": "island.tif", "FROM": "clinics.gpkg", "TO_POINT": "407000,3996000"}


@pytest.fixture
def set_command():
    from processing.core.ProcessingConfig import ProcessingConfig

    setting = ProcessingConfig.settings["WAYFIELD_COMMAND"]
    before = setting.value
    yield lambda path: setattr(setting, "value", path)
    setting.value = before


def loaded(run, name, outputs, **parameters):
    """Runs an algorithm with temporary outputs, and returns the layers that the project gains."""
    project = QgsProject.instance()
    wanted = {it: QgsProcessingOutputLayerDefinition("TEMPORARY_OUTPUT", project) for it in outputs}
    run(name, **{**parameters, **wanted})
    return {layer.name(): layer for layer in project.mapLayers().values()}


def test_the_log_has_the_steps_and_the_notes_in_the_names_of_the_layers(run, log):
    run("traveltime", **WALK, POPULATION="people.tif", COVERAGE="coverage.csv")
    assert [it for it in log.steps if it in ("Reading", "Searching", "Writing")] == [
        "Reading",
        "Searching",
        "Writing",
    ]
    assert log.percents == sorted(log.percents) and len(set(log.percents)) > 1
    assert log.notes[0].startswith("Note: snapped 'North clinic'")
    assert log.notes[1].startswith("Note: people: ")


def test_an_error_names_the_parameter_that_would_help(run):
    with pytest.raises(
        QgsProcessingException, match=r"(?s)North clinic.*“Snapping distance” moves"
    ):
        run("traveltime", **{**WALK, "SNAP": ""})
    assert not Path("time.tif").exists()


def test_blocked_places_may_be_left_out(run, log):
    run("traveltime", **{**WALK, "SNAP": ""}, SKIP_BLOCKED=True, CATCHMENTS="found.gpkg")
    assert column("found.gpkg", "name") == ["West clinic", "East clinic"]
    assert "North clinic" in log.notes[0]


@pytest.mark.parametrize(
    ("name", "given", "message"),
    [
        ("traveltime", {**WALK, "HEIGHT": None}, "Give “Cost or land cover”, “Elevation” or “Map"),
        ("traveltime", {**WALK, "MAP": "island.tif"}, "“Blocked values”"),
        ("traveltime", {**WALK, "ROADS": "roads.shp"}, "The roads need either"),
        ("traveltime", {**WALK, "POPULATION": "people.tif"}, "“Coverage”, which is skipped"),
        ("traveltime", {**WALK, "HEIGHT_BAND": 2}, "island has no band 2"),
        ("traveltime", {**WALK, "FLAGS": "--title 'a"}, "quote .* is not closed"),
        ("traveltime", {**WALK, "BAND_ENDS": "60, 30"}, "“Ends of the bands” must be .* rising"),
        ("routes", {**ENDS, "TO_POINT": None, "OUTPUT": "a.gpkg"}, "Give “Goals” or “Goal on the"),
        ("corridor", {**ENDS, "TO_POINT": "400100,3999900", "OUTPUT": "a.tif"}, "no route: "),
    ],
)
def test_a_mistake_is_explained(run, name, given, message):
    with pytest.raises(QgsProcessingException, match=message):
        run(name, **given)


def test_the_routes_that_exist_are_kept(run, log):
    run("routes", **ENDS, OUTPUT="routes.gpkg")
    assert {"West clinic", "East clinic"} <= set(column("routes.gpkg", "from"))
    assert "no route: " in log.notes[-1] and "North clinic" in log.notes[-1]


def test_a_missing_command_is_explained(run, set_command, monkeypatch, tmp_path):
    set_command(str(tmp_path / "gone"))
    with pytest.raises(QgsProcessingException, match=r"is not at .*gone.*pip install"):
        run("traveltime", **WALK)
    set_command(str(tmp_path / "speeds.csv"))
    with pytest.raises(QgsProcessingException, match=r"cannot be run.*pip install"):
        run("traveltime", **WALK)
    set_command("")
    monkeypatch.setattr(shutil, "which", lambda *_, **__: None)
    with pytest.raises(QgsProcessingException, match=r"not found.*pip install.*Settings"):
        run("traveltime", **WALK)


def test_the_command_is_found_where_cargo_installs_it(run, log, set_command, monkeypatch, tmp_path):
    (tmp_path / ".cargo/bin").mkdir(parents=True)
    (tmp_path / ".cargo/bin/wayfield").symlink_to(os.environ["WAYFIELD_BIN"])
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("PATH", "")
    set_command("")
    run("traveltime", **WALK)
    assert ".cargo/bin/wayfield field" in log.command


def test_a_command_that_pip_installed_does_not_get_the_python_of_qgis(
    run, set_command, monkeypatch
):
    launch = f"import os, sys; os.execv({os.environ['WAYFIELD_BIN']!r}, sys.argv)"
    Path("launcher").write_text(f"#!{sys.executable}\n{launch}\n")
    Path("launcher").chmod(0o755)
    set_command("launcher")
    monkeypatch.setenv("PYTHONHOME", "/elsewhere")
    run("traveltime", **WALK)
    assert Path("time.tif").exists()


def test_cancelling_ends_the_command_and_leaves_the_old_files(run, log):
    Path("time.tif").write_text("old")
    # The command gets a further output, a pipe that nobody reads, so its writing never ends.
    os.mkfifo("stuck.csv")
    log.setProgressText = lambda step: (
        step == "Writing" and threading.Timer(0.3, log.cancel).start()
    )
    with pytest.raises(QgsProcessingException, match="Cancelled"):
        run("traveltime", **WALK, FLAGS="-o stuck.csv")
    assert Path("time.tif").read_text() == "old"
    with pytest.raises(ChildProcessError):
        os.waitpid(-1, os.WNOHANG)
    assert not list(Path(QgsProcessingUtils.tempFolder()).glob("*/layer*"))


def test_a_model_passes_results_on(log):
    source, model = QgsProcessingModelChildParameterSource, QgsProcessingModelAlgorithm("model")
    steps = {
        "corridor": ({**ENDS, "SNAP": "500"}, {}),
        "traveltime": ({"HEIGHT": "island.tif", "OUTPUT": "time.tif"}, {"PLACES": "OUTLINE"}),
    }
    for name, (values, links) in steps.items():
        child = QgsProcessingModelChildAlgorithm(f"wayfield:{name}")
        child.setChildId(name)
        for parameter, value in values.items():
            child.addParameterSources(parameter, [source.fromStaticValue(value)])
        for parameter, output in links.items():
            child.addParameterSources(parameter, [source.fromChildOutput("corridor", output)])
        model.addChildAlgorithm(child)
    context = QgsProcessingContext()
    results, _ = model.run({}, context, log, {}, False)
    times = QgsRasterLayer(results["CHILD_RESULTS"]["traveltime"]["OUTPUT"])
    assert times.dataProvider().sample(QgsPointXY(407000, 3996000), 1) == (0, True)


def test_travel_times_are_loaded_with_their_unit(run):
    layers = loaded(
        run, "traveltime", ["OUTPUT", "BANDS", "CATCHMENTS", "COVERAGE"], **WALK, LENGTH_UNIT=2
    )
    shader = layers["Travel time"].renderer().shader().rasterShaderFunction()
    assert shader.legendSettings().minimumLabel() == "0 minutes"
    assert 60 < shader.maximumValue() < 200
    labels = [it.label() for it in layers["Bands"].renderer().categories()]
    assert labels == ["0 to 30 minutes", "30 to 60 minutes", "60 to 120 minutes"]
    outline = layers["Catchments"].renderer().symbol().symbolLayer(0)
    assert outline.properties()["style"] == "no"
    assert next(layers["Coverage"].getFeatures())["source"] == "West clinic"


def test_a_network_with_no_links_is_loaded_empty(run):
    given = {**WALK, "LIMIT": "1"}
    layers = loaded(run, "network", ["OUTPUT", "MOSAIC"], **given)
    assert layers["Links"].featureCount() == 0 and layers["Mosaic"].isValid()


def test_routes_are_loaded_over_clear_ground(run):
    layers = loaded(run, "routes", ["OUTPUT", "DENSITY"], **ENDS, SNAP="500")
    assert layers["Routes"].renderer().symbol().symbolLayer(1).color().name() == "#dc2626"
    assert layers["Density"].dataProvider().userNoDataValues(1)[0].contains(0)
    assert layers["Density"].renderer().classificationMax() == 3

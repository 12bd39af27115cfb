"""Runs inside QGIS, for screenshot.py: it fills in the dialog of travel times, and presses Run."""

import os
import traceback
from typing import Any, Callable

import processing
from qgis.core import QgsHillshadeRenderer, QgsProject, QgsRasterLayer, QgsVectorLayer
from qgis.PyQt.QtCore import QTimer
from qgis.PyQt.QtGui import QColor
from qgis.PyQt.QtWidgets import QApplication, QDockWidget, QTabWidget, QToolBar
from qgis.utils import iface

WIDTH, HEIGHT, DIALOG_WIDTH = 1600, 900, 570
# The parameter, the name and the file of each layer, from the bottom of the map to the top.
LAYERS = [
    ("LEGEND", "Speeds", "island/speeds.csv"),
    ("ZONES", "Districts", "island/districts.shp"),
    ("POPULATION", "People", "island/people.tif"),
    ("COST", "Land cover", "island/landcover.tif"),
    ("HEIGHT", "Elevation", "island.tif"),
    ("BARRIERS", "Rivers", "island/rivers.gpkg"),
    ("ROADS", "Roads", "island/roads.shp"),
    ("PLACES", "Clinics", "island/clinics.gpkg"),
]
COLOURS = {"Rivers": "#1e64dc", "Roads": "#c81e78", "Clinics": "#dc2626"}
HIDDEN = ["Districts", "People", "Land cover", "Travel time"]
project = QgsProject.instance()


def later(seconds: float, step: Callable[[], None]) -> None:
    """Runs a step once QGIS has had time to draw. A failure ends QGIS."""

    def run() -> None:
        try:
            step()
        except Exception:
            os.write(2, traceback.format_exc().encode())
            os._exit(1)

    QTimer.singleShot(int(1000 * seconds), run)


def layer_named(name: str) -> Any:
    return project.mapLayersByName(name)[0]


def open_dialog() -> None:
    window = iface.mainWindow()
    window.statusBar().hide()
    for panel in [*window.findChildren(QDockWidget), *window.findChildren(QToolBar)]:
        if panel.parent() is window:
            panel.setVisible(panel.objectName() in ("Layers", "mMapNavToolBar"))
    parameters = {"ROAD_FIELD": "class", "SNAP": "500"}
    for parameter, name, file in LAYERS:
        kind = QgsRasterLayer if file.endswith(".tif") else QgsVectorLayer
        parameters[parameter] = project.addMapLayer(kind(f"examples/{file}", name)).id()
    dialog = processing.createAlgorithmDialog("wayfield:traveltime", parameters)
    dialog.setGeometry(WIDTH - DIALOG_WIDTH, 0, DIALOG_WIDTH, HEIGHT)
    dialog.show()
    later(0.5, lambda: window.setGeometry(0, 0, WIDTH - DIALOG_WIDTH, HEIGHT))
    dialog.algorithmFinished.connect(lambda *_: later(1, lambda: arrange(dialog)))
    later(1, dialog.runButton().click)


def arrange(dialog: Any) -> None:
    dialog.findChild(QTabWidget).setCurrentIndex(0)
    dialog.hideShortHelp()
    elevation, root = layer_named("Elevation"), project.layerTreeRoot()
    hills = QgsHillshadeRenderer(elevation.dataProvider(), 1, 315, 45)
    hills.setZFactor(0.5)
    hills.setOpacity(0.6)
    elevation.setRenderer(hills)
    for name, colour in COLOURS.items():
        symbol = layer_named(name).renderer().symbol()
        symbol.setColor(QColor(colour))
        symbol.setSize(3) if name == "Clinics" else symbol.setWidth(0.5)
        iface.layerTreeView().refreshLayerSymbology(layer_named(name).id())
    results = ["Travel time", "Coverage", "Bands", "Catchments"]
    for name in [*results, *COLOURS]:
        node = root.findLayer(layer_named(name))
        root.insertChildNode(0, node.clone())
        root.removeChildNode(node)
    for node in root.findLayers():
        node.setItemVisibilityChecked(node.name() not in HIDDEN)
        node.setExpanded(node.name() in results)
    project.setCrs(elevation.crs())
    iface.messageBar().clearWidgets()
    iface.mapCanvas().setExtent(elevation.extent())
    iface.mapCanvas().refreshAllLayers()
    later(1, save)


def save() -> None:
    iface.mapCanvas().waitWhileRendering()
    QApplication.processEvents()
    screen = QApplication.primaryScreen().grabWindow(0, 0, 0, WIDTH, HEIGHT)
    # Quitting in the usual way would ask whether to save the project.
    os._exit(0 if screen.save(os.environ["WAYFIELD_PICTURE"]) else 1)


later(1, open_dialog)

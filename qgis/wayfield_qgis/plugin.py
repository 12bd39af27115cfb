"""Adds the algorithms to the Processing toolbox, and the command's path to its settings."""

from __future__ import annotations

from pathlib import Path

from processing.core.ProcessingConfig import ProcessingConfig, Setting
from qgis.core import QgsApplication, QgsProcessingProvider
from qgis.PyQt.QtGui import QIcon

from . import command
from .algorithms import ALGORITHMS


class Provider(QgsProcessingProvider):
    def id(self) -> str:
        return "wayfield"

    def name(self) -> str:
        return "wayfield"

    def svgIconPath(self) -> str:
        return str(Path(__file__).with_name("icon.svg"))

    def icon(self) -> QIcon:
        return QIcon(self.svgIconPath())

    def load(self) -> bool:
        label = "Path of the wayfield command (leave empty to search for it)"
        setting = Setting(self.name(), command.SETTING, label, "", valuetype=Setting.FILE)
        setting.read()
        ProcessingConfig.addSetting(setting)
        ProcessingConfig.setGroupIcon(self.name(), self.icon())
        self.refreshAlgorithms()
        return True

    def unload(self) -> None:
        ProcessingConfig.removeSetting(command.SETTING)

    def loadAlgorithms(self) -> None:
        for algorithm in ALGORITHMS:
            self.addAlgorithm(algorithm())

    def supportedOutputRasterLayerExtensions(self) -> list[str]:
        return ["tif", "tiff", "asc"]


class Plugin:
    def initProcessing(self) -> None:
        self.provider = Provider()
        QgsApplication.processingRegistry().addProvider(self.provider)

    def initGui(self) -> None:
        self.initProcessing()

    def unload(self) -> None:
        QgsApplication.processingRegistry().removeProvider(self.provider.id())

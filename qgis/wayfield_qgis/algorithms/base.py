"""What every algorithm does: it builds a command line in a temporary folder, and runs it."""

from __future__ import annotations

import shutil
import tempfile
from pathlib import Path
from typing import Any, ClassVar

from qgis.core import (
    QgsProcessingAlgorithm,
    QgsProcessingContext,
    QgsProcessingFeedback,
    QgsProcessingUtils,
)
from qgis.PyQt.QtGui import QIcon

from .. import grid
from ..job import Job
from ..parameters import Form

GRID_HELP = (
    "Give a raster of costs or of land cover, an elevation, or both. Land cover needs a table with "
    "the columns <b>class</b> and either <b>cost</b> or <b>speed</b>, in km/h. With an elevation "
    "and no speeds, the results are walking times.\n"
    "The layers may differ in reference system and cell size. The log lists whatever was moved or "
    "left out."
)


class Algorithm(QgsProcessingAlgorithm):
    # The name for scripts and qgis_process, and the one in the toolbox.
    NAME: ClassVar[str]
    TITLE: ClassVar[str]
    SUBCOMMAND: ClassVar[str]
    # The words by which the toolbox's search finds it.
    TAGS: ClassVar[str]
    HELP: ClassVar[str]

    def declare(self, form: Form) -> None:
        """Declares the parameters, with those of the grid."""
        raise NotImplementedError

    def add_flags(self, job: Job) -> None:
        """Adds the flags, besides those of the grid."""
        raise NotImplementedError

    def name(self) -> str:
        return self.NAME

    def displayName(self) -> str:
        return self.TITLE

    def tags(self) -> list[str]:
        return self.TAGS.split(", ")

    def shortHelpString(self) -> str:
        return f"{self.HELP}\n{GRID_HELP}"

    def icon(self) -> QIcon:
        return self.provider().icon() if self.provider() else super().icon()

    def createInstance(self) -> Algorithm:
        return type(self)()

    def initAlgorithm(self, configuration: object = None) -> None:
        self.declare(Form(self))

    def processAlgorithm(
        self,
        parameters: dict[str, Any],
        context: QgsProcessingContext,
        feedback: QgsProcessingFeedback,
    ) -> dict[str, str]:
        folder = Path(tempfile.mkdtemp(dir=QgsProcessingUtils.tempFolder()))
        try:
            job = Job(self, parameters, context, feedback or QgsProcessingFeedback(), folder)
            grid.add(job)
            self.add_flags(job)
            return job.run(self.SUBCOMMAND)
        finally:
            # Windows keeps a file that QGIS still has open. QGIS removes that when it quits.
            shutil.rmtree(folder, ignore_errors=True)

"""Shows the command's progress and notes in the dialog, in the dialog's own words."""

from __future__ import annotations

import re

from qgis.core import QgsProcessingFeedback

# The part of the progress bar that each of the command's steps fills, in percent.
STEPS = {
    "reading": (0, 10),
    "aligning": (10, 20),
    "burning": (20, 25),
    "zoning": (25, 30),
    "searching": (30, 70),
    "merging": (70, 85),
    "counting": (70, 85),
    "writing": (85, 100),
}
# A flag, with the placeholder that the command's help gives its value.
FLAG = re.compile(r"(?<![\w/-])(--[a-z-]+)(?: [A-Z]{2,}\b)?")


class Messages:
    def __init__(self, feedback: QgsProcessingFeedback, labels: dict[str, str]) -> None:
        self.feedback = feedback
        # The label of the parameter that gives each flag.
        self.labels = labels
        # The name of the layer that each input file holds.
        self.layer_names: dict[str, str] = {}
        # The unit of the results, such as "minutes", once the command has stated it.
        self.unit = ""
        self.problems: list[str] = []
        self.steps_seen: set[str] = set()

    def hear(self, line: str) -> None:
        kind, _, text = line.partition(": ")
        if kind == "progress":
            step, _, percent = text.rpartition(" ")
            self._show_progress(step, float(percent.rstrip("%")))
        elif kind == "rules":
            self.unit = text.rpartition("distances in ")[2].partition(",")[0]
            self.feedback.pushInfo(f"Rules: {self._reworded(text)}")
        elif kind == "note":
            self.feedback.pushWarning(f"Note: {self._reworded(text)}")
        elif line.strip():
            self.problems.append(self._reworded(text if kind == "error" else line))

    def _show_progress(self, step: str, percent: float) -> None:
        if step not in self.steps_seen:
            self.steps_seen.add(step)
            self.feedback.setProgressText(step.capitalize())
        start, end = STEPS.get(step, (0, 0))
        # Some steps come more than once, and the bar should not move back.
        self.feedback.setProgress(
            max(self.feedback.progress(), start + (end - start) * percent / 100)
        )

    def _reworded(self, text: str) -> str:
        for path, name in self.layer_names.items():
            text = text.replace(path, name)
        return FLAG.sub(lambda found: self.labels.get(found[1], found[0]), text)

"""The parameters that all the algorithms share: the layers and the rules of the grid."""

from __future__ import annotations

import shlex

from qgis.core import (
    QgsProcessingException,
    QgsProcessingFeatureSource,
    QgsProcessingParameterBoolean,
    QgsProcessingParameterMultipleLayers,
)

from .job import Job
from .parameters import LINES, SHAPES, TABLE, Form

WALKS = {"Tobler's hiking function": "tobler", "Langmuir's rule": "langmuir", "None": ""}
MOVES = {"8 neighbours": "8", "16 neighbours": "16", "Any angle": "any", "4 neighbours": "4"}
CELLS = {
    "The elevation": "height",
    "The cost or land cover": "cost",
    "The map of what is open": "map",
}
TIMES = {"Minutes": "min", "Hours": "h", "Seconds": "s"}
LENGTHS = {
    "Metres, or the map's own if it has no reference system": "",
    "Kilometres": "km",
    "Miles": "mi",
    "Nautical miles": "nmi",
}


def declare(form: Form) -> None:
    form.raster(
        "COST",
        "--cost",
        "Cost or land cover",
        "The cost of a unit of length in each cell, or classes for the table. Nodata is blocked.",
    )
    form.features(
        "LEGEND",
        "--legend",
        "Table of classes",
        TABLE,
        "The columns class and either cost or speed, in km/h. A column mode with the word walking "
        "makes a speed depend on the slope.",
    )
    form.raster("HEIGHT", "--height", "Elevation", "Slopes slow a walker down. Nodata is blocked.")
    form.features("ROADS", "--road", "Roads", LINES, "They replace the cover, and bridge barriers.")
    form.field(
        "ROAD_FIELD",
        "Field with each road's class",
        "ROADS",
        "A class of the table, or with no table, a cost.",
    )
    form.features("BARRIERS", "--barrier", "Barriers", SHAPES, "Only a road crosses them.")
    form.text(
        "SNAP",
        "--snap",
        "Snapping distance (in metres, or as in 2km)",
        "A point on a blocked cell moves to the nearest open one within this distance.",
    )
    form.choice("TIME_UNIT", "", "Unit of time", TIMES)

    rare = form.advanced
    rare.choice("LENGTH_UNIT", "", "Unit of length", LENGTHS)
    rare.text("ROAD_CLASS", "", "One class for all roads (in place of a field)")
    more = QgsProcessingParameterMultipleLayers(
        "MORE_BARRIERS", "More barriers", SHAPES, None, True
    )
    rare.add(more)
    rare.features("CLOSED", "--closed", "Closed areas (barriers that no road crosses)", SHAPES)
    skip = QgsProcessingParameterBoolean("SKIP_BLOCKED", "Leave out blocked places", False)
    rare.add(skip, "--skip-blocked")
    rare.raster(
        "MAP",
        "MAP",
        "Map of what is open",
        "Any raster, such as an elevation that tells land from sea. Its “Blocked values” and its "
        "nodata are blocked, and no road opens them.",
    )
    rare.text(
        "WALLS",
        "--walls",
        "Blocked values (of that map, or else of the cost, as in 11,12 or >=0)",
    )
    rare.choice(
        "WALK",
        "--walk",
        "Walking speed on slopes",
        WALKS,
        "It applies if there is an elevation, and neither the table nor “Speed” gives speeds.",
    )
    rare.text("SPEED", "--speed", "Speed (the same everywhere, as in 12kn or 30km/h)")
    rare.text("MAX_SLOPE", "--max-slope", "Steepest slope (in degrees)")
    rare.choice("MOVES", "--moves", "Moves", MOVES, "More moves give rounder contours.")
    rare.choice(
        "ALIGN",
        "--align",
        "Cells of the result (if the rasters differ)",
        CELLS,
        "If it is not given, the first in the list that is.",
    )
    rare.text("FLAGS", "", "Other flags of the command (as in --z-scale 0.3048)")


def add(job: Job) -> None:
    """Adds the grid's flags. This comes before any places, which need its reference system."""
    systems = {word: job.add_raster(word.upper()) for word in CELLS.values()}
    given = [word for word, crs in systems.items() if crs is not None]
    if not given:
        either = f"{job.label('COST')}, {job.label('HEIGHT')} or {job.label('MAP')}"
        raise QgsProcessingException(f"Give {either}.")
    # If the chosen raster is not given, the first that is stands in for it.
    cells = job.choice("ALIGN") if job.choice("ALIGN") in given else given[0]
    if len(given) > 1:
        job.add("ALIGN", cells)
    job.crs = systems[cells]

    has_speeds = _add_legend(job) or bool(job.text("SPEED"))
    walks = "height" in given and not has_speeds and bool(job.choice("WALK"))
    if walks:
        job.add_choice("WALK")
    units = [job.choice("TIME_UNIT") if has_speeds or walks else "", job.choice("LENGTH_UNIT")]
    if any(units):
        job.arguments.append(f"--unit={','.join(filter(None, units))}")

    _add_roads(job)
    _add_barriers(job)
    job.add_choice("MOVES")
    job.add_texts("SNAP", "WALLS", "SPEED", "MAX_SLOPE")
    if job.value("Boolean", "SKIP_BLOCKED"):
        job.arguments.append("--skip-blocked")
    # A field that happens to be called `start` is only an attribute, unless a flag names it.
    job.arguments += ["--start-field=none", *_words(job, "FLAGS")]


def _add_legend(job: Job) -> bool:
    """Adds the table of classes if there is one, and tells whether it gives speeds."""
    table = job.source("LEGEND")
    if table is None:
        return False
    job.add_table("LEGEND", table)
    names = [name.strip().lower() for name in table.fields().names()]
    # Beside a column of costs, a bare `speed` is only an attribute.
    return any(it.startswith("speed") and not (it == "speed" and "cost" in names) for it in names)


def _add_roads(job: Job) -> None:
    roads, field, for_all = job.source("ROADS"), job.text("ROAD_FIELD"), job.text("ROAD_CLASS")
    if roads is None:
        return
    if bool(field) == bool(for_all):
        either = f"{job.label('ROAD_FIELD')} or {job.label('ROAD_CLASS')}"
        raise QgsProcessingException(f"The roads need either {either}.")
    if field:
        job.add("ROADS", f"{job.copy(roads, {'class': field})}:class")
    else:
        job.add("ROADS", f"{job.copy(roads, {})}={for_all}")


def _add_barriers(job: Job) -> None:
    layers = job.value("LayerList", "MORE_BARRIERS")
    more = [("BARRIERS", QgsProcessingFeatureSource(layer, job.context)) for layer in layers]
    for name, source in [*((name, job.source(name)) for name in ("BARRIERS", "CLOSED")), *more]:
        if source is not None:
            job.add(name, job.copy(source, {}))


def _words(job: Job, name: str) -> list[str]:
    """Splits text at spaces outside quotes. A backslash is kept, since Windows' paths have them."""
    words = shlex.shlex(job.text(name), posix=True)
    words.whitespace_split, words.escape, words.commenters = True, "", ""
    try:
        return list(words)
    except ValueError:
        raise QgsProcessingException(f"A quote in {job.label(name)} is not closed.") from None

"""A parameter in WKT is obeyed or refused, never dropped, whatever name or code the text keeps."""

import os
import random
import re
from collections import Counter
from functools import cache

import numpy as np
import pyproj
import pytest

import wayfield

SEEDS = int(os.environ.get("WAYFIELD_SEEDS", "1000"))
GEOD = pyproj.Geod(ellps="WGS84")
CODES = [
    32633,
    32755,
    2263,
    3035,
    5070,
    2154,
    3395,
    3857,
    3031,
    32661,
    3375,
    6933,
    8857,
    5880,
    6247,
]
FORMS = ["WKT1_GDAL", "WKT1_ESRI", "WKT2_2015", "WKT2_2019", "PROJJSON"]
# A parameter's name and value.
PARAMETER = re.compile(r'(?:PARAMETER\["|\{"name":")([^"]*)",(?:"value":)?(-?[\d.]+)')
EXTRA = [
    "Vertical_Shift",
    "false_eastings",
    "Zone width",
    "azimuth",
    "standard_parallel_2",
    "XY_Plane_Rotation",
    "scale_factor",
    "latitude_of_origin",
    "Height",
]

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@cache
def system(code, form):
    """Its text, a point off the middle of its area, and that point's longitude and latitude."""
    crs = pyproj.CRS(code)
    west, south, east, north = crs.area_of_use.bounds
    lonlat = (0.3 * west + 0.7 * east, 0.3 * south + 0.7 * north)
    xy = pyproj.Transformer.from_crs(4326, crs, always_xy=True).transform(*lonlat)
    try:
        return crs.to_json() if form == "PROJJSON" else crs.to_wkt(form), xy, lonlat
    except pyproj.exceptions.CRSError:
        return system(code, "WKT2_2019")


def placed(text, xy):
    """The longitude and latitude that wayfield gives a point, or None if it refuses."""
    transform = (1, 0, xy[0] - 0.5, 0, -1, xy[1] + 0.5)
    grid = wayfield.Grid(np.ones((1, 1), bool), transform=transform, crs=text, spacing=1)
    try:
        return tuple(grid.lonlat((0, 0)))
    except ValueError:
        return None


def without_identity(text):
    text = re.sub(r',(AUTHORITY\["EPSG","\d+"\]|ID\["EPSG",\d+\])\]$', "]", text)
    text = re.sub(r',"id":\{[^{}]*\}\}$', "}", text)
    return re.sub(r'(^\w+\[|"name":)"[^"]*"', r'\1"mine"', text, count=1)


def edited(text, rng):
    """The text with one parameter changed or added, or two swapped, and which of those it is."""
    first, second = rng.sample(list(PARAMETER.finditer(text)), 2)
    kind = rng.choice(["changed", "changed", "added", "swapped"])
    if kind == "added":
        whole = text[first.start() : first.end()].replace(first[1], rng.choice(EXTRA))
        whole = whole.removesuffix(first[2]) + str(rng.uniform(2, 9))
        whole += ',"unit":"degree"},' if text.startswith("{") else "],"
        return text[: first.start()] + whole + text[first.start() :], kind
    eastings, northings = (
        next(it for it in PARAMETER.finditer(text) if word in it[1].lower())
        for word in ("easting", "northing")
    )
    if kind == "swapped" and float(eastings[2]) != float(northings[2]):
        values = {eastings: northings[2], northings: eastings[2]}
    else:
        is_scale, is_length = "scale" in second[1].lower(), second[1] in (eastings[1], northings[1])
        size = 0.01 if is_scale else 1e5 if is_length else 2
        kind, values = "changed", {second: float(second[2]) - size * rng.uniform(0.5, 1)}
    for match in sorted(values, key=re.Match.start, reverse=True):
        text = f"{text[: match.start(2)]}{values[match]}{text[match.end(2) :]}"
    return text, kind


def metres(a, b):
    return GEOD.inv(*a, *b)[2]


def test_an_edited_parameter_moves_the_map_or_is_refused():
    counts = Counter()
    for seed in range(SEEDS):
        rng = random.Random(seed)
        original, xy, lonlat = system(rng.choice(CODES), rng.choice(FORMS))
        text, kind = edited(original, rng)
        found, why = placed(text, xy), f"seed {seed}: {text}"
        counts[kind, found is not None] += 1
        if found is None:
            continue
        assert metres(found, lonlat) > 1e-3, why
        # PROJ drops an added parameter, so it is no judge of those.
        if seed % (25 if seed < 1000 else 500) == 0 and kind != "added":
            proj = pyproj.Transformer.from_crs(without_identity(text), 4326, always_xy=True)
            assert metres(found, proj.transform(*xy)) < 50, why
            counts["compared"] += 1
    assert counts["changed", True] > 0.4 * SEEDS
    assert counts["swapped", True] > 0.05 * SEEDS
    assert counts["added", False] > 0.15 * SEEDS
    assert counts["compared"] > 0.015 * min(SEEDS, 1000)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("code", CODES)
def test_the_unedited_texts_are_placed(code, form):
    text, xy, lonlat = system(code, form)
    assert metres(placed(text, xy), lonlat) < 5

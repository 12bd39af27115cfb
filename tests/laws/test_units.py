"""A number is read in the unit that its writer meant, or it is refused; a unit that is not
understood is never dropped; and changing `unit` scales every output alike.

Each seed draws a small study in seconds and metres, and writes it out in random units and
spellings. The same study in plain arrays, which no parser of units touches, gives the answers.
"""

import csv
import json
import math
import os
import random
import subprocess
from datetime import timedelta
from itertools import chain, product
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

import wayfield

SEEDS = int(os.environ.get("WAYFIELD_SEEDS", 600))
COMMAND = os.environ.get("WAYFIELD_BIN", "wayfield")
SEEDS_PER_WRITE, SEEDS_PER_COMMAND = (3, 30) if SEEDS < 5000 else (20, 500)
SHAPE = (3, 4)

OUTPUT_UNITS = {"s": 1, "min": 60, "h": 3600}
TIMES = OUTPUT_UNITS | {"sec": 1, "Seconds": 1, "minutes": 60, "MIN": 60, "hrs": 3600}
TIMES["days"] = 86400
SPEEDS = {
    **dict.fromkeys(["m/s", "mps", "m s-1", "metres per second"], 1),
    **dict.fromkeys(["km/h", "kmh", "KPH", "km per hour", "km/hr"], 1 / 3.6),
    **dict.fromkeys(["mph", "MPH", "miles per hour"], 1609.344 / 3600),
    **dict.fromkeys(["kn", "knots"], 1852 / 3600),
    "m/min": 1 / 60,
}
SLOPES = {
    **dict.fromkeys(["%", "percent", "pct"], lambda rise: 100 * rise),
    **dict.fromkeys(["°", "degrees", "Deg"], lambda rise: math.degrees(math.atan(rise))),
    **dict.fromkeys(["m/m", "rise/run"], lambda rise: rise),
}
# For each column: how to write a value in each of its units, and the unit of a bare number.
WRITERS = {
    "speed": ({it: (lambda value, it=it: value / SPEEDS[it]) for it in SPEEDS}, "km/h"),
    "slope": (SLOPES, "m/m"),
    "cost": ({it: (lambda value, it=it: value / TIMES[it]) for it in TIMES}, "s"),
}
WRITERS["start"] = WRITERS["cost"]
BRACKETS = ["{} ({})", "{}({})", "{} [{}]", "{}, {}", "{} (in {})"]
ENDINGS = ["{}_{}", "{} {}", "{} in {}", "{}_in_{}"]
UNKNOWN = ["furlongs", "km/fortnight", "years", "mp", "k", "s/m", "min per km", "€", "m/s2"]


class Study:
    """A random study, as files and options, and as the plain arrays in `rules`."""

    def __init__(self, seed, misspelt=False):
        rng = self.rng = random.Random(seed)
        self.unit = rng.choice([None, *OUTPUT_UNITS])
        self.size = OUTPUT_UNITS[self.unit or "s"]
        self.options = {"spacing": rng.uniform(20, 900), "moves": rng.choice([4, 8, 16])}
        self.is_ambiguous, self.in_python = False, {}
        kind = rng.choice(["legend", "walk", "speed"])
        columns = {"legend": ["speed"], "walk": ["slope", "speed"], "speed": []}[kind]
        self.misspelt = rng.choice([*columns, "cost", "start"]) if misspelt else None
        rules = dict(self.options) | getattr(self, f"_by_{kind}")()

        cells = rng.sample(list(product(*map(range, SHAPE))), 6)
        links = [
            (cells[2], cells[3], rng.uniform(1, 900)),
            (cells[4], cells[5], rng.uniform(1, 90)),
        ]
        self.sources, self.starts = cells[:2], [rng.uniform(1, 900), rng.uniform(1, 90)]
        self.rules = rules | {"links": links}
        self.options["links"] = self._features("links", "cost", links)
        places = list(zip(self.sources, self.starts, strict=True))
        self.places = self._features("places", "start", places)
        self.limit = rng.choice([None, rng.uniform(900, 3000)])
        self.limit_text = self.limit and self._amount(self.limit, self.size)

    def _by_legend(self):
        speeds = [self.rng.uniform(0.3, 30) for _ in range(3)]
        classes = self._layer("cost", lambda: self.rng.randrange(3))
        heading, cells = self._column("speed", speeds)
        self.options["legend"] = self._table("legend", ["class", heading], enumerate(cells))
        return {"cost": 1 / np.array(speeds)[classes]}

    def _by_walk(self):
        heights = self._layer("height", lambda: self.rng.uniform(0, 0.4 * self.options["spacing"]))
        slopes = [
            self.rng.uniform(-0.9, -0.2),
            self.rng.uniform(-0.1, 0.1),
            self.rng.uniform(0.2, 2),
        ]
        speeds = [self.rng.uniform(0.3, 2) for _ in slopes]
        headings, cells = zip(
            self._column("slope", slopes), self._column("speed", speeds), strict=True
        )
        self.options["walk"] = self._table("walk", headings, zip(*cells, strict=True))
        return {"height": heights, "walk": np.column_stack([slopes, 3.6 * np.array(speeds)])}

    def _by_speed(self):
        speed, unit = self.rng.uniform(0.3, 30), self.rng.choice(list(SPEEDS))
        self.options["speed"] = f"{speed / SPEEDS[unit]} {unit}"
        return {"cost": self._layer("cost", lambda: self.rng.uniform(1, 3)), "speed": speed}

    def _layer(self, name, draw):
        values = np.array([[draw() for _ in range(SHAPE[1])] for _ in range(SHAPE[0])])
        self.options[name] = f"{name}.npy"
        np.save(self.options[name], values)
        return values

    def _amount(self, seconds, bare_size):
        unit = self.rng.choice(["", *TIMES])
        return f"{seconds / TIMES.get(unit, bare_size)}{unit}"

    def _column(self, name, values):
        """A heading and the cells under it."""
        rng, (writers, bare) = self.rng, WRITERS[name]
        unit, word = rng.choice([None, *writers]), rng.choice([name, name.title(), name.upper()])
        heading = word if unit is None else rng.choice(BRACKETS + ENDINGS).format(word, unit)
        if name == self.misspelt:
            other = [it for it in (*TIMES, *SPEEDS, *SLOPES, "km") if it not in writers]
            wrong = rng.choice(rng.choice([other, UNKNOWN]))
            # A column such as `start_years` is another column, which places may have.
            forms = BRACKETS if name == "start" and wrong in UNKNOWN else BRACKETS + ENDINGS
            heading = rng.choice(forms).format(word, wrong)
        cells = []
        for value in values:
            own = rng.choice(list(writers)) if rng.random() < 0.3 else None
            number = writers[own or unit or bare](value)
            cells.append(f"{number}{rng.choice(['', ' '])}{own}" if own else number)
            self.is_ambiguous |= bare == "s" and not (own or unit) and self.size != 1
        return heading, cells

    def _table(self, name, headings, rows):
        separator = self.rng.choice(",;\t")
        mark = self.rng.choice(".,") if separator == ";" else "."
        with Path(f"{name}.csv").open("w", newline="", encoding="utf-8") as file:
            rows = [[str(cell).replace(".", mark) for cell in row] for row in rows]
            csv.writer(file, delimiter=separator).writerows([headings, *rows])
        return f"{name}.csv"

    def _features(self, name, column, rows):
        """Links or places, each with its amount last, as a CSV or a GeoJSON file."""
        heading, cells = self._column(column, [row[-1] for row in rows])
        pairs = [(row[:-1], cell) for row, cell in zip(rows, cells, strict=True)]
        if self.rng.random() < 0.6:
            ends = (
                ["from_row", "from_col", "to_row", "to_col"] if name == "links" else ["row", "col"]
            )
            rows = [(*chain(*cells), amount) for cells, amount in pairs]
            self.in_python[name] = dict(zip([*ends, heading], zip(*rows, strict=True), strict=True))
            return self._table(name, [*ends, heading], rows)
        features = []
        for cells, amount in pairs:
            line = [cell[::-1] for cell in cells]
            shape = ("LineString", line) if name == "links" else ("Point", line[0])
            geometry = dict(zip(["type", "coordinates"], shape, strict=True))
            features.append(
                {"type": "Feature", "geometry": geometry, "properties": {heading: amount}}
            )
        self.in_python[name] = {"type": "FeatureCollection", "features": features}
        Path(f"{name}.geojson").write_text(json.dumps(self.in_python[name]))
        if name == "places":
            self.options["start_field"] = self.rng.choice([heading, "start"])
        return f"{name}.geojson"

    def expected(self):
        return wayfield.Grid(**self.rules).field_from(
            self.sources, start=self.starts, limit=self.limit
        )

    def python(self):
        grid = wayfield.read(unit=self.unit, **self.options)
        places = self.rng.choice([self.places, self.in_python["places"]])
        return grid.field_from(places, limit=self.limit_text)

    def command(self, subcommand, *arguments):
        options = self.options | {"unit": self.unit, "from": self.places}
        flags = [f"--{it.replace('_', '-')}={value}" for it, value in options.items() if value]
        line = [COMMAND, subcommand, *flags, *arguments]
        return subprocess.run(line, capture_output=True, text=True, timeout=60)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def for_each_seed(check):
    """Runs `check`, and counts the seeds by what it returns."""
    counts = {}
    for seed in range(SEEDS):
        try:
            outcome = check(seed)
        except (Exception, pytest.fail.Exception) as error:
            raise AssertionError(f"seed {seed}") from error
        counts[outcome] = counts.get(outcome, 0) + 1
    return counts


def check_python_outputs(study, field, expected):
    seconds = expected.distance
    field.save("out.npy")
    assert_allclose(np.load("out.npy") * study.size, seconds, rtol=1e-9)
    assert_allclose(field.to_xarray() * study.size, seconds, rtol=1e-9)
    if study.limit:
        ends = set(field.coverage()["up_to"]) - {"unreached"}
        assert [end * study.size for end in ends] == [pytest.approx(study.limit)]
    farthest = np.unravel_index(np.where(np.isinf(seconds), -1, seconds).argmax(), SHAPE)
    field.route(farthest).save("route.json")
    cost = json.loads(Path("route.json").read_text())["cost"]
    assert cost * study.size == pytest.approx(expected.route(farthest).cost)


def check_command_outputs(study, seconds):
    limit = [f"--limit={study.limit_text}"] * bool(study.limit)
    done = study.command("field", "-o", "out.npy", "--table", "table.csv", *limit)
    assert done.returncode == 0, done.stderr
    assert "starts from" in done.stderr
    assert_allclose(np.load("out.npy") * study.size, seconds, rtol=1e-9)
    ends = {row["up_to"] for row in csv.DictReader(Path("table.csv").read_text().splitlines())}
    (end,) = ends - {"unreached"}
    assert float(end) * study.size == pytest.approx(study.limit) if study.limit else end == "beyond"
    assert study.command("matrix", "--to=cell:0,0", "-o", "matrix.npy").returncode == 0
    costs = wayfield.Grid(**study.rules).matrix(study.sources, [(0, 0)])
    assert_allclose(np.load("matrix.npy") * study.size, costs, rtol=1e-9)


@pytest.mark.filterwarnings("ignore")
def test_a_number_is_read_as_it_was_meant_and_unit_scales_every_output():
    def check(seed):
        study, by_command = Study(seed), seed % SEEDS_PER_COMMAND == 0
        if study.is_ambiguous:
            with pytest.raises(ValueError, match="has no unit"):
                study.python()
            assert not by_command or "has no unit" in study.command("field").stderr
            return "refused"
        expected, field = study.expected(), study.python()
        assert np.allclose(field.distance, expected.distance, rtol=1e-9, atol=0)
        if seed % SEEDS_PER_WRITE == 0:
            check_python_outputs(study, field, expected)
        if by_command:
            check_command_outputs(study, expected.distance)
        return "command" if by_command else "read"

    counts = for_each_seed(check)
    assert counts["read"] > SEEDS / 2
    assert counts["refused"] > SEEDS / 30
    assert counts["command"] > SEEDS / SEEDS_PER_COMMAND / 2


@pytest.mark.filterwarnings("ignore")
def test_a_unit_in_a_header_that_is_not_understood_is_refused():
    def check(seed):
        study = Study(seed, misspelt=True)
        if study.is_ambiguous:
            return "refused for another cause"
        with pytest.raises(ValueError, match=r"unit|column|cannot be given in") as refusal:
            study.python()
        assert "has no unit" not in str(refusal.value)
        assert seed % SEEDS_PER_COMMAND or study.command("field").returncode == 2
        return study.misspelt

    counts = for_each_seed(check)
    assert min(counts[column] for column in WRITERS) > SEEDS / 30


def test_a_keyword_is_read_as_it_was_meant():
    Path("map.txt").write_text("....\n")
    grids = {it: wayfield.read("map.txt", speed=0.001, unit=it) for it in (None, *OUTPUT_UNITS)}

    def check(seed):
        rng = random.Random(seed)
        unit, own = rng.choice(list(grids)), rng.choice(list(TIMES))
        start, cost = (rng.randrange(1, 10**6) / 1000 for _ in range(2))

        def forms(seconds):
            spans = [timedelta(seconds=seconds), np.timedelta64(round(seconds * 1000), "ms")]
            return [seconds, f"{seconds / TIMES[own]} {own}", *spans]

        given = rng.choice([*forms(start), (start / TIMES[own], own)]), rng.choice(forms(cost))

        def solve():
            grid = grids[unit].replace(links=[((0, 0), (0, 3), given[1])])
            return grid.field_from((0, 0), start=given[0]).distance[0, 3]

        if unit in ("min", "h") and float in map(type, given):
            with pytest.raises(ValueError, match="has no unit"):
                solve()
            return "refused"
        assert solve() == pytest.approx(start + cost)
        return "read"

    counts = for_each_seed(check)
    assert counts["read"] > SEEDS / 2
    assert counts["refused"] > SEEDS / 10

"""Shapes and people land where they belong, whatever the origin and the size of the cells."""

import os
import random
from decimal import Decimal
from typing import NamedTuple

import numpy as np
import pytest

import wayfield

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

SEEDS = int(os.environ.get("WAYFIELD_SEEDS", 200))
SIDE = 8
ORIGINS = ["0", "0.1", "-7.3", "399960.7", "500000", "5000000", "-9876543.21", "19999999.99"]
SIZES = ["0.01", "0.05", "0.1", "0.3", "0.7", "2.5", "30.87", "92.6"]


class Frame(NamedTuple):
    """Turns columns and rows into x and y, in decimals as a person would type them."""

    left: Decimal
    top: Decimal
    size: Decimal

    @classmethod
    def awkward(cls, rng):
        return cls(*(Decimal(rng.choice(it)) for it in (ORIGINS, ORIGINS, SIZES)))

    def xy(self, col, row):
        return self.left + Decimal(col) * self.size, self.top - Decimal(row) * self.size

    def shape(self, kind, points):
        points = [[float(it) for it in self.xy(*point)] for point in points]
        nested = {"Point": points[0], "LineString": points, "Polygon": [[*points, points[0]]]}
        return {"type": kind, "coordinates": nested[kind]}

    def write(self, path, values):
        (rows, cols), (left, bottom) = values.shape, self.xy(0, len(values))
        header = f"ncols {cols}\nnrows {rows}\nxllcorner {left}\nyllcorner {bottom}\n"
        body = "\n".join(" ".join(map(str, row)) for row in values.tolist())
        with path.open("r+" if path.exists() else "w") as file:
            file.truncate(file.write(f"{header}cellsize {self.size}\n{body}\n"))
        return path


ROUND = Frame(Decimal(0), Decimal(0), Decimal(1))
ONES = np.ones((SIDE, SIDE), int)


def points(rng, count, margin=0):
    """Points that mostly lie on the edges, corners and centres of cells."""
    parts = rng.choice([1, 2, 2, 8])
    low, high = -margin * parts, (SIDE + margin) * parts
    return [(rng.randint(low, high) / parts, rng.randint(low, high) / parts) for _ in range(count)]


def any_shape(rng):
    kind = rng.choice(["Point", "LineString", "Polygon", "box"])
    if kind == "box":
        (left, top), (right, bottom) = points(rng, 2, 1)
        return "Polygon", [(left, top), (right, top), (right, bottom), (left, bottom)]
    return kind, points(rng, 3, 0 if kind == "Point" else 1)


def test_shapes_take_the_same_cells_as_on_a_round_grid(tmp_path):
    plain, mixed = ROUND.write(tmp_path / "round.asc", ONES), 0

    def cells(frame, path, barrier, road, place, zone):
        road = frame.shape("LineString", road), 0.5
        grid = wayfield.read(cost=path, barrier=frame.shape(*barrier), road=road)
        burnt = np.where(grid.open_cells(), grid.layers()["cost"], 0)
        grid = wayfield.read(cost=path)
        # Each cell is a source, so the table has a row for each.
        field = grid.field_from(ONES.astype(bool))
        zones = field.coverage(zones=frame.shape("Polygon", zone))["zone"]
        try:
            area = (grid.field_from(frame.shape(*place)).distance == 0).tolist()
        except (ValueError, IndexError):
            area = None
        return burnt.tolist(), area, list(zones)

    for seed in range(SEEDS):
        rng = random.Random(seed)
        frame = Frame.awkward(rng)
        shapes = any_shape(rng), points(rng, 3, 1), any_shape(rng), points(rng, 4, 1)
        expected = cells(ROUND, plain, *shapes)
        found = cells(frame, frame.write(tmp_path / "map.asc", ONES), *shapes)
        assert found == expected, f"seed {seed}"
        burnt, area, zones = expected
        mixed += len(np.unique(burnt)) == 3 and area is not None and len(set(zones)) == 2
    assert mixed > SEEDS / 2


def side_of(line, col, row):
    (x0, y0), (x1, y1) = line
    return np.sign((x1 - x0) * (row - y0) - (y1 - y0) * (col - x0))


def test_no_road_opens_a_barrier_that_it_does_not_cross(tmp_path):
    rows, cols = np.indices(ONES.shape) + 0.5
    checked = bridged = 0
    for seed in range(SEEDS):
        rng = random.Random(seed)
        frame, lines = Frame.awkward(rng), []
        for _ in range(rng.randint(2, 3)):
            one, other = points(rng, 1)[0]
            ends = [(-1, one), (SIDE + 1, other)]
            lines.append(ends if rng.random() < 0.5 else [end[::-1] for end in ends])
        # Each road lies beside the first barrier, and may touch it.
        (x0, y0), (x1, y1) = lines[0]
        sign, roads = rng.choice([-1, 1]), []
        for _ in range(rng.randint(1, 2)):
            road = []
            for share in sorted(rng.sample(range(17), rng.randint(2, 4))):
                gap = sign * rng.choice([0, 1, 2, 3, 5, 8, 13]) / 8
                dx, dy = (0, gap) if x0 == -1 else (gap, 0)
                road.append((x0 + (x1 - x0) * share / 16 + dx, y0 + (y1 - y0) * share / 16 + dy))
            roads.append(road)

        options = {"cost": frame.write(tmp_path / "map.asc", ONES), "corners": "squeeze"}
        options["barrier"] = [frame.shape("LineString", line) for line in lines]
        options["moves"] = rng.choice([8, 16])
        land = wayfield.read(**options).open_cells()
        grid = wayfield.read(**options, road=([frame.shape("LineString", it) for it in roads], 1))
        bridged += (grid.open_cells() != land).any()
        for line in lines:
            sides = side_of(line, cols, rows)
            is_crossed = {-1, 1} <= {side_of(line, *point) for road in roads for point in road}
            if not is_crossed and (land & (sides < 0)).any() and (land & (sides > 0)).any():
                distance = grid.field_from(land & (sides < 0)).distance
                assert np.isinf(distance[land & (sides > 0)]).all(), f"seed {seed}"
                checked += 1
    assert checked > SEEDS / 2 and bridged > SEEDS / 10


def test_finer_people_are_each_counted_once_in_their_own_zone(tmp_path):
    moved = 0
    for seed in range(SEEDS):
        rng = random.Random(seed)
        frame, finer, (rows, cols) = Frame.awkward(rng), rng.choice([2, 4, 5]), (6, 7)
        left, top = (Decimal(rng.randint(0, 40)) / 10 for _ in range(2))
        people = np.array(rng.choices(range(9), k=rows * cols)).reshape(rows, cols)
        own = Frame(*frame.xy(left, top), frame.size / finer)
        # The zones meet on an edge or a centre of the people's cells. A centre goes east.
        halves = rng.randint(1, 2 * cols - 1)
        west = people[:, : halves // 2].sum()
        if rng.random() < 0.7:
            x = halves / 2
            ends = [(-99, x), (x, 99)]
            zones = [own.shape("Polygon", [(a, -99), (b, -99), (b, 99), (a, 99)]) for a, b in ends]
            names = ["0", "1"]
        else:
            halved = Frame(*own.xy(halves / 2 - 64, -64), own.size * 64)
            zones = halved.write(tmp_path / "zones.asc", np.array([[3, 8], [3, 8]]))
            names = ["3", "8"]

        grid = wayfield.read(
            cost=frame.write(tmp_path / "map.asc", ONES), bands=[float(frame.size)]
        )
        field = grid.field_from([(0, 0), (SIDE - 1, 3)])
        table = field.coverage(own.write(tmp_path / "people.asc", people), zones)
        counts, named = np.array(table["population"]), np.array(table["zone"])
        found = [counts[named == name].sum() for name in names]
        assert found == pytest.approx([west, people.sum() - west], abs=1e-6), f"seed {seed}"
        assert counts.sum() == pytest.approx(people.sum(), abs=1e-6), f"seed {seed}"
        assert sum(table["area"]) == pytest.approx(float(SIDE * frame.size) ** 2), f"seed {seed}"
        moved += (left + Decimal(halves) / 2 / finer) % 1 != 0
    assert moved > SEEDS / 2

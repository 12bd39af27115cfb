"""Answers the queries of `native.test.js` with the Python package: a line of JSON for each line."""

import json
import math
import re
import sys
import warnings

import numpy as np

import wayfield


def snake_case(name):
    """An option's name as Python has it. The names of steps are in capitals, and stay so."""
    return name if name.isupper() else re.sub("(?=[A-Z])", "_", name).lower()


def decoded(value):
    """JavaScript's values as Python takes them. JSON holds NaN and Infinity as text."""
    if isinstance(value, dict):
        return {snake_case(key): decoded(item) for key, item in value.items()}
    if isinstance(value, list):
        return [decoded(item) for item in value]
    return float(value) if value in ("NaN", "Infinity") else value


def answer(query):
    """The numbers that `query` gives, in one list. Nothing gives none."""
    try:
        parts = query()
    except ValueError:
        return "refused"
    numbers = [it for part in parts or [] for it in np.asarray(part, float).ravel().tolist()]
    return [it if math.isfinite(it) else "Infinity" for it in numbers]


def described(route):
    return route and [route.cost, route.length, route.cells, route.points, route.waypoints()]


def costs(routes):
    return [route.cost if route else math.inf for route in routes]


def answers(case):
    try:
        grid = wayfield.Grid(**case["grid"])
    except ValueError:
        return {"grid": "refused"}
    sources, goals, options = case["sources"], case["goals"], case["route_options"]

    def arrays(field):
        return [field.distance, field.nearest, field.heading(case["points"])]

    def field_from():
        return grid.field_from(sources, **case["field_options"])

    def corridor():
        found = grid.corridor(sources, goals, snap=100)
        return None if found is None else [found]

    def update():
        field = field_from()
        grid.set(case["edited"], **case["changes"])
        field.update()
        return arrays(field)

    def prepared():
        grid.prepare()
        return costs(grid.routes(sources[0], goals, snap=100))

    queries = {
        "openCells": lambda: [grid.open_cells()],
        "wallDistance": lambda: [grid.wall_distance()],
        "lineOfSight": lambda: [grid.line_of_sight(sources[0], goals)],
        "fieldFrom": lambda: arrays(field_from()),
        "fieldTo": lambda: arrays(grid.field_to(sources, **case["field_options"])),
        "direction": lambda: [field_from().direction],
        "fieldRoute": lambda: described(field_from().route(goals[0])),
        "step": lambda: [field_from().step(goals, case["edited"])],
        "route": lambda: described(grid.route(sources[0], goals[0], **options)),
        "allRoutes": lambda: costs(grid.all_routes(goals, snap=100)),
        "matrix": lambda: [grid.matrix(sources, goals, snap=100)],
        "corridor": corridor,
        "update": update,
        "prepared": prepared,
    }
    return {name: answer(query) for name, query in queries.items()}


warnings.simplefilter("ignore")
for line in sys.stdin:
    print(json.dumps(answers(decoded(json.loads(line)))))

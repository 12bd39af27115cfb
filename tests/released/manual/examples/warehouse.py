"""A cart that picks an order in a warehouse with one-way aisles, and is slow to turn."""

from itertools import pairwise, permutations
from pathlib import Path

import wayfield

TURN = 3  # A turn takes as long as driving three cells.
STOPS = "DABCP"  # The dock, three items to pick in any order, and the packing table.

grid = wayfield.read(Path(__file__).with_name("warehouse.txt"), arrows=True)

# One matrix holds the cost from each stop to each other. The two ways differ.
costs = grid.matrix(list(STOPS), turn_cost=TURN)
tours = [(0, *picks, 4) for picks in permutations([1, 2, 3])]
best = min(tours, key=lambda tour: sum(costs[leg] for leg in pairwise(tour)))
start, *picks, goal = (STOPS[stop] for stop in best)
print("order:", start, *picks, goal)

routes = {
    "shortest": grid.route(start, goal, via=picks),
    "shortest, with the fewest turns": grid.route(start, goal, via=picks, ties="fewest_turns"),
    "quickest": grid.route(start, goal, via=picks, turn_cost=TURN),
}
for name, route in routes.items():
    assert route is not None
    turns = len(route.turns) - 2  # route.turns also holds the two ends.
    print(f"{name}: {route.length:g} cells and {turns} turns take {route.length + TURN * turns:g}")

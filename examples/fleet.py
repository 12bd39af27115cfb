"""A dozen robots in a warehouse with one-way aisles: first a plan, and then a day's work."""

import csv
import random
from pathlib import Path

import numpy as np

import wayfield

HERE = Path(__file__).parent
grid = wayfield.read(HERE / "warehouse.txt", arrows=True)
with (HERE / "robots.csv").open(newline="") as file:
    robots = list(csv.DictReader(file))
starts = [(int(robot["start_row"]), int(robot["start_col"])) for robot in robots]
posts = [(int(robot["goal_row"]), int(robot["goal_col"])) for robot in robots]

# When every goal is known, a plan brings each robot to its own, or proves that none can.
plan = grid.plan(starts, posts)
if plan is None:
    raise SystemExit("the robots block each other")
print(f"all are at their posts after {plan.ticks} ticks")

# When orders keep coming, a crowd moves a tick at a time. Each robot fetches an item from an aisle,
# brings it to the packing table P, and takes the next order.
shelves = [(row, col) for row in range(3, 8) for col in range(4, 20, 3)]
orders = random.Random(1)
crowd = grid.crowd(posts, [orders.choice(shelves) for _ in robots])
is_loaded, packed = np.zeros(len(robots), bool), 0
for tick in range(1, 301):
    crowd.step()
    for robot in np.flatnonzero(crowd.arrived):
        packed += is_loaded[robot]
        is_loaded[robot] = not is_loaded[robot]
        crowd.set_goal(robot, "P" if is_loaded[robot] else orders.choice(shelves))
    if tick == 100:
        grid.set([(8, 18), (9, 18)], passable=False)  # A spill, which the crowd now goes round.
    if tick % 100 == 0:
        print(f"tick {tick}: {packed} items packed")

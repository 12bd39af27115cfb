"""A robot that keeps to the middle of corridors, drives by waypoints, and explores a ROS map."""

from pathlib import Path

import wayfield

grid = wayfield.read(
    Path(__file__).with_name("explored.yaml"),
    moves="any",
    clearance=0.3,  # Its centre never comes nearer to a wall than this, in metres.
    inflate=(1.25, 4),  # Within 1.25 m of a wall, a metre costs up to five times as much.
    unknown="avoid",  # It may drive up to the edge of what it has seen, but not beyond.
)
robot = grid.cell(x=1.5, y=1.5)

# A frontier is an open cell that is one cell away from unknown space.
assert grid.unknown is not None
frontiers = grid.open_cells() & (wayfield.Grid(~grid.unknown).wall_distance() == 1)

# Given a mask of goals, a route leads to the one that is cheapest to reach.
route = grid.route(robot, frontiers)
if route is None:
    raise SystemExit("all that the robot can reach is explored")

waypoints = grid.xy(route.waypoints())
print(f"{frontiers.sum()} frontier cells; the best is {route.length:.1f} m away, by way of")
for x, y in waypoints:
    print(f"x {x:5.2f}  y {y:5.2f}")

# On the way, it finds a crate where its route runs. Its clearance and its costs follow the new
# wall, and the field of what it takes to get home is repaired, not solved anew.
to_home = grid.field_to(robot)
grid.set(route.cells[len(route.cells) // 4], passable=False)
print(f"a crate changes the way home from {to_home.update()} cells")
detour = grid.route(robot, frontiers)
print("it blocks the way" if detour is None else f"the way round it is {detour.length:.1f} m")

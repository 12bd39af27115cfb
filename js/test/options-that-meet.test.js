// Options and rules that meet in one query, and routes that are read after an edit.

import assert from "node:assert/strict";
import { test } from "node:test";

import { drawn } from "./support/drawn.js";

const outline = (route) => [[...route.cells], route.cost, route.arrived];

test("closest with a limit comes up to a blocked goal", () => {
  const route = drawn(["....#"]).route([0, 0], [0, 4], { closest: true, limit: 10 });
  assert.deepEqual(outline(route), [[0, 0, 0, 1, 0, 2, 0, 3], 3, false]);
});

test("a blocked start is itself the closest cell if no step leads nearer", () => {
  const options = { closest: true, blockedEnds: true };
  assert.deepEqual(outline(drawn(["##."]).route([0, 0], [0, 2], options)), [[0, 0], 0, false]);
  assert.deepEqual(outline(drawn([".##."]).route([0, 1], [0, 3], options)), [[0, 1], 0, false]);
});

test("a footprint comes up to a blocked goal", () => {
  const grid = drawn([".....", "....#", "....."], { footprint: [2, 2] });
  const route = grid.route([0, 0], [1, 4], { blockedEnds: true });
  assert.deepEqual(outline(route), [[0, 0, 0, 1, 0, 2, 0, 3], 3, true]);
});

test("a blocked place names the rule that blocks it", () => {
  const grid = drawn(["...", "...", "..."], { footprint: [2, 2] });
  const why = "blocked because the footprint does not fit there";
  assert.equal(grid.explain([2, 0], [0, 0]), `the start at (2, 0) is ${why}`);
  assert.throws(() => grid.fieldFrom([2, 0]), new RegExp(why));
  assert.equal(
    drawn(["#.."], { clearance: 1.5 }).explain([0, 2], [0, 1]),
    "the goal at (0, 1) is blocked by the clearance of a wall",
  );
});

test("waypoints are not worked out on a changed map", () => {
  for (const change of [{ passable: true }, { cost: 9 }]) {
    const grid = drawn([".#.", "..."]);
    const routes = [grid.route([0, 0], [0, 2]), grid.fieldTo([0, 2]).route([0, 0])];
    grid.set([0, 1], change);
    for (const route of routes) assert.throws(() => route.waypoints(), /its grid has changed/);
  }
});

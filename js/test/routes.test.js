import assert from "node:assert/strict";
import { test } from "node:test";
import { drawn } from "./support/drawn.js";

const costs = (routes) => routes.map((route) => route?.cost ?? null);

test("a route has its cells, costs, turns and waypoints", () => {
  const route = drawn(["S..", "##.", "##E"]).route("S", "E");
  assert.deepEqual(
    [...route],
    [
      [0, 0],
      [0, 1],
      [0, 2],
      [1, 2],
      [2, 2],
    ],
  );
  assert.deepEqual(route.cells, Int32Array.from([...route].flat()));
  assert.deepEqual(route.costs, Float64Array.of(0, 1, 2, 3, 4));
  assert.deepEqual(route.turns, Int32Array.of(0, 0, 0, 2, 2, 2));
  assert.deepEqual([route.cost, route.length, route.arrived], [4, 4, true]);
  assert.deepEqual([...drawn(["S...", "...E"]).route("S", "E").waypoints()], [0, 0, 1, 3]);
});

test("an any-angle route is a straight line across open ground", () => {
  const route = drawn(["S....", ".....", ".....", "....E"], { moves: "any" }).route("S", "E");
  assert.deepEqual([...route.points], [0, 0, 3, 4]);
  assert.ok(Math.abs(route.cost - 5) < 1e-12);
});

test("with no route there is null, and explain says why", () => {
  const grid = drawn(["S#", "#E"], { moves: 8 });
  assert.equal(grid.route("S", "E"), null);
  assert.match(grid.explain("S", "E"), /^\(0, 0\) and \(1, 1\) are not .*corners: "squeeze"/);
  assert.match(grid.explain("S", [0, 1]), /\(0, 1\).* blocked/);
  assert.equal(grid.explain("S", "S"), null);
});

test("a route takes its options", () => {
  const grid = drawn(["S..v", "..E#"]);
  assert.equal(grid.route("S", "E", { via: "v" }).cost, 5);
  assert.equal(grid.route("S", "E", { turnCost: 10 }).cost, 13);
  assert.equal(grid.route("S", "E", { ties: "fewest_turns" }).turns.length, 6);
  assert.equal(grid.route("S", "E", { limit: 2 }), null);
  assert.equal(grid.route("S", [1, 3], { blockedEnds: true }).cost, 4);
  assert.equal(grid.route("S", [1, 3], { closest: true }).arrived, false);
  assert.deepEqual(grid.route("S", [1, 3], { snap: 1 }).snapped[0].from, [1, 3]);
});

test("turns cost by their angle, from one heading to another", () => {
  const grid = drawn(["S..", "..E"], { moves: 8, diagonal: 1 });
  const turnCost = { 45: 1, 90: 10 };
  const route = grid.route("S", "E", { turnCost, facing: "S" });
  assert.deepEqual([route.cost, route.facing], [4, "E"]);
  const parked = grid.route("S", "E", { turnCost, facing: "E", arriveFacing: "S" });
  assert.deepEqual([parked.cost, parked.facing], [4, "S"]);
  assert.equal(grid.route("S", "S").facing, null);
  assert.deepEqual([...grid.matrix("S", "E", { turnCost })], [3]);
  assert.match(grid.explain("S", "E", { turnCost: {} }), /an angle that turnCost forbids/);
  for (const turnCost of [{ 50: 1 }, { sharp: 1 }, { 45: "1" }, new Map([[45, 1]])]) {
    assert.throws(() => grid.route("S", "E", { turnCost }), /turnCost/);
  }
  assert.throws(() => grid.route("S", "E", { arriveFacing: "up" }), /arriveFacing/);
});

test("of several goals, a route leads to the best", () => {
  const route = drawn(["g..S.g"]).route("S", "g");
  assert.deepEqual([route.cost, route.goalIndex], [2, 1]);
});

test("batches pair their places, or join each start to its best goal", () => {
  const grid = drawn(["a.b.a#b"]);
  assert.deepEqual(costs(grid.routes("a", "b")), [2, null]);
  assert.deepEqual(costs(grid.routes("a", "b", { each: true })), [2, 2]);
  assert.deepEqual(
    grid.routes([0, 1], "a").map((route) => route.goalIndex),
    [0, 1],
  );
  assert.deepEqual(costs(grid.allRoutes("a")), [4, 4]);
  assert.deepEqual([grid.routes([], []), grid.routes([0, 0], [])], [[], []]);
  assert.deepEqual([...grid.density(grid.routes("a", "b"))], [1, 1, 1, 0, 0, 0, 0]);
});

test("a matrix has a row for each source, and a corridor a cost for each cell", () => {
  const grid = drawn(["a.b.a#b"]);
  const out = new Float64Array(4);
  assert.equal(grid.matrix("a", "b", { out }), out);
  assert.deepEqual([...out], [2, Infinity, 2, Infinity]);
  const { distance, cost } = grid.corridor([0, 0], [0, 2]);
  assert.deepEqual([cost, ...distance], [2, 2, 2, 2, 4, 6, Infinity, Infinity]);
  assert.equal(grid.corridor([0, 0], [0, 6]), null);
});

// A turn of a game: places to avoid and to stop at, steps, neighbours, sight and floors.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Grid, stack } from "wayfield";

const ROOM = "S.g.E\n..g..\n.....\n";
const filled = (rows, cols) => Array.from({ length: rows }, () => Array(cols).fill(1));

test("every query goes round the places, but leaves its own start", () => {
  const grid = Grid.fromText(ROOM);
  const costs = (options) => [
    grid.fieldFrom("S", options).distance[4],
    grid.fieldTo("S", options).distance[4],
    grid.route("S", "E", options).cost,
    grid.routes("S", "E", options)[0].cost,
    grid.allRoutes("S", "E", options)[0].cost,
    grid.matrix("S", "E", options)[0],
    grid.corridor("S", "E", options).cost,
  ];
  const places = [...grid.find("g"), ...grid.find("S")];
  assert.deepEqual([...costs({ avoid: places }), ...costs({ stopAt: places })], Array(14).fill(8));
  assert.deepEqual(costs({ avoid: [] }), Array(7).fill(4));
});

test("waypoints keep off the places that their route avoided", () => {
  const grid = Grid.fromText(ROOM, { moves: 8 });
  const right = Grid.fromText(ROOM.replaceAll("g", "#"), { moves: 8 }).route("S", "E").waypoints();
  const avoid = [...grid.find("g"), [0, 0]];
  const starts = [avoid[0], [0, 0]];
  const routes = [
    grid.route("S", "E", { avoid }),
    grid.fieldFrom("S", { avoid }).route("E"),
    grid.routes(starts, "E", { avoid })[1],
    grid.allRoutes(starts, "E", { avoid })[1],
  ];
  for (const route of routes) assert.deepEqual(route.waypoints(), right);
});

test("refusals and explanations name the options as JavaScript does", () => {
  const why = Grid.fromText("S.g.E").explain("S", "E", { stopAt: "g" });
  assert.match(why, /every way is cut by stopAt$/);
  const grid = Grid.fromText(ROOM, { moves: "any" });
  assert.throws(() => grid.fieldFrom("S", { stopAt: "g" }), /stopAt .* any-angle/);
  assert.throws(() => grid.route("S", "E", { avoid: [3, 0] }), /outside the grid/);
});

test("many units step at once, and one with no step stays", () => {
  const chase = new Grid({ passable: filled(3, 5), moves: 8, diagonal: 1 }).fieldTo([1, 0]);
  assert.deepEqual(chase.step([1, 3]), [1, 2]);
  assert.deepEqual(chase.step([[1, 3]]), Int32Array.of(1, 2));
  assert.deepEqual(chase.step([]), Int32Array.of());
  const units = Int32Array.of(1, 0, 1, 1, 1, 4);
  assert.deepEqual(chase.step(units, { avoid: units }), Int32Array.of(1, 0, 1, 1, 1, 3));
});

test("neighbours have their costs, a wall can be seen, and a field's route snaps", () => {
  const grid = new Grid({ cost: [[2, 1, Infinity, Infinity]] });
  assert.deepEqual(grid.neighbours([0, 1]), [{ cell: [0, 0], cost: 2 }]);
  const sees = (col, blockedEnds) => grid.lineOfSight([0, 0], [0, col], { blockedEnds });
  assert.deepEqual([sees(2, false), sees(2, true), sees(3, true)], [false, true, false]);
  const field = grid.fieldFrom([0, 0]);
  assert.deepEqual([field.route([0, 3]), field.route([0, 3], { snap: 2 }).cost], [null, 1]);
});

test("each floor of a stack is as it is alone", () => {
  for (const name of ["passable", "cost", "height"]) {
    for (const hex of [undefined, "odd-r", "even-q"]) {
      const floors = [filled(2, 3), filled(3, 5), filled(2, 2)].map((it) => ({ [name]: it }));
      const stacked = stack(floors, { hex });
      const rules = { hex, maxClimb: name === "height" ? 1 : null };
      const grid = new Grid({ ...stacked.layers, ...rules });
      for (const [number, floor] of floors.entries()) {
        const { distance } = grid.fieldFrom(stacked.cell(number, 0, 0));
        const alone = new Grid({ ...floor, ...rules }).fieldFrom([0, 0]);
        assert.deepEqual(distance.filter(Number.isFinite), alone.distance);
        assert.deepEqual(stacked.locate(stacked.cell(number, 1, 1)), [number, 1, 1]);
      }
    }
  }
});

test("a stack refuses floors that differ in their layers, and cells on no floor", () => {
  assert.throws(() => stack([]), /floors must be one or more/);
  assert.throws(() => stack([{ cost: [[1]] }, { passable: [[1]] }]), /floor 1 has passable/);
  const stacked = stack([{ cost: [[1]] }, { cost: [[1]] }]);
  assert.equal(stacked.locate([1, 0]), null);
  assert.throws(() => stacked.cell(0, 1, 0), /no floor, row and column/);
  assert.throws(() => stacked.cell(2, 0, 0), /no floor, row and column/);
});

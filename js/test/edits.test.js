import assert from "node:assert/strict";
import { test } from "node:test";
import { Grid } from "wayfield";
import { drawn } from "./support/drawn.js";
import { random } from "./support/random.js";

test("set takes one value or one for each cell, and a mask's blocked cells too", () => {
  const grid = drawn(["S#.E"]);
  grid.set({ mask: [[0, 1, 1, 0]] }, { passable: true, cost: [2, 3.5] });
  assert.equal(grid.route("S", "E").cost, 6.5);
  grid.set({ x: 2, y: 0 }, { cost: Infinity });
  assert.equal(grid.route("S", "E"), null);
});

test("a wall opens on a map with a legend, as it does without one", () => {
  for (const wall of "#^") {
    const grid = Grid.fromText(`S${wall}E~`, { legend: { "~": 5, "^": "wall" } });
    grid.set([0, 1], { passable: true });
    assert.equal(grid.route("S", "~").cost, 7);
  }
});

test("a bad value changes nothing", () => {
  const grid = drawn(["S..E"]);
  const field = grid.fieldFrom("S");
  assert.throws(
    () =>
      grid.set(
        [
          [0, 1],
          [0, 2],
        ],
        { cost: [5, -1] },
      ),
    /\(0, 2\) is negative/,
  );
  assert.equal(field.route("E").cost, 3);
  assert.equal(grid.route("S", "E").cost, 3);
});

test("a field is out of date until its update, which counts what changed", () => {
  const grid = drawn(["S..E"]);
  const field = grid.fieldFrom("S");
  const { distance, nearest } = field;
  grid.set([0, 2], { passable: false });
  assert.deepEqual([...distance], [0, 1, 2, 3]);
  for (const read of [() => field.nearest, () => field.route("E"), () => field.heading([0, 1])]) {
    assert.throws(read, /out of date.*update\(\)/);
  }
  assert.deepEqual([field.update(), field.update()], [2, 0]);
  assert.deepEqual([...distance], [0, 1, Infinity, Infinity]);
  assert.deepEqual(
    [[...nearest], [...field.nearest]],
    [
      [0, 0, 0, 0],
      [0, 0, -1, -1],
    ],
  );
});

test("a source that is now blocked keeps its field out of date", () => {
  const grid = drawn(["S.E"]);
  const field = grid.fieldFrom("S");
  grid.set("S", { passable: false });
  assert.throws(() => field.update(), /the source at \(0, 0\) is blocked/);
  assert.throws(() => field.direction, /out of date/);
  grid.set("S", { passable: true });
  assert.equal(field.update(), 0);
});

test("the waypoints of a route that was found before an edit are refused", () => {
  const grid = drawn(["S.E"]);
  const route = grid.route("S", "E");
  grid.set([0, 1], { passable: false });
  assert.throws(() => route.waypoints(), /this route is out of date/);
  assert.deepEqual([...route.turns], [0, 0, 0, 2]);
});

test("after each of many edits, a field and a prepared grid agree with fresh ones", () => {
  const { below, pick } = random(1);
  const [side, goal] = [70, [69, 69]];
  const cost = new Uint8Array(side * side).map(() => 1 + below(9));
  const grid = new Grid({ cost, shape: [side, side] });
  const field = grid.fieldFrom([0, 0]);
  grid.prepare({ memory: 1 << 20 });
  for (let round = 0; round < 100; round++) {
    const cells = Array.from({ length: 5 }, () => [1 + below(side - 2), below(side)]);
    grid.set(cells, { cost: pick(1, 20, Infinity) });
    field.update();
    const fresh = new Grid(grid.layers()).fieldFrom([0, 0]);
    assert.deepEqual([field.distance, field.direction], [fresh.distance, fresh.direction]);
    assert.equal(grid.route([0, 0], goal).cost, fresh.distance.at(-1));
  }
});

// Building grids, from arrays and from text, and reading from them.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Grid } from "wayfield";
import { drawn } from "./support/drawn.js";

const COSTS = [1, 9, 1, 1, 1, 1];
const distances = (grid) => [...grid.fieldFrom([0, 0]).distance];

test("a layer may be rows, a flat array or any typed array of numbers", () => {
  const types = [Uint8Array, Uint8ClampedArray, Int8Array, Uint16Array, Int16Array];
  types.push(Uint32Array, Int32Array, Float32Array, Float64Array, Array);
  for (const type of types) {
    const [flat, rows] = [type.from(COSTS), [type.of(1, 9, 1), type.of(1, 1, 1)]];
    assert.deepEqual(distances(new Grid({ cost: flat, shape: [2, 3] })), [0, 9, 4, 1, 2, 3]);
    assert.deepEqual(distances(new Grid({ cost: rows })), [0, 9, 4, 1, 2, 3]);
  }
});

test("a grid keeps its own copies, and never writes to the user's arrays", () => {
  const [cost, spacing] = [Float64Array.from(COSTS), [1, 1]];
  const grid = new Grid({ cost, shape: [2, 3], spacing });
  cost[3] = spacing[0] = 50;
  grid.set([0, 1], { cost: 2 });
  assert.deepEqual(distances(grid.replace({})), [0, 2, 3, 1, 2, 3]);
  assert.equal(cost[1], 9);
});

test("layers, links and rules build the same grid again", () => {
  const grid = new Grid({
    cost: [
      [1, Infinity, 2.5],
      [1, 1, 1],
    ],
    steps: {
      E: [
        [1, 1, 1],
        [2, false, 1],
      ],
      S: 3,
    },
    links: [[[1, 1], { x: 2, y: 0 }, 7]],
    moves: 8,
    inflate: [2, 1],
  });
  const again = new Grid({ ...grid.layers(), ...grid.rules, links: grid.links });
  assert.deepEqual(distances(again), distances(grid));
  assert.deepEqual(grid.links, [[[1, 1], [0, 2], 7]]);
  assert.deepEqual([grid.rules.moves, grid.rules.wrap, grid.shape], [8, null, [2, 3]]);
});

test("the types declare just the rules that the engine has", () => {
  const types = readFileSync(new URL("../dist/rules.d.ts", import.meta.url), "utf8");
  const [rules] = types.match(/interface Rules \{.*?\n\}/s);
  const declared = [...rules.matchAll(/^ +(\w+)\?:/gm)].map((match) => match[1]);
  assert.deepEqual(declared.sort(), Object.keys(drawn(["."]).rules).sort());
});

test("replace changes some rules and layers, and keeps the rest", () => {
  const grid = drawn(["S.#.E"], { wrap: "x", spacing: 2 });
  assert.equal(grid.replace({ cost: [[1, 1, 1, 1, 5]] }).route("S", "E").cost, 10);
  assert.equal(grid.replace({ wrap: null }).route("S", "E"), null);
  assert.equal(grid.replace({ charge: "enter" }).replace({ moves: "any" }).rules.charge, "mean");
  assert.equal(grid.route("S", "E").cost, 2);
});

test("a text map takes walls, a legend and arrows", () => {
  assert.equal(drawn(["S~E"], { legend: { "~": 5 } }).route("S", "E").cost, 6);
  assert.equal(drawn(["S~E"], { legend: { "~": "wall" } }).route("S", "E"), null);
  assert.equal(drawn(["SxE"], { walls: "x" }).route("S", "E"), null);
  assert.equal(drawn(["S>E"], { arrows: true }).route("E", "S"), null);
  assert.deepEqual(drawn(["🐍.g", "g.."]).find("g"), [
    [0, 2],
    [1, 0],
  ]);
});

test("texts give costs and heights, and a Moving AI map its own moves", () => {
  assert.deepEqual(distances(Grid.fromText({ cost: "1,9,1\n1,1,1" })), [0, 9, 4, 1, 2, 3]);
  assert.deepEqual(distances(Grid.fromText({ height: "abd" }, { maxClimb: 1 })), [0, 1, Infinity]);
  const grid = Grid.fromText("type octile\nheight 2\nwidth 3\nmap\n..@\n...\n");
  assert.deepEqual([grid.rules.moves, ...grid.openCells()], [8, 1, 1, 0, 1, 1, 1]);
});

test("a grid tells what is open, what is in sight, and where the nearest open cell is", () => {
  const grid = drawn(["..#..", "....."]);
  assert.deepEqual([grid.isOpen([0, 1]), grid.isOpen({ x: 2, y: 0 })], [true, false]);
  assert.equal(grid.lineOfSight([0, 0], [0, 4]), false);
  assert.deepEqual(
    [
      ...grid.lineOfSight(
        [1, 0],
        [
          [1, 4],
          [0, 3],
        ],
      ),
    ],
    [1, 0],
  );
  assert.deepEqual([grid.snap([0, 2.3], 1), grid.snap([0, 2], 0.5)], [[0, 3], null]);
  assert.deepEqual([...grid.wallDistance().subarray(0, 5)], [2, 1, 0, 1, 2]);
});

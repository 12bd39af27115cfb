// Bad input throws an error that gives the cause, and the module works on.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Grid } from "wayfield";
import { drawn } from "./support/drawn.js";

const grid = drawn(["S.#", "..E"]);
const ROW = [[1, 1]];

const CASES = [
  [() => new Grid(), /options of Grid must be an object/],
  [() => new Grid({}), /a grid needs a layer/],
  [() => new Grid(ROW), /name the layer/],
  [() => new Grid({ cost: [] }), /needs from 1 to/],
  [() => new Grid({ cost: [[1, 1], [1]] }), /row 1 of cost has 1 cells, but the rows above have 2/],
  [() => new Grid({ cost: [[1, "2"]] }), /cost at \(0, 1\) must be a number, not "2"/],
  [() => new Grid({ cost: [[1, -1]] }), /cost at \(0, 1\) is negative.*Infinity/],
  [() => new Grid({ passable: [[1, 2]] }), /passable is 2 at \(0, 1\)/],
  [() => new Grid({ passable: ["..#", "..."] }), /holds text.*Grid.fromText/],
  [() => new Grid({ cost: new Uint8Array(6) }), /give shape/],
  [() => new Grid({ cost: new Uint8Array(6), shape: [2, 2] }), /6 values, but the grid is 2 × 2/],
  [() => new Grid({ cost: ROW, passable: [[1]] }), /one shape/],
  [() => new Grid({ cost: ROW, max_climb: 1 }), /write maxClimb/],
  [() => new Grid({ cost: ROW, maxClimb: 1 }), /maxClimb needs heights/],
  [() => new Grid({ cost: ROW, moves: 6 }), /moves.*4.*8.*16.*any/],
  [() => new Grid({ cost: ROW, moves: "any", steps: { E: 2 } }), /steps/],
  [() => new Grid({ cost: ROW, steps: { up: 2 } }), /up/],
  [() => new Grid({ cost: ROW, links: [[[0, 0], [0, 2], 1]] }), /\(0, 2\) is outside/],
  [() => drawn(["S..", ".#", "..E"]), /has 2 cells.*\n --> the map:2:3/],
  [() => drawn([""]), /empty/],
  [() => grid.route([0, 0], [2, 1]), /\(2, 1\) is outside the grid.*a cell is \(row, col\)/],
  [() => grid.route([0, 0], [0.5, 1]), /\(0.5, 1\) is not a cell/],
  [() => grid.route({ x: "1", y: 0 }, "E"), /start must be a cell.*not \{ x: "1", y: 0 \}/],
  [() => grid.route("S", "X"), /"X" marks no cell/],
  [() => grid.route("S", "E", { turnCost: -1 }), /turnCost/],
  [() => grid.routes(Int32Array.of(0, 0, 0, 1), "."), /2 starts but 3 goals/],
  [() => grid.fieldFrom([0, 2]), /the source at \(0, 2\) is blocked/],
  [() => grid.fieldFrom("S", { out: new Float64Array(5) }), /out must be Float64Array\(6\)/],
  [
    () => grid.fieldFrom("S", { start: 0.5, out: new Uint32Array(6) }),
    /whole numbers.*Float64Array/,
  ],
  [() => grid.set("S", {}), /set needs passable, cost or height/],
  [() => grid.set(".", { cost: [1, 2] }), /one for each of 3 cells, not 2/],
  [() => grid.set("S", { passable: 2 }), /passable must be true or false/],
  [() => grid.set("S", { height: 2 }), /height/],
  [() => grid.prepare({ memory: -1 }), /memory must be a number of bytes/],
  [() => drawn(["."]).density([grid.route("S", "E")]), /the route is not on this map/],
];

for (const [call, message] of CASES) {
  test(`refuses ${String(call).replace("() => ", "").replace(/\s+/g, " ")}`, () => {
    assert.throws(call, message);
    assert.equal(grid.route("S", "E").cost, 3);
  });
}

const ODD = [undefined, null, true, 0, -1, 0.5, NaN, Infinity, -Infinity, 2 ** 32, 1e308, 5e-324];
ODD.push(
  1n,
  "",
  "S",
  "\ud800",
  Symbol.iterator,
  () => {},
  {},
  [],
  [[]],
  ROW,
  [1],
  [0, 0],
  [null, 1],
);
ODD.push([NaN, 0], [2 ** 32, 0], [1e308, 1e308], [[0, 0], 1], { mask: [] }, { x: 1 }, { E: NaN });
ODD.push(new Float64Array(0), new Float64Array(3), new BigInt64Array(2), new ArrayBuffer(8));

/** Calls that take an odd value in each argument and option. */
function* calls(it) {
  const names = [...Object.keys(grid.rules), "shape", "passable", "cost", "height", "unknown"];
  for (const name of [...names, "onFoot", "steps", "current", "links"]) {
    for (const base of [{}, { height: ROW, maxSlope: 80 }, { moves: "any", speed: 1 }]) {
      yield () => new Grid({ cost: ROW, ...base, [name]: it }).route([0, 0], [0, 1])?.waypoints();
    }
  }
  for (const name of ["walls", "legend", "nodata", "arrows", "name"]) {
    yield () => drawn(["S.#"], { [name]: it });
  }
  yield () => Grid.fromText(it);
  const options = {
    route: ["via", "closest", "turnCost", "ties", "blockedEnds", "limit", "snap"],
    routes: ["each", "facing", "arriveFacing"],
    matrix: ["turnCost", "snap", "out"],
    corridor: ["snap", "out"],
    allRoutes: ["snap"],
    explain: ["via"],
    lineOfSight: [],
    snap: [],
  };
  for (const [method, own] of Object.entries(options)) {
    yield* [
      () => grid[method](it, "E"),
      () => grid[method]("S", it),
      () => grid[method]("S", "E", it),
    ];
    for (const name of own) yield () => grid[method]("S", "E", { [name]: it });
  }
  for (const name of ["start", "limit", "snap", "out"])
    yield () => grid.fieldTo("S", { [name]: it });
  for (const name of ["passable", "cost", "height"])
    yield () => drawn(["S"]).set("S", { [name]: it });
  for (const method of ["fieldFrom", "isOpen", "find", "density", "replace", "prepare"]) {
    yield () => grid[method](it);
  }
  for (const method of ["route", "heading", "step"]) yield () => grid.fieldFrom("S")[method](it);
  yield () => drawn(["S"]).set(it, { cost: 2 });
  yield () => grid.prepare({ memory: it });
}

test("no odd value in any argument traps, or gets an error that is not our own", () => {
  const foreign = /unreachable|cannot (read|convert)|is not (a function|iterable)|recursive use/i;
  const faults = [];
  for (const [index, value] of ODD.entries()) {
    for (const call of calls(value)) {
      try {
        call();
      } catch (error) {
        const isOwn =
          [Error, TypeError].includes(error.constructor) && !foreign.test(error.message);
        if (!isOwn) faults.push(`ODD[${index}] in ${call}: ${error}`);
      }
    }
  }
  assert.deepEqual(faults, []);
  assert.equal(grid.route("S", "E").cost, 3);
});

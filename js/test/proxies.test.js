// Grids, fields and routes work through a Proxy, as reactive frameworks make.

import assert from "node:assert/strict";
import { test } from "node:test";
import { drawn } from "./support/drawn.js";

/** A Proxy that wraps every object that is read from it too, but for typed arrays and frozen ones. */
function deep(value) {
  const isWrapped =
    Object(value) === value && !ArrayBuffer.isView(value) && !Object.isFrozen(value);
  return isWrapped ? new Proxy(value, { get: (...args) => deep(Reflect.get(...args)) }) : value;
}

/** Each call with the arguments that it needs. Every other member is called with none, or read. */
const argumentsOf = (grid, wrap) => ({
  replace: [{ moves: 8 }],
  set: [[1, 1], { cost: 3 }],
  fieldFrom: ["S", { out: wrap(grid.fieldFrom("E")) }],
  fieldTo: ["S"],
  ...Object.fromEntries(
    ["route", "explain", "routes", "allRoutes", "matrix", "corridor", "lineOfSight"].map((name) => [
      name,
      ["S", "E"],
    ]),
  ),
  density: [[wrap(grid.route("S", "E"))]],
  isOpen: ["S"],
  neighbours: ["S"],
  plan: ["S", "E"],
  crowd: ["S", "E"],
  snap: [[0, 1], 1],
  find: ["E"],
});

/** What every member of a grid, a field and a route gives, as JSON. */
function answers(wrap) {
  const members = (make, args) =>
    Object.getOwnPropertyNames(Object.getPrototypeOf(make(drawn(["S#E", "..."]))))
      .filter((name) => name !== "constructor")
      .map((name) => {
        const grid = drawn(["S#E", "..."]);
        const it = wrap(make(grid));
        const given = args(grid, wrap)[name] ?? [];
        return [
          name,
          JSON.stringify(typeof it[name] === "function" ? it[name](...given) : it[name]),
        ];
      });
  const ofField = () => ({ route: ["E"], heading: ["E"], step: ["E"] });
  return [
    ...members((grid) => grid, argumentsOf),
    ...members((grid) => grid.fieldFrom("S"), ofField),
    ...members(
      (grid) => grid.route("S", "E"),
      () => ({}),
    ),
    [...wrap(drawn(["SE"]).route("S", "E"))],
  ];
}

for (const [name, wrap] of Object.entries({ plain: (it) => new Proxy(it, {}), deep })) {
  test(`every member gives the same through a ${name} Proxy`, () => {
    const expected = answers((it) => it);
    assert.ok(expected.length > 40);
    assert.deepEqual(answers(wrap), expected);
  });

  test(`a change through a ${name} Proxy is a change to its target`, () => {
    const grid = drawn(["S.E"]);
    const field = grid.fieldFrom("S");
    wrap(grid).set([0, 1], { cost: 5 });
    assert.deepEqual([wrap(field).update(), field.route("E").cost], [2, 6]);
  });
}

test("frozen results, as a store keeps them, work too", () => {
  const grid = Object.freeze(drawn(["S.E"]));
  const [field, route] = [grid.fieldFrom("S"), grid.route("S", "E")].map(Object.freeze);
  assert.deepEqual([field.nearest.length, route.cells.length], [3, 6]);
});

// Seeded grids give the results of the native engine, which the Python package reaches.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { Grid } from "wayfield";
import { randomCase } from "./support/random.js";

const PYTHON = process.env.WAYFIELD_PYTHON;
const SEEDS = Number(process.env.WAYFIELD_SEEDS ?? 400);
const LAYERS = ["passable", "cost", "height", "unknown", "onFoot", "steps", "current", "links"];

/** The numbers that `query` gives, in one list. A trap is no refusal. */
function answer(query) {
  try {
    return (query() ?? []).flatMap((part) => (typeof part === "number" ? part : [...part]));
  } catch (error) {
    if (error.constructor !== Error) throw error;
    return "refused";
  }
}

/** The same queries as in support/native.py. */
function answers({ sources, goals, points, fieldOptions, routeOptions, ...given }) {
  let grid;
  answer(() => {
    grid = new Grid(given.grid);
  });
  if (!grid) return { grid: "refused" };
  const arrays = (field) => [field.distance, field.nearest, field.heading(points)];
  const described = (it) => it && [it.cost, it.length, it.cells, it.points, it.waypoints()];
  const costs = (routes) => routes.map((route) => route?.cost ?? Infinity);
  const fieldFrom = () => grid.fieldFrom(sources, fieldOptions);
  const queries = {
    openCells: () => [grid.openCells()],
    wallDistance: () => [grid.wallDistance()],
    lineOfSight: () => [grid.lineOfSight(sources[0], goals)],
    fieldFrom: () => arrays(fieldFrom()),
    fieldTo: () => arrays(grid.fieldTo(sources, fieldOptions)),
    direction: () => [fieldFrom().direction],
    fieldRoute: () => described(fieldFrom().route(goals[0])),
    step: () => [fieldFrom().step(goals, { avoid: given.edited })],
    route: () => described(grid.route(sources[0], goals[0], routeOptions)),
    allRoutes: () => costs(grid.allRoutes(goals, null, { snap: 100 })),
    matrix: () => [grid.matrix(sources, goals, { snap: 100 })],
    corridor: () => [grid.corridor(sources, goals, { snap: 100 })?.distance ?? []],
    update() {
      const field = fieldFrom();
      grid.set(given.edited, given.changes);
      field.update();
      return arrays(field);
    },
    prepared() {
      grid.prepare();
      return costs(grid.routes(sources[0], goals, { snap: 100 }));
    },
  };
  return Object.fromEntries(Object.entries(queries).map(([name, it]) => [name, answer(it)]));
}

function nativeAnswers(cases) {
  const encoded = (_, it) => (typeof it === "number" && !Number.isFinite(it) ? String(it) : it);
  const input = cases.map((it) => JSON.stringify(it, encoded)).join("\n");
  const script = fileURLToPath(new URL("support/native.py", import.meta.url));
  const output = execFileSync(PYTHON, [script], { input, encoding: "utf8", maxBuffer: Infinity });
  return output.trim().split("\n");
}

function assertSame(actual, expected, tolerance, what) {
  if (actual === "refused" || expected === "refused") return assert.equal(actual, expected, what);
  assert.equal(actual.length, expected.length, what);
  for (const [at, wanted] of expected.map(Number).entries()) {
    const isNear = Math.abs(actual[at] - wanted) <= tolerance * Math.max(1, Math.abs(wanted));
    if (actual[at] === wanted || (isNear && wanted < Infinity)) continue;
    assert.fail(`${what}: number ${at} is ${actual[at]}, but natively ${wanted}`);
  }
}

const skip = !PYTHON && "WAYFIELD_PYTHON does not name a Python that has wayfield";

test("every query under every rule gives the native bits, or 1e-9 at any angle", { skip }, () => {
  const answered = new Set();
  for (let first = 0; first < SEEDS; first += 200) {
    const cases = Array.from({ length: Math.min(200, SEEDS - first) }, (_, at) =>
      randomCase(first + at),
    );
    for (const [at, line] of nativeAnswers(cases).entries()) {
      const [{ grid }, actual, expected] = [cases[at], answers(cases[at]), JSON.parse(line)];
      assert.deepEqual(Object.keys(actual), Object.keys(expected), `seed ${first + at}`);
      for (const [query, numbers] of Object.entries(actual)) {
        const tolerance = grid.moves === "any" ? 1e-9 : 0;
        assertSame(numbers, expected[query], tolerance, `seed ${first + at}, ${query}`);
        if (numbers === "refused" || numbers.length === 0) continue;
        for (const name of Object.keys(grid)) answered.add(`${query} with ${name}`);
      }
    }
  }
  // A new rule fails here until the random grids draw it.
  const names = [...LAYERS, ...Object.keys(new Grid({ cost: [[1]] }).rules)];
  const queries = ["fieldFrom", "fieldTo", "route", "matrix", "update", "prepared"];
  const wanted = names.flatMap((name) => queries.map((query) => `${query} with ${name}`));
  assert.deepEqual(
    wanted.filter((it) => !answered.has(it)),
    [],
  );
});

// A copy of a result has the same cells and numbers.

import assert from "node:assert/strict";
import { test } from "node:test";
import { MessageChannel, receiveMessageOnPort } from "node:worker_threads";
import { Grid } from "wayfield";
import { drawn } from "./support/drawn.js";
import { checkLaw, unlessRefused } from "./support/laws.js";

const FACTS = ["cost", "length", "arrived", "startIndex", "goalIndex", "facing"];
const ROUTE = [...FACTS, "cells", "costs", "turns", "points", "jumps", "snapped"];
const FIELD = ["shape", "distance", "direction", "nearest", "snapped"];

const throughJson = (value) => JSON.parse(JSON.stringify(value));

/** A value as JSON holds it: with plain arrays, and null for Infinity. */
function inJson(value) {
  if (ArrayBuffer.isView(value)) return Array.from(value, inJson);
  return value === Infinity ? null : value;
}

/** Copies `result` before any of its properties has been read. */
function assertCopies(result, names) {
  const [clone, json] = [structuredClone(result), throughJson(result)];
  const expected = (form) => Object.fromEntries(names.map((name) => [name, form(result[name])]));
  assert.deepEqual(
    clone,
    expected((it) => it),
  );
  assert.deepEqual(json, expected(inJson));
}

test("a route that is posted or written as JSON has its cells", () => {
  const route = drawn(["S.", "#E"]).route("S", "E");
  const { port1, port2 } = new MessageChannel();
  port1.postMessage({ routes: [route, null] });
  const [posted] = receiveMessageOnPort(port2).message.routes;
  port1.close();
  assert.deepEqual([posted.cost, posted.cells], [2, Int32Array.of(0, 0, 0, 1, 1, 1)]);
  assert.deepEqual(throughJson([route])[0].cells, [0, 0, 0, 1, 1, 1]);
});

test("JSON has null where a field is unreached", () => {
  assert.deepEqual(throughJson(drawn(["S.#"]).fieldFrom("S")).distance, [0, 1, null]);
});

test("a field that is out of date is not copied in silence", () => {
  const grid = drawn(["S.E"]);
  const field = grid.fieldFrom("S");
  grid.set("E", { cost: 2 });
  for (const copy of [structuredClone, JSON.stringify]) assert.throws(() => copy(field), /update/);
});

test("structuredClone and JSON keep every result, under every rule", () => {
  const names = [
    "route",
    "routes",
    "field",
    "whole",
    "updated",
    "fieldRoute",
    "corridor",
    "matrix",
  ];
  checkLaw(names, function* ({ sources, goals, fieldOptions, routeOptions, ...given }) {
    const grid = unlessRefused(() => new Grid(given.grid));
    if (!grid) return;
    const out = new Uint32Array(grid.shape[0] * grid.shape[1]);
    const updated = () => {
      const field = grid.fieldFrom(sources, fieldOptions);
      structuredClone(field);
      grid.set(given.edited, given.changes);
      field.update();
      return field;
    };
    const queries = {
      route: [ROUTE, () => grid.route(sources, goals, routeOptions)],
      routes: [ROUTE, () => grid.routes(sources[0], goals, routeOptions).findLast(Boolean)],
      field: [FIELD, () => grid.fieldTo(sources, fieldOptions)],
      whole: [FIELD, () => grid.fieldFrom(sources, { ...fieldOptions, out })],
      fieldRoute: [ROUTE, () => grid.fieldFrom(sources, fieldOptions).route(goals[0])],
      corridor: [["distance", "cost"], () => grid.corridor(sources, goals, { snap: 100 })],
      updated: [FIELD, updated],
    };
    for (const [name, [properties, query]] of Object.entries(queries)) {
      const result = unlessRefused(query);
      if (!result) continue;
      assertCopies(result, properties);
      yield name;
    }
    const matrix = unlessRefused(() => grid.matrix(sources, goals));
    if (!matrix) return;
    assert.deepEqual(structuredClone(matrix), matrix);
    assert.deepEqual(Object.values(throughJson(matrix)), inJson(matrix));
    yield "matrix";
  });
});

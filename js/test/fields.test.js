import assert from "node:assert/strict";
import { test } from "node:test";
import { AT_SOURCE, BY_LINK, Grid, STEPS, UNREACHED } from "wayfield";
import { drawn } from "./support/drawn.js";

test("sources may be cells in any form, a typed array, a mask or a character", () => {
  const grid = drawn(["a.#.a"]);
  const forms = [[[0, 0], { row: 0, col: 4 }], [{ x: 0, y: 0 }, [0, 4]], Int32Array.of(0, 0, 0, 4)];
  for (const sources of [...forms, { mask: [[1, 0, 1, 0, 1]] }, "a"]) {
    assert.deepEqual([...grid.fieldFrom(sources).distance], [0, 1, Infinity, 1, 0]);
  }
});

test("a field takes starts, a limit and a snap", () => {
  const grid = drawn(["a...b#"]);
  const field = grid.fieldFrom(
    [
      [0, 0],
      [0, 5],
    ],
    { start: [0, 0.5], limit: 1.6, snap: 1 },
  );
  assert.deepEqual([...field.distance], [0, 1, Infinity, 1.5, 0.5, Infinity]);
  assert.deepEqual([...field.nearest], [0, 0, -1, 1, 1, -1]);
  assert.deepEqual(field.snapped, [{ from: [0, 5], to: [0, 4] }]);
  assert.equal(grid.fieldFrom("b", { start: [[1, 2, 3, 4, 5, 6]] }).distance[4], 5);
});

test("directions, steps and headings lead to the source", () => {
  const field = new Grid({ passable: [[1, 1, 0, 1]], links: [[[0, 3], [0, 1], 2]] }).fieldTo([
    0, 0,
  ]);
  const [source, west, wall, link] = field.direction;
  assert.deepEqual([source, STEPS[west], wall, link], [AT_SOURCE, [0, -1], UNREACHED, BY_LINK]);
  assert.deepEqual([field.step([0, 3]), field.step([0, 0])], [[0, 1], null]);
  assert.equal(field.step([0, 1], { avoid: [[0, 0]] }), null);
  assert.deepEqual([...field.heading([0, 1.2])], [0, -1]);
  assert.deepEqual([...field.route([0, 3]).jumps], [0]);
});

test("out is written to, and a Uint32Array asks for whole numbers", () => {
  const grid = drawn(["S.#."]);
  const out = new Uint32Array(4);
  assert.equal(grid.fieldFrom("S", { out }).distance, out);
  assert.deepEqual([...out], [0, 1, 2 ** 32 - 1, 2 ** 32 - 1]);
});

test("a field given as out hands its array on, and is spent", () => {
  const grid = drawn(["S.E"]);
  const first = grid.fieldFrom("S");
  const second = grid.fieldFrom("E", { out: first });
  assert.equal(second.distance, first.distance);
  assert.deepEqual([...second.distance], [2, 1, 0]);
  assert.throws(() => first.route("E"), /the field has been freed/);
});

test("a Float32Array asks for a search in 32-bit floats", () => {
  const cost = [Array.from({ length: 300 }, (_, col) => 0.1 + col / 7)];
  const field = new Grid({ cost }).fieldFrom([0, 0], { out: new Float32Array(300) });
  let sum = 0;
  const right = cost[0].map((it, col) => {
    sum = col ? Math.fround(sum + Math.fround(it)) : 0;
    return sum;
  });
  assert.deepEqual([...field.distance], right);
  const any = new Grid({ cost, moves: "any" });
  assert.throws(() => any.fieldFrom([0, 0], { out: new Float32Array(300) }), /Float64Array/);
});

// In a mask 0 forbids a step, and as a factor it makes the step free.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Grid } from "wayfield";

/** The cost of going west to the first cell from each. */
const west = (W) => [...new Grid({ cost: [[1, 1, 1]], steps: { W } }).fieldTo([0, 0]).distance];

test("integers of only 0 and 1 are refused, with the ways to settle it", () => {
  const types = [Uint8Array, Uint8ClampedArray, Int8Array, Uint16Array, Int32Array, Array];
  const layers = types.flatMap((type) => [type.of(1, 1, 0), [type.of(0, 0, 0)]]);
  for (const layer of [...layers, Uint8Array.of(255, 255, 0)]) {
    assert.throws(() => west(layer), /step W .*\{ mask \}.*floats/s);
  }
});

test("0 in a mask forbids the step, as false does", () => {
  const masks = [Uint8Array.of(1, 255, 0), [[1, 1, 0]], [true, true, false], [1, 0.5, NaN]];
  for (const layer of [...masks.map((mask) => ({ mask })), [[true, true, false]]]) {
    assert.deepEqual(west(layer), [0, 1, Infinity]);
  }
});

test("0 among floats, or among other integers, makes the step free", () => {
  for (const layer of [Float32Array.of(1, 1, 0), [Float64Array.of(1, 1, 0)], [[2, 1, 0]]]) {
    assert.deepEqual(west(layer), [0, 1, 1]);
  }
});

test("a grid keeps the meaning of its steps when it is built again", () => {
  const steps = { W: { mask: [[1, 0]] }, E: Float32Array.of(0, 1) };
  const again = new Grid({ cost: [[1, 1]], steps }).replace({ moves: 8 });
  assert.deepEqual([...again.matrix(Int32Array.of(0, 0, 0, 1))], [0, 0, Infinity, 0]);
});

test("a mask is checked as a layer is", () => {
  assert.throws(() => west({ mask: [1, 0] }), /the mask of step W has 2 values/);
  assert.throws(() => west({ masks: [1, 0, 1] }), /step W has no option "masks"/);
});

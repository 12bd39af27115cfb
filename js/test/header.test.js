import assert from "node:assert/strict";
import { test } from "node:test";
import { Grid } from "wayfield";

test("a header of numbers is refused until it is settled", () => {
  const cost = "0,1,2,3,4,5,6,7\n5,5,5,5,5,5,5,5\n";
  assert.throws(() => Grid.fromText({ cost }), /header: "yes" or header: "no"/);
  const rows = (header) => Grid.fromText({ cost }, { header }).shape[0];
  assert.deepEqual(["yes", true, "no", false].map(rows), [1, 1, 2, 2]);
});

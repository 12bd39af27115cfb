import assert from "node:assert/strict";
import { test } from "node:test";
import { claims, examples, printed } from "./support/examples.js";

for (const [index, code] of examples("docs/javascript.md").entries()) {
  test(`example ${index + 1} of the manual prints what it claims`, () => {
    assert.deepEqual(printed(code, new URL(".", import.meta.url)), claims(code));
  });
}

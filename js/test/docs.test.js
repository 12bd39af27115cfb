import assert from "node:assert/strict";
import { test } from "node:test";
import { claims, examples, printed } from "./support/examples.js";

const PAGES = [
  "docs/javascript.md",
  "docs/links.md",
  "docs/many-units.md",
  "tests/released/manual/README.md",
  "tests/released/manual/docs/javascript.md",
];

for (const page of PAGES) {
  for (const [index, code] of examples(page).entries()) {
    test(`example ${index + 1} of ${page} prints what it claims`, () => {
      assert.deepEqual(printed(code, new URL(".", import.meta.url)), claims(code));
    });
  }
}

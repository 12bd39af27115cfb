import assert from "node:assert/strict";
import { test } from "node:test";
import * as own from "../dist/utf8.js";
import { random } from "./support/random.js";

test("the package's UTF-8 is that of TextEncoder and TextDecoder", () => {
  const { pick } = random(1);
  const pieces = [
    "a",
    "%",
    "%41",
    "%u0041",
    "\0",
    "\x80",
    "é",
    "→",
    "🏁",
    "\ufeff",
    "\ud800",
    "\udc00",
  ];
  for (const length of [0, 1, 2, 3, 5, 8, 200_000]) {
    const text = Array.from({ length }, () => pick(...pieces)).join("");
    const bytes = new own.TextEncoder().encode(text);
    assert.deepEqual(bytes, new TextEncoder().encode(text));
    assert.equal(new own.TextDecoder().decode(bytes), text.toWellFormed());
  }
  const row = "█".repeat(2_000_000);
  assert.equal(new own.TextDecoder().decode(new own.TextEncoder().encode(row)), row);
});

// Each mistake in tests/mistakes.json gets the explanation that the command and Python give.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { drawn } from "./support/drawn.js";

const MISTAKES = JSON.parse(readFileSync(new URL("../../tests/mistakes.json", import.meta.url)));

/** A message without the way that its front end spells options and cells. */
const words = (text) => text.toLowerCase().replace(/at (?=\()|help:|[^a-z0-9]/g, "");

function inCamelCase(options = {}) {
  const camel = (name) => name.replace(/_(.)/g, (_, initial) => initial.toUpperCase());
  return Object.fromEntries(Object.entries(options).map(([name, value]) => [camel(name), value]));
}

function explanation({ map, rules, starts, goals, via, options }) {
  try {
    const grid = drawn(map.split("/"), inCamelCase(rules));
    if (goals) return grid.explain(starts, goals, { via, ...inCamelCase(options) });
    grid.fieldFrom(starts, inCamelCase(options));
  } catch (error) {
    return error.message;
  }
  return null;
}

for (const row of MISTAKES) {
  test(`explains ${row.mistake}`, () => {
    const why = explanation(row) ?? "it was accepted";
    assert.ok(words(why).startsWith(words(row.says)), why);
  });
}

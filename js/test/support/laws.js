// Runs a law over small seeded grids.

import assert from "node:assert/strict";
import { randomCase } from "./random.js";

const SEEDS = Number(process.env.WAYFIELD_SEEDS ?? 600);

/** What `query` gives, or undefined if it is refused. A trap is no refusal. */
export function unlessRefused(query) {
  try {
    return query();
  } catch (error) {
    if (error.constructor !== Error) throw error;
  }
}

/**
 * Calls `law` with the case of each seed, and the seed. It yields the name of each check that it
 * passes, and each of `names` must come in at least one seed of twenty.
 */
export function checkLaw(names, law) {
  const counts = Object.fromEntries(names.map((name) => [name, 0]));
  for (let seed = 0; seed < SEEDS; seed++) {
    try {
      for (const name of law(randomCase(seed, [1, 3, 6]), seed)) counts[name]++;
    } catch (cause) {
      throw new Error(`seed ${seed}: ${cause.message}`, { cause });
    }
  }
  for (const name of names) assert.ok(counts[name] >= SEEDS / 20, `${name}: only ${counts[name]}`);
}

// The values that `Grid.set` takes.

import { checkOptions, isList, wrongType } from "./checks.js";

/** New values for some cells. Each layer takes one value for them all, or one for each. */
export interface Changes {
  /** Opens or blocks the cells. They are then no longer unknown. */
  passable?: boolean | number | ArrayLike<boolean | number>;
  /** Their cost. Infinity and NaN block them. */
  cost?: number | ArrayLike<number>;
  /** Their height, on a grid that has heights. NaN blocks them. */
  height?: number | ArrayLike<number>;
}

const LAYERS = ["passable", "cost", "height"] as const;

/** For each layer that changes, a value for each of `count` cells. */
export function asValues(changes: Changes, count: number): (Float64Array | undefined)[] {
  checkOptions("set", changes, LAYERS);
  if (LAYERS.every((name) => changes[name] == null)) {
    throw new TypeError("set needs passable, cost or height");
  }
  return LAYERS.map((name) => forEach(name, changes[name], count));
}

function forEach(name: string, given: unknown, count: number): Float64Array | undefined {
  if (given == null) return undefined;
  if (!isList(given)) return new Float64Array(count).fill(asValue(name, given));
  if (given.length !== count) {
    throw new Error(
      `${name} needs one value, or one for each of ${count} cells, not ${given.length}`,
    );
  }
  return Float64Array.from(given, (value) => asValue(name, value));
}

function asValue(name: string, value: unknown): number {
  if (name === "passable") {
    if (typeof value === "boolean" || value === 0 || value === 1) return Number(value);
    throw wrongType(name, "true or false (1 or 0)", value);
  }
  if (typeof value !== "number") throw wrongType(name, "a number", value);
  return value;
}

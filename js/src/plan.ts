// A plan: where each unit is at each tick. It is plain data.

import { checkOptions, optional, wrongType } from "./checks.js";
import { asJson } from "./copies.js";
import type { GridCore } from "./grid-core.js";
import { asPlaces, type PlacesLike } from "./places.js";

export interface PlanOptions {
  /** The seconds to spend on a better plan. Without it, the same input gives the same plan. */
  improve?: number;
  /** The seconds that the search for a first plan may take: 30 by default. */
  timeout?: number;
  /** Chooses how ties fall. */
  seed?: number;
}

/**
 * A path for each unit, on which no two are ever in one cell, swap cells or cross on diagonals.
 * It needs no freeing. A copy of it has its properties, but no methods.
 */
export class Plan {
  /** The tick at which the last unit arrives. The units are on their starts at tick 0. */
  readonly ticks: number;
  /** Unit after unit, the row and the column at each tick from 0 to `ticks`. */
  readonly cells: Int32Array;
  /** For each unit, the tick from which it stays on its goal. */
  readonly arrivals: Int32Array;
  /** The sum of the arrivals. */
  readonly cost: number;
  /** The sum of the fewest ticks that each unit would take alone. No plan costs less. */
  readonly lowerBound: number;

  /** @internal */
  constructor(packed: Float64Array, cols: number) {
    const firsts: number[] = [];
    for (let at = 1; at < packed.length; at += packed[at] + 2) firsts.push(at + 1);
    this.arrivals = Int32Array.from(firsts, (first) => packed[first - 1]);
    this.ticks = this.arrivals.reduce((last, tick) => Math.max(last, tick), 0);
    this.cost = this.arrivals.reduce((sum, tick) => sum + tick, 0);
    this.lowerBound = packed[0];
    this.cells = new Int32Array(2 * firsts.length * (this.ticks + 1));
    let next = 0;
    for (const [unit, first] of firsts.entries()) {
      for (let tick = 0; tick <= this.ticks; tick++) {
        const index = packed[first + Math.min(tick, this.arrivals[unit])];
        this.cells[next++] = Math.floor(index / cols);
        this.cells[next++] = index % cols;
      }
    }
  }

  /** The row and the column of each unit at `tick`. After the last tick they are on their goals. */
  at(tick: number): Int32Array {
    if (!Number.isInteger(tick) || tick < 0) throw wrongType("tick", "a whole number from 0", tick);
    const [first, stride] = [2 * Math.min(tick, this.ticks), 2 * (this.ticks + 1)];
    const number = (_: number, at: number) => this.cells[first + (at >> 1) * stride + (at & 1)];
    return new Int32Array(2 * this.arrivals.length).map(number);
  }

  /** What `JSON.stringify` writes: every property, with plain arrays. */
  toJSON(): Record<string, unknown> {
    return asJson(this);
  }
}

/** @internal */
export function solvePlan(
  grid: GridCore,
  starts: PlacesLike,
  goals: PlacesLike,
  options: PlanOptions,
): Plan | null {
  checkOptions("plan", options, ["improve", "timeout", "seed"]);
  const improve = optional("improve", options.improve, "number", 0);
  const timeout = optional("timeout", options.timeout, "number", undefined);
  const seed = optional("seed", options.seed, "number", 0);
  if (!Number.isSafeInteger(seed) || seed < 0) {
    throw wrongType("seed", "a whole number from 0", seed);
  }
  const [from, to] = [asPlaces("starts", starts, grid), asPlaces("goals", goals, grid)];
  const packed = grid.use((it) => it.plan(from.cells, to.cells, improve, timeout, seed));
  return packed ? new Plan(packed, grid.shape[1]) : null;
}

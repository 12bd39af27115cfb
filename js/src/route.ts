// A route. It is plain data, in one array whose layout the engine's `Route::pack` defines.

import type { GridCore } from "./grid-core.js";
import { withRoom } from "./handle.js";
import { routeJumps, routePoints, routeTurns } from "./native.js";
import { asSnapped, type Cell, type Snapped } from "./places.js";

const FACTS = 5;
const [CELLS, COSTS, SNAPPED] = [0, 1, 2];

/**
 * One shortest path. Its cells run in the order of travel, and include both ends. Iterating over it
 * gives each as `[row, col]`. It needs no freeing.
 */
export class Route implements Iterable<Cell> {
  /** The sum of the costs of its steps, links and turns. */
  readonly cost: number;
  /** The sum of its steps' lengths, whatever they cost. */
  readonly length: number;
  /** Whether it ends at its goal, and not merely as close to it as can be. */
  readonly arrived: boolean;
  /** Which of the starts it leaves from. */
  readonly startIndex: number;
  /** Which of the goals it leads to. */
  readonly goalIndex: number;

  readonly #grid: GridCore;
  /** The version of the grid that it was found on. */
  readonly #version: number;
  readonly #packed: Float64Array;
  #cells?: Int32Array;
  #costs?: Float64Array;
  #turns?: Int32Array;
  #points?: Float64Array;

  /** @internal */
  constructor(grid: GridCore, packed: Float64Array, startIndex?: number, goalIndex?: number) {
    this.cost = packed[0];
    this.length = packed[1];
    this.arrived = packed[2] === 1;
    this.startIndex = startIndex ?? packed[3];
    this.goalIndex = goalIndex ?? packed[4];
    this.#grid = grid;
    this.#version = grid.version;
    this.#packed = packed;
  }

  /** @internal */
  static packed(route: Route): Float64Array {
    return route.#packed;
  }

  /** The row and the column of every cell, one after the other. */
  get cells(): Int32Array {
    this.#cells ??= new Int32Array(this.#list(CELLS));
    return this.#cells;
  }

  /** The cost so far at each cell, starting at 0. */
  get costs(): Float64Array {
    this.#costs ??= this.#list(COSTS).slice();
    return this.#costs;
  }

  /** Only the two ends and the cells where the route bends, in the form of `cells`. */
  get turns(): Int32Array {
    this.#turns ??= withRoom(() => routeTurns(this.#packed));
    return this.#turns;
  }

  /** The line that the route follows, with the centres of cells at whole numbers. */
  get points(): Float64Array {
    this.#points ??= withRoom(() => routePoints(this.#packed));
    return this.#points;
  }

  /** Each `n` such that the route leaves its `n`th cell by a link. */
  get jumps(): Int32Array {
    return withRoom(() => routeJumps(this.#packed));
  }

  /** Each blocked place that `snap` moved. */
  get snapped(): Snapped[] {
    return asSnapped(this.#list(SNAPPED));
  }

  /** Few points, in the form of `points`, to travel straight between. */
  waypoints(): Float64Array {
    if (this.#version !== this.#grid.version) {
      throw new Error("this route is out of date: its grid has changed, so find it again");
    }
    return this.#grid.use((grid) => grid.waypoints(this.#packed));
  }

  *[Symbol.iterator](): Iterator<Cell> {
    const cells = this.#list(CELLS);
    for (let at = 0; at < cells.length; at += 2) yield [cells[at], cells[at + 1]];
  }

  #list(index: number): Float64Array {
    let at = FACTS;
    for (let skipped = 0; skipped < index; skipped++) at += 1 + this.#packed[at];
    return this.#packed.subarray(at + 1, at + 1 + this.#packed[at]);
  }
}

// A route. It is plain data, in one array whose layout the engine's `Route::pack` defines.

import { asJson, gettersOf } from "./copies.js";
import type { GridCore } from "./grid-core.js";
import { withRoom } from "./handle.js";
import type { StepName } from "./layers.js";
import { routeJumps, routePoints, routeTurns, stepNames } from "./native.js";
import { asSnapped, type Cell, type Snapped } from "./places.js";
import { overlayOf, type Request } from "./request.js";
import { STATE, setState } from "./state.js";

const FACTS = 6;
const [CELLS, COSTS, SNAPPED] = [0, 1, 2];
const STEP_NAMES = stepNames() as StepName[];

/** Which places of a batch a route joins, where its packed form does not tell. */
export interface BatchIndexes {
  startIndex?: number;
  goalIndex?: number | undefined;
}

interface State {
  readonly grid: GridCore;
  /** The version of the grid that the route was found on. */
  readonly version: number;
  readonly packed: Float64Array;
  /** Its query, if that has places which its waypoints must keep to. */
  readonly overlay: Request | undefined;
  cells?: Int32Array;
  costs?: Float64Array;
  turns?: Int32Array;
  points?: Float64Array;
}

/**
 * One shortest path. Its cells run in the order of travel, and include both ends. Iterating over it
 * gives each as `[row, col]`. It needs no freeing. A copy of it has its properties, but no methods.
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
  /** The heading that it ends with. It is null after a link, and with any-angle moves. */
  readonly facing: StepName | null;

  /** @internal */
  declare readonly [STATE]: () => State;

  /** @internal */
  constructor(grid: GridCore, packed: Float64Array, request?: Request, batch?: BatchIndexes) {
    this.cost = packed[0];
    this.length = packed[1];
    this.arrived = packed[2] === 1;
    this.startIndex = batch?.startIndex ?? packed[3];
    this.goalIndex = batch?.goalIndex ?? packed[4];
    this.facing = STEP_NAMES[packed[5]] ?? null;
    const overlay = request && overlayOf(request, batch && this.startIndex);
    setState(this, { grid, version: grid.version, packed, overlay } satisfies State);
    addGetters(this);
  }

  /** @internal */
  static packed(route: Route): Float64Array {
    return route[STATE]().packed;
  }

  /** The row and the column of every cell, one after the other. */
  get cells(): Int32Array {
    const state = this[STATE]();
    state.cells ??= new Int32Array(list(state, CELLS));
    return state.cells;
  }

  /** The cost so far at each cell, starting at 0. */
  get costs(): Float64Array {
    const state = this[STATE]();
    state.costs ??= list(state, COSTS).slice();
    return state.costs;
  }

  /** Only the two ends and the cells where the route bends, in the form of `cells`. */
  get turns(): Int32Array {
    const state = this[STATE]();
    state.turns ??= withRoom(() => routeTurns(state.packed));
    return state.turns;
  }

  /** The line that the route follows, with the centres of cells at whole numbers. */
  get points(): Float64Array {
    const state = this[STATE]();
    state.points ??= withRoom(() => routePoints(state.packed));
    return state.points;
  }

  /** Each `n` such that the route leaves its `n`th cell by a link. */
  get jumps(): Int32Array {
    return withRoom(() => routeJumps(this[STATE]().packed));
  }

  /** Each blocked place that `snap` moved. */
  get snapped(): Snapped[] {
    return asSnapped(list(this[STATE](), SNAPPED));
  }

  /** Few points, in the form of `points`, to travel straight between. */
  waypoints(): Float64Array {
    const { grid, version, packed, overlay } = this[STATE]();
    if (version !== grid.version) {
      throw new Error("this route is out of date: its grid has changed, so find it again");
    }
    return grid.use((it) => it.waypoints(packed, overlay));
  }

  /** What `JSON.stringify` writes: every property, with plain arrays. */
  toJSON(): Record<string, unknown> {
    return asJson(this);
  }

  *[Symbol.iterator](): Iterator<Cell> {
    const cells = list(this[STATE](), CELLS);
    for (let at = 0; at < cells.length; at += 2) yield [cells[at], cells[at + 1]];
  }
}

const addGetters = gettersOf(Route.prototype);

function list({ packed }: State, index: number): Float64Array {
  let at = FACTS;
  for (let skipped = 0; skipped < index; skipped++) at += 1 + packed[at];
  return packed.subarray(at + 1, at + 1 + packed[at]);
}

// The grid and its searches.

import { checkOptions, optional, output, required, wrongType } from "./checks.js";
import { asJson } from "./copies.js";
import { Crowd, type GoalLike } from "./crowd.js";
import { asValues, type Changes } from "./edits.js";
import { type Distances, Field, type FieldOptions } from "./field.js";
import { copyData, GridCore } from "./grid-core.js";
import { copyLayers, LAYER_OPTIONS, type LayerCopies, type Shape } from "./layers.js";
import { type Link, unpackLinks } from "./links.js";
import {
  asOneCell,
  asPlaces,
  type Cell,
  type CellLike,
  count,
  find,
  type PlacesLike,
  pairs,
  toCell,
} from "./places.js";
import { type Plan, type PlanOptions, solvePlan } from "./plan.js";
import {
  asRequest,
  QUERY_OPTIONS,
  type QueryOptions,
  type Request,
  ROUTE_OPTIONS,
  type RouteOptions,
  type TurnCost,
} from "./request.js";
import { type BatchIndexes, Route } from "./route.js";
import { type GridOptions, RULE_NAMES, type Rules } from "./rules.js";
import { STATE, setState } from "./state.js";
import { readText, type TextLayers, type TextOptions } from "./text.js";

/** The cost of the best route through each cell. */
export interface Corridor {
  /** Those costs, row after row, with Infinity where there is no such route. */
  distance: Float64Array;
  /** The least of them: the cost of the best route of all. */
  cost: number;
}

export interface SightOptions {
  /** Lets the cells of the two ends be blocked, so that a wall can be seen. */
  blockedEnds?: boolean;
}

/** A cell that is one step or link away, with the least cost of going there. */
export interface Neighbour {
  cell: Cell;
  cost: number;
}

const OPTIONS = [...LAYER_OPTIONS, "links", ...RULE_NAMES];

/**
 * A map with its rules of movement. A step costs its length times its charge.
 *
 * ```js
 * const grid = new Grid({ cost: [[1, 9, 1], [1, 1, 1]], moves: 8 });
 * ```
 */
export class Grid {
  /** @internal */
  declare readonly [STATE]: () => GridCore;

  /** Builds a grid from copies of the layers. */
  constructor(options: GridOptions) {
    if (options instanceof GridCore) {
      setState(this, options);
      return;
    }
    if (Array.isArray(options))
      throw new TypeError("name the layer: { passable: rows } or { cost: rows }");
    checkOptions("Grid", options, OPTIONS);
    setState(this, GridCore.of(options));
  }

  /** Reads a text map, in which "#" is a wall, as the command does. Its characters name places. */
  static fromText(text: string | TextLayers, options: TextOptions = {}): Grid {
    return new Grid(readText(text, options));
  }

  /** `[rows, cols]`. */
  get shape(): Shape {
    return this[STATE]().shape;
  }

  /** The rules in force, as the constructor takes them. One that is off is null. */
  get rules(): Required<Rules> {
    return this[STATE]().use((grid) => grid.rules(true)) as Required<Rules>;
  }

  /** The links, as they were given. */
  get links(): Link<Cell>[] {
    return unpackLinks(this[STATE]().use((grid) => grid.links()));
  }

  /** What `fromText` assumed, and what you should check. */
  get notes(): readonly string[] {
    return this[STATE]().notes;
  }

  /** Copies of the layers, as the constructor takes them. */
  layers(): LayerCopies {
    return this[STATE]().use(copyLayers);
  }

  /** A new grid with some layers or rules changed. Null removes one. */
  replace(changes: Omit<GridOptions, "shape">): Grid {
    checkOptions("replace", changes, OPTIONS.slice(1));
    const given = Object.entries(changes).filter(([, value]) => value !== undefined);
    const core = this[STATE]();
    const { rules: own, drawings } = core;
    // Any-angle moves have a charge of their own.
    const kept = changes.moves === "any" ? { ...own, charge: null } : own;
    const options = { ...core.use(copyData), ...kept, ...Object.fromEntries(given) };
    return new Grid(GridCore.of(options, drawings));
  }

  /**
   * Changes cells in place, in a time that grows with the change. A mask's cells come row by row,
   * blocked ones included. After an error nothing has changed. Fields are out of date until their
   * `update`.
   */
  set(places: PlacesLike, changes: Changes): void {
    const core = this[STATE]();
    const where = asPlaces("places", places, core);
    const [passable, cost, height] = asValues(changes, count(where));
    core.use((grid) => grid.set(where.cells, passable, cost, height));
    core.changed();
  }

  /**
   * Spends the time of a few dozen fields now, to make later routes faster. Costs stay the same,
   * though ties may fall otherwise. `memory` is the most bytes to keep; the default suits the rules.
   */
  prepare(options: { memory?: number } = {}): void {
    checkOptions("prepare", options, ["memory"]);
    const memory = optional("memory", options.memory, "number", undefined);
    if (!((memory ?? 0) >= 0)) throw wrongType("memory", "a number of bytes", memory);
    const core = this[STATE]();
    core.use((grid) => grid.prepare(memory));
    core.preparation = { memory };
  }

  /** The cost of travelling from the nearest source to each cell. */
  fieldFrom<D extends Distances = Float64Array>(
    sources: PlacesLike,
    options: FieldOptions<D> = {},
  ): Field<D> {
    return new Field(this[STATE](), false, sources, options);
  }

  /** The cost of travelling from each cell to the nearest source. */
  fieldTo<D extends Distances = Float64Array>(
    sources: PlacesLike,
    options: FieldOptions<D> = {},
  ): Field<D> {
    return new Field(this[STATE](), true, sources, options);
  }

  /**
   * The cheapest route, or null if there is none or an end is blocked. Given several starts or
   * goals, it joins the best pair.
   */
  route(start: PlacesLike, goal: PlacesLike, options?: RouteOptions): Route | null {
    const core = this[STATE]();
    const from = toCell(start);
    const to = toCell(goal);
    if (from && to && options === undefined) {
      const packed = core.use((grid) => grid.plainRoute(from[0], from[1], to[0], to[1]));
      return asRoute(core, packed);
    }
    const ends = [asPlaces("start", start, core), asPlaces("goal", goal, core)];
    const request = asRequest(core, ends, "route", options ?? {}, ROUTE_OPTIONS);
    const packed = core.use((grid) => grid.route(request));
    return asRoute(core, packed, request);
  }

  /** Why `route` gives no route with these arguments, or null if it gives one. */
  explain(start: PlacesLike, goal: PlacesLike, options: RouteOptions = {}): string | null {
    const core = this[STATE]();
    const ends = [asPlaces("start", start, core), asPlaces("goal", goal, core)];
    const request = asRequest(core, ends, "explain", options, ROUTE_OPTIONS);
    return core.use((grid) => grid.explain(request)) ?? null;
  }

  /**
   * The route from each start to the goal of the same index. A lone start or goal serves every
   * pair. With `each`, every start is joined to the best of all the goals.
   */
  routes(
    starts: PlacesLike,
    goals: PlacesLike,
    options: RouteOptions & { each?: boolean } = {},
  ): (Route | null)[] {
    const core = this[STATE]();
    const ends = [asPlaces("starts", starts, core), asPlaces("goals", goals, core)];
    const request = asRequest(core, ends, "routes", options, [...ROUTE_OPTIONS, "each"]);
    const found = core.use((grid) => grid.routes(request));
    const [[first, last], each] = [ends.map(count), options.each];
    return found.map((it, at) =>
      asRoute(core, it, request, {
        startIndex: at % first,
        goalIndex: each ? undefined : at % last,
      }),
    );
  }

  /** The route from each place to each of the others, or else to each of `goals`. */
  allRoutes(
    places: PlacesLike,
    goals?: PlacesLike | null,
    options: QueryOptions = {},
  ): (Route | null)[] {
    const core = this[STATE]();
    const ends = [asPlaces("places", places, core)];
    if (goals != null) ends.push(asPlaces("goals", goals, core));
    const request = asRequest(core, ends, "allRoutes", options, QUERY_OPTIONS);
    return core.use((grid) => grid.allRoutes(request)).map((it) => asRoute(core, it, request, {}));
  }

  /**
   * The cost from each source (a row) to each target (a column), or Infinity with no route.
   * Without `targets`, the sources serve as both.
   */
  matrix(
    sources: PlacesLike,
    targets?: PlacesLike | null,
    options: QueryOptions & { turnCost?: TurnCost; limit?: number; out?: Float64Array } = {},
  ): Float64Array {
    const core = this[STATE]();
    const from = asPlaces("sources", sources, core);
    const to = targets == null ? from : asPlaces("targets", targets, core);
    const request = asRequest(core, [from, to], "matrix", options, [
      ...QUERY_OPTIONS,
      "turnCost",
      "limit",
      "out",
    ]);
    // The module counts in 32 bits.
    if (count(from) * count(to) >= 2 ** 28) {
      throw new RangeError(`there is not enough memory for ${count(from)} × ${count(to)} costs`);
    }
    const out = output<Float64Array>(options.out, Float64Array, count(from) * count(to));
    core.use((grid) => grid.matrix(request, out));
    return out;
  }

  /** The cost of the best route that passes through each cell, or null if there is no route. */
  corridor(
    starts: PlacesLike,
    goals: PlacesLike,
    options: QueryOptions & { out?: Float64Array } = {},
  ): Corridor | null {
    const core = this[STATE]();
    const ends = [asPlaces("starts", starts, core), asPlaces("goals", goals, core)];
    const request = asRequest(core, ends, "corridor", options, [...QUERY_OPTIONS, "out"]);
    const distance = output<Float64Array>(options.out, Float64Array, core.cells);
    const cost = core.use((grid) => grid.corridor(request, distance));
    if (cost === undefined) return null;
    const corridor = { distance, cost };
    return Object.defineProperty(corridor, "toJSON", { value: () => asJson(corridor) });
  }

  /**
   * Brings each unit from its start to its own goal, without collisions. It is null if it is proved
   * that the units block each other, and throws a `TimeoutError` if neither is found in time.
   */
  plan(starts: PlacesLike, goals: PlacesLike, options: PlanOptions = {}): Plan | null {
    return solvePlan(this[STATE](), starts, goals, options);
  }

  /**
   * Units on `cells` that move one tick at a time, without collisions. `goals` is one goal, or an
   * array with one for each unit. So several cells that make one goal go in an array of their own.
   */
  crowd(cells: PlacesLike, goals: GoalLike | readonly GoalLike[]): Crowd {
    return new Crowd(this[STATE](), cells, goals);
  }

  /** How many of the routes pass each cell. */
  density(routes: readonly (Route | null)[]): Uint32Array {
    const isRoute = (it: unknown) => it === null || it instanceof Route;
    if (!Array.isArray(routes) || !routes.every(isRoute)) {
      throw wrongType("routes", "an array of routes", routes);
    }
    const packed = routes.filter((route) => route !== null).map(Route.packed);
    const core = this[STATE]();
    const out = new Uint32Array(core.cells);
    core.use((grid) => grid.density(packed, out));
    return out;
  }

  /** Whether the straight line between two points is free. Arrays of points give 1 or 0 for each. */
  lineOfSight(a: CellLike, b: CellLike, options?: SightOptions): boolean;
  lineOfSight(a: PlacesLike, b: PlacesLike, options?: SightOptions): Uint8Array;
  lineOfSight(a: PlacesLike, b: PlacesLike, options: SightOptions = {}): boolean | Uint8Array {
    checkOptions("lineOfSight", options, ["blockedEnds"]);
    const blockedEnds = optional("blockedEnds", options.blockedEnds, "boolean", false);
    const core = this[STATE]();
    const [from, to] = [asPlaces("a", a, core), asPlaces("b", b, core)];
    if (count(from) !== count(to) && count(from) !== 1 && count(to) !== 1) {
      throw new Error(
        `a has ${count(from)} points, but b ${count(to)}; give as many of each, or one`,
      );
    }
    const isFree = core.use((grid) => grid.lineOfSight(from.cells, to.cells, blockedEnds));
    const isOne = (given: PlacesLike) => !ArrayBuffer.isView(given) && toCell(given);
    return isOne(a) && isOne(b) ? isFree[0] === 1 : isFree;
  }

  /** The cells that one step or link leads to from `cell`, row after row. A blocked cell has none. */
  neighbours(cell: CellLike | string): Neighbour[] {
    const core = this[STATE]();
    const [row, col] = asOneCell("cell", cell, core);
    const numbers = core.use((grid) => grid.neighbours(row, col));
    return Array.from({ length: numbers.length / 3 }, (_, at) => ({
      cell: [numbers[3 * at], numbers[3 * at + 1]],
      cost: numbers[3 * at + 2],
    }));
  }

  /** Whether neither a layer nor a rule blocks `cell`. */
  isOpen(cell: CellLike | string): boolean {
    const core = this[STATE]();
    const [row, col] = asOneCell("cell", cell, core);
    return core.use((grid) => grid.isOpen(row, col));
  }

  /** 1 for each cell that neither a layer nor a rule blocks, and 0 for the others. */
  openCells(): Uint8Array {
    const core = this[STATE]();
    const out = new Uint8Array(core.cells);
    core.use((grid) => grid.openCells(out));
    return out;
  }

  /** Each cell's straight-line distance to the nearest wall, or Infinity if there is none. */
  wallDistance(): Float64Array {
    const core = this[STATE]();
    const out = new Float64Array(core.cells);
    core.use((grid) => grid.wallDistance(out));
    return out;
  }

  /** The cell of `point` if it is open, or else the nearest open cell `within` a length, if any. */
  snap(point: CellLike | string, within: number): Cell | null {
    const core = this[STATE]();
    const [row, col] = asOneCell("point", point, core);
    const length = required("within", within, "number");
    return pairs(core.use((grid) => grid.snap(row, col, length)))[0] ?? null;
  }

  /** Every cell that `character` marks in a text map, in row-major order. */
  find(character: string): Cell[] {
    return pairs(find(required("character", character, "string"), this[STATE]()));
  }

  /** Frees the grid's share of the module's memory, as soon as its fields are freed too. */
  free(): void {
    this[STATE]().handle.free();
  }
}

function asRoute(
  core: GridCore,
  packed: Float64Array | undefined,
  request?: Request,
  batch?: BatchIndexes,
): Route | null {
  return packed ? new Route(core, packed, request, batch) : null;
}

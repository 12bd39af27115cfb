// A field. Its arrays are copies that JavaScript owns, so they outlive any change to the module's memory.

import {
  checkOptions,
  isArrayOf,
  isList,
  isObject,
  isTypedArray,
  optional,
  output,
  wrongType,
} from "./checks.js";
import { asJson, gettersOf } from "./copies.js";
import type { GridCore } from "./grid-core.js";
import { Handle, type Kind } from "./handle.js";
import { asLayer, checkShape, type LayerValues, type Shape } from "./layers.js";
import * as native from "./native.js";
import {
  asOneCell,
  asPlaces,
  asSnapped,
  type Cell,
  type CellLike,
  count,
  type Places,
  type PlacesLike,
  type Snapped,
} from "./places.js";
import { asRequest, QUERY_OPTIONS, type QueryOptions, type Request } from "./request.js";
import { Route } from "./route.js";
import { STATE, setState } from "./state.js";

export type Distances = Float64Array | Float32Array | Uint32Array;

export interface FieldOptions<D extends Distances = Float64Array> extends QueryOptions {
  /** The sources' own distances: one number, one for each source, or a layer. */
  start?: number | LayerValues;
  /** Cells beyond this distance are left unreached, and take no time. */
  limit?: number;
  /**
   * An array to write the distances to, or a field whose array is reused and which is freed.
   * A Float32Array asks for a search in 32-bit floats. A Uint32Array asks for whole numbers, which
   * every step must then be.
   */
  out?: D | Field<D>;
}

const OPTIONS = ["start", "limit", ...QUERY_OPTIONS, "out"];
/** About what a cell takes in the module, with its direction and its nearest source. */
const BYTES_PER_CELL = 13;
/** About what the smallest field takes. */
const LEAST_BYTES = 2 << 10;
// Solving again gives the same bits, so nothing needs saving.
const KIND: Kind<native.Field, undefined> = { name: "field", save: () => undefined };

interface State {
  readonly grid: GridCore;
  readonly request: Request;
  readonly solve: () => native.Field;
  readonly handle: Handle<native.Field, undefined>;
  readonly distance: Distances;
  /** The version of the grid that the distances belong to. */
  version: number;
  direction?: Uint8Array;
  nearest?: Int32Array;
}

/**
 * The distance of every cell from, or to, its nearest source. Its arrays run row after row.
 * A copy of it has its properties, but no methods.
 */
export class Field<D extends Distances = Float64Array> {
  /** `[rows, cols]`. */
  readonly shape: Shape;
  /** Each cell's distance. Where unreached, it is Infinity, or 2³² − 1 in whole numbers. */
  readonly distance: D;

  /** @internal */
  declare readonly [STATE]: () => State;

  /** @internal */
  constructor(grid: GridCore, to: boolean, sources: PlacesLike, options: FieldOptions<D>) {
    const places = asPlaces("sources", sources, grid);
    const request = asRequest(grid, [places], to ? "fieldTo" : "fieldFrom", options, OPTIONS);
    places.starts = asStarts(options.start, places, grid.shape);
    const out = options.out instanceof Field ? options.out[STATE]().distance : options.out;
    const type =
      [Uint32Array, Float32Array].find((it) => isArrayOf<Distances>(it, out)) ?? Float64Array;
    const distance = output<Distances>(out, type, grid.cells);
    const solve = () => grid.use((it) => new native.Field(it, to, request, type.name));

    const solved = solve();
    if (options.out instanceof Field) options.out.free();
    solved.copyDistance(distance);
    const listed = [places, request.avoid, request.stopAt].map((it) => it?.cells.length ?? 0);
    const bytes = LEAST_BYTES + BYTES_PER_CELL * grid.cells + 32 * listed.reduce((a, b) => a + b);
    const handle = new Handle(this, KIND, solved, bytes, grid.handle);
    this.shape = grid.shape;
    this.distance = distance as D;
    setState(this, {
      grid,
      request,
      solve,
      handle,
      distance,
      version: grid.version,
    } satisfies State);
    addGetters(this);
  }

  /**
   * Brings the field up to date after its grid's `set`, and returns how many distances changed.
   * `distance` changes in place, to just what a fresh field would have. Until then it stays as it
   * was, and all else throws. If a listed source is now blocked, this throws too.
   */
  update(): number {
    const state = this[STATE]();
    const { grid, solve, handle, distance } = state;
    if (state.version === grid.version) return use(state, () => 0);
    if (distance.length !== grid.cells) {
      throw new Error(
        "the field's distance has been transferred; send a copy, or solve a new field",
      );
    }
    let changed = 0;
    const solveAfresh = () => {
      const [solved, before] = [solve(), distance.slice()];
      solved.copyDistance(distance);
      for (let at = 0; at < before.length; at++) if (before[at] !== distance[at]) changed++;
      return solved;
    };
    handle.use(solveAfresh, (field) => {
      const repaired = grid.use((it) => field.update(it));
      if (repaired > 0) field.copyDistance(distance);
      changed += repaired;
    });
    state.version = grid.version;
    state.direction = state.nearest = undefined;
    return changed;
  }

  /**
   * For each cell, the code in `STEPS` of the step toward its source, or `BY_LINK`, `AT_SOURCE` or
   * `UNREACHED`. It is worked out when first asked for. Following it never cycles.
   */
  get direction(): Uint8Array {
    const state = this[STATE]();
    return use(state, (field) => {
      if (state.direction) return state.direction;
      const direction = new Uint8Array(state.grid.cells);
      field.copyDirection(direction);
      state.direction = direction;
      return direction;
    });
  }

  /** For each cell, the index of its source, or -1. It is worked out when first asked for. */
  get nearest(): Int32Array {
    const state = this[STATE]();
    return use(state, (field) => {
      if (state.nearest) return state.nearest;
      const nearest = new Int32Array(state.grid.cells);
      field.copyNearest(nearest);
      state.nearest = nearest;
      return nearest;
    });
  }

  /** Each blocked source that `snap` moved. */
  get snapped(): Snapped[] {
    return asSnapped(use(this[STATE](), (field) => field.snapped()));
  }

  /**
   * The route between `cell` and its source, in the order of travel, or null if it is unreached.
   * `snap` first moves a blocked cell to the nearest open one within that length.
   */
  route(cell: CellLike | string, options: { snap?: number } = {}): Route | null {
    checkOptions("route", options, ["snap"]);
    const snap = optional("snap", options.snap, "number", 0);
    const state = this[STATE]();
    const [row, col] = asOneCell("cell", cell, state.grid);
    const packed = use(state, (field) => field.route(row, col, snap));
    return packed ? new Route(state.grid, packed, state.request) : null;
  }

  /**
   * The unit vector toward the source at each point, as a row part and then a column part. Points
   * may have fractions. It is zero in a source's cell, at a link to take, and where unreached.
   * Following it in strides of up to half a cell arrives, and enters no wall.
   */
  heading(points: PlacesLike, options: { out?: Float64Array } = {}): Float64Array {
    checkOptions("heading", options, ["out"]);
    const state = this[STATE]();
    const { cells } = asPlaces("points", points, state.grid);
    const out = output<Float64Array>(options.out, Float64Array, cells.length);
    use(state, (field) => field.heading(cells, out));
    return out;
  }

  /**
   * The next cell from `cell` toward its source, as `route` would begin. It is null at a source,
   * where unreached, and if every cell that is nearer is one to `avoid`.
   */
  step(cell: CellLike | string, options?: { avoid?: PlacesLike }): Cell | null;
  /**
   * The next cell of each unit, as rows and columns, one after the other. One with no step stays
   * where it is. They do not make way for each other, so two may come to the same cell.
   */
  step(cells: PlacesLike, options?: { avoid?: PlacesLike }): Int32Array;
  step(given: PlacesLike, options: { avoid?: PlacesLike } = {}): Cell | Int32Array | null {
    checkOptions("step", options, ["avoid"]);
    const state = this[STATE]();
    const areCells = Array.isArray(given) && typeof given[0] !== "number";
    const isMany = areCells || isTypedArray(given) || (isObject(given) && "mask" in given);
    const cells = isMany
      ? asPlaces("cells", given, state.grid).cells
      : Float64Array.from(asOneCell("cell", given, state.grid));
    const avoid = asPlaces("avoid", options.avoid ?? [], state.grid);
    const next = use(state, (field) => field.step(cells, avoid.cells));
    if (isMany) return next;
    return next[0] === cells[0] && next[1] === cells[1] ? null : [next[0], next[1]];
  }

  /** Frees the field's share of the module's memory at once. Arrays that were read stay valid. */
  free(): void {
    this[STATE]().handle.free();
  }

  /** What `JSON.stringify` writes: every property, with plain arrays. Infinity becomes null. */
  toJSON(): Record<string, unknown> {
    return asJson(this);
  }

  /**
   * Vue's deep watchers read every property of an object that has no tag. Those of a field take time,
   * and throw while it is out of date.
   * @internal
   */
  get [Symbol.toStringTag](): string {
    return "Field";
  }
}

const addGetters = gettersOf(Field.prototype);

/**
 * Calls `work` with the module's field, which must be one of `grid`.
 * @internal
 */
export function useGoal(field: Field<Distances>, grid: GridCore, work: (it: native.Field) => void) {
  const state = field[STATE]();
  if (state.grid !== grid) {
    throw new Error("a goal that is a field must be of the crowd's own grid");
  }
  use(state, work);
}

/** Calls `work` with the module's field, which must be up to date. */
function use<R>({ grid, solve, handle, version }: State, work: (field: native.Field) => R): R {
  handle.checkNotFreed();
  grid.handle.checkNotFreed();
  if (version !== grid.version) {
    throw new Error("this field is out of date: its grid has changed, so call update()");
  }
  return handle.use(solve, work);
}

/** The distance that each of `places` starts at. */
function asStarts(start: unknown, places: Places, shape: Shape): Float64Array | undefined {
  if (start == null) return undefined;
  const starts = new Float64Array(count(places));
  if (typeof start === "number") return starts.fill(start);
  const wanted = `a number, one for each of the ${starts.length} sources, or a layer`;
  if (!isList(start)) throw wrongType("start", wanted, start);
  if (!isList(start[0]) && start.length === starts.length) {
    return starts.length > 0
      ? new Float64Array(asLayer("start", start, [1, starts.length]).values)
      : starts;
  }
  if (!isList(start[0]) && start.length !== shape[0] * shape[1])
    throw wrongType("start", wanted, start);
  const layer = asLayer("start", start, shape);
  checkShape(layer, shape);
  const { cells } = places;
  return starts.map((_, at) => layer.values[cells[2 * at] * shape[1] + cells[2 * at + 1]]);
}

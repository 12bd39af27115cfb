// Converts a grid's layers to the typed arrays that the module takes, and back.

import { checkOptions, isArrayOf, isList, isObject, isTypedArray, wrongType } from "./checks.js";
import type * as native from "./native.js";

/** `[rows, cols]`. */
export type Shape = readonly [rows: number, cols: number];

type Values = ArrayLike<number | boolean>;

/** A value for each cell: an array of rows, or one flat array, row after row. */
export type LayerValues = Values | readonly Values[];

/** A layer that is read as booleans. */
export interface Mask {
  readonly mask: LayerValues;
}

export type StepName =
  | ("E" | "SE" | "S" | "SW" | "W" | "NW" | "N" | "NE")
  | ("ESE" | "SSE" | "SSW" | "WSW" | "WNW" | "NNW" | "NNE" | "ENE");

/** A grid's data. It needs at least one of `passable`, `cost` and `height`. */
export interface Layers {
  /** The size of the grid, which flat arrays need. */
  shape?: Shape;
  /** True or 1 where a cell is open, and false or 0 where it is blocked. */
  passable?: LayerValues | null;
  /** The cost per unit of length; 1 if absent. 0 is free, and Infinity or NaN blocks a cell. */
  cost?: LayerValues | null;
  /** Heights, for `maxClimb`, `maxDrop`, `maxSlope` and `walk`. NaN blocks a cell. */
  height?: LayerValues | null;
  /** A mask of cells that are blocked, but are no walls to `clearance` or `inflate`. */
  unknown?: LayerValues | null;
  /** A mask of the cells whose cost grows with the slope, by Tobler's formula. */
  onFoot?: LayerValues | null;
  /**
   * A factor on each named step out of a cell. False, Infinity and NaN forbid it, and 0 is free.
   * A layer of only 0 and 1 must say which it means: `{ mask }` if 0 forbids the step, or a
   * Float32Array or Float64Array if 0 is free.
   */
  steps?: Partial<Record<StepName, number | boolean | LayerValues | Mask>> | null;
  /** The velocity of the water or air, for a craft with a `speed`. North is toward row 0. */
  current?: readonly [east: number | LayerValues, north: number | LayerValues] | null;
}

/** A layer as the module takes it. */
export interface Layer {
  name: string;
  /** A typed array, or one number for all cells. */
  values: ArrayLike<number> | number;
  rows: number;
  cols: number;
  /** Whether `values` is the user's own array, which may change. */
  isBorrowed?: boolean;
}

/** The layer, with a copy of its values if those are the user's. */
export function ownLayer(layer: Layer): Layer {
  if (!layer.isBorrowed) return layer;
  // This copies any typed array. The `slice` of Node's `Buffer` would not.
  return { ...layer, values: Uint8Array.prototype.slice.call(layer.values), isBorrowed: false };
}

/** The layers that are one array each, with the module's names for them. */
const PLAIN = {
  passable: "passable",
  cost: "cost",
  height: "height",
  unknown: "unknown",
  onFoot: "on_foot",
} as const;
const PLAIN_NAMES = Object.keys(PLAIN) as (keyof typeof PLAIN)[];

export const LAYER_OPTIONS = ["shape", ...PLAIN_NAMES, "steps", "current"];

interface SampleType {
  new (length: number): ArrayLike<number>;
  new (buffer: ArrayBufferLike, byteOffset: number, length: number): ArrayLike<number>;
}

/** The typed arrays that the module reads as they are. */
const SAMPLE_TYPES: SampleType[] = [
  ...[Uint8Array, Float64Array, Float32Array, Uint16Array],
  ...[Int16Array, Uint32Array, Int32Array, Int8Array],
];

/** Every layer that is `given`. */
export function asLayers(given: Layers): Layer[] {
  const { steps, current } = given;
  let shape = checkedShape(given.shape);
  const layers: Layer[] = [];
  for (const name of PLAIN_NAMES) {
    if (given[name] == null) continue;
    const layer = asLayer(name, given[name], shape);
    if (given.shape) checkShape(layer, given.shape);
    layer.name = PLAIN[name];
    layers.push(layer);
    shape ??= [layer.rows, layer.cols];
  }
  if (steps != null) {
    if (!isObject(steps)) throw wrongType("steps", "an object such as { E: 2 }", steps);
    for (const [name, factor] of Object.entries(steps)) {
      layers.push(asFactors(`step ${name}`, factor, shape));
    }
  }
  if (current != null) {
    if (!isList(current) || current.length !== 2)
      throw wrongType("current", "[east, north]", current);
    layers.push(asQuantity("current east", current[0], shape, 0));
    layers.push(asQuantity("current north", current[1], shape, 0));
  }
  return layers;
}

/** One number for all cells, or a layer. */
function asQuantity(
  name: string,
  given: unknown,
  shape: Shape | undefined,
  falseValue: number,
): Layer {
  const values = given === true ? 1 : given === false ? falseValue : given;
  return typeof values === "number"
    ? { name, values, rows: 0, cols: 0 }
    : asLayer(name, values, shape, falseValue);
}

/** The factors on a step. The module refuses integers that could be a mask, but never floats. */
function asFactors(name: string, given: unknown, shape: Shape | undefined): Layer {
  if (isObject(given)) {
    checkOptions(name, given, ["mask"]);
    const { values, rows, cols } = asLayer(`the mask of ${name}`, given.mask, shape);
    const factors = new Float32Array(values).map((isAllowed) => (isAllowed ? 1 : NaN));
    return { name, values: factors, rows, cols };
  }
  const isFloats = (row: unknown) => isArrayOf(Float64Array, row) || isArrayOf(Float32Array, row);
  if (Array.isArray(given) && given.every(isFloats)) {
    const layer = asLayer(name, given, shape);
    return { ...layer, values: new Float64Array(layer.values) };
  }
  return asQuantity(name, given, shape, NaN);
}

function checkedShape(shape: unknown): Shape | undefined {
  if (shape === undefined) return undefined;
  const isCount = (count: unknown) => Number.isInteger(count) && (count as number) >>> 0 === count;
  if (Array.isArray(shape) && shape.length === 2 && shape.every(isCount))
    return [shape[0], shape[1]];
  throw wrongType("shape", "[rows, cols], in whole numbers", shape);
}

export function checkShape({ name, rows, cols }: Layer, shape: Shape): void {
  if (rows !== shape[0] || cols !== shape[1]) {
    throw new Error(`${name} is ${rows} × ${cols}, but the grid is ${shape[0]} × ${shape[1]}`);
  }
}

/** One layer. A flat array takes `shape`, and false becomes `falseValue`. */
export function asLayer(
  name: string,
  given: unknown,
  shape: Shape | undefined,
  falseValue = 0,
): Layer & { values: ArrayLike<number> } {
  if (!isList(given)) throw wrongType(name, "an array of rows, or a flat array", given);
  if (given.length === 0 || isList(given[0])) return fromRows(name, given, falseValue);
  if (typeof given[0] === "string") {
    throw new TypeError(`${name} holds text, not numbers; read a text map with Grid.fromText`);
  }
  if (!shape) throw new TypeError(`${name} is a flat array, so give shape: [rows, cols] too`);
  const [rows, cols] = shape;
  if (given.length !== rows * cols) {
    throw new Error(`${name} has ${given.length} values, but the grid is ${rows} × ${cols}`);
  }
  const type = SAMPLE_TYPES.find((type) => isArrayOf(type, given));
  if (type && isTypedArray(given)) {
    // The module knows only this realm's types.
    const values = new type(given.buffer, given.byteOffset, given.length);
    return { name, values, rows, cols, isBorrowed: true };
  }
  return { name, values: numbers(name, [given], cols, falseValue), rows, cols };
}

function fromRows(name: string, rows: ArrayLike<unknown>, falseValue: number) {
  const cols = isList(rows[0]) ? rows[0].length : 0;
  for (let index = 0; index < rows.length; index++) {
    const row = rows[index];
    if (!isList(row)) throw wrongType(`row ${index} of ${name}`, "an array", row);
    if (row.length !== cols) {
      const cause = `row ${index} of ${name} has ${row.length} cells`;
      throw new Error(`${cause}, but the rows above have ${cols}`);
    }
  }
  const values = numbers(name, rows as ArrayLike<ArrayLike<unknown>>, cols, falseValue);
  return { name, values, rows: rows.length, cols };
}

/** Joins `lists` of one length: in bytes if all their values fit, since those are the fastest. */
function numbers(
  name: string,
  lists: ArrayLike<ArrayLike<unknown>>,
  cols: number,
  falseValue: number,
): Uint8Array | Float64Array {
  let values: Uint8Array | Float64Array = new Uint8Array(lists.length * (lists[0]?.length ?? 0));
  let inBytes = true;
  for (let index = 0, at = 0; index < lists.length; index++) {
    const list = lists[index];
    for (let item = 0; item < list.length; item++, at++) {
      const given = list[item];
      const value = typeof given === "boolean" ? (given ? 1 : falseValue) : given;
      if (typeof value !== "number") {
        throw wrongType(`${name} at (${Math.floor(at / cols)}, ${at % cols})`, "a number", value);
      }
      if (inBytes && (value & 255) !== value) {
        values = new Float64Array(values);
        inBytes = false;
      }
      values[at] = value;
    }
  }
  return values;
}

/** Copies of a grid's layers, as the constructor takes them. */
export interface LayerCopies extends Layers {
  shape: Shape;
  passable?: Uint8Array;
  cost?: Float64Array;
  height?: Float64Array;
  unknown?: Uint8Array;
  onFoot?: Uint8Array;
  steps?: Partial<Record<StepName, number | Float64Array>>;
  current?: [east: number | Float64Array, north: number | Float64Array];
}

export function copyLayers(grid: native.Grid): LayerCopies {
  const copies: LayerCopies = { shape: [grid.rows(), grid.cols()] };
  const copy = (name: string) => {
    const values = new Float64Array(grid.rows() * grid.cols());
    grid.copyLayer(name, values);
    return values;
  };
  const quantity = (name: string) => grid.uniformValue(name) ?? copy(name);
  for (const name of grid.layerNames()) {
    const plain = PLAIN_NAMES.find((key) => PLAIN[key] === name);
    if (plain === "cost" || plain === "height") {
      copies[plain] = copy(name);
    } else if (plain) {
      copies[plain] = new Uint8Array(copy(name));
    } else if (name.startsWith("step ")) {
      copies.steps = { ...copies.steps, [name.slice("step ".length)]: quantity(name) };
    } else {
      copies.current ??= [quantity("current east"), quantity("current north")];
    }
  }
  return copies;
}

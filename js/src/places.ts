// The forms that a cell, a point or a set of places may be given in.

import { isList, isObject, isTypedArray, shown, wrongType } from "./checks.js";
import { asLayer, checkShape, type Mask, type Shape } from "./layers.js";

/** `[row, col]`. */
export type Cell = [row: number, col: number];

/** A cell, or a point with fractions: `[row, col]`, `{ row, col }` or `{ x, y }`. */
export type CellLike =
  | readonly number[]
  | { readonly row: number; readonly col: number }
  | { readonly x: number; readonly y: number };

/**
 * A cell; an array of cells; a typed array of rows and columns, one after the other; a mask, whose
 * blocked cells are left out; or a character of a text map.
 */
export type PlacesLike =
  CellLike | readonly CellLike[] | (ArrayLike<number> & ArrayBufferView) | Mask | string;

/** Places as the module takes them. */
export interface Places {
  /** Rows and columns, one after the other. */
  cells: Float64Array;
  isMask: boolean;
  /** The distance that each starts at. */
  starts?: Float64Array;
}

/** What masks and characters are looked up in. */
export interface Layout {
  shape: Shape;
  /** The rows of each layer that was drawn in text. */
  drawings: readonly (readonly string[])[];
}

const A_CELL = "[row, col], { row, col } or { x, y }";

/** The row and the column of `given`, if it is one cell or point. */
export function toCell(given: unknown): Cell | undefined {
  let row: unknown;
  let col: unknown;
  if (isList(given)) {
    if (given.length !== 2) return undefined;
    row = given[0];
    col = given[1];
  } else if (isObject(given)) {
    const hasRow = "row" in given;
    row = hasRow ? given.row : given.y;
    col = hasRow ? given.col : given.x;
  }
  return typeof row === "number" && typeof col === "number" ? [row, col] : undefined;
}

export function asCell(name: string, given: unknown): Cell {
  const cell = toCell(given);
  if (!cell) throw wrongType(name, A_CELL, given);
  return cell;
}

/** The one cell that `given` stands for, which may be a character of a text map. */
export function asOneCell(name: string, given: unknown, layout: Layout): Cell {
  if (typeof given !== "string") return asCell(name, given);
  const [cell, ...others] = pairs(marked(given, layout));
  if (others.length === 0) return cell;
  throw new Error(`${name} must be one cell, but ${shown(given)} marks ${others.length + 1}`);
}

export function asPlaces(name: string, given: unknown, layout: Layout): Places {
  if (isObject(given) && "mask" in given) {
    return { cells: masked(`the mask of ${name}`, given.mask, layout.shape), isMask: true };
  }
  const cells = typeof given === "string" ? marked(given, layout) : listed(name, given);
  return { cells, isMask: false };
}

export function count(places: Places): number {
  return places.cells.length / 2;
}

/** Splits rows and columns, one after the other, into cells. */
export function pairs(numbers: ArrayLike<number>): Cell[] {
  return Array.from({ length: numbers.length / 2 }, (_, at) => [
    numbers[2 * at],
    numbers[2 * at + 1],
  ]);
}

/** A blocked place, with the open cell that `snap` moved it to. */
export interface Snapped {
  from: Cell;
  to: Cell;
}

export function asSnapped(numbers: ArrayLike<number>): Snapped[] {
  const cells = pairs(numbers);
  return Array.from({ length: cells.length / 2 }, (_, at) => ({
    from: cells[2 * at],
    to: cells[2 * at + 1],
  }));
}

function listed(name: string, given: unknown): Float64Array {
  const cell = toCell(given);
  if (cell) return Float64Array.of(cell[0], cell[1]);
  if (isTypedArray(given) && given.length % 2 === 0 && typeof given[0] !== "bigint") {
    return new Float64Array(given);
  }
  if (!Array.isArray(given) || typeof given[0] === "number") {
    throw wrongType(name, `a cell, as ${A_CELL}, or an array of cells`, given);
  }
  const cells = new Float64Array(2 * given.length);
  for (let at = 0; at < given.length; at++) {
    cells.set(toCell(given[at]) ?? asCell(`${name}[${at}]`, given[at]), 2 * at);
  }
  return cells;
}

function masked(name: string, mask: unknown, shape: Shape): Float64Array {
  const layer = asLayer(name, mask, shape);
  checkShape(layer, shape);
  const { values, cols } = layer;
  let total = 0;
  for (let at = 0; at < values.length; at++) if (values[at]) total++;
  const cells = new Float64Array(2 * total);
  for (let at = 0, next = 0; at < values.length; at++) {
    if (!values[at]) continue;
    cells[next++] = Math.floor(at / cols);
    cells[next++] = at % cols;
  }
  return cells;
}

/** The cells of the first drawn layer that has `character`, in row-major order. */
export function find(character: string, { drawings }: Layout): number[] {
  const cells: number[] = [];
  for (const drawing of drawings) {
    for (const [row, line] of drawing.entries()) {
      if (!line.includes(character)) continue;
      for (const [col, own] of [...line].entries()) if (own === character) cells.push(row, col);
    }
    if (cells.length > 0) break;
  }
  return cells;
}

function marked(character: string, layout: Layout): Float64Array {
  const cells = find(character, layout);
  if (cells.length > 0) return new Float64Array(cells);
  const why = layout.drawings.length > 0 ? "the map has none" : "the grid is not from a text map";
  throw new Error(`${shown(character)} marks no cell: ${why}`);
}

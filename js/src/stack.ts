// Floors in one grid, one below the other, with blocked rows between them.

import { checkOptions, optional, wrongType } from "./checks.js";
import { asLayers, checkShape, type Layers, type Shape } from "./layers.js";
import { floorTops } from "./native.js";
import { asCell, type Cell, type CellLike } from "./places.js";
import type { Rules } from "./rules.js";

const NAMES = ["passable", "cost", "height"] as const;

/** The layers of one floor. Every floor of a stack needs the same ones. */
export type Floor = Pick<Layers, "shape" | (typeof NAMES)[number]>;

/** The floors that `stack` has put in one grid. They count from 0. */
export interface Stack {
  /** The layers of all floors, as `Grid` takes them. */
  layers: { shape: Shape } & Partial<Record<(typeof NAMES)[number], Float64Array>>;
  /** Where a row and a column of a floor lie in the grid. */
  cell(floor: number, row: number, col: number): Cell;
  /** The floor that a cell of the grid lies on, with its row and column there; or null. */
  locate(cell: CellLike): [floor: number, row: number, col: number] | null;
}

/**
 * Stacks floors, which links can then join. No step leads from one to another. Give `hex` if the
 * cells are hexagons, so that each floor keeps its layout.
 */
export function stack(floors: readonly Floor[], options: Pick<Rules, "hex"> = {}): Stack {
  checkOptions("stack", options, ["hex"]);
  if (!Array.isArray(floors)) throw wrongType("floors", "an array", floors);
  const given = floors.map(layersOf);
  const shapes = given.map(([{ rows, cols }]): Shape => [rows, cols]);
  const hex = optional("hex", options.hex, "string", undefined);
  const tops = floorTops(Float64Array.from(shapes.flat()), hex);
  const rows = tops[tops.length - 1] + shapes[tops.length - 1][0];
  const cols = shapes.reduce((most, shape) => Math.max(most, shape[1]), 0);

  const layers: Stack["layers"] = { shape: [rows, cols] };
  const names = (floor: number) => given[floor].map((layer) => layer.name).join(" and ");
  for (const [floor, own] of given.entries()) {
    if (names(floor) !== names(0)) {
      throw new Error(`floor ${floor} has ${names(floor)}, but floor 0 has ${names(0)}`);
    }
    for (const layer of own) {
      const [name, values] = [layer.name as (typeof NAMES)[number], layer.values as Float64Array];
      checkShape(layer, shapes[floor]);
      layers[name] ??= new Float64Array(rows * cols).fill(name === "passable" ? 0 : Number.NaN);
      for (let row = 0; row < layer.rows; row++) {
        const line = values.subarray(row * layer.cols, (row + 1) * layer.cols);
        layers[name].set(line, (tops[floor] + row) * cols);
      }
    }
  }

  const isOn = (floor: number, ...cell: Cell) =>
    cell.every((at, axis) => Number.isInteger(at) && at >= 0 && at < shapes[floor]?.[axis]);
  return {
    layers,
    cell(floor, row, col) {
      if (isOn(floor, row, col)) return [tops[floor] + row, col];
      throw new Error(`(${floor}, ${row}, ${col}) is no floor, row and column of the stack`);
    },
    locate(cell) {
      const [row, col] = asCell("cell", cell);
      const floor = tops.findIndex((top, floor) => isOn(floor, row - top, col));
      return floor < 0 ? null : [floor, row - tops[floor], col];
    },
  };
}

function layersOf(floor: Floor, index: number) {
  checkOptions(`floor ${index}`, floor, ["shape", ...NAMES]);
  const layers = asLayers(floor);
  if (layers.length === 0) throw new Error(`floor ${index} needs passable, cost or height`);
  return layers;
}

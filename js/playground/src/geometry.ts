// Where cells are drawn, in units of one cell's width. Hexagons have their odd rows shifted right.

import type { Cell } from "wayfield";
import type { Scene } from "./scene";

const HEX_ROW_GAP = Math.sqrt(3) / 2;

/** A rectangle of the map. */
export interface Region {
  left: number;
  top: number;
  width: number;
  height: number;
}

export class Geometry {
  readonly rows: number;
  readonly cols: number;
  readonly isHex: boolean;
  /** How far apart the rows are. */
  readonly rowGap: number;
  readonly width: number;
  readonly height: number;

  constructor({ rows, cols, moves }: Scene) {
    this.rows = rows;
    this.cols = cols;
    this.isHex = moves === "hex";
    this.rowGap = this.isHex ? HEX_ROW_GAP : 1;
    this.width = cols + (this.isHex ? 0.5 : 0);
    this.height = (rows + (this.isHex ? 1 / 3 : 0)) * this.rowGap;
  }

  /** Names the layout, for caches. */
  get key(): string {
    return `${this.rows} ${this.cols} ${this.isHex}`;
  }

  get whole(): Region {
    return { left: 0, top: 0, width: this.width, height: this.height };
  }

  /** The x of a point, whose row and column may have fractions. */
  x(row: number, col: number): number {
    return col + 0.5 + (this.isHex ? Math.abs(row / 2 - Math.round(row / 2)) : 0);
  }

  y(row: number): number {
    return (row + (this.isHex ? 2 / 3 : 0.5)) * this.rowGap;
  }

  /** The row at `y`, with its fraction. */
  rowAt(y: number): number {
    return (y - this.y(0)) / this.rowGap;
  }

  /** The index of the cell at a position, or -1 if there is none. */
  indexAt(x: number, y: number): number {
    let row = Math.floor(this.isHex ? this.rowAt(y) : y);
    if (this.isHex && this.#squaredGap(row + 1, x, y) < this.#squaredGap(row, x, y)) row++;
    const col = Math.round(x - this.x(row, 0));
    return row >= 0 && row < this.rows && col >= 0 && col < this.cols ? row * this.cols + col : -1;
  }

  /** The cell at a position, or else one at the edge that is near it. */
  nearestCell(x: number, y: number): Cell {
    const index = this.indexAt(x, y);
    if (index >= 0) return [Math.floor(index / this.cols), index % this.cols];
    const clamp = (at: number, count: number) => Math.max(0, Math.min(count - 1, Math.round(at)));
    const row = clamp(this.rowAt(y), this.rows);
    return [row, clamp(x - this.x(row, 0), this.cols)];
  }

  /** The squared distance from a position to the nearest centre in `row`. */
  #squaredGap(row: number, x: number, y: number): number {
    const along = x - this.x(row, 0);
    return (along - Math.round(along)) ** 2 + (y - this.y(row)) ** 2;
  }
}

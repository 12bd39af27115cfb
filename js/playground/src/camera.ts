// Where the map lies on the stage: fitted to it, and then zoomed and panned. Lengths are CSS pixels.

import type { Cell } from "wayfield";
import type { Geometry, Region } from "./geometry";

export type Point = [x: number, y: number];

/** The space around a fitted map, into which markers may reach. */
export const MARGIN = 12;
/** The width of a cell at which zooming ends. */
const LARGEST_CELL = 64;

export class Camera {
  /** The width of a cell. */
  scale: number;
  /** Where the map's corner is. */
  left = 0;
  top = 0;
  readonly #fitted: number;

  /** Fits the map to a stage, or keeps the zoom of `before` if that showed a map of this shape. */
  constructor(
    readonly geometry: Geometry,
    readonly width: number,
    readonly height: number,
    before?: Camera,
  ) {
    const [across, down] = [width, height].map((side) => Math.max(1, side - 2 * MARGIN));
    this.#fitted = Math.min(across / geometry.width, down / geometry.height);
    this.scale = this.#fitted;
    if (before?.isZoomed && before.geometry.key === geometry.key) {
      [this.scale, this.left, this.top] = [before.scale, before.left, before.top];
    }
    this.move(1, [0, 0], [0, 0]);
  }

  get isZoomed(): boolean {
    return this.scale > this.#fitted;
  }

  /** The part of the map that is in sight, out to whole cells. */
  get region(): Region {
    const span = (corner: number, stage: number, map: number) => {
      const first = Math.max(0, Math.floor(-corner / this.scale));
      return [first, Math.min(map, Math.ceil((stage - corner) / this.scale)) - first];
    };
    const [left, width] = span(this.left, this.width, this.geometry.width);
    const [top, height] = span(this.top, this.height, this.geometry.height);
    return { left, top, width, height };
  }

  /** Magnifies by `factor`, and moves what was at `from` to `to`, as far as the map allows. */
  move(factor: number, from: Point, to: Point): void {
    const scale = Math.max(this.#fitted, Math.min(LARGEST_CELL, this.scale * factor));
    const corner = (old: number, axis: number, stage: number, map: number) => {
      const spare = stage - map * scale;
      const wanted = to[axis] - ((from[axis] - old) * scale) / this.scale;
      return spare >= 2 * MARGIN ? spare / 2 : Math.max(spare - MARGIN, Math.min(MARGIN, wanted));
    };
    this.left = corner(this.left, 0, this.width, this.geometry.width);
    this.top = corner(this.top, 1, this.height, this.geometry.height);
    this.scale = scale;
  }

  /** Where a point of the map is. Its row and column may have fractions. */
  pointOf(row: number, col: number): Point {
    const { geometry, scale } = this;
    return [this.left + geometry.x(row, col) * scale, this.top + geometry.y(row) * scale];
  }

  isOnMap([x, y]: Point): boolean {
    return this.geometry.indexAt((x - this.left) / this.scale, (y - this.top) / this.scale) >= 0;
  }

  /** The cell at a point, or else one at the edge that is near it. */
  cellAt([x, y]: Point): Cell {
    return this.geometry.nearestCell((x - this.left) / this.scale, (y - this.top) / this.scale);
  }
}

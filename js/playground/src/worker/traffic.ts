// What walkers and robots have in common: a wayfield `Crowd` on a grid that follows the scene.

import type { Cell, Crowd, Grid } from "wayfield";
import { cellOf, indexOf, isOpen, type Scene } from "../scene";
import { editGrid, gridOf } from "./scene-grid";

/** One step of every unit. Cells are rows and columns, one after the other. */
export interface Tick {
  from: Int32Array;
  to: Int32Array;
  /** Whether each unit carries a parcel, if they are robots. */
  isLoaded?: boolean[];
  /** How many walkers or parcels have reached a source so far. */
  arrivals: number;
}

export function anyOf<T>(items: T[]): T | undefined {
  return items[Math.floor(Math.random() * items.length)];
}

/** The indices of the cells that a field reaches. */
export function reached(distance: Float64Array): number[] {
  const indices = [];
  for (let at = 0; at < distance.length; at++) if (distance[at] < Infinity) indices.push(at);
  return indices;
}

export abstract class Traffic {
  protected scene: Scene;
  protected readonly grid: Grid;
  protected readonly crowd: Crowd;
  protected arrivals = 0;

  constructor(scene: Scene) {
    this.scene = scene;
    // A crowd moves from cell to cell.
    this.grid = gridOf(scene.moves === "any" ? { ...scene, moves: "8" } : scene);
    this.crowd = this.grid.crowd([], []);
  }

  abstract tick(): Tick;

  /** Takes the `buried` units off the map, and gives the others goals that suit the scene. */
  protected abstract redirect(buried: boolean[]): void;

  /** Goes on in `scene`, which may differ from the last in its costs and its sources. */
  follow(scene: Scene): void {
    const isEdited = editGrid(this.grid, this.scene, scene);
    const hasSameSources = String(scene.sources) === String(this.scene.sources);
    this.scene = scene;
    if (isEdited || !hasSameSources) this.redirect(this.cells().map((it) => !isOpen(scene, it)));
  }

  free(): void {
    this.crowd.free();
    this.grid.free();
  }

  protected cells(): Cell[] {
    const flat = this.crowd.cells;
    return Array.from({ length: flat.length / 2 }, (_, at) => [flat[2 * at], flat[2 * at + 1]]);
  }

  /** Free cells among `places`, chosen at random, for about as many units as `wanted` lacks. */
  protected vacancies(places: number[], wanted: number): Cell[] {
    const taken = new Set(this.cells().map((cell) => indexOf(this.scene, cell)));
    const cells: Cell[] = [];
    for (let count = taken.size; count < wanted; count++) {
      const place = anyOf(places);
      if (place === undefined || taken.has(place)) continue;
      taken.add(place);
      cells.push(cellOf(this.scene, place));
    }
    return cells;
  }
}

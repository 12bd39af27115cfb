// Keeps a scene's field and route up to date, with the least work that each change allows.

import type { Field, Grid } from "wayfield";
import type { Scene } from "../scene";
import { editGrid, gridOf } from "./scene-grid";

export interface Solution {
  distance: Float64Array;
  route?: { cost: number; points: Float64Array };
  /** Whether the field was solved afresh, was repaired, or only gave another route. */
  work: "Solved" | "Repaired" | "Traced";
  /** How long that took. */
  milliseconds: number;
}

export class Solver {
  readonly #grid: Grid;
  #scene: Scene;
  #field?: Field;

  constructor(scene: Scene) {
    this.#scene = scene;
    this.#grid = gridOf(scene);
  }

  /** Solves `scene`, which may differ from the last in its costs, its sources and its goal. */
  solve(scene: Scene): Solution {
    const isEdited = editGrid(this.#grid, this.#scene, scene);
    const hasSameSources = String(scene.sources) === String(this.#scene.sources);
    this.#scene = scene;
    const began = performance.now();
    let work: Solution["work"] = "Solved";
    if (this.#field && hasSameSources) {
      this.#field.update();
      work = isEdited ? "Repaired" : "Traced";
    } else {
      this.#field = this.#grid.fieldFrom(scene.sources, { out: this.#field });
    }
    const found = this.#field.route(scene.goal);
    const route = found ? { cost: found.cost, points: found.points } : undefined;
    return { distance: this.#field.distance, route, work, milliseconds: performance.now() - began };
  }

  free(): void {
    this.#field?.free();
    this.#grid.free();
  }
}

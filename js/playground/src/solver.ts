// Keeps a scene's grid, field and route up to date. This is the playground's use of wayfield.

import { type Cell, type Field, Grid, type Route, type Rules } from "wayfield";
import { type Scene, WALL } from "./scene";

export interface Solution {
  field: Field;
  route: Route | null;
  /** How long the field and the route took. */
  milliseconds: number;
}

function rulesOf({ moves, wrap, rows, relief }: Scene): Rules {
  const steps: Rules =
    moves === "hex" ? { hex: "odd-r" } : { moves: moves === "any" ? moves : moves === "4" ? 4 : 8 };
  // Rows of hexagons alternate, so the top meets the bottom only if their number is even.
  const seams = moves === "hex" && rows % 2 === 1 ? "x" : "xy";
  return { ...relief?.rules, ...steps, wrap: wrap ? seams : null };
}

export class Solver {
  readonly #scene: Scene;
  readonly #grid: Grid;
  #field?: Field;
  /** The field toward the sources, where that differs from the one away from them. */
  #homeward?: Field;
  #sourcesMoved = true;

  /** Throws if the scene's rules do not go together. */
  constructor(scene: Scene) {
    this.#scene = scene;
    this.#grid = new Grid({
      shape: [scene.rows, scene.cols],
      passable: scene.cost.map((cost) => Number(cost !== WALL)),
      cost: scene.cost.map((cost) => cost || 1),
      height: scene.relief?.height,
      ...rulesOf(scene),
    });
  }

  /** Tells it that `cells` have been painted with `cost`. */
  painted(cells: Cell[], cost: number): void {
    this.#grid.set(cells, cost === WALL ? { passable: false } : { passable: true, cost });
  }

  /** Tells it that the scene's sources have changed. */
  sourcesMoved(): void {
    this.#sourcesMoved = true;
    this.#homeward?.free();
    this.#homeward = undefined;
  }

  solve(): Solution {
    const began = performance.now();
    if (this.#field && !this.#sourcesMoved) this.#field.update();
    else this.#field = this.#grid.fieldFrom(this.#scene.sources, { out: this.#field });
    this.#sourcesMoved = false;
    const route = this.#field.route(this.#scene.goal);
    return { field: this.#field, route, milliseconds: performance.now() - began };
  }

  /** The field that leads a crowd to the sources. On slopes, the way back is not the way out. */
  homeward(outward: Field): Field {
    if (!this.#scene.relief) return outward;
    this.#homeward ??= this.#grid.fieldTo(this.#scene.sources);
    this.#homeward.update();
    return this.#homeward;
  }

  /** `cell`, or else an open cell nearby. */
  openCellNear(cell: Cell): Cell | null {
    const { rows, cols } = this.#scene;
    const spacing = Number(this.#scene.relief?.rules.spacing ?? 1);
    return this.#grid.snap(cell, spacing * (1.5 + Math.max(rows, cols) / 16));
  }

  free(): void {
    for (const owned of [this.#field, this.#homeward, this.#grid]) owned?.free();
  }
}

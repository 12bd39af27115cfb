// Walkers that follow a field's headings to its sources, and then start again somewhere else.

import type { Field } from "wayfield";
import type { Scene } from "./scene";

/** The seconds in which a walker crosses the map on open ground. */
const CROSSING = 11;
/** A little under the longest stride, in cells, that is sure to enter no wall. */
const STRIDE = 0.45;

export class Crowd {
  /** The row and the column of each walker. */
  readonly points: Float64Array;
  /** Their headings, which are zero until a walker has found a way. */
  readonly headings: Float64Array;
  readonly #scene: Scene;

  constructor(scene: Scene) {
    const count = Math.min(700, Math.ceil(scene.cost.length / 4));
    this.#scene = scene;
    this.points = new Float64Array(2 * count);
    this.headings = new Float64Array(2 * count);
    for (let at = 0; at < 2 * count; at += 2) this.#scatter(at);
  }

  advance(field: Field, seconds: number): void {
    const { rows, cols, cost, wrap } = this.#scene;
    const { points, headings } = this;
    const way = (Math.max(rows, cols, 20) / CROSSING) * seconds;
    const strides = Math.ceil(way / STRIDE);
    const onMap = (at: number, count: number) =>
      wrap ? ((at + 0.5 + count) % count) - 0.5 : Math.max(-0.5, Math.min(count - 0.501, at));
    for (let stride = 0; stride < strides; stride++) {
      field.heading(points, { out: headings });
      for (let at = 0; at < points.length; at += 2) {
        if (headings[at] === 0 && headings[at + 1] === 0) {
          this.#scatter(at);
          continue;
        }
        const ground = cost[Math.round(points[at]) * cols + Math.round(points[at + 1])] || 1;
        // Paces differ a little, so that a queue spreads out.
        const length = ((0.7 + (0.3 * (at % 14)) / 12) * way) / strides / ground;
        points[at] = onMap(points[at] + headings[at] * length, rows);
        points[at + 1] = onMap(points[at + 1] + headings[at + 1] * length, cols);
      }
    }
  }

  #scatter(at: number): void {
    this.points[at] = Math.random() * this.#scene.rows - 0.5;
    this.points[at + 1] = Math.random() * this.#scene.cols - 0.5;
  }
}

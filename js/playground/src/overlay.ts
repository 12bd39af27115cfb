// Draws what lies on top of the field: labels, the crowd, the route and the markers.

import type { Cell } from "wayfield";
import type { Crowd } from "./crowd";
import type { Geometry } from "./geometry";
import { INK, ROUTE, SOURCE } from "./palette";
import { indexOf, isOpen, type Scene } from "./scene";
import type { Solution } from "./solver";

/** The CSS pixels around the map, into which markers may reach. */
export const MARGIN = 14;
/** Legs of fewer CSS pixels than this are joined. They would not show, and each takes time to draw. */
const SHORTEST_LEG = 5;
const FONT = "Inter, system-ui, sans-serif";

export class Overlay {
  readonly #context: CanvasRenderingContext2D;
  readonly #geometry: Geometry;
  /** CSS pixels to a cell. */
  readonly #scale: number;

  /** Sizes `canvas` to cover the map and its margin. */
  constructor(canvas: HTMLCanvasElement, geometry: Geometry, scale: number) {
    const [width, height] = [geometry.width, geometry.height].map(
      (side) => side * scale + 2 * MARGIN,
    );
    canvas.width = Math.round(width * devicePixelRatio);
    canvas.height = Math.round(height * devicePixelRatio);
    Object.assign(canvas.style, {
      inset: `${-MARGIN}px`,
      width: `${width}px`,
      height: `${height}px`,
    });
    const context = canvas.getContext("2d") as CanvasRenderingContext2D;
    context.scale(devicePixelRatio, devicePixelRatio);
    context.translate(MARGIN, MARGIN);
    Object.assign(context, {
      lineCap: "round",
      lineJoin: "round",
      textAlign: "center",
      textBaseline: "middle",
    });
    this.#context = context;
    this.#geometry = geometry;
    this.#scale = scale;
  }

  draw(scene: Scene, { field, route }: Solution, crowd: Crowd | undefined): void {
    const context = this.#context;
    context.clearRect(-MARGIN, -MARGIN, context.canvas.width, context.canvas.height);
    context.save();
    context.beginPath();
    context.rect(0, 0, this.#geometry.width * this.#scale, this.#geometry.height * this.#scale);
    context.clip();
    if (crowd) this.#crowd(crowd);
    if (route) this.#route(route.points, scene.wrap);
    if (scene.labels) this.#labels(scene, field.distance);
    context.restore();
    for (const source of scene.sources) this.#marker(source, SOURCE, INK);
    this.#marker(scene.goal, ROUTE, "#fff");
    if (scene.sources.length > 0) this.#name(scene.sources[0], "Source");
    this.#name(scene.goal, "Goal");
  }

  #at(row: number, col: number): [x: number, y: number] {
    return [this.#geometry.x(row, col) * this.#scale, this.#geometry.y(row) * this.#scale];
  }

  #route(points: Float64Array, wraps: boolean): void {
    const [context, { rows, cols }] = [this.#context, this.#geometry];
    const seam = (span: number, count: number) =>
      wraps && Math.abs(span) > count / 2 ? Math.sign(span) * count : 0;
    context.beginPath();
    let drawn = this.#at(points[0], points[1]);
    context.moveTo(...drawn);
    for (let at = 2; at < points.length; at += 2) {
      const [fromRow, fromCol, row, col] = points.subarray(at - 2, at + 2);
      const [down, across] = [seam(row - fromRow, rows), seam(col - fromCol, cols)];
      const next = this.#at(row, col);
      if (down !== 0 || across !== 0) {
        // A leg over a seam leaves by one edge, and comes in by the other.
        context.lineTo(...this.#at(row - down, col - across));
        context.moveTo(...this.#at(fromRow + down, fromCol + across));
      } else if (Math.hypot(next[0] - drawn[0], next[1] - drawn[1]) < SHORTEST_LEG) {
        continue;
      }
      context.lineTo(...next);
      drawn = next;
    }
    this.#stroke("#fff", 7);
    this.#stroke(ROUTE, 3.5);
  }

  #crowd({ points, headings }: Crowd): void {
    const context = this.#context;
    const radius = Math.max(1.7, Math.min(4, this.#scale / 5));
    context.fillStyle = "#27305a";
    for (let at = 0; at < points.length; at += 2) {
      if (headings[at] === 0 && headings[at + 1] === 0) continue;
      context.beginPath();
      context.arc(...this.#at(points[at], points[at + 1]), radius, 0, 2 * Math.PI);
      context.fill();
    }
  }

  /** Distances go from 0 to 9 and then from A to Z, as the command prints a maze. */
  #labels(scene: Scene, distance: Float64Array): void {
    const context = this.#context;
    const size = Math.min(26, 0.42 * this.#scale);
    context.font = `600 ${size}px ${FONT}`;
    Object.assign(context, { fillStyle: INK, strokeStyle: "#ffffffd0", lineWidth: size / 4 });
    const marked = [scene.goal, ...scene.sources].map((cell) => indexOf(scene, cell));
    for (const [index, steps] of distance.entries()) {
      const cell: Cell = [Math.floor(index / scene.cols), index % scene.cols];
      let text = "";
      if (scene.labels === "height" && scene.relief) {
        text = (scene.relief.height[index] + 10).toString(36);
      } else if (steps < Infinity) {
        const isDigit = Number.isInteger(steps) && steps < 36;
        text = isDigit ? steps.toString(36).toUpperCase() : String(Number(steps.toFixed(1)));
      }
      if (!isOpen(scene, cell) || marked.includes(index)) continue;
      context.strokeText(text, ...this.#at(...cell));
      context.fillText(text, ...this.#at(...cell));
    }
  }

  #marker(cell: Cell, fill: string, ring: string): void {
    const context = this.#context;
    const discs = [
      [13, "#1d243640"],
      [11.5, "#fff"],
      [9.5, ring],
      [ring === INK ? 6 : 8.5, fill],
    ] as const;
    for (const [radius, colour] of discs) {
      context.beginPath();
      context.arc(...this.#at(...cell), radius, 0, 2 * Math.PI);
      context.fillStyle = colour;
      context.fill();
    }
  }

  /** Writes a marker's name above it, or below it at the top of the map. */
  #name(cell: Cell, name: string): void {
    const context = this.#context;
    context.font = `600 12px ${FONT}`;
    const half = context.measureText(name).width / 2 + 8;
    const [centre, level] = this.#at(...cell);
    const x = Math.max(
      half - MARGIN,
      Math.min(this.#geometry.width * this.#scale + MARGIN - half, centre),
    );
    const y = level + (level < 26 ? 27 : -27);
    context.beginPath();
    context.roundRect(x - half, y - 10, 2 * half, 20, 10);
    context.fillStyle = "#fff";
    context.fill();
    this.#stroke("#1d243630", 1);
    context.fillStyle = INK;
    context.fillText(name, x, y + 0.5);
  }

  #stroke(colour: string, width: number): void {
    Object.assign(this.#context, { strokeStyle: colour, lineWidth: width });
    this.#context.stroke();
  }
}

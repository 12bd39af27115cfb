// Draws what lies on top of the field: the route, labels, the crowd and the markers.

import type { Camera, Point } from "./camera";
import type { Moment } from "./crowd-player";
import { rounded } from "./figures";
import { type Shape, shapesOf } from "./markers";
import { INK, PARCEL, ROUTE, SOURCE, UNIT } from "./palette";
import { cellOf, indexOf, isOpen, type Scene, seams } from "./scene";
import type { Solution } from "./worker/solver";

/** Legs of fewer CSS pixels than this are joined. They would not show, and each takes time to draw. */
const SHORTEST_LEG = 5;
/** The CSS pixels of the smallest cell in which a label can be read. */
const SMALLEST_LABELLED_CELL = 16;
const FONT = "Inter, system-ui, sans-serif";

/** The rows and columns by which a leg's end must be shifted back, if the leg crosses seams. */
function seamShift(scene: Scene, down: number, across: number): [rows: number, cols: number] {
  const shift = (span: number, count: number, axis: string) =>
    seams(scene)?.includes(axis) && Math.abs(span) > count / 2 ? Math.sign(span) * count : 0;
  return [shift(down, scene.rows, "y"), shift(across, scene.cols, "x")];
}

export class Overlay {
  readonly #context: CanvasRenderingContext2D;
  readonly #camera: Camera;

  /** Sizes `canvas` to cover the stage. */
  constructor(canvas: HTMLCanvasElement, camera: Camera) {
    canvas.width = Math.round(camera.width * devicePixelRatio);
    canvas.height = Math.round(camera.height * devicePixelRatio);
    const context = canvas.getContext("2d") as CanvasRenderingContext2D;
    context.scale(devicePixelRatio, devicePixelRatio);
    Object.assign(context, {
      lineCap: "round",
      lineJoin: "round",
      textAlign: "center",
      textBaseline: "middle",
    });
    this.#context = context;
    this.#camera = camera;
  }

  draw(scene: Scene, solution: Solution | undefined, crowd: Moment | undefined): void {
    const [context, { geometry, left, top, scale, width, height }] = [this.#context, this.#camera];
    context.clearRect(0, 0, width + 1, height + 1);
    context.save();
    context.beginPath();
    context.rect(left, top, geometry.width * scale, geometry.height * scale);
    context.clip();
    if (solution?.route) this.#route(scene, solution.route.points);
    if (scene.labels && scale >= SMALLEST_LABELLED_CELL) this.#labels(scene, solution?.distance);
    if (crowd) this.#crowd(scene, crowd);
    context.restore();
    for (const shape of shapesOf(scene, this.#camera)) {
      if (shape.label) this.#name(shape, shape.label);
      else this.#body(shape);
    }
  }

  #route(scene: Scene, points: Float64Array): void {
    const [context, camera] = [this.#context, this.#camera];
    context.beginPath();
    let drawn = camera.pointOf(points[0], points[1]);
    context.moveTo(...drawn);
    for (let at = 2; at < points.length; at += 2) {
      const [fromRow, fromCol, row, col] = points.subarray(at - 2, at + 2);
      const [down, across] = seamShift(scene, row - fromRow, col - fromCol);
      const next = camera.pointOf(row, col);
      if (down !== 0 || across !== 0) {
        // The leg is drawn once for each side of each seam, and the clip leaves its pieces. Over
        // two seams it has three, and the middle one touches neither of its ends.
        context.lineTo(...camera.pointOf(fromRow, fromCol));
        for (const rows of new Set([0, down])) {
          for (const cols of new Set([0, across])) {
            context.moveTo(...camera.pointOf(fromRow + rows, fromCol + cols));
            context.lineTo(...camera.pointOf(row - down + rows, col - across + cols));
          }
        }
      } else if (Math.hypot(next[0] - drawn[0], next[1] - drawn[1]) < SHORTEST_LEG) {
        continue;
      }
      context.lineTo(...next);
      drawn = next;
    }
    const weight = camera.width < 500 ? 2.75 : 3.5;
    this.#stroke("#fff", 2 * weight);
    this.#stroke(ROUTE, weight);
  }

  #crowd(scene: Scene, { from, to, isLoaded, share }: Moment): void {
    const [context, camera] = [this.#context, this.#camera];
    const points: Point[] = [];
    for (let at = 0; at < to.length; at += 2) {
      const [down, across] = seamShift(scene, to[at] - from[at], to[at + 1] - from[at + 1]);
      // A unit on a seam leaves in the first half of the tick, and comes in during the second.
      const [rows, cols] = share < 0.5 ? [0, 0] : [down, across];
      const start = camera.pointOf(from[at] + rows, from[at + 1] + cols);
      const end = camera.pointOf(to[at] - down + rows, to[at + 1] - across + cols);
      points.push([start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share]);
    }
    const fill = (all: Point[], colour: string, half: number, corner: number) => {
      context.fillStyle = colour;
      for (const [x, y] of all) {
        context.beginPath();
        context.roundRect(x - half, y - half, 2 * half, 2 * half, corner * half);
        context.fill();
      }
    };
    // Any larger, and a unit would overlap one that it follows round a turn.
    const half = Math.max(1.4, (camera.geometry.isHex ? 0.27 : 0.35) * camera.scale);
    if (!scene.robots) {
      const radius = Math.min(half, 12);
      if (radius > 2.5) fill(points, "#fff", radius + 1, 1);
      fill(points, UNIT, radius, 1);
      return;
    }
    fill(points, UNIT, half, 0.75);
    fill(points, "#fff", 0.78 * half, 0.7);
    const loaded = points.filter((_, unit) => isLoaded?.[unit]);
    fill(loaded, PARCEL, 0.78 * half, 0.7);
  }

  #labels(scene: Scene, distance: Float64Array | undefined): void {
    const [context, { scale }] = [this.#context, this.#camera];
    const size = Math.min(26, (scene.labels === "value" ? 0.34 : 0.42) * scale + 2);
    context.font = `600 ${size}px ${FONT}`;
    Object.assign(context, { fillStyle: INK, strokeStyle: "#ffffffd0", lineWidth: size / 4 });
    const marked = [scene.goal, ...scene.sources].map((cell) => indexOf(scene, cell));
    for (const index of scene.cost.keys()) {
      const cell = cellOf(scene, index);
      if (!isOpen(scene, cell) || marked.includes(index)) continue;
      const text = labelOf(scene, index, distance?.[index] ?? Infinity);
      context.strokeText(text, ...this.#camera.pointOf(...cell), 0.9 * scale);
      context.fillText(text, ...this.#camera.pointOf(...cell), 0.9 * scale);
    }
  }

  #body({ marker, centre, radius }: Shape): void {
    const context = this.#context;
    const discs: [number, string][] = [
      [radius + 1.5, "#1d243640"],
      [radius, "#fff"],
      [radius - 2, marker === "goal" ? ROUTE : INK],
      [radius / 2, marker === "goal" ? ROUTE : SOURCE],
    ];
    for (const [size, colour] of discs) {
      context.beginPath();
      context.arc(...centre, size, 0, 2 * Math.PI);
      context.fillStyle = colour;
      context.fill();
    }
  }

  #name({ centre: [x, y], halfWidth, radius }: Shape, name: string): void {
    const context = this.#context;
    context.beginPath();
    context.roundRect(x - halfWidth, y - radius, 2 * halfWidth, 2 * radius, radius);
    context.fillStyle = "#fff";
    context.fill();
    this.#stroke("#1d243630", 1);
    Object.assign(context, { fillStyle: INK, font: `600 12px ${FONT}` });
    context.fillText(name, x, y + 0.5, 2 * halfWidth - 8);
  }

  #stroke(colour: string, width: number): void {
    Object.assign(this.#context, { strokeStyle: colour, lineWidth: width });
    this.#context.stroke();
  }
}

/** Distances go from 0 to 9 and then from A to Z, as the command prints a maze. */
function labelOf({ labels, relief, cost }: Scene, index: number, distance: number): string {
  if (labels === "value") return rounded((relief?.height ?? cost)[index]);
  if (labels === "height" && relief) return (relief.height[index] + 10).toString(36);
  if (distance === Infinity) return "";
  const isDigit = Number.isInteger(distance) && distance < 36;
  return isDigit ? distance.toString(36).toUpperCase() : rounded(distance);
}

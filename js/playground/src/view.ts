// Shows a solved scene: fits the map to the stage, draws it, and writes the figures under it.

import type { Cell } from "wayfield";
import type { Crowd } from "./crowd";
import { byId, setText } from "./dom";
import { Geometry } from "./geometry";
import { MARGIN, Overlay } from "./overlay";
import { RAMP } from "./palette";
import { farthest, Picture } from "./picture";
import type { Scene } from "./scene";
import type { Solution } from "./solver";

/** The most pixels of a picture at rest, and of a draft that is painted during a drag. */
const [SHARP_PIXELS, DRAFT_PIXELS] = [3e6, 4e5];
/** A sharp picture that is painted this fast, in milliseconds, needs no draft. */
const FAST_ENOUGH = 6;

const TENTHS = new Intl.NumberFormat("en", { maximumFractionDigits: 1 });

function formatted(scene: Scene, distance: number): string {
  if (!scene.relief?.rules.walk) return TENTHS.format(distance);
  const minutes = Math.round(distance / 60);
  return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

export class View {
  readonly geometry: Geometry;
  /** CSS pixels to a cell. */
  readonly scale: number;
  readonly #scene: Scene;
  readonly #picture = new Picture(byId("field"));
  readonly #overlay: Overlay;
  #sharpMilliseconds = Infinity;

  /** Lays the page out for `scene`. */
  constructor(scene: Scene) {
    const [stage, geometry] = [byId("stage"), new Geometry(scene)];
    setText("hint", scene.caption);
    setText("size", `${scene.cols} × ${scene.rows}`);
    byId("ramp").style.background = `linear-gradient(90deg, ${RAMP.join()})`;
    stage.style.setProperty("--aspect", String(Math.min(3, geometry.width / geometry.height)));
    this.scale = Math.min(stage.clientWidth / geometry.width, stage.clientHeight / geometry.height);
    byId("board").style.width = `${geometry.width * this.scale}px`;
    byId("board").style.height = `${geometry.height * this.scale}px`;
    this.geometry = geometry;
    this.#scene = scene;
    this.#overlay = new Overlay(byId("overlay"), geometry, this.scale);
  }

  /** The cell under a pointer. */
  cellAt({ clientX, clientY }: PointerEvent): Cell {
    const { left, top } = byId("board").getBoundingClientRect();
    return this.geometry.nearestCell((clientX - left) / this.scale, (clientY - top) / this.scale);
  }

  /** Paints the field: as a draft if it `isMoving` and a sharp picture is slow. */
  paintField({ field }: Solution, isMoving: boolean): void {
    const { width, height } = this.geometry;
    const isDraft = isMoving && this.#sharpMilliseconds > FAST_ENOUGH;
    const affordable = Math.sqrt((isDraft ? DRAFT_PIXELS : SHARP_PIXELS) / (width * height));
    const scale = Math.max(
      1,
      Math.min(Math.ceil(this.scale * devicePixelRatio), Math.floor(affordable)),
    );
    const [began, most] = [performance.now(), farthest(field.distance)];
    this.#picture.paint(this.#scene, this.geometry, field.distance, most, scale);
    if (!isDraft) this.#sharpMilliseconds = performance.now() - began;
    setText("farthest", formatted(this.#scene, most));
  }

  showFigures({ route, milliseconds }: Solution): void {
    setText("route", route ? formatted(this.#scene, route.cost) : "No way");
    setText("time", milliseconds < 0.1 ? "< 0.1 ms" : `${milliseconds.toFixed(1)} ms`);
  }

  drawOverlay(solution: Solution, crowd: Crowd | undefined): void {
    this.#overlay.draw(this.#scene, solution, crowd);
  }

  /** The map as it is shown, as a PNG. */
  snapshot(): Promise<Blob | null> {
    const overlay = byId<HTMLCanvasElement>("overlay");
    const { width, height } = overlay;
    const canvas = Object.assign(document.createElement("canvas"), { width, height });
    const [context, margin] = [
      canvas.getContext("2d") as CanvasRenderingContext2D,
      MARGIN * devicePixelRatio,
    ];
    context.fillStyle = "#fff";
    context.fillRect(0, 0, width, height);
    context.drawImage(
      byId<HTMLCanvasElement>("field"),
      margin,
      margin,
      width - 2 * margin,
      height - 2 * margin,
    );
    context.drawImage(overlay, 0, 0);
    return new Promise((resolve) => canvas.toBlob(resolve));
  }
}

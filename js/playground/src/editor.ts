// Holds the scene, applies the user's changes to it, and redraws what they touch once a frame.

import type { Cell } from "wayfield";
import { type Brush, paint } from "./brush";
import type { Point } from "./camera";
import { CrowdPlayer } from "./crowd-player";
import { showArrivals, showBusy, showScene, showSolution } from "./figures";
import { History } from "./history";
import type { Marker } from "./markers";
import { copyScene, indexOf, MAX_SOURCES, openCellNear, type Scene } from "./scene";
import { SolveQueue } from "./solve-queue";
import { View } from "./view";
import type { Solution } from "./worker/solver";

/** The milliseconds for which the last picture stays, so that a quick solve shows no blank map. */
const GRACE = 150;
/** The milliseconds after a zoom until the picture is sharpened. */
const SETTLING = 120;

/** It fires "commit" when a change is complete, and "draw" when the map has been drawn. */
export class Editor extends EventTarget {
  readonly history = new History();
  readonly #queue = new SolveQueue((solution) => this.#solved(solution));
  #scene: Scene;
  #view: View;
  /** The latest solution of this map. While the queue is busy, it lags behind the edits. */
  #solution?: Solution;
  #crowd?: CrowdPlayer;
  /** The scene as it was when the current drag began, and whether the drag has changed it. */
  #drag?: { before: Scene; hasChanged: boolean };
  /** The request for another scene that is being read. */
  #opening?: object;
  #isFieldPainted = false;
  #frame = 0;
  #blankFrom = 0;
  #zoomTimer = 0;

  constructor(scene: Scene) {
    super();
    this.#scene = scene;
    this.#view = new View(scene);
    this.#show(scene);
  }

  get scene(): Readonly<Scene> {
    return this.#scene;
  }

  get view(): View {
    return this.#view;
  }

  /** Goes to another scene, as one step of undo. */
  load(scene: Scene): void {
    this.endDrag();
    this.history.record(this.#scene);
    this.#show(copyScene(scene));
    // On a phone, the ways to another scene are below the map.
    scrollTo(0, 0);
  }

  /** Waits for `reading` with a sign of work. Gives undefined if another scene came meanwhile. */
  async waitFor<T>(reading: Promise<T>): Promise<T | undefined> {
    this.#opening = reading;
    showBusy("Reading…");
    try {
      const result = await reading;
      return this.#opening === reading ? result : undefined;
    } finally {
      if (this.#opening === reading) this.#opening = undefined;
      this.#requestFrame();
    }
  }

  /** Loads the scene that `reading` gives. */
  async open(reading: Promise<Scene>): Promise<void> {
    const scene = await this.waitFor(reading);
    if (scene) this.load(scene);
  }

  undo(): void {
    this.endDrag();
    this.#show(this.history.undo(this.#scene));
  }

  redo(): void {
    this.endDrag();
    this.#show(this.history.redo(this.#scene));
  }

  /** Fits the map to the page again. */
  layOut(): void {
    this.#view = new View(this.#scene, this.#view);
    this.#repaint();
  }

  /** Magnifies by `factor`, and moves the part of the map at `from` to `to`. */
  zoom(factor: number, from: Point, to = from): void {
    this.#view.camera.move(factor, from, to);
    clearTimeout(this.#zoomTimer);
    this.#zoomTimer = window.setTimeout(() => {
      this.#zoomTimer = 0;
      this.#repaint();
    }, SETTLING);
    this.#repaint();
  }

  /** Makes the changes until `endDrag` one step of undo. */
  beginDrag(): void {
    this.#drag ??= { before: copyScene(this.#scene), hasChanged: false };
  }

  endDrag(): void {
    const drag = this.#drag;
    this.#drag = undefined;
    if (!drag?.hasChanged) return;
    this.history.record(drag.before);
    this.#queue.hurry();
    this.#repaint();
    this.dispatchEvent(new Event("commit"));
  }

  /** Takes back what the current drag has done. */
  cancelDrag(): void {
    const drag = this.#drag;
    this.#drag = undefined;
    if (!drag?.hasChanged) return;
    this.#scene = drag.before;
    this.#edited(true);
  }

  paint(from: Cell, to: Cell, brush: Brush): void {
    if (paint(this.#scene, from, to, brush)) this.#edited(true);
  }

  cellOf(marker: Marker): Cell {
    return marker === "goal" ? this.#scene.goal : this.#scene.sources[marker];
  }

  /** Moves a marker to `wanted`, or to an open cell near it. */
  move(marker: Marker, wanted: Cell): void {
    const [scene, cell] = [this.#scene, openCellNear(this.#scene, wanted)];
    if (!cell || indexOf(scene, cell) === indexOf(scene, this.cellOf(marker))) return;
    if (marker === "goal") scene.goal = cell;
    else scene.sources[marker] = cell;
    this.#edited(false);
  }

  /** Adds a source at `wanted` or near it, and returns it if there was room. */
  addSource(wanted: Cell): Marker | undefined {
    const [{ sources }, cell] = [this.#scene, openCellNear(this.#scene, wanted)];
    if (!cell || sources.length >= MAX_SOURCES) return undefined;
    sources.push(cell);
    this.#edited(false);
    return sources.length - 1;
  }

  /** Removes a source, unless it is the last. */
  remove(marker: Marker): void {
    if (marker === "goal" || this.#scene.sources.length === 1) return;
    this.#scene.sources.splice(marker, 1);
    this.#edited(false);
  }

  #show(scene: Scene | undefined): void {
    if (!scene) return;
    this.#scene = scene;
    this.#solution = this.#opening = undefined;
    this.#crowd = scene.crowd ? new CrowdPlayer(scene) : undefined;
    this.#blankFrom = performance.now() + GRACE;
    this.#queue.solve(scene);
    showBusy("Solving…");
    showScene(scene);
    this.layOut();
    this.dispatchEvent(new Event("commit"));
  }

  #edited(isMapChanged: boolean): void {
    if (this.#drag) this.#drag.hasChanged = true;
    this.#queue.update(this.#scene);
    this.#crowd?.edited(this.#scene);
    showBusy("Solving…");
    if (isMapChanged) this.#isFieldPainted = false;
    this.#requestFrame();
  }

  #solved(solution: Solution | undefined): void {
    this.#solution = solution;
    if (solution?.work !== "Traced") this.#isFieldPainted = false;
    this.#requestFrame();
  }

  #repaint(): void {
    this.#isFieldPainted = false;
    this.#requestFrame();
  }

  #requestFrame(): void {
    this.#frame ||= requestAnimationFrame((time) => this.#draw(time));
  }

  #draw(time: number): void {
    this.#frame = 0;
    const [scene, view, solution] = [this.#scene, this.#view, this.#solution];
    const isHeld = !solution && performance.now() < this.#blankFrom;
    if (isHeld || this.#crowd) this.#requestFrame();
    if (isHeld) return;
    const isMoving = this.#drag?.hasChanged === true || this.#zoomTimer !== 0;
    if (!this.#isFieldPainted) view.paintField(scene, solution, isMoving);
    this.#isFieldPainted = true;
    const crowd = this.#crowd?.at(time);
    view.drawOverlay(scene, solution, crowd);
    showSolution(scene, solution, view.farthest);
    showArrivals(crowd?.arrivals ?? 0);
    if (!this.#opening) showBusy(this.#queue.isBusy ? "Solving…" : undefined);
    this.dispatchEvent(new Event("draw"));
  }
}

// Holds the scene, applies the user's changes to it, and redraws what they touch once a frame.

import type { Cell } from "wayfield";
import { Crowd } from "./crowd";
import { History } from "./history";
import { copyScene, indexOf, MAX_SOURCES, paint, type Scene } from "./scene";
import { type Solution, Solver } from "./solver";
import { View } from "./view";

/** A source, by its index, or the goal. */
export type Marker = number | "goal";

/** It fires "change" when the scene has changed and been drawn. */
export class Editor extends EventTarget {
  readonly history = new History();
  #scene: Scene;
  #solver: Solver;
  #view: View;
  #solution?: Solution;
  #crowd?: Crowd;
  #isFieldPainted = false;
  /** The scene as it was when the current drag began, and whether the drag has changed it. */
  #drag?: { before: Scene; hasChanged: boolean };
  #frame = 0;
  #lastFrameTime = 0;

  constructor(scene: Scene) {
    super();
    this.#scene = scene;
    this.#solver = new Solver(scene);
    this.#view = new View(scene);
    this.#requestFrame();
  }

  get scene(): Readonly<Scene> {
    return this.#scene;
  }

  get view(): View {
    return this.#view;
  }

  /** Goes to another scene, as one step of undo. Throws, and stays, if its rules do not go together. */
  load(scene: Scene): void {
    const before = this.#scene;
    this.#show(copyScene(scene));
    this.history.record(before);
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
    this.#view = new View(this.#scene);
    this.#invalidate(true);
  }

  showCrowd(isShown: boolean): void {
    this.#crowd = isShown ? new Crowd(this.#scene) : undefined;
    this.#requestFrame();
  }

  /** Makes the changes until `endDrag` one step of undo. */
  beginDrag(): void {
    this.#drag ??= { before: copyScene(this.#scene), hasChanged: false };
  }

  endDrag(): void {
    if (!this.#drag) return;
    if (this.#drag.hasChanged) this.history.record(this.#drag.before);
    this.#drag = undefined;
    this.#isFieldPainted = false;
    this.#requestFrame();
    this.dispatchEvent(new Event("change"));
  }

  paint(from: Cell, to: Cell, cost: number): void {
    const cells = paint(this.#scene, from, to, cost);
    if (cells.length === 0) return;
    this.#solver.painted(cells, cost);
    this.#changed(true);
  }

  cellOf(marker: Marker): Cell {
    return marker === "goal" ? this.#scene.goal : this.#scene.sources[marker];
  }

  /** Moves a marker to `wanted`, or to an open cell near it. */
  move(marker: Marker, wanted: Cell): void {
    const [scene, cell] = [this.#scene, this.#solver.openCellNear(wanted)];
    if (!cell || indexOf(scene, cell) === indexOf(scene, this.cellOf(marker))) return;
    if (marker === "goal") {
      scene.goal = cell;
    } else {
      scene.sources[marker] = cell;
      this.#solver.sourcesMoved();
    }
    this.#changed(marker !== "goal");
  }

  /** Adds a source at `wanted` or near it, and returns it if there was room. */
  addSource(wanted: Cell): Marker | undefined {
    const [{ sources }, cell] = [this.#scene, this.#solver.openCellNear(wanted)];
    if (!cell || sources.length >= MAX_SOURCES) return undefined;
    sources.push(cell);
    this.#solver.sourcesMoved();
    this.#changed(true);
    return sources.length - 1;
  }

  /** Removes a source, unless it is the last. */
  remove(marker: Marker): void {
    if (marker === "goal" || this.#scene.sources.length === 1) return;
    this.#scene.sources.splice(marker, 1);
    this.#solver.sourcesMoved();
    this.#changed(true);
  }

  #show(scene: Scene | undefined): void {
    if (!scene) return;
    const solver = new Solver(scene);
    this.#solver.free();
    this.#scene = scene;
    this.#solver = solver;
    this.#drag = undefined;
    this.showCrowd(this.#crowd !== undefined);
    this.layOut();
  }

  #changed(isFieldChanged: boolean): void {
    if (this.#drag) this.#drag.hasChanged = true;
    this.#invalidate(isFieldChanged);
  }

  #invalidate(isFieldChanged: boolean): void {
    this.#solution = undefined;
    if (isFieldChanged) this.#isFieldPainted = false;
    this.#requestFrame();
  }

  #requestFrame(): void {
    this.#frame ||= requestAnimationFrame((time) => this.#draw(time));
  }

  #draw(time: number): void {
    this.#frame = 0;
    const isNew = !this.#solution;
    this.#solution ??= this.#solver.solve();
    if (!this.#isFieldPainted) this.#view.paintField(this.#solution, this.#drag !== undefined);
    this.#isFieldPainted = true;
    if (this.#crowd) {
      const seconds = Math.min(0.04, (time - this.#lastFrameTime) / 1000);
      this.#crowd.advance(this.#solver.homeward(this.#solution.field), seconds);
      this.#requestFrame();
    }
    this.#lastFrameTime = time;
    this.#view.drawOverlay(this.#solution, this.#crowd);
    if (isNew) {
      this.#view.showFigures(this.#solution);
      this.dispatchEvent(new Event("change"));
    }
  }
}

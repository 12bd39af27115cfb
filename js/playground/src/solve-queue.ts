// Has a worker solve the latest scene. Those that come and go while it is busy are skipped.

import { Background } from "./background";
import { messageOf, notify } from "./dom";
import type { Scene } from "./scene";
import type { Solution } from "./worker/solver";

/** The milliseconds that a solve which is out of date may run. A new worker starts in less. */
const PATIENCE = 400;

export class SolveQueue {
  readonly #onAnswer: (solution: Solution | undefined) => void;
  #worker = new Background();
  #waiting?: Scene;
  /** Whether the waiting scene is only an edit of the one that the worker has. */
  #isEdit = false;
  /** When the running solve began, if there is one. */
  #began?: number;
  #timer = 0;

  /** `onAnswer` gets each solution of the current map, or undefined after a failure. */
  constructor(onAnswer: (solution: Solution | undefined) => void) {
    this.#onAnswer = onAnswer;
  }

  get isBusy(): boolean {
    return this.#began !== undefined;
  }

  /** Asks for a scene with another map or other rules. */
  solve(scene: Scene): void {
    this.#isEdit = false;
    this.update(scene);
    this.hurry();
  }

  /** Asks for the last scene, after a change to its costs or markers. */
  update(scene: Scene): void {
    this.#waiting = scene;
    if (!this.isBusy) this.#next();
  }

  /** Gives up the running solve if it is out of date and takes long. */
  hurry(): void {
    clearTimeout(this.#timer);
    if (this.#began === undefined || !this.#waiting) return;
    const restart = () => {
      this.#worker.stop();
      this.#worker = new Background();
      this.#isEdit = false;
      this.#next();
    };
    this.#timer = window.setTimeout(restart, this.#began + PATIENCE - performance.now());
  }

  async #next(): Promise<void> {
    clearTimeout(this.#timer);
    const scene = this.#waiting;
    this.#waiting = undefined;
    this.#began = scene && performance.now();
    if (!scene) return;
    const running = this.#worker.run("solve", scene, this.#isEdit);
    this.#isEdit = true;
    const solution = await running.catch((error) => {
      notify(`The map could not be solved: ${messageOf(error)}`);
      return undefined;
    });
    const isOfThisMap = this.#isEdit;
    if (!solution) this.#isEdit = false;
    this.#next();
    if (isOfThisMap) this.#onAnswer(solution);
  }
}

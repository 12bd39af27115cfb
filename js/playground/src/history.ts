// Undo and redo, as copies of whole scenes.

import { copyScene, type Scene } from "./scene";

const MOST_STEPS = 100;

export class History {
  readonly #past: Scene[] = [];
  readonly #future: Scene[] = [];

  get canUndo(): boolean {
    return this.#past.length > 0;
  }

  get canRedo(): boolean {
    return this.#future.length > 0;
  }

  /** Remembers `scene` as it was before a change. */
  record(scene: Scene): void {
    this.#past.push(copyScene(scene));
    if (this.#past.length > MOST_STEPS) this.#past.shift();
    this.#future.length = 0;
  }

  undo(current: Scene): Scene | undefined {
    if (this.canUndo) this.#future.push(current);
    return this.#past.pop();
  }

  redo(current: Scene): Scene | undefined {
    if (this.canRedo) this.#past.push(current);
    return this.#future.pop();
  }
}

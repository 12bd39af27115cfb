// Undo and redo, as copies of whole scenes.

import type { Scene } from "./scene";

const MOST_STEPS = 100;
/** The most cells in all the steps together, at eight bytes each. */
const MOST_CELLS = 2 ** 24;

export class History {
  readonly #past: Scene[] = [];
  readonly #future: Scene[] = [];

  get canUndo(): boolean {
    return this.#past.length > 0;
  }

  get canRedo(): boolean {
    return this.#future.length > 0;
  }

  /** Remembers `scene` as it was before a change. It must not be edited afterwards. */
  record(scene: Scene): void {
    this.#past.push(scene);
    const cells = () => this.#past.reduce((sum, { cost }) => sum + cost.length, 0);
    while (this.#past.length > MOST_STEPS || cells() > MOST_CELLS) this.#past.shift();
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

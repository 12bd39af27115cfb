// Plays the crowd's ticks, which a worker computes, at a steady pace.

import { assistant } from "./background";
import { messageOf, notify } from "./dom";
import type { Scene } from "./scene";
import type { Tick } from "./worker/traffic";

/** The seconds in which a unit crosses the map, within the least and most ticks in a second. */
const [CROSSING, SLOWEST, FASTEST] = [9, 3, 30];

/** A tick, and the share of it that has passed. */
export interface Moment extends Tick {
  share: number;
}

export class CrowdPlayer {
  #scene: Scene;
  /** How the scene differs from the worker's. */
  #change?: "edited" | "replaced" = "replaced";
  #current?: Tick;
  #next?: Tick;
  #began = 0;
  #isAsking = false;

  constructor(scene: Scene) {
    this.#scene = scene;
  }

  edited(scene: Scene): void {
    this.#scene = scene;
    this.#change ??= "edited";
  }

  /** Where the crowd is at `time`, or undefined before its first tick. */
  at(time: number): Moment | undefined {
    const pace = Math.max(this.#scene.rows, this.#scene.cols) / CROSSING;
    const duration = 1000 / Math.max(SLOWEST, Math.min(FASTEST, pace));
    if (this.#next && time >= this.#began + duration) {
      [this.#current, this.#next] = [this.#next, undefined];
      // After a pause, the crowd goes on from where it was.
      this.#began = time < this.#began + 2 * duration ? this.#began + duration : time;
    }
    if (!this.#next && !this.#isAsking) this.#ask();
    const share = Math.min(1, (time - this.#began) / duration);
    return this.#current && { ...this.#current, share };
  }

  async #ask(): Promise<void> {
    const change = this.#change;
    [this.#isAsking, this.#change] = [true, undefined];
    try {
      this.#next = await assistant.run("tick", change && this.#scene, change === "edited");
      this.#isAsking = false;
    } catch (error) {
      notify(`The crowd has stopped: ${messageOf(error)}`);
    }
  }
}

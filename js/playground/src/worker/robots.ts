// Robots fetch parcels from the shelves, which are any walls, and carry them to the sources.

import type { Cell } from "wayfield";
import { cellOf, indexOf, type Scene, WALL } from "../scene";
import { anyOf, reached, type Tick, Traffic } from "./traffic";

/** The open cells for each robot. With fewer, the queues at the sources fill the aisles. */
const CELLS_PER_ROBOT = 11;

interface Errand {
  /** The index of a source if the robot `isLoaded`, and else of a cell beside a shelf. */
  goal?: number;
  isLoaded: boolean;
}

export class Robots extends Traffic {
  #errands: Errand[] = [];

  constructor(scene: Scene) {
    super(scene);
    this.redirect([]);
  }

  tick(): Tick {
    const { crowd } = this;
    const isLoaded = this.#errands.map((errand) => errand.isLoaded);
    const [from, to, arrived] = [crowd.cells, crowd.step(), crowd.arrived];
    for (const [robot, cell] of this.cells().entries()) {
      if (!arrived[robot] || this.#errands[robot].goal === undefined) continue;
      if (isLoaded[robot]) this.arrivals++;
      this.#send(robot, cell, { isLoaded: !isLoaded[robot] });
    }
    return { from, to, isLoaded, arrivals: this.arrivals };
  }

  protected redirect(buried: boolean[]): void {
    this.crowd.remove(buried);
    this.#errands = this.#errands.filter((_, robot) => !buried[robot]);
    const floor = this.#reachedFrom(this.scene.sources);
    const added = this.vacancies(floor, floor.length / CELLS_PER_ROBOT);
    this.crowd.add(added, added);
    this.#errands.push(...added.map((_, at) => ({ isLoaded: at % 2 === 1 })));
    for (const [robot, cell] of this.cells().entries()) {
      this.#send(robot, cell, this.#errands[robot]);
    }
  }

  /** Keeps the errand's goal if it is within reach, or picks another. With none, the robot stays. */
  #send(robot: number, cell: Cell, { goal, isLoaded }: Errand): void {
    const { scene } = this;
    const sources = scene.sources.map((source) => indexOf(scene, source));
    const suits = (at: number) => (isLoaded ? sources.includes(at) : this.#isBesideShelf(at));
    const goals = this.#reachedFrom([cell]).filter(suits);
    const chosen = goals.find((it) => it === goal) ?? anyOf(goals);
    this.#errands[robot] = { goal: chosen, isLoaded };
    this.crowd.setGoal(robot, chosen === undefined ? cell : cellOf(scene, chosen));
  }

  #reachedFrom(cells: Cell[]): number[] {
    const field = this.grid.fieldFrom(cells);
    const indices = reached(field.distance);
    field.free();
    return indices;
  }

  #isBesideShelf(at: number): boolean {
    const { cols, cost } = this.scene;
    const steps = [-cols, cols, at % cols > 0 ? -1 : 0, at % cols < cols - 1 ? 1 : 0];
    return steps.some((step) => cost[at + step] === WALL);
  }
}

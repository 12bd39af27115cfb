// Walkers make for the nearest source, on one shared field. Others replace them as they arrive.

import type { Cell, Field } from "wayfield";
import { isOpen, type Scene } from "../scene";
import { reached, type Tick, Traffic } from "./traffic";

const MOST_WALKERS = 500;
/** The open cells for each walker. With fewer, a crowd is one long queue. */
const CELLS_PER_WALKER = 16;

export class Walkers extends Traffic {
  #field: Field;
  /** The cells where new walkers appear: the farther of those that have a way to a source. */
  #outskirts: number[] = [];
  #wanted = 0;

  constructor(scene: Scene) {
    super(scene);
    this.#field = this.#solve();
    this.crowd.add(this.vacancies(reached(this.#field.distance), this.#wanted), this.#field);
  }

  tick(): Tick {
    const { crowd } = this;
    const [from, to, arrived] = [crowd.cells, crowd.step(), crowd.arrived];
    this.arrivals += arrived.reduce((sum, has) => sum + has, 0);
    crowd.remove(arrived);
    crowd.add(this.vacancies(this.#outskirts, this.#wanted), this.#field);
    return { from, to, arrivals: this.arrivals };
  }

  override free(): void {
    this.#field.free();
    super.free();
  }

  protected redirect(buried: boolean[]): void {
    this.crowd.remove(buried);
    this.#field.free();
    this.#field = this.#solve();
    this.crowd.setGoal([...this.crowd.arrived.keys()], this.#field);
  }

  /** Solves the field toward the sources, and sizes the crowd for the ground that it reaches. */
  #solve(): Field {
    const field = this.grid.fieldTo(this.scene.sources.flatMap((it) => this.#entrance(it)));
    const [{ distance }, all] = [field, reached(field.distance)];
    const mean = all.reduce((sum, at) => sum + distance[at], 0) / all.length;
    this.#outskirts = all.filter((at) => distance[at] > mean);
    this.#wanted = Math.min(MOST_WALKERS, Math.ceil(all.length / CELLS_PER_WALKER) + 1);
    return field;
  }

  /** The cells at which a source takes walkers in. One cell would take only one in a tick. */
  #entrance(source: Cell): Cell[] {
    const { scene, grid } = this;
    const radius = Math.floor(Math.max(scene.rows, scene.cols) / 40);
    const cells: Cell[] = [];
    for (let down = -radius; down <= radius; down++) {
      for (let across = -radius; across <= radius; across++) {
        const cell: Cell = [source[0] + down, source[1] + across];
        const isNear = Math.hypot(down, across) <= radius && isOpen(scene, cell);
        if (isNear && grid.lineOfSight(source, cell)) cells.push(cell);
      }
    }
    return cells;
  }
}

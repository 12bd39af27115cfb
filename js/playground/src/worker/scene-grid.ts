// A scene as a wayfield grid.

import { type Cell, Grid, type Rules } from "wayfield";
import { cellOf, type Scene, seams, WALL } from "../scene";

const STEPS: Record<Scene["moves"], Rules> = {
  4: { moves: 4 },
  8: { moves: 8 },
  any: { moves: "any" },
  hex: { hex: "odd-r" },
};

/** The costs with 1 for a wall. A map without mud then has one cost, which solves fastest. */
const groundCosts = (cost: Float64Array) => cost.map((own) => (own === WALL ? 1 : own));
const passable = (cost: Float64Array) => new Uint8Array(cost.map((own) => Number(own !== WALL)));

export function gridOf(scene: Scene): Grid {
  return new Grid({
    shape: [scene.rows, scene.cols],
    passable: passable(scene.cost),
    cost: groundCosts(scene.cost),
    height: scene.relief?.height,
    ...scene.rules,
    ...STEPS[scene.moves],
    wrap: seams(scene),
  });
}

/** Edits the grid of `before` to suit `after`, and returns whether any cell differed. */
export function editGrid(grid: Grid, before: Scene, after: Scene): boolean {
  const changed: number[] = [];
  for (let at = 0; at < after.cost.length; at++) {
    if (after.cost[at] !== before.cost[at]) changed.push(at);
  }
  if (changed.length === 0) return false;
  const cells: Cell[] = changed.map((at) => cellOf(after, at));
  const cost = Float64Array.from(changed, (at) => after.cost[at]);
  grid.set(cells, { passable: passable(cost), cost: groundCosts(cost) });
  return true;
}

// Paints walls, mud and open ground on a scene.

import type { Cell } from "wayfield";
import { indexOf, isSea, MUD, OPEN, type Scene, WALL } from "./scene";

/** What each tool makes of a cell's cost. Mud never lowers one, so it leaves walls as they are. */
const TOOLS = {
  wall: () => WALL,
  mud: (cost: number) => Math.max(cost, MUD),
  erase: () => OPEN,
};

export interface Brush {
  tool: keyof typeof TOOLS;
  /** How many cells it reaches from its centre. */
  radius: number;
}

/** The radius that suits a scene, and the greatest that is offered. */
export function radii({ rows, cols }: Scene): { usual: number; greatest: number } {
  const side = Math.max(rows, cols);
  return { usual: Math.floor(side / 90), greatest: Math.max(2, Math.ceil(side / 16)) };
}

/**
 * Paints a stroke from one cell to another, but no wall on a source or the goal.
 * Returns whether any cell changed.
 */
export function paint(scene: Scene, from: Cell, to: Cell, { tool, radius }: Brush): boolean {
  const { rows, cols, cost } = scene;
  const markers = new Set([...scene.sources, scene.goal].map((cell) => indexOf(scene, cell)));
  const painted = TOOLS[tool];
  let hasChanged = false;
  const dab = (centreRow: number, centreCol: number) => {
    const lastRow = Math.min(rows - 1, centreRow + radius);
    for (let row = Math.max(0, centreRow - radius); row <= lastRow; row++) {
      const half = Math.floor(Math.sqrt(radius * (radius + 1) - (row - centreRow) ** 2));
      const last = row * cols + Math.min(cols - 1, centreCol + half);
      for (let at = row * cols + Math.max(0, centreCol - half); at <= last; at++) {
        const next = painted(cost[at]);
        if (next === cost[at] || isSea(scene, at) || (next === WALL && markers.has(at))) continue;
        cost[at] = next;
        hasChanged = true;
      }
    }
  };
  // Each dab shares a side with the last, so that no kind of move slips through a wall.
  const [down, across] = [to[0] - from[0], to[1] - from[1]];
  let [row, col] = from;
  dab(row, col);
  while (row !== to[0] || col !== to[1]) {
    const rowLags =
      (Math.abs(row - from[0]) + 0.5) * Math.abs(across) <
      (Math.abs(col - from[1]) + 0.5) * Math.abs(down);
    if (rowLags) row += Math.sign(down);
    else col += Math.sign(across);
    dab(row, col);
  }
  return hasChanged;
}

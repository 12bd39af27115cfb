// Everything that the user can change, and that undo and a link bring back.

import type { Cell, Rules } from "wayfield";

/** The costs that the brushes paint. */
export const [WALL, OPEN, MUD] = [0, 1, 4];
/** The most rows or columns that a scene may have. */
export const MAX_SIDE = 1024;
export const MAX_SOURCES = 64;
export const MOVES = ["4", "8", "any", "hex"] as const;

/** The heights of an example, with the rules that use them. They cannot be edited. */
export interface Relief {
  /** The name of that example. */
  example: string;
  /** NaN is the sea. */
  height: Float64Array;
  rules: Rules;
}

export interface Scene {
  /** A line that says what the scene shows. */
  caption: string;
  rows: number;
  cols: number;
  /** Each cell's cost, row after row, or `WALL`. */
  cost: Uint8Array;
  relief?: Relief;
  /** What is written in each cell. */
  labels?: "distance" | "height";
  moves: (typeof MOVES)[number];
  wrap: boolean;
  sources: Cell[];
  goal: Cell;
}

export function copyScene(scene: Scene): Scene {
  return { ...scene, cost: scene.cost.slice(), sources: [...scene.sources] };
}

export function indexOf({ cols }: Scene, [row, col]: Cell): number {
  return row * cols + col;
}

export function isSea({ relief }: Scene, index: number): boolean {
  return relief !== undefined && Number.isNaN(relief.height[index]);
}

export function isOpen(scene: Scene, cell: Cell): boolean {
  const index = indexOf(scene, cell);
  return scene.cost[index] !== WALL && !isSea(scene, index);
}

/**
 * Paints a stroke of the brush from one cell to another, but not over a source or the goal.
 * Returns the cells that changed.
 */
export function paint(scene: Scene, from: Cell, to: Cell, cost: number): Cell[] {
  const radius = Math.max(scene.rows, scene.cols) / 90;
  const reach = Math.floor(radius);
  const markers = new Set([...scene.sources, scene.goal].map((cell) => indexOf(scene, cell)));
  const changed: Cell[] = [];
  const dab = (centreRow: number, centreCol: number) => {
    for (let row = centreRow - reach; row <= centreRow + reach; row++) {
      for (let col = centreCol - reach; col <= centreCol + reach; col++) {
        const index = row * scene.cols + col;
        const isInside = row >= 0 && row < scene.rows && col >= 0 && col < scene.cols;
        if (!isInside || Math.hypot(row - centreRow, col - centreCol) > radius) continue;
        if (scene.cost[index] === cost || isSea(scene, index)) continue;
        if (cost === WALL && markers.has(index)) continue;
        scene.cost[index] = cost;
        changed.push([row, col]);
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
  return changed;
}

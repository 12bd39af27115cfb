// The two examples that are worked out and not stored.

import type { Cell } from "wayfield";
import { MUD, OPEN, WALL } from "./scene";

/** Smooth noise from -1 to 1, with features about one unit wide. */
function noise(x: number, y: number, seed: number): number {
  const corner = (col: number, row: number) => {
    let hash = Math.imul(col, 374761393) + Math.imul(row, 668265263) + Math.imul(seed, 1442695041);
    hash = Math.imul(hash ^ (hash >>> 13), 1274126177);
    const angle = ((hash ^ (hash >>> 16)) / 2 ** 31) * Math.PI;
    return Math.cos(angle) * (x - col) + Math.sin(angle) * (y - row);
  };
  const ease = (from: number, to: number, at: number) =>
    from + (to - from) * at * at * (3 - 2 * at);
  const [col, row] = [Math.floor(x), Math.floor(y)];
  const along = (row: number) => ease(corner(col, row), corner(col + 1, row), x - col);
  return Math.SQRT2 * ease(along(row), along(row + 1), y - row);
}

function costs(rows: number, cols: number, cost: (row: number, col: number) => number): Uint8Array {
  return new Uint8Array(rows * cols).map((_, at) => cost(Math.floor(at / cols), at % cols));
}

export function caves(side: number): Uint8Array {
  return costs(side, side, (row, col) => {
    const rough = 0.22 * noise(col / 17, row / 17, 2) + 0.07 * noise(col / 6, row / 6, 3);
    if (noise(col / 46, row / 46, 7) + rough > 0.17) return WALL;
    return noise(col / 70, row / 70, 4) + rough < -0.42 ? MUD : OPEN;
  });
}

/** A garden of hedges and ponds, on its side if it `isUpright`. */
export function garden(isUpright: boolean): {
  cols: number;
  cost: Uint8Array;
  source: Cell;
  goal: Cell;
} {
  const [rows, cols] = [56, 84];
  const ground = (row: number, col: number) => {
    const from = (centreRow: number, centreCol: number) =>
      Math.hypot(row - centreRow, col - centreCol);
    const within = (top: number, left: number, bottom: number, right: number) =>
      row >= top && row <= bottom && col >= left && col <= right;
    const isWall =
      (Math.abs(from(35, 17) - 10.5) < 0.9 && !within(20, 13, 30, 19)) ||
      (Math.abs(from(17, 68) - 9.5) < 0.9 && !within(22, 65, 30, 71)) ||
      within(0, 34, 21, 35) ||
      within(29, 34, 47, 35) ||
      within(29, 34, 30, 46) ||
      within(10, 8, 11, 24) ||
      within(8, 50, 22, 51) ||
      within(39, 58, 55, 59) ||
      (row >= 38 && row <= 49 && col >= 66 && col <= 79 && row % 5 >= 3 && col % 6 <= 1);
    const shore = 2.5 * noise(col / 7, row / 7, 5);
    const isMud = from(29, 56) + shore < 6.5 || from(46, 46) + shore < 5.5;
    return isWall ? WALL : isMud ? MUD : OPEN;
  };
  return isUpright
    ? {
        cols: rows,
        cost: costs(cols, rows, (row, col) => ground(col, row)),
        source: [15, 38],
        goal: [70, 15],
      }
    : { cols, cost: costs(rows, cols, ground), source: [38, 15], goal: [15, 70] };
}

// The examples that are worked out and not stored.

import { MUD, OPEN, type Scene, WALL } from "../scene";

type Layout = Pick<Scene, "cols" | "cost" | "sources" | "goal">;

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

function costs(
  rows: number,
  cols: number,
  cost: (row: number, col: number) => number,
): Float64Array {
  return new Float64Array(rows * cols).map((_, at) => cost(Math.floor(at / cols), at % cols));
}

export function caves(side: number): Float64Array {
  return costs(side, side, (row, col) => {
    const rough = 0.22 * noise(col / 17, row / 17, 2) + 0.07 * noise(col / 6, row / 6, 3);
    if (noise(col / 46, row / 46, 7) + rough > 0.17) return WALL;
    return noise(col / 70, row / 70, 4) + rough < -0.42 ? MUD : OPEN;
  });
}

/** A garden of hedges and ponds. */
export function garden(): Layout {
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
  return { cols, cost: costs(rows, cols, ground), sources: [[38, 15]], goal: [15, 70] };
}

/** Rows of shelves between aisles two cells wide, with packing stations on the left. */
export function warehouse(): Layout {
  const [rows, cols] = [30, 48];
  const isShelf = (row: number, col: number) => row % 4 >= 2 && col >= 8 && (col - 8) % 10 < 8;
  const cost = costs(rows, cols, (row, col) => (isShelf(row, col) ? WALL : OPEN));
  return { cols, cost, sources: [4, 11, 18, 25].map((row) => [row, 2]), goal: [8, 42] };
}

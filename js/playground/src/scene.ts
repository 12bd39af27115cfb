// Everything that the user can change, and that undo and a link bring back.

import type { Cell } from "wayfield";

/** The costs that the brushes paint. */
export const [WALL, OPEN, MUD] = [Infinity, 1, 4];
/** The most rows or columns that a scene may have. */
export const MAX_SIDE = 1024;
export const MAX_SOURCES = 64;
/** The most cells that a scene with labels may have. */
export const MAX_LABELS = 1000;
/** The most cells that a scene with robots may have. Each robot has a field of its own. */
export const MAX_FLOOR = 2500;
export const MOVES = ["4", "8", "any", "hex"] as const;
export const LABELS = ["distance", "height", "value"] as const;

/** The rules that come with a map, and that the page has no control for. */
export interface MapRules {
  spacing?: number | [row: number, col: number];
  charge?: "mean";
  maxClimb?: 1;
  walk?: "tobler";
}

/** A map's heights. They cannot be edited. */
export interface Relief {
  /** The name of the example that they come from, if any. A link then holds only that. */
  example?: string;
  /** NaN is the sea. */
  height: Float64Array;
}

export interface Scene {
  /** A line that says what the map shows. What depends on the rules is left to `remarks`. */
  caption: string;
  rows: number;
  cols: number;
  /** Each cell's cost, row after row, or `WALL`. */
  cost: Float64Array;
  relief?: Relief;
  rules: MapRules;
  /** What is written in each cell: its distance, its height as a letter, or its height or cost. */
  labels?: (typeof LABELS)[number];
  moves: (typeof MOVES)[number];
  wrap: boolean;
  /** Whether a crowd is on the map. */
  crowd: boolean;
  /** Whether that crowd is of robots, which carry parcels from the walls to the sources. */
  robots: boolean;
  sources: Cell[];
  goal: Cell;
}

export function copyScene(scene: Scene): Scene {
  return { ...scene, cost: scene.cost.slice(), sources: [...scene.sources] };
}

/** A scene of the same size and moves, with open ground, one source and the goal. */
export function cleared({ rows, cols, moves, wrap, crowd, sources, goal }: Scene): Scene {
  const caption = "Open ground. Draw on it, and the route finds a way round.";
  const map = { caption, rows, cols, cost: new Float64Array(rows * cols).fill(OPEN), rules: {} };
  return { ...map, moves, wrap, crowd, robots: false, sources: [sources[0]], goal };
}

/** Why the scene's moves do not suit its map, if they do not. */
export function refusal({ moves, rules }: Scene): string | undefined {
  if (moves === "any" && rules.maxClimb) {
    return "This map limits the climb of each step, and Any angle takes no steps. Choose 4 ways, 8 ways or Hex.";
  }
  if (moves === "hex" && Array.isArray(rules.spacing)) {
    return "This map's cells are not square, so they cannot become hexagons.";
  }
  return undefined;
}

/** The axes that wrap. Rows of hexagons alternate, so an odd number of them cannot form a ring. */
export function seams({ wrap, moves, rows }: Scene): "x" | "xy" | null {
  if (!wrap) return null;
  return moves === "hex" && rows % 2 === 1 ? "x" : "xy";
}

/** What the switches do on this scene, where that is not what their names say. */
export function remarks(scene: Scene): string[] {
  const said = [];
  if (seams(scene) === "x") {
    said.push("Only the sides wrap: hexagons need an even number of rows to join top and bottom.");
  }
  if (scene.crowd && scene.moves === "any") said.push("The crowd steps in 8 ways.");
  return said;
}

export function indexOf({ cols }: Pick<Scene, "cols">, [row, col]: Cell): number {
  return row * cols + col;
}

export function cellOf({ cols }: Pick<Scene, "cols">, index: number): Cell {
  return [Math.floor(index / cols), index % cols];
}

export function isSea({ relief }: Scene, index: number): boolean {
  return relief !== undefined && Number.isNaN(relief.height[index]);
}

/** Whether `cell` is on the map, and is neither a wall nor the sea. */
export function isOpen(scene: Scene, cell: Cell): boolean {
  const [[row, col], index] = [cell, indexOf(scene, cell)];
  const isInside = row >= 0 && row < scene.rows && col >= 0 && col < scene.cols;
  return isInside && scene.cost[index] !== WALL && !isSea(scene, index);
}

/** `cell` if it is open, or else the nearest open cell within a sixteenth of the map. */
export function openCellNear(scene: Scene, cell: Cell): Cell | undefined {
  if (isOpen(scene, cell)) return cell;
  let [nearest, least] = [undefined as Cell | undefined, Infinity];
  const reach = 1 + Math.round(Math.max(scene.rows, scene.cols) / 16);
  for (let down = -reach; down <= reach; down++) {
    for (let across = -reach; across <= reach; across++) {
      const [other, gap]: [Cell, number] = [
        [cell[0] + down, cell[1] + across],
        down * down + across * across,
      ];
      if (gap < least && isOpen(scene, other)) [nearest, least] = [other, gap];
    }
  }
  return nearest;
}

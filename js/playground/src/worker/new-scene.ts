// Completes a scene from its map.

import { type Cell, Grid } from "wayfield";
import { cellOf, type Scene, WALL } from "../scene";

type Given = Pick<Scene, "caption" | "cols" | "cost"> & Partial<Scene>;

/** A scene with 8 moves unless it says otherwise. Missing markers go on open cells far apart. */
export function newScene(given: Given): Scene {
  const rows = given.cost.length / given.cols;
  const usual = { rules: {}, moves: "8", wrap: false, crowd: false, robots: false } as const;
  return { ...usual, ...given, rows, ...markers(given, rows) };
}

function markers(given: Given, rows: number): Pick<Scene, "sources" | "goal"> {
  const { cols, cost, relief, sources = [], goal } = given;
  if (sources.length > 0 && goal) return { sources, goal };
  const open = new Uint8Array(cost.length).map((_, at) =>
    Number(cost[at] !== WALL && !Number.isNaN(relief?.height[at])),
  );
  if (!open.includes(1)) throw new Error("the map has no open cell");
  const grid = new Grid({ shape: [rows, cols], passable: open });
  const farthestFrom = (cells: Cell[]) => {
    const { distance } = grid.fieldFrom(cells);
    let [best, most] = [0, -1];
    for (let at = 0; at < distance.length; at++) {
      if (distance[at] > most && distance[at] < Infinity) [best, most] = [at, distance[at]];
    }
    return cellOf(given, best);
  };
  const middle = () => grid.snap([rows >> 1, cols >> 1], rows + cols) as Cell;
  const placed = sources.length > 0 ? sources : [farthestFrom([goal ?? middle()])];
  const both = { sources: placed, goal: goal ?? farthestFrom(placed) };
  grid.free();
  return both;
}

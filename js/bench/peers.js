// Each library's router for a map with 8 moves that cut no corner. A map is rows of 1 for a wall and
// 0 for an open cell. A router takes two `{ x, y }`, and gives the route's points as `[x, y]`.

import EasyStar from "easystarjs";
import PF from "pathfinding";

const OPTIONS = {
  diagonalMovement: PF.DiagonalMovement.OnlyWhenNoObstacles,
  heuristic: PF.Heuristic.octile,
};

/** A search spoils a PathFinding.js grid, so its manual has each one work on a clone. */
function pathFinding(Finder) {
  return (walls) => {
    const [grid, finder] = [new PF.Grid(walls), new Finder(OPTIONS)];
    return (from, to) => finder.findPath(from.x, from.y, to.x, to.y, grid.clone());
  };
}

function easystar(walls) {
  const finder = new EasyStar.js();
  finder.setGrid(walls);
  finder.setAcceptableTiles([0]);
  finder.enableDiagonals();
  finder.disableCornerCutting();
  finder.enableSync();
  return (from, to) => {
    let found;
    finder.findPath(from.x, from.y, to.x, to.y, (path) => {
      found = path.map(({ x, y }) => [x, y]);
    });
    finder.calculate();
    return found;
  };
}

export const PEERS = {
  "PathFinding.js A*": pathFinding(PF.AStarFinder),
  "its jump point finder": pathFinding(PF.JumpPointFinder),
  "easystar.js": easystar,
};

/** The same A* with no clone, for a grid that is built for one route. */
export function oneRoute(walls, from, to) {
  return new PF.AStarFinder(OPTIONS).findPath(from.x, from.y, to.x, to.y, new PF.Grid(walls));
}

export function lengthOf(points) {
  const leg = ([x, y], at) => Math.hypot(x - points[at][0], y - points[at][1]);
  return points.slice(1).reduce((sum, point, at) => sum + leg(point, at), 0);
}

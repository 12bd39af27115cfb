// The manual's tables for those who come from another library give that library's costs.

import assert from "node:assert/strict";
import { test } from "node:test";
import EasyStar from "easystarjs";
import PF from "pathfinding";
import { Grid } from "wayfield";
import { lengthOf } from "../bench/peers.js";
import { random } from "./support/random.js";

const SIDE = 12;
const END = SIDE - 1;

/** Rows of 1 for a wall and 0 for an open cell, with our route from corner to corner of each. */
function* maps(rules) {
  const { next } = random(1);
  for (let round = 0; round < 100; round++) {
    const walls = Array.from({ length: SIDE }, () =>
      Array.from({ length: SIDE }, () => Number(next() < 0.3)),
    );
    walls[0][0] = walls[END][END] = 0;
    const grid = new Grid({ passable: walls.map((row) => row.map((wall) => !wall)), ...rules });
    yield [walls, grid.route([0, 0], [END, END])];
  }
}

const PATHFINDING = {
  Never: {},
  OnlyWhenNoObstacles: { moves: 8 },
  IfAtMostOneObstacle: { moves: 8, corners: "cut" },
  Always: { moves: 8, corners: "squeeze" },
};

for (const [name, rules] of Object.entries(PATHFINDING)) {
  test(`PathFinding.js's ${name} is ${JSON.stringify(rules)}`, () => {
    const finder = new PF.AStarFinder({ diagonalMovement: PF.DiagonalMovement[name] });
    for (const [walls, route] of maps(rules)) {
      const path = finder.findPath(0, 0, END, END, new PF.Grid(walls));
      assert.ok(Math.abs(lengthOf(path) - (route?.cost ?? 0)) < 1e-9);
    }
  });
}

for (const corners of ["squeeze", "avoid"]) {
  test(`easystar.js reaches what corners "${corners}" does, and never by a cheaper route`, () => {
    for (const [walls, route] of maps({ moves: 8, corners, diagonal: 1.4 })) {
      const [finder, found] = [new EasyStar.js(), []];
      finder.setGrid(walls);
      finder.setAcceptableTiles([0]);
      finder.enableDiagonals();
      if (corners === "avoid") finder.disableCornerCutting();
      finder.enableSync();
      finder.findPath(0, 0, END, END, (path) => found.push(path));
      finder.calculate();
      const [path] = found;
      assert.equal(path === null, route === null);
      const step = ({ x, y }, at) => (x === path[at].x || y === path[at].y ? 1 : 1.4);
      if (path)
        assert.ok(
          path
            .slice(1)
            .map(step)
            .reduce((a, b) => a + b) >
            route.cost - 1e-9,
        );
    }
  });
}

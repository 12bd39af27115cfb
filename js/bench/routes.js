// Routes on the Moving AI maps, and one route on a small grid that is built for it.

import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Grid } from "wayfield";
import { random } from "../test/support/random.js";
import { lengthOf, oneRoute, PEERS } from "./peers.js";
import { bestOf, figure, geometricMean, heading, row, times } from "./report.js";

/** How many of a map's problems are run. The peers take up to a second for one. */
const PROBLEMS = 12;

/** Problems that are spread evenly over a scenario, from short to long. */
function problems(path) {
  const lines = readFileSync(path, "utf8").trim().split("\n").slice(1);
  return Array.from({ length: PROBLEMS }, (_, at) => {
    const line = lines[Math.floor(((at + 0.5) * lines.length) / PROBLEMS)];
    const [x, y, goalX, goalY, length] = line.trim().split(/\s+/).slice(4).map(Number);
    return { from: { x, y }, to: { x: goalX, y: goalY }, length };
  });
}

/** The least milliseconds that a router takes for all of `wanted`, whose lengths it must match. */
function timed(runs, wanted, route, length, slack) {
  let found;
  const milliseconds = bestOf(runs, () => {
    found = wanted.map(({ from, to }) => route(from, to));
  });
  for (const [at, it] of found.entries()) {
    const ratio = length(it) / wanted[at].length;
    assert.ok(ratio > 1 - 1e-5 && ratio < 1 + slack, `a route is ${ratio} of the shortest`);
  }
  return milliseconds;
}

export function movingAi(folder) {
  const names = Object.keys(PEERS);
  heading("Routes on Moving AI maps, and our lead", "Map", "wayfield, µs", ...names);
  const maps = readdirSync(folder).filter((name) => existsSync(join(folder, `${name}.scen`)));
  const leads = maps.map((name) => {
    const grid = Grid.fromText(readFileSync(join(folder, name), "utf8"));
    const [wanted, open, [rows, cols]] = [
      problems(join(folder, `${name}.scen`)),
      grid.openCells(),
      grid.shape,
    ];
    const walls = Array.from({ length: rows }, (_, y) =>
      Array.from({ length: cols }, (_, x) => 1 - open[y * cols + x]),
    );
    const cellsLength = (cells) =>
      lengthOf(Array.from({ length: cells.length / 2 }, (_, at) => cells.subarray(2 * at)));
    const ours = timed(2, wanted, (from, to) => grid.route(from, to).cells, cellsLength, 1e-5);
    // easystar.js prices a diagonal at 1.4 and overestimates what is left, so its routes may be longer.
    const slack = (peer) => (peer === "easystar.js" ? 0.5 : 1e-5);
    const own = names.map(
      (peer) => timed(2, wanted, PEERS[peer](walls), lengthOf, slack(peer)) / ours,
    );
    row(name.replace(".map", ""), figure((1000 * ours) / PROBLEMS), ...own.map(times));
    return own;
  });
  row(
    "geometric mean",
    "",
    ...names.map((_, at) => times(geometricMean(leads.map((it) => it[at])))),
  );
}

export function smallGrid() {
  const [side, { next }] = [30, random(1)];
  const [from, to] = [
    { x: 0, y: 0 },
    { x: side - 1, y: side - 1 },
  ];
  const ours = (passable) => new Grid({ passable, moves: 8 }).route(from, to);
  heading(
    "Building a 30 × 30 grid from rows, and one route across it, in µs",
    "Walls",
    "wayfield",
    "PathFinding.js A*",
    "Lead",
  );
  for (const share of [0, 0.2]) {
    const maps = [];
    while (maps.length < 200) {
      const open = Array.from({ length: side }, () =>
        Array.from({ length: side }, () => Number(next() >= share)),
      );
      const [route, walls] = [ours(open), open.map((cells) => cells.map((it) => 1 - it))];
      if (!route) continue;
      assert.ok(Math.abs(lengthOf(oneRoute(walls, from, to)) - route.cost) < 1e-9);
      maps.push({ open, walls });
    }
    const each = (work) => (1000 * bestOf(20, () => maps.map(work))) / maps.length;
    const [own, peer] = [
      each(({ open }) => ours(open).cells),
      each(({ walls }) => oneRoute(walls, from, to)),
    ];
    row(`${100 * share}%`, figure(own), figure(peer), times(peer / own));
  }
}

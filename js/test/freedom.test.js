// More freedom never costs more, and an option that does not bind changes no cost.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Grid } from "wayfield";
import { checkLaw, unlessRefused } from "./support/laws.js";
import { random } from "./support/random.js";

/** Ties may fall otherwise, and so sum the same steps in another order. */
const ROUNDING = 1e-9;

/** Options for a route, each drawn independently of the others. */
function randomOptions({ edited }, seed) {
  const { next, pick } = random(~seed);
  const all = {
    via: [edited[0]],
    closest: true,
    turnCost: pick(0.5, 30),
    ties: pick("straight", "fewest_turns"),
    blockedEnds: true,
    limit: pick(3, 30),
    snap: pick(1.5, 100),
    avoid: edited.slice(3, 5),
    stopAt: edited.slice(4),
  };
  return Object.fromEntries(Object.entries(all).filter(() => next() < 0.25));
}

/** Whether `cell` is sure to be open to a query that has places to `avoid`. */
function isOpenTo(grid, cell, { avoid = [] }) {
  const mayCover = (it) => grid.rules.footprint || it.join() === cell.join();
  return grid.isOpen(cell) && !avoid.some(mayCover);
}

/** The cost of the case's route on `grid`, unless it is refused or one of its places is blocked. */
function costOn(grid, { sources: [start], goals: [goal] }, options) {
  return unlessRefused(() => {
    const built = new Grid({ ...grid, charge: "mean" });
    const places = [start, goal, ...(options.via ?? [])];
    if (!places.every((it) => isOpenTo(built, it, options))) return undefined;
    return built.route(start, goal, { ...options, closest: false })?.cost ?? Infinity;
  });
}

test("more moves, looser corners, a link or an opened cell never raise a cost", () => {
  checkLaw(["moves", "corners", "link", "opened"], function* (given, seed) {
    // Any-angle routes obey only the next law.
    const base = given.grid.moves === "any" ? { ...given.grid, moves: 8 } : given.grid;
    const options = randomOptions(given, seed);
    const cost = (changes) => costOn({ ...base, ...changes }, given, options);
    const opened = base.passable.map((row) => [...row]);
    for (const [row, col] of given.edited) opened[row][col] = true;
    const orders = {
      moves: [4, 8, 16].map((moves) => ({ moves, diagonal: null })),
      corners: ["avoid", "cut", "squeeze"].map((corners) => ({ corners })),
      link: [{}, { links: [...(base.links ?? []), [given.edited[1], given.edited[2], seed % 4]] }],
      opened: [{}, { passable: opened }],
    };
    for (const [name, order] of Object.entries(orders)) {
      const costs = order.map(cost).filter((it) => it !== undefined);
      const falls = costs.slice(1).every((it, at) => it <= costs[at] * (1 + ROUNDING));
      assert.ok(falls, `${name} gives ${costs} with ${JSON.stringify(options)}`);
      if (costs.length > 1 && costs[0] < Infinity) yield name;
    }
  });
});

test("an any-angle route costs no more than the line of the route of 16 moves", () => {
  checkLaw(["bound", "cheaper"], function* (given, seed) {
    // On level, still ground with cells of one size, each of the 16 steps costs what its line does.
    const { passable, cost, corners, wrap, clearance, inflate, footprint, links } = given.grid;
    const spacing = [1, 0.5, [1.7, 0.6]][seed % 3];
    const base = { passable, cost, corners, wrap, clearance, inflate, footprint, links, spacing };
    const options = randomOptions(given, seed);
    const [line, steps] = ["any", 16].map((moves) => costOn({ ...base, moves }, given, options));
    if (line === undefined || !(steps < Infinity)) return;
    assert.ok(line <= steps * (1 + ROUNDING), `${line} > ${steps} with ${JSON.stringify(options)}`);
    yield "bound";
    if (line < steps * (1 - ROUNDING)) yield "cheaper";
  });
});

test("an option that does not bind changes no cost, beside any other", () => {
  checkLaw(["limit", "closest", "snap", "via", "turnCost", "any"], function* (given, seed) {
    const [options, isAny] = [randomOptions(given, seed), given.grid.moves === "any"];
    const [start, goal] = [given.sources[0], given.goals[0]];
    const grid = unlessRefused(() => new Grid(given.grid));
    const route = grid && unlessRefused(() => grid.route(start, goal, options));
    if (!route) return;
    const isOpen = (cell) => isOpenTo(grid, cell, options);
    const stops = [...route].filter(isOpen);
    const idle = {
      limit: route.cost * (1 + ROUNDING) + (seed % 3) / 2,
      closest: route.arrived ? true : undefined,
      snap: [start, goal, ...(options.via ?? [])].every(isOpen) ? 100 : undefined,
      via: stops.length > 0 && !isAny ? [stops[seed % stops.length]] : undefined,
      turnCost: 0,
    };
    for (const [name, value] of Object.entries(idle)) {
      if (name in options || value === undefined) continue;
      const other = unlessRefused(() => grid.route(start, goal, { ...options, [name]: value }));
      if (other === undefined) continue;
      const isSame = Math.abs(other?.cost - route.cost) <= ROUNDING * route.cost;
      const what = `${name}: ${value} beside ${JSON.stringify(options)}`;
      assert.ok(isSame, `${what} gives ${other?.cost}, not ${route.cost}`);
      yield isAny ? "any" : name;
    }
  });
});

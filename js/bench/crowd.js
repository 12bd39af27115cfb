// A crowd that crosses rooms toward four goals. Its units are removed as they arrive.

import assert from "node:assert/strict";
import { Grid } from "wayfield";
import { random } from "../test/support/random.js";
import { bestOf, figure, heading, row } from "./report.js";

const [SIDE, ROOM, UNITS, MOST_TICKS] = [256, 32, 500, 2000];
const GOALS = [
  [16, 16],
  [16, 240],
  [240, 16],
  [240, 240],
];

/** Rooms whose walls have a door one cell wide, four times in five. */
function rooms({ next, below }) {
  const open = new Uint8Array(SIDE ** 2).map(
    (_, at) => at % ROOM > 0 && Math.floor(at / SIDE) % ROOM > 0,
  );
  for (let top = 0; top < SIDE; top += ROOM) {
    for (let left = 0; left < SIDE; left += ROOM) {
      for (const stride of [1, SIDE]) {
        open[top * SIDE + left + stride * (1 + below(ROOM - 1))] = next() < 0.8;
      }
    }
  }
  return open;
}

/** Units at random, each of which could reach its goal alone. */
function units(grid, { below }) {
  const [fields, taken] = [GOALS.map((goal) => grid.fieldTo(goal)), new Set()];
  while (taken.size < UNITS) {
    const at = below(SIDE ** 2);
    if (fields[taken.size % GOALS.length].distance[at] < Infinity) taken.add(at);
  }
  const cells = [...taken].map((at) => [Math.floor(at / SIDE), at % SIDE]);
  return [cells, cells.map((_, unit) => GOALS[unit % GOALS.length])];
}

/** The milliseconds of each tick, with its removals, and how many units it began with. */
function cross(grid, cells, goals) {
  const [crowd, ticks] = [grid.crowd(cells, goals), []];
  let left = UNITS;
  while (left > 0 && ticks.length < MOST_TICKS) {
    const began = performance.now();
    const moved = crowd.step();
    const { arrived } = crowd;
    if (arrived.includes(1)) crowd.remove(arrived);
    ticks.push({ time: performance.now() - began, units: left });
    const taken = new Set(
      Array.from(arrived, (_, unit) => moved[2 * unit] * SIDE + moved[2 * unit + 1]),
    );
    assert.equal(taken.size, left);
    left = crowd.arrived.length;
  }
  crowd.free();
  return { ticks, left };
}

const mean = (ticks) => ticks.reduce((sum, { time }) => sum + time, 0) / ticks.length;
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

export function crowd() {
  const title = `${UNITS} units on ${SIDE}² of rooms: medians over three seeds, and the fewest arrivals`;
  heading(
    title,
    "Moves",
    "Arrived",
    "Ticks",
    "A field, µs",
    "Mean tick, in fields",
    "While 90% are left",
  );
  for (const moves of [4, 8]) {
    const runs = [1, 2, 3].map((seed) => {
      const choices = random(seed);
      const grid = new Grid({ passable: rooms(choices), shape: [SIDE, SIDE], moves });
      const [cells, goals] = units(grid, choices);
      const out = new Float64Array(SIDE ** 2);
      const field =
        bestOf(5, () => GOALS.map((goal) => grid.fieldTo(goal, { out }).free())) / GOALS.length;
      const tries = Array.from({ length: 5 }, () => cross(grid, cells, goals));
      const { ticks, left } = tries.toSorted((a, b) => mean(a.ticks) - mean(b.ticks))[0];
      // The first tick solves the four fields. It counts in the mean, but not among the full ones.
      const full = ticks.slice(1).filter((tick) => tick.units >= 0.9 * UNITS);
      return [left, ticks.length, 1000 * field, mean(ticks) / field, mean(full) / field];
    });
    const medians = [1, 2, 3, 4].map((column) => figure(median(runs.map((run) => run[column]))));
    row(moves, UNITS - Math.max(...runs.map(([left]) => left)), ...medians);
  }
}

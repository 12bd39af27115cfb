// Fields, against a breadth-first search on typed arrays, and against the native engine.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { Grid } from "wayfield";
import { bestOf, figure, geometricMean, heading, row, times } from "./report.js";

const GRIDS = ["open", "caves", "rooms", "scatter", "maze16", "maze1", "digits", "friction"];
const SIDE = 2048;
const NONE = 2 ** 32 - 1;

/** A grid of the project's benchmarks, with what its field takes natively. */
function workload(name) {
  const run = [
    "run",
    "--quiet",
    "--release",
    "--package",
    "wayfield-benches",
    "--bin",
    "native-field",
  ];
  const output = execFileSync("cargo", [...run, name, SIDE], { maxBuffer: Infinity });
  const end = output.indexOf("\n");
  const costs = new Float32Array(new Uint8Array(output.subarray(end + 1)).buffer);
  return { ...JSON.parse(output.subarray(0, end)), costs };
}

function breadthFirst(open, cols, source, distance, queue) {
  distance.fill(NONE);
  distance[source] = 0;
  queue[0] = source;
  for (let head = 0, tail = 1; head < tail; head++) {
    const cell = queue[head];
    const col = cell % cols;
    const next = distance[cell] + 1;
    if (col + 1 < cols && open[cell + 1] && distance[cell + 1] === NONE) {
      distance[cell + 1] = next;
      queue[tail++] = cell + 1;
    }
    if (col > 0 && open[cell - 1] && distance[cell - 1] === NONE) {
      distance[cell - 1] = next;
      queue[tail++] = cell - 1;
    }
    if (cell + cols < open.length && open[cell + cols] && distance[cell + cols] === NONE) {
      distance[cell + cols] = next;
      queue[tail++] = cell + cols;
    }
    if (cell >= cols && open[cell - cols] && distance[cell - cols] === NONE) {
      distance[cell - cols] = next;
      queue[tail++] = cell - cols;
    }
  }
}

export function fields() {
  const columns = ["wayfield", "native", "Times native", "breadth-first", "Lead"];
  heading(`Fields of ${SIDE}² cells, in ns a cell`, "Grid", ...columns);
  const perCell = (milliseconds) => figure((1e6 * milliseconds) / SIDE ** 2);
  const [lags, leads] = [[], []];
  for (const name of GRIDS) {
    const { kind, source, seconds, sum, costs } = workload(name);
    const layers = {
      walls: () => ({ passable: Uint8Array.from(costs, (cost) => cost < Infinity) }),
      digits: () => ({ cost: Uint8Array.from(costs) }),
      costs: () => ({ cost: costs, moves: 8, charge: "mean" }),
    }[kind]();
    const grid = new Grid({ shape: [SIDE, SIDE], ...layers });
    const out = new (kind === "costs" ? Float64Array : Uint32Array)(SIDE ** 2);
    const ours = bestOf(5, () => grid.fieldFrom(source, { out }).free());
    grid.free();
    assert.equal(
      out.reduce((total, it) => (it < NONE ? total + it : total), 0),
      sum,
    );
    lags.push(ours / (1000 * seconds));
    const cells = [name, perCell(ours), perCell(1000 * seconds), times(lags.at(-1)), "", ""];
    if (kind === "walls") {
      const [distance, queue] = [new Uint32Array(SIDE ** 2), new Int32Array(SIDE ** 2)];
      const peer = bestOf(5, () =>
        breadthFirst(layers.passable, SIDE, source[0] * SIDE + source[1], distance, queue),
      );
      assert.ok(distance.every((it, at) => it === out[at]));
      leads.push(peer / ours);
      cells.splice(-2, 2, perCell(peer), times(peer / ours));
    }
    row(...cells);
  }
  row("geometric mean", "", "", times(geometricMean(lags)), "", times(geometricMean(leads)));
}

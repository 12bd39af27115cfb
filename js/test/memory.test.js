// The module's memory grows, runs out and is freed, and results stay right.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { Grid } from "wayfield";
import { drawn } from "./support/drawn.js";

/** Runs `work` in a process of its own, whose module may take `megabytes`. Returns its result. */
function confined(megabytes, work) {
  const script = `
    const wayfield = await import("wayfield");
    const open = (side) => new wayfield.Grid({ cost: new Uint8Array(side * side).fill(1), shape: [side, side] });
    console.log(JSON.stringify(await (${work})(open)));`;
  const flags = [`--wasm-max-mem-pages=${16 * megabytes}`, "--expose-gc", "--input-type=module"];
  const options = { cwd: new URL(".", import.meta.url), encoding: "utf8" };
  return JSON.parse(execFileSync(process.execPath, [...flags, "--eval", script], options));
}

/** Makes enough large fields and small grids to push all that is older out of the module's memory. */
function crowdOut() {
  const grid = new Grid({ cost: new Uint8Array(1 << 22).fill(1), shape: [2048, 2048] });
  const out = new Uint32Array(1 << 22);
  for (let round = 0; round < 6; round++) grid.fieldFrom([0, 0], { limit: 1, out });
  for (let round = 0; round < 300; round++) new Grid({ cost: [[1]] });
}

test("results and their owners outlast the growth of memory, and eviction from it", () => {
  const grid = drawn(["S..", "#.E"], { wrap: "y" });
  grid.set([0, 1], { cost: 2 });
  grid.prepare();
  const [field, stale, route] = [grid.fieldFrom("S"), grid.fieldTo("S"), grid.route("S", "E")];
  const { distance, direction } = field;
  const copies = [distance.slice(), direction.slice()];
  crowdOut();
  assert.deepEqual([distance, direction], copies);
  assert.deepEqual(
    [route.cells.length, field.route("E").cost, grid.route("S", "E").cost],
    [8, 4, 4],
  );
  grid.set("E", { passable: false });
  assert.deepEqual([field.update(), stale.update()], [1, 1]);
  assert.equal(stale.distance[5], Infinity);
});

test("an evicted grid comes back with its edits, and without later changes to the user's array", () => {
  const cost = Buffer.of(1, 1, 1);
  const [plain, edited] = [0, 1].map(() => new Grid({ cost, shape: [1, 3] }));
  edited.set([0, 1], { cost: 5 });
  cost.fill(9);
  crowdOut();
  assert.deepEqual(
    [plain, edited].map((grid) => grid.route([0, 0], [0, 2]).cost),
    [2, 6],
  );
});

test("after free, arrays stay valid and methods throw", () => {
  const grid = drawn(["S.E"]);
  const [field, route] = [grid.fieldFrom("S"), grid.route("S", "E")];
  grid.free();
  grid.free();
  assert.throws(() => grid.route("S", "E"), /the grid has been freed/);
  assert.throws(() => field.route("E"), /the grid has been freed/);
  field.free();
  assert.throws(() => field.direction, /the field has been freed/);
  assert.deepEqual(
    [[...field.distance], [...route.turns]],
    [
      [0, 1, 2],
      [0, 0, 0, 2],
    ],
  );
});

test("a field whose distances were transferred refuses to update", () => {
  const grid = drawn(["S.E"]);
  const field = grid.fieldFrom("S");
  structuredClone(field.distance, { transfer: [field.distance.buffer] });
  grid.set("E", { cost: 2 });
  assert.throws(() => field.update(), /transferred/);
});

test("one long loop may drop far more grids and fields than the memory holds", () => {
  const sum = confined(64, (open) => {
    let sum = 0;
    for (let round = 0; round < 100; round++) sum += open(512).fieldFrom([0, 0]).distance.at(-1);
    return sum;
  });
  assert.equal(sum, 100 * 1022);
});

/** What leaves more in a grid than its cells take. Each is done to so many grids of such a side. */
const HOARDS = {
  "a search with a turn cost": [40, 400, (grid, far) => grid.route([0, 0], far, { turnCost: 30 })],
  "a matrix with a turn cost": [40, 400, (grid, far) => grid.matrix([0, 0], far, { turnCost: 30 })],
  "preparing small grids": [1500, 64, (grid) => grid.prepare()],
  "layers of steps": [
    40,
    400,
    (grid) => {
      const names = "E SE S SW W NW N NE ESE SSE SSW WSW WNW NNW NNE ENE".split(" ");
      const { cost } = grid.layers();
      grid.replace({ moves: 16, steps: Object.fromEntries(names.map((name) => [name, cost])) });
    },
  ],
};

for (const [name, [count, side, hoard]] of Object.entries(HOARDS)) {
  test(`the memory of ${name} counts towards the 256 MB`, () => {
    const megabytes = confined(
      4096,
      `async () => {
        const { allocated } = await import("../dist/native.js");
        const cost = Uint8Array.from({ length: ${side} ** 2 }, (_, at) => 1 + (at ** 2 % 9973) % 9);
        let most = 0;
        for (let round = 0; round < ${count}; round++) {
          const grid = new wayfield.Grid({ cost, shape: [${side}, ${side}], moves: 8 });
          (${hoard})(grid, [${side - 1}, ${side - 1}]);
          most = Math.max(most, allocated());
        }
        return most / 2 ** 20;
      }`,
    );
    // The newest grid may take the memory past the mark.
    assert.ok(megabytes > 200 && megabytes < 290, `${megabytes} MB`);
  });
}

test("the garbage collector frees the fields that eviction has to spare", () => {
  const rounds = confined(64, async (open) => {
    const grid = open(1024);
    const useTwoFields = () => {
      // The second route needs the first field back, if the others have pushed it out.
      const fields = Array.from({ length: 9 }, () => grid.fieldFrom([0, 0], { limit: 2 }));
      return fields[0].route([0, 1]).cost;
    };
    let rounds = 0;
    while (rounds < 12) {
      rounds += useTwoFields();
      globalThis.gc();
      await new Promise((resume) => setTimeout(resume));
    }
    return rounds;
  });
  assert.equal(rounds, 12);
});

test("with too little memory each query throws a RangeError, and the module works on", () => {
  const outcomes = confined(12, (open) => {
    const outcomes = {};
    for (let side = 300; side < 4000; side = Math.floor(side * 1.4)) {
      const far = [side - 1, side - 1];
      const calls = {
        field: () => open(side).fieldFrom([0, 0]).nearest,
        mask: () => open(side).fieldFrom({ mask: new Uint8Array(side * side).fill(1) }),
        route: () => open(side).route([0, 0], far, { turnCost: 1 }),
        corridor: () => open(side).corridor([0, 0], far),
        set: () => open(side).set(far, { cost: 0.5 }),
        prepare: () =>
          open(side)
            .replace({ inflate: [2, 1] })
            .prepare(),
        text: () => open(1).constructor.fromText(`${".".repeat(side)}\n`.repeat(side)),
      };
      for (const [name, call] of Object.entries(calls)) {
        try {
          call();
        } catch (error) {
          outcomes[`${name}: ${error.name}: ${error.message.replace(/ for .*/, "")}`] = true;
        }
      }
    }
    return [Object.keys(outcomes).sort(), open(3).route([0, 0], [2, 2]).cost];
  });
  const names = ["corridor", "field", "mask", "prepare", "route", "set", "text"];
  assert.deepEqual(outcomes, [
    names.map((it) => `${it}: RangeError: there is not enough memory`),
    4,
  ]);
});

import assert from "node:assert/strict";
import { test } from "node:test";
import { Grid } from "wayfield";
import { drawn } from "./support/drawn.js";

const PASSING = ["###.###", "aB...Ab"];
const ends = (grid, letters) => [...letters].flatMap((letter) => grid.find(letter));

/** Checks a tick of 4 moves: each unit takes at most one step, and no two meet or swap. */
function assertTick(grid, before, after) {
  const names = (cells) =>
    Array.from({ length: cells.length / 2 }, (_, at) => [cells[2 * at], cells[2 * at + 1]]);
  const [from, to] = [names(before), names(after)];
  assert.equal(new Set(to.map(String)).size, from.length);
  const moves = new Set(from.map((cell, unit) => `${cell} ${to[unit]}`));
  for (const [unit, [row, col]] of to.entries()) {
    const length = Math.abs(row - from[unit][0]) + Math.abs(col - from[unit][1]);
    assert.ok(grid.isOpen([row, col]) && length <= 1);
    assert.ok(length === 0 || !moves.has(`${to[unit]} ${from[unit]}`));
  }
}

test("a plan lets two units pass, and its copies have the same numbers", () => {
  const grid = drawn(PASSING);
  const plan = grid.plan(ends(grid, "ab"), ends(grid, "AB"), { improve: 0.01, seed: 3 });
  assert.deepEqual(
    [[...plan.at(0)], [...plan.at(99)]],
    [
      [1, 0, 1, 6],
      [1, 5, 1, 1],
    ],
  );
  for (let tick = 0; tick < plan.ticks; tick++) assertTick(grid, plan.at(tick), plan.at(tick + 1));
  assert.equal(plan.cells.length, 2 * 2 * (plan.ticks + 1));
  assert.deepEqual([plan.cost, plan.lowerBound], [plan.arrivals[0] + plan.arrivals[1], 10]);
  assert.deepEqual(structuredClone(plan), { ...plan });
  assert.deepEqual(JSON.parse(JSON.stringify(plan)).cells, [...plan.cells]);
});

test("a plan is null where units cannot pass, and times out where that is not proved", () => {
  const corridor = drawn(["aB.Ab"]);
  assert.equal(corridor.plan(ends(corridor, "ab"), ends(corridor, "AB")), null);
  const grid = drawn(["aB.Ab###", "########", "cdefghij", "........", "JIHGFEDC"]);
  const units = [ends(grid, "abcdefghij"), ends(grid, "ABCDEFGHIJ")];
  assert.throws(() => grid.plan(...units, { timeout: 0.02 }), { name: "TimeoutError" });
});

test("bad units and options are refused by name", () => {
  const grid = drawn(["ab.A#"]);
  const two = ends(grid, "ab");
  assert.throws(
    () => grid.plan(two, ends(grid, "AA")),
    /unit 1 has its goal at \(0, 3\), as unit 0/,
  );
  assert.throws(() => grid.plan("a", "A", { seed: -1 }), /seed must be a whole number/);
  assert.throws(() => grid.plan("a", "A", { limit: 1 }), /no option "limit"/);
  assert.throws(
    () => grid.crowd(ends(grid, "a#"), "A"),
    /unit 1 starts at \(0, 4\), which is blocked/,
  );
  assert.throws(() => grid.crowd("a", two), /in an array of their own/);
  assert.throws(() => grid.crowd("a", drawn(["A...."]).fieldTo("A")), /crowd's own grid/);
  assert.throws(() => grid.crowd(two, "A").remove(2), /unit 2 is not in the crowd/);
  assert.throws(() => grid.crowd(two, "A").remove([true]), /a flag for each of the 2/);
  assert.throws(() => grid.replace({ moves: 16 }).crowd("a", "A"), /moves must be 4 or 8/);
});

test("a crowd follows its grid, and takes new units and goals", () => {
  const grid = drawn(["uu#..", "uu#.E"]);
  const crowd = grid.crowd("u", grid.fieldTo("E"));
  assert.deepEqual(crowd.step(), Int32Array.of(0, 0, 0, 1, 1, 0, 1, 1));
  grid.set([0, 2], { passable: true });
  for (let tick = 0; tick < 12; tick++) {
    assertTick(grid, crowd.cells, crowd.step());
    crowd.remove(crowd.arrived);
  }
  assert.equal(crowd.cells.length, 0);
  crowd.add(
    [
      [0, 0],
      [1, 4],
    ],
    [
      [
        [0, 1],
        [0, 4],
      ],
      "E",
    ],
  );
  crowd.step();
  assert.deepEqual(structuredClone(crowd), {
    cells: Int32Array.of(0, 1, 1, 4),
    arrived: Uint8Array.of(1, 1),
  });
  crowd.setGoal(1, "u");
  assert.deepEqual([...crowd.arrived], [1, 0]);
  crowd.free();
  assert.throws(() => crowd.step(), /freed/);
});

test("a crowd moves alike after it and its grid have been evicted", () => {
  const run = (between) => {
    const grid = drawn(["uuu.#...", "uuu.....", "uuu.#..E"]);
    const [field, crowd] = [grid.fieldTo("E"), new Proxy(grid.crowd("u", "E"), {})];
    const first = [crowd.step(), crowd.step()];
    between();
    crowd.setGoal([0, 1], field);
    return [...first, ...Array.from({ length: 10 }, () => crowd.step())];
  };
  const makeMany = () => {
    for (let count = 0; count < 1000; count++) new Grid({ passable: [[1]] });
  };
  assert.deepEqual(
    run(makeMany),
    run(() => {}),
  );
});

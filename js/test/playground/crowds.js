// The crowd and the warehouse's robots.

import assert from "node:assert/strict";
import { test } from "node:test";

/** Waits for `count` ticks of the current crowd, checks them, and returns each unit's steps. */
async function soundSteps({ page }, count) {
  await page.waitForFunction((count) => probe.ticks.length > count, count);
  // The first may be of the scene before.
  const ticks = await page.evaluate(() =>
    probe.ticks.slice(1).map((it) => [[...it.from], [...it.to]]),
  );
  const cells = (flat) => flat.flatMap((row, at) => (at % 2 ? [] : [[row, flat[at + 1]]]));
  const all = ticks.flatMap(([from, to]) => {
    const ends = cells(to);
    const steps = cells(from).map((cell, unit) => [cell, ends[unit]]);
    assert.equal(new Set(ends.map(String)).size, ends.length, "two units share a cell");
    const moves = steps.filter(([a, b]) => String(a) !== String(b));
    const taken = new Set(moves.map(String));
    assert.ok(!moves.some(([a, b]) => taken.has(String([b, a]))), "two units swap cells");
    return moves;
  });
  assert.ok(all.length > 0, "no unit moves");
  return all;
}

/** @param {import("./user.js").User} user */
export function onEveryDevice(user) {
  test("the warehouse's robots deliver, and keep off each other and a new wall", async () => {
    await user.choose("Warehouse", "Wall");
    await user.drag([2, 6], [27, 6]);
    const steps = await soundSteps(user, 4);
    const isWall = ([row, col]) =>
      col === 6 ? row >= 2 && row <= 27 : row % 4 >= 2 && col >= 8 && (col - 8) % 10 < 8;
    const length = ([a, b]) => Math.abs(a[0] - b[0]) + Math.abs(a[1] - b[1]);
    assert.deepEqual(
      steps.filter((step) => length(step) !== 1 || isWall(step[1])),
      [],
    );
    await user.shows("arrivals-name", "Delivered");
    await user.page.keyboard.press("Control+Z");
    await user.shows("arrivals", /^[1-9]/);
  });
}

/** @param {import("./user.js").User} user */
export function onDesktop(user) {
  test("a crowd arrives without collisions under every rule, until it is switched off", async () => {
    await user.choose("Garden");
    const still = await user.pixels("overlay");
    await user.choose("Show a crowd");
    await user.shows("arrivals", /^[1-9]/);
    await soundSteps(user, 3);
    assert.notEqual(await user.pixels("overlay"), still);
    await user.choose("Show a crowd");
    assert.equal(await user.pixels("overlay"), still);
    for (const names of [
      ["Island", "Show a crowd"],
      ["Hill climb", "Show a crowd"],
      ["Garden", "Show a crowd", "Hex", "Wrap round the edges"],
    ]) {
      await user.choose(...names);
      await soundSteps(user, 3);
    }
  });
}

// Drawing, moving markers, and zooming.

import assert from "node:assert/strict";
import { test } from "node:test";

/** @param {import("./user.js").User} user */
export function onEveryDevice(user) {
  test("the page answers during a long solve, shows a sign of it, and catches up", async () => {
    const { page } = user;
    await user.choose("Island", "Wall");
    await user.hold("solve");
    await user.hit(user.control("Any angle"));
    await page.locator("#busy", { hasText: "Solving…" }).waitFor();
    await user.stroke(...(await user.positions([55, 270], [100, 250])));
    await user.stroke(...(await user.positions([150, 250], [150, 300])));
    await page.evaluate(() => new Promise(requestAnimationFrame));
    assert.deepEqual((await user.markers())[2], [100, 250]);
    assert.deepEqual(await user.seesWalls([150, 275]), [true]);
    // The held solve never answers, so the page must give it up.
    await user.hold();
    await user.hit(user.control("4 ways"));
    await user.settled();
    await user.shows("route", /^\d h \d+ min$/);
    assert.equal(await page.locator("#busy").isVisible(), false);
    assert.equal(await page.evaluate(() => probe.usesWebAssembly), false);
  });

  test("a tool acts right beside a marker", async () => {
    await user.choose("Garden", "Source");
    await user.drag([5, 42]);
    const markers = await user.markers();
    assert.deepEqual(markers, [
      [15, 70],
      [38, 15],
      [5, 42],
    ]);
    const gap = user.touch ? 3 : 2;
    const beside = markers.map(([row, col]) => [row, col + gap]);
    for (const [tool, isWall] of [
      ["Wall", true],
      ["Erase", false],
    ]) {
      await user.choose(tool);
      for (const cell of beside) await user.drag(cell);
      assert.deepEqual(await user.seesWalls(...beside), [isWall, isWall, isWall]);
      assert.deepEqual(await user.markers(), markers);
    }
  });

  test("a marker moves by its body or its label, and the one on top moves", async () => {
    await user.openRoom();
    const above = ({ x, y }) => ({ x, y: y - 24 });
    await user.stroke(...(await user.positions([3, 6], [2, 4])).map(above));
    await user.shows("route", "6");
    await user.drag([0, 0], [2, 4], () => user.shows("route", "0"));
    await user.drag([2, 4], [3, 6]);
    assert.deepEqual(await user.markers(), [
      [3, 6],
      [2, 4],
    ]);
    await user.choose("Source");
    await user.drag([3, 5]);
    await user.shows("route", "1");
    await user.choose("Erase");
    await user.drag([3, 5]);
    await user.shows("route", "3");
  });

  test("a route over both seams is drawn in all three pieces", async () => {
    await user.choose("Garden", "Wrap round the edges");
    await user.drag([38, 15], [3, 20]);
    await user.drag([15, 70], [35, 81]);
    assert.deepEqual(await user.markers(), [
      [35, 81],
      [3, 20],
    ]);
    const pieces = [
      [1, 18],
      [52, 13],
      [47, 8],
      [42, 4],
      [37, 83],
    ];
    assert.deepEqual(await user.seesRoute(...pieces, [19, 50]), [...pieces.map(() => true), false]);
  });

  test("hexagons wrap, or the page says why not", async () => {
    await user.choose("Maze", "Hex");
    await user.shows("remarks", /^Only the sides wrap: .*even number of rows/);
    assert.doesNotMatch(await user.text("hint"), /wrap/);
    await user.paste("#S#\n###\n###\n#E#");
    await user.choose("Hex", "Wrap round the edges");
    await user.shows("route", "1");
    await user.shows("remarks", "");
  });

  test("mud leaves walls as they are, the eraser does not, and undo goes back", async () => {
    await user.openRoom();
    await user.drag([0, 3], [3, 3], () => user.shows("route", "No way"));
    await user.choose("Mud");
    await user.drag([2, 1], [2, 5]);
    assert.deepEqual(await user.seesWalls([2, 2], [2, 3]), [false, true]);
    await user.shows("route", "No way");
    await user.choose("Erase");
    await user.drag([2, 3]);
    await user.shows("route", "15");
    await user.press("Undo");
    await user.shows("route", "No way");
    await user.press("Redo");
    await user.shows("route", "15");
  });

  test("Clear gives open ground, and the brush has a size", async () => {
    await user.choose("Garden", "4 ways", "Wall");
    await user.press("Clear");
    await user.shows("route", String(38 - 15 + (70 - 15)));
    await user.hit(user.page.getByRole("slider"));
    await user.shows("brush-width", "7");
    await user.drag([28, 42]);
    const cells = [
      [28, 45],
      [25, 42],
      [28, 46],
      [24, 42],
    ];
    assert.deepEqual(await user.seesWalls(...cells), [true, true, false, false]);
    await user.choose("Hill climb");
    await user.press("Clear");
    await user.shows("route", "4");
  });

  test("the map, its figures and its rules are in sight together, either way up", async () => {
    await user.paste("S#E\n".repeat(40));
    await user.shows("route", "No way");
    const { page } = user;
    const own = page.viewportSize();
    const ids = "tools brush undo clear board route time moves wrap crowd".split(" ");
    const outOfSight = (ids) =>
      ids.filter((id) => {
        const { left, top, right, bottom } = document.getElementById(id).getBoundingClientRect();
        const { width, height } = visualViewport;
        return !(left >= 0 && top >= 0 && right <= width && bottom <= height && right > left);
      });
    for (const size of [{ width: own.height, height: own.width }, own]) {
      await user.resize(size);
      assert.deepEqual(await page.evaluate(outOfSight, ids), []);
      assert.equal(await page.evaluate(() => document.body.scrollWidth), size.width);
    }
  });

  test("two fingers, or the wheel and the right button, zoom and pan but do not draw", async () => {
    const { mouse } = user.page;
    await user.choose("Garden", "Wall");
    const before = await user.pixels("field");
    const board = () => user.page.locator("#board").boundingBox();
    const [{ width }, [{ x, y }]] = [await board(), await user.positions([26, 42])];
    if (user.touch) {
      const pair = (x, half) => [
        { id: 0, x: x - half, y },
        { id: 1, x: x + half, y },
      ];
      await user.fingers("touchStart", pair(x, 20)[0]);
      await user.fingers("touchStart", ...pair(x, 20));
      await user.fingers("touchMove", ...pair(x, 80));
      await user.fingers("touchMove", ...pair(x + 40, 80));
      await user.fingers("touchEnd");
    } else {
      await mouse.move(x, y);
      await mouse.wheel(0, -600);
      await mouse.down({ button: "right" });
      await mouse.move(x + 40, y);
      await mouse.up({ button: "right" });
    }
    await user.page.evaluate(() => new Promise(requestAnimationFrame));
    await user.settled();
    assert.equal(Math.round((10 * (await board()).width) / width), 40);
    const [moved] = await user.positions([26, 42]);
    assert.ok(Math.abs(moved.x - x - 40) < 5, `the cell moved by ${moved.x - x}`);
    await user.drag([25, 40]);
    assert.deepEqual(await user.seesWalls([25, 40], [25, 41], [29, 40]), [true, false, true]);
    await user.press("Whole map");
    await user.press("Undo");
    await user.page.waitForFunction(
      (it) => document.getElementById("field").toDataURL() === it,
      before,
    );
  });
}

/** @param {import("./user.js").User} user */
export function onDesktop(user) {
  test("each example shows its route, its size and the time", async () => {
    for (const [name, route, size] of [
      ["Island", /^1 h \d+ min$/, "480 × 290"],
      ["Caves", /^[\d.]+$/, "512 × 512"],
      ["Warehouse", "43", "48 × 30"],
      ["Dungeon", /^[\d.]+$/, "20 × 8"],
      ["Maze", "7", "10 × 5"],
      ["Hill climb", "30", "9 × 5"],
      ["Garden", "74.7", "84 × 56"],
    ]) {
      await user.choose(name);
      await user.shows("size", size);
      await user.shows("route", route);
      await user.shows("time", /\d ms$/);
    }
  });

  test("a wall that is drawn on the garden gives what solving it afresh does", async () => {
    await user.choose("Garden", "Wall");
    await user.drag([10, 42], [32, 42]);
    await user.shows("work", "Repaired in");
    const [repaired, picture] = [await user.text("route"), await user.pixels("overlay")];
    assert.notEqual(repaired, "74.7");
    await user.page.keyboard.press("Control+Z");
    await user.shows("route", "74.7");
    await user.press("Redo");
    await user.shows("work", "Solved in");
    await user.shows("route", repaired);
    assert.equal(await user.pixels("overlay"), picture);
  });

  test("on the largest example, the field is painted during a drag", async () => {
    await user.choose("Caves");
    const [route, picture] = [await user.text("route"), await user.pixels("field")];
    await user.drag([256, 256], [190, 110], async () => {
      await user.shows("route", new RegExp(`^(?!${route}$)`));
      assert.notEqual(await user.pixels("field"), picture);
    });
  });

  test("the moves and wrapping change the route, and the keyboard reaches them", async () => {
    const { keyboard } = user.page;
    await user.openRoom();
    for (const [moves, cost] of [
      ["Any angle", "6.7"],
      ["Hex", "8"],
      ["4 ways", "9"],
    ]) {
      await user.choose(moves);
      await user.shows("route", cost);
    }
    await keyboard.press("ArrowRight");
    await user.shows("route", "7.2");
    await keyboard.press("Tab");
    await keyboard.press("Space");
    await user.shows("route", "1.4");
    await user.page.getByRole("button", { name: "Goal" }).focus();
    await keyboard.press("ArrowUp");
    await user.shows("route", "2.4");
  });
}

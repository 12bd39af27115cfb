// Keeping and sharing a scene.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { deflateSync, inflateSync } from "node:zlib";

const sceneBytes = (link) => inflateSync(Buffer.from(link.split("#")[1], "base64url"));

/** @param {import("./user.js").User} user */
export function onEveryDevice(user) {
  test("a reload keeps the drawing, and the address is never stale", async () => {
    await user.openRoom("Mud");
    const old = await user.copyLink();
    await user.drag([0, 3], [3, 3]);
    assert.notEqual(await user.page.evaluate(() => location.href), old);
    await user.reload();
    await user.shows("route", "12");
    await user.choose("Mud");
    await user.drag([0, 4], [3, 4]);
    const link = await user.copyLink();
    await user.page.waitForFunction((link) => location.href === link, link);
  });

  test("a link shows the time of solving its field, even after a new layout", async () => {
    await user.choose("Caves");
    await user.visit(await user.copyLink(), true);
    await user.shows("size", "512 × 512");
    await user.shows("work", "Solved in");
    const [time, size] = [await user.text("time"), user.page.viewportSize()];
    // No machine solves these 262,144 cells so fast, and any finds them solved already.
    assert.ok(Number.parseFloat(time) > 0.3, time);
    for (const height of [size.height - 20, size.height]) await user.resize({ ...size, height });
    assert.equal(await user.text("time"), time);
    await user.drag([440, 425], [400, 400]);
    await user.shows("work", "Traced in");
  });
}

/** @param {import("./user.js").User} user */
export function onDesktop(user) {
  test("a reload keeps a drawing whose link is finished while the page is fetched", async () => {
    const { page } = user;
    await user.openRoom("Mud");
    await user.hold("toFragment");
    await user.drag([0, 3], [3, 3]);
    await page.evaluate(() => addEventListener("beforeunload", () => probe.held.pop()()));
    const linked = page.waitForEvent("framenavigated", (frame) => frame.url().includes("#"));
    await page.route(user.url, (route) => linked.then(() => route.continue()), { times: 1 });
    await user.reload();
    await user.shows("route", "12");
    // Opening the bare address is no reload, so it starts afresh.
    await user.visit(user.url);
    await user.reload();
    await user.shows("hint", /^Drag the source or the goal/);
  });

  test("a map too large for a link says so, and outlives a reload", async () => {
    const row = (at) => Array.from({ length: 400 }, (_, col) => 2 + Math.sin(400 * at + col));
    await user.drop("noise.csv", "", Array.from({ length: 400 }, (_, at) => row(at)).join("\n"));
    await user.press("Costs");
    const route = await user.text("route");
    await user.press("Copy link");
    await user.shows("notice", /too large for a link/);
    await user.reload();
    await user.shows("size", "400 × 400");
    await user.shows("route", route);
  });

  test("a link that is damaged or of a later version says so, and the scene stays", async () => {
    await user.openRoom();
    const link = await user.copyLink();
    const altered = (from, to) => {
      const bytes = Buffer.from(sceneBytes(link).toString("latin1").replace(from, to), "latin1");
      return `${user.url}#${deflateSync(bytes).toString("base64url")}`;
    };
    for (const [bad, problem] of [
      [link.slice(0, -9), /This link is damaged/],
      [altered('"version":2', '"version":3'), /from a newer playground/],
      [altered('"spacing":1', '"spacing":-1'), /This link is damaged/],
    ]) {
      await user.visit(bad);
      await user.shows("notice", problem);
      await user.page.waitForFunction((link) => location.href === link, link);
    }
    await user.shows("route", "9");
  });

  test("the links of the released playground open with their scenes", async () => {
    // Commit a01d1a4 wrote these fragments. Each is listed by its scene's caption.
    const file = new URL("../support/released-links.json", import.meta.url);
    const links = JSON.parse(readFileSync(file));
    await user.choose("Island");
    const walk = await user.text("route");
    for (const [caption, size, moves, sources, route] of [
      ["Walls and mud, from Zürich.txt.", "7 × 4", "4 ways", 1, "12"],
      ["Two sources", "7 × 4", "8 ways", 2, "4.8"],
      ["Wrapped", "7 × 4", "4 ways", 1, "3"],
      ["Any angle", "7 × 4", "Any angle", 1, "6.9"],
      ["Hexagons", "7 × 4", "Hex", 1, "8"],
      ["Island", "480 × 290", "8 ways", 3, walk],
    ]) {
      await user.visit(`${user.url}#${links[caption]}`, caption === "Island");
      await user.shows("hint", caption);
      await user.shows("size", size);
      await user.shows("route", route);
      assert.ok(await user.control(moves).isChecked(), caption);
      assert.equal((await user.markers()).length, 1 + sources, caption);
    }
  });

  test("the picture is saved as a PNG of the map, with a margin", async () => {
    await user.choose("Garden");
    const [download] = await Promise.all([
      user.page.waitForEvent("download"),
      user.press("Save picture"),
    ]);
    const png = readFileSync(await download.path());
    const { width, height } = await user.page.locator("#board").boundingBox();
    assert.deepEqual(
      [png.toString("latin1", 1, 4), png.readUInt32BE(16), png.readUInt32BE(20)],
      ["PNG", Math.round(width + 24), Math.round(height + 24)],
    );
  });
}

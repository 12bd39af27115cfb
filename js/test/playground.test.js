// The playground's main jobs, done in Chromium as a user does them.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, afterEach, before, describe, test } from "node:test";
import { fileURLToPath } from "node:url";
import { launch, NO_BROWSER, servePlayground } from "../scripts/browser.js";

const DESKTOP = { viewport: { width: 1000, height: 700 } };
const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };
const ROOM = ["S......", ".......", ".......", "......E"];

let site;
let browser;
let page;
const errors = [];

async function open(options = DESKTOP, url = site.url) {
  await page?.close();
  page = await browser.newPage({ ...options, permissions: ["clipboard-read", "clipboard-write"] });
  page.on("pageerror", (error) => errors.push(error));
  await page.goto(url);
  await page.locator("#examples:not([aria-busy])").waitFor();
}

const button = (name) => page.getByRole("button", { name });
const choose = (name) => page.getByLabel(name, { exact: true }).click();

/** Waits until the element with that id has the text, and fails with what it has instead. */
async function shows(id, text) {
  const element = page.locator(`#${id}`);
  const wanted =
    typeof text === "string"
      ? element.getByText(text, { exact: true })
      : element.filter({ hasText: text });
  await wanted.waitFor({ timeout: 30_000 }).catch(async () => {
    assert.fail(`#${id} shows ${await element.textContent()}, not ${text}`);
  });
}

async function paste(text) {
  await page.evaluate((text) => navigator.clipboard.writeText(text), text);
  await page.keyboard.press("Control+V");
}

async function drop(name, type, bytes) {
  const dataTransfer = await page.evaluateHandle(
    ([name, type, bytes]) => {
      const data = new DataTransfer();
      data.items.add(new File([Uint8Array.from(bytes)], name, { type }));
      return data;
    },
    [name, type, [...bytes]],
  );
  await page.dispatchEvent("#board", "drop", { dataTransfer });
}

/** Opens the playground on `ROOM`, with 4 moves. */
async function openRoom(options) {
  await open(options);
  await button("Your own map").click();
  await page.getByRole("textbox").fill(ROOM.join("\n"));
  await button("Load").click();
  await choose("4 ways");
  await shows("route", "9");
}

/** Where a cell of `ROOM` is on the screen. */
async function position([row, col]) {
  await page.locator("#board").scrollIntoViewIfNeeded();
  const { x, y, width, height } = await page.locator("#board").boundingBox();
  return {
    x: x + ((col + 0.5) * width) / ROOM[0].length,
    y: y + ((row + 0.5) * height) / ROOM.length,
  };
}

async function drag(from, to, whileHeld) {
  const [start, end] = [await position(from), await position(to)];
  await page.mouse.move(start.x, start.y);
  await page.mouse.down();
  await page.mouse.move(end.x, end.y, { steps: 3 });
  await whileHeld?.();
  await page.mouse.up();
}

const pixels = (id) => page.locator(`#${id}`).evaluate((canvas) => canvas.toDataURL());

describe("the playground", { skip: NO_BROWSER }, () => {
  before(async () => {
    [site, browser] = await Promise.all([servePlayground(), launch()]);
  });
  after(() => Promise.all([browser.close(), site.close()]));
  afterEach(() => assert.deepEqual(errors.splice(0), []));

  test("each example shows its route, its size and the time", async () => {
    await open();
    const examples = [
      ["Island", /^1 h \d+ min$/, "480 × 290"],
      ["Caves", /^[\d.]+$/, "512 × 512"],
      ["Dungeon", /^[\d.]+$/, "20 × 8"],
      ["Maze", "7", "10 × 5"],
      ["Hill climb", /^\d+$/, "9 × 5"],
      ["Garden", /^[\d.]+$/, "84 × 56"],
    ];
    for (const [name, route, size] of examples) {
      await choose(name);
      await shows("size", size);
      await shows("route", route);
      await shows("time", /\d ms$/);
    }
  });

  test("walls, mud and the eraser change the field and the route, and undo goes back", async () => {
    await openRoom();
    const plain = await pixels("field");
    await drag([0, 3], [3, 3], () => shows("route", "No way"));
    assert.notEqual(await pixels("field"), plain);
    await choose("Mud");
    await drag([0, 3], [0, 3]);
    await shows("route", "12");
    await choose("Erase");
    await drag([2, 3], [2, 3]);
    await shows("route", "9");
    await button("Undo").click();
    await shows("route", "12");
    await page.keyboard.press("Control+Z");
    await shows("route", "No way");
    await button("Redo").click();
    await shows("route", "12");
  });

  test("a wall that is drawn on the garden gives what solving it afresh does", async () => {
    await open();
    const before = await page.locator("#route").textContent();
    await drag([0, 4], [3, 4]);
    await shows("route", new RegExp(`^(?!${before}$)`));
    const [repaired, picture] = [
      await page.locator("#route").textContent(),
      await pixels("overlay"),
    ];
    await button("Undo").click();
    await shows("route", before);
    await button("Redo").click();
    await shows("route", repaired);
    assert.equal(await pixels("overlay"), picture);
  });

  test("the route follows a source or the goal while it is dragged", async () => {
    await openRoom();
    await drag([0, 0], [0, 2], () => shows("route", "7"));
    await drag([3, 6], [2, 6], () => shows("route", "6"));
    await choose("Source");
    await drag([0, 5], [0, 6]);
    await shows("route", "2");
    await choose("Erase");
    await button("Source 2").click();
    await shows("route", "6");
  });

  test("on the largest example, the field is painted during a drag, and sharpened after it", async () => {
    await open({ ...DESKTOP, deviceScaleFactor: 2 });
    await choose("Caves");
    await shows("size", "512 × 512");
    const [route, picture] = [await page.locator("#route").textContent(), await pixels("field")];
    await button("Source 1").hover();
    await page.mouse.down();
    const { x, y } = await position([1, 1]);
    await page.mouse.move(x, y);
    await shows("route", new RegExp(`^(?!${route}$)`));
    assert.notEqual(await pixels("field"), picture);
    await page.mouse.up();
    await page.waitForFunction(() => document.getElementById("field").width > 512);
  });

  test("the moves and wrapping change the route, and a rule that a map refuses is named", async () => {
    await openRoom();
    for (const [moves, cost] of [
      ["8 ways", "7.2"],
      ["Any angle", "6.7"],
      ["Hex", "8"],
      ["4 ways", "9"],
    ]) {
      await choose(moves);
      await shows("route", cost);
    }
    await choose("Wrap round the edges");
    await shows("route", "2");
    await choose("Hill climb");
    await shows("size", "9 × 5");
    await choose("Any angle");
    await shows("notice", /maxClimb/);
    assert.ok(await page.getByLabel("4 ways").isChecked());
  });

  test("a crowd walks on every example and with all moves, until it is switched off", async () => {
    await open();
    const still = await pixels("overlay");
    await choose("A crowd follows the field");
    const changes = (from) =>
      page.waitForFunction((it) => document.getElementById("overlay").toDataURL() !== it, from);
    for (const name of ["Island", "Hill climb", "Maze", "Hex", "8 ways", "Any angle", "Garden"]) {
      await choose(name);
      for (let frame = 0; frame < 2; frame++) await changes(await pixels("overlay"));
    }
    await choose("A crowd follows the field");
    await page.waitForFunction(
      (it) => document.getElementById("overlay").toDataURL() === it,
      still,
    );
  });

  test("a pasted map loads, and a bad one gets the command's message, as text", async () => {
    await open();
    await paste("S~E");
    await shows("route", "5");
    await paste("S..........\n<img src=x>\n<b>E</b>");
    await shows(
      "problem",
      /^error: row 2 has 8 cells, but the rows above have 11\n.*3 \| <b>E<\/b>/s,
    );
    assert.equal(await page.locator("#problem *").count(), 0);
    await button("Cancel").click();
    await shows("route", "5");
  });

  test("a dropped image loads, and a damaged one is refused", async () => {
    await open();
    const image = readFileSync(
      fileURLToPath(new URL("../../examples/office.png", import.meta.url)),
    );
    await drop("<i>office.png", "image/png", image);
    await shows("size", "480 × 260");
    await shows("hint", /^From <i>office.png/);
    await drop("cut.png", "image/png", image.subarray(0, 20));
    await shows("problem", /the image is damaged.*cut.png/s);
  });

  test("a dropped text map loads, however it was saved", async () => {
    await open();
    const utf16 = (text) => Buffer.from(`\ufeff${text}`, "utf16le");
    const forms = [
      (text) => Buffer.from(text),
      (text) => Buffer.from(`\ufeff${text}`),
      utf16,
      (text) => utf16(text).swap16(),
      (text) => Buffer.from(text, "latin1"),
    ];
    for (const [at, saved] of forms.entries()) {
      await drop("map.txt", "text/plain", saved(`S${"·".repeat(at + 1)}E\r\n`));
      await shows("size", `${at + 3} × 1`);
      await shows("route", String(at + 2));
    }
  });

  test("a link restores the scene, and a damaged one says so", async () => {
    await openRoom();
    await choose("Mud");
    await drag([0, 3], [3, 3]);
    await shows("route", "12");
    await button("Copy link").click();
    await shows("notice", /Link copied/);
    const [link, picture] = [
      await page.evaluate(() => navigator.clipboard.readText()),
      await pixels("field"),
    ];
    await open(DESKTOP, link);
    await shows("route", "12");
    assert.equal(await pixels("field"), picture);
    await page.goto(link.slice(0, -9));
    await shows("notice", /This link is damaged/);
  });

  test("the links of the released playground open with their scenes", async () => {
    // Commit a01d1a4 wrote these fragments. Each is listed by its scene's caption.
    const links = JSON.parse(readFileSync(new URL("support/released-links.json", import.meta.url)));
    await open();
    await choose("Island");
    await shows("size", "480 × 290");
    await shows("route", /^1 h \d+ min$/);
    const walk = await page.locator("#route").textContent();
    for (const [caption, size, moves, sources, route] of [
      ["Walls and mud, from Zürich.txt.", "7 × 4", "4 ways", 1, "12"],
      ["Two sources", "7 × 4", "8 ways", 2, "4.8"],
      ["Wrapped", "7 × 4", "4 ways", 1, "3"],
      ["Any angle", "7 × 4", "Any angle", 1, "6.9"],
      ["Hexagons", "7 × 4", "Hex", 1, "8"],
      ["Island", "480 × 290", "8 ways", 3, walk],
    ]) {
      await open(DESKTOP, `${site.url}#${links[caption]}`);
      await shows("hint", caption);
      await shows("size", size);
      await shows("route", route);
      assert.ok(await page.getByLabel(moves, { exact: true }).isChecked(), caption);
      assert.equal(await button(/^Source \d/).count(), sources, caption);
    }
  });

  test("the picture is saved as a PNG of the map's size", async () => {
    await open();
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      button("Save picture").click(),
    ]);
    const png = readFileSync(await download.path());
    const { width } = await page.locator("#overlay").boundingBox();
    assert.deepEqual(
      [png.toString("latin1", 1, 4), png.readUInt32BE(16)],
      ["PNG", Math.round(width)],
    );
  });

  test("the keyboard reaches the controls, and moves the goal", async () => {
    await openRoom();
    await page.keyboard.press("ArrowRight");
    await shows("route", "7.2");
    await page.keyboard.press("Tab");
    await page.keyboard.press("Space");
    await shows("route", "1.4");
    await button("Goal").focus();
    await page.keyboard.press("ArrowUp");
    await shows("route", "2.4");
  });

  test("on a phone the page fits, and a finger draws and drags", async () => {
    await openRoom(PHONE);
    assert.equal(await page.evaluate(() => document.body.scrollWidth), PHONE.viewport.width);
    const screen = await page.context().newCDPSession(page);
    const swipe = async (from, to) => {
      const [start, end] = [await position(from), await position(to)];
      for (const [type, ...touchPoints] of [
        ["touchStart", start],
        ["touchMove", end],
        ["touchEnd"],
      ]) {
        await screen.send("Input.dispatchTouchEvent", { type, touchPoints });
      }
    };
    await swipe([3, 6], [1, 6]);
    await shows("route", "7");
    await swipe([0, 3], [3, 3]);
    await shows("route", "No way");
  });
});

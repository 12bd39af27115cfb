// The user's own maps, pasted or dropped.

import assert from "node:assert/strict";
import { test } from "node:test";
import { exampleFile } from "./user.js";

const CLIMB = "Heights: a step climbs 1 at most";
/** Options, features and commands that the page does not have. */
const NOT_OFFERED = /maxClimb|max_climb|cargo|walls:|legend|nodata|wayfield |GeoJSON|--\w/;

/** @param {import("./user.js").User} user */
export function onEveryDevice(user) {
  test("rows of 0 and 1 ask which is the wall", async () => {
    for (const [text, wall] of [
      ["0 1 0\n0 1 0\n0 0 0", 1],
      ["101\n101\n111", 0],
      ["S, 1, E\n0, 1, 0\n0, 0, 0", 1],
    ]) {
      await user.paste(text);
      await user.shows("question", "What does your text hold?");
      await user.press(`Walls: ${wall} is a wall`);
      assert.deepEqual(await user.seesWalls([1, 0], [1, 1], [2, 1]), [false, true, false]);
      await user.shows("route", "6");
      await user.shows("hint", "From your text.");
    }
  });

  test("heights and costs give the command's answer, after a choice", async () => {
    for (const [text, choice, route] of [
      [exampleFile("hill.txt"), `${CLIMB}, from a to z`, "30"],
      ["S999E\n19991\n11111", "Costs: each digit, and 1 elsewhere", "8"],
      ["0.1 0.1 0.1\n", "Costs", "0.2"],
      ["9000,9000,9000\n", "Costs", "18,000"],
      ["2 nan 2\n2 2 2", "Costs", "8"],
    ]) {
      await user.paste(text);
      await user.press(choice);
      await user.shows("route", route);
    }
  });

  test("a large image keeps its thin walls, and the page says that it was shrunk", async () => {
    const png = await user.page.evaluate(() => {
      const canvas = Object.assign(document.createElement("canvas"), { width: 2400, height: 1600 });
      const context = canvas.getContext("2d");
      context.fillStyle = "#fff";
      context.fillRect(0, 0, 2400, 1600);
      context.fillStyle = "#000";
      context.fillRect(1500, 0, 1, 1600);
      context.fillRect(0, 1100, 2400, 1);
      return canvas.toDataURL().split(",")[1];
    });
    await user.drop("plan.png", "image/png", Buffer.from(png, "base64"));
    await user.shows("size", "1024 × 683");
    await user.shows("hint", /shrunk from 2400 × 1600, and each cell kept its darkest pixel/);
    const cells = [
      [100, 640],
      [469, 900],
      [100, 630],
    ];
    assert.deepEqual(await user.seesWalls(...cells), [true, true, false]);
  });

  test("a second paste in the dialog replaces the first", async () => {
    await user.press("Your own map");
    await user.paste("S..\n..E\n");
    await user.paste("S#.\n..E\n");
    await user.press("Load");
    await user.shows("size", "3 × 2");
    await user.press("Your own map");
    await user.paste("S...E");
    await user.press("Load");
    await user.shows("size", "5 × 1");
  });

  test("a pasted sentence is no map, and a pasted link opens", async () => {
    await user.openRoom();
    const link = await user.copyLink();
    await user.paste("S.E");
    for (const [text, problem] of [
      ["See you at the Station.", /reads as words, not as a map/],
      ["Two lines of\nequal length", /reads as words, not as a map/],
      [user.url, /This link holds no scene/],
    ]) {
      await user.paste(text);
      await user.shows("problem", problem);
      await user.page.keyboard.press("Escape");
    }
    await user.shows("route", "2");
    await user.paste(`${link}\n`);
    await user.shows("route", "9");
  });

  test("messages name only what the page offers", async () => {
    const isPlain = async (id, text) => {
      await user.shows(id, text);
      assert.doesNotMatch(await user.text(id), NOT_OFFERED);
    };
    await user.choose("Hill climb", "Any angle");
    await isPlain("notice", /Any angle takes no steps/);
    assert.ok(await user.control("4 ways").isChecked());
    for (const [name, bytes, problem] of [
      ["office.yaml", exampleFile("office.yaml"), /Open the image that it names/],
      ["office.pgm", "P2\n2 1\n255\n0 255\n", /save it as a PNG/],
      ["towns.json", '{"type": "Point"}', /this is JSON/],
      ["arena.scen", "version 1\n0 arena.map", /Moving AI scenario/],
      ["odd.map", "type octile\nheight 1\nwidth 2\nmap\n.?\n", /'\?'/],
    ]) {
      await user.drop(name, "", bytes);
      await isPlain("problem", problem);
    }
    await user.press("Cancel");
    await user.paste("S.X.E\n..X..\n.....");
    await user.press("Walls: X is a wall");
    await user.shows("route", "8");
    await isPlain("hint", "From your text.");
  });
}

/** @param {import("./user.js").User} user */
export function onDesktop(user) {
  const raster = "ncols 3\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 30\n";

  test("each kind of text has its readings, and a link keeps them", async () => {
    for (const [text, choices, route] of [
      ["+-+-+\n|S|E|\n|   |\n+-+-+", ["Walls: + - | are walls"], "4"],
      ["[[1, -1, 1], [1, 1, 1]]", ["Costs, with walls below 0"], "4"],
      ["3 inf 3\n3 3 3", [], "12"],
      ["S00E", ["Costs: each digit, and 1 elsewhere"], "1"],
      ["5 9 5\n5 5 5\n-9999 -9999 -9999", [CLIMB], "3"],
      [`${raster}2 2 2`, ["Costs"], "120"],
      // Tobler's speed on the level is 6 × exp(-0.175) km/h.
      [`${raster}2 2 2`, ["Heights in metres: walking time"], "42.9 s"],
      ["type octile\nheight 2\nwidth 2\nmap\nSG\n..\n", [], "1.4"],
    ]) {
      await user.paste(text);
      for (const choice of choices) await user.press(choice);
      await user.shows("route", route);
      const [link, picture] = [await user.copyLink(), await user.pixels("field")];
      await user.paste("S.#.E");
      await user.paste(link);
      await user.shows("route", route);
      assert.equal(await user.pixels("field"), picture, text);
    }
  });

  test("a bad map gets the command's message, as text", async () => {
    await user.paste("S~E");
    await user.shows("route", "5");
    await user.paste("S..........\n<img src=x>\n<b>E</b>");
    const message = /^error: row 2 has 8 cells, but the rows above have 11\n.*3 \| <b>E<\/b>/s;
    await user.shows("problem", message);
    assert.equal(await user.page.locator("#problem *").count(), 0);
    await user.press("Cancel");
    await user.shows("route", "5");
  });

  test("a dropped image loads, and a damaged one is refused", async () => {
    const image = exampleFile("office.png");
    await user.drop("<i>office.png", "image/png", image);
    await user.shows("size", "480 × 260");
    await user.shows("hint", "From <i>office.png. Its dark pixels are walls.");
    await user.drop("cut.png", "image/png", image.subarray(0, 20));
    await user.shows("problem", /the image is damaged.*cut.png/s);
  });

  test("a dropped text map loads, however it was saved", async () => {
    const utf16 = (text) => Buffer.from(`\ufeff${text}`, "utf16le");
    const forms = [
      (text) => Buffer.from(text),
      (text) => Buffer.from(`\ufeff${text}`),
      utf16,
      (text) => utf16(text).swap16(),
    ];
    for (const [at, saved] of forms.entries()) {
      await user.drop("map.txt", "text/plain", saved(`S${"·".repeat(at + 1)}E\r\n`));
      await user.shows("size", `${at + 3} × 1`);
      await user.shows("route", String(at + 2));
    }
    // A byte that is not UTF-8 could be a wall.
    await user.drop("map.txt", "text/plain", Buffer.from("S·E", "latin1"));
    await user.press("No walls");
    await user.shows("route", "2");
  });
}

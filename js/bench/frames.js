// How quickly the playground follows a drag on its 512² map.

import { launch, servePlayground } from "../scripts/browser.js";
import { figure, heading, row } from "./report.js";

const MOVES = 30;

/** Runs in the page. Times each frame until it is painted, and each move until its answer is. */
function record() {
  const request = requestAnimationFrame;
  const times = { frames: [], answers: [] };
  let moved;
  globalThis.times = times;
  addEventListener("pointermove", ({ timeStamp }) => {
    moved = timeStamp;
  });
  globalThis.requestAnimationFrame = (draw) =>
    request((time) => {
      const [began, { port1, port2 }] = [performance.now(), new MessageChannel()];
      const stage = document.getElementById("stage");
      const wasBusy = stage.ariaBusy === "true";
      draw(time);
      const isAnswer = wasBusy && stage.ariaBusy === "false";
      // A message is delivered once the browser has finished the frame.
      port1.onmessage = () => {
        times.frames.push(performance.now() - began);
        if (isAnswer) times.answers.push(performance.now() - moved);
      };
      port2.postMessage(null);
    });
}

/** Waits on a timer, since waiting on frames would add some to those that are timed. */
const settled = (page) =>
  page.waitForFunction(() => document.getElementById("stage").ariaBusy === "false", null, {
    polling: 10,
  });

/** The times of a drag along an arc that begins at `x` and `y`. Each move waits for its answer. */
async function drag(page, x, y) {
  await page.mouse.move(x, y);
  await page.mouse.down();
  await settled(page);
  const board = await page.locator("#board").boundingBox();
  await page.evaluate(() => Object.assign(times, { frames: [], answers: [] }));
  const [middleX, middleY] = [board.x + board.width / 2, board.y + board.height / 2];
  for (let step = 1; step <= MOVES; step++) {
    const [share, angle] = [step / MOVES, (6 * step) / MOVES];
    const [toX, toY] = [middleX + 200 * Math.cos(angle), middleY + 200 * Math.sin(angle)];
    await page.mouse.move(x + (toX - x) * share, y + (toY - y) * share);
    await settled(page);
  }
  const { frames, answers } = await page.evaluate(() => times);
  await page.mouse.up();
  return [frames, answers];
}

const median = (values) => values.sort((a, b) => a - b)[values.length >> 1];

export async function frames() {
  const [site, browser] = await Promise.all([servePlayground(), launch()]);
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  await page.addInitScript(record);
  await page.goto(site.url);
  await page.locator("#examples:not([aria-busy])").waitFor();
  const title = `A drag, in ms: the median frame, and the median wait for an answer. Chromium ${browser.version()}`;
  heading(title, "Moves", "The source", "A wall", "The goal");
  for (const moves of ["4 ways", "8 ways", "Hex", "Any angle"]) {
    const cells = [];
    for (const grabbed of [/^Source 1/, null, /^Goal/]) {
      for (const name of ["Caves", moves]) {
        await page.getByLabel(name).click();
        await settled(page);
      }
      const { x, y, width, height } = await (grabbed
        ? page.getByRole("button", { name: grabbed })
        : page.locator("#board")
      ).boundingBox();
      const times = await drag(page, x + width * (grabbed ? 0.5 : 0.3), y + height / 2);
      cells.push(times.map((own) => figure(median(own))).join(", "));
    }
    row(moves, ...cells);
  }
  await Promise.all([browser.close(), site.close()]);
}

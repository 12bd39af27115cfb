// The time of the playground's frames during drags on its 512² map.

import { launch, servePlayground } from "../scripts/browser.js";
import { figure, heading, row } from "./report.js";

const FRAMES = 90;

/** Runs in the page. Times each frame, from its callback until the page has been painted. */
function recordFrames() {
  const request = requestAnimationFrame;
  globalThis.frameTimes = [];
  globalThis.requestAnimationFrame = (draw) =>
    request((time) => {
      const [began, { port1, port2 }] = [performance.now(), new MessageChannel()];
      draw(time);
      // A message is delivered once the browser has finished the frame.
      port1.onmessage = () => globalThis.frameTimes.push(performance.now() - began);
      port2.postMessage(null);
    });
}

/** The sorted times of the frames of a drag along an arc that begins at `x` and `y`. */
async function drag(page, x, y) {
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.evaluate(() => globalThis.frameTimes.splice(0));
  const board = await page.locator("#board").boundingBox();
  const [middleX, middleY] = [board.x + board.width / 2, board.y + board.height / 2];
  for (let step = 1; step <= FRAMES; step++) {
    const [share, angle] = [step / FRAMES, (6 * step) / FRAMES];
    const [toX, toY] = [middleX + 200 * Math.cos(angle), middleY + 200 * Math.sin(angle)];
    await page.mouse.move(x + (toX - x) * share, y + (toY - y) * share);
  }
  const frameTimes = await page.evaluate(() => globalThis.frameTimes);
  await page.mouse.up();
  return frameTimes.sort((a, b) => a - b);
}

export async function frames() {
  const [site, browser] = await Promise.all([servePlayground(), launch()]);
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  await page.addInitScript(recordFrames);
  await page.goto(site.url);
  const title = `Frames of a drag, in ms: the median and the 95th percentile. Chromium ${browser.version()}`;
  heading(title, "Moves", "The source", "A wall", "The goal");
  for (const moves of ["4 ways", "8 ways", "Hex", "Any angle"]) {
    const cells = [];
    for (const grabbed of [/^Source 1/, null, /^Goal/]) {
      await page.getByLabel("Caves").click();
      await page.getByLabel(moves).check();
      await page.waitForTimeout(500);
      const box = await (grabbed
        ? page.getByRole("button", { name: grabbed })
        : page.locator("#board")
      ).boundingBox();
      const times = await drag(
        page,
        box.x + box.width * (grabbed ? 0.5 : 0.3),
        box.y + box.height / 2,
      );
      cells.push(
        [0.5, 0.95].map((share) => figure(times[Math.floor(share * times.length)])).join(", "),
      );
    }
    row(moves, ...cells);
  }
  await Promise.all([browser.close(), site.close()]);
}

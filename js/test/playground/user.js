// A user of the playground, with a mouse or with fingers.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

export const ROOM = "S......\n.......\n.......\n......E";

export const exampleFile = (name) =>
  readFileSync(new URL(`../../../examples/${name}`, import.meta.url));

/** Runs in the page. Records inputs, the crowd's ticks and any use of WebAssembly, and can hold up jobs. */
function instrument() {
  const probe = { inputs: 0, ticks: [], holding: undefined, held: [], usesWebAssembly: false };
  globalThis.probe = probe;
  for (const type of ["click", "paste", "input"])
    addEventListener(type, () => probe.inputs++, true);
  const real = WebAssembly;
  Object.defineProperty(globalThis, "WebAssembly", {
    get() {
      probe.usesWebAssembly = true;
      return real;
    },
  });
  globalThis.Worker = class extends Worker {
    constructor(...args) {
      super(...args);
      this.addEventListener(
        "message",
        ({ data }) => data.result?.to && probe.ticks.push(data.result),
      );
    }
    postMessage(message) {
      if (message.name === "tick" && message.args[0]) probe.ticks = [];
      if (message.name === probe.holding) probe.held.push(() => super.postMessage(message));
      else super.postMessage(message);
    }
  };
}

export class User {
  /** What the page has thrown. */
  errors = [];

  /** Opens the playground at `url`, on a device with Playwright's `options`. */
  async start(browser, url, options) {
    const permissions = ["clipboard-read", "clipboard-write"];
    this.url = url;
    this.page = await browser.newPage({ ...options, permissions });
    this.touch = options.hasTouch && (await this.page.context().newCDPSession(this.page));
    this.page.on("pageerror", (error) => this.errors.push(error));
    await this.page.addInitScript(instrument);
    await this.page.goto(url);
    await this.page.locator("#examples:not([aria-busy])").waitFor();
  }

  /** Waits until the page has drawn the answer to all that has been done. */
  settled() {
    return this.page.waitForFunction(() => document.getElementById("stage").ariaBusy === "false");
  }

  /** Holds up the workers' jobs of that name, or with no name lets new ones pass again. */
  hold(job) {
    return this.page.evaluate((holding) => Object.assign(probe, { holding, held: [] }), job);
  }

  /** Waits until the element with that id has the text, and fails with what it has instead. */
  async shows(id, text) {
    const has = ([id, text]) => {
      const own = document.getElementById(id).textContent;
      return typeof text === "string" ? own === text : text.test(own);
    };
    await this.page.waitForFunction(has, [id, text], { timeout: 20_000 }).catch(async () => {
      assert.fail(`#${id} shows ${await this.text(id)}, not ${text}`);
    });
  }

  text(id) {
    return this.page.evaluate((id) => document.getElementById(id).textContent, id);
  }

  /** Does what makes a click, a paste or an input, and waits until the page has had that. */
  async #input(act) {
    const before = await this.page.evaluate(() => probe.inputs);
    await act();
    await this.page.waitForFunction((before) => probe.inputs > before, before);
  }

  /** Clicks or taps the middle of an element, after scrolling to it. */
  async hit(locator) {
    const { x, y } = await locator.evaluate((element) => {
      element.scrollIntoView({ block: "nearest" });
      const { x, y, width, height } = element.getBoundingClientRect();
      const middle = { x: x + width / 2, y: y + height / 2 };
      if (element.contains(document.elementFromPoint(middle.x, middle.y))) return middle;
      throw new Error(`${element.outerHTML} is hidden or covered`);
    });
    const { mouse, touchscreen } = this.page;
    await this.#input(() => (this.touch ? touchscreen.tap(x, y) : mouse.click(x, y)));
  }

  async press(name) {
    await this.hit(this.page.getByRole("button", { name, exact: true }));
    await this.settled();
  }

  control(name) {
    return this.page.getByLabel(name, { exact: true });
  }

  /** Chooses examples, tools and moves, or flips switches. */
  async choose(...names) {
    for (const name of names) {
      await this.hit(this.control(name));
      await this.settled();
    }
  }

  async paste(text) {
    await this.page.evaluate((text) => navigator.clipboard.writeText(text), String(text));
    await this.#input(() => this.page.keyboard.press("Control+V"));
    await this.settled();
  }

  async drop(name, type, bytes) {
    await this.page.evaluate(
      ([name, type, base64]) => {
        const dataTransfer = new DataTransfer();
        const bytes = Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0));
        dataTransfer.items.add(new File([bytes], name, { type }));
        const event = new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true });
        document.getElementById("stage").dispatchEvent(event);
      },
      [name, type, Buffer.from(bytes).toString("base64")],
    );
    await this.settled();
  }

  /** Pastes `ROOM`, whose route is 9 long, and picks a tool. */
  async openRoom(tool = "Wall") {
    await this.paste(ROOM);
    await this.choose(tool);
    await this.shows("route", "9");
  }

  /** Where the cells of a square map are on the screen. */
  positions(...cells) {
    return this.page.evaluate((cells) => {
      const [cols, rows] = document.getElementById("size").textContent.split("×");
      const { x, y, width, height } = document.getElementById("board").getBoundingClientRect();
      return cells.map(([row, col]) => ({
        x: x + ((col + 0.5) * width) / cols,
        y: y + ((row + 0.5) * height) / rows,
      }));
    }, cells);
  }

  fingers(type, ...touchPoints) {
    return this.touch.send("Input.dispatchTouchEvent", { type, touchPoints });
  }

  /** Drags between two points of the screen, and does not wait for the answer. */
  async stroke(start, end, whileHeld) {
    const { mouse } = this.page;
    if (this.touch) {
      await this.fingers("touchStart", start);
      await this.fingers("touchMove", end);
      await whileHeld?.();
      await this.fingers("touchEnd");
    } else {
      await mouse.move(start.x, start.y);
      await mouse.down();
      await mouse.move(end.x, end.y);
      await whileHeld?.();
      await mouse.up();
    }
  }

  /** Drags from one cell to another, or presses one. */
  async drag(from, to = from, whileHeld = undefined) {
    await this.stroke(...(await this.positions(from, to)), whileHeld);
    await this.settled();
  }

  /** The cells of the goal and then of the sources, as the page names them to a screen reader. */
  markers() {
    return this.page.evaluate(() =>
      [...document.querySelectorAll(".marker")].map(({ ariaLabel }) =>
        /row (\d+), column (\d+)/.exec(ariaLabel).slice(1).map(Number),
      ),
    );
  }

  /** Whether a canvas has a colour at each of the cells, within `reach` pixels. */
  async hasColour(id, colour, reach, cells) {
    return this.page.evaluate(
      ([id, colour, reach, points]) => {
        const canvas = document.getElementById(id);
        const box = canvas.getBoundingClientRect();
        return points.map(({ x, y }) => {
          const left = Math.floor(((x - box.x) * canvas.width) / box.width) - reach;
          const top = Math.floor(((y - box.y) * canvas.height) / box.height) - reach;
          const side = 2 * reach + 1;
          const { data } = canvas.getContext("2d").getImageData(left, top, side, side);
          const isIt = (at) =>
            colour.every((own, channel) => Math.abs(data[at + channel] - own) < 24);
          return data.some((_, at) => at % 4 === 0 && isIt(at));
        });
      },
      [id, colour, reach, await this.positions(...cells)],
    );
  }

  seesWalls(...cells) {
    return this.hasColour("field", [0x1d, 0x24, 0x36], 0, cells);
  }

  seesRoute(...cells) {
    return this.hasColour("overlay", [0xf4, 0x3f, 0x56], 5, cells);
  }

  pixels(id) {
    return this.page.evaluate((id) => document.getElementById(id).toDataURL(), id);
  }

  async copyLink() {
    await this.page.evaluate(() => navigator.clipboard.writeText(""));
    await this.press("Copy link");
    let link = "";
    while (!link) link = await this.page.evaluate(() => navigator.clipboard.readText());
    await this.page.evaluate(() => scrollTo(0, 0));
    return link;
  }

  /** Opens an address: in the running page, unless it `isFresh`. */
  async visit(url, isFresh = false) {
    if (isFresh) await this.page.goto("about:blank");
    await this.page.goto(url);
    await this.settled();
  }

  /** Resizes the window, and waits until the map has been drawn for that. */
  async resize(size) {
    await this.page.setViewportSize(size);
    await this.page.waitForFunction(({ width, height }) => {
      const [stage, overlay] = ["stage", "overlay"].map((id) => document.getElementById(id));
      const isFitted = overlay.width === stage.clientWidth && overlay.height === stage.clientHeight;
      return innerWidth === width && innerHeight === height && isFitted;
    }, size);
  }

  async reload() {
    await this.page.reload();
    await this.settled();
  }
}

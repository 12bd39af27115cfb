// The playground, used in Chromium as a user does. The parts share one site, and a page for each device.

import assert from "node:assert/strict";
import { after, afterEach, before, describe } from "node:test";
import { launch, NO_BROWSER, servePlayground } from "../scripts/browser.js";
import * as crowds from "./playground/crowds.js";
import * as drawing from "./playground/drawing.js";
import * as links from "./playground/links.js";
import * as ownMaps from "./playground/own-maps.js";
import { User } from "./playground/user.js";

const DEVICES = {
  desktop: { viewport: { width: 1000, height: 700 } },
  phone: { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true },
};

describe("the playground", { skip: NO_BROWSER }, () => {
  let site;
  let browser;
  before(async () => {
    [site, browser] = await Promise.all([servePlayground(), launch()]);
  });
  after(() => Promise.all([browser.close(), site.close()]));

  for (const [device, options] of Object.entries(DEVICES)) {
    describe(`on a ${device}`, () => {
      const user = new User();
      before(() => user.start(browser, site.url, options));
      after(() => user.page.close());
      afterEach(async () => {
        await user.page.keyboard.press("Escape");
        assert.deepEqual(user.errors.splice(0), []);
      });
      for (const part of [drawing, crowds, ownMaps, links]) {
        part.onEveryDevice(user);
        if (device === "desktop") part.onDesktop(user);
      }
    });
  }
});

// Takes the README's picture of the playground.

import { fileURLToPath } from "node:url";
import { launch, servePlayground } from "./browser.js";

const [site, browser] = await Promise.all([servePlayground(), launch()]);
const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
await page.goto(site.url);
await page.locator("#examples:not([aria-busy])").waitFor();
// The first solve's time includes compiling the module, so start the example afresh.
await page.getByLabel("Garden").click();
await page.locator('#stage[aria-busy="false"]').waitFor();
await page.mouse.move(0, 0);
await page.screenshot({
  path: fileURLToPath(new URL("../../docs/images/playground.png", import.meta.url)),
});
await Promise.all([browser.close(), site.close()]);

// Starts Chromium and serves pages on this machine, for the tests, the benchmark and the screenshot.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";
import { build, preview } from "vite";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];

/** The browser that $CHROMIUM names, or else the first on the PATH, if any. */
export const CHROMIUM =
  process.env.CHROMIUM ??
  NAMES.flatMap((name) => process.env.PATH.split(delimiter).map((it) => join(it, name))).find(
    existsSync,
  );

/** Why browsers cannot be used, or false. */
export const NO_BROWSER =
  !CHROMIUM && "Chromium is not on the PATH, and $CHROMIUM does not name it";

export function launch() {
  if (NO_BROWSER) throw new Error(NO_BROWSER);
  return chromium.launch({ executablePath: CHROMIUM });
}

/** Serves the files in the folder `outDir` of `root`, on a free port. */
export async function serve(root, outDir) {
  const server = await preview({
    root,
    build: { outDir },
    preview: { host: "127.0.0.1", port: 0 },
    logLevel: "error",
  });
  return { url: server.resolvedUrls.local[0], close: () => server.close() };
}

/** Builds the site in `root` with Vite, and serves it. */
export async function buildAndServe(root) {
  await build({ root, logLevel: "error" });
  return serve(root, "dist");
}

export function servePlayground() {
  return buildAndServe(fileURLToPath(new URL("../playground", import.meta.url)));
}

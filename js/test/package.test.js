// The packed tarball, installed in an empty folder, works wherever the manual says that it does.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import text from "../dist/generated/wasm.js";
import { decoded } from "../dist/wasm-text.js";
import { buildAndServe, launch, NO_BROWSER, serve } from "../scripts/browser.js";
import { claims, examples, printed } from "./support/examples.js";

const PACKAGE = fileURLToPath(new URL("..", import.meta.url));
const [EXAMPLE] = examples("README.md");
const folder = mkdtempSync(join(tmpdir(), "wayfield-"));
const write = (name, text) => writeFileSync(join(folder, name), text);

before(() => {
  const npm = (cwd, ...args) =>
    execFileSync("npm", [...args, "--silent"], { cwd, encoding: "utf8" });
  const tarball = npm(PACKAGE, "pack", "--ignore-scripts", "--pack-destination", folder).trim();
  write("package.json", '{ "type": "module" }');
  npm(folder, "install", "--offline", "--no-audit", `./${tarball}`);
});
after(() => rmSync(folder, { recursive: true }));

/** The first `count` lines that a page of `site` logs, its errors included. */
async function logged(site, page, count) {
  const browser = await launch();
  try {
    const [tab, lines] = [await browser.newPage(), []];
    const isDone = new Promise((resolve) => {
      tab.on(
        "console",
        (it) => it.type() === "log" && lines.push(it.text()) === count && resolve(),
      );
      tab.on("pageerror", (error) => resolve(lines.push(String(error))));
    });
    await tab.goto(site.url + page);
    await isDone;
    return lines;
  } finally {
    await Promise.all([browser.close(), site.close()]);
  }
}

const inBrowser = { skip: NO_BROWSER, timeout: 120_000 };

test("it brings no other package, and its module is under 650 kB gzipped", () => {
  const installed = readdirSync(join(folder, "node_modules")).filter((it) => !it.startsWith("."));
  assert.deepEqual(installed, ["wayfield"]);
  assert.match(readFileSync(join(folder, "node_modules/wayfield/README.md"), "utf8"), /new Grid/);
  assert.ok(gzipSync(decoded(text)).length < 650_000);
});

test("the README's example runs in Node", () => {
  assert.deepEqual(printed(EXAMPLE, folder), claims(EXAMPLE));
});

test("its types accept the README's example, and refuse a wrong rule", () => {
  write(
    "typed.ts",
    `${EXAMPLE.replace(").cost", ")?.cost")}
    const whole: Uint32Array = grid.fieldFrom([0, 0], { out: new Uint32Array(6) }).distance;
    // @ts-expect-error
    new Grid({ cost: [[1]], moves: 6 });`,
  );
  const tsc = [join(PACKAGE, "node_modules/typescript/bin/tsc"), "--noEmit", "--strict"];
  const options = { cwd: folder, encoding: "utf8" };
  assert.equal(
    execFileSync(process.execPath, [...tsc, "--module", "nodenext", "typed.ts"], options),
    "",
  );
});

test(
  "the README's example runs in a Vite build, on the page and in a worker",
  inBrowser,
  async () => {
    write("example.js", EXAMPLE);
    write(
      "main.js",
      `import "./example.js";
    new Worker(new URL("./example.js", import.meta.url), { type: "module" });`,
    );
    write("index.html", '<script type="module" src="./main.js"></script>');
    const twice = [...claims(EXAMPLE), ...claims(EXAMPLE)];
    assert.deepEqual(await logged(await buildAndServe(folder), "", twice.length), twice);
  },
);

test("the manual's plain page runs with no bundler", inBrowser, async () => {
  const [page] = examples("docs/javascript.md", "html");
  write("plain.html", page);
  assert.deepEqual(await logged(await serve(folder, "."), "plain.html", 1), claims(page));
});

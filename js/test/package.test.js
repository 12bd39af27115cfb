// The packed tarball, installed in an empty folder, works wherever the manual says that it does.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import {
  copyFileSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { isProxy, nextTick, reactive, ref, watch } from "vue";
import text from "../dist/generated/wasm.js";
import { decoded } from "../dist/wasm-text.js";
import { buildAndServe, launch, NO_BROWSER, serve } from "../scripts/browser.js";
import { claims, examples, printed } from "./support/examples.js";

const PACKAGE = fileURLToPath(new URL("..", import.meta.url));
const [EXAMPLE] = examples("README.md");
const folder = mkdtempSync(join(tmpdir(), "wayfield-"));
const write = (name, text) => writeFileSync(join(folder, name), text);

before(() => {
  // On Windows `npm` is a batch file, which only a shell runs. `npm test` names the script behind it.
  const script = process.env.npm_execpath;
  const [program, ...first] = script ? [process.execPath, script] : ["npm"];
  const npm = (cwd, ...args) =>
    execFileSync(program, [...first, ...args, "--silent"], { cwd, encoding: "utf8" });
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

test("it brings no other package, and its module is under 625 kB gzipped", () => {
  const installed = readdirSync(join(folder, "node_modules")).filter((it) => !it.startsWith("."));
  assert.deepEqual(installed, ["wayfield"]);
  assert.match(readFileSync(join(folder, "node_modules/wayfield/README.md"), "utf8"), /new Grid/);
  assert.ok(gzipSync(decoded(text)).length < 625_000);
});

test("it holds the module only once", () => {
  const files = readdirSync(join(folder, "node_modules"), { recursive: true, withFileTypes: true });
  const content = (file) => readFileSync(join(file.parentPath, file.name), "utf8");
  const sample = JSON.stringify(text.slice(5000, 5100)).slice(1, -1);
  assert.equal(files.filter((it) => it.isFile() && content(it).includes(sample)).length, 1);
});

test("the README's example runs in Node", () => {
  assert.deepEqual(printed(EXAMPLE, folder), claims(EXAMPLE));
});

test("import and require work side by side, with no TextDecoder or TextEncoder", () => {
  const code = `
    const require = (await import("node:module")).createRequire(process.cwd() + "/");
    delete globalThis.TextDecoder;
    delete globalThis.TextEncoder;
    for (const { Grid } of [await import("wayfield"), require("wayfield")]) {
      console.log(Grid.fromText("é.→").route("é", "→").cost);
    }`;
  assert.deepEqual(printed(code, folder), ["2", "2"]);
});

for (const flags of [[], ["--env=jsdom"]]) {
  test(`it works under ${["jest", ...flags].join(" ")}`, () => {
    copyFileSync(new URL("support/jest.cjs", import.meta.url), join(folder, "wayfield.test.cjs"));
    const jest = [join(PACKAGE, "node_modules/jest/bin/jest.js"), "--no-cache", "--json", ...flags];
    const options = { cwd: folder, encoding: "utf8" };
    const { status, stdout, stderr } = spawnSync(process.execPath, jest, options);
    assert.equal(status, 0, stderr);
    assert.equal(JSON.parse(stdout).numPassedTests, 4);
  });
}

test("it works inside Vue's ref and reactive", async () => {
  const { Grid } = createRequire(join(folder, "package.json"))("wayfield");
  const grid = ref(Grid.fromText("S..E"));
  const route = ref(grid.value.route("S", "E"));
  const state = reactive({ field: grid.value.fieldFrom("S"), goal: { x: 3, y: 0 }, edits: 0 });
  assert.ok(isProxy(grid.value) && isProxy(route.value));
  assert.deepEqual([...route.value.waypoints()], [0, 0, 0, 3]);
  assert.deepEqual([...grid.value.density([route.value])], [1, 1, 1, 1]);
  assert.deepEqual(JSON.parse(JSON.stringify(route.value)).turns, [0, 0, 0, 3]);

  // The watcher reads all of the state while the field is out of date.
  let changes = 0;
  watch([state, grid, route], () => changes++, { deep: true });
  grid.value.set([0, 1], { cost: 5 });
  state.edits++;
  await nextTick();
  assert.deepEqual([changes, state.field.update(), state.field.route(state.goal).cost], [1, 3, 7]);

  const options = reactive({ cost: [[1, 2]], spacing: [1, 3], steps: { W: { mask: [[0, 0]] } } });
  assert.deepEqual(
    [
      ...new Grid(options).matrix(
        ref([
          [0, 0],
          [0, 1],
        ]).value,
      ),
    ],
    [0, 6, Infinity, 0],
  );
});

test("its types serve import, require and Vue, and refuse a wrong rule", () => {
  const code = `${EXAMPLE.replace(").cost", ")?.cost")}
    const whole: Uint32Array = grid.fieldFrom([0, 0], { out: new Uint32Array(6) }).distance;
    // @ts-expect-error
    new Grid({ cost: [[1]], moves: 6 });
    new Grid({ cost: [[1]], steps: { W: { mask: [[0]] } } });`;
  write("typed.cts", code);
  write(
    "typed.mts",
    `${code}
    import { ref } from ${JSON.stringify(join(PACKAGE, "node_modules/vue/dist/vue.js"))};
    const same: Grid = ref(grid).value;
    grid.density([ref(grid.route([0, 0], [0, 1])).value]);
    grid.fieldFrom([0, 0], { out: ref(grid.fieldFrom([0, 0])).value });`,
  );
  const tsc = [join(PACKAGE, "node_modules/typescript/bin/tsc"), "--noEmit", "--strict"];
  const options = { cwd: folder, encoding: "utf8" };
  assert.equal(
    execFileSync(
      process.execPath,
      [...tsc, "--module", "node16", "typed.mts", "typed.cts"],
      options,
    ),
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
  for (const manual of ["docs", "tests/released/manual/docs"]) {
    const [page] = examples(`${manual}/javascript.md`, "html");
    write("plain.html", page);
    assert.deepEqual(await logged(await serve(folder, "."), "plain.html", 1), claims(page));
  }
});

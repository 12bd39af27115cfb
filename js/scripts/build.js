// Builds dist/: compiles the crate, writes its glue, compiles the TypeScript, embeds the module, and
// bundles the CommonJS entry.

import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import {
  copyFileSync,
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { build as bundle } from "rolldown";
import { namedInOrder } from "./function-order.js";
import { ROOT, TARGET, toolchain, WORK } from "./toolchain.js";

const PACKAGE = join(ROOT, "js");
const GENERATED = join(PACKAGE, "src", "generated");
const DIST = join(PACKAGE, "dist");
const COMMONJS = join(DIST, "commonjs");
const GLUE = join(WORK, "glue");
const env = toolchain();
/** The passes of `wasm-opt` that make the gzip smaller. Its usual sets make it larger. */
const PASSES = [
  ...["dce", "dae", "optimize-instructions", "precompute", "rse"],
  ...["remove-unused-names", "code-folding", "remove-unused-brs", "merge-blocks", "vacuum"],
  ...["remove-unused-module-elements", "strip-debug", "strip-producers"],
];

/**
 * @param {string} program
 * @param {...string} args
 */
async function run(program, ...args) {
  // Standard output is left to `npm pack`, which prints the tarball's name there.
  const [status] = await once(spawn(program, args, { env, cwd: ROOT, stdio: [0, 2, 2] }), "close");
  if (status !== 0) process.exit(status ?? 1);
}

/**
 * Runs a program of an installed npm package.
 * @param {string} path
 * @param {...string} args
 */
const runNode = (path, ...args) =>
  run(process.execPath, join(PACKAGE, "node_modules", path), ...args);

/** Compiles the crate and the glue's writer side by side, since the engine keeps only one core busy. */
async function compile() {
  const build = ["build", "--locked", "--quiet", "--target-dir"];
  const crate = ["--package", "wayfield-js", "--profile", "wasm", "--target", TARGET];
  await Promise.all([
    run("cargo", ...build, WORK, ...crate),
    run("cargo", ...build, join(WORK, "bindgen"), "--manifest-path", "js/bindgen/Cargo.toml"),
  ]);
  return join(WORK, TARGET, "wasm", "wayfield_js.wasm");
}

/**
 * Writes the glue and the final module, unless they are up to date. Returns the module's path.
 * @param {string} compiled
 */
async function bind(compiled) {
  const [module, stamp] = [join(WORK, "wayfield.wasm"), join(GLUE, "stamp")];
  const sources = ["bindgen", "scripts"].flatMap((folder) =>
    readdirSync(join(PACKAGE, folder), { withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => join(PACKAGE, folder, entry.name)),
  );
  const inputs = [compiled, ...sources].map((path) => readFileSync(path));
  const digest = createHash("sha256").update(Buffer.concat(inputs)).digest("hex");
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === digest) return module;
  await run(join(WORK, "bindgen", "debug", "wayfield-bindgen"), compiled, GLUE);
  const optimise = (/** @type {string} */ from, /** @type {string[]} */ passes) =>
    runNode("binaryen/bin/wasm-opt", ...passes.map((it) => `--${it}`), from, "-o", module);
  await optimise(join(GLUE, "native_bg.wasm"), PASSES);
  writeFileSync(module, namedInOrder(readFileSync(module)));
  await optimise(module, ["reorder-functions-by-name", "strip-debug"]);
  writeFileSync(stamp, digest);
  return module;
}

/**
 * Writes the module as text, and returns that. Both entries load the one script, which has no
 * exports: no kind of export suits `require` and a browser's `import` alike.
 * @param {Buffer} module
 */
async function embed(module) {
  const { encoded } = await import("../dist/wasm-text.js");
  const hash = createHash("sha256").update(module).digest("hex").slice(0, 16);
  const slot = `globalThis[Symbol.for("wayfield ${hash}")]`;
  const script = `${slot} = ${JSON.stringify(encoded(module))};\n`;
  writeFileSync(join(COMMONJS, "wasm.js"), script);
  const reader = `import "../commonjs/wasm.js";\nexport default ${slot};\n`;
  writeFileSync(join(DIST, "generated", "wasm.js"), reader);
  return script;
}

/** Writes the entry for `require`, with its own types, which TypeScript then reads as CommonJS. */
async function bundleCommonJs() {
  writeFileSync(join(COMMONJS, "package.json"), '{ "type": "commonjs" }\n');
  await bundle({
    input: join(DIST, "index.js"),
    external: (path) => path.endsWith("commonjs/wasm.js"),
    output: { file: join(COMMONJS, "index.js"), format: "cjs", paths: () => "./wasm.js" },
  });
  for (const file of readdirSync(DIST, { recursive: true })) {
    if (file.endsWith(".d.ts")) cpSync(join(DIST, file), join(COMMONJS, file));
  }
}

const module = readFileSync(await bind(await compile()));
for (const folder of [GENERATED, DIST]) rmSync(folder, { recursive: true, force: true });
// Users' compilers need not know `Symbol.dispose`.
const types = readFileSync(join(GLUE, "native.d.ts"), "utf8").replace(/.*Symbol\.dispose.*\n/g, "");
const glue = `import { TextDecoder, TextEncoder } from "../utf8.js";
${readFileSync(join(GLUE, "native.js"), "utf8")}`;
for (const folder of [GENERATED, join(DIST, "generated")]) {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "native.js"), glue);
  writeFileSync(join(folder, "native.d.ts"), types);
}
writeFileSync(join(GENERATED, "wasm.d.ts"), "declare const text: string;\nexport default text;\n");
await runNode("typescript/bin/tsc", "--project", PACKAGE);
mkdirSync(COMMONJS);
const embedded = await embed(module);
await bundleCommonJs();

for (const file of ["LICENSE-MIT", "LICENSE-APACHE"]) {
  copyFileSync(join(ROOT, file), join(PACKAGE, file));
}
copyFileSync(join(ROOT, "docs", "javascript.md"), join(PACKAGE, "README.md"));
const size = (/** @type {Buffer | string} */ data) =>
  `${Math.round(gzipSync(data).length / 1000)} kB`;
console.error(`Built dist/. Gzipped, the .wasm is ${size(module)}, and ${size(embedded)} as text.`);

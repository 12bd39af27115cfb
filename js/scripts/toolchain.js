// Finds a Rust that builds for WebAssembly, and installs one if there is none.
// Run by itself, it only does that, and fails if it cannot.

import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

export const TARGET = "wasm32-unknown-unknown";
export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
/** Holds the tools and their output, apart from the native build, which may use another Rust. */
export const WORK = join(ROOT, "target", "js");

const CONDA_RUST = "1.96.0";
const CONDA_PREFIX = join(WORK, "rust");

/** @param {NodeJS.ProcessEnv} env */
function hasTarget(env) {
  const query = ["--print", "target-libdir", "--target", TARGET];
  const { status, stdout } = spawnSync("rustc", query, { env, cwd: ROOT, encoding: "utf8" });
  return status === 0 && existsSync(stdout.trim());
}

/**
 * Returns the environment in which `cargo` builds for WebAssembly.
 * @returns {NodeJS.ProcessEnv}
 */
export function toolchain() {
  const own = process.env;
  const conda = { ...own, PATH: join(CONDA_PREFIX, "bin") + delimiter + own.PATH };
  const found = () => [own, conda].find(hasTarget);
  const packages = [`rust=${CONDA_RUST}`, `rust-std-${TARGET}=${CONDA_RUST}`];
  const installers = [
    ["rustup", "target", "add", TARGET],
    ["micromamba", "create", "-y", "-q", "-p", CONDA_PREFIX, "-c", "conda-forge", ...packages],
  ];
  let env = found();
  let failures = "";
  for (const [program, ...args] of installers) {
    if (env) break;
    console.error(`Installing Rust's ${TARGET} target with ${program}`);
    const { error, stderr } = spawnSync(program, args, { cwd: ROOT, encoding: "utf8" });
    failures += `\n${program}: ${error?.message ?? stderr.trim()}`;
    env = found();
  }
  if (env) return env;
  console.error(`error: Rust's ${TARGET} target is missing, and was not installed${failures}`);
  process.exit(1);
}

if (process.argv[1] === fileURLToPath(import.meta.url)) toolchain();

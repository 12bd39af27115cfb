// The examples in the manual. A line such as `console.log(route.cost); // 4` claims what it prints.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";

/** The blocks of a `language` in a page, whose path starts at the project's root. */
export function examples(page, language = "js") {
  const text = readFileSync(new URL(`../../../${page}`, import.meta.url), "utf8");
  return [...text.matchAll(/^```(\w+)\n(.*?)^```$/gms)]
    .filter((it) => it[1] === language)
    .map((it) => it[2]);
}

export function claims(code) {
  return [...code.matchAll(/console\.log\(.*\); \/\/ (.*)$/gm)].map((match) => match[1]);
}

/** The lines that `code` prints, as a module in `folder`. */
export function printed(code, folder) {
  const options = { input: code, cwd: folder, encoding: "utf8", env: { NO_COLOR: "1" } };
  return execFileSync(process.execPath, ["--input-type=module"], options).trimEnd().split("\n");
}

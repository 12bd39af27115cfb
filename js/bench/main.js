// `npm run bench [-- PART...]` prints the manual's tables. It checks every answer that it times.

import { cpus } from "node:os";
import { join } from "node:path";
import { crowd } from "./crowd.js";
import { fields } from "./fields.js";
import { frames } from "./frames.js";
import { movingAi, smallGrid } from "./routes.js";

const PARTS = {
  routes() {
    const data = process.env.WAYFIELD_DATA;
    if (data) movingAi(join(data, "movingai"));
    else console.log("\nSkipped the Moving AI maps: WAYFIELD_DATA does not name their folder.");
  },
  small: smallGrid,
  fields,
  crowd,
  frames,
};

const wanted = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS);
if (!wanted.every((name) => Object.hasOwn(PARTS, name))) {
  console.error(`error: the parts are ${Object.keys(PARTS).join(", ")}`);
  process.exit(2);
}
console.log(`CPU: ${cpus()[0]?.model}; Node ${process.version}`);
for (const name of wanted) await PARTS[name]();

// The worker, which does all that may take long. Only this folder calls wayfield.

import { Geometry } from "../geometry";
import { unpack } from "../packing";
import { farthest, Picture } from "../picture";
import type { Scene } from "../scene";
import { example } from "./examples";
import { readFile } from "./files";
import { fromFragment, fromLink, toFragment } from "./link";
import type { Question, Reading } from "./readings";
import { Robots } from "./robots";
import { Solver } from "./solver";
import { readText } from "./text-maps";
import type { Traffic } from "./traffic";
import { Walkers } from "./walkers";

const THUMBNAIL_WIDTH = 200;

let solver: Solver | undefined;
let traffic: Traffic | undefined;

const JOBS = {
  example,
  fromFragment,
  toFragment,
  unpack: (packed: Uint8Array) => unpack(packed, example),

  /** Reads a file, or text that was pasted. */
  async read(given: File | string, reading?: Reading): Promise<Scene | Question> {
    const isPasted = typeof given === "string";
    const content = isPasted ? given : await readFile(given);
    if (typeof content !== "string") return content;
    return fromLink(content) ?? readText(content, isPasted ? "your text" : given.name, reading);
  },

  /** Solves a scene. If it `isEdit` of the last, that one's field is reused. */
  solve(scene: Scene, isEdit: boolean) {
    if (!solver || !isEdit) {
      solver?.free();
      solver = undefined;
      solver = new Solver(scene);
    }
    return solver.solve(scene);
  },

  /** Moves the crowd. A `changed` scene gets a new crowd, unless it `isEdit` of the last. */
  tick(changed: Scene | undefined, isEdit: boolean) {
    if (changed && isEdit) {
      traffic?.follow(changed);
    } else if (changed) {
      traffic?.free();
      traffic = undefined;
      traffic = changed.robots ? new Robots(changed) : new Walkers(changed);
    }
    return traffic?.tick();
  },

  /** A small picture of an example's field, and the caption that tells that example. */
  async thumbnail(name: string) {
    const scene = await example(name);
    const [own, geometry] = [new Solver(scene), new Geometry(scene)];
    const { distance } = own.solve(scene);
    own.free();
    const scale = Math.ceil(THUMBNAIL_WIDTH / scene.cols);
    const frame = { geometry, region: geometry.whole, scale };
    const image = new Picture().paint(scene, frame, distance, farthest(distance));
    return { caption: scene.caption, image };
  },
};

export type Jobs = typeof JOBS;

addEventListener("message", async ({ data: { id, name, args } }) => {
  try {
    const job = JOBS[name as keyof Jobs] as (...args: unknown[]) => unknown;
    postMessage({ id, result: await job(...args) });
  } catch (error) {
    postMessage({ id, error: error instanceof Error ? error.message : String(error) });
  }
});

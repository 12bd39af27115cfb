// A whole scene as the fragment of a link: a line of JSON and the costs, deflated, in base64url.

import type { Cell } from "wayfield";
import { EXAMPLES, example } from "./examples";
import { isOpen, MAX_SIDE, MAX_SOURCES, MOVES, type Scene } from "./scene";

const NEWLINE = 10;
/** More than the largest scene takes. */
const MAX_BYTES = 2 * MAX_SIDE ** 2;

export async function toFragment({ cost, relief, ...rest }: Scene): Promise<string> {
  const head = JSON.stringify({ ...rest, relief: relief?.example });
  const plain = new Blob([head, "\n", cost.slice()]).stream();
  const deflated = await new Response(
    plain.pipeThrough(new CompressionStream("deflate")),
  ).arrayBuffer();
  const binary = Array.from(new Uint8Array(deflated), (byte) => String.fromCharCode(byte)).join("");
  return btoa(binary).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** The scene of a fragment. Anyone may have written that, so every part is checked. */
export async function fromFragment(fragment: string): Promise<Scene> {
  try {
    const bytes = await inflate(fragment);
    const end = bytes.indexOf(NEWLINE);
    const head = JSON.parse(new TextDecoder().decode(bytes.subarray(0, end)));
    const base = EXAMPLES.includes(head.relief) ? await example(head.relief) : undefined;
    const scene: Scene = {
      caption: String(head.caption).slice(0, 400),
      rows: head.rows,
      cols: head.cols,
      cost: bytes.slice(end + 1),
      relief: base?.relief,
      labels: ["distance", "height"].includes(head.labels) ? head.labels : undefined,
      moves: head.moves,
      wrap: head.wrap === true,
      sources: head.sources,
      goal: head.goal,
    };
    if (isSound(scene) && (!base || (base.rows === scene.rows && base.cols === scene.cols)))
      return scene;
  } catch {
    // Whatever failed, the cause is the same for the user.
  }
  throw new Error("This link is damaged or cut short, so its scene cannot be shown.");
}

async function inflate(fragment: string): Promise<Uint8Array> {
  const binary = atob(fragment.replaceAll("-", "+").replaceAll("_", "/"));
  const deflated = new Blob([Uint8Array.from(binary, (byte) => byte.charCodeAt(0))]).stream();
  let total = 0;
  const bounded = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      total += chunk.length;
      if (total > MAX_BYTES) throw new RangeError("the scene is too large");
      output.enqueue(chunk);
    },
  });
  const plain = deflated.pipeThrough(new DecompressionStream("deflate")).pipeThrough(bounded);
  return new Uint8Array(await new Response(plain).arrayBuffer());
}

function isSound(scene: Scene): boolean {
  const { rows, cols, sources } = scene;
  const isBelow = (value: number, end: number) =>
    Number.isInteger(value) && value >= 0 && value < end;
  const isMarker = (cell: Cell) =>
    cell.length === 2 && isBelow(cell[0], rows) && isBelow(cell[1], cols) && isOpen(scene, cell);
  return (
    [rows, cols].every((side) => isBelow(side, MAX_SIDE + 1)) &&
    scene.cost.length === rows * cols &&
    !(scene.labels && rows * cols > 1000) &&
    MOVES.includes(scene.moves) &&
    isBelow(sources.length - 1, MAX_SOURCES) &&
    [...sources, scene.goal].every(isMarker)
  );
}

// A whole scene as bytes: a line of JSON, then the costs, then any heights that are the user's own.
//
// Version 1 has no `version`, and its costs are bytes with 0 for a wall. Version 2 adds `rules`,
// `crowd`, `robots`, and `layers`, which names the type of each layer that follows.

import type { Cell } from "wayfield";
import {
  isOpen,
  LABELS,
  MAX_FLOOR,
  MAX_LABELS,
  MAX_SIDE,
  MAX_SOURCES,
  type MapRules,
  MOVES,
  refusal,
  type Scene,
  WALL,
} from "./scene";

export const VERSION = 2;
/** More than the largest scene takes. */
export const MAX_BYTES = 17 * MAX_SIDE ** 2;
const NEWLINE = 10;

/** The error for a scene of a later version. */
export class NewerVersion extends Error {}

/** The costs as bytes, with 0 for a wall, or undefined if one does not fit. */
function asBytes(cost: Float64Array): Uint8Array | undefined {
  const bytes = new Uint8Array(cost.length);
  for (let at = 0; at < cost.length; at++) {
    if (cost[at] === WALL) continue;
    bytes[at] = cost[at];
    if (bytes[at] === 0 || bytes[at] !== cost[at]) return undefined;
  }
  return bytes;
}

export function pack({ cost, relief, ...rest }: Scene): Uint8Array<ArrayBuffer> {
  const costs = asBytes(cost) ?? cost;
  const heights = relief?.example ? undefined : relief?.height;
  const layers = { cost: costs === cost ? "float64" : "uint8", height: heights && "float64" };
  const head = JSON.stringify({ version: VERSION, ...rest, relief: relief?.example, layers });
  const parts = [new TextEncoder().encode(`${head}\n`), costs, heights ?? new Uint8Array()];
  const bytes = new Uint8Array(parts.reduce((sum, part) => sum + part.byteLength, 0));
  let at = 0;
  for (const { buffer, byteOffset, byteLength } of parts) {
    bytes.set(new Uint8Array(buffer, byteOffset, byteLength), at);
    at += byteLength;
  }
  return bytes;
}

/** The scene of some bytes. Anyone may have written those, so this throws unless all is sound. */
export async function unpack(
  bytes: Uint8Array,
  example: (name: string) => Promise<Scene>,
): Promise<Scene> {
  let at = bytes.indexOf(NEWLINE) + 1;
  const head = JSON.parse(new TextDecoder().decode(bytes.subarray(0, at)));
  if (head.version > VERSION) throw new NewerVersion();
  const cells = head.rows * head.cols;
  const take = (count: number) => {
    at += count;
    return bytes.slice(at - count, at);
  };
  const floats = () => new Float64Array(take(8 * cells).buffer);
  const cost =
    head.layers?.cost === "float64"
      ? floats()
      : new Float64Array(take(cells)).map((own) => own || WALL);
  const base = head.relief === undefined ? undefined : await example(head.relief);
  const scene: Scene = {
    caption: String(head.caption).slice(0, 400),
    rows: head.rows,
    cols: head.cols,
    cost,
    relief: head.layers?.height === "float64" ? { height: floats() } : base?.relief,
    rules: base?.rules ?? knownRules(head.rules ?? {}),
    labels: LABELS.find((kind) => kind === head.labels),
    moves: head.moves,
    wrap: head.wrap === true,
    crowd: head.crowd === true,
    robots: head.robots === true,
    sources: head.sources,
    goal: head.goal,
  };
  const fitsBase = !base || (base.rows === scene.rows && base.cols === scene.cols);
  if (at !== bytes.length || !fitsBase || !isSound(scene)) throw new RangeError("unsound scene");
  return scene;
}

function knownRules({ spacing, charge, maxClimb, walk }: MapRules): MapRules {
  return {
    spacing: Array.isArray(spacing) ? [spacing[0], spacing[1]] : spacing,
    charge: charge && "mean",
    maxClimb: maxClimb && 1,
    walk: walk && "tobler",
  };
}

function isSound(scene: Scene): boolean {
  const { rows, cols, cost, relief, rules, sources } = scene;
  const isCount = (value: number, most: number) =>
    Number.isInteger(value) && value > 0 && value <= most;
  const isMarker = (cell: Cell) =>
    cell.length === 2 && cell.every(Number.isInteger) && isOpen(scene, cell);
  return (
    [rows, cols].every((side) => isCount(side, MAX_SIDE)) &&
    cost.every((own) => own >= 0) &&
    !relief?.height.some((own) => Math.abs(own) === Infinity) &&
    Boolean(relief) === Boolean(rules.walk || rules.maxClimb) &&
    [rules.spacing ?? 1].flat().every((length) => Number.isFinite(length) && length > 0) &&
    !(scene.labels && rows * cols > MAX_LABELS) &&
    !(scene.robots && rows * cols > MAX_FLOOR) &&
    MOVES.includes(scene.moves) &&
    !refusal(scene) &&
    isCount(sources.length, MAX_SOURCES) &&
    [...sources, scene.goal].every(isMarker)
  );
}

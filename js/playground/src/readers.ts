// Makes scenes from the user's text maps and images.

import { type Cell, Grid } from "wayfield";
import { MAX_SIDE, MAX_SOURCES, MUD, OPEN, type Scene, WALL } from "./scene";

const SOURCE_MARKS = ["S", "@"];
const GOAL_MARKS = ["E", "G", "$"];
/** More than the longest text of a map that fits. */
const MAX_TEXT_BYTES = 32 * MAX_SIDE ** 2;

/** A scene of these costs. Without markers, it takes two open cells that are far apart. */
export function sceneOf(
  caption: string,
  cols: number,
  cost: Uint8Array,
  sources: Cell[] = [],
  goal?: Cell,
): Scene {
  const rows = cost.length / cols;
  const cellAt = (index: number): Cell => [Math.floor(index / cols), index % cols];
  const open = cost.map((own) => Number(own !== WALL));
  if (!open.includes(1)) throw new Error("the map has no open cell");
  const grid = new Grid({ shape: [rows, cols], passable: open });
  const farthestFrom = (cells: Cell[]) => {
    const { distance } = grid.fieldFrom(cells);
    const isFarther = (at: number, best: number) =>
      distance[at] < Infinity && !(distance[best] >= distance[at]);
    return cellAt(distance.reduce((best, _, at) => (isFarther(at, best) ? at : best), -1));
  };
  if (sources.length === 0) {
    sources = [
      farthestFrom([
        goal ?? grid.snap([rows >> 1, cols >> 1], rows + cols) ?? cellAt(open.indexOf(1)),
      ]),
    ];
  }
  goal ??= farthestFrom(sources);
  grid.free();
  return { caption, rows, cols, cost, moves: "8", wrap: false, sources, goal };
}

/** Reads a text map as the command does. A map of numbers gives costs. */
export function readText(text: string, name: string): Scene {
  const isNumbers = /^[\d\s,;.#[\]+-]*$/.test(text) && /\d/.test(text.trim().replace(/^.*\n/, ""));
  const grid = Grid.fromText(isNumbers ? { cost: text } : text, { name });
  try {
    const [rows, cols] = grid.shape;
    if (Math.max(rows, cols) > MAX_SIDE) {
      throw new Error(
        `${name} is ${cols} × ${rows}, but the playground takes ${MAX_SIDE} × ${MAX_SIDE} at most`,
      );
    }
    const given = grid.layers().cost;
    const asCost = (at: number) => Math.max(OPEN, Math.min(255, Math.round(given?.[at] ?? OPEN)));
    const cost = grid.openCells().map((isOpen, at) => (isOpen ? asCost(at) : WALL));
    // In a Moving AI map, letters are kinds of ground.
    const marked = (marks: string[]) =>
      grid.rules.moves === 8
        ? []
        : marks.flatMap((mark) => grid.find(mark)).filter((cell) => grid.isOpen(cell));
    for (const [row, col] of marked(["~"])) cost[row * cols + col] = MUD;
    const caption = [`From ${name}.`, ...grid.notes].join(" ");
    return sceneOf(
      caption,
      cols,
      cost,
      marked(SOURCE_MARKS).slice(0, MAX_SOURCES),
      marked(GOAL_MARKS)[0],
    );
  } finally {
    grid.free();
  }
}

/** Decodes an image, and shrinks it if a scene could not hold it. */
export async function decodeImage(image: Blob): Promise<ImageData> {
  const bitmap = await createImageBitmap(image, { colorSpaceConversion: "none" });
  const shrink = Math.min(1, MAX_SIDE / Math.max(bitmap.width, bitmap.height));
  const [width, height] = [bitmap.width, bitmap.height].map((side) => Math.ceil(side * shrink));
  const context = new OffscreenCanvas(width, height).getContext(
    "2d",
  ) as OffscreenCanvasRenderingContext2D;
  context.imageSmoothingQuality = "high";
  context.drawImage(bitmap, 0, 0, width, height);
  return context.getImageData(0, 0, width, height);
}

/** Reads an image, in which dark is a wall, or else a text map. */
export async function readFile(file: File): Promise<Scene> {
  const image = await decodeImage(file).catch(() => undefined);
  if (image) {
    const { data, width, height } = image;
    const cost = new Uint8Array(width * height).map((_, cell) => {
      const shade = (data[4 * cell] + data[4 * cell + 1] + data[4 * cell + 2]) / (3 * 255);
      return (1 - shade) * (data[4 * cell + 3] / 255) <= 0.5 ? OPEN : WALL;
    });
    return {
      ...sceneOf(`From ${file.name}. Its dark pixels are walls.`, width, cost),
      moves: "any",
    };
  }
  if (file.size > MAX_TEXT_BYTES) throw new Error(`${file.name} is too large for the playground`);
  const text = await textOf(file);
  if (!text.includes("\0")) return readText(text, file.name);
  const cause = file.type.startsWith("image/")
    ? "the image is damaged, or of a kind that cannot be read"
    : "this is not text, nor an image that the browser reads";
  throw new Error(`${cause}\n --> ${file.name}`);
}

/** Unlike `file.text()`, a `FileReader` knows UTF-16 by its byte order mark. */
function textOf(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(reader.error);
    reader.readAsText(file);
  });
}

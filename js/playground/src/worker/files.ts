// Reads the user's files: an image as a scene, and any other as text.

import { MAX_SIDE, OPEN, type Scene, WALL } from "../scene";
import { newScene } from "./new-scene";

/** More than the longest text of a map that fits. */
const MAX_TEXT_BYTES = 32 * MAX_SIDE ** 2;
/** The side of the squares in which an image is read. A canvas cannot hold a large one whole. */
const TILE = 1024;

export function decodeImage(image: Blob): Promise<ImageBitmap> {
  return createImageBitmap(image, { colorSpaceConversion: "none" });
}

/** The pixels of an image from `left` and `top`, up to one tile of them. */
export function pixelsOf(image: ImageBitmap, left = 0, top = 0): ImageData {
  const [width, height] = [Math.min(TILE, image.width - left), Math.min(TILE, image.height - top)];
  const context = new OffscreenCanvas(width, height).getContext("2d", {
    willReadFrequently: true,
  }) as OffscreenCanvasRenderingContext2D;
  context.drawImage(image, -left, -top);
  return context.getImageData(0, 0, width, height);
}

/** The scene of an image, in which dark is a wall, or else the text of the file. */
export async function readFile(file: File): Promise<Scene | string> {
  const image = await decodeImage(file).catch(() => undefined);
  if (image) return imageScene(image, file.name);
  const refuse = (cause: string) => new Error(`${cause}\n --> ${file.name}`);
  if (file.type.startsWith("image/") || /\.p[bgnp]m$/i.test(file.name)) {
    throw refuse("the image is damaged, or of a kind that cannot be read; save it as a PNG");
  }
  if (file.size > MAX_TEXT_BYTES) throw refuse("the file is too large for the playground");
  // Unlike `file.text()`, this knows UTF-16 by its byte order mark.
  const text = new FileReaderSync().readAsText(file);
  if (text.includes("\0")) throw refuse("this is not text, nor an image that the browser reads");
  return text;
}

/** An image too large for a scene is shrunk. A cell is then a wall if any of its pixels is dark. */
function imageScene(image: ImageBitmap, name: string): Scene {
  const { width, height } = image;
  const side = Math.max(MAX_SIDE, width, height);
  const [cols, rows] = [width, height].map((own) => Math.ceil((own * MAX_SIDE) / side));
  const cost = new Float64Array(rows * cols).fill(OPEN);
  for (let top = 0; top < height; top += TILE) {
    for (let left = 0; left < width; left += TILE) {
      const { data, width: across, height: down } = pixelsOf(image, left, top);
      for (let y = top, at = 0; y < top + down; y++) {
        const first = Math.floor((y * rows) / height) * cols;
        for (let x = left; x < left + across; x++, at += 4) {
          const darkness = 1 - (data[at] + data[at + 1] + data[at + 2]) / (3 * 255);
          if (darkness * data[at + 3] > 127.5) cost[first + Math.floor((x * cols) / width)] = WALL;
        }
      }
    }
  }
  image.close();
  const shrunk = ` It was shrunk from ${width} × ${height}, and each cell kept its darkest pixel.`;
  const caption = `From ${name}. Its dark pixels are walls.${side > MAX_SIDE ? shrunk : ""}`;
  return newScene({ caption, cols, cost, moves: "any" });
}

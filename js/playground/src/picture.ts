// Paints a field pixel by pixel: its colours, its contours, and the ground under it.

import { drawContours, OFFSET } from "./contours";
import type { Geometry } from "./geometry";
import { mix, PIXELS, SHADES } from "./palette";
import { EDGE, PixelMap, STRIPE } from "./pixel-map";
import { isSea, OPEN, type Relief, type Scene, WALL } from "./scene";

/** About how many contours lie between the sources and the farthest cell. */
const CONTOURS = 16;

/** The greatest distance that is reached. */
export function farthest(distance: Float64Array): number {
  let most = 0;
  for (let at = 0; at < distance.length; at++) {
    if (distance[at] > most && distance[at] < Infinity) most = distance[at];
  }
  return most;
}

const hillshades = new WeakMap<Relief, Int8Array>();

/** How much lighter each cell is than level ground, with the sun in the north-west. */
function hillshade({ relief, cols, labels }: Scene): Int8Array | undefined {
  if (!relief || labels) return undefined;
  const { height, rules } = relief;
  const light = (_: unknown, at: number) => {
    const rise = height[at + cols + 1] - height[at - cols - 1];
    return 100 * Math.tanh((0.55 * rise) / Number(rules.spacing ?? 1));
  };
  const shade = hillshades.get(relief) ?? Int8Array.from(height, light);
  hillshades.set(relief, shade);
  return shade;
}

export class Picture {
  readonly #canvas: HTMLCanvasElement;
  /** The latest pixel maps, by their layout and scale. */
  readonly #maps = new Map<string, PixelMap>();
  /** One pixel for each cell. */
  #cells = new ImageData(1, 1);
  /** Scratch space for the contours. */
  #levels = new Float32Array(1);

  constructor(canvas: HTMLCanvasElement) {
    this.#canvas = canvas;
  }

  /** Paints with `scale` pixels to a cell. The colours end at the distance `most`. */
  paint(
    scene: Scene,
    geometry: Geometry,
    distance: Float64Array,
    most: number,
    scale: number,
  ): void {
    const { rows, cols } = scene;
    if (this.#cells.width !== cols || this.#cells.height !== rows) {
      this.#cells = new ImageData(cols, rows);
      this.#levels = new Float32Array(distance.length);
    }
    const colours = new Int32Array(this.#cells.data.buffer);
    // The interval moves in steps, so that contours hold still while the farthest distance changes.
    const interval = Math.max(2, 2 ** Math.round(Math.log2(most / CONTOURS)));
    colourCells(scene, distance, most, scale === 1 ? interval : Infinity, colours);
    if (scale === 1) {
      this.#show(this.#cells);
      return;
    }
    const map = this.#map(geometry, scale);
    const pixels = new Int32Array(map.image.data.buffer);
    fill(map, scene.cost, colours, pixels);
    if (!scene.labels) drawContours(map, distance, interval, this.#levels, pixels);
    this.#show(map.image);
  }

  #show(image: ImageData): void {
    const canvas = this.#canvas;
    if (canvas.width !== image.width || canvas.height !== image.height) {
      canvas.width = image.width;
      canvas.height = image.height;
    }
    canvas.getContext("2d")?.putImageData(image, 0, 0);
  }

  #map(geometry: Geometry, scale: number): PixelMap {
    const key = `${geometry.key} ${scale}`;
    const map = this.#maps.get(key) ?? new PixelMap(geometry, scale);
    this.#maps.delete(key);
    this.#maps.set(key, map);
    for (const old of [...this.#maps.keys()].slice(0, -2)) this.#maps.delete(old);
    return map;
  }
}

/** Also lightens each cell that has a contour between it and its neighbour above or to the left. */
function colourCells(
  scene: Scene,
  distance: Float64Array,
  most: number,
  interval: number,
  colours: Int32Array,
): void {
  const { cost, cols } = scene;
  const { wall, sea, unreached, mud, white } = PIXELS;
  const toShade = (SHADES.length - 1) / (most || 1);
  const toLevel = 1 / interval;
  const shade = hillshade(scene);
  // The levels of the neighbours, or -1 where those are unreached.
  const above = new Int32Array(cols).fill(-1);
  for (let at = 0; at < distance.length; ) {
    for (let col = 0, left = -1; col < cols; col++, at++) {
      const own = distance[at];
      if (own === Infinity) {
        left = above[col] = -1;
        if (cost[at] === WALL) colours[at] = wall;
        else if (isSea(scene, at)) colours[at] = sea;
        else colours[at] = cost[at] > OPEN ? mix(unreached, mud, mudShare(cost[at])) : unreached;
        continue;
      }
      let colour = SHADES[(own * toShade) | 0];
      if (cost[at] > OPEN) colour = mix(colour, mud, mudShare(cost[at]));
      if (shade) colour = mix(colour, shade[at] > 0 ? white : wall, Math.abs(shade[at]));
      const level = (own * toLevel + OFFSET) | 0;
      if ((level !== left && left >= 0) || (level !== above[col] && above[col] >= 0)) {
        colour = mix(colour, white, 150);
      }
      left = above[col] = level;
      colours[at] = colour;
    }
  }
}

function mudShare(cost: number): number {
  return Math.min(200, 50 + 20 * cost);
}

/** Gives each pixel its cell's colour, with the edges of cells and the stripes of mud. */
function fill(
  { cells, marks }: PixelMap,
  cost: Uint8Array,
  colours: Int32Array,
  pixels: Int32Array,
): void {
  const { wall, hatch } = PIXELS;
  for (let at = 0; at < cells.length; at++) {
    const cell = cells[at];
    if (cell < 0) continue;
    pixels[at] = colours[cell];
    if (marks[at] === EDGE) pixels[at] = mix(colours[cell], wall, 16);
    else if (cost[cell] > OPEN && marks[at] === STRIPE) pixels[at] = mix(colours[cell], hatch, 70);
  }
}

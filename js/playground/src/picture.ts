// Paints a field pixel by pixel: its colours, its contours, and the ground under it.

import { drawContours, OFFSET } from "./contours";
import type { Geometry, Region } from "./geometry";
import { mix, PIXELS, SHADES } from "./palette";
import { EDGE, PixelMap, STRIPE } from "./pixel-map";
import { isSea, MUD, OPEN, type Relief, type Scene, WALL } from "./scene";

/** About how many contours lie between the sources and the farthest cell. */
const CONTOURS = 16;
/** The 256ths of brown in the colour of the costliest ground. */
const MUD_SHARE = 130;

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
function hillshade({ relief, rules, cols, labels }: Scene): Int8Array | undefined {
  if (!relief || labels) return undefined;
  const [{ height }, [spacing]] = [relief, [rules.spacing ?? 1].flat()];
  const light = (_: unknown, at: number) => {
    const rise = height[at + cols + 1] - height[at - cols - 1];
    return 100 * Math.tanh((0.55 * rise) / spacing);
  };
  const shade = hillshades.get(relief) ?? Int8Array.from(height, light);
  hillshades.set(relief, shade);
  return shade;
}

/** The part of the map to paint, with `scale` pixels to a cell. At 1, all of it is painted. */
export interface Frame {
  geometry: Geometry;
  region: Region;
  scale: number;
}

export class Picture {
  /** The latest pixel maps, by their frames. */
  readonly #maps = new Map<string, PixelMap>();
  /** One pixel for each cell. */
  #cells = new ImageData(1, 1);
  /** Scratch space for the contours. */
  #levels = new Float32Array(1);

  /** Paints a field whose colours end at the distance `most`. The next call reuses the image. */
  paint(scene: Scene, frame: Frame, distance: Float64Array, most: number): ImageData {
    const { rows, cols } = scene;
    if (this.#cells.width !== cols || this.#cells.height !== rows) {
      this.#cells = new ImageData(cols, rows);
      this.#levels = new Float32Array(distance.length);
    }
    const colours = new Int32Array(this.#cells.data.buffer);
    const costs = costRange(scene.cost);
    // The interval moves in steps, so that contours hold still while the farthest distance changes.
    const stepped = 2 ** Math.round(Math.log2(most / CONTOURS));
    const interval = Math.max(2 * Math.min(OPEN, costs.least), stepped) || 1;
    colourCells(scene, costs, distance, most, frame.scale === 1 ? interval : Infinity, colours);
    if (frame.scale === 1) return this.#cells;
    const map = this.#map(frame);
    const pixels = new Int32Array(map.image.data.buffer);
    fill(map, scene.cost, costs.most === MUD, colours, pixels);
    if (!scene.labels) drawContours(map, distance, interval, this.#levels, pixels);
    return map.image;
  }

  #map({ geometry, region, scale }: Frame): PixelMap {
    const key = `${geometry.key} ${Object.values(region)} ${scale}`;
    const map = this.#maps.get(key) ?? new PixelMap(geometry, region, scale);
    this.#maps.delete(key);
    this.#maps.set(key, map);
    for (const old of [...this.#maps.keys()].slice(0, -2)) this.#maps.delete(old);
    return map;
  }
}

/** The costs of the plainest and of the muddiest ground. */
interface CostRange {
  least: number;
  most: number;
}

function costRange(cost: Float64Array): CostRange {
  let least = Infinity;
  let most = 0;
  for (let at = 0; at < cost.length; at++) {
    if (cost[at] < least) least = cost[at];
    if (cost[at] > most && cost[at] !== WALL) most = cost[at];
  }
  // A map that is all mud still looks it.
  return { least: least === MUD && most === MUD ? OPEN : least, most };
}

/** Also lightens each cell that has a contour between it and its neighbour above or to the left. */
function colourCells(
  scene: Scene,
  costs: CostRange,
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
  const [plain, toShare] = [costs.least, 1 / (costs.most - costs.least)];
  const muddied = (colour: number, own: number) =>
    mix(colour, mud, (MUD_SHARE * Math.sqrt((own - plain) * toShare)) | 0);
  // The levels of the neighbours, or -1 where those are unreached.
  const above = new Int32Array(cols).fill(-1);
  for (let at = 0; at < distance.length; ) {
    for (let col = 0, left = -1; col < cols; col++, at++) {
      const own = distance[at];
      // A wall that has just been drawn shows before the field has been repaired.
      if (own === Infinity || cost[at] === WALL) {
        left = above[col] = -1;
        if (cost[at] === WALL) colours[at] = wall;
        else if (isSea(scene, at)) colours[at] = sea;
        else colours[at] = cost[at] > plain ? muddied(unreached, cost[at]) : unreached;
        continue;
      }
      let colour = SHADES[(own * toShade) | 0];
      if (cost[at] > plain) colour = muddied(colour, cost[at]);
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

/** Gives each pixel its cell's colour, with the edges of cells and the stripes of mud. */
function fill(
  { cells, marks }: PixelMap,
  cost: Float64Array,
  hasStripes: boolean,
  colours: Int32Array,
  pixels: Int32Array,
): void {
  const { wall, hatch } = PIXELS;
  for (let at = 0; at < cells.length; at++) {
    const cell = cells[at];
    if (cell < 0) continue;
    pixels[at] = colours[cell];
    if (marks[at] === EDGE) pixels[at] = mix(colours[cell], wall, 16);
    else if (marks[at] === STRIPE && hasStripes && cost[cell] === MUD)
      pixels[at] = mix(colours[cell], hatch, 70);
  }
}

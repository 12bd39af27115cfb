// Draws the lines of equal distance, where a cell has several pixels.

import { mix, PIXELS } from "./palette";
import type { PixelMap } from "./pixel-map";

/** Keeps contours off whole distances, where a flat of cells would lie right on one. */
export const OFFSET = 0.013;

/** Draws smooth lines over `pixels`. `levels` is scratch space, with a number for each cell. */
export function drawContours(
  map: PixelMap,
  distance: Float64Array,
  interval: number,
  levels: Float32Array,
  pixels: Int32Array,
): void {
  for (let at = 0; at < distance.length; at++) {
    levels[at] = distance[at] < Infinity ? distance[at] / interval + OFFSET : NaN;
  }
  const { geometry, region, scale, cells, image } = map;
  const { width, height } = image;
  const halfLine = Math.max(0.8, Math.max(width, height) / 1000);
  const rowsPerPixel = 1 / (scale * geometry.rowGap);
  let [above, below, loaded] = [new Float32Array(width), new Float32Array(width), -9];
  for (let y = 0, at = 0; y < height; y++) {
    const place = geometry.rowAt(region.top + (y + 0.5) / scale);
    const row = Math.floor(place);
    if (row !== loaded) {
      if (row === loaded + 1) [above, below] = [below, above];
      else interpolate(map, levels, row, above);
      interpolate(map, levels, row + 1, below);
      loaded = row;
    }
    for (let x = 0, left = NaN; x < width; x++, at++) {
      if (cells[at] < 0) continue;
      const level = levels[cells[at]] >= 0 ? between(above[x], below[x], place - row) : NaN;
      if (level > 0.5) {
        // A pixel is on a contour if its level is near a whole one, for the slope there.
        const across = level - left || 0;
        const down = (below[x] - above[x]) * rowsPerPixel || 0;
        const slope = across * across + down * down;
        const gap = level - ((level + 0.5) | 0);
        if (gap * gap < slope * halfLine * halfLine && slope < 0.1) {
          const cover = Math.min(1, halfLine - Math.abs(gap) / Math.sqrt(slope));
          pixels[at] = mix(pixels[at], PIXELS.white, (cover * 215) | 0);
        }
      }
      left = level;
    }
  }
}

/** The levels of one row of cells, interpolated at each column of pixels. */
function interpolate(
  { geometry, region, scale }: PixelMap,
  all: Float32Array,
  row: number,
  out: Float32Array,
): void {
  const { rows, cols } = geometry;
  const levels = all.subarray(Math.max(0, Math.min(rows - 1, row)) * cols);
  const [first, step] = [region.left + 0.5 / scale - geometry.x(row, 0), 1 / scale];
  for (let x = 0; x < out.length; x++) {
    const along = Math.max(0, Math.min(cols - 1, first + x * step));
    const col = along | 0;
    out[x] = between(levels[col], levels[Math.min(cols - 1, col + 1)], along - col);
  }
}

/** Interpolates between two levels, or gives the one that is not NaN. */
function between(first: number, second: number, share: number): number {
  const level = first + (second - first) * share;
  return level >= 0 ? level : first >= 0 ? first : second;
}

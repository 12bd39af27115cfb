// Which cell each pixel of the picture shows. It is worked out once for a region and a scale.

import type { Geometry, Region } from "./geometry";

/** A pixel on the edge of a cell, and one on the stripes of mud. */
export const [EDGE, STRIPE] = [1, 2];

export class PixelMap {
  readonly image: ImageData;
  /** Each pixel's cell, or -1. */
  readonly cells: Int32Array;
  /** `EDGE`, `STRIPE` or 0 for each pixel. */
  readonly marks: Uint8Array;

  /** `scale` is in pixels to a cell. */
  constructor(
    readonly geometry: Geometry,
    readonly region: Region,
    readonly scale: number,
  ) {
    const width = Math.round(region.width * scale);
    const height = Math.max(1, Math.round(region.height * scale));
    const [cells, marks] = [new Int32Array(width * height), new Uint8Array(width * height)];
    const hasEdges = Math.max(region.width, region.height) <= 128 && scale >= 5;
    const period = Math.max(4, Math.round(Math.max(width, height) / 130));
    for (let y = 0, at = 0; y < height; y++) {
      for (let x = 0; x < width; x++, at++) {
        const cell = geometry.indexAt(
          region.left + (x + 0.5) / scale,
          region.top + (y + 0.5) / scale,
        );
        cells[at] = cell;
        if (hasEdges && (cell !== cells[at - 1] || cell !== cells[at - width])) marks[at] = EDGE;
        else if ((x + y) % period < period / 4) marks[at] = STRIPE;
      }
    }
    this.image = new ImageData(width, height);
    this.cells = cells;
    this.marks = marks;
  }
}

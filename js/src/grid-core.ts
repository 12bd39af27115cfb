// The module's grid behind a `Grid`, which its fields and routes share.

import { Handle, type Kind, withRoom } from "./handle.js";
import { asLayers, copyLayers, type Shape } from "./layers.js";
import { packLinks, unpackLinks } from "./links.js";
import * as native from "./native.js";
import type { Layout } from "./places.js";
import { type GridOptions, type Rules, ruleValues } from "./rules.js";

/** About what a cell takes, with the indexes and the scratch space of searches. */
const BYTES_PER_CELL = 32;
/** About what the smallest grid takes. */
const LEAST_BYTES = 16 << 10;

/** A grid's layers and links, as its constructor takes them. */
export function copyData(grid: native.Grid): GridOptions {
  return { ...copyLayers(grid), links: unpackLinks(grid.links()) };
}

const KIND: Kind<native.Grid, GridOptions> = { name: "grid", save: copyData };

export function build(data: GridOptions, rules: Rules): native.Grid {
  const [layers, links] = [asLayers(data), packLinks(data.links)];
  return withRoom(() => new native.Grid(layers, ruleValues(rules), links));
}

export class GridCore implements Layout {
  readonly shape: Shape;
  readonly handle: Handle<native.Grid, GridOptions>;
  /** Counts the edits, so that a field can tell if it is out of date. */
  version = 0;
  /** What the grid was prepared with, if it was. */
  preparation?: { memory: number | undefined };

  readonly #rebuild = (data: GridOptions) => {
    const grid = build(data, this.rules);
    if (this.preparation) grid.prepare(this.preparation.memory);
    return grid;
  };

  /** `rules` are those that were given, and `notes` those of the reader of a text map. */
  constructor(
    grid: native.Grid,
    readonly rules: Rules,
    readonly drawings: Layout["drawings"] = [],
    readonly notes: readonly string[] = [],
  ) {
    this.shape = Object.freeze([grid.rows(), grid.cols()] as const);
    this.handle = new Handle(this, KIND, grid, LEAST_BYTES + BYTES_PER_CELL * this.cells);
  }

  get cells(): number {
    return this.shape[0] * this.shape[1];
  }

  use<R>(work: (grid: native.Grid) => R): R {
    return this.handle.use(this.#rebuild, work);
  }
}

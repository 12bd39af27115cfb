// The module's grid behind a `Grid`, which its fields and routes share.

import { Handle, type Kind, measured } from "./handle.js";
import { asLayers, copyLayers, type Layer, ownLayer, type Shape } from "./layers.js";
import { packLinks, unpackLinks } from "./links.js";
import * as native from "./native.js";
import type { Layout } from "./places.js";
import { type GridOptions, pickRules, type Rules, ruleValues } from "./rules.js";

/** A cell counts for at least this much, which leaves room for the usual indexes and searches. */
const BYTES_PER_CELL = 32;
/** The smallest grid counts for this much. */
const LEAST_BYTES = 16 << 10;
/** Grids up to this size are evicted by the hundred, so each keeps a copy of its parts at hand. */
const SMALL_CELLS = 64 * 64;

/** A grid's layers and links, as its constructor takes them. */
export function copyData(grid: native.Grid): GridOptions {
  return { ...copyLayers(grid), links: unpackLinks(grid.links()) };
}

/** A grid's layers and links, as the module takes them. */
interface Parts {
  layers: Layer[];
  links: Float64Array | undefined;
}

function asParts(data: GridOptions): Parts {
  return { layers: asLayers(data), links: packLinks(data.links) };
}

function build({ layers, links }: Parts, rules: Rules): native.Grid {
  return new native.Grid(layers, ruleValues(rules), links);
}

const KIND: Kind<native.Grid, Parts> = { name: "grid", save: (grid) => asParts(copyData(grid)) };

export class GridCore implements Layout {
  readonly shape: Shape;
  readonly handle: Handle<native.Grid, Parts>;
  /** Counts the edits, so that a field can tell if it is out of date. */
  version = 0;
  /** What the grid was prepared with, if it was. */
  preparation?: { memory: number | undefined };

  readonly #rebuild = (parts: Parts) => {
    const grid = build(parts, this.rules);
    if (this.preparation) grid.prepare(this.preparation.memory);
    return grid;
  };

  /** `grid` takes `bytes`. `rules` are those that were given, and `notes` those of a text's reader. */
  constructor(
    [grid, bytes]: [native.Grid, number],
    readonly rules: Rules,
    readonly drawings: Layout["drawings"] = [],
    readonly notes: readonly string[] = [],
  ) {
    this.shape = Object.freeze([grid.rows(), grid.cols()] as const);
    this.handle = new Handle(this, KIND, grid, LEAST_BYTES + BYTES_PER_CELL * this.cells);
    this.handle.charge(bytes);
  }

  static of(options: GridOptions, drawings?: Layout["drawings"]): GridCore {
    const [parts, rules] = [asParts(options), pickRules(options)];
    const core = new GridCore(
      measured(() => build(parts, rules)),
      rules,
      drawings,
    );
    if (core.cells <= SMALL_CELLS) {
      core.handle.saved = { layers: parts.layers.map(ownLayer), links: parts.links };
    }
    return core;
  }

  /** Notes that the module's grid has been edited. */
  changed(): void {
    this.version++;
    this.handle.saved = undefined;
  }

  get cells(): number {
    return this.shape[0] * this.shape[1];
  }

  use<R>(work: (grid: native.Grid) => R): R {
    return this.handle.use(this.#rebuild, work);
  }
}

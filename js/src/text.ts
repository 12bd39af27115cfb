// Reads a grid from text, with the command's own readers.

import { checkOptions, isObject, optional, required, wrongType } from "./checks.js";
import { GridCore } from "./grid-core.js";
import { measured } from "./handle.js";
import * as native from "./native.js";
import { pickRules, RULE_NAMES, type Rules, ruleValues } from "./rules.js";
import { TextEncoder, wellFormed } from "./utf8.js";

/** Texts of one size. Each is drawn in characters, or is a Moving AI map, CSV or an ASCII raster. */
export interface TextLayers {
  /** Says what is open. */
  map?: string;
  /** Costs, as digits or numbers. */
  cost?: string;
  /** Heights, as digits, numbers, or the letters a to z. */
  height?: string;
}

export interface TextOptions extends Rules {
  /** The characters or numbers that are blocked; "#" by default. */
  walls?: string;
  /** The costs of characters, such as `{ "~": 5, "^": "wall" }`. Others cost 1. */
  legend?: Readonly<Record<string, number | "wall">>;
  /** A number that marks blocked cells. */
  nodata?: number;
  /** Whether the first row of a CSV grid is a header, such as pandas' `0,1,2`. */
  header?: boolean | "yes" | "no";
  /** Whether no step may enter or leave a `<`, `>`, `^` or `v` against its arrow. */
  arrows?: boolean;
  /** What messages call the text, such as the name of its file. */
  name?: string;
}

/** The texts and the options as the module takes them. */
export interface TextRequest {
  nameOf(layer: string): string | undefined;
  content(name: string): Uint8Array | undefined;
  walls: string | undefined;
  legend: string | undefined;
  nodata: number | undefined;
  header: boolean | undefined;
  arrows: boolean;
}

const LAYERS = ["map", "cost", "height"];
const OPTIONS = ["walls", "legend", "nodata", "header", "arrows", "name", ...RULE_NAMES];

export function readText(given: string | TextLayers, options: TextOptions): GridCore {
  const [request, rules] = [asTextRequest(given, options), pickRules(options)];
  const notes: string[] = [];
  const drawings: string[][] = [];
  const [grid, bytes] = measured(() => {
    notes.length = drawings.length = 0;
    return native.Grid.fromText(request, ruleValues(rules), notes, drawings);
  });
  // A format may bring rules of its own: a Moving AI map has 8 moves.
  return new GridCore([grid, bytes], { ...grid.rules(false), ...rules }, drawings, notes);
}

function asTextRequest(given: string | TextLayers, options: TextOptions): TextRequest {
  const layers = typeof given === "string" ? { map: given } : given;
  if (!isObject(layers)) throw wrongType("the text", "a string, or { map, cost, height }", given);
  checkOptions("the text", layers, LAYERS);
  checkOptions("fromText", options, OPTIONS);
  const texts = Object.entries(layers).filter(([, text]) => text !== undefined);
  // The module asks for each text by its name, which must come back from UTF-8 as it is here.
  const ownName = wellFormed(optional("name", options.name, "string", ""));
  const names = new Map<string, string>();
  const contents = new Map<string, Uint8Array>();
  for (const [layer, text] of texts) {
    const owner = ownName && texts.length > 1 ? `${ownName} (${layer})` : ownName;
    const name = owner || `the ${layer}`;
    names.set(layer, name);
    contents.set(name, new TextEncoder().encode(required(layer, text, "string")));
  }
  return {
    nameOf: (layer) => names.get(layer),
    content: (name) => contents.get(name),
    walls: optional("walls", options.walls, "string", undefined),
    legend: inlineLegend(options.legend),
    nodata: optional("nodata", options.nodata, "number", undefined),
    header: asHeader(options.header),
    arrows: optional("arrows", options.arrows, "boolean", false),
  };
}

function asHeader(header: unknown): boolean | undefined {
  if (header === "yes" || header === "no") return header === "yes";
  return optional("header", header, "boolean", undefined);
}

/** The legend as the command takes it. */
function inlineLegend(legend: unknown): string | undefined {
  if (legend == null) return undefined;
  if (!isObject(legend)) throw wrongType("legend", 'an object such as { "~": 5 }', legend);
  const entry = ([key, cost]: [string, unknown]) => `${key}=${cost === Infinity ? "wall" : cost}`;
  return Object.entries(legend).map(entry).join(",");
}

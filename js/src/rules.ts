// The types of the rules of movement. Their names, defaults and checks come from the module.

import { isTypedArray } from "./checks.js";
import type { Layers } from "./layers.js";
import type { Link } from "./links.js";
import { ruleNames } from "./native.js";

type Pair = readonly [number, number];

/** The rules of movement. One that is null or left out takes its default. */
export interface Rules {
  /** 4, 8 (diagonals too), 16 (knight's steps too), or "any" for travel at any angle. */
  moves?: 4 | 8 | 16 | "any" | null;
  /** A diagonal step needs both cells beside it to be open (avoid), one (cut) or neither. */
  corners?: "avoid" | "cut" | "squeeze" | null;
  /** A diagonal's length in straight steps, from 1 to 2; √2 by default. */
  diagonal?: number | null;
  /** "x" joins the left and right edges, and "y" the top and bottom. */
  wrap?: "x" | "y" | "xy" | null;
  /** The cell size: a number, `[row step, column step]`, or such a pair for each row. */
  spacing?: number | Pair | readonly Pair[] | null;
  /** A step pays the cost of the cell entered, or the mean of both cells. */
  charge?: "enter" | "mean" | null;
  /** The most that one step may rise. */
  maxClimb?: number | null;
  /** The most that one step may fall. */
  maxDrop?: number | null;
  /** The steepest step, up or down, in degrees. */
  maxSlope?: number | null;
  /** Counts seconds on foot, from metres: by a formula, or by rows of `[slope, km/h]`. */
  walk?: "tobler" | "langmuir" | readonly Pair[] | null;
  /** Also blocks each cell whose centre is nearer than this to a blocked cell's. */
  clearance?: number | null;
  /** Whether a knight's step feels the heights that it crosses, or only its ends. */
  knight?: "halves" | "ends" | null;
  /** Counts seconds at this speed: lengths per second, or text such as "12kn". */
  speed?: number | string | null;
  /** Makes the cells hexagons, in this layout. */
  hex?: "odd-r" | "even-r" | "odd-q" | "even-q" | "axial" | null;
  /** Cells within the radius of a wall cost up to 1 + weight times as much. */
  inflate?: readonly [radius: number, weight: number] | null;
  /** A cell is open if the block of this size with it at the top left is open. */
  footprint?: readonly [rows: number, cols: number] | null;
}

/** What a grid is built from. */
export interface GridOptions extends Layers, Rules {
  /** One-way jumps, such as stairs and portals. */
  links?: readonly Link[] | null;
}

export const RULE_NAMES = ruleNames() as (keyof Rules)[];

/** Copies of the rules that are `given`, so that the user's arrays may change later. */
export function pickRules(given: Rules): Rules {
  const copy = (value: unknown, depth: number): unknown => {
    if (isTypedArray(value)) return Array.from(value);
    return Array.isArray(value) && depth < 2 ? value.map((item) => copy(item, depth + 1)) : value;
  };
  const rules: Record<string, unknown> = {};
  for (const name of RULE_NAMES) if (given[name] != null) rules[name] = copy(given[name], 0);
  return rules;
}

/** The rules as the module takes them. */
export function ruleValues(rules: Rules): unknown[] {
  return RULE_NAMES.map((name) => rules[name]);
}

// The places and the options of a query. The options' defaults and checks come from the module.

import { checkOptions, isObject } from "./checks.js";
import type { StepName } from "./layers.js";
import { optionNames } from "./native.js";
import { asPlaces, type Layout, type Places, type PlacesLike } from "./places.js";

/** One cost for every turn, or one for each angle, as in `{ 45: 1, 90: 3 }`. Others are forbidden. */
export type TurnCost = number | Partial<Record<45 | 60 | 90 | 120 | 135 | 180, number>>;

/** The options that `route`, `routes` and `explain` share. */
export interface RouteOptions {
  /** Places to pass through, in order. */
  via?: PlacesLike;
  /** If the goal is blocked or out of reach, ends at the reachable cell nearest to it. */
  closest?: boolean;
  /** What each change of direction adds. */
  turnCost?: TurnCost;
  /** The heading before the first step, for `turnCost`. */
  facing?: StepName | null;
  /** The heading after the last step, likewise. */
  arriveFacing?: StepName | null;
  /** Among the cheapest routes, one that follows the straight line, or one with the fewest bends. */
  ties?: "straight" | "fewest_turns";
  /** Lets the start and the goal be blocked. Such a cell costs 1. */
  blockedEnds?: boolean;
  /** Gives no route that costs more, and searches no further. */
  limit?: number;
  /** First moves a blocked place to the nearest open cell within this length. */
  snap?: number;
}

/** A query as the module takes it. */
export interface Request {
  starts: Places;
  goals: Places | undefined;
  via: Places | undefined;
  /** For each option that is given, its index in `OPTION_NAMES`, and then its value. */
  options: unknown[];
}

const OPTION_NAMES = optionNames();

/** The names of the `RouteOptions`. */
export const ROUTE_OPTIONS = ["via", ...OPTION_NAMES.filter((name) => name !== "each")];

/** The request of the method `owner`, which takes the options that are `known`. */
export function asRequest(
  layout: Layout,
  [starts, goals]: readonly Places[],
  owner: string,
  options: object,
  known: readonly string[],
): Request {
  checkOptions(owner, options, known);
  const request: Request = { starts, goals, via: undefined, options: [] };
  for (const name of known) {
    let value = (options as Record<string, unknown>)[name];
    if (value == null) continue;
    if (name === "turnCost") value = withAnglesAsRows(value);
    if (name === "via") request.via = asPlaces(name, value, layout);
    if (OPTION_NAMES.includes(name)) request.options.push(OPTION_NAMES.indexOf(name), value);
  }
  if (request.via?.isMask)
    throw new Error("via needs places in order, which a mask does not give; list them");
  return request;
}

/** A plain object of costs as rows of an angle and its cost. Any other value stays as it is. */
function withAnglesAsRows(value: unknown): unknown {
  const isPlain = isObject(value) && Object.prototype.toString.call(value) === "[object Object]";
  if (!isPlain) return value;
  const rows = Object.entries(value).map(([angle, cost]) => [Number(angle), cost]);
  return rows.every(([angle, cost]) => angle && typeof cost === "number") ? rows : value;
}

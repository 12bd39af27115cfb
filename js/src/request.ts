// The places and the options of a query. The options' defaults and checks come from the module.

import { checkOptions, isObject } from "./checks.js";
import type { StepName } from "./layers.js";
import { optionNames } from "./native.js";
import { asPlaces, type Layout, type Places, type PlacesLike } from "./places.js";

/** One cost for every turn, or one for each angle, as in `{ 45: 1, 90: 3 }`. Others are forbidden. */
export type TurnCost = number | Partial<Record<45 | 60 | 90 | 120 | 135 | 180, number>>;

/** The options that every query takes. */
export interface QueryOptions {
  /** Places that are blocked for this query alone, but for its own start. */
  avoid?: PlacesLike;
  /** Places that travel may begin or end at, but not pass. */
  stopAt?: PlacesLike;
  /** First moves a blocked place to the nearest open cell within this length. */
  snap?: number;
}

/** The options that `route`, `routes` and `explain` share. */
export interface RouteOptions extends QueryOptions {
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
}

/** A query as the module takes it. */
export interface Request {
  starts: Places;
  goals: Places | undefined;
  via?: Places;
  avoid?: Places;
  stopAt?: Places;
  /** For each option that is given, its index in `OPTION_NAMES`, and then its value. */
  options: unknown[];
}

const OPTION_NAMES = optionNames();

/** The names of the `QueryOptions`. */
export const QUERY_OPTIONS = ["avoid", "stopAt", "snap"];

/** The names of the `RouteOptions`. */
export const ROUTE_OPTIONS = [
  "via",
  "avoid",
  "stopAt",
  ...OPTION_NAMES.filter((name) => name !== "each"),
];

/** The request of the method `owner`, which takes the options that are `known`. */
export function asRequest(
  layout: Layout,
  [starts, goals]: readonly Places[],
  owner: string,
  options: object,
  known: readonly string[],
): Request {
  checkOptions(owner, options, known);
  const request: Request = { starts, goals, options: [] };
  for (const name of known) {
    let value = (options as Record<string, unknown>)[name];
    if (value == null) continue;
    if (name === "turnCost") value = withAnglesAsRows(value);
    if (name === "via" || name === "avoid" || name === "stopAt") {
      request[name] = asPlaces(name, value, layout);
    }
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

/**
 * What the waypoints of a route must know of its request, if anything. A route of a batch gives the
 * index of its own start.
 */
export function overlayOf(request: Request, start?: number): Request | undefined {
  if (!request.avoid && !request.stopAt) return undefined;
  const { cells } = request.starts;
  const own = start === undefined ? cells : cells.subarray(2 * start, 2 * start + 2);
  return { ...request, starts: { cells: own, isMask: request.starts.isMask }, goals: undefined };
}

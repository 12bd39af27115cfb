// The options that `route`, `routes` and `explain` share.

import { checkOptions, optional } from "./checks.js";
import { asPlaces, type Layout, type Places, type PlacesLike } from "./places.js";

export interface RouteOptions {
  /** Places to pass through, in order. */
  via?: PlacesLike;
  /** If the goal is blocked or out of reach, ends at the reachable cell nearest to it. */
  closest?: boolean;
  /** What each change of direction adds. */
  turnCost?: number;
  /** Among the cheapest routes, one that follows the straight line, or one with the fewest bends. */
  ties?: "straight" | "fewest_turns";
  /** Lets the start and the goal be blocked. Such a cell costs 1. */
  blockedEnds?: boolean;
  /** Gives no route that costs more, and searches no further. */
  limit?: number;
  /** First moves a blocked place to the nearest open cell within this length. */
  snap?: number;
}

/** The options as the module takes them. */
export interface RouteRequest extends Required<Omit<RouteOptions, "via" | "ties">> {
  via: Places;
  ties: string | undefined;
}

const NAMES = ["via", "closest", "turnCost", "ties", "blockedEnds", "limit", "snap"];

/** Checks the options of the method `owner`, which may take `others` too. */
export function asRouteRequest(
  owner: string,
  options: RouteOptions,
  layout: Layout,
  ...others: string[]
): RouteRequest {
  checkOptions(owner, options, [...NAMES, ...others]);
  const via = asPlaces("via", options.via ?? [], layout);
  if (via.isMask)
    throw new Error("via needs places in order, which a mask does not give; list them");
  return {
    via,
    closest: optional("closest", options.closest, "boolean", false),
    turnCost: optional("turnCost", options.turnCost, "number", 0),
    ties: optional("ties", options.ties, "string", undefined),
    blockedEnds: optional("blockedEnds", options.blockedEnds, "boolean", false),
    limit: optional("limit", options.limit, "number", Infinity),
    snap: optional("snap", options.snap, "number", 0),
  };
}

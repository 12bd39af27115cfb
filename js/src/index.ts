/** Exact shortest-path distance fields and routes on grids. Start from {@link Grid}. */

export { Crowd, type GoalLike, type UnitsLike } from "./crowd.js";
export { AT_SOURCE, BY_LINK, STEPS, UNREACHED } from "./directions.js";
export type { Changes } from "./edits.js";
export { Field, type FieldOptions } from "./field.js";
export { type Corridor, Grid, type Neighbour, type SightOptions } from "./grid.js";
export type { LayerCopies, Layers, LayerValues, Mask, Shape, StepName } from "./layers.js";
export type { Link } from "./links.js";
export type { Cell, CellLike, PlacesLike, Snapped } from "./places.js";
export { Plan, type PlanOptions } from "./plan.js";
export type { QueryOptions, RouteOptions, TurnCost } from "./request.js";
export { Route } from "./route.js";
export type { GridOptions, Rules } from "./rules.js";
export { type Floor, type Stack, stack } from "./stack.js";
export type { TextLayers, TextOptions } from "./text.js";

// A crowd: units that move one tick at a time, while goals, units and the map change.

import { isArrayOf, isList, isTypedArray, wrongType } from "./checks.js";
import { asJson, gettersOf } from "./copies.js";
import { type Distances, Field, useGoal } from "./field.js";
import type { GridCore } from "./grid-core.js";
import { Handle, type Kind, withRoom } from "./handle.js";
import * as native from "./native.js";
import { asPlaces, count, type PlacesLike, pairs, toCell } from "./places.js";
import { STATE, setState } from "./state.js";

/** Where a unit is going: the nearest of some places, or the sources of a field. */
export type GoalLike = PlacesLike | Field<Distances>;

/** A unit's number; an array of those; or a flag for each unit, as booleans or as in `arrived`. */
export type UnitsLike = number | ArrayLike<number> | readonly boolean[];

/** What a crowd holds that it can work out again. That alone is evicted, so the moves stay the same. */
interface Fields {
  free(): void;
}

/** About what a cell takes in the module, with a few goals. */
const BYTES_PER_CELL = 64;
const KIND: Kind<Fields, undefined> = { name: "crowd", save: () => undefined };

interface State {
  readonly grid: GridCore;
  readonly crowd: native.Crowd;
  readonly handle: Handle<Fields, undefined>;
}

/**
 * Units that step toward their goals, and are never in one cell, swap cells or cross on diagonals.
 * They follow their grid's `set`. Those that have arrived make way, and one whose goal is full or out
 * of reach waits. Units with one goal share one field.
 */
export class Crowd {
  /** @internal */
  declare readonly [STATE]: () => State;

  /** @internal */
  constructor(grid: GridCore, cells: PlacesLike, goals: GoalLike | readonly GoalLike[]) {
    const crowd = grid.use((it) => new native.Crowd(it));
    const bytes = BYTES_PER_CELL * grid.cells;
    const handle = new Handle(this, KIND, fieldsOf(crowd), bytes, grid.handle);
    setState(this, { grid, crowd, handle } satisfies State);
    addGetters(this);
    this.add(cells, goals);
  }

  /** The row and the column of each unit, one after the other. It is a copy. */
  get cells(): Int32Array {
    return read(this[STATE](), (crowd) => crowd.cells());
  }

  /** 1 for each unit that has been on its goal since that was set, and 0 for the others. */
  get arrived(): Uint8Array {
    return read(this[STATE](), (crowd) => crowd.arrived());
  }

  /** Moves all units one tick, and returns `cells`. */
  step(): Int32Array {
    return use(this[STATE](), (crowd, grid) => crowd.step(grid));
  }

  /** Adds units, which take the next numbers. The arguments are those of `Grid.crowd`. */
  add(cells: PlacesLike, goals: GoalLike | readonly GoalLike[]): void {
    const state = this[STATE]();
    const places = asPlaces("cells", cells, state.grid);
    const listed = listedGoals(goals);
    if (listed.length !== 1 && listed.length !== count(places)) {
      throw new Error(
        `goals must be one for all units, or one for each of the ${count(places)}, not ` +
          `${listed.length}; for the nearest of several cells, put them in an array of their own`,
      );
    }
    const numbers = new Map([...new Set(listed)].map((goal, number) => [goal, number]));
    const choices = Float64Array.from(listed, (goal) => numbers.get(goal) as number);
    withGoals(state.grid, [...numbers.keys()], (all) =>
      use(state, (crowd, grid) => crowd.add(grid, places.cells, all, choices)),
    );
  }

  /** Gives one new goal to a unit, or to several. */
  setGoal(units: UnitsLike, goal: GoalLike): void {
    const state = this[STATE]();
    const numbers = asUnits(state, units);
    withGoals(state.grid, [goal], (all) =>
      use(state, (crowd, grid) => crowd.setGoal(grid, numbers, all)),
    );
  }

  /** Takes units off the map. The others keep their order, and are numbered anew from 0. */
  remove(units: UnitsLike): void {
    const state = this[STATE]();
    const numbers = asUnits(state, units);
    read(state, (crowd) => crowd.remove(numbers));
  }

  /** Frees the crowd's fields at once. */
  free(): void {
    this[STATE]().handle.free();
  }

  /** What `JSON.stringify` writes: every property, with plain arrays. */
  toJSON(): Record<string, unknown> {
    return asJson(this);
  }
}

const addGetters = gettersOf(Crowd.prototype);

function fieldsOf(crowd: native.Crowd): Fields {
  return { free: () => crowd.shrink() };
}

/** Calls `work`, which needs neither the grid nor the fields. */
function read<R>({ crowd, handle }: State, work: (crowd: native.Crowd) => R): R {
  handle.checkNotFreed();
  return withRoom(() => work(crowd));
}

function use<R>(state: State, work: (crowd: native.Crowd, grid: native.Grid) => R): R {
  const { grid, crowd, handle } = state;
  return handle.use(
    () => fieldsOf(crowd),
    () => grid.use((it) => work(crowd, it)),
  );
}

/** The goals as a list, which has one for each unit or one for all. */
function listedGoals(goals: unknown): unknown[] {
  if (toCell(goals)) return [goals];
  if (isTypedArray(goals) && goals.length % 2 === 0) return pairs(goals);
  return Array.isArray(goals) && typeof goals[0] !== "number" ? goals : [goals];
}

/** Calls `work` with the goals as the module takes them. */
function withGoals(grid: GridCore, goals: unknown[], work: (all: native.Goals) => void): void {
  const all = new native.Goals();
  try {
    for (const goal of goals) {
      if (goal instanceof Field) {
        useGoal(goal, grid, (field) => all.addField(field));
      } else {
        const places = asPlaces("a goal", goal, grid);
        grid.use((it) => all.addPlaces(it, places));
      }
    }
    work(all);
  } finally {
    all.free();
  }
}

/** The numbers of the units that are given by number, or by a flag for each. */
function asUnits(state: State, units: unknown): Float64Array {
  const listed = isList(units) ? units : [units];
  if (isArrayOf(Uint8Array, units) || (listed === units && typeof listed[0] === "boolean")) {
    const length = read(state, (crowd) => crowd.count());
    if (listed.length !== length) {
      throw new Error(`units must have a flag for each of the ${length}, not ${listed.length}`);
    }
    const numbers: number[] = [];
    for (let unit = 0; unit < length; unit++) if (listed[unit]) numbers.push(unit);
    return new Float64Array(numbers);
  }
  if (!Array.from(listed).every((unit) => typeof unit === "number" && unit >>> 0 === unit)) {
    throw wrongType("units", "a unit's number, an array of those, or a flag for each unit", units);
  }
  return Float64Array.from(listed as ArrayLike<number>);
}

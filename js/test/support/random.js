// Seeded random grids, with every layer and rule drawn, and the places of some queries on each.

/** Random choices from a seed, by Mulberry32. */
export function random(seed) {
  const next = () => {
    seed = (seed + 0x6d2b79f5) | 0;
    let bits = Math.imul(seed ^ (seed >>> 15), 1 | seed);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), 61 | bits);
    return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32;
  };
  const below = (end) => Math.floor(next() * end);
  return { next, below, pick: (...choices) => choices[below(choices.length)] };
}

/** The options of a grid. Some have rules that do not go together. */
function randomGrid({ next, below, pick }, rows, cols) {
  const layer = (value) => Array.from({ length: rows }, () => Array.from({ length: cols }, value));
  const grid = {};
  const maybe = (chance, name, value) => {
    if (next() < chance) grid[name] = value();
  };
  const walls = pick(0, 0.02, 0.2);
  const cell = () => [below(rows), below(cols)];

  grid.passable = layer(() => next() >= walls);
  const costs = [() => 1 + below(9), () => next() + 0.01, () => pick(0, 1, 2, 2, 2, 1e6, NaN)];
  maybe(0.6, "cost", () => layer(pick(...costs)));
  maybe(0.15, "hex", () => pick("odd-r", "even-r", "odd-q", "even-q", "axial"));
  if (!grid.hex) grid.moves = pick(4, 8, 8, 16, "any");
  const isOfSteps = grid.moves !== "any";
  maybe(grid.hex ? 0 : 0.5, "corners", () => pick("avoid", "cut", "squeeze"));
  maybe(grid.moves === 8 ? 0.3 : 0, "diagonal", () => pick(1, 1.5, 2));
  maybe(0.25, "wrap", () => pick("x", "y", "xy"));
  const byRow = Array.from({ length: rows }, (_, row) => [1 + row / 500, 0.3 + row / 30]);
  maybe(0.3, "spacing", () => pick(0.5, 2, [1.7, 0.6], byRow));
  maybe(isOfSteps ? 0.3 : 0, "charge", () => "mean");
  maybe(0.35, "height", () => layer(() => next() * 0.5));
  if (grid.height) {
    maybe(isOfSteps ? 0.3 : 0, "maxClimb", () => 0.3);
    maybe(isOfSteps ? 0.3 : 0, "maxDrop", () => 0.3);
    maybe(0.4, "maxSlope", () => pick(20, 45));
    const table = [-0.4, 0, 0.4].map((slope) => [slope, 5 - 8 * Math.abs(slope)]);
    maybe(0.6, "walk", () => pick("tobler", "langmuir", table));
    maybe(grid.walk ? 0 : 0.5, "onFoot", () => layer(() => next() < 0.5));
    maybe(grid.moves === 16 ? 0.6 : 0, "knight", () => "ends");
  }
  maybe(walls < 0.1 ? 0.15 : 0, "clearance", () => 1.5);
  maybe(0.1, "inflate", () => [3, 2.5]);
  maybe(walls < 0.1 ? 0.15 : 0, "footprint", () => [2, 1 + below(3)]);
  maybe(0.1, "unknown", () => layer(() => next() < 0.05));
  maybe(isOfSteps ? 0.15 : 0, "steps", () => ({ E: layer(() => pick(1, 2.5, NaN)), W: 3 }));
  maybe(grid.walk ? 0 : 0.2, "speed", () => pick(1.5, "12kn"));
  maybe(grid.speed ? 0.6 : 0, "current", () => [layer(() => next() - 0.5), 0.25]);
  maybe(0.15, "links", () => Array.from({ length: 5 }, () => [cell(), cell(), below(4)]));
  return grid;
}

/**
 * A grid, with places and options for each kind of query, and an edit. Each side is a little over
 * one of `sides`, which by default lie around those of the engine's tiles.
 */
export function randomCase(seed, sides = [2, 6, 14, 30, 30, 62]) {
  const choices = random(seed);
  const { next, below, pick } = choices;
  const [rows, cols] = [0, 1].map(() => pick(...sides) + below(5));
  const cells = (count) => Array.from({ length: count }, () => [below(rows), below(cols)]);
  const routeOptions = [{}, {}, { closest: true }, { turnCost: 1.5 }, { ties: "fewest_turns" }];
  routeOptions.push({ blockedEnds: true }, { limit: 30 }, { via: cells(1) });
  const found = {
    grid: randomGrid(choices, rows, cols),
    sources: cells(1 + below(3)),
    goals: cells(3),
    points: cells(4).map((cell) => cell.map((at) => at + 0.8 * next() - 0.4)),
    fieldOptions: { snap: 100, ...pick({}, {}, { limit: 20 }, { start: 2.5 }) },
    routeOptions: { snap: pick(0, 100, 100), ...pick(...routeOptions) },
    edited: cells(6),
    changes: pick({ passable: false }, { passable: true }, { cost: [0.5, 1, 2, 3, 4, Infinity] }),
  };
  const overlay = pick({}, {}, {}, { avoid: cells(4) }, { avoid: cells(2), stopAt: cells(6) });
  Object.assign(found.fieldOptions, overlay);
  Object.assign(found.routeOptions, overlay);
  return found;
}

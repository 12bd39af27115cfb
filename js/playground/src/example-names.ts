// The names of the examples, in the gallery's order.

export const EXAMPLES = [
  "Garden",
  "Island",
  "Caves",
  "Warehouse",
  "Dungeon",
  "Maze",
  "Hill climb",
] as const;

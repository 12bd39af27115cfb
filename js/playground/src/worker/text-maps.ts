// Makes a scene from the user's text, with the command's readers.

import { Grid } from "wayfield";
import {
  MAX_LABELS,
  MAX_SIDE,
  MAX_SOURCES,
  type MapRules,
  MUD,
  OPEN,
  type Scene,
  WALL,
} from "../scene";
import { newScene } from "./new-scene";
import {
  type Choice,
  characterReadings,
  GOAL_MARKS,
  headerQuestion,
  numberReadings,
  type Question,
  type Reading,
  SOURCE_MARKS,
  signedCosts,
} from "./readings";

/** Finds the readers' advice on options and commands, none of which the page has. */
const NOT_OFFERED =
  /\b(walls|legend|nodata:|header:|spacing:|z_?scale|GeoJSON|wayfield|reference system)/i;
const MOVING_AI = /^\s*type\s+octile/i;

/** The scene of a map, or a question if `reading` leaves open what the text is. */
export function readText(
  given: string,
  name: string,
  reading: Reading = { options: {} },
): Scene | Question {
  const text = withoutGaps(given.replace(/\r\n?/g, "\n"));
  if (/^\s*image:/m.test(text)) {
    throw new Error(`${name} only describes a ROS map. Open the image that it names, as a PNG.`);
  }
  try {
    if (reading.layer) return textScene(text, name, reading);
    const choices = readingsOf(text, name, reading);
    if (choices.length === 1) return textScene(text, name, choices[0].reading);
    return { question: `What does ${name} hold?`, choices };
  } catch (error) {
    const { message } = error as Error;
    if (message.includes("may be a header")) return headerQuestion(name);
    if (isProse(text)) throw notAMap(name);
    const lines = message.split("\n");
    throw new Error(lines.filter((it) => !(/^help:/.test(it) && NOT_OFFERED.test(it))).join("\n"));
  }
}

/** Closes up digits that are mixed with marks, as in `S 0 1`. The page's own questions go by characters. */
function withoutGaps(text: string): string {
  if (!/\d/.test(text) || !/[SE#]/.test(text)) return text;
  const lines = text.trim().split("\n");
  const rows = lines.map((line) => line.trim().split(/[,;] ?|[ \t]/));
  const isSpaced = rows.every((cells) => cells.every((cell) => /^[\dSE#]$/.test(cell)));
  return isSpaced ? rows.map((cells) => cells.join("")).join("\n") : text;
}

function notAMap(name: string): Error {
  return new Error(`${name} reads as words, not as a map. A map has a line for each row of cells.`);
}

/** Whether a text is words: several in a row that use many letters, or any on a lone line. */
function isProse(text: string): boolean {
  if (MOVING_AI.test(text)) return false;
  const start = text.trim().slice(0, 4000);
  const letters = start.match(/\p{L}/gu) ?? [];
  if (letters.length < 0.6 * start.replace(/\s/g, "").length) return false;
  if (!start.includes("\n")) return !/^([SEGXx\P{L}]*|[a-z]*S[a-z]*E[a-z]*)$/u.test(start);
  return /\p{L}{2}\p{P}? \p{L}{2}/u.test(start) && new Set(letters).size >= 8;
}

/** Calls `use` with the grid that a reading gives. */
function withGrid<T>(text: string, name: string, reading: Reading, use: (grid: Grid) => T): T {
  const grid = Grid.fromText({ [reading.layer ?? "map"]: text }, { ...reading.options, name });
  try {
    const [rows, cols] = grid.shape;
    if (Math.max(rows, cols) <= MAX_SIDE) return use(grid);
    throw new Error(
      `${name} is ${cols} × ${rows}, but the playground takes ${MAX_SIDE} × ${MAX_SIDE} at most`,
    );
  } finally {
    grid.free();
  }
}

function readingsOf(text: string, name: string, { options }: Reading): Choice[] {
  try {
    return withGrid(text, name, { options }, (grid) => {
      if (MOVING_AI.test(text)) return characterReadings([]);
      if (isProse(text)) throw notAMap(name);
      return characterReadings(charactersOf(text).filter((it) => hasCell(grid, it)));
    });
  } catch (error) {
    if (!(error as Error).message.includes("holds numbers")) throw error;
  }
  const asHeights: Reading = { layer: "height", options: { ...options, maxClimb: 1 } };
  let choices: Choice[];
  try {
    choices = withGrid(text, name, asHeights, (grid) => numberReadings(grid.layers().height ?? []));
  } catch {
    // Heights may be any numbers but infinite ones. Any other fault comes up again with the costs.
    choices = [signedCosts()];
  }
  for (const { reading } of choices) Object.assign(reading.options, options);
  return choices;
}

/** The characters of a text, commonest first. */
function charactersOf(text: string): string[] {
  const counts = new Map<string, number>();
  for (const character of text) counts.set(character, (counts.get(character) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1]).map(([character]) => character);
}

/** Whether a character is in a cell, and not only in a line of sizes, a code fence or a gap. */
function hasCell(grid: Grid, character: string): boolean {
  return /\S/.test(character) && grid.find(character).length > 0;
}

export function textScene(text: string, name: string, reading: Reading): Scene {
  return withGrid(text, name, reading, (grid) => {
    const [rows, cols] = grid.shape;
    const [{ cost: given, height }, open] = [grid.layers(), grid.openCells()];
    // In a Moving AI map, letters are kinds of ground.
    const cellsOf = (marks: string[]) =>
      MOVING_AI.test(text) ? [] : marks.flatMap((mark) => grid.find(mark));
    const cost = new Float64Array(open.length).map((_, at) =>
      open[at] || height ? (given?.[at] ?? OPEN) : WALL,
    );
    for (const [row, col] of cellsOf(["~"])) cost[row * cols + col] = MUD;
    for (const [row, col] of height ? cellsOf(["#"]) : []) cost[row * cols + col] = WALL;
    const notes = grid.notes
      .map((note) => note.replace(`${name}: `, ""))
      .filter((note) => !NOT_OFFERED.test(note))
      .map((note) => `${note[0].toUpperCase()}${note.slice(1)}.`);
    const sources = cellsOf(SOURCE_MARKS);
    if (sources.length > MAX_SOURCES) notes.push(`Only its first ${MAX_SOURCES} sources count.`);
    const rules = mapRules(grid, name);
    if (rules.walk) notes.push(`A cell is ${[rules.spacing].flat().at(-1)} m wide.`);
    const isLetters = height && cellsOf(charactersOf(text).filter((it) => /[a-z]/.test(it)))[0];
    const hasLabels = (given || height) && rows * cols <= MAX_LABELS;
    return newScene({
      caption: [`From ${name}.`, ...notes].join(" "),
      cols,
      cost,
      relief: height && { height },
      rules,
      labels: hasLabels ? (isLetters ? "height" : "value") : undefined,
      moves: grid.rules.moves === 8 ? "8" : "4",
      sources: sources.slice(0, MAX_SOURCES),
      goal: cellsOf(GOAL_MARKS)[0],
    });
  });
}

function mapRules({ rules }: Grid, name: string): MapRules {
  const { spacing, charge, maxClimb, walk } = rules;
  if (Array.isArray(spacing) && Array.isArray(spacing[0])) {
    throw new Error(`${name} has rows of different widths, which the playground cannot draw`);
  }
  return {
    spacing: spacing as MapRules["spacing"],
    charge: charge === "mean" ? charge : undefined,
    maxClimb: maxClimb ? 1 : undefined,
    walk: walk ? "tobler" : undefined,
  };
}

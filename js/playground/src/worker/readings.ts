// The ways in which a text could be a map. Where there are several, the user chooses.

import type { TextOptions } from "wayfield";

/** Which layer a text is, and the options that the reader needs for that. */
export interface Reading {
  layer?: "map" | "cost" | "height";
  options: TextOptions;
}

export interface Choice {
  label: string;
  reading: Reading;
}

export interface Question {
  question: string;
  choices: Choice[];
}

export const SOURCE_MARKS = ["S", "@"];
export const GOAL_MARKS = ["E", "G", "$"];
/** The characters of a drawn map that are never its walls. */
const GROUND = new Set([...SOURCE_MARKS, ...GOAL_MARKS, ..." .,·~⬜"]);
/** Characters that draw walls together, as lines. */
const LINES = /[-+|_─-╿]/;
/** The most values or characters that are each offered as the wall. */
const MOST_WALLS = 4;
/** Heights this low stand for missing data, as the usual -9999 does. */
const NO_DATA = -9999;

const choice = (label: string, layer: Reading["layer"], options: TextOptions = {}): Choice => ({
  label,
  reading: { layer, options },
});
const CLIMB = "Heights: a step climbs 1 at most";

export const signedCosts = () => choice("Costs, with walls below 0", "cost", { walls: "<0" });

/** The readings of a grid of these numbers. */
export function numberReadings(values: Iterable<number>): Choice[] {
  const distinct = new Set<number>();
  let least = Infinity;
  for (const value of values) {
    if (Number.isFinite(value) && distinct.size <= MOST_WALLS) distinct.add(value);
    if (value < least) least = value;
  }
  const choices: Choice[] = [];
  if (distinct.size > 1 && distinct.size <= MOST_WALLS) {
    for (const wall of [...distinct].sort((a, b) => b - a)) {
      choices.push(choice(`Walls: ${wall} is a wall`, "map", { walls: String(wall) }));
    }
  }
  choices.push(least < 0 ? signedCosts() : choice("Costs", "cost"));
  if (least === 0 && distinct.size > 2) {
    choices.push(choice("Costs, with walls at 0", "cost", { walls: "0" }));
  }
  const nodata = least <= NO_DATA ? least : undefined;
  return [
    ...choices,
    choice(CLIMB, "height", { maxClimb: 1, nodata }),
    choice("Heights in metres: walking time", "height", { walk: "tobler", nodata }),
  ];
}

/** The readings of a map that is drawn with `characters`, which come commonest first. */
export function characterReadings(characters: string[]): Choice[] {
  const others = characters.filter((it) => it !== "#" && !GROUND.has(it));
  const [digits, hasWalls] = [others.filter((it) => /\d/.test(it)), characters.includes("#")];
  const isLetters = others.length > 1 && characters.every((it) => /[a-zSE#]/.test(it));
  const choices: Choice[] = [];
  if (isLetters) choices.push(choice(`${CLIMB}, from a to z`, "height", { maxClimb: 1 }));
  if (digits.length > 0) {
    const legend = Object.fromEntries(digits.map((digit) => [digit, Number(digit)]));
    choices.push(choice("Costs: each digit, and 1 elsewhere", "cost", { legend }));
  }
  if (!hasWalls) {
    const lines = others
      .filter((it) => LINES.test(it))
      .sort()
      .join("");
    const singles = others.filter((it) => !LINES.test(it));
    const candidates = isLetters && singles.length > MOST_WALLS ? [] : singles;
    for (const walls of [lines, ...candidates].filter(Boolean).slice(0, MOST_WALLS)) {
      const named = [...walls].length > 1 ? `${[...walls].join(" ")} are` : `${walls} is a`;
      const label = `Walls: ${named} ${[...walls].length > 1 ? "walls" : "wall"}`;
      choices.push(choice(label, "map", { walls }));
    }
  }
  return [...choices, choice(hasWalls ? "Walls: only # is a wall" : "No walls", "map")];
}

export function headerQuestion(name: string): Question {
  return {
    question: `What is the first row of ${name}?`,
    choices: [
      choice("A header", undefined, { header: true }),
      choice("A row of the map", undefined, { header: false }),
    ],
  };
}

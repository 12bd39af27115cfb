// The scenes to start from.

import { Grid } from "wayfield";
import dungeonText from "../../../examples/dungeon.txt?raw";
import hillText from "../../../examples/hill.txt?raw";
import mazeText from "../../../examples/maze.txt?raw";
import { caves, garden } from "./generated-maps";
import islandUrl from "./island.png";
import { decodeImage, readText, sceneOf } from "./readers";
import { OPEN, type Scene } from "./scene";

const MAKERS: Record<string, () => Scene | Promise<Scene>> = {
  Garden() {
    const { cols, cost, source, goal } = garden(innerHeight > innerWidth);
    const caption =
      "Drag the source or the goal. Draw on the map, and the route finds a way round.";
    return { ...sceneOf(caption, cols, cost, [source], goal), moves: "any" };
  },

  async Island() {
    // Heights are 256 × green + red, in metres, and blue marks the sea.
    const { data, width } = await decodeImage(await (await fetch(islandUrl)).blob());
    const height = new Float64Array(data.length / 4).map((_, at) =>
      data[4 * at + 2] > 127 ? NaN : 256 * data[4 * at + 1] + data[4 * at],
    );
    const caption = "Walking time from the nearest of three clinics. Steep ground is slow.";
    const cost = new Uint8Array(height.length).fill(OPEN);
    const scene = sceneOf(
      caption,
      width,
      cost,
      [
        [160, 80],
        [55, 270],
        [200, 370],
      ],
      [225, 190],
    );
    return {
      ...scene,
      relief: { example: "Island", height, rules: { walk: "tobler", spacing: 30, charge: "mean" } },
    };
  },

  Caves() {
    const caption = "A quarter of a million cells, solved again as you drag.";
    return sceneOf(caption, 512, caves(512), [[256, 256]], [440, 425]);
  },

  Dungeon() {
    const caption =
      "The way from the hero to the treasure. Wading costs four times as much as walking.";
    return { ...readText(dungeonText, "dungeon.txt"), caption };
  },

  Maze() {
    const caption =
      "The edges wrap round. Each cell shows its steps from the source: 0 to 9, then A to Z.";
    return {
      ...readText(mazeText, "maze.txt"),
      caption,
      moves: "4",
      wrap: true,
      labels: "distance",
    };
  },

  "Hill climb"() {
    const grid = Grid.fromText({ height: hillText }, { maxClimb: 1 });
    const height = grid.layers().height as Float64Array;
    const caption =
      "Heights run from a to z. A step may climb one letter at most, but drop any number.";
    const cost = new Uint8Array(height.length).fill(OPEN);
    const scene = sceneOf(caption, grid.shape[1], cost, grid.find("S"), grid.find("E")[0]);
    return {
      ...scene,
      moves: "4",
      labels: "height",
      relief: { example: "Hill climb", height, rules: { maxClimb: 1 } },
    };
  },
};

export const EXAMPLES = Object.keys(MAKERS);

const made = new Map<string, Scene>();

/** The example of that name. It is shared, so copy it before a change. */
export async function example(name: string): Promise<Scene> {
  const scene = made.get(name) ?? (await MAKERS[name]());
  made.set(name, scene);
  return scene;
}

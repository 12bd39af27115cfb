// The scenes to start from.

import dungeonText from "../../../../examples/dungeon.txt?raw";
import hillText from "../../../../examples/hill.txt?raw";
import mazeText from "../../../../examples/maze.txt?raw";
import { EXAMPLES } from "../example-names";
import islandUrl from "../island.png";
import { cellOf, OPEN, type Scene } from "../scene";
import { decodeImage, pixelsOf } from "./files";
import { caves, garden, warehouse } from "./generated-maps";
import { newScene } from "./new-scene";
import { textScene } from "./text-maps";

type Maker = (isUpright: boolean) => Scene | Promise<Scene>;

const MAP = { layer: "map", options: {} } as const;

/** A wide scene, with its rows and columns swapped if the stage `isUpright`. */
function turned(scene: Scene, isUpright: boolean): Scene {
  if (!isUpright) return scene;
  const { rows: cols, cols: rows } = scene;
  const cost = scene.cost.map((_, at) => {
    const [row, col] = cellOf({ cols }, at);
    return scene.cost[col * rows + row];
  });
  const [goal, ...sources] = [scene.goal, ...scene.sources].map(([row, col]): Scene["goal"] => [
    col,
    row,
  ]);
  return { ...scene, rows, cols, cost, sources, goal };
}

const MAKERS: Record<(typeof EXAMPLES)[number], Maker> = {
  Garden(isUpright) {
    const caption =
      "Drag the source or the goal. Draw on the map, and the route finds a way round.";
    return turned(newScene({ caption, ...garden(), moves: "any" }), isUpright);
  },

  async Island() {
    // Heights are 256 × green + red, in metres, and blue marks the sea.
    const { data, width } = pixelsOf(await decodeImage(await (await fetch(islandUrl)).blob()));
    const height = new Float64Array(data.length / 4).map((_, at) =>
      data[4 * at + 2] > 127 ? NaN : 256 * data[4 * at + 1] + data[4 * at],
    );
    return newScene({
      caption: "Walking time from the nearest of three clinics. Steep ground is slow.",
      cols: width,
      cost: new Float64Array(height.length).fill(OPEN),
      relief: { example: "Island", height },
      rules: { walk: "tobler", spacing: 30, charge: "mean" },
      sources: [
        [160, 80],
        [55, 270],
        [200, 370],
      ],
      goal: [225, 190],
    });
  },

  Caves() {
    const caption = "A quarter of a million cells, solved again as you drag.";
    const [sources, goal]: [Scene["sources"], Scene["goal"]] = [[[256, 256]], [440, 425]];
    return newScene({ caption, cols: 512, cost: caves(512), sources, goal });
  },

  Warehouse(isUpright) {
    const caption =
      "Robots carry parcels from the shelves to the sources, and never collide. Try blocking an aisle.";
    const scene = newScene({ caption, ...warehouse(), moves: "4", crowd: true, robots: true });
    return turned(scene, isUpright);
  },

  Dungeon() {
    const caption =
      "The way from the hero to the treasure. Wading costs four times as much as walking.";
    return { ...textScene(dungeonText, "dungeon.txt", MAP), caption, moves: "8" };
  },

  Maze() {
    const caption = "Each cell shows its steps from the source: 0 to 9, then A to Z.";
    return { ...textScene(mazeText, "maze.txt", MAP), caption, wrap: true, labels: "distance" };
  },

  "Hill climb"() {
    const scene = textScene(hillText, "hill.txt", { layer: "height", options: { maxClimb: 1 } });
    const caption =
      "Heights run from a to z. A step may climb one letter at most, but drop any number.";
    const height = scene.relief?.height as Float64Array;
    return { ...scene, caption, relief: { example: "Hill climb", height } };
  },
};

const made = new Map<string, Scene>();

/** The example of that name. It is shared, so copy it before a change. */
export async function example(name: string, isUpright = false): Promise<Scene> {
  const known = EXAMPLES.find((it) => it === name);
  if (!known) throw new RangeError(`there is no example called ${name}`);
  const key = `${name} ${isUpright}`;
  const scene = made.get(key) ?? (await MAKERS[known](isUpright));
  made.set(key, scene);
  return scene;
}

// The examples in the side panel, each with a small picture of its own field.

import { byId, messageOf, notify, radios } from "./dom";
import type { Editor } from "./editor";
import { EXAMPLES, example } from "./examples";
import { Geometry } from "./geometry";
import { farthest, Picture } from "./picture";
import type { Scene } from "./scene";
import { Solver } from "./solver";

const THUMBNAIL_WIDTH = 260;

export async function connectGallery(editor: Editor): Promise<void> {
  const canvases = EXAMPLES.map((name) => {
    const input = Object.assign(document.createElement("input"), {
      type: "radio",
      name: "example",
      value: name,
    });
    // A click on the example that is showing starts it afresh.
    input.addEventListener("click", () => {
      example(name).then(
        (scene) => editor.load(scene),
        (error) => notify(messageOf(error)),
      );
    });
    const [label, canvas] = [document.createElement("label"), document.createElement("canvas")];
    label.append(input, canvas, name);
    byId("examples").lastElementChild?.append(label);
    return canvas;
  });

  const captions = new Map<string, string>();
  const markCurrent = () => {
    for (const input of radios("example"))
      input.checked = captions.get(input.value) === editor.scene.caption;
  };
  editor.addEventListener("change", markCurrent);
  for (const [index, name] of EXAMPLES.entries()) {
    // The page stays responsive between one picture and the next.
    await new Promise((resume) => setTimeout(resume));
    const scene = await example(name);
    captions.set(name, scene.caption);
    markCurrent();
    paintThumbnail(canvases[index], scene);
  }
  byId("examples").removeAttribute("aria-busy");
}

function paintThumbnail(canvas: HTMLCanvasElement, scene: Scene): void {
  const solver = new Solver(scene);
  const { distance } = solver.solve().field;
  const scale = Math.ceil(THUMBNAIL_WIDTH / scene.cols);
  new Picture(canvas).paint(scene, new Geometry(scene), distance, farthest(distance), scale);
  solver.free();
}

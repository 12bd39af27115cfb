// The examples in the side panel, each with a small picture of its own field.

import { assistant } from "./background";
import { byId, messageOf, notify, radios, showImage } from "./dom";
import type { Editor } from "./editor";
import { EXAMPLES } from "./example-names";
import { isUpright } from "./view";

export async function connectGallery(editor: Editor): Promise<void> {
  const canvases = EXAMPLES.map((name) => {
    const input = Object.assign(document.createElement("input"), {
      type: "radio",
      name: "example",
      value: name,
    });
    // A click on the example that is showing starts it afresh.
    input.addEventListener("click", () => {
      const scene = assistant.run("example", name, isUpright());
      editor.open(scene).catch((error) => notify(messageOf(error)));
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
  editor.addEventListener("commit", markCurrent);
  for (const [index, name] of EXAMPLES.entries()) {
    const { caption, image } = await assistant.run("thumbnail", name);
    captions.set(name, caption);
    markCurrent();
    showImage(canvases[index], image);
  }
  byId("examples").removeAttribute("aria-busy");
}

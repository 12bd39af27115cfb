// Starts the playground, on the scene of its link or else on the first example.

import { connectBoard } from "./board";
import { connectControls } from "./controls";
import { byId, messageOf, notify } from "./dom";
import { Editor } from "./editor";
import { EXAMPLES, example } from "./examples";
import { connectGallery } from "./gallery";
import { connectImporter } from "./importer";
import { fromFragment } from "./link";
import { copyScene, type Scene } from "./scene";

/** Calls `open` with the scene of the link, if there is a sound one. */
async function followLink<T>(open: (scene: Scene) => T): Promise<T | undefined> {
  try {
    return location.hash ? open(await fromFragment(location.hash.slice(1))) : undefined;
  } catch (error) {
    notify(messageOf(error));
    return undefined;
  }
}

const editor =
  (await followLink((scene) => new Editor(scene))) ??
  new Editor(copyScene(await example(EXAMPLES[0])));
connectBoard(editor);
connectControls(editor);
connectImporter(editor);
addEventListener("hashchange", () => followLink((scene) => editor.load(scene)));
new ResizeObserver(() => editor.layOut()).observe(byId("stage"));
connectGallery(editor).catch((error) => notify(messageOf(error)));

// Starts the playground, on the scene of its address or else on the first example.

import { addressedScene, connectAddress, firstExample, restoreLink } from "./address";
import { connectControls } from "./controls";
import { byId, messageOf, notify, setText } from "./dom";
import { Editor } from "./editor";
import { connectGallery } from "./gallery";
import { connectImporter } from "./importer";
import { connectKeyboard } from "./keyboard";
import { connectPointers } from "./pointers";

async function start(): Promise<void> {
  restoreLink();
  const scene = await addressedScene().catch((error) => {
    notify(messageOf(error));
    history.replaceState(null, "", location.pathname + location.search);
    return firstExample();
  });
  const editor = new Editor(scene);
  connectPointers(editor);
  connectKeyboard(editor);
  connectControls(editor);
  connectImporter(editor);
  connectAddress(editor);
  new ResizeObserver(() => editor.layOut()).observe(byId("stage"));
  await connectGallery(editor);
}

start().catch((error) => setText("hint", messageOf(error)));

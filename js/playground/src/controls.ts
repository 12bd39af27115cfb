// The controls around the map: the rules, the crowd, undo, the link and the picture.

import { byId, messageOf, notify, radios } from "./dom";
import type { Editor } from "./editor";
import { toFragment } from "./link";
import type { Scene } from "./scene";

export function connectControls(editor: Editor): void {
  const [wrap, crowd] = [byId<HTMLInputElement>("wrap"), byId<HTMLInputElement>("crowd")];
  const [undo, redo] = [byId<HTMLButtonElement>("undo"), byId<HTMLButtonElement>("redo")];

  const reflect = () => {
    for (const input of radios("moves")) input.checked = input.value === editor.scene.moves;
    wrap.checked = editor.scene.wrap;
    undo.disabled = !editor.history.canUndo;
    redo.disabled = !editor.history.canRedo;
  };
  const change = (rules: Partial<Scene>) => {
    try {
      editor.load({ ...editor.scene, ...rules });
    } catch (error) {
      notify(`Not on this map: ${messageOf(error)}`);
      reflect();
    }
  };

  editor.addEventListener("change", reflect);
  for (const input of radios("moves")) {
    input.addEventListener("change", () => change({ moves: input.value as Scene["moves"] }));
  }
  wrap.addEventListener("change", () => change({ wrap: wrap.checked }));
  crowd.addEventListener("change", () => editor.showCrowd(crowd.checked));
  // A browser may restore the switch when the page is loaded again.
  editor.showCrowd(crowd.checked);
  undo.addEventListener("click", () => editor.undo());
  redo.addEventListener("click", () => editor.redo());
  addEventListener("keydown", (event) => {
    const key = event.key.toLowerCase();
    const isShortcut = (event.ctrlKey || event.metaKey) && (key === "z" || key === "y");
    if (!isShortcut || byId<HTMLDialogElement>("importer").open) return;
    event.preventDefault();
    if (key === "y" || event.shiftKey) editor.redo();
    else editor.undo();
  });
  byId("share").addEventListener("click", () => share(editor.scene));
  byId("save").addEventListener("click", () => save(editor));
}

async function share(scene: Scene): Promise<void> {
  history.replaceState(null, "", `#${await toFragment(scene)}`);
  try {
    await navigator.clipboard.writeText(location.href);
    notify("Link copied. It holds the whole scene.");
  } catch {
    notify("The link is in the address bar. It holds the whole scene.");
  }
}

async function save(editor: Editor): Promise<void> {
  const picture = await editor.view.snapshot();
  if (!picture) return notify("The browser could not make the picture.");
  const href = URL.createObjectURL(picture);
  Object.assign(document.createElement("a"), { href, download: "wayfield.png" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

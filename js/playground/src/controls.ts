// The controls around the map: the brush, the rules, the crowd, undo, the link and the picture.

import { linkOf } from "./address";
import { radii } from "./brush";
import { byId, notify, radios, setText } from "./dom";
import type { Editor } from "./editor";
import { pack } from "./packing";
import { cleared, refusal, type Scene } from "./scene";

export function connectControls(editor: Editor): void {
  const [wrap, crowd] = [byId<HTMLInputElement>("wrap"), byId<HTMLInputElement>("crowd")];
  const [undo, redo] = [byId<HTMLButtonElement>("undo"), byId<HTMLButtonElement>("redo")];

  const reflect = () => {
    for (const input of radios("moves")) input.checked = input.value === editor.scene.moves;
    wrap.checked = editor.scene.wrap;
    crowd.checked = editor.scene.crowd;
    undo.disabled = !editor.history.canUndo;
    redo.disabled = !editor.history.canRedo;
  };
  const change = (rules: Partial<Scene>) => {
    const scene = { ...editor.scene, ...rules };
    const why = refusal(scene);
    if (why) notify(why);
    else editor.load(scene);
    reflect();
  };

  reflect();
  editor.addEventListener("commit", reflect);
  for (const input of radios("moves")) {
    input.addEventListener("change", () => change({ moves: input.value as Scene["moves"] }));
  }
  wrap.addEventListener("change", () => change({ wrap: wrap.checked }));
  crowd.addEventListener("change", () => change({ crowd: crowd.checked }));
  undo.addEventListener("click", () => editor.undo());
  redo.addEventListener("click", () => editor.redo());
  window.addEventListener("keydown", (event) => {
    const key = event.key.toLowerCase();
    const isShortcut = (event.ctrlKey || event.metaKey) && (key === "z" || key === "y");
    if (!isShortcut || byId<HTMLDialogElement>("importer").open) return;
    event.preventDefault();
    if (key === "y" || event.shiftKey) editor.redo();
    else editor.undo();
  });
  byId("clear").addEventListener("click", () => editor.load(cleared(editor.scene)));
  byId("share").addEventListener("click", () => share(editor.scene));
  byId("save").addEventListener("click", () => save(editor));
  connectBrush(editor);
}

/** The slider holds the brush's radius, and is labelled with its width. */
function connectBrush(editor: Editor): void {
  const slider = byId<HTMLInputElement>("brush");
  let size = "";
  const label = () => {
    const width = 2 * slider.valueAsNumber + 1;
    slider.ariaValueText = `${width} ${width === 1 ? "cell" : "cells"}`;
    setText("brush-width", String(width));
  };
  const suitMap = () => {
    const { scene } = editor;
    if (size === `${scene.rows} ${scene.cols}`) return;
    size = `${scene.rows} ${scene.cols}`;
    const { usual, greatest } = radii(scene);
    Object.assign(slider, { max: greatest, value: usual });
    label();
  };
  suitMap();
  editor.addEventListener("commit", suitMap);
  slider.addEventListener("input", label);
}

async function share(scene: Scene): Promise<void> {
  const link = await linkOf(pack(scene));
  if (!link) return notify("This map is too large for a link. Send its file instead.");
  try {
    await navigator.clipboard.writeText(link);
    notify("Link copied. It holds the whole scene.");
  } catch {
    history.replaceState(null, "", link);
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

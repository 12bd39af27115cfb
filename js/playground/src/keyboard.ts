// Lets the keyboard reach, move and remove the sources and the goal.

import type { Cell } from "wayfield";
import { byId } from "./dom";
import type { Editor } from "./editor";
import type { Marker } from "./markers";
import { isOpen } from "./scene";

const ARROWS: Record<string, Cell> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

export function connectKeyboard(editor: Editor): void {
  const handles = byId("markers");
  handles.addEventListener("keydown", (event) => {
    const isRemoval = event.key === "Delete" || event.key === "Backspace";
    if (!(event.key in ARROWS || isRemoval) || byId("stage").matches(":active")) return;
    event.preventDefault();
    // The first handle is the goal's, and those of the sources follow.
    const index = [...handles.children].indexOf(event.target as Element);
    const marker = index === 0 ? "goal" : index - 1;
    editor.beginDrag();
    if (isRemoval) editor.remove(marker);
    else nudge(editor, marker, ARROWS[event.key]);
    placeHandles(editor);
    // A key that is held down makes one step of undo.
    addEventListener("keyup", () => editor.endDrag(), { once: true });
  });
  for (const type of ["draw", "commit"]) editor.addEventListener(type, () => placeHandles(editor));
}

/** Moves a marker a short way in one direction, and on past any walls. */
function nudge(editor: Editor, marker: Marker, [down, across]: Cell): void {
  const { scene } = editor;
  const [row, col] = editor.cellOf(marker);
  for (let way = Math.ceil(Math.max(scene.rows, scene.cols) / 100); ; way++) {
    const cell: Cell = [row + way * down, col + way * across];
    if (cell[0] < 0 || cell[0] >= scene.rows || cell[1] < 0 || cell[1] >= scene.cols) return;
    if (!isOpen(scene, cell)) continue;
    editor.move(marker, cell);
    return;
  }
}

/** Puts a button over each marker. It takes only the keyboard's focus, and not the pointer. */
function placeHandles({ scene, view }: Editor): void {
  const [handles, cells] = [byId("markers"), [scene.goal, ...scene.sources]];
  while (handles.children.length > cells.length) handles.lastChild?.remove();
  while (handles.children.length < cells.length) {
    handles.append(
      Object.assign(document.createElement("button"), { type: "button", className: "marker" }),
    );
  }
  for (const [index, [row, col]] of cells.entries()) {
    const handle = handles.children[index] as HTMLElement;
    const [x, y] = view.camera.pointOf(row, col);
    const label = `${index === 0 ? "Goal" : `Source ${index}`} at row ${row}, column ${col}`;
    handle.style.translate = `${x}px ${y}px`;
    if (handle.ariaLabel !== label) handle.ariaLabel = label;
  }
}

// The pointer and the keyboard on the map: drawing, and moving the sources and the goal.

import type { Cell } from "wayfield";
import { byId, radios } from "./dom";
import type { Editor, Marker } from "./editor";
import { isOpen, MUD, OPEN, WALL } from "./scene";

const BRUSHES: Record<string, number> = { wall: WALL, mud: MUD, erase: OPEN };
const ARROWS: Record<string, Cell> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

export function connectBoard(editor: Editor): void {
  const board = byId("board");
  let drag: { pointer: number; moveTo(cell: Cell): void } | undefined;

  board.addEventListener("pointerdown", (event) => {
    if (drag || event.button !== 0) return;
    board.setPointerCapture(event.pointerId);
    editor.beginDrag();
    drag = {
      pointer: event.pointerId,
      moveTo: press(editor, markerOf(event.target), editor.view.cellAt(event)),
    };
  });
  board.addEventListener("pointermove", (event) => {
    if (drag?.pointer === event.pointerId) drag.moveTo(editor.view.cellAt(event));
  });
  for (const type of ["pointerup", "pointercancel"] as const) {
    board.addEventListener(type, (event) => {
      if (drag?.pointer !== event.pointerId) return;
      drag = undefined;
      editor.endDrag();
    });
  }
  board.addEventListener("keydown", (event) => {
    const marker = markerOf(event.target);
    const isRemoval = event.key === "Delete" || event.key === "Backspace";
    if (marker === undefined || drag || !(event.key in ARROWS || isRemoval)) return;
    event.preventDefault();
    editor.beginDrag();
    if (isRemoval) editor.remove(marker);
    else nudge(editor, marker, ARROWS[event.key]);
    // A key that is held down makes one step of undo.
    addEventListener("keyup", () => editor.endDrag(), { once: true });
  });
  editor.addEventListener("change", () => placeHandles(editor));
}

/** Acts on a press of the pointer, and returns what its further moves do. */
function press(editor: Editor, pressed: Marker | undefined, cell: Cell): (cell: Cell) => void {
  const tool = radios("tool").find((input) => input.checked)?.value ?? "wall";
  const scene = editor.scene;
  if (tool === "erase" && typeof pressed === "number" && scene.sources.length > 1) {
    editor.remove(pressed);
    return () => {};
  }
  const marker = pressed ?? (tool === "source" ? editor.addSource(cell) : undefined);
  let last = cell;
  if (marker === undefined && tool in BRUSHES) editor.paint(cell, cell, BRUSHES[tool]);
  return (next) => {
    // Undo may have replaced the scene in the middle of the drag.
    if (editor.scene !== scene) return;
    if (marker !== undefined) editor.move(marker, next);
    else if (tool in BRUSHES) editor.paint(last, next, BRUSHES[tool]);
    last = next;
  };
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

/** The first handle is the goal's, and those of the sources follow. */
function markerOf(target: EventTarget | null): Marker | undefined {
  const index = [...byId("markers").children].indexOf(target as Element);
  return index < 0 ? undefined : index === 0 ? "goal" : index - 1;
}

/** Puts a button over each marker, for the pointer to grab and the keyboard to reach. */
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
    const [x, y] = [view.geometry.x(row, col), view.geometry.y(row)];
    handle.style.translate = `${x * view.scale}px ${y * view.scale}px`;
    handle.ariaLabel = `${index === 0 ? "Goal" : `Source ${index}`} at row ${row}, column ${col}`;
    handle.title = `Drag it, or use the arrow keys.${index > 0 ? " Erase or Delete removes it." : ""}`;
  }
}

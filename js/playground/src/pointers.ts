// The mouse and fingers on the map. One draws or moves a marker; two, or the wheel, zoom and pan.

import type { Brush } from "./brush";
import type { Point } from "./camera";
import { byId, radios } from "./dom";
import type { Editor } from "./editor";
import { shapeAt } from "./markers";

/** The CSS pixels that a finger may move, and still turn out to have begun a pinch. */
const PINCH_SLACK = 30;

const gap = (a: Point, b: Point) => Math.hypot(a[0] - b[0], a[1] - b[1]);
const middle = (a: Point, b: Point): Point => [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2];

export function connectPointers(editor: Editor): void {
  const stage = byId("stage");
  /** Where each pointer that is down is. */
  const down = new Map<number, Point>();
  /** What the lone pointer is doing. Without it, pointers pan. */
  let drag: { moveTo(point: Point): void; start: Point; isSure: boolean } | undefined;

  const pointOf = ({ clientX, clientY }: MouseEvent): Point => {
    const { left, top } = stage.getBoundingClientRect();
    return [clientX - left, clientY - top];
  };

  stage.addEventListener("pointerdown", (event) => {
    if (event.target === byId("fit")) return;
    const point = pointOf(event);
    stage.setPointerCapture(event.pointerId);
    down.set(event.pointerId, point);
    if (down.size === 1 && event.button === 0) {
      editor.beginDrag();
      drag = { moveTo: press(editor, point), start: point, isSure: false };
      return;
    }
    if (drag?.isSure) editor.endDrag();
    else editor.cancelDrag();
    drag = undefined;
  });
  stage.addEventListener("pointermove", (event) => {
    const [last, point] = [down.get(event.pointerId), pointOf(event)];
    if (!last) {
      const isOnMarker = shapeAt(editor.scene, editor.view.camera, point) !== undefined;
      stage.classList.toggle("on-marker", isOnMarker);
      return;
    }
    down.set(event.pointerId, point);
    const other = [...down].find(([id]) => id !== event.pointerId)?.[1];
    if (drag) {
      drag.isSure ||= gap(drag.start, point) > PINCH_SLACK;
      drag.moveTo(point);
    } else if (other) {
      const factor = Math.max(1, gap(point, other)) / Math.max(1, gap(last, other));
      editor.zoom(factor, middle(last, other), middle(point, other));
    } else {
      editor.zoom(1, last, point);
    }
  });
  for (const type of ["pointerup", "pointercancel"] as const) {
    stage.addEventListener(type, (event) => {
      if (!down.delete(event.pointerId)) return;
      drag = undefined;
      editor.endDrag();
    });
  }
  // Chrome would take a quick stroke for a fling, and spend the next tap on stopping that.
  stage.addEventListener("touchmove", (event) => event.preventDefault());
  stage.addEventListener("contextmenu", (event) => event.preventDefault());
  stage.addEventListener("wheel", (event) => {
    event.preventDefault();
    // A wheel may count in lines, and a touchpad's pinch comes as small turns with Ctrl.
    const pixels = event.deltaY * (event.deltaMode ? 30 : event.ctrlKey ? 4 : 1);
    editor.zoom(2 ** (-pixels / 300), pointOf(event));
  });
  byId("fit").addEventListener("click", () => editor.zoom(0, [0, 0]));
  editor.addEventListener("draw", () => {
    byId("fit").hidden = !editor.view.camera.isZoomed;
  });
}

/** Acts on a press of the pointer, and returns what its further moves do. */
function press(editor: Editor, start: Point): (point: Point) => void {
  const tool = radios("tool").find((input) => input.checked)?.value ?? "wall";
  const { scene } = editor;
  const camera = () => editor.view.camera;
  const shape = shapeAt(scene, camera(), start);
  let act: (point: Point) => void = () => {};
  if (shape) {
    const { marker, label } = shape;
    const [x, y] = camera().pointOf(...editor.cellOf(marker));
    if (tool === "erase" && !label && marker !== "goal" && scene.sources.length > 1) {
      editor.remove(marker);
    } else {
      // The marker keeps its place beside the pointer, so that a press alone does not move it.
      act = (to) =>
        editor.move(marker, camera().cellAt([to[0] + x - start[0], to[1] + y - start[1]]));
    }
  } else if (tool === "source") {
    const added = camera().isOnMap(start) ? editor.addSource(camera().cellAt(start)) : undefined;
    if (added !== undefined) act = (to) => editor.move(added, camera().cellAt(to));
  } else {
    const brush = { tool, radius: byId<HTMLInputElement>("brush").valueAsNumber } as Brush;
    let last = start;
    act = (to) => {
      if (camera().isOnMap(last) || camera().isOnMap(to) || gap(last, to) > PINCH_SLACK) {
        editor.paint(camera().cellAt(last), camera().cellAt(to), brush);
      }
      last = to;
    };
    act(start);
  }
  // Undo may replace the scene in the middle of the drag.
  return (point) => editor.scene === scene && act(point);
}

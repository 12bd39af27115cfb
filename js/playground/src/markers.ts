// The shapes of the sources and the goal. The overlay draws these, and the pointer grabs just these.

import type { Camera, Point } from "./camera";
import type { Scene } from "./scene";

/** A source, by its index, or the goal. */
export type Marker = number | "goal";

/** A marker's body, or its label: a rectangle with round ends, in CSS pixels. */
export interface Shape {
  marker: Marker;
  label?: string;
  centre: Point;
  halfWidth: number;
  radius: number;
}

const LABEL_RADIUS = 10;
const LABEL_HALF_WIDTHS = { Source: 28, Goal: 21 };

/** The shapes from the lowest to the one on top. No label hides a body. */
export function shapesOf({ sources, goal }: Scene, camera: Camera): Shape[] {
  const radius = camera.width < 500 ? 9 : 11.5;
  const bodies = [...sources, goal].map((cell, index): Shape => {
    const marker = index < sources.length ? index : "goal";
    return { marker, centre: camera.pointOf(...cell), halfWidth: radius, radius };
  });
  const labelOf = ({ marker, centre: [x, y] }: Shape, label: "Source" | "Goal"): Shape[] => {
    if (x < 0 || x > camera.width || y < 0 || y > camera.height) return [];
    const [halfWidth, rise] = [LABEL_HALF_WIDTHS[label], radius + LABEL_RADIUS + 4];
    const centre: Point = [
      Math.max(halfWidth + 1, Math.min(camera.width - halfWidth - 1, x)),
      y < rise + LABEL_RADIUS ? y + rise : y - rise,
    ];
    return [{ marker, label, centre, halfWidth, radius: LABEL_RADIUS }];
  };
  return [...labelOf(bodies[0], "Source"), ...labelOf(bodies[sources.length], "Goal"), ...bodies];
}

/** The shape on top at a point, if any. */
export function shapeAt(scene: Scene, camera: Camera, [x, y]: Point): Shape | undefined {
  return shapesOf(scene, camera).findLast(({ centre, halfWidth, radius }) => {
    const beyondMiddle = Math.max(0, Math.abs(x - centre[0]) - (halfWidth - radius));
    return Math.hypot(beyondMiddle, y - centre[1]) <= radius;
  });
}

// Writes the words and figures around the map.

import { byId, setText } from "./dom";
import { RAMP } from "./palette";
import { remarks, type Scene } from "./scene";
import type { Solution } from "./worker/solver";

const TENTHS = new Intl.NumberFormat("en", { maximumFractionDigits: 1 });
const THREE_DIGITS = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

/** A number to a tenth, or to three digits if it is below 1. */
export function rounded(value: number): string {
  if (Math.abs(value) >= 1e12) return value.toExponential(2);
  return (Math.abs(value) < 1 ? THREE_DIGITS : TENTHS).format(value);
}

function formatted(scene: Scene, distance: number): string {
  if (!scene.rules.walk) return rounded(distance);
  if (distance < 120) return `${rounded(distance)} s`;
  const minutes = Math.round(distance / 60);
  if (minutes < 60) return `${minutes} min`;
  return `${rounded(Math.floor(minutes / 60))} h ${minutes % 60} min`;
}

export function showScene(scene: Scene): void {
  setText("hint", scene.caption);
  setText("remarks", remarks(scene).join(" "));
  setText("size", `${scene.cols} × ${scene.rows}`);
  setText("arrivals-name", scene.robots ? "Delivered" : "Arrived");
  byId("crowd-fact").hidden = !scene.crowd;
  byId("ramp").style.background = `linear-gradient(90deg, ${RAMP.join()})`;
}

export function showSolution(scene: Scene, solution: Solution | undefined, farthest: number): void {
  if (!solution) {
    for (const id of ["route", "time", "farthest"]) setText(id, "…");
    return;
  }
  const { route, work, milliseconds } = solution;
  setText("route", route ? formatted(scene, route.cost) : "No way");
  byId("route").classList.toggle("blocked", !route);
  setText("work", `${work} in`);
  setText("time", milliseconds < 0.1 ? "< 0.1 ms" : `${milliseconds.toFixed(1)} ms`);
  setText("farthest", formatted(scene, farthest));
}

export function showArrivals(count: number): void {
  setText("arrivals", rounded(count));
}

/** Says what the page is waiting for, if anything. The style sheet hides a wait that is brief. */
export function showBusy(work: string | undefined): void {
  if (work) setText("busy", work);
  if (byId("stage").ariaBusy !== String(Boolean(work))) {
    byId("stage").ariaBusy = String(Boolean(work));
  }
}

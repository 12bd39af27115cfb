// Shows a scene on the stage: the picture of its field, and the overlay on that.

import { Camera, MARGIN } from "./camera";
import type { Moment } from "./crowd-player";
import { byId, showImage } from "./dom";
import { Geometry, type Region } from "./geometry";
import { Overlay } from "./overlay";
import { farthest, Picture } from "./picture";
import type { Scene } from "./scene";
import type { Solution } from "./worker/solver";

/** The most pixels of a picture at rest, and of a draft that is painted during a drag. */
const [SHARP_PIXELS, DRAFT_PIXELS] = [3e6, 4e5];
/** A sharp picture that is painted this fast, in milliseconds, needs no draft. */
const FAST_ENOUGH = 6;

const picture = new Picture();

/** Whether the stage suits a tall map better than a wide one. */
export function isUpright(): boolean {
  return byId("stage").clientHeight > 1.1 * byId("stage").clientWidth;
}

function place({ style }: HTMLElement, region: Region, scale = 1): void {
  for (const side of ["left", "top", "width", "height"] as const) {
    style[side] = `${region[side] * scale}px`;
  }
}

export class View {
  readonly camera: Camera;
  /** The distance at which the colours of the picture end. */
  farthest = 0;
  /** It is made when first drawn, since that blanks the last view's. */
  #overlay?: Overlay;
  #sharpMilliseconds = Infinity;

  /** Fits `scene` to the stage. The zoom of `before` is kept if the map's shape is the same. */
  constructor(scene: Scene, before?: View) {
    const { clientWidth, clientHeight } = byId("stage");
    this.camera = new Camera(new Geometry(scene), clientWidth, clientHeight, before?.camera);
  }

  /** Paints the field: as a draft if it `isMoving` and a sharp picture is slow. */
  paintField(scene: Scene, solution: Solution | undefined, isMoving: boolean): void {
    const { geometry, region, left, top, scale: shown } = this.camera;
    const isDraft = isMoving && this.#sharpMilliseconds > FAST_ENOUGH;
    const pixels = isDraft ? DRAFT_PIXELS : SHARP_PIXELS;
    const affordable = Math.floor(Math.sqrt(pixels / (region.width * region.height)));
    const scale = Math.max(1, Math.min(Math.ceil(shown * devicePixelRatio), affordable));
    const distance = solution?.distance ?? new Float64Array(scene.cost.length).fill(Infinity);
    const began = performance.now();
    this.farthest = farthest(distance);
    const image = picture.paint(scene, { geometry, region, scale }, distance, this.farthest);
    showImage(byId("field"), image);
    if (!isDraft) this.#sharpMilliseconds = performance.now() - began;
    const [width, height] = [geometry.width * shown, geometry.height * shown];
    place(byId("board"), { left, top, width, height });
    place(byId("field"), scale === 1 ? geometry.whole : region, shown);
  }

  drawOverlay(scene: Scene, solution: Solution | undefined, crowd: Moment | undefined): void {
    this.#overlay ??= new Overlay(byId("overlay"), this.camera);
    this.#overlay.draw(scene, solution, crowd);
  }

  /** The part of the map that is in sight, as a PNG. */
  snapshot(): Promise<Blob | null> {
    const { camera } = this;
    const [left, top] = [camera.left, camera.top].map((corner) => Math.max(0, corner - MARGIN));
    const canvas = Object.assign(document.createElement("canvas"), {
      width: Math.round((camera.width - 2 * left) * devicePixelRatio),
      height: Math.round((camera.height - 2 * top) * devicePixelRatio),
    });
    const context = canvas.getContext("2d") as CanvasRenderingContext2D;
    context.fillStyle = "#fff";
    context.fillRect(0, 0, canvas.width, canvas.height);
    context.scale(devicePixelRatio, devicePixelRatio);
    const stage = byId("stage").getBoundingClientRect();
    for (const id of ["field", "overlay"]) {
      const layer = byId<HTMLCanvasElement>(id);
      const { x, y, width, height } = layer.getBoundingClientRect();
      context.drawImage(layer, x - stage.x - left, y - stage.y - top, width, height);
    }
    return new Promise((resolve) => canvas.toBlob(resolve));
  }
}

// Small helpers for the page.

export function byId<T extends HTMLElement = HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

export function radios(name: string): HTMLInputElement[] {
  return [...document.querySelectorAll<HTMLInputElement>(`input[name="${name}"]`)];
}

export function setText(id: string, text: string): void {
  const element = byId(id);
  if (element.textContent !== text) element.textContent = text;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Puts `image` on `canvas`, which takes its size. */
export function showImage(canvas: HTMLCanvasElement, image: ImageData): void {
  if (canvas.width !== image.width || canvas.height !== image.height) {
    canvas.width = image.width;
    canvas.height = image.height;
  }
  canvas.getContext("2d")?.putImageData(image, 0, 0);
}

let noticeTimer = 0;

/** Shows a message for long enough to read it. */
export function notify(message: string): void {
  setText("notice", message);
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => setText("notice", ""), 2500 + 50 * message.length);
}

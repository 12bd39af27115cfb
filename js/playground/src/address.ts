// Keeps the scene in the tab's history and its address, so that a reload or a copy is never stale.

import { assistant } from "./background";
import { messageOf, notify } from "./dom";
import type { Editor } from "./editor";
import { EXAMPLES } from "./example-names";
import { pack } from "./packing";
import type { Scene } from "./scene";
import { isUpright } from "./view";

/** The most characters of a fragment. Firefox takes addresses of up to 2²⁰. */
const LONGEST_FRAGMENT = 1e6;
/** The milliseconds after which a refused change of address is tried again. */
const RETRY = 1000;
/** The key under which the tab stores the fragment that the page had when it was left. */
const LAST_FRAGMENT = "wayfield-fragment";

export function firstExample(): Promise<Scene> {
  return assistant.run("example", EXAMPLES[0], isUpright());
}

/**
 * Puts back a link that was finished during this page's reload. The browser reloads the address that
 * it began with, and drops the history's state if the address has changed since.
 */
export function restoreLink(): void {
  const [visit] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  if (location.hash || visit?.type !== "reload") return;
  try {
    const fragment = sessionStorage.getItem(LAST_FRAGMENT);
    if (fragment) history.replaceState(null, "", fragment);
  } catch {
    // A browser that blocks cookies has stored nothing.
  }
}

/** The scene of the address, or else the one that the tab has kept, or else the first example. */
export function addressedScene(): Promise<Scene> {
  if (location.hash) return assistant.run("fromFragment", location.hash.slice(1));
  const kept = history.state;
  if (kept instanceof Uint8Array) return assistant.run("unpack", kept).catch(firstExample);
  return firstExample();
}

/** The link of a packed scene, or undefined if it is too long for a browser. */
export async function linkOf(packed: Uint8Array<ArrayBuffer>): Promise<string | undefined> {
  const fragment = await assistant.run("toFragment", packed);
  return fragment.length > LONGEST_FRAGMENT
    ? undefined
    : new URL(`#${fragment}`, location.href).href;
}

export function connectAddress(editor: Editor): void {
  let latest: Uint8Array | undefined;
  let retry = 0;

  const keep = async () => {
    const packed = pack(editor.scene);
    latest = packed;
    clearTimeout(retry);
    try {
      // Deflating takes a moment. Until then, the scene is in the history's state alone.
      history.replaceState(packed, "", location.pathname + location.search);
      const link = await linkOf(packed);
      if (link && latest === packed) history.replaceState(null, "", link);
    } catch (error) {
      // Safari allows only so many changes in a minute, and Firefox only so large a state.
      if ((error as Error).name === "SecurityError") retry = window.setTimeout(keep, RETRY);
      else notify("The browser cannot keep this scene, so a reload will lose it.");
    }
  };

  editor.addEventListener("commit", keep);
  window.addEventListener("pagehide", () => sessionStorage.setItem(LAST_FRAGMENT, location.hash));
  window.addEventListener("popstate", () => {
    latest = undefined;
    editor.open(addressedScene()).catch((error) => {
      notify(messageOf(error));
      keep();
    });
  });
}

// A packed scene as the fragment of a link: deflated, in base64url.

import { MAX_BYTES, NewerVersion, unpack } from "../packing";
import type { Scene } from "../scene";
import { example } from "./examples";

export async function toFragment(packed: Uint8Array<ArrayBuffer>): Promise<string> {
  const stream = new Blob([packed]).stream().pipeThrough(new CompressionStream("deflate"));
  const url = new FileReaderSync().readAsDataURL(await new Response(stream).blob());
  const base64 = url.slice(url.indexOf(",") + 1);
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

export async function fromFragment(fragment: string): Promise<Scene> {
  try {
    return await unpack(await inflate(fragment), example);
  } catch (error) {
    throw new Error(
      error instanceof NewerVersion
        ? "This link is from a newer playground, so its scene cannot be shown."
        : "This link is damaged or cut short, so its scene cannot be shown.",
    );
  }
}

/** The scene of `text` if that is a link, or only its fragment. Nothing is fetched. */
export function fromLink(text: string): Promise<Scene> | undefined {
  const word = text.trim();
  // Deflated bytes begin with "eJ" in base64.
  const fragment = /^(?:[a-z]+:\/\/[^\s#]*)?#(eJ[\w-]*)$/.exec(word)?.[1];
  if (fragment) return fromFragment(fragment);
  if (!/^[a-z]+:\/\/\S*$/.test(word)) return undefined;
  throw new Error("This link holds no scene. If it leads to a map, save that, and drop the file.");
}

async function inflate(fragment: string): Promise<Uint8Array> {
  const binary = atob(fragment.replaceAll("-", "+").replaceAll("_", "/"));
  const deflated = new Blob([Uint8Array.from(binary, (byte) => byte.charCodeAt(0))]).stream();
  let total = 0;
  const bounded = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      total += chunk.length;
      if (total > MAX_BYTES) throw new RangeError("the scene is too large");
      output.enqueue(chunk);
    },
  });
  const plain = deflated.pipeThrough(new DecompressionStream("deflate")).pipeThrough(bounded);
  return new Uint8Array(await new Response(plain).arrayBuffer());
}

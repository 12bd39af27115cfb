// Orders a module's functions so that each follows those that it resembles. Gzip looks back only
// 32 kB, so this saves about 3% against sorting them by name.

/** Two functions resemble each other by the runs of so many bytes that they share. */
const RUN = 8;
/** A run that more functions have tells nothing about any of them. */
const MOST_SHARERS = 60;
/** The pull of a function that was placed fades over so many bytes. */
const FADE_BYTES = 12_000;
const [CODE_SECTION, FUNCTION_NAMES] = [10, 1];

/**
 * Returns the module with each function named by its place in the order, for `wasm-opt` to sort by.
 * @param {Buffer} module It has no names yet.
 */
export function namedInOrder(module) {
  const imports = WebAssembly.Module.imports(new WebAssembly.Module(module));
  const first = imports.filter((it) => it.kind === "function").length;
  const names = places(bodies(module)).map((place, at) => [
    ...leb128(first + at),
    ...sized(Buffer.from(String(place).padStart(6, "0"))),
  ]);
  const list = sized([...leb128(names.length), ...names.flat()]);
  const section = sized([...sized(Buffer.from("name")), FUNCTION_NAMES, ...list]);
  return Buffer.concat([module, Buffer.from([0, ...section])]);
}

/**
 * The place of each function. The next is always the one that shares most, for its size, with those
 * just before.
 * @param {Buffer[]} bodies
 */
function places(bodies) {
  const sharers = new Map();
  const runs = bodies.map((body, at) => {
    const text = body.toString("latin1");
    const own = new Set(Array.from(text, (_, start) => text.slice(start, start + RUN)));
    return Array.from(own, (run) => {
      const list = sharers.get(run) ?? [];
      if (list.push(at) === 1) sharers.set(run, list);
      return list;
    });
  });
  const [pulls, found, left] = [bodies.map(() => 0), [], new Set(bodies.keys())];
  const weights = bodies.map((body) => (body.length + 200) ** -0.7);
  while (left.size > 0) {
    const isBetter = (one, other) => pulls[one] * weights[one] > pulls[other] * weights[other];
    const next = [...left].reduce((best, at) => (isBetter(at, best) ? at : best));
    found[next] = bodies.length - left.size;
    left.delete(next);
    const fade = Math.exp(-bodies[next].length / FADE_BYTES);
    for (const at of left) pulls[at] *= fade;
    for (const list of runs[next].filter((it) => it.length < MOST_SHARERS)) {
      for (const at of list) pulls[at] += 1 / list.length;
    }
  }
  return found;
}

/**
 * The code of each function.
 * @param {Buffer} module
 */
function bodies(module) {
  let at = 8;
  const number = () => {
    const byte = module[at++];
    return byte < 128 ? byte : byte - 128 + 128 * number();
  };
  const part = () => {
    const length = number();
    at += length;
    return module.subarray(at - length, at);
  };
  while (module[at++] !== CODE_SECTION) part();
  number();
  return Array.from({ length: number() }, part);
}

const leb128 = (number) =>
  number < 128 ? [number] : [128 | (number % 128), ...leb128(number >> 7)];
const sized = (bytes) => [...leb128(bytes.length), ...bytes];

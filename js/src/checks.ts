// Checks the types of arguments. The engine checks their values.

/** A value as an error message shows it. */
export function shown(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value.slice(0, 40));
  if (typeof value === "function") return "a function";
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value !== "object" || value === null) return String(value);
  if (isTypedArray(value)) return `${value.constructor.name}(${value.length})`;
  const inner = (item: unknown) =>
    Array.isArray(item) ? "[...]" : isObject(item) ? "{...}" : shown(item);
  const firstFew = <T>(items: T[], show: (item: T) => string) =>
    items.slice(0, 4).map(show).join(", ") + (items.length > 4 ? ", ..." : "");
  if (Array.isArray(value)) return `[${firstFew(value, inner)}]`;
  return `{ ${firstFew(Object.entries(value), ([key, item]) => `${key}: ${inner(item)}`)} }`;
}

/** The error for the argument `name`, which is not what is `wanted`. */
export function wrongType(name: string, wanted: string, value: unknown): TypeError {
  return new TypeError(`${name} must be ${wanted}, not ${shown(value)}`);
}

export function isTypedArray(value: unknown): value is ArrayLike<number> & ArrayBufferView {
  return ArrayBuffer.isView(value) && "length" in value;
}

/** As `instanceof` for a typed array, but also for one from another realm, such as an iframe. */
export function isArrayOf<T>(type: new (length: number) => T, value: unknown): value is T {
  return isTypedArray(value) && Reflect.get(value, Symbol.toStringTag) === type.name;
}

/** Whether `value` is an array, typed or plain. */
export function isList(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || isTypedArray(value);
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !isList(value);
}

type Primitives = { number: number; boolean: boolean; string: string };

/** `value` if it has that type, or `fallback` if it is left out. */
export function optional<K extends keyof Primitives, F>(
  name: string,
  value: unknown,
  type: K,
  fallback: F,
): Primitives[K] | F {
  return value === undefined || value === null ? fallback : required(name, value, type);
}

export function required<K extends keyof Primitives>(
  name: string,
  value: unknown,
  type: K,
): Primitives[K] {
  if (typeof value !== type) throw wrongType(name, `a ${type}`, value);
  return value as Primitives[K];
}

/** Refuses options that are no object, or that have a property which `owner` does not know. */
export function checkOptions(owner: string, options: unknown, known: readonly string[]): void {
  if (!isObject(options)) throw wrongType(`the options of ${owner}`, "an object", options);
  for (const name of Object.keys(options)) {
    if (known.includes(name)) continue;
    const meant = known.find((it) => it.toLowerCase() === name.replaceAll("_", "").toLowerCase());
    const help = meant ? `write ${meant}` : `it takes ${known.join(", ")}`;
    throw new TypeError(`${owner} has no option ${shown(name)}; ${help}`);
  }
}

/** The array that a result is written to: `out` if it fits, or a new one if it is left out. */
export function output<T extends ArrayLike<number>>(
  out: unknown,
  type: new (length: number) => T,
  length: number,
): T {
  if (out === undefined) return new type(length);
  if (isArrayOf(type, out) && out.length === length) return out;
  throw wrongType("out", `${type.name}(${length})`, out);
}

// Lets `structuredClone`, `postMessage` and `JSON.stringify` copy all that a result holds.

import { isTypedArray } from "./checks.js";

/**
 * Returns a function that gives an instance each getter of `prototype` as its own property. A copy
 * takes only such properties, and as getters they are still worked out only if they are read.
 */
export function gettersOf(prototype: object): (instance: object) => void {
  const getters = Object.entries(Object.getOwnPropertyDescriptors(prototype))
    .filter(([, { get }]) => get)
    .map(([name, { get }]) => [name, { get, enumerable: true, configurable: true }] as const);
  return (instance) => {
    for (const [name, getter] of getters) Object.defineProperty(instance, name, getter);
  };
}

/** The properties of `result`, with plain arrays for typed ones, which JSON would write as objects. */
export function asJson(result: object): Record<string, unknown> {
  const plain = (value: unknown) => (isTypedArray(value) ? Array.from(value) : value);
  return Object.fromEntries(Object.entries(result).map(([name, value]) => [name, plain(value)]));
}

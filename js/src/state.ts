// Where a grid, a field or a route keeps what is private to it.
//
// A `#field` cannot be read through a Proxy, such as Vue's `ref` makes. A property can, and one that
// holds a function gives the state itself, even where a Proxy wraps every object that it hands out.

/** It is no symbol, since Jest compares those even where they are not enumerable. */
export const STATE = "_state";

/** Makes `owner[STATE]()` give `state`. Copies and comparisons of `owner` pass over it. */
export function setState(owner: object, state: unknown): void {
  Object.defineProperty(owner, STATE, { value: () => state, configurable: true });
}

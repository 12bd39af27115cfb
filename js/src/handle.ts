// Owns an object in the module's memory, and frees it without the user's help.
//
// The garbage collector frees such objects only between tasks, so a long loop that drops them would
// fill the memory. Therefore only the newest are sure to stay. An older one is evicted, and built
// again if it is ever used. That shows that it is alive, so it then stays for good: each object pays
// for at most one rebuild.
//
// A field's size is known from its shape. A grid's is not, since searches leave indexes and scratch
// space in it. So a grid is charged for all that calls on it, or on its fields, leave allocated, less
// the sizes of those fields.

import { allocated } from "./native.js";

interface Native {
  free(): void;
}

/** Handles that may be evicted, whose objects take at most `budget` bytes together. */
class Pool {
  /** Oldest first, with their sizes. */
  readonly #sizes = new Map<Handle<Native, unknown>, number>();
  #bytes = 0;

  constructor(readonly budget: number) {}

  makeRoom(bytes: number): void {
    if (this.#bytes + bytes > this.budget) this.evictDownTo(0.9 * this.budget - bytes);
  }

  /** Adds a handle as the newest, or changes the size of one that is here. */
  set(handle: Handle<Native, unknown>, bytes: number): void {
    this.#bytes += bytes - (this.#sizes.get(handle) ?? 0);
    this.#sizes.set(handle, bytes);
  }

  remove(handle: Handle<Native, unknown>): void {
    this.#bytes -= this.#sizes.get(handle) ?? 0;
    this.#sizes.delete(handle);
  }

  /** Evicts the oldest objects until the rest take at most `bytes`. Returns whether it evicted any. */
  evictDownTo(bytes: number): boolean {
    const before = this.#bytes;
    for (const handle of this.#sizes.keys()) {
      if (this.#bytes <= bytes) break;
      handle.evict();
    }
    return this.#bytes < before;
  }
}

/** Small objects are cheap to build again. Keeping few lets their memory be reused while it is cached. */
const SMALL_BYTES = 160 << 10;
const [SMALL, LARGE] = [new Pool(4 << 20), new Pool(256 << 20)];
const POOLS = [SMALL, LARGE];
const poolFor = (bytes: number) => (bytes <= SMALL_BYTES ? SMALL : LARGE);

/** Frees evictable objects whose owners are gone. The glue has a registry of its own for the rest. */
const registry = new FinalizationRegistry<Handle<Native, unknown>>((handle) => handle.free());

/** Runs `work`. If memory runs out, makes what room it can and tries once more. */
export function withRoom<R>(work: () => R): R {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    if (POOLS.map((pool) => pool.evictDownTo(0)).includes(true)) return work();
    throw error;
  }
}

/** Runs `make` as `withRoom` does. Returns its result, and the bytes that it leaves allocated. */
export function measured<R>(make: () => R): [R, number] {
  return withRoom(() => {
    const before = allocated();
    return [make(), allocated() - before];
  });
}

/** What a handle needs to know of its kind of object. It must not refer to the handle's owner. */
export interface Kind<T, Saved> {
  name: string;
  /** Copies out whatever is needed to build the object again. */
  save(native: T): Saved;
}

export class Handle<T extends Native, Saved> {
  readonly #kind: Kind<T, Saved>;
  /** The handle of a field's grid. */
  readonly #parent: Handle<Native, unknown> | undefined;
  /** The object counts for this many bytes, or for its charge if that is more. */
  readonly #leastBytes: number;
  #chargedBytes = 0;
  /** Where the object is while it may be evicted. */
  #pool: Pool | undefined;
  #native: T | undefined;
  /** What the object can be built again from, if that is at hand. Clear it when the object changes. */
  saved: Saved | undefined;
  #isFreed = false;
  /** How many calls are using the object now. */
  #users = 0;

  /** Takes over `native`, of at least so many `bytes`, until `owner` is collected. */
  constructor(
    owner: object,
    kind: Kind<T, Saved>,
    native: T,
    bytes: number,
    parent?: Handle<Native, unknown>,
  ) {
    this.#kind = kind;
    this.#native = native;
    this.#leastBytes = bytes;
    this.#parent = parent;
    registry.register(owner, this, this);
    // Evicting the parent would free nothing, since the new object shares its memory.
    const isSpared = parent ? parent.#leavePool() : false;
    try {
      for (const pool of POOLS) pool.makeRoom(pool === poolFor(bytes) ? bytes : 0);
    } finally {
      this.#enterPool();
      parent?.charge(-bytes);
      if (parent && isSpared) parent.#enterPool();
    }
  }

  /** Notes that the object holds so many more `bytes`. The next new object makes room for them. */
  charge(bytes: number): void {
    this.#chargedBytes += bytes;
    if (this.#pool) this.#enterPool();
  }

  /** Calls `work` with the object, which `rebuild` first brings back if it was evicted. */
  use<R>(rebuild: (saved: Saved) => T, work: (native: T) => R): R {
    this.checkNotFreed();
    this.#users++;
    try {
      return withRoom(() =>
        this.#charging(() => {
          if (!this.#native) {
            this.#native = rebuild(this.saved as Saved);
            this.saved = undefined;
          }
          return work(this.#native);
        }),
      );
    } finally {
      this.#users--;
    }
  }

  checkNotFreed(): void {
    if (this.#isFreed) throw new Error(`the ${this.#kind.name} has been freed`);
  }

  evict(): void {
    if (this.#users > 0 || !this.#native) return;
    this.saved ??= this.#kind.save(this.#native);
    this.#release();
  }

  free(): void {
    this.#release();
    this.saved = undefined;
    this.#isFreed = true;
  }

  #release(): void {
    if (this.#leavePool()) this.#parent?.charge(this.#leastBytes);
    // From here on only the owner holds the handle, so what was saved is collected with it.
    registry.unregister(this);
    this.#charging(() => this.#native?.free());
    this.#native = undefined;
  }

  /** Enters the pool that suits the object's size, or tells that pool of a new size. */
  #enterPool(): void {
    const bytes = Math.max(this.#leastBytes, this.#chargedBytes);
    if (this.#pool !== poolFor(bytes)) this.#leavePool();
    this.#pool = poolFor(bytes);
    this.#pool.set(this, bytes);
  }

  /** Returns whether it was in one. */
  #leavePool(): boolean {
    const pool = this.#pool;
    pool?.remove(this);
    this.#pool = undefined;
    return pool !== undefined;
  }

  /** Runs `work`, and charges the grid for what it leaves allocated, unless an inner call has. */
  #charging<R>(work: () => R): R {
    const grid = this.#parent ?? this;
    const uncharged = () => allocated() - grid.#chargedBytes;
    const before = uncharged();
    try {
      return work();
    } finally {
      const bytes = uncharged() - before;
      if (bytes !== 0) grid.charge(bytes);
    }
  }
}

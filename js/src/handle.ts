// Owns an object in the module's memory, and frees it without the user's help.
//
// The garbage collector frees such objects only between tasks, so a long loop that drops them would
// fill the memory. Therefore only the newest are sure to stay. An older one is evicted, and built
// again if it is ever used. That shows that it is alive, so it then stays for good: each object pays
// for at most one rebuild.

interface Native {
  free(): void;
}

/** Handles that may be evicted, whose objects take at most `budget` bytes together. */
class Pool {
  /** Oldest first, with their sizes. */
  readonly #sizes = new Map<Handle<Native, unknown>, number>();
  #bytes = 0;

  constructor(readonly budget: number) {}

  add(handle: Handle<Native, unknown>, bytes: number): void {
    if (this.#bytes + bytes > this.budget) this.evictDownTo(0.9 * this.budget - bytes);
    this.#sizes.set(handle, bytes);
    this.#bytes += bytes;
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

/** Frees evictable objects whose owners are gone. The glue has a registry of its own for the rest. */
const registry = new FinalizationRegistry<Handle<Native, unknown>>((handle) => handle.free());

/** Runs `work`. If memory runs out, makes what room it can and tries once more. */
export function withRoom<R>(work: () => R): R {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    if ([SMALL, LARGE].map((pool) => pool.evictDownTo(0)).includes(true)) return work();
    throw error;
  }
}

/** What a handle needs to know of its kind of object. It must not refer to the handle's owner. */
export interface Kind<T, Saved> {
  name: string;
  /** Copies out whatever is needed to build the object again. */
  save(native: T): Saved;
}

export class Handle<T extends Native, Saved> {
  readonly #kind: Kind<T, Saved>;
  readonly #pool: Pool;
  #native: T | undefined;
  /** What the object can be built again from, if that is at hand. Clear it when the object changes. */
  saved: Saved | undefined;
  #isFreed = false;
  /** How many calls are using the object now. */
  #users = 0;

  /** Takes over `native`, of about so many `bytes`, until `owner` is collected. */
  constructor(owner: object, kind: Kind<T, Saved>, native: T, bytes: number) {
    this.#kind = kind;
    this.#native = native;
    registry.register(owner, this, this);
    this.#pool = bytes <= SMALL_BYTES ? SMALL : LARGE;
    this.#pool.add(this, bytes);
  }

  /** Calls `work` with the object, which `rebuild` first brings back if it was evicted. */
  use<R>(rebuild: (saved: Saved) => T, work: (native: T) => R): R {
    this.checkNotFreed();
    this.#users++;
    try {
      return withRoom(() => {
        if (!this.#native) {
          this.#native = rebuild(this.saved as Saved);
          this.saved = undefined;
        }
        return work(this.#native);
      });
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
    this.#pool.remove(this);
    // From here on only the owner holds the handle, so what was saved is collected with it.
    registry.unregister(this);
    this.#native?.free();
    this.#native = undefined;
  }
}
